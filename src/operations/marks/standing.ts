import { shorten } from '../../base/text.js';
import { assertNamed } from '../../home/pages.js';
import { ALL_SCOPES, nameOf } from '../../model/document/file-names.js';
import type { Status } from '../../model/ledger/ledger.js';
import { statusWord } from '../../model/ledger/ledger.js';
import { idAt } from '../../model/match/entry-id.js';
import { isEntryId, withId } from '../../model/match/id-spelling.js';
import { markAt, textAt, verdictAt } from '../../model/page/page.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';
import { entryFields, find } from '../entries/find.js';
import type { Resolution } from './resolution.js';
import { resolutionOf } from './resolution.js';

export interface Standing {
  /** Missing for a text that is neither in the file nor in a ledger. */
  id?: string;
  file: string;
  /** The entry's whole text, or the text as given where the file has none such. */
  entry: string;
  found: boolean;
  active: boolean;
  status: Status;
  /** The moment at which it lapsed, if that is why it is not served. */
  lapsed?: string;
  /** The mark on the entry, or on what holds it. It may have expired. */
  resolution: Resolution | null;
}

export default defineOperation({
  summary: 'Say whether an entry is ACTIVE, RESOLVED, DEPRECATED, REJECTED or LAPSED',
  input: { ...entryFields(), at: field.at(), type: field.type(ALL_SCOPES) },
  access: ({ id, file, entry }) => ({ read: 'any', personal: isEntryId(id ?? entry ?? file ?? '') }),

  async run({ brain }, { at: _at, ...name }): Promise<Standing> {
    const { now } = brain.context;
    const { places, pages, views, file, words } = await find(brain, name);
    assertNamed(pages, file, views, name.type);
    const [place] = places;
    const [inForce] = places.flatMap((one) => verdictAt(one, now) ?? []);
    const [expired] = places.flatMap((one) =>
      [markAt(one) ?? []].flat().map((mark) => ({ mark, scope: one.page.scope })),
    );
    const verdict = inForce ?? expired;
    return {
      ...(place && { id: idAt(place) }),
      file: pages[0]?.name ?? nameOf(file),
      entry: place ? textAt(place) : words,
      found: place !== undefined,
      active: !inForce,
      status: inForce?.mark.status ?? 'active',
      ...(inForce?.lapsed && { lapsed: inForce.lapsed }),
      resolution: verdict ? resolutionOf(verdict.mark, verdict.scope, now, place && idAt(place)) : null,
    };
  },

  describe({ id, file, entry, status, lapsed, resolution }) {
    const scope = resolution && resolution.scope !== 'public' ? ` (${resolution.scope})` : '';
    const text = shorten(entry, 100);
    return `${file}: ${id ? withId(text, id) + scope : `${text} (not in the file)`}: ${statusWord({ status, lapsed }).toUpperCase()}`;
  },
});
