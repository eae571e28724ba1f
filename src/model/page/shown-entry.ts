import { excerpt } from '../check/secrets.js';
import { splitDate } from '../document/entry.js';
import type { Scope } from '../document/file-names.js';
import type { Status } from '../ledger/ledger.js';
import { statusWord } from '../ledger/ledger.js';
import { idAt } from '../match/entry-id.js';
import { withId } from '../match/id-spelling.js';
import { lapsesIn } from './lapses.js';
import type { Place } from './page.js';
import { entryAt, textAt } from './page.js';
import { activeText } from './render.js';

/** An entry as every list, search and result gives it. */
export interface ShownEntry {
  id: string;
  file: string;
  /** Its own text, without the date that `learn` gave it. */
  entry: string;
  date?: string;
  /** Counted from 1. It is 0 for a text that was marked, and is in no file. */
  line: number;
  /** The headings above it, outermost first. */
  headings: string[];
  /** How many list items it is nested in, if any. */
  depth?: number;
  status: Status;
  source: Scope;
  pinned?: true;
  /** The last date that its text ends in, as it is written there. */
  until?: string;
  /** The moment at which it lapsed, if that is why it is not served. Its status is then `deprecated`. */
  lapsed?: string;
  /** Set for a heading, which holds the entries under it. */
  isHeading?: true;
}

/** An active entry is shown without what is retired in it or above it. */
export function showEntry(place: Place): ShownEntry {
  const { page, index, mark } = place;
  const verdict = page.retired.get(index ?? -1);
  const status = mark?.status ?? verdict?.mark.status ?? 'active';
  const until = lapsesIn(page.document).get(index ?? -1)?.written;
  const isServed = index !== undefined && status === 'active';
  const { text, date } = splitDate(isServed ? activeText(page, index) : textAt(place));
  const entry = page.document.entries[index ?? -1];
  const headings: string[] = [];
  let depth = 0;
  for (let above = entry?.parent ?? -1; above >= 0; above = entryAt(page, above).parent) {
    const holder = entryAt(page, above);
    if (holder.bullet) depth++;
    if (holder.level && !(isServed && page.retired.has(above))) headings.unshift(holder.text);
  }
  return {
    ...{ id: idAt(place), file: page.name, entry: text, ...(date && { date }) },
    ...{ line: entry ? entry.line + 1 : 0, headings, status, source: page.scope },
    ...(depth > 0 && { depth }),
    ...(entry?.pinned && { pinned: true }),
    ...(until && { until }),
    ...(verdict?.lapsed && { lapsed: verdict.lapsed }),
    ...(entry?.level && { isHeading: true }),
  };
}

/** An entry on one line of a message, with where it is. */
export function describeEntry(shown: ShownEntry): string {
  const { id, file, source, status, entry } = shown;
  const state = status === 'active' ? source : `${source}, ${statusWord(shown)}`;
  return withId(`${file} (${state}): ${excerpt(entry, 200)}`, id);
}
