import { mostAlike } from '../../base/collect.js';

// Whether one word may be a misspelling of another. A different number never is.

export function typosBetween(a: string, b: string): number {
  if (a === b) return 0;
  if (a.length < 2 || b.length < 2 || Math.abs(a.length - b.length) > 2) return Infinity;
  const typos = editDistance(a, b, Math.max(a.length, b.length) < 7 ? 1 : 2);
  return typos < Infinity && sameNumbers(a, b) ? typos : Infinity;
}

/** The name that `given` is most likely a misspelling of, if any. */
export const nearestName = (given: string, names: Iterable<string>): string | undefined =>
  mostAlike(names, (name) => 1 / (1 + typosBetween(given.toLowerCase(), name.toLowerCase())))[0];

/** How many letters must be added, dropped, changed or swapped to turn one word into the other; infinite past `most`. */
export function editDistance(a: string, b: string, most: number): number {
  if (a === b) return 0;
  if (most === 0) return Infinity;
  let same = 0;
  while (a[same] === b[same]) same++;
  const rest = (skipA: number, skipB: number) => editDistance(a.slice(same + skipA), b.slice(same + skipB), most - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return 1 + Math.min(rest(1, 0), rest(0, 1), rest(1, 1), swapped ? rest(2, 2) : Infinity);
}

export const numbersOf = (text: string): string[] => text.match(/\d+(?:[.,]\d+)*/g) ?? [];

export const sameNumbers = (a: string, b: string): boolean => numbersOf(a).join(' ') === numbersOf(b).join(' ');
