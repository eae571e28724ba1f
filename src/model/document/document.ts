import { isUtf8 } from 'node:buffer';
import { VantError } from '../../base/errors.js';
import { LIMITS, tooLarge, tooLong } from '../../base/limits.js';
import { groupBy, perObject, remember } from '../../base/memo.js';
import type { Entry } from './entry.js';
import { hasWords, wordsIn } from './key.js';
import { CR, LF } from './lines.js';

/** One version of a brain file, with its entries. */
export interface Document {
  readonly path: string;
  readonly bytes: Buffer;
  readonly entries: readonly Entry[];
}

export const emptyDocument = (path: string): Document => ({ path, bytes: Buffer.alloc(0), entries: [] });

/** Refuses what is too big or is not text. A stray NUL, or a few bytes that are not UTF-8, leave a file readable. */
export function assertText(path: string, bytes: Buffer): void {
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(path, LIMITS.fileBytes);
  if (bytes.length > LIMITS.fileLines && countOf(bytes, LF) + countOf(bytes, CR) / 2 > LIMITS.fileLines) {
    throw tooLong(path, `${LIMITS.fileLines} lines`, 'split it into smaller files');
  }
  if (isUtf8(bytes) && !bytes.includes(0)) return;
  const sample = bytes.toString('utf8', 0, 8000);
  if ((sample.match(/[\0\ufffd]/g)?.length ?? 0) > Math.max(2, sample.length / 8)) {
    const message = `${path} is not UTF-8 text: it is binary, or in an encoding such as UTF-16`;
    throw new VantError('FILE_UNREADABLE', message, { hint: 'save it as UTF-8, or move it out of the brain' });
  }
}

/** Counts no further than the limit on lines needs. */
function countOf(bytes: Buffer, byte: number): number {
  let found = 0;
  for (let at = bytes.indexOf(byte); at >= 0; at = bytes.indexOf(byte, at + 1)) {
    if (++found > 2 * LIMITS.fileLines) break;
  }
  return found;
}

const indexByKey = perObject(({ entries }: Document) => groupBy(entries.keys(), (index) => entries[index]?.key));
const lookups = new WeakMap<Document, number>();

/** An index of a file costs as much as many scans of it, so it waits for many lookups. Each call counts as one. */
export function isWorthIndexing(document: Document): boolean {
  const earlier = lookups.get(document) ?? 0;
  lookups.set(document, earlier + 1);
  return earlier > 30;
}

/** The indexes of the entries with this key. */
export function withKey(document: Document, key: string): number[] {
  if (isWorthIndexing(document)) return indexByKey(document).get(key) ?? [];
  const found: number[] = [];
  document.entries.forEach((entry, index) => {
    if (entry.key === key) found.push(index);
  });
  return found;
}

const indexByWord = perObject(({ entries }: Document) => {
  const holders = new Map<string, number[]>();
  entries.forEach(({ key }, index) => {
    for (const word of new Set(wordsIn(key))) remember(holders, word, (): number[] => []).push(index);
  });
  return holders;
});

/** The indexes of the entries that have `part` as whole words, for a caller that asks about many parts. */
export function withWords(document: Document, part: string): number[] {
  const holders = wordsIn(part).map((word) => indexByWord(document).get(word) ?? []);
  const fewest = holders.sort((a, b) => a.length - b.length)[0] ?? [...document.entries.keys()];
  return fewest.filter((index) => hasWords((document.entries[index] as Entry).key, part));
}
