import { attempt, VantError } from '../../base/errors.js';
import { minuteOf, oneLine, shortId } from '../../base/text.js';
import { rowsOfFile } from '../../history/renames.js';
import { TOPICS } from '../../history/topics.js';
import { noteCutOff, trailOf } from '../../history/trail.js';
import { uncommittedRenames } from '../../history/uncommitted.js';
import type { Brain } from '../../home/brain.js';
import { NO_FILES, pathFor, View, viewsOf, withLedger } from '../../home/view.js';
import { ALL_SCOPES, fileKey, type Scope } from '../../model/document/file-names.js';
import { newDeltas } from '../../model/history/differences.js';
import { type Delta, identityOfDelta } from '../../model/ledger/ledger.js';
import { interleave } from '../../model/merge/interleave.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, wrongCall } from '../../pipeline/fields.js';

export interface TrailDelta extends Delta {
  /** `null` for one that is only in the folder's ledger so far. */
  commit: string | null;
  scope: Scope;
}

export default defineOperation({
  summary: "Show a file's last changes of status, oldest first",
  input: { file: field.file('the file'), limit: field.count('at most this many'), type: field.type(ALL_SCOPES) },
  access: { read: 'any' },

  async run({ brain }, { file, limit = 20, type }): Promise<TrailDelta[]> {
    const views = await viewsOf(brain, NO_FILES, type);
    const trails = await Promise.all(views.map((view) => deltasIn(brain, view, file, limit)));
    if (file === 'all' && trails.every(({ length }) => length === 0)) {
      throw wrongCall('deltas are of one file, and "all" is none', 'name a file, or use `vant log`');
    }
    // Each trail keeps the order of its commits, whatever the clocks said.
    return trails.reduce((first, second) => interleave(first, second, timeOf)).slice(-limit);
  },

  describe: (deltas) => (deltas.length > 0 ? deltas.map(describeDelta) : 'no deltas'),
});

/** A delta that another program wrote may have no time or author. */
function describeDelta({ changed_at, commit, changed_by = 'unknown', scope, change }: TrailDelta): string {
  const parts = [minuteOf(changed_at), shortId(commit ?? ''), changed_by, `(${scope})`, change];
  return parts.map(oneLine).filter(Boolean).join('  ');
}

const timeOf = ({ changed_at = '' }: Delta) => Date.parse(changed_at) || 0;

async function deltasIn(brain: Brain, view: View, given: string, limit: number): Promise<TrailDelta[]> {
  const file = pathFor(view.paths, given) ?? given;
  const committed = await fromCommits(brain, view.scope, file, limit);
  return [...committed, ...(await uncommitted(view, file, committed))];
}

async function fromCommits(brain: Brain, scope: Scope, file: string, limit: number): Promise<TrailDelta[]> {
  const trail = trailOf(brain, scope);
  const found: TrailDelta[] = [];
  const copies = new Map<string, string>();
  const renames = await uncommittedRenames(brain, scope);
  for await (const [{ oid, detail }] of rowsOfFile(trail, file, TOPICS.deltas, renames)) {
    const delta = detail.delta as Delta;
    // Two brains that adopted one ledger and were then merged both tell of its deltas.
    if ((copies.get(identityOfDelta(delta)) ?? oid) !== oid) continue;
    if (detail.copied) copies.set(identityOfDelta(delta), oid);
    if (found.push({ ...delta, commit: oid, scope }) === limit) return found.reverse();
  }
  noteCutOff(brain, scope, trail);
  return found.reverse();
}

/** The deltas that another program has put into the ledger in the folder, and that no commit has yet. */
async function uncommitted(view: View, file: string, committed: Delta[]): Promise<TrailDelta[]> {
  const { scope, repository, snapshot } = view;
  const isOwn = (delta: Delta) => fileKey(delta.file) === fileKey(file);
  const ledger = attempt(() => view.ledger);
  if (!snapshot.fromFolder || ledger instanceof VantError) return [];
  // Usually the commits already have the ledger's newest delta, and then there is nothing to add.
  const newest = ledger.deltas.findLast(isOwn);
  if (!newest || committed.map(identityOfDelta).includes(identityOfDelta(newest))) return [];

  const { tip } = repository.head();
  const last = tip && new View(scope, repository, await repository.readCommit(tip, withLedger(NO_FILES)));
  const fresh = last ? newDeltas(last.ledger, ledger) : ledger.deltas;
  return fresh.filter(isOwn).map((delta) => ({ ...delta, commit: null, scope }));
}
