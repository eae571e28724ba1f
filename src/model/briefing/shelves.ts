import { groupBy } from '../../base/memo.js';
import { compareText } from '../../base/text.js';
import { firstDate } from '../document/entry.js';
import { CORE_NAMES, fileKey, INDEX_NAME } from '../document/file-names.js';
import type { Page } from '../page/page.js';
import type { Today } from './today.js';
import { learnedOn } from './units.js';

/** The kinds of file, in the order in which they are told, each with its share of the room. */
export const SHARES = { index: 4, core: 6, topic: 3, daily: 3, archive: 0.2 };
export type Shelf = keyof typeof SHARES;

/** A file that may have a section in the briefing. */
export interface Source {
  page: Page;
  title: string;
  /** Set for a file of a brain further down the stack. */
  isBelow?: boolean;
}

export interface ShelvedFile extends Source {
  shelf: Shelf;
  /** The day in its name, or else the latest on which something was learned in it, or else one at its top. */
  date: string;
  /** Its part of its shelf's room, against the other files'. */
  weight: number;
}

const CORE =
  /^(?:identity|goals|lessons|errors|preferences|learnings|decisions|conventions|rules|soul|user)$|^(?:user_|feedback[-_])/;
const ARCHIVE = /(?:^|\/)_?(?:archived?|archives|old|templates?)(?:\/|$)|[-_]template$/;

/** Nothing in a task brings up who the agent is, or how the user likes things done. A known error is found by its words. */
const WEIGHTS = new Map(Object.entries({ identity: 4, preferences: 4, goals: 2, lessons: 3, errors: 1.5 }));

/** The weight of a day's note, against that of the next day that has one. */
const DAY_BEFORE = 0.4;

function shelfOf(key: string): Shelf {
  const base = key.slice(key.lastIndexOf('/') + 1);
  if (ARCHIVE.test(key)) return 'archive';
  if (INDEX_NAME.test(base) && (base !== 'index' || base === key)) return 'index';
  if (firstDate(base) && !/(?:^|\/)(?:adrs?|decisions)\//.test(key)) return 'daily';
  return CORE.test(base) ? 'core' : 'topic';
}

function dateOfFile({ name, document }: Page, today: Today): string {
  let date = firstDate(name);
  if (date) return today.hasReached(date) ? date : '';
  for (const entry of document.entries) {
    const learned = learnedOn(entry);
    if (learned && learned > (date ?? '') && today.hasReached(learned)) date = learned;
  }
  date ??= firstDate(document.bytes.toString('latin1', 0, 400));
  return date && today.hasReached(date) ? date : '';
}

/** The files in the order in which they are told. A date that is yet to come is a plan, and makes nothing recent. */
export function shelve(sources: readonly Source[], today: Today): ShelvedFile[] {
  const files = sources.map((source) => {
    const key = fileKey(source.page.name);
    const place = CORE_NAMES.includes(key) ? CORE_NAMES.indexOf(key) : CORE_NAMES.length;
    const weight = (WEIGHTS.get(key) ?? 1) / (source.isBelow ? 2 : 1) / key.split('/').length;
    return { ...source, key, place, weight, shelf: shelfOf(key), date: dateOfFile(source.page, today) };
  });
  const shelves = groupBy(files, ({ shelf }) => shelf);
  const days = [...new Set(shelves.get('daily')?.map(({ date }) => date))].sort().reverse();
  const ages = new Map(days.map((day, age) => [day, age]));
  for (const file of shelves.get('daily') ?? []) file.weight = DAY_BEFORE ** (ages.get(file.date) as number);
  for (const file of shelves.get('topic') ?? []) file.weight = file.isBelow ? 0.5 : 1;

  type File = (typeof files)[number];
  // Scopes of one name stay together, so only daily notes, whose names hold their dates, are told by date.
  const byDay = (a: File, b: File) => (a.shelf === 'daily' ? compareText(b.date, a.date) : 0);
  const inOrder = (a: File, b: File) =>
    Number(a.isBelow ?? 0) - Number(b.isBelow ?? 0) || a.place - b.place || byDay(a, b) || compareText(a.key, b.key);
  return Object.keys(SHARES).flatMap((shelf) => shelves.get(shelf as Shelf)?.sort(inOrder) ?? []);
}
