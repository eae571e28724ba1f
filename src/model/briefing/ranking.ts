import type { EntryPlace, Page } from '../page/page.js';
import { AlikePassages, CROWD, type Family } from './distinct.js';
import { learnedLast } from './news.js';
import { bestFirst, inRuns } from './order.js';
import { type Passage, passagesOf, passagesUnder, passageWith, sizeOf } from './passages.js';
import type { ShelvedFile } from './shelves.js';
import type { Today } from './today.js';
import { takeTurns } from './turns.js';
import { unitsOf } from './units.js';

export interface Ranking {
  /** Best first. It holds more than fits, and in a large brain far from all. */
  passages: Passage[];
  families: Map<Passage, Family>;
}

/** The parts of the room that may go to what bears on the task, to what was learned last, and to the index. */
const TASK_SHARE = 0.7;
const NEWS_SHARE = 0.15;
const INDEX_SHARE = 0.45;
/** How many times the room is ranked, so that there is something to take the place of what does not fit. */
const SURPLUS = 3;
/** The lines of an index are often of one pattern, and someone chose each of them. */
const CROWD_IN_INDEX = 10;

/** Pinned entries come first, then the task's `hits`, then what was learned last, then the index. Then all files take turns. */
export function rankPassages(files: ShelvedFile[], hits: EntryPlace[], room: number, today: Today): Ranking {
  const alike = new AlikePassages(new Map(files.map((file) => [file.page, file])));
  const pinned = new Set(files.flatMap(({ page }) => pinnedIn(page)));
  const ranked = new Set(pinned);
  const indexes = files.filter(({ shelf }) => shelf === 'index');
  const isOfIndex = (passage: Passage) => indexes.some(({ page }) => page === passage.page);
  const waiting = new Set<Passage>();
  let used = 0;
  /** Gives the room that the passage takes, or 0 if it must wait. */
  const offer = (passage: Passage, isWanted = false): number => {
    if (ranked.has(passage)) return 0;
    const size = sizeOf(passage);
    const mustWait =
      alike.add(passage) >= (isOfIndex(passage) ? CROWD_IN_INDEX : CROWD) || size > Math.max(room / 3, 400);
    (mustWait && !isWanted ? waiting : ranked).add(passage);
    if (!ranked.has(passage)) return 0;
    used += size;
    return size;
  };
  for (const passage of pinned) alike.add(passage);

  const wanted = hits.flatMap(({ page, index }) => {
    const passage = passageWith(page, index);
    return passage ? [passage.detailOf ?? passage, passage] : [];
  });
  for (const passage of wanted) if (used + sizeOf(passage) <= room * TASK_SHARE) offer(passage, true);
  const forTask = new Set(ranked);

  const newsEnd = used + room * NEWS_SHARE;
  for (const { page, index } of learnedLast(files, today)) {
    if (used >= newsEnd) break;
    offer(passageWith(page, index) as Passage);
  }

  // An index is written to be read from the top.
  const mainOf = ({ page, shelf }: ShelvedFile) =>
    inRuns(shelf === 'index' ? passagesOf(page).filter(({ spare }) => !spare) : bestFirst(page));
  takeTurns(indexes, mainOf, Math.min(room * INDEX_SHARE, (room - used) * 0.6), offer);
  const left = takeTurns(files, mainOf, room * SURPLUS - used, offer);

  const families = alike.settle();
  const passages = newestInPlace(
    [...ranked],
    families,
    pinned,
    (passage) => forTask.has(passage) || isOfIndex(passage),
  );
  const placed = new Set(passages);
  const isVariant = new Set([...new Set(families.values())].flatMap(({ variants }) => variants));
  const spareOf = ({ page }: ShelvedFile) =>
    inRuns([
      ...bestFirst(page).filter((passage) => waiting.has(passage) || ranked.has(passage)),
      ...passagesOf(page).filter(({ spare }) => spare),
    ]);
  takeTurns(files, spareOf, left, (passage) => {
    if (placed.has(passage) || isVariant.has(passage)) return 0;
    passages.push(passage);
    return sizeOf(passage);
  });
  return { passages, families };
}

/** Gives each family's places to its newest members: one place to a crowd, and none to a variant. */
function newestInPlace(
  ranked: Passage[],
  families: Ranking['families'],
  pinned: Set<Passage>,
  keepsPlace: (passage: Passage) => boolean,
) {
  const placed = new Set<Passage>();
  const places = new Map<Family, number>();
  for (const passage of ranked) {
    const family = families.get(passage);
    if (!family || pinned.has(passage)) placed.add(passage);
    if (!family) continue;
    const { distinct, variants } = family;
    const taken = places.get(family) ?? 0;
    places.set(family, taken + 1);
    if (pinned.has(passage)) continue;
    if (keepsPlace(passage) && distinct.includes(passage)) placed.add(passage);
    const hasPlace = taken === 0 || (distinct.length === 2 && variants.length === 0);
    const next = hasPlace && (taken === 0 ? distinct[0] : distinct.find((member) => !placed.has(member)));
    if (next) placed.add(next);
  }
  return [...placed];
}

/** What is pinned, holds a pinned entry, or stands under a pinned heading. A pin makes even a scrap worth telling. */
function pinnedIn(page: Page): Passage[] {
  const pinned: Passage[] = [];
  page.document.entries.forEach((entry, index) => {
    if (!entry.pinned || page.retired.has(index)) return;
    const { units } = unitsOf(page);
    const alone = () => units.filter((unit) => unit <= index).slice(-1);
    const own = entry.level ? passagesUnder(page, index) : [passageWith(page, index) ?? { page, units: alone() }];
    for (const passage of own) pinned.push(passage.detailOf ?? passage, passage);
  });
  return pinned.filter(({ units }) => units.length > 0);
}
