import { indent, quickHash } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import { type Entry, isLineOfParagraph } from '../../model/document/entry.js';
import { wholeEntriesIn, withHeld } from '../../model/document/outline.js';
import { NO_REASON } from '../../model/ledger/ledger.js';
import { placesWithId } from '../../model/match/entry-id.js';
import { type EntryPlace, entryAt } from '../../model/page/page.js';
import { type ShownEntry, showEntry } from '../../model/page/shown-entry.js';

/** An entry with all that it takes to draw it, and to tell later whether it has changed. */
export interface Card extends ShownEntry, Pick<Entry, 'kind' | 'level' | 'header' | 'code'> {
  /** Differs once the entry, anything that it holds, or a mark or a pin on those has changed. */
  version: string;
  /** How many entries it holds. They go wherever it does. */
  held: number;
  /** The last line of those, counted from 1. */
  lastLine: number;
  /** Of an item, where it is shown alone: the items nested in it, as markdown. */
  nested?: string;
  /** Of a retired entry: why, and what holds in its place. */
  reason?: string;
  successor?: string;
}

/** The card for a list of a whole file, in which nested items have cards of their own. */
export function cardInFile(place: EntryPlace): Card {
  const { page, index } = place;
  const { kind, level, header, code, end } = entryAt(page, index);
  const { reason, superseded_by } = page.retired.get(index)?.mark ?? {};
  return {
    ...{ ...showEntry(place), kind, level, header, code },
    version: versionOf(place),
    held: wholeEntriesIn(page.document, index).length - 1,
    lastLine: end,
    reason: reason && reason !== NO_REASON ? reason : undefined,
    successor: superseded_by ?? undefined,
  };
}

/** The card for an entry that is shown alone. */
function cardOf(place: EntryPlace): Card {
  const card = cardInFile(place);
  return card.kind === 'item' && card.held > 0 ? { ...card, nested: nestedIn(place) } : card;
}

/** Gives a function that finds the card of the entry with an id, if there is such an entry now. */
export async function cardFinder(brain: Brain): Promise<(id: string) => Card | undefined> {
  const pages = allPages(brain, await viewsOf(brain, ALL_ITEMS));
  return (id) => {
    const [place] = pages.flatMap((page) => placesWithId(page, id));
    return place && !place.mark ? cardOf(place) : undefined;
  };
}

function nestedIn({ page, index }: EntryPlace): string {
  const { depth: outer = 0 } = showEntry({ page, index });
  const lines = wholeEntriesIn(page.document, index)
    .slice(1)
    .map((at) => {
      const { entry, depth = 1 } = showEntry({ page, index: at });
      const isRetiredAlone = page.retired.has(at) && !page.retired.has(index);
      const text = [isRetiredAlone ? `~~${entry}~~` : entry, entryAt(page, at).code].filter(Boolean).join('\n');
      const margin = 2 * (depth - outer - 1);
      return `${' '.repeat(margin)}- ${indent(text, margin + 2)}`;
    });
  return lines.join('\n');
}

function versionOf({ page, index }: EntryPlace): string {
  const states = withHeld(page.document, index).map((at) => {
    const entry = entryAt(page, at);
    const { status, resolved_at } = page.retired.get(at)?.mark ?? {};
    return [isLineOfParagraph(entry) ? '' : entry.text, entry.code, entry.pinned, status, resolved_at].join('\0');
  });
  return quickHash(states.join('\n')).toString(36);
}
