import type { Select } from '../../git/repository.js';
import type { Brain } from '../../home/brain.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import type { Scope } from '../../model/document/file-names.js';
import type { EntryEvent } from '../../model/history/commit-message.js';
import type { Mark, Status } from '../../model/ledger/ledger.js';
import type { MarkingFacts } from '../../model/ledger/marking.js';
import { applyMark, VERBS } from '../../model/ledger/marking.js';
import { idOfEntry } from '../../model/match/entry-id.js';
import { idOfRecord } from '../../model/match/id-spelling.js';
import { noSuchEntry } from '../../model/match/locate.js';
import { pagesOf } from '../../model/page/judge.js';
import type { Place } from '../../model/page/page.js';
import { entryAt, textAt } from '../../model/page/page.js';
import type { Found } from '../entries/find-by-id.js';
import { type PendingChange, writeEntries } from '../entries/pending-change.js';
import type { Marked, Recorded } from './marked.js';
import { withEntriesRetired } from './marked.js';

export type Marking = Pick<MarkingFacts, 'status' | 'ttl' | 'superseded_by'> & { reason?: string };

/** Marks entries of one scope, in one commit. */
export async function saveMarks(brain: Brain, scope: Scope, targets: Found[], marking: Marking): Promise<Marked[]> {
  const select = await filesReachedBy(brain, targets);
  const views = await viewsOf(brain, select);
  return writeEntries(brain, scope, async (change) => {
    await change.workspace.refuseSecrets({ 'the reason': marking.reason, superseded_by: marking.superseded_by });
    const pending: ((commit: string) => Recorded)[] = [];
    for (const target of targets) pending.push(await addMark(change, target, marking));
    const commit = await commitStatusChanges(change, marking.status);
    const records = pending.map((recorded) => recorded(commit));
    return withEntriesRetired(change, views, records, select);
  });
}

/** Fewer files than this are read sooner than the index is opened. */
const MANY_FILES = 50;

/** The files in which a mark on these entries could retire anything. */
async function filesReachedBy(brain: Brain, targets: Found[]): Promise<Select> {
  if (targets.every(({ views }) => views.every(({ paths }) => paths.length < MANY_FILES))) return ALL_ITEMS;
  const [{ filesStating }, { surveysOf }] = await Promise.all([
    import('../../home/index/files-stating.js'),
    import('../../home/index/survey.js'),
  ]);
  const facts = targets.flatMap(({ words, places }) => [words, ...places.map(textAt)]);
  return filesStating(
    brain,
    await surveysOf(brain),
    facts,
    targets.map(({ file }) => file),
  );
}

/** Adds one mark to a change. The function that it gives tells the outcome, once the change is committed. */
export async function addMark(change: PendingChange, target: Found, { reason, ...marking }: Marking) {
  const { scope, brain } = change.workspace;
  await change.workspace.refuseSecrets({ 'the entry': target.words });
  // The file may have changed since it was read, so the entry is found again under the lock.
  const own = await change.open(target.file, target.views);
  const [seen] = target.places;
  const isElsewhere = seen && !seen.mark && seen.page.scope !== scope;
  const [page = own] = isElsewhere ? pagesOf([{ ...seen.page, scope, ledger: change.ledger }], brain.context.now) : [];
  const place = isElsewhere ? { page, index: seen.index } : target.again(page);
  if (seen && !place) throw noSuchEntry([page], target.words);

  const status = applyMark(page, place, { ...marking, ...change.signature(reason), entry: target.words });
  await change.changeStatus(own, status);
  return (commit: string) => recorded(change, status.mark, isElsewhere ? seen : place, commit);
}

export function recorded(change: PendingChange, mark: Mark, place: Place | undefined, commit: string): Recorded {
  const { scope } = change.workspace;
  if (!place || place.mark) return { ...mark, scope, commit, entryId: idOfRecord(scope, mark) };
  const { page, index } = place.page.scope === scope ? change.settled(place) : place;
  const { line, end, text } = entryAt(page, index);
  return { ...mark, scope, commit, entryId: idOfEntry(page, index), covers: { from: line + 1, to: end, text } };
}

export async function commitStatusChanges(change: PendingChange, status: Status): Promise<string> {
  const [first, second] = change.events as [EntryEvent, EntryEvent?];
  const kind = VERBS[status];
  const subject = second ? `${kind} ${change.events.length} entries` : `${kind} ${first.file}: ${first.entry}`;
  return (await change.commit({ kind, subject, body: first.reason })) ?? (change.workspace.draft.tip as string);
}
