import { groupBy, perObject } from '../../base/memo.js';
import { type Entry, firstDate } from '../document/entry.js';
import { entryAt, type Page } from '../page/page.js';
import { type Passage, POINT, passagesOf, SHORT_RECORD, sizeOf } from './passages.js';
import { learnedOn, unitsOf } from './units.js';

/** Words of a rule or a warning. An agent that is about to break one does not know to search for it. */
const RULE =
  /\b(?:never|always|must|do not|don't)\b|^\W*(?:important|critical|warning)\b|⚠|必须|禁止|不要|никогда|всегда/;
/** Headings over what outlasts the day's work. */
const LASTING =
  /\b(?:lessons?|learn(?:ed|ings?)|decisions?|rules?|gotchas?|next|todo|pending|open|blockers?|current)\b/;

/** In a file that collects such things, an opening paragraph only says what the file is for. */
const COLLECTION = /lessons|learnings|errors|preferences|active[-_]?context/i;

/** People add at the end, so an entry with no date is as new as the last date above it. */
const datesOf = perObject(({ document: { entries } }: Page): string[] => {
  let date = '';
  return entries.map((entry) => {
    const isOutermost = entry.parent < 0 || (entries[entry.parent] as Entry).level;
    if (isOutermost) date = firstDate(entry.text.slice(0, entry.level ? undefined : 40)) ?? date;
    return date;
  });
});

/** Empty where the passage has none. */
export const dateOfPassage = ({ page, units }: Passage): string => datesOf(page)[units.at(-1) as number] as string;

/** What a heading adds to the importance of all that stands under it. A file's title adds nothing. */
const weightOfHeading = perObject(({ key, level = 0 }: Entry) => ({
  isPoint: level > 1 && POINT.test(key),
  bonus: Number(level > 1 && (RULE.test(key) || LASTING.test(key))),
}));

/** A file's point comes first, or else its opening paragraph; then its rules. */
function importanceOf({ page, units }: Passage, isFirst: boolean): number {
  const { entries } = page.document;
  for (const unit of units) {
    const { key, parent } = entries[unit] as Entry;
    if ((parent >= 0 && weightOfHeading(entries[parent] as Entry).isPoint) || POINT.test(key)) return 4;
  }
  const { key, kind, bullet, parent } = entries[units[0] as number] as Entry;
  const heading = parent < 0 ? undefined : entries[parent];
  if (isFirst && kind === 'paragraph') return (heading?.level ?? 0) < 2 && COLLECTION.test(page.name) ? -1 : 3;
  // A numbered step keeps its place among the others.
  return Number(RULE.test(key) && !/\d/.test(bullet ?? '')) + (heading ? weightOfHeading(heading).bonus : 0);
}

/** The groups' members, from the highest key down. A large file has few keys, so this is quicker than to sort it. */
const highestFirst = <Key extends string | number>(groups: Map<Key, Passage[]>): Passage[] =>
  [...groups].sort(([a], [b]) => (a < b ? 1 : -1)).flatMap(([, passages]) => passages);

/** A file's main passages, best first: the most important from the top down, and in a log, by turns with the newest. */
export const bestFirst = perObject((page: Page): Passage[] => {
  const main = passagesOf(page).filter(({ spare }) => !spare);
  const foremost = highestFirst(groupBy(main, (passage) => importanceOf(passage, passage === main[0])));
  const byDate = groupBy(main.toReversed(), dateOfPassage);
  const newest = highestFirst(byDate);
  const undated = byDate.get('')?.length ?? 0;
  const isLog = byDate.size - Math.sign(undated) > Math.min(2, main.length / 3) && undated < main.length / 2;
  const queue = new Set<Passage>();
  foremost.forEach((passage, turn) => {
    if (isLog) queue.add(newest[turn] as Passage);
    queue.add(passage);
    // Even with no date, the end is where the last thing was added.
    if (turn % 4 === 3) queue.add(newest[(turn - 3) / 4] as Passage);
  });
  return [...queue];
});

function listOf({ page, units }: Passage): number | undefined {
  const first = units[0] as number;
  const entry = entryAt(page, first);
  if (learnedOn(entry)) return undefined;
  const isInSection = (page.document.entries[entry.parent]?.level ?? 0) > 1;
  return unitsOf(page).leadIns.get(first) ?? (isInSection ? entry.parent : undefined);
}

/**
 * The same order, in runs that each take one turn. A short list is one run, since half of it would mislead. They are
 * made as they are asked for, since a large file gets few turns.
 */
export function* inRuns(passages: Passage[]): Generator<Passage[], undefined> {
  const lists = groupBy(passages, listOf);
  const isShort = perObject((own: Passage[]) => own.reduce((size, one) => size + sizeOf(one), 0) <= SHORT_RECORD);
  for (const passage of passages) {
    const list = listOf(passage);
    const own = list === undefined ? undefined : lists.get(list);
    if (!own || !isShort(own)) yield [passage];
    else if (own[0] === passage) yield own;
  }
}
