import type { Document } from '../document/document.js';
import { type Entry, endOfOwnLines, isLineOfParagraph, splitDate } from '../document/entry.js';
import { keyOf } from '../document/key.js';
import { type Lines, linesOf } from '../document/lines.js';
import { isLearnedHeading, titleOf } from '../document/outline.js';
import { idOfStamp } from '../ledger/ledger.js';
import { spacedStamp } from '../ledger/stamp-line.js';
import { PIN } from '../markdown/inline.js';
import { stillSays } from '../match/likeness.js';
import { differInCode } from '../match/same-fact.js';

/**
 * The smallest piece that a merge keeps, drops or moves: an entry's own lines with its code, or lines that belong to no
 * entry. Its strings hold one byte a character, so that any bytes come through unchanged.
 */
export interface Unit {
  kind: 'heading' | 'item' | 'text' | 'row' | 'other';
  /** The version of the file that it is in. */
  document: Document;
  entry?: Entry;
  parent?: Unit;
  previous?: Unit;
  /** The blank lines above it. */
  gap: string;
  raw: string;
  /** `raw` without its stamps and its pin. */
  text: string;
  /** Equal for two units that say the same. */
  key: string;
  /** The date that `learn` gave it. */
  date?: string;
  /** Each as `status id`, by id. */
  stamps: ReadonlyMap<string, string>;
  pinned?: boolean;
  /** How many bytes of `text` follow a stamp. Missing where it can bear none. */
  tail?: number;
}

export const SPACED_PIN = ` ${PIN}`;

export const differInCase = (a: Unit, b: Unit): boolean => differInCode(a.entry?.text ?? '', b.entry?.text ?? '');

export const hasSameWords = (a: Unit, b: Unit): boolean => a.key === b.key && !differInCase(a, b);

/** Whether `newer` states another fact than `older`, and is more than a rewording of it. */
export const corrects = (newer: Unit, older: Unit): boolean =>
  differInCase(newer, older) || (newer.key !== older.key && !stillSays(older, newer));

/** The text of the heading or item that says what a unit is about. A title does not, nor does Vant's own heading. */
export function subjectOf({ parent, document }: Unit): string | undefined {
  if (!parent) return undefined;
  const { entry } = parent;
  const saysNothing = !entry || isLearnedHeading(entry) || entry === document.entries[titleOf(document)];
  return saysNothing ? subjectOf(parent) : entry.text;
}

export const rawOf = (lines: Lines, from: number, to: number): string =>
  lines.bytes.toString('latin1', lines.start(from), lines.start(to));

/** Cuts a range of lines into units. With the blank lines at its end, they hold every byte of it. */
export function unitsOf(document: Document, from: number, to: number): Unit[] {
  const { bytes, entries } = document;
  const lines = linesOf(bytes);
  // A paragraph begins where its first line does, and the line is the smaller of the two.
  const entryOn = new Map(entries.map((entry) => [entry.line, entry]));
  const wholeOn = (line: number) => {
    const entry = entryOn.get(line);
    return entry && isLineOfParagraph(entry) ? entries[entry.parent] : entry;
  };
  const starts = startsOfUnits(lines, wholeOn, from, to);

  const units: Unit[] = [];
  const unitOn = new Map<number | undefined, Unit>();
  let section: Unit | undefined;
  let done = from;
  for (const [index, start] of starts.entries()) {
    const end = lines.trimEnd(start, starts[index + 1] ?? to);
    const unit = readUnit(document, entryOn.get(start), start, end);
    const whole = wholeOn(start);
    unit.previous = units.at(-1);
    unit.gap = rawOf(lines, done, start);
    unit.parent = whole ? unitOn.get(entries[whole.parent]?.line) : section;
    if (unit.kind === 'row') unit.parent = tableOf(unit);
    if (unit.kind === 'heading') section = unit;
    units.push(unit);
    unitOn.set(start, unit);
    done = end;
  }
  return units;
}

/** The first line of each entry, and of each run of lines that no entry covers. */
function startsOfUnits(lines: Lines, wholeOn: (line: number) => Entry | undefined, from: number, to: number): number[] {
  const starts: number[] = [];
  let coveredUpTo = from;
  let wasUncovered = false;
  for (let line = from; line < to; line++) {
    const entry = wholeOn(line);
    const uncovered = !entry && line >= coveredUpTo && !lines.isBlank(line);
    if (entry || (uncovered && !wasUncovered)) starts.push(line);
    if (entry) coveredUpTo = Math.max(coveredUpTo, entry.level ? endOfOwnLines(lines, entry) : entry.end);
    wasUncovered = uncovered;
  }
  return starts;
}

/** A row is held by its table's header, which is no entry. */
function tableOf({ gap, previous, parent }: Unit): Unit | undefined {
  if (gap !== '') return parent;
  if (previous?.kind === 'other') return previous;
  return previous?.kind === 'row' ? previous.parent : parent;
}

const KINDS = { heading: 'heading', item: 'item', row: 'row', paragraph: 'text', line: 'text', code: 'text' } as const;
const NO_STAMPS = new Map<string, string>();

function readUnit(document: Document, entry: Entry | undefined, start: number, end: number): Unit {
  const lines = linesOf(document.bytes);
  const raw = rawOf(lines, start, end);
  if (!entry) return { kind: 'other', document, gap: '', raw, text: raw, key: raw.trim(), stamps: NO_STAMPS };
  const pinned = entry.pinned === true && entry.tail !== undefined && raw.includes(SPACED_PIN);
  const unpinned = pinned ? raw.replace(SPACED_PIN, '') : raw;
  const text = (entry.stamps ?? []).reduce((rest, stamp) => rest.replace(spacedStamp(stamp), ''), unpinned);
  const onlyDate = /^[\d-]{10}:$/.test(entry.text);
  return {
    kind: KINDS[entry.kind],
    document,
    entry,
    pinned,
    gap: '',
    raw,
    text,
    key: onlyDate ? keyOf(lines.slice(start + 1, entry.end)) : entry.key + (entry.code ?? ''),
    date: onlyDate ? entry.text.slice(0, -1) : splitDate(entry.text).date,
    stamps: entry.stamps ? new Map(entry.stamps.map((stamp) => [idOfStamp(stamp), stamp])) : NO_STAMPS,
    tail: entry.tail === undefined ? undefined : lines.start(end) - lines.end(entry.textEnd - 1) + entry.tail,
  };
}
