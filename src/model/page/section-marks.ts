import { mostAlike } from '../../base/collect.js';
import { groupBy } from '../../base/memo.js';
import { redact } from '../check/secrets.js';
import type { Document } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { isLineOfParagraph, splitDate } from '../document/entry.js';
import { keyOf } from '../document/key.js';
import { withHeld } from '../document/outline.js';
import type { Mark } from '../ledger/ledger.js';
import { likeness } from '../match/likeness.js';

/** The share of its words that a retired entry keeps when someone only rewords it. */
const REWORDED = 0.6;
/** Past this many pairs of a missing and a new entry, rewordings are not looked for. */
const MOST_PAIRS = 40_000;

/** What a mark on the heading at `index` is to cover: the texts that stand under it now. */
export const textsUnder = (document: Document, index: number): string[] =>
  withHeld(document, index)
    .slice(1)
    .map((at) => redact((document.entries[at] as Entry).text));

/**
 * The entries that a mark on a heading covers: those that were under it when it was marked, even if reworded since.
 * A record that does not say what was there covers the whole section.
 */
export function coveredBy({ held }: Mark, document: Document, heading: number): number[] {
  const section = withHeld(document, heading).slice(1);
  if (!held) return section;
  const at = (index: number) => document.entries[index] as Entry;
  const missing = groupBy(
    held.map((text) => ({ key: keyOf(text), date: splitDate(text).date })),
    ({ key }) => key,
  );
  const covered = new Set(section.filter((index) => missing.get(at(index).key)?.pop()));

  const gone = new Set([...missing.values()].flat());
  // A paragraph that has gained a line is judged line by line.
  const grown = new Set([...covered].filter((index) => isLineOfParagraph(at(index))).map((index) => at(index).parent));
  const others = section.filter((index) => !covered.has(index) && !grown.has(index));
  for (const index of gone.size * others.length <= MOST_PAIRS ? others : []) {
    const { date } = splitDate(at(index).text);
    const [old] = mostAlike(gone, (text) => (!date || date === text.date ? likeness(text, at(index)) : 0), REWORDED);
    if (old && gone.delete(old)) covered.add(index);
  }
  return [...covered].flatMap((index) => (at(index).level ? [index] : withHeld(document, index)));
}
