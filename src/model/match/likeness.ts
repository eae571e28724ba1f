import { perObject } from '../../base/memo.js';
import { UNSPACED } from '../document/key.js';
import { stopWords } from '../search/word-lists.js';
import { editDistance, numbersOf, sameNumbers, typosBetween } from './typos.js';

// Every measure of how alike two texts are; `typos.ts` compares single words. Each takes texts in the form that `keyOf` gives.

/** An entry, or anything else that has a text's key. */
export interface Keyed {
  key: string;
}

/** A point or a comma between two digits is part of a number, and splits no word. */
const WORD = new RegExp(`[${UNSPACED}]|(?:[^\\s.,;:!?()[\\]|"${UNSPACED}]|(?<=\\d)[.,](?=\\d))+`, 'g');
const wordsOf = perObject(({ key }: Keyed): string[] => key.match(WORD) ?? []);
const distinctWordsOf = perObject((text: Keyed) => new Set(wordsOf(text)));

/** The first four letters of a word stand for all its forms. A name or a number stays whole. */
const stemOf = (word: string) => (/^\p{L}+$/u.test(word) ? word.slice(0, 4) : word);
const stemsOf = perObject((text: Keyed) => new Set(wordsOf(text).map(stemOf)));

/** The stems of the words that say what a text is about, as "the" and "of" do not. */
const topicsOf = perObject(
  (text: Keyed) => new Set(wordsOf(text).flatMap((word) => (stopWords().has(word) ? [] : stemOf(word)))),
);

function countInCommon(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared;
}

/** From 0, where two sets share nothing, to 1, where they are equal. */
export const shareInCommon = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  (2 * countInCommon(a, b)) / (a.size + b.size || 1);

/** `shareInCommon`, where the larger set loses nothing by its size. */
export const shareOfSmaller = (a: ReadonlySet<string>, b: ReadonlySet<string>): number =>
  countInCommon(a, b) / (Math.min(a.size, b.size) || 1);

/** The share of their words that two texts have in common. */
export const likeness = (a: Keyed, b: Keyed): number => shareInCommon(distinctWordsOf(a), distinctWordsOf(b));

/** `likeness`, where one text is the other with words added or their endings changed; and otherwise 0. */
export function likenessByExtension(a: Keyed, b: Keyed): number {
  const [first, second] = [stemsOf(a), stemsOf(b)];
  return countInCommon(first, second) === Math.min(first.size, second.size) ? shareInCommon(first, second) : 0;
}

/** How much of what `wanted` is about is found in `text`, from 0 to 1. A long text loses nothing by its length. */
export const shareFoundIn = (text: Keyed, wanted: Keyed): number =>
  countInCommon(topicsOf(wanted), topicsOf(text)) / (topicsOf(wanted).size || 1);

/** Whether `wanted` is likely to be `text` in other words. A number that `text` lacks makes it another fact. */
export function isParaphrase(text: Keyed, wanted: Keyed): boolean {
  if (countInCommon(topicsOf(wanted), topicsOf(text)) < 2) return false;
  const numbers = numbersOf(text.key);
  const sharesMost = shareOfSmaller(topicsOf(text), topicsOf(wanted)) >= 0.6;
  return sharesMost && numbersOf(wanted.key).every((number) => numbers.includes(number));
}

/** Whether `text` holds the words of `wanted`, but for a typo or two. Numbers must agree. */
export function holdsWithTypos(text: Keyed, wanted: Keyed): boolean {
  const [own, words] = [wordsOf(text), wordsOf(wanted)];
  const joined = words.join('');
  if (joined !== '' && own.join('') === joined) return sameNumbers(text.key, wanted.key);
  // One short word differs by a letter from too many others to be called a typo inside a longer entry.
  if (words.length === 0 || (joined.length < 6 && own.length !== words.length)) return false;
  const allowed = joined.length < 12 ? 1 : 2;
  for (let start = 0; start + words.length <= own.length; start++) {
    let typos = 0;
    for (let at = 0; at < words.length && typos <= allowed; at++) {
      typos += typosBetween(words[at] ?? '', own[start + at] ?? '');
    }
    if (typos <= allowed) return true;
  }
  return false;
}

