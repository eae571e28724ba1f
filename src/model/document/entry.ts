import type { Lines } from './lines.js';

/** What a person would point at in a file. Line numbers count from 0, and ranges leave out their end. */
export interface Entry {
  /** A `line` is one line of a longer paragraph, or of a file that is not markdown. `code` has no entry above it. */
  kind: 'heading' | 'item' | 'paragraph' | 'line' | 'row' | 'code';
  /** Its own text: no bullet, children or comments. */
  text: string;
  /** `keyOf(text)`. */
  key: string;
  line: number;
  /** Where its own text ends. */
  textEnd: number;
  /** Where all that a mark on it covers ends: children, section, code. */
  end: number;
  /** The index of the entry that holds it, or -1. */
  parent: number;
  /** How many bytes of its last line follow a stamp. Missing where a comment would change how the file renders. */
  tail?: number;
  /** The stamps in its text, each as `status id`. */
  stamps?: string[];
  /** Set where its text has the comment `<!-- pinned -->`. */
  pinned?: true;
  /** Of a heading: 1 to 6. */
  level?: number;
  /** Of an item: `-`, `*`, `3.` and so on. */
  bullet?: string;
  /** Of a row: the table's header. */
  header?: string;
  /** The fenced code that belongs to it. */
  code?: string;
  /** Set where parsing may begin on its line, and give the same entries as from the top of the file. */
  anchor?: true;
}

/** The headings above an entry, outermost first. */
export function headingsOf(entries: readonly Entry[], entry: Entry): string[] {
  const headings: string[] = [];
  for (let above = entries[entry.parent]; above; above = entries[above.parent]) {
    if (above.kind === 'heading') headings.unshift(above.text);
  }
  return headings;
}

/** Whether the entry only repeats a part of its paragraph. */
export const isLineOfParagraph = (entry: Entry): boolean => entry.kind === 'line' && entry.parent >= 0;

/** The day in UTC, as `learn` writes it. */
export const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Splits off the date that `learn` puts before an entry. */
export function splitDate(text: string): { date?: string; text: string } {
  const dated = /^(\d{4}-\d\d-\d\d): (?=\S)/.exec(text);
  return dated ? { date: dated[1], text: text.slice(dated[0].length) } : { text };
}

export const firstDate = (text: string): string | undefined => /\d{4}-\d\d-\d\d/.exec(text)?.[0];

/** The line after an entry's own text. A heading that is underlined has that line too. */
export const endOfOwnLines = (lines: Lines, { level, line, textEnd }: Entry): number =>
  textEnd + (level && !/^ *#/.test(lines.text(line)) ? 1 : 0);

/** A bar that parts two cells, and so is not escaped. */
export const CELL_BAR = /(?<!\\)\|/g;

/** The cells of a table's row or header. */
export const cellsOf = (row: string): string[] => row.split(CELL_BAR).map((cell) => cell.trim());

/** A row that stands without its table: each cell after the name of its column. */
export function labelled(row: string, header: string): string {
  const names = cellsOf(header);
  return cellsOf(row)
    .map((cell, column) => (cell && names[column] ? `${names[column]}: ${cell}` : cell))
    .filter(Boolean)
    .join('; ');
}
