import { groupBy } from '../../base/memo.js';
import { shorten } from '../../base/text.js';
import type { Select } from '../../git/repository.js';
import type { Brain } from '../../home/brain.js';
import { fileNotFound } from '../../home/file-list.js';
import { allPages, pagesNamed } from '../../home/pages.js';
import { ALL_ITEMS, named, viewsOf } from '../../home/view.js';
import { dateOf, isLineOfParagraph, splitDate } from '../../model/document/entry.js';
import { ALL_SCOPES, SUCCESSION_PATH } from '../../model/document/file-names.js';
import { isLearnedHeading, titleOf } from '../../model/document/outline.js';
import { statusWord } from '../../model/ledger/ledger.js';
import { idAt } from '../../model/match/entry-id.js';
import { withId } from '../../model/match/id-spelling.js';
import { entriesWhere } from '../../model/match/locate.js';
import type { Page } from '../../model/page/page.js';
import { entryAt } from '../../model/page/page.js';
import { activeText } from '../../model/page/render.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import { showEntry } from '../../model/page/shown-entry.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional } from '../../pipeline/fields.js';

export default defineOperation({
  summary: 'List the active entries with their ids: of one file, or of all',
  input: {
    file: optional(field.file('this file alone')),
    all: field.flag('retired entries too'),
    since: field.date('only what is new from this time: 2027-01-02, or 3h for three hours ago'),
    at: field.at(),
    type: field.type(ALL_SCOPES),
  },
  access: { read: 'any', personal: true },

  async run({ brain }, { file, all, since, type }): Promise<ShownEntry[]> {
    const select = file === undefined ? ALL_ITEMS : named(file);
    const views = await viewsOf(brain, select);
    const pages = (file === undefined ? allPages(brain, views) : pagesNamed(brain, views, file)).filter(
      ({ scope, document, exists }) => exists && scope === (type ?? scope) && document.path !== SUCCESSION_PATH,
    );
    if (file !== undefined && pages.length === 0) throw fileNotFound(file, views, type);
    const entries = pages.flatMap((page) =>
      [...page.document.entries.keys()]
        .filter((index) => isListed(page, index, all))
        .map((index) => showEntry({ page, index })),
    );
    return since === undefined ? entries : newSince(brain, entries, select, since);
  },

  describe(entries) {
    if (entries.length === 0) return 'no entries';
    return [...groupBy(entries, ({ file, source }) => `${file} (${source})`)].flatMap(([title, own]) => [
      title,
      ...own.flatMap((entry, at) => [...sectionChange(own[at - 1], entry), describeLine(entry)]),
    ]);
  },
});

function describeLine(shown: ShownEntry): string {
  const { id, entry, date, status, pinned, isHeading, depth = 0 } = shown;
  const notes = [status !== 'active' && statusWord(shown).toUpperCase(), pinned && 'PINNED', date].filter(Boolean);
  return `${'  '.repeat(depth + 1)}${isHeading ? '#' : '-'} ${withId([...notes, shorten(entry, 300)].join(' '), id)}`;
}

/** Some headings are not listed. This keeps the entries under one from seeming to belong to the section before. */
function sectionChange(previous: ShownEntry | undefined, { headings, isHeading }: ShownEntry): string[] {
  if (!previous || isHeading) return [];
  const before = previous.isHeading ? previous.entry : previous.headings.at(-1);
  const section = headings.at(-1);
  return before === (section && splitDate(section).text) || before === section
    ? []
    : [`  # ${shorten(section ?? 'no heading', 300)}`];
}

/** A title, Vant's own heading and a single line of a paragraph are listed only where they have a mark of their own. */
export function isListed(page: Page, index: number, all: boolean | undefined): boolean {
  const entry = entryAt(page, index);
  const isRetired = page.retired.has(index);
  if (isLineOfParagraph(entry)) return !!all && isRetired && !page.retired.has(entry.parent);
  if (index === titleOf(page.document) || isLearnedHeading(entry)) return !!all && page.own.has(index);
  return isRetired ? !!all : activeText(page, index) !== '';
}

/** An entry's own date decides where it can. Otherwise the entry is new if the brain did not have it then. */
async function newSince(brain: Brain, entries: ShownEntry[], select: Select, since: string): Promise<ShownEntry[]> {
  const [{ parseDate }, { brainAtTime }] = await Promise.all([
    import('../../history/dates.js'),
    import('../../history/brain-at-time.js'),
  ]);
  const start = parseDate(since, brain.context.now, 'start');
  const then = await brainAtTime(brain, start - 1);
  const old = new Set(entriesWhere(allPages(then, await viewsOf(then, select)), () => true).map(idAt));
  return entries.filter(({ id, date = dateOf(start) }) =>
    date === dateOf(start) ? !old.has(id) : date > dateOf(start),
  );
}
