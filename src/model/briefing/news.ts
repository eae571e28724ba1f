import { remember } from '../../base/memo.js';
import { compareText } from '../../base/text.js';
import { dateOf } from '../document/entry.js';
import { type EntryPlace, entryAt, type Page } from '../page/page.js';
import { BACKGROUND } from './passages.js';
import type { ShelvedFile } from './shelves.js';
import type { Today } from './today.js';
import { learnedOn, unitsOf } from './units.js';

/** Counted back from the brain's latest date, and not from today, so that a project that was left alone has news too. */
const NEWS_DAYS = 14;
/** More than a briefing has room for. */
const MOST_NEWS = 300;

/** The entries that were learned last, newest first. Of one day's, each file's last comes before any file's last but one. */
export function learnedLast(files: readonly ShelvedFile[], today: Today): EntryPlace[] {
  const latest = files.reduce((most, { date }) => Math.max(most, Date.parse(date) || 0), 0);
  const since = dateOf(latest - NEWS_DAYS * 86_400_000);
  const own = files.filter(({ shelf, isBelow }) => shelf !== 'archive' && !isBelow);
  const byDay = new Map<string, Map<Page, number[]>>();
  for (const { page } of own) {
    for (const index of unitsOf(page).units) {
      const date = learnedOn(entryAt(page, index)) ?? '';
      if (date < since || !today.hasReached(date)) continue;
      const ofDay = remember(byDay, date, () => new Map<Page, number[]>());
      remember(ofDay, page, (): number[] => []).push(index);
    }
  }

  const news: EntryPlace[] = [];
  for (const [, ofDay] of [...byDay].sort(([a], [b]) => compareText(b, a))) {
    // A map's loop meets again what is deleted and set anew, so this goes round the files until all are empty.
    for (const [page, indexes] of ofDay) {
      const place = { page, index: indexes.pop() as number };
      if (!isEvidence(place) && news.push(place) === MOST_NEWS) return news;
      ofDay.delete(page);
      if (indexes.length > 0) ofDay.set(page, indexes);
    }
  }
  return news;
}

/** A dated line under a heading such as "Evidence" backs a fact, and is none itself. */
function isEvidence({ page, index }: EntryPlace): boolean {
  const heading = page.document.entries[entryAt(page, index).parent];
  return heading !== undefined && heading.level !== 1 && BACKGROUND.test(heading.key);
}
