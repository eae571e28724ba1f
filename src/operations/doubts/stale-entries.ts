import { groupBy } from '../../base/memo.js';
import { shorten } from '../../base/text.js';
import { type Doubt, describeDoubt } from '../../model/doubts/doubt.js';
import { textOf } from '../../model/doubts/places.js';
import { idAt } from '../../model/match/entry-id.js';
import { withId } from '../../model/match/id-spelling.js';
import { type EntryPlace, entryAt } from '../../model/page/page.js';
import { type ShownEntry, showEntry } from '../../model/page/shown-entry.js';
import type { Scanned } from './scan.js';
import { unsettled } from './unsettled.js';

export interface StaleEntry extends ShownEntry {
  doubts: Doubt[];
}

export function staleEntries(scanned: Scanned[]): StaleEntry[] {
  return scanned.flatMap(({ view, places, findings }) =>
    places.flatMap((place) => {
      const evidence = findings.entries[idAt(place)]?.map((mention) => mention.evidence) ?? [];
      return asStale(place, unsettled([view.ledger], textOf(place), evidence));
    }),
  );
}

/** A block of code that stands alone has no text of its own, and is shown by the code. */
export function asStale(place: EntryPlace, doubts: Doubt[]): StaleEntry[] {
  if (doubts.length === 0) return [];
  const shown = showEntry(place);
  return [{ ...shown, entry: shown.entry || (entryAt(place.page, place.index).code ?? ''), doubts }];
}

export const describeStale = (entries: StaleEntry[]): string[] =>
  [...groupBy(entries, ({ file, source }) => `${file} (${source})`)].flatMap(([title, own]) => [
    title,
    ...own.flatMap(({ id, line, entry, doubts }) => [
      `  line ${line}: ${withId(shorten(entry, 200), id)}`,
      ...doubts.map((doubt) => `    ${describeDoubt(doubt)}`),
    ]),
  ]);

export const SETTLE_HINT =
  'correct one with `vant memory edit ID TEXT`, retire it with `vant mark ID deprecated`, or keep it with `vant mark ID active`';
