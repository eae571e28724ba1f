import { perObject } from '../../base/memo.js';
import type { Lookup } from './kin.js';
import { IS, type Occurrences, type Segment, type SegmentFile } from './segment.js';

/** A segment, with those of its files that are to be searched, in order. */
export interface Part {
  segment: Segment;
  files: readonly SegmentFile[];
}

/** The slots that have a term, or one akin to it, in rising order. */
export interface Postings {
  slots: Uint32Array;
  /** How often each has it. A term that is only akin counts for less than 1. */
  amounts: Float64Array;
  /** For each file that has it: its position among the part's files, and where its run of `slots` ends. */
  runs: { file: number; end: number }[];
  /** How many slots have it, where one that has only kin counts in part. */
  having: number;
  /** Where the very term stands. */
  exact: Occurrences;
}

/** What an occurrence is worth is kept in its low byte, in hundredths. */
const WHOLE = 100;

const MOST_KNOWN = 2000;
const knownBySegment = perObject((_: Segment) => new Map<string, { files: Part['files']; postings: Postings }>());

const areSame = (a: Part['files'], b: Part['files']) =>
  a === b || (a.length === b.length && a.every((file, at) => file === b[at]));

/**
 * Retired slots are left out unless `withRetired`. A server is asked about the same common words again and again, and
 * those cost the most, so the result is remembered.
 */
export function postingsOf(part: Part, lookups: readonly Lookup[], withRetired: boolean): Postings {
  const known = knownBySegment(part.segment);
  const name = `${withRetired} ${lookups.map((lookup) => lookup.name).join()}`;
  const last = known.get(name);
  if (last && areSame(last.files, part.files)) return last.postings;
  if (known.size > MOST_KNOWN) known.clear();
  const postings = findPostings(part, lookups, withRetired ? 0 : IS.retired);
  known.set(name, { files: part.files, postings });
  return postings;
}

/** `unwanted` are the flags of the slots to leave out. */
function findPostings({ segment, files }: Part, lookups: readonly Lookup[], unwanted: number): Postings {
  const { exact, all } = occurrencesIn(segment, lookups);
  const { flags } = segment;
  const slots = new Uint32Array(all.length);
  const amounts = new Float64Array(all.length);
  const runs: Postings['runs'] = [];
  let having = 0;
  let found = 0;
  let next = 0;
  // This is called for each file, so V8 compiles it long before it would one loop over them all.
  const takeRun = ({ first, count }: SegmentFile) => {
    while (next < all.length) {
      const slot = (all[next] as number) >>> 8;
      if (slot >= first + count) return;
      let amount = 0;
      for (; next < all.length && (all[next] as number) >>> 8 === slot; next++) {
        amount += all === exact ? 1 : ((all[next] as number) & 255) / WHOLE;
      }
      if (slot < first || (flags[slot] as number) & unwanted) continue;
      slots[found] = slot;
      amounts[found++] = amount;
      having += Math.min(amount, 1);
    }
  };
  for (let file = 0; file < files.length && next < all.length; file++) {
    const before = found;
    takeRun(files[file] as SegmentFile);
    if (found > before) runs.push({ file, end: found });
  }
  return { slots: slots.subarray(0, found), amounts: amounts.subarray(0, found), runs, having, exact };
}

/** `all` is `exact` itself where no kin is found. Of two lookups that find one term, the first holds. */
function occurrencesIn(segment: Segment, lookups: readonly Lookup[]): { exact: Occurrences; all: Occurrences } {
  const found = new Map<string, { worth: number; at: Occurrences }>();
  for (const { piece, worth } of lookups) {
    for (const [term, at] of segment.termsWith(piece, (other) => !found.has(other) && worth(other) > 0)) {
      found.set(term, { worth: worth(term), at });
    }
  }
  const lists = [...found.values()];
  const exact = lists.find(({ worth }) => worth === 1)?.at ?? [];
  if (lists.every(({ at }) => at === exact)) return { exact, all: exact };
  const all = new Uint32Array(lists.reduce((sum, { at }) => sum + at.length, 0));
  let next = 0;
  for (const { worth, at } of lists) {
    for (let i = 0; i < at.length; i++) all[next++] = ((at[i] as number) & ~255) | Math.round(worth * WHOLE);
  }
  return { exact, all: all.sort() };
}

/** The slots in which `second` stands right after the term `first`, in rising order. */
export function slotsWithPhrase(first: string, before: Occurrences, second: Occurrences): number[] {
  const slots: number[] = [];
  let from = 0;
  for (let i = 0; i < before.length; i++) {
    const at = before[i] as number;
    const slot = at >>> 8;
    while (from < second.length && (second[from] as number) >>> 8 < slot) from++;
    for (let k = from; k < second.length && (second[k] as number) >>> 8 === slot; k++) {
      const isNext = ((second[k] as number) & 255) === ((at + first.length + 1) & 255);
      if (isNext && slots.at(-1) !== slot) slots.push(slot);
    }
  }
  return slots;
}
