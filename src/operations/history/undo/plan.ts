import { sameBytes } from '../../../base/bytes.js';
import { collect } from '../../../base/collect.js';
import { VantError } from '../../../base/errors.js';
import type { Position } from '../../../git/history/rows.js';
import type { Snapshot } from '../../../git/repository.js';
import { differencesOf, wordingsIn } from '../../../history/compare.js';
import { pathsSince } from '../../../history/renames.js';
import type { Rename } from '../../../history/topics.js';
import { type LogEntry, trailOf } from '../../../history/trail.js';
import { uncommittedEffects } from '../../../history/uncommitted.js';
import type { Brain } from '../../../home/brain.js';
import { ALL_ITEMS } from '../../../home/view.js';
import { isItem, LEDGER_PATH, type Scope } from '../../../model/document/file-names.js';
import { markChanges } from '../../../model/history/differences.js';
import { leavesScope } from '../../../model/history/entry-events.js';
import { type Reversal, reverse } from '../../../model/history/reverse.js';
import { parseLedger } from '../../../model/ledger/ledger.js';
import type { Tree } from '../../../model/merge/three-way.js';
import type { Workspace } from '../../../pipeline/workspace.js';
import { PendingChange } from '../../entries/pending-change.js';
import { Dependents } from './dependents.js';

/** What taking back some changes of one scope comes to. */
export interface Plan {
  scope: Scope;
  /** Only those that differ from today's; `undefined` removes the file. */
  files: Map<string, Buffer | undefined>;
  /** The same files as they are today. */
  previous: Map<string, Buffer | undefined>;
  /** The pairs of texts that the changes name as rewordings. */
  wordings: [string, string][];
  /** Whether it puts back an entry that had left the scope. */
  restores: boolean;
  /** The changes that had left a trace. */
  undone: LogEntry[];
  /** The changes whose one entry stays, since someone else added it too. */
  kept: LogEntry[];
}

type Verdict = 'reverse' | 'gone' | 'shared';

/** Takes the changes out of the workspace's files one by one, newest first, and writes nothing. */
export async function planUndo(workspace: Workspace, changes: LogEntry[], keepShared: boolean): Promise<Plan> {
  const { brain, draft, scope } = workspace;
  const chosen = new Set(changes.map(({ commit }) => commit));
  const plan: Plan = {
    scope,
    files: new Map(),
    previous: new Map(),
    wordings: [],
    restores: false,
    undone: [],
    kept: [],
  };
  const { renames } = await uncommittedEffects(await workspace.view(ALL_ITEMS));
  for (const [done, change] of changes.entries()) {
    brain.context.progress?.(`taking back change ${done + 1} of ${changes.length}`);
    const { paths, before, after, wordings } = await versionsOf(brain, change);
    const names = await namesSince(brain, change, [...after.keys()], renames, chosen);
    const nameToday = (path: string) => names.get(path)?.at(-1) ?? path;
    const touched = [...paths.map(nameToday), LEDGER_PATH];
    // An entry may have taken its stamp to another file since it was marked.
    const stamped = (await filesStampedSince(workspace, before, after)).filter((path) => !touched.includes(path));
    const today = treeFrom(await draft.read(() => [...touched, ...stamped]));
    const current = overlaid(today, plan.files, [...touched, ...stamped]);
    const unchanged = overlaid(today, plan.files, stamped);
    const asToday = (tree: Tree): Tree =>
      new Map([...unchanged, ...[...tree].map(([path, bytes]) => [nameToday(path), bytes] as const)]);

    const reversal = reverse(asToday(before), asToday(after), current, change.date, brain.context.progress);
    const dependents = await Dependents.of(brain, change, chosen, [...names.values()]);
    const verdict = await judge(dependents, reversal, keepShared);
    if (verdict === 'shared') plan.kept.push(change);
    if (verdict !== 'reverse' || reversal.files.size === 0) continue;
    plan.undone.push(change);
    plan.wordings.push(...wordings);
    plan.restores ||= dependents.events.some(leavesScope);
    for (const [path, bytes] of reversal.files) {
      plan.previous.set(path, today.get(path));
      if (sameBytes(bytes, today.get(path))) plan.files.delete(path);
      else plan.files.set(path, bytes);
    }
  }
  return plan.files.size > 0 ? plan : { ...plan, undone: [] };
}

