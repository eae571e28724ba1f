import { WHOLE } from '../../git/store/cache.js';
import type { Brain } from '../../home/brain.js';
import { encodeResult, keeperOf, loadResult } from '../../home/index/stored-result.js';
import { surveysOf, versionOfAll } from '../../home/index/survey.js';
import type { ComposedFor, Wanted } from './compose-for.js';

/** Claude Code passes on 10,000 characters of a hook's output, and the other hosts at least as many. */
export const DEFAULT_BUDGET = 9000;

/** The usual briefing has a place of its own. Those with other budgets, such as a subagent's, share one more. */
const nameFor = ({ budget }: Wanted) => `${WHOLE}/briefing${budget === DEFAULT_BUDGET ? '' : '-other'}`;

/** `composeFor` reads every file. So its result is kept, and given again for as long as it holds. */
export async function composedBriefing(brain: Brain, wanted: Wanted): Promise<ComposedFor> {
  const compose = async () => (await import('./compose-for.js')).composeFor(brain, wanted);
  if (brain.past || wanted.task !== undefined || wanted.stack) return (await compose()).composed;

  const version = versionOfAll(await surveysOf(brain));
  const basis = [brain.name, wanted.budget, version].join(' ');
  const stored = loadResult<ComposedFor>(brain, nameFor(wanted), basis);
  if (stored?.isCurrent) return stored.value;

  const { composed, changesAt, version: versionUsed } = await compose();
  const encode = () => encodeResult({ value: composed, basis, madeAt: brain.context.now, changesAt });
  if (versionUsed() === version) keeperOf(brain).writeWhole(nameFor(wanted), encode);
  return composed;
}
