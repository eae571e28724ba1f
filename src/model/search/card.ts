import { splitDate } from '../document/entry.js';
import { isNarrower } from '../document/file-names.js';
import type { Place } from '../page/page.js';
import { entryAt, verdictAt } from '../page/page.js';
import { activeText } from '../page/render.js';
import { type ShownEntry, showEntry } from '../page/shown-entry.js';
import { holdersOf } from './holders.js';

/** An entry with all that a hit shows of it, so that it can be given without its file being read. */
export interface Card extends ShownEntry {
  /** The lead-in and the list items that govern it, such as "Never do these:", outermost first. */
  under?: string[];
  /** Of a table's row: the row that names its columns. */
  header?: string;
  /** The code blocks that belong to it, with their fences. */
  code?: string;
  /** Of a retired entry: why it was retired, and what took its place. */
  reason?: string;
  successor?: string;
}

export function cardAt(place: Place, now: number): Card {
  const card: Card = showEntry(place);
  const under = place.mark ? [] : governing(place);
  if (under.length > 0) card.under = under;
  const entry = place.page.document.entries[place.index ?? -1];
  if (entry?.header) card.header = entry.header;
  if (entry?.code && entry.kind !== 'code') card.code = entry.code;
  const mark = verdictAt(place, now)?.mark;
  if (mark) card.status = mark.status;
  if (mark?.reason) card.reason = mark.reason;
  if (mark?.superseded_by) card.successor = mark.superseded_by;
  return card;
}

function governing({ page, index = -1 }: Place): string[] {
  const holders = holdersOf(page.document);
  const texts: string[] = [];
  for (let above = holders[index] ?? -1; above >= 0; above = holders[above] ?? -1) {
    const isShown = !entryAt(page, above).level && (page.retired.has(index) || !page.retired.has(above));
    if (isShown) texts.unshift(splitDate(activeText(page, above)).text);
  }
  return texts;
}

/** Whether the card holds words of a scope that fewer may see, as when a private mark retires a public entry. */
export function holdsNarrowerWords(place: Place, now: number): boolean {
  return isNarrower(verdictAt(place, now)?.scope ?? 'public', place.page.scope);
}
