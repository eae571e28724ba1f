import { groupBy, once } from '../../base/memo.js';
import { normalized } from '../../base/text.js';
import { decodeEntity } from '../markdown/tokens.js';

// The ways in which one word is written: in either case, with or without accents, and escaped as in JSON, HTML or a URL.

export const LETTER = '\\p{L}\\p{N}\\p{M}';
export const WORD = new RegExp(`[${LETTER}]+`, 'gu');
const ENTITY = '&(?:[a-z]{2,8}|#\\d{2,5}|#x[\\da-f]{2,4});';
const GAP_ENTITY = '&(?:amp|nbsp|quot|apos|[lr][sd]quo|[nm]dash|#\\d{2,5}|#x[\\da-f]{2,4});';
export const ESCAPED_GAP = `\\\\[nrt]|%2[\\da-f]|${GAP_ENTITY}|\\\\u00[02][\\da-f]`;

/** Letters beyond ASCII, as a URL spells them. Any other run of escapes is left as it is. */
function decodedLetters(escapes: string): string {
  const decoded = Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();
  return decoded.match(WORD)?.[0] === decoded ? decoded : escapes;
}

const unescaped = (text: string) =>
  text
    .replace(/(?:%[89a-f][\da-f])+/gi, decodedLetters)
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(new RegExp(ENTITY, 'gi'), decodeEntity)
    .replace(new RegExp(ESCAPED_GAP, 'gi'), ' ');

export const wordsOf = (text: string): string[] => normalized(unescaped(text), 'NFC').match(WORD) ?? [];

/** Only Latin and Greek letters are the same letters without their marks. */
const ACCENTS = /(?<=[a-zα-ωøłđðıæœ])[\u0300-\u036f]+/g;
/** The letters that Unicode does not take apart. */
const PLAIN: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i', ς: 'σ', ß: 'ss', æ: 'ae', œ: 'oe' };

/** In lower case, and without accents. */
export const plainOf = (word: string): string =>
  normalized(normalized(word.toLowerCase(), 'NFD').replace(ACCENTS, ''), 'NFC').replace(
    /[^\0-\x7f]/g,
    (char) => PLAIN[char] ?? char,
  );

export const lettersOf = (text: string): string => wordsOf(text).map(plainOf).join('');

/** The letters of a plain word. Two that may be written as one stay together. */
export const splitLetters = (plain: string): string[] => plain.match(/ss|ae|oe|./gsu) ?? [];

/** By a plain letter, those of the Latin and Greek blocks that come to it. */
const accented = once(() => {
  const range = (from: number, to: number) =>
    Array.from({ length: to - from }, (_, at) => String.fromCharCode(from + at));
  return groupBy([...range(0xc0, 0x250), ...range(0x386, 0x3cf), ...range(0x1e00, 0x2000)], plainOf);
});

/** Any one character beyond ASCII, escaped. To list those that fit would make a pattern too large. */
const ANY_ESCAPED = `%[c-e][\\da-f](?:%[89ab][\\da-f]){1,2}|\\\\u(?!00[0-7])[\\da-f]{4}|${ENTITY}`;
const ANY_ACCENTS = '(?:[\\u0300-\\u036f]|%cc%[\\da-f]{2}|\\\\u03[0-6][\\da-f])*';

/** A pattern for the flags `iu`. It fits other escaped letters too, so check a match that has any with `lettersOf`. */
export function patternOf(letter: string): string {
  const others = accented().get(letter)?.join('');
  if (!others) return exactPatternOf(letter);
  const [first, second] = letter;
  if (!second) return `(?:[${letter}${others}]|${ANY_ESCAPED})${ANY_ACCENTS}`;
  return `(?:${patternOf(first as string)}${patternOf(second)}|(?:[${others}]|${ANY_ESCAPED})${ANY_ACCENTS})`;
}

function exactPatternOf(char: string): string {
  if (char < '\x80') return char;
  const cases = [char, char.toLowerCase(), char.toUpperCase()].filter((one) => [...one].length === 1);
  const asJson = (one: string) =>
    one.replace(/./gs, (unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const inUrl = cases.flatMap((one) => [one, one.normalize('NFD')]).map(encodeURIComponent);
  return `(?:${[...new Set([char, char.normalize('NFD'), ...cases.map(asJson), ...inUrl])].join('|')})`;
}
