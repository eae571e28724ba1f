import { once, remember } from '../../base/memo.js';
import { type Entry, firstDate, isLineOfParagraph } from '../document/entry.js';
import { isLearnedHeading } from '../document/outline.js';
import { idAt, placesWithId } from '../match/entry-id.js';
import { nextChangeOf } from '../page/lapses.js';
import { isLineOfRetiredParagraph, type Page, type Place, textAt } from '../page/page.js';
import { rejectionsIn } from '../page/rejections.js';
import { activeText } from '../page/render.js';
import { type Card, cardAt } from './card.js';
import { termsOfFile } from './entry-terms.js';
import { holdersOf } from './holders.js';
import type { Occurrences, Segment, SegmentFile } from './segment.js';
import { addOccurrences, dayOfTime, IS, occurrence } from './segment.js';
import { termsOf } from './terms.js';

const MOST_LENGTH = 0xffff;
const SCANS_BEFORE_INVERTING = 80;

/**
 * One page as a segment of the index. To invert its terms would cost a short-lived command more than all else that it
 * does, so a term is found by a scan of one string, until very many have been asked for.
 */
export class PageSegment implements Segment {
  readonly files: [SegmentFile];
  readonly holders: Int32Array;
  readonly lengths: Uint16Array;
  readonly days: Uint16Array;
  readonly flags: Uint8Array;
  /** Of each slot, with a space after each term. */
  readonly terms: string[];
  /** When the clock alone may change what it serves. */
  readonly changesAt: number;
  private readonly unwritten: Place[];
  private readonly text: string;
  /** Where each slot's terms begin in `text`. */
  private readonly starts: Uint32Array;
  private readonly inverted = once(() => addOccurrences(new Map(), this.terms));
  private lookups = 0;

  constructor(
    readonly page: Page,
    entryTerms: readonly string[],
    readonly madeAt: number,
  ) {
    this.changesAt = nextChangeOf(page, madeAt);
    const { document, scope } = page;
    const rejections = rejectionsIn([page], madeAt);
    this.unwritten = rejections.filter(({ mark }) => mark);
    this.terms = [termsOfFile(document)].concat(
      servedTerms(page, entryTerms),
      this.unwritten.map((place) => termsOf(textAt(place))),
    );
    this.text = ` ${this.terms.join('')}`;

    const count = this.terms.length;
    this.files = [{ scope, path: document.path, first: 0, count, length: this.text.length }];
    this.holders = new Int32Array(count).fill(-1);
    this.lengths = new Uint16Array(count);
    this.days = new Uint16Array(count);
    this.flags = new Uint8Array(count).fill(IS.findable | IS.retired | IS.rejected, count - this.unwritten.length);
    this.starts = new Uint32Array(count + 1).fill(1);
    this.fillColumns();
    for (const { index } of rejections) {
      if (index !== undefined) this.flags[index + 1] = (this.flags[index + 1] as number) | IS.rejected;
    }
  }

  private fillColumns(): void {
    const { page, terms, holders, lengths, days, flags, starts } = this;
    const { entries, path } = page.document;
    const entryHolders = holdersOf(page.document);
    days[0] = dayIn(path);
    for (let slot = 0; slot < terms.length; slot++) {
      const { length } = terms[slot] as string;
      lengths[slot] = Math.min(length, MOST_LENGTH);
      starts[slot + 1] = (starts[slot] as number) + length;
      if (slot === 0 || slot > entries.length) continue;
      const entry = entries[slot - 1] as Entry;
      const holder = (entryHolders[slot - 1] as number) + 1;
      holders[slot] = holder;
      // A date in the middle of a fact is what the fact is about, and not when it was written.
      days[slot] = dayIn(entry.level ? entry.text : entry.text.slice(0, 13)) || (days[holder] as number);
      const saysNothing = length === 0 || (slot === 1 && entry.level === 1) || isLearnedHeading(entry);
      const retired = page.retired.has(slot - 1) ? IS.retired : 0;
      flags[slot] = (saysNothing ? 0 : IS.findable) | retired | (entry.level ? IS.heading : 0);
    }
  }

  termsWith(piece: string, isWanted: (term: string) => boolean): [string, Occurrences][] {
    const term = piece.trim();
    if (piece === ` ${term} ` && ++this.lookups > SCANS_BEFORE_INVERTING) {
      const at = this.inverted().get(term);
      return at && isWanted(term) ? [[term, at]] : [];
    }
    return this.scanFor(piece, isWanted);
  }

  private scanFor(piece: string, isWanted: (term: string) => boolean): [string, Occurrences][] {
    const { text, starts } = this;
    const found = new Map<string, number[]>();
    // A search for text that begins with a space would stop at every word.
    const [sought, isOpening] = [piece.trimStart(), piece.startsWith(' ')];
    let slot = 0;
    for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length)) {
      if (isOpening && text.charCodeAt(at - 1) !== 32) continue;
      const start = text.lastIndexOf(' ', at) + 1;
      const term = text.slice(start, text.indexOf(' ', at));
      if (!isWanted(term)) continue;
      while ((starts[slot + 1] as number) <= at) slot++;
      remember(found, term, (): number[] => []).push(occurrence(slot, start - (starts[slot] as number)));
    }
    return [...found];
  }

  placeOf(slot: number): Place {
    return this.unwritten[slot - 1 - this.page.document.entries.length] ?? { page: this.page, index: slot - 1 };
  }

  card(slot: number): Card {
    return cardAt(this.placeOf(slot), this.madeAt);
  }

  slotWithId(_: SegmentFile, id: string): number | undefined {
    const place = placesWithId(this.page, id).find((one) => idAt(one) === id);
    if (place?.index !== undefined) return place.index + 1;
    const position = this.unwritten.findIndex(({ mark }) => mark === place?.mark);
    return position < 0 ? undefined : this.page.document.entries.length + 1 + position;
  }
}

/** A paragraph is not found by the words of a line of it that is retired. That line is found by itself. */
function servedTerms(page: Page, terms: readonly string[]): readonly string[] {
  let served: string[] | undefined;
  for (const index of page.retired.keys()) {
    const entry = page.document.entries[index] as Entry;
    if (!isLineOfParagraph(entry) || isLineOfRetiredParagraph({ page, index })) continue;
    served ??= [...terms];
    served[entry.parent] = termsOf(activeText(page, entry.parent));
    served[index] = termsOf(entry.text);
  }
  return served ?? terms;
}

const knownDays = new Map<string, number>();

function dayIn(text: string): number {
  const date = firstDate(text);
  if (!date) return 0;
  return remember(knownDays, date, () => Math.max(0, Math.min(dayOfTime(Date.parse(date)) || 0, 0xffff)));
}
