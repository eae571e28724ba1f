import type { Document } from '../document/document.js';
import { isOnlyDate } from '../document/key.js';
import { hashOfEntry } from '../import/origins.js';
import { hashOfHeld } from '../ledger/binding.js';
import { isGoneAt } from './erase-entries.js';
import type { Eraser } from './eraser.js';

// Some records know an entry only by a hash, from which a short text could be guessed. The entry's file says whose it is.

/** Whether each entry changes, in its own text or in its code. */
const changesIn = (eraser: Eraser, document: Document): boolean[] =>
  document.entries.map(
    ({ text, code = '' }, index) =>
      isGoneAt(eraser, document, index) || eraser.isGoneCode(code) || eraser.words(text + code) !== text + code,
  );

/** The record of a marked item that is only a date has a hash of the first thing in it. */
export function discoverHeldHashes(eraser: Eraser, document: Document): void {
  const changes = changesIn(eraser, document);
  for (const [index, { key, stamps, code }] of document.entries.entries()) {
    if (stamps && isOnlyDate(key) && changes[code ? index : index + 1])
      eraser.discover('trace', hashOfHeld(document, index));
  }
}

/** `origins` is the list of imported entries. Each hash there comes from an entry's file, headings and text. */
export function discoverImportHashes(eraser: Eraser, document: Document, origins: string): void {
  const changes = changesIn(eraser, document);
  const isRenamed = eraser.name(document.path) !== document.path;
  for (const [index, { parent }] of document.entries.entries()) {
    changes[index] ||= isRenamed || changes[parent] === true;
    const hash = changes[index] && hashOfEntry(document, index);
    if (hash && origins.includes(hash)) eraser.discover('trace', hash);
  }
}

export const eraseOrigins = (eraser: Eraser, origins: string): string =>
  origins.replace(/ ([0-9a-f]{12})\b/g, (spaced, hash) => (eraser.isTrace(hash) ? '' : spaced));
