import { remember } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import { compareText } from '../../base/text.js';
import { type Arrival, arrivalsOf } from '../../history/arrivals.js';
import type { Brain } from '../../home/brain.js';
import { Derived } from '../../home/derived.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, type View, viewsOf } from '../../home/view.js';
import { idAt } from '../../model/match/entry-id.js';
import { isSameFact } from '../../model/match/same-fact.js';
import { nextChangeOfAny } from '../../model/page/lapses.js';
import type { Page } from '../../model/page/page.js';
import { entryAt } from '../../model/page/page.js';
import { gistsIn, type Note, notesOf, type StoredGist } from '../../model/similar/notes.js';
import { closeAmong, type Pair, sortOut } from '../../model/similar/pairs.js';
import { datesTell, newerOf } from './newer.js';

/** Which active entries of a whole brain say much the same. It holds ids, and no words. */
export interface Comparison {
  /** For an entry, the newer ones that may replace it, newest first. */
  newer: Record<string, string[]>;
  /** Near-duplicates. In each group, the one that is best kept comes first. */
  groups: string[][];
}

const MOST_NEWER = 3;

/** A history of up to this many commits is indexed in a moment. */
const SHORT_HISTORY = 100;

interface Made extends Comparison {
  /** False where pairs were left out, since only a long history could say which entry is the newer. */
  isWhole: boolean;
  /** When the clock next changes what is active. */
  changesAt: number;
}

export async function compareAll(brain: Brain, wait: boolean): Promise<Made> {
  const views = await viewsOf(brain, ALL_ITEMS);
  const pages = allPages({ ...brain, context: { ...brain.context, notify: () => {} } }, views);
  const { pairs, groups } = alikeInScopes(
    pages.flatMap((page) => notesOf(page, gistsOf(brain, page))),
    brain.context.progress,
  );
  const undecided = pairs.filter(({ a, b }) => !datesTell(a, b));
  const isWhole = undecided.length === 0 || wait || (await hasShortHistory(views));
  const arrivals = await arrivalsOf(brain, isWhole ? undecided.flatMap(({ a, b }) => [a, b]) : []);

  const newer = new Map<Note, Note[]>();
  for (const { a, b, needsChange } of isWhole ? pairs : pairs.filter((pair) => datesTell(pair.a, pair.b))) {
    const later = newerOf(a, b, arrivals);
    // A copy in another scope is served once, and is no reason to doubt its fact.
    const isCopy = a.page.scope !== b.page.scope && isSameFact(a.text, b.text);
    if (!later || isCopy || (needsChange && !later.tellsOfChange)) continue;
    remember(newer, later === a ? b : a, (): Note[] => []).push(later);
  }
  return {
    isWhole,
    changesAt: nextChangeOfAny(pages, brain.context.now),
    newer: Object.fromEntries(
      [...newer].map(([older, later]) => [
        idAt(older),
        later.sort(newestFirst(arrivals)).slice(0, MOST_NEWER).map(idAt),
      ]),
    ),
    groups: groups.map((group) => group.sort((a, b) => worth(b) - worth(a) || newestFirst(arrivals)(a, b)).map(idAt)),
  };
}

const storedGists = new Derived<(StoredGist | null)[]>('gists');

/** To find the stems of its words is most of the work, so they are kept for each file. */
function gistsOf({ context, repositories }: Brain, { scope, document }: Page): (StoredGist | null)[] {
  context.progress?.(`finding the topics of ${document.path}`);
  return storedGists.get(repositories[scope], document.path, document.bytes, () => gistsIn(document));
}

async function hasShortHistory(views: View[]): Promise<boolean> {
  for (const { repository } of views) {
    const tip = repository.tipOf(undefined);
    const commits = new Set(tip ? [tip] : []);
    const cutOff = repository.shallow();
    for (const oid of commits) {
      if (commits.size > SHORT_HISTORY) return false;
      const { parent } = await (await repository.objects()).commit(oid);
      for (const older of cutOff.includes(oid) ? [] : parent) commits.add(older);
    }
  }
  return true;
}

/**
 * Public entries are compared among themselves alone, so that a teammate finds the same pairs. So are personal ones: to
 * retire one because of this project's entry would take it from every other project.
 */
function alikeInScopes(notes: Note[], progress?: Progress) {
  const inScope = (wanted: string) => notes.filter(({ page }) => page.scope === wanted);
  const [shared, own] = [inScope('public'), inScope('private')];
  const closeInPublic = closeAmong(shared, 0, progress);
  const ofTeam = sortOut(closeInPublic);
  const ofProject =
    own.length > 0 ? sortOut([...closeInPublic, ...closeAmong([...shared, ...own], shared.length, progress)]) : ofTeam;
  const personal = sortOut(closeAmong(inScope('personal'), 0, progress));
  const isPrivate = ({ a, b }: Pair) => a.page.scope === 'private' || b.page.scope === 'private';
  return {
    pairs: [...ofTeam.pairs, ...ofProject.pairs.filter(isPrivate), ...personal.pairs],
    groups: [...ofProject.groups, ...personal.groups],
  };
}

/** To keep a private copy in the place of a public one would take the fact from the team. */
const worth = ({ page, index }: Note) => {
  const { pinned, end, textEnd } = entryAt(page, index);
  const holdsMore = end > textEnd;
  return (page.scope === 'public' ? 4 : 0) + (holdsMore ? 2 : 0) + (pinned ? 1 : 0);
};

const newestFirst = (arrivals: ReadonlyMap<Note, Arrival>) => (a: Note, b: Note) =>
  compareText(b.date ?? '', a.date ?? '') ||
  compareText(arrivals.get(b)?.added?.date ?? '', arrivals.get(a)?.added?.date ?? '') ||
  b.index - a.index;
