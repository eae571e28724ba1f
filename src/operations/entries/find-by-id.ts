import { VantError } from '../../base/errors.js';
import type { Brain } from '../../home/brain.js';
import { allPages, pagesNamed } from '../../home/pages.js';
import { type View, viewsOf } from '../../home/view.js';
import { redact } from '../../model/check/secrets.js';
import { splitDate } from '../../model/document/entry.js';
import type { Scope } from '../../model/document/file-names.js';
import { isItem } from '../../model/document/file-names.js';
import { distinctIds, placesWithId } from '../../model/match/entry-id.js';
import { cleanId, idPrefixOf, isEntryId } from '../../model/match/id-spelling.js';
import type { Page, Place } from '../../model/page/page.js';
import { textAt } from '../../model/page/page.js';
import { describeEntry, showEntry } from '../../model/page/shown-entry.js';

/** What a name led to. */
export interface Found {
  views: View[];
  /** The file in each scope that was looked in. */
  pages: Page[];
  /** The public one first. Words may match nothing; an id that does is an error. */
  places: Place[];
  file: string;
  /** The words that were given, or for an id the entry's own. */
  words: string;
  id?: string;
  /** Looks again in a newer version of the file, as a write must once it has the lock. */
  again(page: Page): Place | undefined;
}

/** Opens only the files whose ids begin as this one does. */
export async function findById(brain: Brain, given: string, type?: Scope): Promise<Found | undefined> {
  const id = cleanId(given);
  if (!isEntryId(id)) return undefined;
  const fits = (name: string) => brain.context.grant.read.some((scope) => id.startsWith(idPrefixOf(scope, name)));
  const views = await viewsOf(brain, (paths) => paths.filter((path) => isItem(path) && fits(path)));
  const among = (pages: Page[]) =>
    pages.flatMap((page) => (page.scope === (type ?? page.scope) ? placesWithId(page, id) : []));
  let places = among(allPages(brain, views));
  if (places.length === 0) {
    // A record may have outlived its whole file.
    const marked = new Set(views.flatMap(({ ledger }) => ledger.resolutions.map(({ file }) => file)));
    places = [...marked].filter(fits).flatMap((file) => among(pagesNamed(brain, views, file)));
  }
  const place = onlyPlace(places, id);
  if (!place) return undefined;
  const file = place.page.document.path;
  return {
    ...{ views, pages: pagesNamed(brain, views, file), places, file, id },
    words: redact(splitDate(textAt(place)).text),
    again: (page) => onlyPlace(placesWithId(page, id), id) ?? throwChanged(id),
  };
}

function onlyPlace(places: Place[], id: string): Place | undefined {
  if (places.length < 2) return places[0];
  const ids = distinctIds(places);
  throw new VantError('ENTRY_AMBIGUOUS', `${id} fits ${places.length} entries with the same headings and text`, {
    hint: 'give one of these longer ids',
    details: places.slice(0, 20).map((place, at) => {
      const shown = { ...showEntry(place), id: ids[at] as string };
      return `line ${shown.line} of ${describeEntry(shown)}`;
    }),
  });
}

function throwChanged(id: string): never {
  throw new VantError('ENTRY_GONE', `someone changed the entry ${id} just now`, { hint: `run \`vant why ${id}\`` });
}
