import { exactly, withKin } from './kin.js';
import { type Part, type Postings, postingsOf, slotsWithPhrase } from './postings.js';
import type { SegmentFile } from './segment.js';
import { Tally } from './tally.js';
import { joinedTerms, queryTerms } from './terms.js';
import { FILE_LENGTH, normalized, rarity, saturate, WEIGHT } from './weights.js';

/** A term that is no rarer than this is in one entry of seven, and so says nothing of the entries beside it. */
const COMMON = 2;
/** Where files are fewer than this, each is about many things, and its score counts for less in proportion. */
const MANY_FILES = 20;

interface Weighed {
  term: string;
  /** Its rarity among entries, and among files. */
  entry: number;
  file: number;
  /** In each part. */
  postings: Postings[];
}

/** The mean lengths. */
interface Means {
  entry: number;
  file: number;
}

interface Weights {
  weighed: Weighed[];
  means: Means;
}

/** Finds each term of a query in every part, and works out how rare it is in them all. */
export function weigh(parts: readonly Part[], query: string | readonly string[], withRetired: boolean): Weights {
  let [files, entries, length] = [0, 0, 0];
  for (const part of parts) {
    files += part.files.length;
    for (const file of part.files) {
      entries += file.count;
      length += file.length;
    }
  }
  const fileWeight = WEIGHT.file * Math.min(1, files / MANY_FILES);
  const [terms, joined] = typeof query === 'string' ? [queryTerms(query), joinedTerms(query)] : [query];
  const weighed = terms.map((term): Weighed => {
    const lookups = withKin(term, joined?.get(term));
    const postings = parts.map((part) => postingsOf(part, lookups, withRetired));
    const inEntries = postings.reduce((sum, { having }) => sum + having, 0);
    const inFiles = postings.reduce((sum, found) => sum + found.runs.length, 0);
    return { term, postings, entry: rarity(entries, inEntries), file: fileWeight * rarity(files, inFiles) };
  });
  const means = { entry: length / entries, file: length / files };
  return { weighed, means };
}

export interface Scores {
  ofSlots: Float32Array;
  ofFiles: Float32Array;
  /** 1 for the slots that have a term, or stand under one. Being beside one adds to a score, but makes no match. */
  isMatch: Uint8Array;
}

/** `at` is the part's position among those that were weighed. `alone` leaves out what neighbours and the file add. */
export function scoresIn({ segment, files }: Part, at: number, { weighed, means }: Weights, alone = false): Scores {
  const tally = new Tally(segment, means.entry);
  const { ofSlots, isMatch } = tally;
  const ofFiles = new Float32Array(files.length);
  weighed.forEach((weight, position) => {
    const postings = weight.postings[at] as Postings;
    if (postings.slots.length === 0) return;
    const lendsToNeighbours = !alone && weight.entry > COMMON;
    let start = 0;
    for (const { file, end } of postings.runs) {
      const { first, length } = files[file] as SegmentFile;
      const inFile = tally.gather(postings, start, end, first, lendsToNeighbours);
      tally.settle(weight.entry);
      const forFile = weight.file * saturate(normalized(inFile, length, means.file, FILE_LENGTH));
      if (!alone) ofFiles[file] = (ofFiles[file] as number) + forFile;
      start = end;
    }

    const before = weighed[position - 1];
    if (!before) return;
    const reward = (WEIGHT.phrase * (before.entry + weight.entry)) / 2;
    for (const slot of slotsWithPhrase(before.term, (before.postings[at] as Postings).exact, postings.exact)) {
      ofSlots[slot] = (ofSlots[slot] as number) + reward;
    }
  });
  return { ofSlots, ofFiles, isMatch };
}

/** How many entries have this very term. */
export const countOf = (parts: readonly Part[], term: string, withRetired = false): number =>
  parts.reduce((sum, part) => sum + postingsOf(part, exactly(term), withRetired).slots.length, 0);
