import { count } from '../../base/text.js';
import { NO_FILES, viewsOf } from '../../home/view.js';
import { ALL_SCOPES } from '../../model/document/file-names.js';
import type { Ledger, Mark } from '../../model/ledger/ledger.js';
import { isExpired, markAsOf, replaceMarks } from '../../model/ledger/ledger.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';
import { type PendingChange, writeEntries } from '../entries/pending-change.js';
import type { Resolution } from './resolution.js';
import { describeResolution, resolutionOf } from './resolution.js';

export default defineOperation({
  summary: 'Drop the marks that have expired, and their stamps',
  input: { dryRun: field.dryRun(), type: field.type(ALL_SCOPES) },
  access: { write: 'any' },

  async run({ brain, context }, { dryRun, type }): Promise<Resolution[]> {
    const evicted: Resolution[] = [];
    for (const { scope, ledger } of await viewsOf(brain, NO_FILES, type)) {
      const found = context.grant.write.includes(scope) ? lapsedIn(ledger, context.now) : [];
      const lapsed = dryRun || found.length === 0 ? found : await writeEntries(brain, scope, dropLapsed);
      evicted.push(...lapsed.map(({ earlier: _earlier, ...mark }) => resolutionOf(mark, scope, context.now)));
    }
    return evicted;
  },

  describe: (evicted, { dryRun }) => [
    `${dryRun ? 'would evict' : 'evicted'} ${count(evicted.length, 'expired mark')}`,
    ...evicted.map(describeResolution),
  ],
});

const lapsedIn = ({ resolutions }: Ledger, now: number) =>
  resolutions.filter((mark) => isExpired(mark, now) || markAsOf(mark, now) !== mark);

/** A mark that replaced a longer-lived one leaves that one in its place. */
async function dropLapsed(change: PendingChange): Promise<Mark[]> {
  const { workspace } = change;
  const { now } = workspace.brain.context;
  const lapsed = lapsedIn(change.ledger, now);
  if (lapsed.length === 0) return [];
  const next = new Map(lapsed.map((mark) => [mark, isExpired(mark, now) ? undefined : markAsOf(mark, now)]));
  const files = [...lapsed.map(({ file }) => file), ...(await change.filesStampedBy(lapsed))];
  change.setLedger(replaceMarks(change.ledger, next), files);
  for (const { file, text, entry, status } of lapsed) {
    change.events.push({ type: 'evicted', file, entry: text ?? entry });
    workspace.announce('resolution:evicted', { file, entry, status });
  }
  await change.commit({ kind: 'evict', subject: `evict ${count(lapsed.length, 'expired mark')}` });
  return lapsed;
}
