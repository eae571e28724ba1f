import { compareText } from '../../base/text.js';
import type { Part } from './postings.js';
import { type Scores, scoresIn, weigh } from './scores.js';
import { IS, type Segment, type SegmentFile } from './segment.js';

export interface Ranked {
  segment: Segment;
  file: SegmentFile;
  slot: number;
  score: number;
  /** The part of the score that is its whole file's. */
  ofFile?: number;
}

export interface Ranking {
  limit: number;
  /** Which retired entries can be hits. By default none can, and their words are no evidence. */
  retired?: 'all' | 'rejected';
  /** Set to score an entry by its own words and those above it, and not by its neighbours' or its whole file's. */
  alone?: boolean;
  /** Narrows the hits. What it refuses is still evidence. */
  accept?(segment: Segment, slot: number): boolean;
}

/** A heading names a subject and states nothing, so what stands under it is the better answer. */
const HEADING_SHARE = 0.5;
/** How much of its file's score counts in choosing the very first hit, which should answer by itself. */
const FILE_SHARE_OF_FIRST = 0.25;

/**
 * BM25 over entries, where a term also counts from the headings and items above an entry, from its file's name, and a
 * little from the entries beside it. A question's words are often spread over a file, so each file is scored as well,
 * and its best entry gets that score too. That also keeps one file from filling the list.
 */
export function rank(parts: readonly Part[], query: string | readonly string[], ranking: Ranking): Ranked[] {
  const weights = weigh(parts, query, ranking.retired !== undefined);
  const ranked = parts.flatMap((part, at) => bestOf(part, scoresIn(part, at, weights, ranking.alone), ranking));
  return withBestEntryFirst(ranked.sort(bestFirst)).slice(0, ranking.limit);
}

function withBestEntryFirst(ranked: Ranked[]): Ranked[] {
  const byItself = ({ score, ofFile = 0 }: Ranked) => score - (1 - FILE_SHARE_OF_FIRST) * ofFile;
  const [top] = ranked;
  if (!top) return ranked;
  const best = ranked.reduce((a, b) => (byItself(b) > byItself(a) ? b : a));
  return [{ ...best, score: top.score }, ...ranked.filter((other) => other !== best)];
}

const dayOf = ({ segment, slot }: Ranked) => segment.days[slot] as number;

/** Of equals, the newer goes first. In one file, that is usually the later. */
export const bestFirst = (a: Ranked, b: Ranked): number =>
  b.score - a.score ||
  dayOf(b) - dayOf(a) ||
  compareText(a.file.path, b.file.path) ||
  compareText(b.file.scope, a.file.scope) ||
  b.slot - a.slot;

export function mayBeHit(segment: Segment, slot: number, { retired, accept }: Omit<Ranking, 'limit'>): boolean {
  const is = segment.flags[slot] as number;
  const mayBeShown = !(is & IS.retired) || retired === 'all' || (retired === 'rejected' && (is & IS.rejected) !== 0);
  return (is & IS.findable) !== 0 && mayBeShown && (!accept || accept(segment, slot));
}

/** A part's highest scores, once the best entry of each file has that file's score too. */
function bestOf({ segment, files }: Part, { ofSlots, ofFiles, isMatch }: Scores, ranking: Ranking): Ranked[] {
  const { flags } = segment;
  const { limit } = ranking;
  const hits: Ranked[] = [];
  // Only the highest scores are made into hits, and the best entry of each file.
  let floor = 0;
  const keep = (hit: Ranked) => {
    if (hit.score < floor || hits.push(hit) < 2 * limit + 50) return;
    hits.sort(bestFirst).length = limit;
    floor = (hits[limit - 1] as Ranked).score;
  };
  const bests: Ranked[] = [];
  let next = isMatch.indexOf(1);
  files.forEach((file, at) => {
    const ofFile = ofFiles[at] as number;
    let best: Ranked | undefined;
    for (const end = file.first + file.count; next >= 0 && next < end; next = isMatch.indexOf(1, next + 1)) {
      const slot = next;
      const score = (ofSlots[slot] as number) * ((flags[slot] as number) & IS.heading ? HEADING_SHARE : 1);
      if (score + ofFile < floor || (best && score < floor && score < best.score)) continue;
      if (!mayBeHit(segment, slot, ranking)) continue;
      const hit: Ranked = { segment, file, slot, score };
      const beaten = !best || bestFirst(hit, best) < 0 ? best : hit;
      if (beaten !== hit) best = hit;
      if (beaten) keep(beaten);
    }
    if (best) bests.push({ segment, file, slot: best.slot, score: best.score + ofFile, ofFile });
  });
  return bests.concat(hits);
}
