import { count } from '../../base/text.js';
import { fileNotFound } from '../../home/file-list.js';
import { pagesNamed } from '../../home/pages.js';
import { named, type View, viewsOf } from '../../home/view.js';
import { excerpt, redact } from '../../model/check/secrets.js';
import { ALL_SCOPES } from '../../model/document/file-names.js';
import { withDoubtWords } from '../../model/doubts/doubt.js';
import { activePlaces } from '../../model/doubts/places.js';
import { idOfEntry } from '../../model/match/entry-id.js';
import { withId } from '../../model/match/id-spelling.js';
import { activeContent } from '../../model/page/render.js';
import { showEntry } from '../../model/page/shown-entry.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, wrongCall } from '../../pipeline/fields.js';
import { withDoubts } from '../doubts/with-doubts.js';
import type { CorpusItem } from './item.js';
import { itemOf } from './item.js';

/** A page is cut at a line's end, so that it fits the output limit of every host's tool calls. */
const PAGE_CHARS = 20_000;

export default defineOperation({
  summary: 'Give a file in each scope that has it, with nothing that is retired',
  input: {
    name: field.file('identity, goals, lessons, errors, preferences, or another name'),
    ids: field.flag('put its doubts and its id after each entry'),
    page: field.count('give only this page, counted from 1'),
    brain: field.brain(),
    at: field.at(),
    type: field.type(ALL_SCOPES),
  },
  access: { read: 'any', personal: true },

  async run({ brain }, { name, ids, page: number, type }): Promise<(CorpusItem & { pages?: number })[]> {
    const views = await viewsOf(brain, named(name));
    const pages = pagesNamed(brain, views, name).filter(({ scope, exists }) => exists && scope === (type ?? scope));
    if (pages.length === 0) throw fileNotFound(name, views, type);
    const doubted = ids ? await withDoubts(brain, pages.flatMap(activePlaces).map(showEntry)) : [];
    const doubtsOf = new Map(doubted.map(({ id, doubts }) => [id, doubts]));
    const items = pages.map((page) => {
      const view = views.find(({ scope }) => scope === page.scope) as View;
      const label = (id: string) => withId(withDoubtWords('', doubtsOf.get(id)), id);
      const after = ids ? (index: number) => label(idOfEntry(page, index)) : undefined;
      // A secret is hidden before the text is cut into pages, since half of one would not be recognised.
      const content = redact(activeContent(page, { after }), view.allowed);
      return itemOf(brain, view, page.document.path, Buffer.from(content));
    });
    if (number === undefined) return items;
    const all = paginate(items);
    const wanted = all[number - 1];
    if (!wanted)
      throw wrongCall(`${excerpt(name)} has ${count(all.length, 'page')}`, `ask for one from 1 to ${all.length}`);
    return wanted.map((item) => ({ ...item, pages: all.length }));
  },

  describe(items, { page = 1 }) {
    const pages = items[0]?.pages ?? 1;
    const more = page < pages ? [`[page ${page} of ${pages}: ask for page ${page + 1}, or use search]`] : [];
    return [...items.map(({ name, source, content }) => `[${name}, ${source}]\n${content}`), ...more];
  },
});

function paginate(items: CorpusItem[]): CorpusItem[][] {
  const pages: CorpusItem[][] = [[]];
  let room = PAGE_CHARS;
  for (const item of items) {
    let rest = item.content;
    while (rest.length > room) {
      // A line that is longer than a whole page is cut where the page ends.
      const end = rest.lastIndexOf('\n', room - 1) + 1 || (room === PAGE_CHARS ? room : 0);
      if (end > 0) pages.at(-1)?.push({ ...item, content: rest.slice(0, end) });
      pages.push([]);
      [rest, room] = [rest.slice(end), PAGE_CHARS];
    }
    pages.at(-1)?.push({ ...item, content: rest });
    room = Math.max(1, room - rest.length);
  }
  return pages;
}
