import type { Brain } from '../../home/brain.js';
import { encodeResult, keeperOf, loadResult } from '../../home/index/stored-result.js';
import { type Survey, surveysOf } from '../../home/index/survey.js';
import type { Comparison } from './compare-all.js';

// A comparison reads every entry, so it is kept for as long as the files and their marks are the same.

export const COMPARE_JOB = 'compare-in-background';

export interface Latest extends Comparison {
  /** Unless this is set, an entry that it names may have been retired since, and a new pair may be missing. */
  isCurrent: boolean;
}

/** A brain of up to this size is compared in a few hundredths of a second, so even a caller that cannot wait does so. */
const SMALL_BYTES = 64_000;

/** Unless told to `wait`, it leaves what would take long to a background process, and gives the last result. */
export async function latestComparison(brain: Brain, { wait = false } = {}): Promise<Latest> {
  const surveys = await surveysOf(brain);
  const { now } = brain.context;
  const cache = keeperOf(brain);
  const { generation } = cache;
  const basis = basisOf(surveys);
  const { value: stored, isCurrent } =
    (brain.past ? undefined : loadResult<Comparison>(brain, nameFor(brain), basis)) ?? {};
  if (stored && isCurrent) return { ...stored, isCurrent };

  const made = wait || isSmall(surveys) ? await (await import('./compare-all.js')).compareAll(brain, wait) : undefined;
  if (!made?.isWhole) {
    await askForComparison(brain);
    return { newer: { ...stored?.newer, ...made?.newer }, groups: stored?.groups ?? [], isCurrent: false };
  }
  const { newer, groups, changesAt } = made;
  const content = encodeResult({ value: { newer, groups }, basis, madeAt: now, changesAt });
  if (!brain.past) cache.write(nameFor(brain), content, () => cache.generation === generation);
  return { newer, groups, isCurrent: true };
}

/** Has a large brain compared in the background, so that the next session finds a new pair ready. */
export async function compareSoon(brain: Brain, surveys: readonly Survey[]): Promise<void> {
  if (!isSmall(surveys)) await askForComparison(brain);
}

const askForComparison = async (brain: Brain) =>
  (await import('../../pipeline/background-jobs.js')).inBackground(brain, COMPARE_JOB);

const isSmall = (surveys: readonly Survey[]): boolean =>
  surveys.reduce((sum, { items }) => sum + items.size, 0) <= SMALL_BYTES;

/** Of a ledger only the marks count, so to check an entry does not call for another comparison. */
const basisOf = (surveys: readonly Survey[]) =>
  surveys.map(({ marks, items }) => `${marks.all} ${items.version}`).join();

const nameFor = ({ context }: Brain) => `similar-${context.grant.read.join('-')}`;
