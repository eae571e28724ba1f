// A phrase may stand in several parts: with markup or with nothing between two words, or with a mark within a word.

export type Span = [start: number, end: number];

/** Soft hyphens and joiners, which come along with a pasted text. */
const INVISIBLE = '[\\u00ad\\u200b-\\u200d\\u2060]|&shy;';
/** What may stand between two letters of a word: emphasis as in `**M**aria`, though not a product as in `4*2`. */
export const WITHIN_WORD = `(?:(?<!\\d)\\*{1,3}|${INVISIBLE})`;

const MARKS = new RegExp(WITHIN_WORD, 'gu');
const IS_MARK = new RegExp(`^${WITHIN_WORD}$`, 'u');
const IS_INVISIBLE = new RegExp(`^(?:${INVISIBLE})?$`, 'u');

/** Makes the last part reach over the letters from `start` to `end`. Each mark among them begins a new part. */
export function growParts(parts: Span[], text: string, start: number, end: number): void {
  for (const { 0: mark, index } of text.slice(start, end).matchAll(MARKS)) {
    (parts.at(-1) as Span)[1] = start + index;
    parts.push([start + index + mark.length, end]);
  }
  (parts.at(-1) as Span)[1] = end;
}

const between = (text: string, before: Span, after: Span) => text.slice(before[1], after[0]);

/** The words of the parts, without what stands between the parts. */
export function joinParts(text: string, parts: readonly Span[]): string {
  const spaced = parts.map((part, at) => {
    const before = parts[at - 1];
    return (!before || IS_MARK.test(between(text, before, part)) ? '' : ' ') + text.slice(...part);
  });
  return spaced.join('');
}

/** The parts as a reader sees them, to whom two with nothing visible between them are one. */
export function visibleParts(text: string, parts: readonly Span[]): Span[] {
  const visible: Span[] = [];
  for (const part of parts) {
    const last = visible.at(-1);
    if (last && IS_INVISIBLE.test(between(text, last, part))) last[1] = part[1];
    else visible.push([...part]);
  }
  return visible;
}
