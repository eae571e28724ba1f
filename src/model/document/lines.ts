import { perObject } from '../../base/memo.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';

export const LF = 10;
export const CR = 13;
const SPACE = 32;
const TAB = 9;

/** Replaces the bytes from `from` up to `to`. */
export interface Splice {
  from: number;
  to: number;
  text: string;
}

/** A file's bytes, addressed by line. Edits are splices, so that every other byte stays, UTF-8 or not. */
export class Lines {
  readonly count: number;
  /** The line end that new lines should have. */
  readonly eol: string;
  private readonly starts: number[];

  constructor(readonly bytes: Buffer) {
    const raw = bytes.toString('latin1');
    this.starts = [raw.startsWith('\xef\xbb\xbf') ? 3 : 0];
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(raw)) this.starts.push(lineEnd.lastIndex);
    if (this.starts.at(-1) !== raw.length) this.starts.push(raw.length);
    this.count = this.starts.length - 1;
    this.eol = raw.slice(this.end(0), this.start(1)) || '\n';
  }

  start(line: number): number {
    return this.starts[line] ?? this.bytes.length;
  }

  /** Where the line's text ends, before its line end. */
  end(line: number): number {
    const start = this.start(line);
    let end = this.start(line + 1);
    if (end > start && this.bytes[end - 1] === LF) end--;
    if (end > start && this.bytes[end - 1] === CR) end--;
    return end;
  }

  text(line: number): string {
    return this.bytes.toString('utf8', this.start(line), this.end(line));
  }

  isBlank(line: number): boolean {
    for (let at = this.start(line), end = this.end(line); at < end; at++) {
      if (this.bytes[at] !== SPACE && this.bytes[at] !== TAB) return false;
    }
    return true;
  }

  /** The text of a range of lines, with `\n` for every line end. */
  slice(from: number, to: number): string {
    return this.bytes.toString('utf8', this.start(from), this.start(to)).replace(/\r\n?/g, '\n');
  }

  /** `to`, moved up past any blank lines. */
  trimEnd(from: number, to: number): number {
    let end = to;
    while (end > from && this.isBlank(end - 1)) end--;
    return end;
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.start(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** A splice that puts `lines` in the place of a range of lines. */
  replace(from: number, to: number, lines: readonly string[]): Splice {
    const unended = from === this.count && from > 0 && lines.length > 0 && this.end(from - 1) === this.bytes.length;
    const text = (unended ? this.eol : '') + lines.map((line) => line + this.eol).join('');
    return { from: this.start(from), to: this.start(to), text };
  }

  /** Applies splices that do not overlap. */
  apply(splices: readonly Splice[]): Buffer {
    if (splices.length === 0) return this.bytes;
    const parts: Buffer[] = [];
    let done = 0;
    for (const { from, to, text } of splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
      parts.push(this.bytes.subarray(done, from), Buffer.from(text));
      done = to;
    }
    return Buffer.concat([...parts, this.bytes.subarray(done)]);
  }
}

export const linesOf = perObject((bytes: Buffer) => new Lines(bytes));

/** The indentation and block quote marks that begin a line. */
export const marginOf = (line: string): string => /^[ \t>]*/.exec(withPlainOpenings(line))?.[0] ?? '';
