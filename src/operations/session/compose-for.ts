import { shorten } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { surveyOfView, versionOfAll } from '../../home/index/survey.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import { type Composed, composeBriefing, type Remark } from '../../model/briefing/compose.js';
import { entryLine } from '../../model/briefing/entry-line.js';
import type { Source } from '../../model/briefing/shelves.js';
import { Today } from '../../model/briefing/today.js';
import { excerpt } from '../../model/check/secrets.js';
import { splitDate } from '../../model/document/entry.js';
import { HANDOVER_PATH, SUCCESSION_PATH } from '../../model/document/file-names.js';
import { latestNotesOf, notesOf } from '../../model/edit/handover.js';
import { idAt, idOfEntry } from '../../model/match/entry-id.js';
import { withId } from '../../model/match/id-spelling.js';
import { nextChangeOfAny } from '../../model/page/lapses.js';
import { type EntryPlace, type Page, textAt, verdictAt } from '../../model/page/page.js';
import { rejectionsIn } from '../../model/page/rejections.js';
import { stackUnder } from '../brains/stack-under.js';
import { isInherited, type Trust, trustIn } from './trust.js';

export interface Wanted {
  budget: number;
  task?: string;
  stack?: boolean;
}

export type ComposedFor = Composed & { trust: Trust };

/** The part of a briefing that depends on the brain's files alone, with what it takes to tell how long it stays right. */
export async function composeFor(brain: Brain, { budget, task, stack }: Wanted) {
  const { context } = brain;
  const { now } = context;
  const views = await viewsOf(brain, ALL_ITEMS);
  const trust = trustIn(views.find(({ scope }) => scope === 'public'));
  let isWhole = true;
  const notify = (skipped: string) => {
    isWhole = false;
    context.notify(skipped);
  };
  const pages = allPages({ ...brain, context: { ...context, notify } }, views).filter(({ name }) =>
    isInherited(name, trust),
  );
  const { sources, hits } = await sourcesIn(brain, pages, task);
  const below = stack ? await stackUnder(brain) : [];
  for (const [other] of below) {
    const theirs = allPages(other, await viewsOf(other, ALL_ITEMS)).filter(
      ({ name, scope }) => scope !== 'personal' && isInherited(name, trust),
    );
    const more = await sourcesIn(other, theirs, task, true);
    sources.push(...more.sources);
    hits.push(...more.hits);
  }

  const when = brain.past ? `, as of ${new Date(now).toISOString()}` : '';
  const head = [
    `# Your memory (brain ${shorten(brain.name, 30)}${when})\n`,
    trust === 'medium' ? 'Earlier sessions wrote this. Verify an entry before you rely on it.\n' : '',
    below.length > 0 ? 'To change an entry from another brain, add --brain NAME.\n' : '',
  ].join('');
  const bestHits = hits.sort((a, b) => a.rank - b.rank);
  const parts = {
    head,
    sources,
    hits: bestHits,
    handovers: handoversIn(pages),
    rejections: lastRejections(pages, now),
  };
  const today = new Today(now);
  const composed: ComposedFor = { ...composeBriefing(parts, budget, today), trust };
  return {
    composed,
    changesAt: Math.min(today.changesAt, nextChangeOfAny(pages, now)),
    /** Of the files that it was made from. There is none where one could not be read, which each wake must say. */
    version: () => (isWhole ? versionOfAll(views.map(surveyOfView)) : undefined),
  };
}

const isHandover = ({ scope, document }: Page) => scope === 'private' && document.path === HANDOVER_PATH;

/** One brain's files, and its entries that bear on the task. */
async function sourcesIn(brain: Brain, all: Page[], task: string | undefined, isBelow = false) {
  const pages = all
    .filter(({ document }) => document.path !== SUCCESSION_PATH)
    .map((page) => (isHandover(page) ? withoutNotes(page) : page));
  const from = isBelow ? `, from the brain ${brain.name}` : '';
  const found: EntryPlace[] = task ? (await import('./rank-pages.js')).rankPages(brain, pages, task, 100) : [];
  return {
    sources: pages.map((page): Source => ({ page, title: `${page.name} (${page.scope}${from})`, isBelow })),
    hits: found.map((hit, rank) => ({ ...hit, rank })),
  };
}

/** The notes have a section of their own. Whatever else a person wrote in that file is memory like any other. */
function withoutNotes(page: Page): Page {
  const told = { mark: { file: page.name, entry: '', status: 'resolved' }, scope: page.scope } as const;
  return { ...page, retired: new Map([...page.retired, ...notesOf(page).map((index) => [index, told] as const)]) };
}

function handoversIn(pages: Page[]): Remark[] {
  const page = pages.find(isHandover);
  if (!page) return [];
  return latestNotesOf(page).map((index) => ({ id: idOfEntry(page, index), text: entryLine(page, index).text }));
}

function lastRejections(pages: Page[], now: number): Remark[] {
  return rejectionsIn(pages, now)
    .slice(0, 5)
    .map((place) => {
      // A secret is hidden before the text is cut, since half of one would not be recognised.
      const [text, reason] = [splitDate(textAt(place)).text, verdictAt(place, now)?.mark.reason ?? ''];
      const id = idAt(place);
      return { id, text: withId(`- ${excerpt(text, 100)} (rejected: ${excerpt(reason, 80)})`, id) };
    });
}
