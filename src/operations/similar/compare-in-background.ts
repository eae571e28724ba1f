import { whileRequested } from '../../pipeline/background-jobs.js';
import { defineOperation } from '../../pipeline/define.js';
import { COMPARE_JOB, latestComparison } from './latest-comparison.js';

export default defineOperation({
  summary: 'Find the entries that say much the same, and end',
  input: {},
  access: { read: 'any', personal: true },
  autoSync: 'never',
  run: ({ brain }): Promise<void> =>
    whileRequested(brain, COMPARE_JOB, (now) => latestComparison(now, { wait: true }), { inLull: true }),
  describe: () => [],
});
