import { mostAlike } from '../../base/collect.js';
import { VantError } from '../../base/errors.js';
import { shellWord } from '../../base/text.js';
import { goneIdError } from '../../history/gone-id.js';
import type { Brain } from '../../home/brain.js';
import { brainsBelow } from '../../home/brain.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import type { Scope } from '../../model/document/file-names.js';
import { idAt } from '../../model/match/entry-id.js';
import { cleanId, isEntryId } from '../../model/match/id-spelling.js';
import { entriesWhere, nearestEntries } from '../../model/match/locate.js';
import { editDistance } from '../../model/match/typos.js';
import type { Place } from '../../model/page/page.js';
import { describeEntry, showEntry } from '../../model/page/shown-entry.js';
import { findById } from './find-by-id.js';

/** Why an id finds nothing: what became of its entry, or else which entries may have been meant. */
export async function missingIdError(brain: Brain, given: string, type?: Scope): Promise<VantError> {
  const id = cleanId(given);
  const refusal = (message: string, hint: string, near: Place[]) =>
    new VantError('ENTRY_NOT_FOUND', message, { hint, details: near.map(showEntry).map(describeEntry) });

  const inOtherScope = type && (await findById(brain, id));
  if (inOtherScope) {
    const { places } = inOtherScope;
    return refusal(`${id} is no ${type} entry`, `it is a ${places[0]?.page.scope} one`, places);
  }
  for (const [below] of brain.past ? [] : brainsBelow(brain)) {
    const found = await findById(below, id, type);
    if (found)
      return refusal(`${id} is in the brain ${below.name}`, `add --brain ${shellWord(below.name)}`, found.places);
  }

  const gone = isEntryId(id) && !brain.past && (await goneIdError(brain, id));
  if (gone) return gone;

  const pages = allPages(brain, await viewsOf(brain, ALL_ITEMS));
  const all = id.length < 20 ? entriesWhere(pages, () => true) : [];
  const closeness = (other: string) =>
    id.length > 3 && other.startsWith(id) ? 1 : 1 / (1 + editDistance(id, other, 2));
  const mistyped = mostAlike(all, (place) => closeness(idAt(place).slice(0, 9 + Math.max(0, id.length - 9))));
  const near = [...mistyped, ...nearestEntries(pages, given)].slice(0, 5);
  const message = isEntryId(id) ? `no entry has the id ${id}` : `"${excerpt(given)}" is not the id of an entry`;
  const lookUp = '`vant search` and `vant memory list` show the ids';
  return refusal(message, near.length > 0 ? `give one of these ids; ${lookUp}` : lookUp, near);
}