/** Words that turn a statement round, or set it against another. */
const NEGATION =
  /^(?:no|not|non|never|none|nor|neither|nothing|nobody|cannot|dont|\w+n't|without|avoid|stop|stopped|instead|rather|except|unless|formerly|previously|[不没沒无無别別非未])$/;
const negationsOf = (text: Keyed) => wordsOf(text).filter((word) => NEGATION.test(word)).length;

const withoutEnding = (word: string) => word.replace(/(?<=\p{L}{3})(?:ing|ness|ed|es|ly|s|e)$/u, '');

/** One letter parts too many short words, such as npm and pnpm, so in those only two swapped letters are a typo. */
function isFormOf(a: string, b: string): boolean {
  if (withoutEnding(a) === withoutEnding(b)) return true;
  if (!/^\p{L}{3,}$/u.test(a) || !/^\p{L}{3,}$/u.test(b) || editDistance(a, b, 1) > 1) return false;
  const letters = (word: string) => [...word].sort().join('');
  return letters(a) === letters(b) || (Math.max(a.length, b.length) > 5 && a[0] === b[0]);
}

/**
 * Whether `newer` still says what `older` did. It has the same words in the same order, but for typos, endings, articles
 * and added words, and it has the same numbers and negations.
 */
export function stillSays(older: Keyed, newer: Keyed): boolean {
  if (!sameNumbers(older.key, newer.key) || negationsOf(older) !== negationsOf(newer)) return false;
  const wanted = wordsOf(older).filter((word) => !/^(?:a|an|the)$/.test(word));
  let found = 0;
  for (const word of wordsOf(newer)) if (found < wanted.length && isFormOf(wanted[found] as string, word)) found++;
  return found === wanted.length && (found > 0 || older.key === newer.key);
}

/**
 * The share of their weight that two sets of terms have in common, from 0 to 1. With a `lean` above a half, what `b`
 * alone has counts for less, so that a long text still matches a short one that it holds.
 */
export function weightedLikeness(
  a: ReadonlySet<string>,
  b: ReadonlySet<string>,
  weigh: (term: string) => number,
  lean = 0.5,
): number {
  let [shared, inA, inB] = [0, 0, 0];
  for (const term of a) {
    inA += weigh(term);
    if (b.has(term)) shared += weigh(term);
  }
  for (const term of b) inB += weigh(term);
  return shared && Math.min(1, shared / (inA ** lean * inB ** (1 - lean)));
}

/** A text with the terms that say what it is about, in order. */
export interface Termed extends Keyed {
  specifics: string[];
}

const termSetOf = perObject(({ specifics }: Termed) => new Set(specifics));
const OPPOSITES = ['before after', 'above below', 'on off', 'to from', 'more less', 'first last', 'up down'];

/** Whether one text has all that the other says and little more, with nothing to turn it round. */
export function areDuplicates(a: Termed, b: Termed): boolean {
  const [first, second] = [termSetOf(a), termSetOf(b)];
  if (shareOfSmaller(first, second) < 1 || shareInCommon(first, second) < 0.75) return false;
  if (!sameNumbers(a.key, b.key) || negationsOf(a) !== negationsOf(b)) return false;
  const onlyIn = (text: Keyed, other: Keyed, word = '') =>
    distinctWordsOf(text).has(word) && !distinctWordsOf(other).has(word);
  const isTurned = OPPOSITES.map((pair) => pair.split(' ')).some(
    ([one, other]) => (onlyIn(a, b, one) && onlyIn(b, a, other)) || (onlyIn(a, b, other) && onlyIn(b, a, one)),
  );
  // "Tabs over spaces" has the words of "spaces over tabs".
  const inOrder = ({ specifics }: Termed) => specifics.filter((term) => first.has(term) && second.has(term)).join();
  const compares = /\b(?:over|than|instead|not|from)\b/.test(a.key);
  return !isTurned && (!compares || inOrder(a) === inOrder(b));
}

/** The places at which two texts differ, where they are one sentence with other words put in. Each is a word's index. */
function slotsOf(a: Keyed, b: Keyed): number[] {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  if (first.length !== second.length) return [];
  const differing = [...first.keys()].filter(
    (at) => first[at] !== second[at] && ![first[at], second[at]].every((word = '') => stopWords().has(word)),
  );
  return differing.length > first.length / 2 ? [] : differing.filter((at) => !differing.includes(at - 1));
}

export const fillOneTemplate = (a: Keyed, b: Keyed): boolean => slotsOf(a, b).length > 0;

/** A number that names a thing, and measures nothing: `#12`, `PROJ-12`, `step 2`, `note 7:`. */
const LABEL =
  /(?:#|\b(?:id|pr|issue|ticket|bug|task|step|phase|part|item|note|fact|entry|lesson|rule|day|week|sprint|session|number|no\.) #?|\b[a-z]{2,}-(?=\d+\b))\d+|^\S+ \d+(?=:)/g;
const labelsOf = ({ key }: Keyed) => key.match(LABEL)?.join() ?? '';

/** A subject is among a sentence's first words. */
const SUBJECT_WORDS = 3;

/**
 * Whether two texts say the same kind of thing about different subjects, as "staging is on port 81" and "production is
 * on port 82" do. An update keeps its subject, and changes what is said of it.
 */
export function areSiblings(a: Keyed, b: Keyed): boolean {
  if (labelsOf(a) && labelsOf(b) && labelsOf(a) !== labelsOf(b)) return true;
  const [first = Infinity, ...others] = slotsOf(a, b);
  return first < SUBJECT_WORDS && others.length > 0;
}
