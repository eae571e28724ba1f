import { groupBy } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { assertGranted } from '../../home/context.js';
import { pagesStating } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import { isNarrower, publicFirst, type Scope } from '../../model/document/file-names.js';
import { VERBS } from '../../model/ledger/marking.js';
import { entryRetired } from '../../model/match/duplicates.js';
import { idAt } from '../../model/match/entry-id.js';
import { isEntryId } from '../../model/match/id-spelling.js';
import { entriesWhere } from '../../model/match/locate.js';
import { isSameFact } from '../../model/match/same-fact.js';
import { wrongCall } from '../../pipeline/fields.js';
import { write } from '../../pipeline/write.js';
import { findEntry } from '../entries/find.js';
import type { Found } from '../entries/find-by-id.js';
import type { Marked, Recorded } from './marked.js';
import { type Marking, saveMarks } from './save-marks.js';

/** What holds in the place of an entry that is being marked. */
export interface Successor {
  text: string;
  id?: string;
  /** The widest scope that has the text. Words that are in no entry count as public. */
  scope: Scope;
}

/** The entry with the id `by`, or else the `words` that were given. */
export async function successorOf(brain: Brain, by?: string, words?: string): Promise<Successor | undefined> {
  const id = by ?? (words !== undefined && isEntryId(words) ? words : undefined);
  if (id !== undefined) {
    const { place, words: text } = await findEntry(brain, { id });
    const verdict = place.page.retired.get(place.index);
    if (verdict) throw entryRetired(text, verdict, idAt(place));
    return { text, id: idAt(place), scope: place.page.scope };
  }
  if (words === undefined) return undefined;
  const pages = pagesStating(brain, await viewsOf(brain, ALL_ITEMS), [words]);
  const stating = entriesWhere(pages, ({ text }) => isSameFact(text, words));
  return { text: words, scope: publicFirst(stating.map(({ page }) => page))[0]?.scope ?? 'public' };
}

/**
 * Marks entries, each in the scope that is given with it. A record must not hold the text of an entry that fewer may
 * see, so the link to such a successor is kept in the successor's own history.
 */
export async function markWithSuccessor(
  brain: Brain,
  targets: [Found, Scope][],
  marking: Omit<Marking, 'superseded_by'>,
  successor: Successor | undefined,
): Promise<Marked[]> {
  const byScope = groupBy(targets, ([, scope]) => scope);
  const isTooWide = (scope: Scope) => successor !== undefined && isNarrower(successor.scope, scope);
  const linked = successor && [...byScope.keys()].some(isTooWide) ? successor : undefined;
  for (const scope of [...byScope.keys(), ...(linked ? [linked.scope] : [])])
    assertGranted(brain.context, 'write', scope);

  const copy = linked && targets.find(([{ words }, scope]) => isTooWide(scope) && isSameFact(words, linked.text));
  if (copy) {
    throw wrongCall(
      `a mark on the ${copy[1]} entry would also retire its ${linked.scope} copy`,
      `keep the ${copy[1]} one, or take it out with \`vant memory remove\``,
    );
  }

  const records: Marked[] = [];
  for (const [scope, inScope] of byScope) {
    const superseded_by = isTooWide(scope) ? undefined : successor?.text;
    const found = inScope.map(([target]) => target);
    records.push(...(await saveMarks(brain, scope, found, { ...marking, superseded_by })));
  }
  const unlinked = records.filter(({ scope }) => isTooWide(scope));
  if (linked) await keepLink(brain, unlinked, linked);
  return records;
}

/** A commit that changes no file. `why` reads the link from it. */
function keepLink(brain: Brain, records: Recorded[], { text: replacedBy, scope }: Successor): Promise<string> {
  const { agent, callId } = brain.context;
  const events = records.map(({ file, text, entry }) => ({
    type: 'superseded' as const,
    file,
    entry: text ?? entry,
    replacedBy,
  }));
  const first = records[0] as Recorded;
  const kind = VERBS[first.status];
  const note = { kind, subject: `note what replaces a ${first.scope} entry: ${replacedBy}`, events, call: callId };
  return write(brain, scope, (workspace) => workspace.commit(new Map(), note, agent));
}
