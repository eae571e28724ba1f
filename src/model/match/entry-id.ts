import { groupBy, perObject, remember } from '../../base/memo.js';
import type { Document } from '../document/document.js';
import { withKey } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { headingsOf } from '../document/entry.js';
import type { Scope } from '../document/file-names.js';
import { isOnlyDate } from '../document/key.js';
import { contextOf, leadInOf, withHeld } from '../document/outline.js';
import { hashOfHeld } from '../ledger/binding.js';
import type { Page, Place, Side } from '../page/page.js';
import { records } from '../page/page.js';
import { idFrom, idOfRecord, idPrefixOf, inFourSymbols, mayGiveId, PLAIN_LENGTH } from './id-spelling.js';

// Which entry has which id. `id-spelling.ts` says what an id looks like.

/** What an entry's id is made from. */
function partsOf(document: Document, index: number): string[] {
  const { entries } = document;
  const entry = entries[index] as Entry;
  const parts = headingsOf(entries, entry);
  parts.push(entry.level ? '#' : '-', entry.text);
  // An item that is only a date says what the first thing in it says.
  if (isOnlyDate(entry.key)) parts.push(hashOfHeld(document, index));
  return parts;
}

/** An entry's id, without the ending that tells it from others with the same headings and text. */
const plainIdOf = (scope: Scope, document: Document, index: number) =>
  idFrom(scope, document.path, partsOf(document, index));

/**
 * The ending for each of several entries that share a plain id. It comes from what holds each and what each holds.
 * Entries that are alike in those too are numbered, out of how many there are, so an old number never picks another.
 */
function endingsOf(document: Document, twins: number[]): Map<number, string> {
  const surroundings = (index: number) =>
    [...contextOf(document, index), leadInOf(document, index) ?? -1, ...withHeld(document, index)]
      .map((at) => `${document.entries[at]?.text}\n${document.entries[at]?.code}`)
      .join('\n');
  return new Map(
    [...groupBy(twins, surroundings)].flatMap(([seed, same]) =>
      same.map((index, number) => [index, `-${inFourSymbols(`${number}/${same.length}\n${seed}`)}`] as const),
    ),
  );
}

const knownIds = perObject((_: Document) => new Map<Scope, Map<number, string>>());

export function idOfEntry({ scope, document }: Pick<Side, 'scope' | 'document'>, index: number): string {
  const ids = remember(knownIds(document), scope, () => new Map<number, string>());
  if (!ids.has(index)) {
    const sameKey = withKey(document, (document.entries[index] as Entry).key);
    for (const [id, twins] of groupBy(sameKey, (at) => plainIdOf(scope, document, at))) {
      const endings = twins.length > 1 ? endingsOf(document, twins) : undefined;
      for (const at of twins) ids.set(at, id + (endings?.get(at) ?? ''));
    }
  }
  return ids.get(index) as string;
}

export const idAt = ({ page, index, mark }: Place): string =>
  mark ? idOfRecord(page.scope, mark) : idOfEntry(page, index);

const knownPlainIds = perObject((_: Document) => new Map<Scope, { isWhole: boolean; found: Map<string, number[]> }>());

/** To work out all of a file's ids costs about as much as to look for this many. */
const FEW_IDS = 2;

function withPlainId(scope: Scope, document: Document, id: string): number[] {
  const known = remember(knownPlainIds(document), scope, () => ({ isWhole: false, found: new Map() }));
  const idAtIndex = (index: number) => plainIdOf(scope, document, index);
  if (!known.isWhole && !known.found.has(id)) {
    const all = [...document.entries.keys()];
    const mayFit = (index: number) => mayGiveId(id, scope, document.path, partsOf(document, index));
    known.isWhole = known.found.size >= FEW_IDS;
    if (known.isWhole) known.found = groupBy(all, idAtIndex);
    else
      known.found.set(
        id,
        all.filter((index) => mayFit(index) && idAtIndex(index) === id),
      );
  }
  return known.found.get(id) ?? [];
}

/** The places of a page that an id fits. A plain id fits all the entries that share it. */
export function placesWithId(page: Page, id: string): Place[] {
  const { scope, document } = page;
  if (!id.startsWith(idPrefixOf(scope, document.path))) return [];
  const twins = withPlainId(scope, document, id.slice(0, PLAIN_LENGTH));
  const endings = id.length > PLAIN_LENGTH && endingsOf(document, twins);
  const indexes = twins.filter((index) => !endings || endings.get(index) === id.slice(PLAIN_LENGTH));
  if (indexes.length > 0) return indexes.map((index) => ({ page, index }));
  return records([page], (mark) => idOfRecord(scope, mark) === id).slice(0, 1);
}

/** The ids, with their endings, of places that one plain id fits. */
export function distinctIds(places: Place[]): string[] {
  return places.map((place) => {
    const twins = places.flatMap(({ page, index }) => (page === place.page ? (index ?? []) : []));
    if (place.mark || twins.length < 2) return idAt(place);
    return idAt(place).slice(0, PLAIN_LENGTH) + endingsOf(place.page.document, twins).get(place.index);
  });
}
