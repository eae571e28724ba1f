import { mostAlike } from '../../base/collect.js';
import { VantError } from '../../base/errors.js';
import type { Brain } from '../../home/brain.js';
import { fileNotFound } from '../../home/file-list.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, pathFor, viewsOf } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import type { Entry } from '../../model/document/entry.js';
import { ALL_SCOPES, type Scope } from '../../model/document/file-names.js';
import { hasWords, keyOf } from '../../model/document/key.js';
import { isParaphrase, likeness } from '../../model/match/likeness.js';
import { entriesWhere, noSuchEntry } from '../../model/match/locate.js';
import { factKey } from '../../model/match/same-fact.js';
import type { Page } from '../../model/page/page.js';
import { entryAt } from '../../model/page/page.js';
import { describeEntry, showEntry } from '../../model/page/shown-entry.js';
import type { EntryName } from '../entries/find.js';
import { find, goneError } from '../entries/find.js';
import type { Found } from '../entries/find-by-id.js';

const ONLY_PRIVATE = "it is a private file: give the entry's id, or add --private, or { type: 'private' }";

/**
 * The entry to mark, and the scope whose ledger gets the mark. Unless `strict`, words that are in no entry and near none
 * are marked all the same, and the file must be a public one.
 */
export async function findTarget(brain: Brain, name: EntryName, strict: boolean | undefined): Promise<[Found, Scope]> {
  const found = await find(brain, name);
  const { pages, views, file, places } = found;
  const hasFile = (scope: Scope) => pages.some((page) => page.scope === scope && page.exists);
  const required = name.type ?? ((strict && ALL_SCOPES.findLast(hasFile)) || 'public');
  if (found.id === undefined && !hasFile(required)) {
    throw fileNotFound(file, views, required, hasFile('private') ? ONLY_PRIVATE : undefined);
  }
  const [place] = places;
  if (found.id !== undefined && place?.mark && place.mark.file_note === undefined) throw await goneError(brain, found);
  if (place) return [found, (await isKeptFromGit(brain, place.page)) ? 'private' : place.page.scope];

  await assertNearNoEntry(brain, found);
  if (strict) throw noSuchEntry(pages, found.words);
  // A text that is in no file may put a private or personal entry in other words, so it stays out of the public ledger.
  const hasPersonalFile = () => views.some(({ scope, paths }) => scope === 'personal' && pathFor(paths, file));
  const mayBeOwn = hasFile('private') || (required === 'public' && !name.type && hasPersonalFile());
  return [found, mayBeOwn ? 'private' : required];
}

/** A file in the public folder that git ignores is not public, so neither is a mark on it. */
async function isKeptFromGit({ repositories }: Brain, { scope, document, exists }: Page): Promise<boolean> {
  if (scope !== 'public' || !exists) return false;
  const { isKeptOut } = await import('../../git/store/ignored.js');
  return isKeptOut(repositories.public, document.path);
}

/**
 * Words from an entry's code, from an entry of another file, or that put an entry another way were meant for that entry.
 * To record them would leave it served, and might carry private words into the public ledger.
 */
async function assertNearNoEntry(brain: Brain, { words, file }: Found): Promise<void> {
  const wanted = { key: keyOf(words) };
  const isMeant = (entry: Entry) =>
    hasWords(entry.key, wanted.key) ||
    factKey(entry.key) === factKey(wanted.key) ||
    isParaphrase(entry, wanted) ||
    (entry.code !== undefined && hasWords(keyOf(entry.code), wanted.key));
  const meant = entriesWhere(allPages(brain, await viewsOf(brain, ALL_ITEMS)), isMeant);
  if (meant.length === 0) return;
  const closest = mostAlike(meant, ({ page, index }) => 1 + likeness(entryAt(page, index), wanted));
  throw new VantError('ENTRY_NOT_FOUND', `no entry of ${excerpt(file)} has the words "${excerpt(words, 120)}"`, {
    hint: 'if you meant one of these, run `vant mark ID STATUS`',
    details: closest.slice(0, 5).map(showEntry).map(describeEntry),
  });
}
