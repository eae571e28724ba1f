import { remember } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import { weightedLikeness } from '../match/likeness.js';
import { weightOf } from './gist.js';
import type { Note } from './notes.js';

/** For each note, this many others that share its rarest topics are looked at, and this many are kept. */
const MOST_SEEN = 80;
const MOST_KEPT = 8;

export interface Neighbours {
  a: Note;
  b: Note;
  likeness: number;
}

interface Topic {
  /** The positions of the notes that have it. */
  holders: number[];
  weight: number;
  /** The position of the last note with this topic whose neighbours were looked for. */
  lastIn: number;
}

/**
 * The pairs of notes that are at least this alike, and of which one stands at `from` or later. Each note costs the same,
 * however many there are.
 */
export function neighboursAmong(notes: Note[], least: number, from = 0, progress?: Progress): Neighbours[] {
  const byName = new Map<string, Topic>();
  const topicsAt = notes.map(({ topics }, at) =>
    Array.from(topics, (name) => {
      const topic = remember(byName, name, (): Topic => ({ holders: [], weight: 0, lastIn: -1 }));
      topic.holders.push(at);
      return topic;
    }),
  );
  for (const [name, topic] of byName) topic.weight = weightOf(name, topic.holders.length, notes.length);
  const weigh = (name: string) => (byName.get(name) as Topic).weight;
  const sizes = topicsAt.map((topics) => Math.sqrt(topics.reduce((sum, { weight }) => sum + weight, 0)));

  const found = new Map<number, Neighbours>();
  const seenFrom = new Int32Array(notes.length).fill(-1);
  for (let at = from; at < notes.length; at++) {
    progress?.(`comparing entries: ${at} of ${notes.length}`);
    const own = (topicsAt[at] as Topic[]).sort((a, b) => a.holders.length - b.holders.length);
    for (const topic of own) topic.lastIn = at;
    const close: { other: number; share: number }[] = [];
    seenFrom[at] = at;
    for (const other of sharingRarest(own, (least * (sizes[at] as number)) ** 2)) {
      if (seenFrom[other] === at) continue;
      seenFrom[other] = at;
      // This is `weightedLikeness`, worked out without a lookup, as a first sieve.
      let shared = 0;
      for (const topic of topicsAt[other] as Topic[]) if (topic.lastIn === at) shared += topic.weight;
      const share = shared / ((sizes[at] as number) * (sizes[other] as number));
      if (share >= least) close.push({ other, share });
    }
    for (const { other } of close.sort((a, b) => b.share - a.share).slice(0, MOST_KEPT)) {
      const [first, second] = [Math.min(at, other), Math.max(at, other)];
      const [a, b] = [notes[first] as Note, notes[second] as Note];
      remember(found, first * notes.length + second, () => ({
        a,
        b,
        likeness: weightedLikeness(a.topics, b.topics, weigh),
      }));
    }
  }
  return [...found.values()];
}

/** The holders of a note's rarest topics. It stops where the topics that are left weigh less than a match `needs`. */
function sharingRarest(rarestFirst: Topic[], needs: number): number[] {
  const others: number[] = [];
  let left = rarestFirst.reduce((sum, { weight }) => sum + weight, 0);
  for (const { holders, weight } of rarestFirst) {
    if (left < needs || (others.length > 0 && others.length + holders.length > MOST_SEEN)) break;
    if (holders.length > 1) others.push(...holders.slice(-MOST_SEEN));
    left -= weight;
  }
  return others;
}
