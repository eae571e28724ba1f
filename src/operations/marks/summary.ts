import { NO_FILES, viewsOf } from '../../home/view.js';
import { ALL_SCOPES } from '../../model/document/file-names.js';
import type { MarkStatus } from '../../model/ledger/ledger.js';
import { isExpired, MARK_STATUSES, markAsOf } from '../../model/ledger/ledger.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';

export interface MarkCounts extends Record<MarkStatus, number> {
  brain: string;
  /** Records whose time is up. They are in no other count but the total. */
  expired: number;
  total: number;
  /** The recent deltas: those that the ledgers keep. */
  deltas: number;
}

export default defineOperation({
  summary: 'Count the marks and the recent deltas',
  input: { at: field.at(), type: field.type(ALL_SCOPES) },
  access: { read: 'any' },

  async run({ brain }, { type }): Promise<MarkCounts> {
    const ledgers = (await viewsOf(brain, NO_FILES, type)).map((view) => view.ledger);
    const marks = ledgers.flatMap(({ resolutions }) => resolutions);
    const { now } = brain.context;
    const live = marks.filter((mark) => !isExpired(mark, now)).map((mark) => markAsOf(mark, now));
    const withStatus = (status: MarkStatus) => live.filter((mark) => mark.status === status).length;
    return {
      brain: brain.name,
      resolved: withStatus('resolved'),
      deprecated: withStatus('deprecated'),
      rejected: withStatus('rejected'),
      expired: marks.length - live.length,
      total: marks.length,
      deltas: ledgers.reduce((sum, { deltas }) => sum + deltas.length, 0),
    };
  },

  describe: (counts) => [
    `Marks in the brain ${counts.brain}`,
    ...([...MARK_STATUSES, 'expired', 'total'] as const).map((key) => `  ${key}: ${counts[key]}`),
    `  recent deltas: ${counts.deltas}`,
  ],
});
