import { remember } from '../../base/memo.js';
import { GAP_STEP } from './gaps.js';
import { lettersOf, patternOf, plainOf, splitLetters, WORD, wordsOf } from './spellings.js';
import { standsApart, wordAround } from './word-edges.js';

// A phrase is known by its plain letters and digits alone. So it is found in any spelling, wrapped over lines, and with
// emphasis or hyphens between its words.

const LONGEST_GAP = 400;
/** A longer word is matched piece by piece, since a regular expression has a limit. */
const PIECE_LETTERS = 30;
/** Subjects and stamps are cut to this length or less. */
const LONGEST_CUT = 200;
const SHORTEST_CUT = 4;

/** Gives what is to stand in the place of a match. */
export type Replacer = (match: string) => string;

export class Phrase {
  /** The same for every spelling. */
  readonly key: string;
  readonly words: string[];
  /** The longer words that it was seen to be a part of. They are no matches. */
  readonly longerWords = new Set<string>();
  private readonly letters: string;
  /** Finds the first piece of the first word. */
  private readonly head: RegExp;
  private readonly pieces: { source: string; isAfterGap: boolean }[] = [];
  private readonly patterns = new Map<string, RegExp>();

  constructor(text: string) {
    this.words = wordsOf(text);
    const plain = this.words.map(plainOf);
    this.key = plain.join(' ');
    this.letters = plain.join('');
    for (const letters of plain.map(splitLetters)) {
      for (let at = 0; at < letters.length; at += PIECE_LETTERS) {
        this.pieces.push({
          source: letters
            .slice(at, at + PIECE_LETTERS)
            .map(patternOf)
            .join(''),
          isAfterGap: at === 0,
        });
      }
    }
    this.head = new RegExp(this.pieces.shift()?.source ?? '', 'giu');
  }

  isIn(text: string): boolean {
    return this.words.length > 0 && this.find(text, 0) !== undefined;
  }

  replace(text: string, replacer: Replacer): string {
    let [replaced, done] = ['', 0];
    for (let found = this.find(text, 0); found; found = this.find(text, done)) {
      replaced += text.slice(done, found[0]) + replacer(text.slice(...found));
      done = found[1];
    }
    return replaced + text.slice(done);
  }

  private find(text: string, from: number): [start: number, end: number] | undefined {
    const { head } = this;
    head.lastIndex = from;
    for (let match = head.exec(text); match; match = head.exec(text)) {
      const [start, end] = [match.index, this.endOfRest(text, head.lastIndex)];
      if (end >= 0 && this.isSpeltAs(text.slice(start, end))) {
        if (standsApart(this.key, text, start, end)) return [start, end];
        // The keys of a ledger or a trailer are nobody's words.
        const [from, to] = wordAround(text, start, end);
        if (!text.startsWith('":', to)) this.longerWords.add(text.slice(from, to));
      }
      head.lastIndex = start + (/^./su.exec(match[0])?.[0].length ?? 1);
    }
    return undefined;
  }

  private isSpeltAs(match: string): boolean {
    return !/[%\\]/.test(match) || lettersOf(match) === this.letters;
  }

  /** Where the pieces after the first end, if they follow at `from`. Otherwise -1. */
  private endOfRest(text: string, from: number): number {
    const after = (pattern: RegExp, at: number) => {
      pattern.lastIndex = at;
      return at >= 0 && pattern.test(text) ? pattern.lastIndex : -1;
    };
    let at = from;
    for (const piece of this.pieces) {
      const pattern = remember(this.patterns, piece.source, () => new RegExp(piece.source, 'iuy'));
      let end = piece.isAfterGap ? -1 : after(pattern, at);
      for (let steps = 0; piece.isAfterGap && end < 0 && at >= 0 && steps < LONGEST_GAP; steps++) {
        at = after(GAP_STEP, at);
        end = after(pattern, at);
      }
      if (end < 0) return -1;
      at = end;
    }
    return at;
  }

  /** Replaces the beginning of the phrase, where a text was cut short in the middle of it and ends in "…". */
  replaceCut(text: string, replacer: Replacer): string {
    const parts = text.split('…');
    return parts.map((part, at) => (at < parts.length - 1 ? this.replaceEnd(part, replacer) : part)).join('…');
  }

  private replaceEnd(text: string, replacer: Replacer): string {
    const from = Math.max(0, text.length - LONGEST_CUT, text.lastIndexOf('\n') + 1);
    for (const { index } of text.slice(from).matchAll(WORD)) {
      const end = text.slice(from + index);
      const letters = lettersOf(end);
      if (letters.length < SHORTEST_CUT) break;
      if (this.letters.startsWith(letters)) return text.slice(0, from + index) + replacer(end);
    }
    return text;
  }
}
