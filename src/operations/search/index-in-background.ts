import type { Brain } from '../../home/brain.js';
import { packedPartsOf } from '../../home/index/packed-parts.js';
import { repack } from '../../home/index/repack.js';
import { surveysOf } from '../../home/index/survey.js';
import { whileRequested } from '../../pipeline/background-jobs.js';
import { defineOperation } from '../../pipeline/define.js';
import { composedBriefing, DEFAULT_BUDGET } from '../session/stored-briefing.js';

export default defineOperation({
  summary: 'Bring the search index and the stored briefing up to date, and end',
  input: {},
  access: { read: 'any', personal: true },
  autoSync: 'never',
  run: ({ brain }): Promise<void> => whileRequested(brain, 'index-in-background', prepare),
  describe: () => [],
});

async function prepare(brain: Brain): Promise<void> {
  const surveys = await surveysOf(brain);
  const { behind } = packedPartsOf(brain, surveys);
  if (behind.length > 0) await repack(brain, surveys, behind);
  await composedBriefing(brain, { budget: DEFAULT_BUDGET });
}
