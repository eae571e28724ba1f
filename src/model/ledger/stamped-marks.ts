import { type Document, withKey, withWords } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { formatOf } from '../document/file-names.js';
import { keyOf } from '../document/key.js';
import { linesOf } from '../document/lines.js';
import { listedMarks } from '../markdown/frontmatter.js';
import { likeness } from '../match/likeness.js';
import { idOfStamp, type Mark, type MarkStatus, NO_REASON } from './ledger.js';
import { tie } from './stamp.js';
import { frontmatterLine, type ListedMark } from './stamp-line.js';

/** A record that was rebuilt from a file, and the entry that it is about, if the file has it. */
export interface StampedMark {
  mark: Mark & { id: string };
  index?: number;
}

/** The marks that a file shows by itself, in its stamps and its frontmatter's list, for when its ledger is elsewhere. */
export function marksShownBy(document: Document): StampedMark[] {
  if (formatOf(document.path) !== 'md') return [];
  const listed = new Map(listedMarks(linesOf(document.bytes)).map((mark) => [mark.id, mark]));
  const bearers = new Map<string, number>();
  document.entries.forEach((entry, index) => {
    for (const stamp of entry.stamps ?? []) {
      const id = idOfStamp(stamp);
      const status = stamp.slice(0, -id.length - 1) as MarkStatus;
      if (!listed.has(id)) listed.set(id, { id, status, entry: entry.text, reason: NO_REASON });
      if (!bearers.has(id) || isOnlyThisLine(document, entry, listed.get(id) as ListedMark)) bearers.set(id, index);
    }
  });
  return [...listed.values()].map((shown) => {
    const index = bearers.get(shown.id) ?? unstampedEntryOf(document, shown);
    const whole = { ...shown, entry: document.entries[index ?? -1]?.text ?? shown.entry };
    const fields = frontmatterLine(whole) === frontmatterLine(shown) ? whole : shown;
    const expiresAt = Number.isNaN(new Date(shown.expiresAt ?? 0).getTime()) ? undefined : shown.expiresAt;
    const mark = tie({ file: document.path, ...fields, expiresAt }, document, index, () => false);
    return { mark: { ...mark, id: shown.id }, index };
  });
}

/** The words of a listed text, less the last where the list has cut it short. */
const wordsOf = ({ entry }: ListedMark) => keyOf(entry.replace(/\s*\S*…$/, '') || entry);

/**
 * A stamp in a paragraph is also in one of its lines. The stamp of a whole paragraph is on its last, so there the listed
 * text decides: it is about whichever it is more like, since either may have been reworded.
 */
function isOnlyThisLine({ entries }: Document, line: Entry, shown: ListedMark): boolean {
  if (!isLineOfParagraph(line)) return false;
  const paragraph = entries[line.parent] as Entry;
  const listed = { key: wordsOf(shown) };
  if (line.textEnd < paragraph.textEnd || line.key.includes(listed.key)) return true;
  return !paragraph.key.startsWith(listed.key) && likeness(line, listed) > likeness(paragraph, listed);
}

/** A comment would break some entries, such as a block of code. Only the list shows their marks. */
function unstampedEntryOf(document: Document, shown: ListedMark): number | undefined {
  const exact = withKey(document, keyOf(shown.entry));
  const hasNoRoom = (index: number) => document.entries[index]?.tail === undefined;
  const found = exact.length > 0 || !shown.entry ? exact : withWords(document, wordsOf(shown)).filter(hasNoRoom);
  return found.length === 1 ? found[0] : found.find(hasNoRoom);
}
