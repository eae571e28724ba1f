import { remember } from '../../base/memo.js';
import { GAP_STEP, MARKUP_GAP } from './gaps.js';
import { growParts, joinParts, type Span, visibleParts, WITHIN_WORD } from './parts.js';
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
/** A name of up to this many words is also written as one, as in `AcmeCorp`. */
const JOINED_WORDS = 3;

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
        const patterns = letters.slice(at, at + PIECE_LETTERS).map(patternOf);
        const isAfterGap = at === 0;
        this.pieces.push({ source: (isAfterGap ? patterns : ['', ...patterns]).join(`${WITHIN_WORD}?`), isAfterGap });
      }
    }
    this.head = new RegExp(this.pieces.shift()?.source ?? '', 'giu');
  }

  isIn(text: string): boolean {
    return this.words.length > 0 && this.find(text, 0) !== undefined;
  }

  /** `replacer` is given each part of a match. `onMatch` is given all of it, with where its parts lie in that. */
  replace(text: string, replacer: Replacer, onMatch: (match: string, parts: Span[]) => void): string {
    let [replaced, done] = ['', 0];
    for (let found = this.find(text, 0); found; found = this.find(text, done)) {
      const [first] = found[0] as Span;
      onMatch(
        text.slice(first, found.at(-1)?.[1]),
        found.map(([start, end]) => [start - first, end - first]),
      );
      for (const [start, end] of visibleParts(text, found)) {
        replaced += text.slice(done, start) + replacer(text.slice(start, end));
        done = end;
      }
    }
    return replaced + text.slice(done);
  }

  /** The parts of the next match. */
  private find(text: string, from: number): Span[] | undefined {
    const { head } = this;
    head.lastIndex = from;
    for (let match = head.exec(text); match; match = head.exec(text)) {
      const spans = this.withRest(text, [match.index, head.lastIndex]);
      const [start, end = 0] = [match.index, spans?.at(-1)?.[1]];
      if (spans && this.isSpeltAs(joinParts(text, spans))) {
        if (standsApart(this.key, text, start, end)) return spans;
        // The keys of a ledger or a trailer are nobody's words.
        const [from, to] = wordAround(text, start, end);
        if (!text.startsWith('":', to)) this.longerWords.add(text.slice(from, to));
      }
      head.lastIndex = start + (/^./su.exec(match[0])?.[0].length ?? 1);
    }
    return undefined;
  }

  private isSpeltAs(match: string): boolean {
    return !/[%\\&]/.test(match) || lettersOf(match) === this.letters;
  }

  /** The first piece's span, grown by the other pieces if they all follow it. */
  private withRest(text: string, first: Span): Span[] | undefined {
    const after = (pattern: RegExp, at: number) => {
      pattern.lastIndex = at;
      return at >= 0 && pattern.test(text) ? pattern.lastIndex : -1;
    };
    const spans = [first];
    growParts(spans, text, ...first);
    for (const piece of this.pieces) {
      const pattern = remember(this.patterns, piece.source, () => new RegExp(piece.source, 'iuy'));
      const last = spans.at(-1) as Span;
      let at = last[1];
      let end = piece.isAfterGap ? -1 : after(pattern, at);
      for (let steps = 0; piece.isAfterGap && end < 0 && at >= 0 && steps < LONGEST_GAP; steps++) {
        at = after(GAP_STEP, at);
        end = after(pattern, at);
      }
      if (end >= 0) {
        growParts(spans, text, at, end);
        continue;
      }
      if (!piece.isAfterGap) return undefined;
      const isJoined = this.words.length <= JOINED_WORDS && after(pattern, last[1]) >= 0;
      const start = isJoined ? last[1] : after(MARKUP_GAP, last[1]);
      end = after(pattern, start);
      if (end < 0) return undefined;
      spans.push([start, end]);
      growParts(spans, text, start, end);
    }
    return spans;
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
