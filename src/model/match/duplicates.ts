import { VantError } from '../../base/errors.js';
import { groupBy, perObject } from '../../base/memo.js';
import { excerpt } from '../check/secrets.js';
import type { Document } from '../document/document.js';
import { isWorthIndexing } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { keyOf } from '../document/key.js';
import { endOfHeld } from '../document/outline.js';
import { withUntil } from '../document/until.js';
import { lastingStatus, type Mark, markInForce } from '../ledger/ledger.js';
import type { EntryPlace, Page, Place, Side, Verdict } from '../page/page.js';
import { entryAt, records, subjectAt, textAt, verdictAt } from '../page/page.js';
import { idAt } from './entry-id.js';
import { idOfRecord } from './id-spelling.js';
import { hasDateOf, wholeEntries } from './locate.js';
import { differInCode, factKey, isSameFact, mayHoldFact, mayShareSubject } from './same-fact.js';

/** A text that is about to become an entry. */
export interface NewFact {
  text: string;
  /** The text of the heading or item that it is to stand under. */
  under?: string;
  /** An entry that the same change retires or rewords. It, and all that it holds, count as gone. */
  leaving?: EntryPlace;
}

/**
 * The active entries of `pages` that state the fact already. A fact that is only known as retired is refused, whatever
 * its date, and even if its entry or its whole file has been deleted. So `ledgers` holds all the marks of each scope.
 */
export function alreadyKnown(
  pages: readonly Page[],
  ledgers: readonly Pick<Side, 'scope' | 'ledger'>[],
  { text, under, leaving }: NewFact,
  now: number,
): EntryPlace[] {
  const isStaying = (place: Place) => !leaving || !covers(leaving, place);
  const same = entriesStating(pages, text).filter(
    (place) => isStaying(place) && mayShareSubject(under, subjectAt(place)),
  );
  const active = same.filter(({ page, index }) => !page.retired.has(index) && !entryAt(page, index).level);
  // The same words under another date are another event.
  if (active.length > 0) return active.filter((place) => hasDateOf(place, text));

  for (const place of same) {
    const verdict = verdictAt(place, now);
    if (verdict && !verdict.declared) throw entryRetired(text, verdict, idAt(place));
  }
  const undated = withUntil(text, undefined);
  const mayHold = mayHoldFact(undated);
  // What is over may hold again until another date. What is wrong is wrong until any.
  const states = (marked: string, record: Mark) =>
    mayHold(marked) &&
    (isSameFact(marked, text) ||
      (lastingStatus(record) === 'rejected' && isSameFact(withUntil(marked, undefined), undated)));
  // A record is about its own text and, if that is a heading, about the texts that stood under it.
  const isAboutFact = (record: Mark) => {
    const { entry, text: marked = entry, under: subject, held } = record;
    if (states(marked, record)) return mayShareSubject(under, subject);
    return held?.some((inner) => states(inner, record)) && mayShareSubject(under, marked);
  };
  for (const { scope, ledger } of ledgers) {
    for (const record of ledger.resolutions.filter(isAboutFact)) {
      const mark = markInForce(record, now);
      if (!mark) continue;
      const [place] = records(pages, (other) => other === record);
      if (place && !isStaying(place)) continue;
      throw entryRetired(text, { mark, scope }, place ? idAt(place) : idOfRecord(scope, record));
    }
  }
  return [];
}

/** Whether two entries say the same of the same thing, so that a reader needs only one of them. */
export const stateOneFact = (a: EntryPlace, b: EntryPlace): boolean =>
  isSameFact(textAt(a), textAt(b)) && mayShareSubject(subjectAt(a), subjectAt(b));

const byFactKey = perObject(({ entries }: Document) =>
  groupBy(entries.keys(), (index) => factKey((entries[index] as Entry).key)),
);

function withFactKey(document: Document, key: string): number[] {
  if (isWorthIndexing(document)) return byFactKey(document).get(key) ?? [];
  // `factKey` takes out only punctuation, so an entry with this key has each of its words, unless `。` or `、` parts one.
  const [longest = ''] = (key.match(/[a-z0-9]+/g) ?? []).sort((a, b) => b.length - a.length);
  const found: number[] = [];
  document.entries.forEach((entry, index) => {
    const mayMatch = entry.key.includes(longest) || /[。、]/.test(entry.key);
    if (mayMatch && factKey(entry.key) === key) found.push(index);
  });
  return found;
}

/** The entries that state this fact, whatever they stand under. */
export function entriesStating(pages: readonly Page[], text: string): EntryPlace[] {
  const key = factKey(keyOf(text));
  const found = pages.flatMap((page) => {
    const indexes = new Set(/[\r\n]/.test(text) ? wholeEntries([page], text).map(({ index }) => index) : []);
    for (const index of withFactKey(page.document, key)) indexes.add(index);
    return [...indexes].map((index) => ({ page, index }));
  });
  return found.filter((place) => !differInCode(text, textAt(place)));
}

export const RENEW_HINT = 'if it still holds, learn it again: with a later --until, or with none';

/** `id` is that of the entry or record to reopen. */
export function entryRetired(text: string, { mark, declared, lapsed }: Verdict, id: string): VantError {
  if (lapsed) return new VantError('ENTRY_RETIRED', `"${excerpt(text)}" has ${mark.reason}`, { hint: RENEW_HINT });
  const { status, reason, resolved_by, superseded_by, file } = mark;
  const message = `"${excerpt(text)}" was ${status} by ${excerpt(resolved_by ?? 'unknown')}`;
  const hint = declared
    ? `use another file, or change the status that ${excerpt(file)} gives itself`
    : `if it is true again, run \`vant mark ${id} active\` (over MCP, mark that id active)`;
  return new VantError('ENTRY_RETIRED', reason ? `${message}: ${excerpt(reason, 400)}` : message, {
    hint,
    details: superseded_by ? [`replaced by: ${excerpt(superseded_by, 400)}`] : [],
  });
}

function covers(outer: EntryPlace, { page, index }: Place): boolean {
  const isSameFile = outer.page.scope === page.scope && outer.page.name === page.name;
  return isSameFile && index !== undefined && outer.index <= index && index < endOfHeld(page.document, outer.index);
}
