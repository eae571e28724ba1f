import { mostAlike } from '../../base/collect.js';
import { VantError } from '../../base/errors.js';
import { count } from '../../base/text.js';
import { excerpt } from '../check/secrets.js';
import { withKey } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { firstDate, isLineOfParagraph } from '../document/entry.js';
import { hasWords, keyOf, withoutStamps } from '../document/key.js';
import { linesOf } from '../document/lines.js';
import { textKeyOf } from '../ledger/ledger.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import type { EntryPlace, Place } from '../page/page.js';
import { entryAt, keyAt, type Page, records, subjectAt, textAt } from '../page/page.js';
import { renderEntry } from '../page/render.js';
import { idAt } from './entry-id.js';
import { withId } from './id-spelling.js';
import { holdsWithTypos, likeness, shareFoundIn } from './likeness.js';
import { differInCode, factKey, mayShareSubject } from './same-fact.js';

export interface Narrowing {
  /** Counted from 1. */
  line?: number;
  /** Leaves headings out, for a caller that must not take a whole section. */
  skipHeadings?: boolean;
}

/**
 * Finds the entry that a user named by its words. The result is empty where nothing matches, and has two places, the
 * public one first, where the same text stands in both scopes.
 */
export function locate(pages: readonly Page[], text: string, narrowing: Narrowing = {}): Place[] {
  const { line, skipHeadings } = narrowing;
  const wanted = { key: keyOf(text) };
  const { key } = wanted;
  const isHeading = ({ page, index }: Place) => page.document.entries[index ?? -1]?.level !== undefined;
  const isAllowed = (place: Place) => !skipHeadings || !isHeading(place);
  const onLine = ({ page, index }: Place) => {
    const entry = page.document.entries[index ?? -1];
    return line === undefined || (entry !== undefined && entry.line < line && line <= entry.textEnd);
  };
  const inPart = () => entriesWhere(pages, (entry) => hasWords(entry.key, key));
  const whole = () => {
    const found = wholeEntries(pages, text);
    if (/^\s*#{1,6} /.test(text) && found.some(isHeading)) return found.filter(isHeading);
    // A mark on a heading takes its whole section, so words that fit an entry as well are no proof that it was meant.
    return found.length > 0 && found.every(isHeading) ? inPart() : found;
  };
  const searches = [
    whole,
    () => rulesOnLines(pages, key),
    () => records(pages, (mark) => textKeyOf(mark) === key),
    inPart,
    () => entriesWhere(pages, (entry) => factKey(entry.key) === factKey(key)),
    () => records(pages, (mark) => factKey(textKeyOf(mark)) === factKey(key)),
    () => records(pages, (mark) => hasWords(textKeyOf(mark), key) && mark.file_note === undefined),
  ];
  let elsewhere: Place[] = [];
  for (const search of searches) {
    const all = search().filter(isAllowed);
    const found = all.filter(onLine);
    const sameCode = found.filter((place) => !differInCode(text, textAt(place)));
    if (sameCode.length > 0) return onlyOne(sameCode, text);
    if (elsewhere.length === 0) elsewhere = all;
  }
  // A line may have been pasted from a block quote, whose markers are no part of an entry's text.
  const unquoted = text.replace(/^[ \t]*(?:> ?)+/gm, '');
  if (unquoted !== text && /\S/.test(unquoted)) return locate(pages, unquoted, narrowing);
  if (line !== undefined) throw notFound(pages, { text, line }, elsewhere, 'check the line number');
  const typos = entriesWhere(pages, (entry) => holdsWithTypos(entry, wanted)).filter(isAllowed);
  if (typos.length > 0) throw notFound(pages, { text }, typos, IF_MEANT);
  return [];
}

const IF_MEANT = 'if you meant this entry, give its id, or its text as it stands';

/** The entries whose whole text, with or without what they hold, is `text`. A date in `text` tells twins apart. */
export function wholeEntries(pages: readonly Page[], text: string): EntryPlace[] {
  const key = keyOf(text);
  const found = pages.flatMap((page) => {
    const indexes = /[\r\n]/.test(text) ? spanning(page, text) : withKey(page.document, key);
    return indexes.map((index) => ({ page, index }));
  });
  const dated = found.filter((place) => hasDateOf(place, text));
  return dated.length > 0 ? dated : found;
}

/** Keys leave out a leading date, so it is looked for in the entry as it is written. */
export function hasDateOf({ page, index }: EntryPlace, given: string): boolean {
  const date = firstDate(given);
  return date === undefined || asWritten(page, index).includes(date);
}

function asWritten(page: Pick<Page, 'document'>, index: number): string {
  const { line, end } = entryAt(page, index);
  return linesOf(page.document.bytes).slice(line, end);
}

/** A text of several lines may be an entry with what it holds: as Vant shows it, or as it stands in the file. */
function spanning({ document }: Page, text: string): number[] {
  const [key, writtenKey] = [keyOf(text), keyOf(escapeOutsideCode(text))];
  const whole = { document, retired: new Map() };
  const found = [...document.entries.keys()].filter((index) => {
    const entry = entryAt(whole, index);
    if (entry.key === key) return true;
    // A first line with no word in it, such as a date, may have left nothing in the key.
    const beginsAlike = key.startsWith(entry.key) || !/\p{L}{2}/u.test(entry.key);
    if (entry.end === entry.textEnd || !beginsAlike) return false;
    return keyOf(withoutStamps(asWritten(whole, index))) === writtenKey || keyOf(renderEntry(whole, index)) === key;
  });
  // An item that is only a date matches along with the one thing that it holds.
  const holders = new Set(found);
  return found.filter((index) => !holders.has(entryAt(whole, index).parent));
}

/** A line of a paragraph that has its explanation on the next lines is named by that first line. */
function rulesOnLines(pages: readonly Page[], key: string): EntryPlace[] {
  const isRule = (entry: Entry) =>
    isLineOfParagraph(entry) && entry.key.startsWith(key) && keyOf(entry.text.split('\n', 1)[0] ?? '') === key;
  return pages.flatMap((page) =>
    page.document.entries.flatMap((entry, index) => (isRule(entry) ? [{ page, index }] : [])),
  );
}

/** The whole entries that pass `test`. The single lines of a paragraph are not asked. */
export function entriesWhere(pages: readonly Page[], test: (entry: Entry) => boolean): EntryPlace[] {
  const found: EntryPlace[] = [];
  for (const page of pages) {
    page.document.entries.forEach((entry, index) => {
      if (!isLineOfParagraph(entry) && test(entry)) found.push({ page, index });
    });
  }
  return found;
}

function onlyOne(found: Place[], text: string): Place[] {
  const [first, second] = found as [Place, ...Place[]];
  if (!second || (found.length === 2 && isInBothScopes(first, second))) return found;
  // Records with no entry have no line to tell them apart by, so the newest one stands for them all.
  if (found.every((place) => place.mark && keyAt(place) === keyAt(first))) return [first];
  const message = `"${excerpt(text)}" matches ${count(found.length, 'entry', 'entries')} in ${first.page.document.path}`;
  const line = first.page.document.entries[first.index ?? -1]?.line;
  const hint = `give its id or more of the text${line === undefined ? '' : `, or add --line ${line + 1}`}`;
  throw new VantError('ENTRY_AMBIGUOUS', message, { hint, details: listPlaces(found) });
}

const isInBothScopes = (a: Place, b: Place) =>
  a.page !== b.page && keyAt(a) === keyAt(b) && mayShareSubject(subjectAt(a), subjectAt(b));

export function notFound(
  pages: readonly Page[],
  named: { text: string; line?: number },
  near: Place[],
  hint: string,
): VantError {
  const where = named.line === undefined ? '' : ` on line ${named.line}`;
  const message = `no entry of ${pages[0]?.document.path} matches "${excerpt(named.text, 120)}"${where}`;
  return new VantError('ENTRY_NOT_FOUND', message, { hint, details: listPlaces(near) });
}

/** The active entries that share the most words with `text`. */
export function nearestEntries(pages: readonly Page[], text: string): EntryPlace[] {
  const wanted = { key: keyOf(text) };
  const active = entriesWhere(pages, () => true).filter(({ page, index }) => !page.retired.has(index));
  const scoreOf = ({ page, index }: EntryPlace) =>
    shareFoundIn(entryAt(page, index), wanted) * (1 + likeness(entryAt(page, index), wanted));
  return mostAlike(active, scoreOf).slice(0, 5);
}

/** The error for a caller that needs a real entry. */
export const noSuchEntry = (pages: readonly Page[], text: string): VantError =>
  notFound(pages, { text }, nearestEntries(pages, text), "give the entry's id, or some words of it as they stand");

function listPlaces(places: Place[]): string[] {
  const listed = places.slice(0, 20).map((place) => {
    const entry = place.page.document.entries[place.index ?? -1];
    const text = `${entry?.level ? `${'#'.repeat(entry.level)} ` : ''}${excerpt(textAt(place))}`;
    const scope = place.page.scope === 'public' ? '' : `  (${place.page.scope})`;
    return withId(`${entry ? entry.line + 1 : '-'}  ${text}${scope}`, idAt(place));
  });
  return places.length > listed.length ? [...listed, `and ${places.length - listed.length} more`] : listed;
}
