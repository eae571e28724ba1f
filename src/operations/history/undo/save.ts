import { count, shortId } from '../../../base/text.js';
import { Comparer } from '../../../history/compare.js';
import type { LogEntry } from '../../../history/trail.js';
import { NO_FILES } from '../../../home/view.js';
import type { Document } from '../../../model/document/document.js';
import { fileKey, isItem, LEDGER_PATH } from '../../../model/document/file-names.js';
import { hasWords, keyOf } from '../../../model/document/key.js';
import { markChanges } from '../../../model/history/differences.js';
import { addDelta, type Mark, NO_REASON, parseLedger, printLedger } from '../../../model/ledger/ledger.js';
import { deltaFor } from '../../../model/ledger/marking.js';
import type { Workspace } from '../../../pipeline/workspace.js';
import { signatureOf } from '../../entries/pending-change.js';
import type { Plan } from './plan.js';

/** Commits a plan, with a delta and an event for each change of status. */
export async function saveUndo(workspace: Workspace, plan: Plan): Promise<string | undefined> {
  const { files, previous, undone } = plan;
  const [first] = undone;
  if (!first) return undefined;
  const what = undone.length > 1 ? `${count(undone.length, 'change')} by ${first.agent}` : nameOf(first);
  const subject = `undo ${what}`;

  const view = await workspace.view(NO_FILES);
  const { ledger } = view;
  const next = files.has(LEDGER_PATH) ? parseLedger(files.get(LEDGER_PATH)) : ledger;
  const marks = markChanges(ledger, next).map(
    ({ before, after }): Mark => after ?? { ...(before as Mark), status: 'active', reason: subject },
  );
  // A delta quotes its entry, so the public ledger keeps none for a text that the undo withdraws.
  const isWithdrawn = workspace.scope === 'public' ? withdrawnBy(workspace, plan) : () => false;
  const deltas = marks
    .filter(({ file, entry }) => !isWithdrawn(file, entry))
    .map(({ file, entry, status }) => deltaFor(file, entry, status, signatureOf(workspace, subject)));
  const trail = next.deltas.filter(({ file, metadata }) => !isWithdrawn(file, metadata?.entry));
  if (deltas.length > 0 || trail.length < next.deltas.length) {
    previous.set(LEDGER_PATH, view.bytes(LEDGER_PATH));
    files.set(LEDGER_PATH, printLedger(deltas.reduce(addDelta, { ...next, deltas: trail })));
  }
  for (const { file, entry, status, reason } of marks)
    workspace.announce('resolution:changed', { file, entry, status, reason: reason ?? NO_REASON });

  const undoes = undone.map(({ commit }) => commit);
  // A file comes back as it was, even with frontmatter that a new one would be refused for.
  return workspace.save(files, { kind: 'undo', subject, undoes, deltas, tolerates: 'FRONTMATTER_INVALID' });
}

/** The subject of a publication quotes the entry, which the undo makes private again. */
const nameOf = ({ commit, scope, kind, subject }: LogEntry) =>
  `${shortId(commit)}: ${scope === 'public' && kind === 'publish' ? kind : subject}`;

/** A test for words that an entry of a file has now, and that none will have once the plan is carried out. */
function withdrawnBy({ brain, draft, scope }: Workspace, { files, previous }: Plan) {
  const comparer = new Comparer(draft.repository, scope, undefined, brain.context.progress);
  const versions = new Map(
    [...files]
      .filter(([path]) => isItem(path))
      .map(([path, bytes]) => [fileKey(path), [previous.get(path), bytes].map((one) => comparer.parse(path, one))]),
  );
  return (file: string, words: unknown): boolean => {
    const part = typeof words === 'string' ? keyOf(words) : '';
    const holds = ({ entries }: Document) => entries.some(({ key }) => hasWords(key, part));
    const [before] = versions.get(fileKey(file)) ?? [];
    return (
      part !== '' &&
      before !== undefined &&
      holds(before) &&
      ![...versions.values()].some(([, after]) => after && holds(after))
    );
  };
}