/** The files that a change touched, as they were on either side of it. */
async function versionsOf({ repositories }: Brain, { scope, commit: oid, parents }: LogEntry) {
  const repository = repositories[scope];
  const commit = await (await repository.objects()).commit(oid);
  const paths = (await differencesOf(repository, commit)).map(({ path }) => path);
  const at = async (version?: string) => treeFrom(await repository.readCommit(version, () => paths));
  return { paths, before: await at(parents[0]), after: await at(oid), wordings: await wordingsIn(repository, commit) };
}

/** For each path, the paths that its file has had from the change until today. */
async function namesSince(brain: Brain, change: LogEntry, paths: string[], renames: Rename[], chosen: Set<string>) {
  const trail = trailOf(brain, change.scope);
  const [position] = await collect(trail.withId(change.commit));
  const names = new Map<string, string[]>();
  for (const path of paths.filter(isItem))
    names.set(path, await pathsSince(trail, path, position as Position, renames, chosen));
  return names;
}

/** The files that today have the stamp of a mark that the change set. */
async function filesStampedSince(workspace: Workspace, before: Tree, after: Tree): Promise<string[]> {
  const [from, to] = [parseLedger(before.get(LEDGER_PATH)), parseLedger(after.get(LEDGER_PATH))];
  const marks = markChanges(from, to).flatMap((change) => change.after ?? []);
  return marks.length > 0 ? new PendingChange(workspace, to).filesStampedBy(marks) : [];
}

function treeFrom({ files }: Snapshot): Tree {
  for (const content of files.values()) if (content instanceof VantError) throw content;
  return files as Tree;
}

/** These paths as the plan so far leaves them. */
function overlaid(today: Tree, planned: Plan['files'], paths: string[]): Tree {
  const versions = paths.map((path) => [path, planned.has(path) ? planned.get(path) : today.get(path)] as const);
  return new Map(versions.flatMap(([path, bytes]) => (bytes ? [[path, bytes]] : [])));
}

/**
 * A change that added one entry is `gone` if that was deleted since, and `shared` if someone else added it too.
 * Where other work depends on the change in any other way, this refuses.
 */
async function judge(dependents: Dependents, reversal: Reversal, keepShared: boolean): Promise<Verdict> {
  const { clashes } = reversal;
  for (const reopened of dependents.events.filter(({ type }) => type === 'reopened' || type === 'evicted')) {
    // The record that would come back holds the text of an entry that is now private.
    const unpublishing = await dependents.unpublishing(reopened);
    if (unpublishing) throw dependents.error([unpublishing]);
  }
  for (const moved of dependents.events.filter(({ type, along }) => type === 'moved' && !along)) {
    // Otherwise an entry that has left its new place would come back as a copy in its old one.
    const fate = await dependents.fateOf(moved);
    if (fate?.event && (leavesScope(fate.event) || dependents.hasLeftFile(moved, fate.event)))
      throw dependents.error([fate]);
  }
  for (const added of dependents.events.filter(({ type }) => type === 'added')) {
    const isOneEntry = dependents.isOnly(added);
    const fate = await dependents.fateOf(added);
    const isElsewhere =
      fate?.event && (/published$/.test(fate.event.type) || dependents.hasLeftFile(added, fate.event));
    if (isElsewhere) throw dependents.error([fate]);
    // The merge would mistake any similar entry that was added since for a rewording of this one.
    if (fate?.event?.type === 'removed' && isOneEntry && clashes.length > 0) return 'gone';
    const twin =
      reversal.removesLast({ ...added, file: dependents.namesOf(added.file)[0] as string }) &&
      (await dependents.sameAddition(added));
    if (twin && isOneEntry && keepShared) return 'shared';
    if (twin) throw dependents.error([twin]);
  }
  if (clashes.length > 0) throw dependents.error(await dependents.laterWork(clashes), clashes);
  return 'reverse';
}
