import { perObject } from '../../base/memo.js';
import type { Document } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { nameOf, type Scope } from '../document/file-names.js';
import { withHeld } from '../document/outline.js';
import { type Until, untilOf } from '../document/until.js';
import { expiriesOf, type Mark } from '../ledger/ledger.js';
import type { Page, Verdict } from './page.js';

/** A line that is this long, and ends no sentence, was wrapped: the next line goes on with it. */
const WRAPPED_CHARS = 60;

/** By index, the entries that have a last date. */
export const lapsesIn = perObject(({ entries }: Document): ReadonlyMap<number, Until> => {
  const lapses = new Map<number, Until>();
  entries.forEach((entry, index) => {
    const until = entry.kind !== 'code' && entry.key.includes('[until') && untilOf(entry.text);
    if (!until) return;
    lapses.set(index, until);
    if (!isLineOfParagraph(entry)) return;
    // A paragraph may have one fact on each line, so the date is about the last sentence's lines alone.
    let first = index;
    while (first - 1 > entry.parent && isWrapped(entries[first - 1] as Entry)) first--;
    for (let line = first; line < index; line++) lapses.set(line, until);
    if (first - 1 > entry.parent && entry.textEnd === entries[entry.parent]?.textEnd) lapses.delete(entry.parent);
  });
  return lapses;
});

const isWrapped = ({ text }: Entry) => text.length >= WRAPPED_CHARS && !/[.!?\]]$/.test(text);

/** At two moments with the same count, the same entries have lapsed. */
export function countLapsed(document: Document, now: number): number {
  let lapsed = 0;
  for (const { lapsesAt } of lapsesIn(document).values()) if (lapsesAt <= now) lapsed++;
  return lapsed;
}

/** The entries that have lapsed, innermost first: for each, all that it holds, and a stand-in for a mark. */
export function lapsedIn(scope: Scope, document: Document, now: number): [indexes: number[], Verdict][] {
  return [...lapsesIn(document)]
    .filter(([, { lapsesAt }]) => lapsesAt <= now)
    .sort(([a], [b]) => b - a)
    .map(([index, { written, lapsesAt }]) => {
      const lapsed = new Date(lapsesAt).toISOString();
      const mark: Mark = {
        ...{ file: nameOf(document.path), entry: (document.entries[index] as Entry).text },
        ...{ status: 'deprecated', reason: `lapsed: it held until ${written}` },
        ...{ resolved_by: 'its own date', resolved_at: lapsed },
      };
      return [withHeld(document, index), { mark, scope, declared: true, lapsed }];
    });
}

/**
 * The next moment after `now` at which the clock alone may change what the page serves, because an entry lapses or a
 * mark expires. It is `Infinity` where there is none.
 */
export function nextChangeOf({ document, marks, retired }: Page, now: number): number {
  let next = Infinity;
  const consider = (time: number) => {
    if (time > now && time < next) next = time;
  };
  for (const { lapsesAt } of lapsesIn(document).values()) consider(lapsesAt);
  for (const mark of marks) expiriesOf(mark).forEach(consider);
  // A mark of another file or scope can retire an entry of this one.
  for (const { mark } of retired.values()) expiriesOf(mark).forEach(consider);
  return next;
}

export const nextChangeOfAny = (pages: readonly Page[], now: number): number =>
  pages.reduce((next, page) => Math.min(next, nextChangeOf(page, now)), Infinity);
