import { stem } from 'porter2';
import { once, remember } from '../../base/memo.js';
import { normalized } from '../../base/text.js';
import { UNSPACED } from '../document/key.js';
import { plainForms, stopWords } from './word-lists.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const RUSSIAN_ENDING =
  /(?<=[а-я]{3})(?:иями|ями|ами|ием|иях|ого|его|ому|ему|ыми|ими|ать|ять|ить|ует|уют|ией|[аяеи]я|[оеиы][йем]|[ыиая]х|[ое]в|[ая]м|[уюи]ю|ии|[еиюуая]т|[аеиоуыьюяй])(?:ся|сь)?$/;

/** Korean has spaces, but joins its particles to a word. So it too is found by its pairs of characters. */
const PAIRED = `${UNSPACED}\\uac00-\\ud7a3`;
/** The signs that are part of a name such as C#, F# or C++. */
const SIGNS = String.raw`(?:(?<=\b[A-Za-z])#(?!\w)|(?<=[A-Za-z])\+\+(?!\+))?`;
const ASCII_WORD = new RegExp(`[A-Za-z0-9]+${SIGNS}`, 'g');
const anyWord = once(() => new RegExp(`[${PAIRED}]+|(?:(?![${PAIRED}])[\\p{L}\\p{N}\\p{M}])+${SIGNS}`, 'gu'));
const unspaced = once(() => new RegExp(`^[${PAIRED}]`));
/** Arabic's article, with any particle before it. */
const ARABIC_ARTICLE = /^(?:[وفبك]?ال|لل)(?=..)/;

/** The words of a text, in their own letter case. `NODE_OPTIONS` is two, and a date also gives its month's name. */
function wordsOf(text: string): string[] {
  const dated = text.replace(
    /\b(\d{4})-(0[1-9]|1[0-2])-0?(\d\d?)/g,
    (_, year, month, day) => `${day} ${MONTHS[month - 1]} ${year}`,
  );
  // Most text is ASCII, and is spared the cost of compiling Unicode's classes.
  if (!/[^ -~\s‘-‟–—…→]/.test(dated)) return dated.match(ASCII_WORD) ?? [];
  const unaccented = normalized(dated, 'NFKD').replace(/(?<=[A-Za-zеЕ])[\u0300-\u036f]+/g, '');
  return normalized(unaccented, 'NFC').match(anyWord()) ?? [];
}

const stems = new Map<string, string>();

function stemOf(word: string): string {
  const lower = word.toLowerCase();
  if (lower.length > 40) return lower.slice(0, 40);
  if (/^[a-z]+$/.test(lower)) return stem(plainForms().get(lower) ?? lower);
  return lower < '\u0400' ? lower : lower.replace(RUSSIAN_ENDING, '').replace(ARABIC_ARTICLE, '');
}

/** Text without spaces is found by its pairs of characters. */
function pairsOf(word: string, singles: boolean): string {
  const pairs = [...word].slice(1).map((char, index) => word[index] + char);
  return (singles || word.length === 1 ? [...pairs, ...word] : pairs).join(' ');
}

/** `readFileSync` is found whole and by its parts. The plural of an acronym or a number, such as JWTs or 502s, is one word. */
function stemsOf(word: string): string {
  if (/^.[a-z]+$/.test(word)) return stemOf(word);
  const parts = word.replace(/(?<=^[A-Z0-9]{2,})s$/, '').split(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/);
  return (parts.length > 1 ? [word, ...parts] : parts).map(stemOf).join(' ');
}

function termsOfWord(word: string, singles: boolean): string {
  const known = stems.get(word);
  if (known !== undefined) return known;
  if (word > '\u0e00' && unspaced().test(word)) return pairsOf(word, singles);
  if (stems.size > 100_000) stems.clear();
  const terms = stemsOf(word);
  stems.set(word, terms);
  return terms;
}

/** The terms of a text, each followed by a space. */
export function termsOf(text: string): string {
  const terms = wordsOf(text);
  for (let at = 0; at < terms.length; at++) terms[at] = termsOfWord(terms[at] as string, true);
  terms.push('');
  return terms.join(' ');
}

const MOST_QUERY_TERMS = 64;

/** The terms of a query, in order, less the words that any question has, unless it has no others. */
export function queryTerms(query: string): string[] {
  const all = wordsOf(query);
  const telling = all.filter((word) => !stopWords().has(word.toLowerCase()));
  const terms = (telling.length > 0 ? telling : all).flatMap((word) => termsOfWord(word, false).split(' '));
  const kept = terms.filter((term) => term < '\u0e00' || !stopWords().has(term));
  return [...new Set(kept.length > 0 ? kept : terms)].slice(0, MOST_QUERY_TERMS);
}

/** For each term of a query, those that its word makes with a neighbour: people write both "roll back" and "rollback". */
export function joinedTerms(query: string): Map<string, string[]> {
  const joined = new Map<string, string[]>();
  const words = wordsOf(query).slice(0, MOST_QUERY_TERMS);
  words.forEach((second, at) => {
    const first = words[at - 1];
    if (!first || !/^[a-z]{4,}$/i.test(first + second) || [first, second].some((word) => word.length < 2)) return;
    for (const term of [first, second].map(stemOf))
      remember(joined, term, (): string[] => []).push(stemOf(first + second));
  });
  return joined;
}
