import { exactly } from '../search/kin.js';
import { type Part, postingsOf } from '../search/postings.js';
import { bestFirst, mayBeHit, type Ranked, type Ranking } from '../search/rank.js';
import { fileOfSlot } from '../search/segment.js';
import { termsOfTopic } from './gist.js';

// Search also follows a word's kin, its neighbours and its file, at several times the cost. Likeness needs none of that.

/** The slots that have a topic, retired ones too. */
const slotsIn = (part: Part, topic: string) => postingsOf(part, termsOfTopic(topic).flatMap(exactly), true).slots;

export const countWith = (parts: readonly Part[], topic: string): number =>
  parts.reduce((sum, part) => sum + slotsIn(part, topic).length, 0);

/** How much a long entry loses by its length. */
const LENGTH_POWER = 0.3;

/** An entry with less of the weight than this is not alike by words, however short it is. */
const LEAST_SHARE = 0.12;

/** The entries that have the most of these topics, by their weights. */
export function mostSharing(parts: readonly Part[], weights: ReadonlyMap<string, number>, ranking: Ranking): Ranked[] {
  const least = LEAST_SHARE * [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  const ranked = parts.flatMap((part) => {
    const { segment, files } = part;
    const shared = new Float32Array(segment.flags.length);
    const sharing: number[] = [];
    for (const [topic, weight] of weights) {
      for (const slot of slotsIn(part, topic)) {
        if (shared[slot] === 0) sharing.push(slot);
        shared[slot] = (shared[slot] as number) + weight;
      }
    }
    let best: Ranked[] = [];
    let floor = 0;
    for (const slot of sharing) {
      const weight = shared[slot] as number;
      if (weight < least) continue;
      const score = weight / (segment.lengths[slot] as number) ** LENGTH_POWER;
      if (score < floor || !mayBeHit(segment, slot, ranking)) continue;
      if (best.push({ segment, file: fileOfSlot(files, slot), slot, score }) < 4 * ranking.limit) continue;
      best = best.sort(bestFirst).slice(0, ranking.limit);
      floor = (best.at(-1) as Ranked).score;
    }
    return best;
  });
  return ranked.sort(bestFirst).slice(0, ranking.limit);
}
