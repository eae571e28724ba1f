import { attempt, VantError } from '../../base/errors.js';
import type { Document } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { isOnlyDate } from '../document/key.js';
import { linesOf } from '../document/lines.js';
import { contextOf, wholeEntriesIn } from '../document/outline.js';
import { parseDocument } from '../document/parse.js';
import { withoutEntry } from '../edit/cut.js';
import { idOfStamp } from '../ledger/ledger.js';
import { spacedStamp } from '../ledger/stamp-line.js';
import { type Eraser, MARKER } from './eraser.js';

/** The file without the forgotten entries. One that holds others which stay is kept, with the marker for its text. */
export function eraseEntries(eraser: Eraser, parsed: Document): Buffer {
  const gone = goneIn(eraser, parsed);
  const goesWhole = (at: number) => gone.has(at) && wholeEntriesIn(parsed, at).every((held) => gone.has(held));
  let document = parsed;
  // From the end, so that the indexes of the others still hold.
  for (const index of [...gone].sort((a, b) => b - a)) {
    const entry = parsed.entries[index] as Entry;
    if (goesWhole(entry.parent)) continue;
    // A paragraph that is down to one line has no entries for its lines.
    const at = document.entries[index]?.kind === entry.kind || !isLineOfParagraph(entry) ? index : entry.parent;
    const cut = goesWhole(index) && attempt(() => withoutEntry(document, at));
    document = cut && !(cut instanceof VantError) ? cut : withMarkerFor(document, at);
  }
  return document.bytes;
}

/** Whether all that the entry says is in its code, or in what it holds. */
export const hasNoWords = ({ kind, key }: Entry): boolean => kind === 'code' || isOnlyDate(key);

/** What an entry is known by: its text, or its code if the text is only a date. */
export const ownWordsOf = ({ text, key, code }: Entry): string => (code && isOnlyDate(key) ? code : text);

/** The texts of the headings and items that an entry stands under. */
export const textsAbove = (document: Document, index: number): string[] =>
  contextOf(document, index).map((at) => (document.entries[at] as Entry).text);

/** Whether the entry is forgotten, wherever it stands or where it stands here. */
export function isGoneAt(eraser: Eraser, document: Document, index: number): boolean {
  const entry = document.entries[index] as Entry;
  return (
    eraser.isGone(entry.text, entry.key) || eraser.isGoneUnder(ownWordsOf(entry), () => textsAbove(document, index))
  );
}

/** The indexes of the entries that are forgotten. */
export function goneIn(eraser: Eraser, document: Document): Set<number> {
  const { entries } = document;
  const gone = new Set<number>();
  for (let index = entries.length - 1; index >= 0 && eraser.hasEntries; index--) {
    const entry = entries[index] as Entry;
    if (isGoneAt(eraser, document, index)) gone.add(index);
    else if ((entry.code || gone.has(index + 1)) && hasNoWords(entry)) {
      const isCodeGone = !entry.code || eraser.isGoneCode(entry.code);
      if (!isCodeGone || !wholeEntriesIn(document, index).every((at) => at === index || gone.has(at))) continue;
      if (!entry.code && entries[index + 1]?.parent !== index) continue;
      gone.add(index);
      // Its record has only the date.
      for (const stamp of entry.stamps ?? []) eraser.discover('trace', idOfStamp(stamp));
    }
  }
  return gone;
}

function withMarkerFor(document: Document, index: number): Document {
  const { line, textEnd, stamps = [] } = document.entries[index] as Entry;
  const lines = linesOf(document.bytes);
  const lead = /^[\s>]*(?:(?:#{1,6}|[-*+]|\d+[.)]|\|)\s+)?/.exec(lines.text(line))?.[0] ?? '';
  const text = lead + MARKER + stamps.map(spacedStamp).join('');
  return parseDocument(document.path, lines.apply([lines.replace(line, textEnd, [text])]), document);
}
