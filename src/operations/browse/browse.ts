import { perObject } from '../../base/memo.js';
import { compareText } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import type { Document } from '../../model/document/document.js';
import { ALL_SCOPES, fileKey, fold, SUCCESSION_PATH } from '../../model/document/file-names.js';
import { placesWithId } from '../../model/match/entry-id.js';
import { cleanId, isEntryId } from '../../model/match/id-spelling.js';
import { type EntryPlace, entryAt, type Page } from '../../model/page/page.js';
import { describeEntry } from '../../model/page/shown-entry.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional } from '../../pipeline/fields.js';
import { isListed } from '../entries/list.js';
import { writtenBy } from '../search/written.js';
import { type Card, cardInFile } from './card.js';

export interface Browsed {
  /** The entries that pass the filters and have every typed word, in the order of their files. */
  cards: Card[];
  /** How many there are, beyond the limit too. */
  total: number;
}

export default defineOperation({
  summary: 'List entries as a person browses them: file by file, narrowed by filters and by words as they are typed',
  input: {
    words: optional(field.text('each must be in the entry, if only as a part of a word; or an id')),
    file: optional(field.string('file', 'this file alone')),
    type: field.type(ALL_SCOPES),
    show: optional(field.choice(['active', 'pinned', 'retired', 'all'], 'which', 'by default the active entries')),
    agent: optional(field.string('name', 'what this agent wrote')),
    since: field.date('what was written from this time'),
    limit: field.count('at most this many (100)'),
  },
  access: { read: 'any', personal: true },
  autoSync: 'never',

  async run({ brain }, { words, file, type, show = 'active', agent, since, limit = 100 }): Promise<Browsed> {
    const pages = (await pagesInOrder(brain)).filter(
      ({ scope, name }) => scope === (type ?? scope) && fileKey(name) === fileKey(file ?? name),
    );
    const withRetired = show === 'retired' || show === 'all';
    const passes = ({ page, index }: EntryPlace) =>
      isListed(page, index, withRetired) &&
      (show !== 'retired' || page.retired.has(index)) &&
      (show !== 'pinned' || entryAt(page, index).pinned);

    const fitting = pages.flatMap((page) => withWords(page, words ?? '')).filter(passes);
    const found = (agent ?? since) === undefined ? fitting : await writtenBy(brain, fitting, { agent, since });
    return { cards: found.slice(0, limit).map(cardInFile), total: found.length };
  },

  describe: ({ cards }) => cards.map(describeEntry),
});

/** The widest scope first, and then by name. */
export async function pagesInOrder(brain: Brain): Promise<Page[]> {
  return allPages(brain, await viewsOf(brain, ALL_ITEMS))
    .filter(({ document }) => document.path !== SUCCESSION_PATH)
    .sort(
      (a, b) =>
        ALL_SCOPES.indexOf(a.scope) - ALL_SCOPES.indexOf(b.scope) || compareText(fileKey(a.name), fileKey(b.name)),
    );
}

const foldedTexts = perObject(({ entries }: Document) => entries.map(({ text, code = '' }) => fold(`${text} ${code}`)));

function withWords(page: Page, words: string): EntryPlace[] {
  if (isEntryId(words)) return placesWithId(page, cleanId(words)).flatMap((place) => (place.mark ? [] : [place]));
  const parts = fold(words).split(/\s+/).filter(Boolean);
  const indexes = [...page.document.entries.keys()];
  return indexes
    .filter((index) => parts.every((part) => foldedTexts(page.document)[index]?.includes(part)))
    .map((index) => ({ page, index }));
}
