import { count, oneLine } from '../../base/text.js';
import type { Document } from '../document/document.js';
import { linesOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import type { Page } from '../page/page.js';
import { entryAt } from '../page/page.js';

/** Older notes leave the file, and stay in history. */
const KEPT_NOTES = 50;

/** What follows the entry's date. */
export const handoverText = (now: number, agent: string, folder: string, note: string): string =>
  `${new Date(now).toISOString().slice(11, 16)} UTC, ${oneLine(agent)} in ${oneLine(folder)}: ${note}`;

/** The date and time that a note begins with, in a form that sorts. */
export const timeOfNote = (text: string): string | undefined => /^\d{4}-\d\d-\d\d: \d\d:\d\d(?= UTC, )/.exec(text)?.[0];

const isNote = (text: string) => timeOfNote(text) !== undefined;

/** The indexes of the active notes, oldest first. */
export const notesOf = ({ document, retired }: Pick<Page, 'document' | 'retired'>): number[] =>
  [...document.entries.keys()].filter((index) => isNote(document.entries[index]?.text ?? '') && !retired.has(index));

/** How a note begins that Vant wrote, since the agent gave none. That is all by which it is known. */
const NO_NOTE = 'No note';
const BY_VANT = new RegExp(`^[^\\n]*?: ${NO_NOTE}[.,] [^\\n]*$`);

/** The note that Vant leaves for an agent that gave none: how many changes it made, and of what kinds. */
export const noteByVant = (changes: number, kinds: string[]): string =>
  changes > 0 ? `${NO_NOTE}. ${count(changes, 'change')}: ${kinds.join(', ')}.` : `${NO_NOTE}, and no changes.`;

const SHOWN_NOTES = 3;

/** The latest notes, newest first. The last one that an agent wrote itself is always among them. */
export function latestNotesOf(page: Pick<Page, 'document' | 'retired'>): number[] {
  const notes = notesOf(page).reverse();
  const written = notes.findIndex((index) => !BY_VANT.test(entryAt(page, index).text));
  return notes.filter((_, at) => at === written || at < SHOWN_NOTES - (written < SHOWN_NOTES ? 0 : 1));
}

/** The last note that an agent wrote itself stays, however many sessions have left none since. */
export function dropOldNotes(document: Document): Document {
  const lines = linesOf(document.bytes);
  const notes = document.entries.filter(({ text, anchor }) => anchor && isNote(text));
  const lastWritten = notes.findLast(({ text }) => !BY_VANT.test(text));
  const old = notes.slice(0, -KEPT_NOTES).filter((note) => !note.stamps && note !== lastWritten);
  return parseDocument(document.path, lines.apply(old.map(({ line, end }) => lines.replace(line, end, []))), document);
}
