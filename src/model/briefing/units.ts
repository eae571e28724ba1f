import { perObject } from '../../base/memo.js';
import type { Entry } from '../document/entry.js';
import { introduces, isItemOrRow } from '../document/introductions.js';
import type { Page } from '../page/page.js';
import { activeText } from '../page/render.js';

/** What a file has to tell, by the entries' indexes. This much is worked out for every file, so it is kept cheap. */
export interface Units {
  /** The active entries that no item or paragraph holds, in the file's order. */
  units: number[];
  /** The paragraph, such as "Avoid:", without which a list item would mean something else. */
  leadIns: Map<number, number>;
}

export const unitsOf = perObject((page: Page): Units => {
  const { entries } = page.document;
  const leadIns = new Map<number, number>();
  const units: number[] = [];
  let leadIn: number | undefined;
  entries.forEach((entry, index) => {
    if (entry.parent >= 0 && !(entries[entry.parent] as Entry).level) return;
    if (!isItemOrRow(entry)) leadIn = introduces(entry) ? index : undefined;
    if (page.retired.has(index) || activeText(page, index) === '') return;
    // A heading with nothing under it is told only if it reads as a statement.
    if (entry.level && (entries[index + 1]?.parent === index || entry.text.length < 25)) return;
    if (leadIn !== undefined && leadIn !== index && !page.retired.has(leadIn)) {
      leadIns.set(index, leadIn);
      if (units.at(-1) === leadIn) units.pop();
    }
    units.push(index);
  });
  return { units, leadIns };
});

/** The date that `learn` put before an entry, which it writes as an item, or in a text file as a line. */
export const learnedOn = ({ kind, text }: Entry): string | undefined =>
  (kind === 'item' || kind === 'line') && /^\d{4}-\d\d-\d\d:/.test(text) ? text.slice(0, 10) : undefined;
