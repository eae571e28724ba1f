import type { View } from '../../home/view.js';
import { splitDate } from '../../model/document/entry.js';
import { fileKey } from '../../model/document/file-names.js';
import { type Until, withUntil } from '../../model/document/until.js';
import type { NewFact } from '../../model/match/duplicates.js';
import { idAt } from '../../model/match/entry-id.js';
import type { EntryPlace, Page } from '../../model/page/page.js';
import { textAt } from '../../model/page/page.js';
import { carryChecks } from '../doubts/carry-checks.js';
import { sameEntryIn } from './carry.js';
import { countsIn, knownEntries } from './known.js';
import { datedCopies, endOf, setUntil } from './last-date.js';
import type { PendingChange } from './pending-change.js';

/** With neither `known` nor `renewed`, the fact needs a new entry. */
interface Outcome {
  /** An active entry that states the fact. */
  known?: EntryPlace;
  /** An entry that states it, and has just been given the new last date. */
  renewed?: EntryPlace;
  /** That entry's text before. */
  was?: string;
}

/** Looks for an entry that states a fact already, and moves its last date to the one that was asked for. */
export async function learnAgain(
  change: PendingChange,
  views: View[],
  page: Page,
  fact: NewFact,
  asked: Until | 'never' | undefined,
): Promise<Outcome> {
  const [exact] = knownEntries(change, views, page, fact);
  if (exact) return { known: exact };

  const until = asked === 'never' ? undefined : asked;
  const words = withUntil(fact.text, undefined);
  const lasting = until ? knownEntries(change, views, page, { ...fact, text: words }) : [];
  const copies = [...lasting, ...datedCopies(change, views, page, words, fact.under)].filter(
    (copy) => countsIn(page.scope, copy) && !(fact.leaving && idAt(copy) === idAt(fact.leaving)),
  );
  const active = copies.filter((copy) => !copy.page.retired.has(copy.index));
  // To say a fact again, with no word on how long it holds, is no reason to keep it for good.
  if (active[0] && !asked) return { known: active[0] };

  const isHere = (copy: EntryPlace) => copy.page.scope === page.scope;
  const isInThisFile = (copy: EntryPlace) => isHere(copy) && fileKey(copy.page.name) === fileKey(page.name);
  // Whoever names another file has not seen the lasting entry, and so does not mean it to lapse.
  const old =
    active.find((copy) => isHere(copy) && !lasting.includes(copy)) ??
    active.find(isInThisFile) ??
    copies.find(isInThisFile);
  const end = until?.lapsesAt ?? Infinity;
  if (!old) return { known: active.find((copy) => endOf(copy) >= end) };
  if (endOf(old) === end) return { known: old };

  const current = sameEntryIn(await change.open(old.page.document.path, views), old);
  const renewed = current && setUntil(change, current, until);
  if (!renewed) return {};
  await carryChecks(change, old, renewed);
  return { renewed, was: splitDate(textAt(old)).text, ...(active.includes(old) && { known: renewed }) };
}
