import { once } from '../../base/memo.js';
import { normalized, oneLine } from '../../base/text.js';

const STARS = /(?<![\w/*])(\*{1,3})(?=[^\s*])([^*]*[^\s*])\1/g;
const UNDERSCORES = /(?<!\w)(_{1,3})(?=[^\s_])((?:[^_]|\B_\B)*?[^\s_])\1(?!\w)/g;
const MARKER = /(?:[-*+•]|\d{1,9}[.)]|#{1,6}|\[[ x]\]) /;
/** With any time of day, brackets around it, and punctuation after it. */
const DATE = /[[(]?\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d[\d:.+z-]*)?[\])]?(?:[:,.]| [-–—:])?(?: |$)/;
const LEAD = new RegExp(`^(?:${MARKER.source}|${DATE.source}){1,8}`);
const MAY_HAVE_MARKUP = /[^ -~]|[<`*_|]| {2}/;
/** What `learn` puts before a text. It goes first, so that a learned entry has exactly the key of its text. */
const DATED = /^(?:(?:[-*+] )?\d{4}-\d\d-\d\d:\s+(?=\S)){1,8}/;
const STAMP = /(?<=\S) <!-- (?:(?:resolved|deprecated|rejected) [0-9a-f]{6}|pinned) -->/g;

/**
 * The form in which two texts are compared. It ignores letter case, runs of space, Unicode normal form, the style of
 * quotes, emphasis, a stamp, a table's outer pipes, and a leading bullet, checkbox or date.
 */
export function keyOf(given: string): string {
  const text = given.trim().replace(DATED, '');
  const plain = MAY_HAVE_MARKUP.test(text) ? withoutMarkup(text) : text.toLowerCase();
  const key = plain.replace(LEAD, '') || plain.replace(/^[-*+] /, '');
  // A text that is all markup has only that to be known by.
  return key || oneLine(text);
}

export const withoutStamps = (text: string): string => text.replace(STAMP, '');

/** `withoutStamps`, but a pin stays. */
export const withoutMarkStamps = (text: string): string =>
  text.replace(STAMP, (stamp) => (stamp.includes('pinned') ? stamp : ''));

/** Takes out only these stamps, each given as its status and id. */
export const withoutThoseStamps = (text: string, stamps: ReadonlySet<string>): string =>
  stamps.size === 0 ? text : text.replace(STAMP, (comment) => (stamps.has(comment.slice(6, -4)) ? '' : comment));

/** When a learned text opens with a list, a heading or code, the item's own text is only its date. */
export const isOnlyDate = (key: string): boolean => /^\d{4}-\d\d-\d\d:?$/.test(key);

const withoutMarkup = (text: string) =>
  normalized(text, 'NFKC')
    .toLowerCase()
    .replace(STAMP, '')
    .replace(/[`\u200b\ufeff]/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(STARS, '$2')
    // Again, for emphasis that was around other emphasis.
    .replace(STARS, '$2')
    .replace(UNDERSCORES, '$2')
    .replace(/\\?\|/g, ' | ')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^\| (.+) \|$/, '$1');

/** Whether `part` is whole words of `key`: `ship v1` is in neither `ship v10` nor `ship v1.5`. */
export function hasWords(key: string, part: string): boolean {
  for (let at = key.indexOf(part); at >= 0; at = key.indexOf(part, at + 1)) {
    if (!splitsWord(key, at) && !splitsWord(key, at + part.length)) return true;
  }
  return false;
}

function splitsWord(text: string, at: number): boolean {
  const [before = '', left = '', right = '', after = ''] = [text[at - 2], text[at - 1], text[at], text[at + 1]];
  const joins = (a: string, joint: string, b: string) =>
    /^\d[.,]\d$/.test(a + joint + b) || (joint === "'" && isWordChar(a) && isWordChar(b));
  return (isWordChar(left) && isWordChar(right)) || joins(before, left, right) || joins(left, right, after);
}

/** Scripts that put no spaces between words, so that a word may end after any character. */
export const UNSPACED = '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff';
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`);

const isWordChar = (char: string): boolean =>
  char < '\x80' ? /\w/.test(char) : !IS_UNSPACED.test(char) && /[\p{L}\p{N}\p{M}]/u.test(char);

const WORD = once(
  () => new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}\\u{10000}-\\u{10ffff}])[\\p{L}\\p{N}\\p{M}_])+`, 'gu'),
);

/** Where `hasWords(key, part)` holds, each word of `part` is a word of `key`. ASCII spares Unicode's slow classes. */
export const wordsIn = (key: string): string[] => key.match(/[^ -~]/.test(key) ? WORD() : /\w+/g) ?? [];
