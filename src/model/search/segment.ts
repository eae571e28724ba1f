import type { Scope } from '../document/file-names.js';
import type { Card } from './card.js';

// The search index is made of segments. One is either a single page in memory, or a pack of many files on disk.
// A segment numbers its slots in a row. Each file has one slot for itself, which holds its name and what its frontmatter
// says it is about; then one for each entry; and then one for each idea that was rejected without being written down.

export interface SegmentFile {
  scope: Scope;
  path: string;
  /** The file's own slot. */
  first: number;
  /** How many slots it has. */
  count: number;
  /** The sum of its slots' lengths. */
  length: number;
}

/** What a slot is, as bits. */
export const IS = {
  /** It can be a hit. A file's own slot, a title and a line of a paragraph cannot. */
  findable: 1,
  retired: 2,
  /** It is the very idea that was rejected, and not something that stood under one. */
  rejected: 4,
  heading: 8,
} as const;

/** What ranking needs to know of each slot. */
export interface Columns {
  /** The slot that says what it is about. For a file's own slot, it is -1. */
  holders: Int32Array;
  /** Of its terms, in characters, which serve as well as words to weigh a long text against a short one. */
  lengths: Uint16Array;
  /** The day that it is from, counted from 1970; 0 where that is unknown. */
  days: Uint16Array;
  flags: Uint8Array;
}

/** Where a term stands, in rising order of slots. Each is made by `occurrence`. */
export type Occurrences = ArrayLike<number>;

/** The offset in the slot's terms is kept to one byte, which is enough to tell whether two terms are neighbours. */
export const occurrence = (slot: number, offset: number): number => slot * 256 + (offset & 255);

/** Adds where each term stands to `byTerm`. `terms` are those of each slot from `first` on. */
export function addOccurrences(byTerm: Map<string, number[]>, terms: readonly string[], first = 0): typeof byTerm {
  terms.forEach((text, index) => {
    for (let at = 0, end = text.indexOf(' '); end >= 0; at = end + 1, end = text.indexOf(' ', at)) {
      const term = text.slice(at, end);
      const known = byTerm.get(term);
      if (known) known.push(occurrence(first + index, at));
      else byTerm.set(term, [occurrence(first + index, at)]);
    }
  });
  return byTerm;
}

export interface Segment extends Columns {
  files: readonly SegmentFile[];
  /** The terms that hold `piece`, and are wanted. A space at either end of it stands for the edge of a term. */
  termsWith(piece: string, isWanted: (term: string) => boolean): [term: string, at: Occurrences][];
  /** Of a findable slot. A stored card has no reason where that is a narrower scope's. */
  card(slot: number): Card;
  slotWithId(file: SegmentFile, id: string): number | undefined;
}

/** The file that has this slot. */
export function fileOfSlot<File extends SegmentFile>(files: readonly File[], slot: number): File {
  let [low, high] = [0, files.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((files[middle] as File).first <= slot) low = middle;
    else high = middle - 1;
  }
  return files[low] as File;
}

export const dayOfTime = (time: number): number => Math.floor(time / 86_400_000);
