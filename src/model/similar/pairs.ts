import { groupBy, remember } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import { areDuplicates, areSiblings, fillOneTemplate } from '../match/likeness.js';
import { differInCode } from '../match/same-fact.js';
import { likenessByChance } from './gist.js';
import { type Neighbours, neighboursAmong } from './neighbours.js';
import { mayBeAboutOneThing, type Note } from './notes.js';
import { generalTerms } from './vocabulary.js';

// Which entries say much the same. A doubt is shown in every briefing, so this asks for more than `learn` does.

/** How alike two notes must be: in general, where they share just one topic, and where the newer tells of a change. */
const LEAST = { plain: 0.58, oneTopic: 0.8, changed: 0.38 };
/** A note with more partners than this is one of a series: made from one template, or alike in any way. */
const MOST_PARTNERS = { template: 2, any: 4 };
/** A pair counts only if it is nearly as alike as the best pair of each of its notes. */
const SHARE_OF_BEST = 0.75;
/** Two groups are joined if this many of each are all duplicates of each other. */
const SAMPLE = 4;

export interface Pair {
  a: Note;
  b: Note;
  /** Set where the pair is alike enough only if the newer one is the one that tells of a change. */
  needsChange: boolean;
  isDuplicate: boolean;
}

export interface Alike {
  pairs: Pair[];
  /** Near-duplicates. */
  groups: Note[][];
}

/** The pairs that are alike enough, and of which one stands at `from` or later. */
export function closeAmong(notes: Note[], from = 0, progress?: Progress): Neighbours[] {
  if (from === notes.length) return [];
  const leastIfChanged = Math.max(LEAST.changed, likenessByChance(notes.length) + 0.05);
  return neighboursAmong(notes, leastIfChanged, from, progress).filter(
    (pair) =>
      (isAlikeAsItIs(pair) || pair.a.tellsOfChange || pair.b.tellsOfChange) && mayBeAboutOneThing(pair.a, pair.b),
  );
}

function isAlikeAsItIs({ a, b, likeness }: Neighbours): boolean {
  const shared = [...a.topics].filter((topic) => b.topics.has(topic) && !generalTerms().has(topic));
  return likeness >= (shared.length > 1 ? LEAST.plain : LEAST.oneTopic);
}

/** Groups the duplicates among close pairs, and leaves out the pairs that only belong to a series. */
export function sortOut(close: Neighbours[]): Alike {
  const groupOf = groupDuplicates(close);
  const isDuplicate = ({ a, b }: Neighbours) => groupOf(a) === groupOf(b);
  const rivals = close.filter((pair) => !isDuplicate(pair));

  const strong = strongest(rivals);
  const series = new Set([
    ...crowded([...strong], groupOf, MOST_PARTNERS.any),
    ...crowded(
      rivals.filter(({ a, b }) => fillOneTemplate(a, b)),
      groupOf,
      MOST_PARTNERS.template,
    ),
  ]);
  const pairs = close
    .filter((pair) => isDuplicate(pair) || strong.has(pair))
    .filter((pair) => isDuplicate(pair) || !(series.has(pair.a) || series.has(pair.b) || areSiblings(pair.a, pair.b)))
    .map((pair) => ({
      a: pair.a,
      b: pair.b,
      needsChange: !isAlikeAsItIs(pair),
      isDuplicate: isDuplicate(pair),
    }));
  return { pairs, groups: [...new Set(close.filter(isDuplicate).map(({ a }) => groupOf(a)))] };
}

/** Gives each note's group, which is the note alone where it has no duplicate. */
function groupDuplicates(close: Neighbours[]): (note: Note) => Note[] {
  const groups = new Map<Note, Note[]>();
  const groupOf = (note: Note) => remember(groups, note, () => [note]);
  const isSame = (a: Note, b: Note) =>
    areDuplicates(a, b) && !differInCode(a.text, b.text) && !nameOtherThings(a, b) && mayBeAboutOneThing(a, b);
  for (const { a, b } of close.toSorted((one, other) => other.likeness - one.likeness)) {
    const [small, large] = [groupOf(a), groupOf(b)].sort((one, other) => one.length - other.length) as [Note[], Note[]];
    if (small === large || !isSame(a, b)) continue;
    if (!small.slice(0, SAMPLE).every((one) => large.slice(0, SAMPLE).every((other) => isSame(one, other)))) continue;
    for (const note of small) {
      large.push(note);
      groups.set(note, large);
    }
  }
  return groupOf;
}

/** Words with a slash or an underscore in them, and those in camelCase. */
const codeWordsOf = ({ text }: Note): string[] =>
  text.match(/\w+(?:[./-]\w+)*/g)?.filter((word) => /[_/]|[a-z][A-Z]/.test(word)) ?? [];

/** Whether each names a thing in the code that the other does not. Such names may well be made of the same words. */
function nameOtherThings(a: Note, b: Note): boolean {
  const hasOwn = (one: Note, other: Note) => codeWordsOf(one).some((word) => !other.text.includes(word));
  return hasOwn(a, b) && hasOwn(b, a);
}

function strongest(pairs: Neighbours[]): Set<Neighbours> {
  const best = new Map<Note, number>();
  const bestOf = (note: Note) => best.get(note) ?? 0;
  for (const { a, b, likeness } of pairs) for (const note of [a, b]) best.set(note, Math.max(bestOf(note), likeness));
  return new Set(pairs.filter(({ a, b, likeness }) => likeness >= SHARE_OF_BEST * Math.max(bestOf(a), bestOf(b))));
}

/** The notes that have more than `most` partners. A group of duplicates counts as one. */
function crowded(pairs: Neighbours[], groupOf: (note: Note) => Note[], most: number): Note[] {
  const ends = pairs.flatMap(({ a, b }): [Note, Note][] => [
    [a, b],
    [b, a],
  ]);
  return [...groupBy(ends, ([note]) => note)]
    .filter(([, own]) => new Set(own.map(([, partner]) => groupOf(partner))).size > most)
    .map(([note]) => note);
}
