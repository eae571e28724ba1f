import { mostAlike } from '../../base/collect.js';
import { messageOf } from '../../base/errors.js';
import { remember } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { type BrainIndex, cardOf } from '../../home/index/brain-index.js';
import type { Survey } from '../../home/index/survey.js';
import { withoutUntil } from '../../model/document/until.js';
import { weightedLikeness } from '../../model/match/likeness.js';
import type { Joined } from '../../model/meaning/join.js';
import type { Card } from '../../model/search/card.js';
import type { Ranking } from '../../model/search/rank.js';
import { IS } from '../../model/search/segment.js';
import { againstChance, gistOf, weightOf } from '../../model/similar/gist.js';
import { countWith, mostSharing } from '../../model/similar/sharing.js';
import { installedModel } from '../meaning/installed.js';
import { openIndex } from '../search/open-index.js';

/** An entry that a new one may repeat, replace or revive. */
export type Similar = Card;

const MOST_SIMILAR = 3;
/** An entry that is far less alike than the best one only distracts from it. */
const SHARE_OF_BEST = 0.7;
/** The index finds the candidates, which are then compared with the text one by one. A heading is no fact. */
const RANKING: Ranking = {
  limit: 12,
  retired: 'all',
  accept: ({ flags }, slot) => !((flags[slot] as number) & IS.heading),
};
/** A new fact is often a short update of a longer entry, so what only the old one has counts for less. */
const LEAN = 0.7;

/** A model takes about 10 ms for a text, so when more calls than this are under way at once, the rest go by words. */
const MOST_BY_MEANING = 8;

let usingModel = 0;

/** The entries, active or retired, that are most like a text. A failure is told, and is not the caller's failure. */
export async function similarTo(brain: Brain, surveys: Survey[], text: string, except?: string): Promise<Similar[]> {
  try {
    // A file that cannot be read is for a read to complain of.
    const index = await openIndex(
      { ...brain, context: { ...brain.context, notify: () => {} } },
      { wait: false, surveys },
    );
    const weights = new Map<string, number>();
    const weigh = (topic: string) =>
      remember(weights, topic, () => weightOf(topic, countWith(index.parts, topic), index.size));
    const { topics } = gistOf(text);
    const byWords = mostSharing(index.parts, new Map([...topics].map((topic) => [topic, weigh(topic)])), RANKING);
    const candidates = (await withMeaning(brain, index, text, byWords)).filter((one) => cardOf(one).id !== except);
    const best = alikeOf(candidates, topics, weigh, index.size).slice(0, MOST_SIMILAR);
    return await Promise.all(best.map((slot) => index.wholeCard(slot)));
  } catch (error) {
    brain.context.notify(`could not look for similar entries: ${messageOf(error)}`);
    return [];
  }
}

/** Where a model is installed, adds the entries that are closest in meaning, and each one's cosine. */
async function withMeaning(brain: Brain, index: BrainIndex, text: string, byWords: Joined[]): Promise<Joined[]> {
  const model = usingModel < MOST_BY_MEANING && installedModel(brain.context);
  if (!model) return byWords;
  usingModel++;
  try {
    const [{ closenessTo }, { joinWithMeaning }] = await Promise.all([
      import('../meaning/closeness.js'),
      import('../../model/meaning/join.js'),
    ]);
    const closeness = await closenessTo(brain, index, model, withoutUntil(text), 'entry');
    return closeness ? joinWithMeaning(index.parts, byWords, closeness, RANKING) : byWords;
  } finally {
    usingModel--;
  }
}

/** The candidates that are more like the text than the best of this brain would be by chance, best first. */
function alikeOf(
  candidates: Joined[],
  topics: ReadonlySet<string>,
  weigh: (topic: string) => number,
  size: number,
): Joined[] {
  const scoreBy = (weight: typeof weigh) => (one: Joined) =>
    againstChance(weightedLikeness(topics, gistOf(cardOf(one).entry).topics, weight, LEAN), one.cosine, size);
  // To count the entries that have a topic is the main cost. So at first, each that the text lacks is taken to be common.
  const guess = (topic: string) => (topics.has(topic) ? weigh(topic) : weightOf(topic, size / 10, size));
  const hopeful = mostAlike(candidates, scoreBy(guess), 0.9).slice(0, 2 * MOST_SIMILAR);
  const best = Math.max(...hopeful.map(scoreBy(weigh)));
  return mostAlike(hopeful, scoreBy(weigh), Math.max(1, SHARE_OF_BEST * best));
}
