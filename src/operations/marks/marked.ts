import { shorten } from '../../base/text.js';
import type { Select } from '../../git/repository.js';
import type { Brain } from '../../home/brain.js';
import { pagesNamed, pagesStating } from '../../home/pages.js';
import type { View } from '../../home/view.js';
import type { Scope } from '../../model/document/file-names.js';
import { type Doubt, describeDoubt } from '../../model/doubts/doubt.js';
import type { Mark } from '../../model/ledger/ledger.js';
import { withId } from '../../model/match/id-spelling.js';
import type { EntryPlace, Page, Verdict } from '../../model/page/page.js';
import { isLineOfRetiredParagraph } from '../../model/page/page.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import { describeEntry, showEntry } from '../../model/page/shown-entry.js';
import type { PendingChange } from '../entries/pending-change.js';
import { describeCommitId, describeOthers, describeReach } from '../entries/results.js';

/** A record as it was committed. Its `id` is that of its stamp. */
export interface Recorded extends Mark {
  scope: Scope;
  commit: string;
  /** The id of the entry that it is on. */
  entryId: string;
  /** What the mark covers: lines counted from 1, and the entry's own text. */
  covers?: { from: number; to: number; text: string };
}

/** The result of a change of status. Where several entries were named, the record is that of the first. */
export interface Marked extends Recorded {
  /** The entries that were named, and then all others that the change reached, each with its status now. */
  entries: ShownEntry[];
  /** Set where the call changed several scopes. */
  scopes?: Scope[];
  /** The entries that were active already, and are now noted as still true, each with the doubts that this settled. */
  checked?: (ShownEntry & { settled: Doubt[] })[];
}

type RecordIn = Mark & { scope: Scope };

/** The pages that these records could bear on: those of their own files, and any that repeat their texts. */
export function pagesReachedBy(brain: Brain, views: View[], marks: Mark[]): Page[] {
  const own = [...new Set(marks.map(({ file }) => file))].flatMap((file) => pagesNamed(brain, views, file));
  const facts = marks.map(({ text, entry }) => text ?? entry);
  const quiet = { ...brain, context: { ...brain.context, notify: () => {} } };
  return [...own, ...pagesStating(quiet, views, facts).filter(({ name }) => !own.some((page) => page.name === name))];
}

/** The entries that these records keep from being served. */
export function retiredBy(pages: Page[], marks: RecordIn[]): EntryPlace[] {
  const isOurs = (verdict: Verdict | undefined) =>
    marks.some(
      ({ id, scope, entry }) => verdict?.scope === scope && verdict.mark.id === id && verdict.mark.entry === entry,
    );
  return pages.flatMap((page) =>
    [...page.retired]
      .filter(([, verdict]) => isOurs(verdict))
      .map(([index]) => ({ page, index }))
      .filter((place) => !isLineOfRetiredParagraph(place))
      .sort((a, b) => a.index - b.index),
  );
}

/**
 * Joins the records that a change has just committed with all that they retire. It is part of the transaction, since a
 * read that failed afterwards would make a change that has landed look refused.
 */
export async function withEntriesRetired(
  change: PendingChange,
  views: View[],
  records: Recorded[],
  select?: Select,
): Promise<Marked[]> {
  const pages = pagesReachedBy(change.workspace.brain, await change.viewsAfter(views, select), records);
  const entries = retiredBy(pages, records).map(showEntry);
  return records.map((record) => ({ ...record, entries }));
}

/** One result for a call that may have named several entries, in either scope. */
export function joinMarked(all: Marked[]): Marked {
  const entries = [
    ...new Map([...new Set(all.map(({ entries }) => entries))].flat().map((entry) => [entry.id, entry])).values(),
  ];
  const isNamed = ({ id }: ShownEntry) => all.some(({ entryId }) => entryId === id);
  const scopes = [...new Set(all.map(({ scope }) => scope))];
  const checked = all.flatMap((one) => one.checked ?? []);
  return {
    ...(all[0] as Marked),
    ...(scopes.length > 1 && { scopes }),
    ...(checked.length > 0 && { checked }),
    entries: [...entries.filter(isNamed), ...entries.filter((entry) => !isNamed(entry))],
  };
}

export function describeMarked({ checked = [], ...marked }: Marked): string[] {
  const isChecked = (id: string) => checked.some((one) => one.id === id);
  const entries = marked.entries.filter(({ id }) => !isChecked(id));
  const isOnlyChecks = isChecked(marked.entryId);
  return [
    ...(isOnlyChecks ? [] : describeChange({ ...marked, entries })),
    ...(checked.length > 0 ? [`checked, still true${isOnlyChecks ? describeCommitId(marked.commit) : ''}`] : []),
    ...checked.flatMap((entry) => [
      `  ${describeEntry(entry)}`,
      ...entry.settled.map((doubt) => `    settled: ${describeDoubt(doubt)}`),
    ]),
    ...(isOnlyChecks ? describeReach(checked.map(({ source }) => ({ scope: source }))) : []),
  ];
}

function describeChange(marked: Marked): string[] {
  const { status, file, scope, commit, entry, entryId, covers, expiresAt, earlier, entries, scopes = [scope] } = marked;
  const lines = covers && (covers.to > covers.from ? `lines ${covers.from}-${covers.to}` : `line ${covers.from}`);
  const others = entries.filter(({ id }) => id !== entryId);
  const stillRetired = status === 'active' && entries.find(({ id, status }) => id === entryId && status !== 'active');
  return [
    `${status === 'active' ? 'reopened' : status} in ${file} (${scope})${describeCommitId(commit)}`,
    `  ${lines ?? 'entry not in file'}: ${withId(shorten(covers?.text ?? entry, 200), entryId)}`,
    ...(!covers && entries.length === 0 ? ['  no entry has this text, so nothing that is served has changed'] : []),
    ...(stillRetired ? [`  it is still ${stillRetired.status} by another mark`] : []),
    ...(expiresAt && status !== 'active'
      ? [`  expires ${expiresAt}${earlier ? `, and is then ${earlier.status} again` : ''}`]
      : []),
    ...describeOthers('along with', others),
    ...describeReach(scopes.map((one) => ({ scope: one }))),
    ...(status !== 'active' && !scopes.includes('personal') && others.some(({ source }) => source === 'personal')
      ? ['personal memory is unchanged, so other projects are still given what it says']
      : []),
  ];
}
