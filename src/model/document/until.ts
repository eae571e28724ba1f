import { UNITS } from '../../base/duration.js';
import { writtenSpan } from '../../base/written-date.js';

// An entry that ends in `[until 2027-03-01]` lapses. The square brackets tell it from a sentence about the past, such as
// "we used yarn (until 2024-05-01)", which stays true.

const BRACKETS = /\\?\[until:? {1,3}([^[\]\n\\]{1,40})\\?\]/.source;
const UNTIL = new RegExp(`${BRACKETS}(?=[.*_]{0,3}$)`, 'i');
/** No match of `UNTIL` begins further from the end of a text than this. */
const LONGEST = 60;

export interface Until {
  /** The date as it stands in the entry. */
  written: string;
  /** The first moment at which the entry no longer holds. */
  lapsesAt: number;
}

/** A day is included to its end. A time of day is the moment itself. */
export function readUntil(written: string): Until | undefined {
  const span = writtenSpan(written);
  return span && { written: written.trim(), lapsesAt: span.start + (span.length === UNITS.d ? span.length : 0) };
}

/** The moment as a person would write it, to the minute or else to the second. */
export const untilMoment = (time: number): Until =>
  readUntil(`${new Date(time).toISOString().slice(0, 19).replace('T', ' ').replace(/:00$/, '')} UTC`) as Until;

/** What a text has where its last date belongs, whether or not that is a date. */
export const writtenUntil = (text: string): string | undefined => UNTIL.exec(text.slice(-LONGEST))?.[1];

export function untilOf(text: string): Until | undefined {
  const written = writtenUntil(text);
  return written === undefined ? undefined : readUntil(written);
}

export function withoutUntil(text: string): string {
  if (!untilOf(text)) return text;
  const [before = '', , after = ''] = text.slice(-LONGEST).split(UNTIL);
  return (text.slice(0, -LONGEST) + before).trimEnd() + after;
}

/** Also takes out those that are not at the end, and those whose date cannot be read. */
export const withoutEveryUntil = (key: string): string =>
  key.includes('[until') ? key.replace(new RegExp(` ?${BRACKETS}`, 'g'), '') : key;

/** Where a text's first paragraph ends: before a blank line, a list, a quote, a heading or code. */
const END_OF_OPENING = /\n[ \t]*(?:\n|```|~~~|[-*+>] |#{1,6} |\d+[.)] )|$/;

/** The first paragraph of a text, which is an entry's own, and the rest, which that entry holds. */
export function splitOpening(text: string): [opening: string, rest: string] {
  const end = text.search(END_OF_OPENING);
  return [text.slice(0, end), text.slice(end)];
}

/** The text with this date in the place of any that it has. */
export function withUntil(text: string, until: Until | undefined): string {
  const [opening, rest] = splitOpening(text);
  return withoutUntil(opening) + (until ? ` [until ${until.written}]` : '') + rest;
}
