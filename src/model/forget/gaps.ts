import { ESCAPED_GAP, LETTER } from './spellings.js';

// A gap is what stands between two words of a phrase.

/** One character of a gap, or one escape. */
export const GAP_STEP = new RegExp(`${ESCAPED_GAP}|[^${LETTER}]`, 'iuy');
/** What has letters that are no words of the text: a link's address or label, a footnote's mark, a comment or a tag. */
const MARKUP = [
  /\]\((?:[^()\n]|\([^()\n]{0,200}\)){1,2000}\)/,
  /(?:\]\[|\[\^)[^[\]\n]{1,100}\]/,
  /<!--[^\n]{0,400}?-->/,
  /<\/?[a-z][^<>\n]{0,400}>/,
].map(({ source }) => source);
const BESIDE_MARKUP = /(?:[ \u00a0*_`~[]|&nbsp;){0,8}(?:\r?\n[ \t]{0,12}[*_`~[]{0,4})?/.source;
/** A gap with such markup in it, as in `[Ann](https://example.com) Lee`. */
export const MARKUP_GAP = new RegExp(`(?:${BESIDE_MARKUP}(?:${MARKUP.join('|')})){1,6}${BESIDE_MARKUP}`, 'iy');
const GAP = new RegExp(`(?:${GAP_STEP.source})+`, 'giu');
/** A gap that is a part of the file's structure: it parts list items, paragraphs, cells, or a key from its value. */
const STRUCTURE = /\n[ \t>]*[-*+#|\r\n]|(?<!\\)["|]|:\s/;
/** What opens or closes emphasis, code, a link or an aside. */
const DELIMITER = /\*\*?|__?|~~|`+|[[\]()]/g;
const JOINS_WORDS = /^(?:_+|\*)$/;
const OPENERS: Record<string, string> = { ']': '[', ')': '(' };

/**
 * What is to stand in the place of a match, so that the text around it keeps its form: `marker`, and any gaps that part
 * things, or that open or close something which reaches beyond the match.
 */
export function keepingStructure(match: string, marker: string): string {
  const gaps: string[] = match.match(GAP) ?? [];
  const unpaired = unpairedIn(gaps);
  const kept = gaps.flatMap((gap, at) => {
    if (STRUCTURE.test(gap)) return gap;
    const own = unpaired.filter((one) => one.gap === at);
    if (own.length === 0) return [];
    return gap.replace(DELIMITER, (text, index) => (own.some((one) => one.index === index) ? text : ''));
  });
  return marker + kept.map((gap) => gap + marker).join('');
}

/** The delimiters whose other half is not in these gaps, each with its gap and its place in that. */
function unpairedIn(gaps: string[]) {
  const unpaired: { text: string; gap: number; index: number }[] = [];
  for (const [at, gap] of gaps.entries()) {
    if (STRUCTURE.test(gap) || JOINS_WORDS.test(gap)) continue;
    for (const { 0: text, index } of gap.matchAll(DELIMITER)) {
      const opener = '[('.includes(text) ? -1 : unpaired.findLastIndex((one) => one.text === (OPENERS[text] ?? text));
      if (opener >= 0) unpaired.splice(opener, 1);
      else unpaired.push({ text, gap: at, index });
    }
  }
  return unpaired;
}
