import { Ancestry } from '../../git/history/ancestry.js';
import { treeOf } from '../../git/store/trees.js';
import { refuseFindings } from '../../model/check/check-file.js';
import type { MergeOptions } from '../../model/merge/file.js';
import { field, optional } from '../../pipeline/fields.js';
import type { Workspace } from '../../pipeline/workspace.js';
import { checkIncoming, type Source, stopsIncoming } from './check-incoming.js';
import { checkTree, treesOf } from './check-tree.js';
import { storySince } from './events.js';
import { NOTHING_RECEIVED, type Received, summarize } from './received.js';

export const preferField = () =>
  optional(field.choice(['ours', 'theirs'], 'side', 'ours or theirs: which wins a clash that no rule settles'));

/** Merges a commit into the workspace's branch, once what it brings has passed the check. */
export async function mergeIntoBranch(workspace: Workspace, source: Source, options: MergeOptions): Promise<Received> {
  const { draft } = workspace;
  const { objects, tip: ours } = draft;
  const { progress } = workspace.brain.context;
  const theirs = source.tip;
  const ancestry = await Ancestry.of(draft.repository);
  const bases = ours ? await ancestry.mergeBases([ours], [theirs]) : [];
  if (bases.includes(theirs)) return NOTHING_RECEIVED;
  const warnings = await checkIncoming(objects, source, bases, await workspace.allowed(), progress);
  const received = await summarize(objects, await ancestry.between(ours ? [ours] : [], theirs));
  if (!ours || bases.includes(ours)) {
    await draft.fastForward(theirs, workspace.brain.context.now);
    return { received, decisions: [], warnings };
  }

  const { mergeCommits } = await import('./merge-commits.js');
  const story = await storySince(objects, ancestry, bases, [ours, theirs]);
  const informed = { ...options, story, scope: workspace.scope, progress };
  const { files, decisions } = await mergeCommits(objects, ancestry, { bases, ours, theirs }, informed);
  const body = decisions.map(({ file, message }) => `${file}: ${message}`).join('\n');
  const note = { kind: 'merge', subject: `merge ${source.label} into ${draft.branch}`, body } as const;
  await workspace.commit(files, { ...note, parents: [ours, theirs] }, workspace.brain.context.agent);
  // Two files within the limits can make one that is not, and no teammate would take that.
  const made = await checkTree(
    objects,
    await treeOf(objects, draft.tip),
    await treesOf(objects, [ours, theirs]),
    [],
    progress,
  );
  refuseFindings(made.filter(stopsIncoming), 'nothing was merged');
  return { received, decisions, warnings: [...warnings, ...made] };
}
