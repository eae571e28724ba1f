import type { SegmentFile } from './segment.js';

// A pack holds the index of many files of one scope, in sections that can be read in part:
//
//   the length of the head, as four bytes; then the head, as JSON
//   columns      `Columns`, one after the other, with the offset of each slot's card after `holders`
//   dictionary   a line for each term, in order: the term, its first occurrence, and their number
//   occurrences  four bytes each
//   ids          `ID_BYTES` for each slot
//   facts        `hashOfFact` of each slot, in four bytes
//   cards        JSON for each findable slot
//
// Numbers are in the byte order of the machine, since a pack never leaves it.

export const SECTIONS = ['columns', 'dictionary', 'occurrences', 'ids', 'facts', 'cards'] as const;
export type Section = (typeof SECTIONS)[number];

export const LENGTH_BYTES = 4;
/** The longest id, and a space. */
export const ID_BYTES = 15;

export interface PackedFile extends SegmentFile {
  /** Stands for all that decided what the file served when it was packed. */
  basis: string;
  /** Of the file's own bytes. */
  checksum: string;
  /** Whether marks that name other files can bear on it. */
  takesAnyMark: boolean;
  /** When the clock alone may change what it serves. */
  changesAt?: number;
}

export interface PackHead {
  /** The build of Vant that made it. */
  maker: string;
  /** The version of the brain that it was made from, and when. */
  version: string;
  madeAt: number;
  /** False where a file could not be read, and so is not in it. */
  isWhole: boolean;
  slots: number;
  sizes: Record<Section, number>;
  files: PackedFile[];
}
