import { groupBy } from '../../base/memo.js';
import { compareText } from '../../base/text.js';
import type { Passage } from './passages.js';
import { SHARES, type ShelvedFile } from './shelves.js';

/** About what a file's title and first passage take. Counting it from the start lets a file of little weight wait. */
const OPENING = 300;

interface Turn {
  file: ShelvedFile;
  used: number;
  /** It is worked out at the file's first turn, which in a large brain most files never get. */
  queue?: Iterator<Passage[], undefined>;
  /** The run whose turn is next. */
  next?: Passage[];
}

function least<T>(items: T[], measure: (item: T) => number): T {
  let [best, lowest] = [items[0] as T, Infinity];
  for (const item of items) {
    const value = measure(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

/**
 * Hands `offer` the files' runs of passages in turn, until it has used `room`. It answers with the characters that each took.
 * The next turn is always for the shelf that has had least of its share, and for the file in it that has.
 * Gives the room that is left.
 */
export function takeTurns(
  files: readonly ShelvedFile[],
  queueOf: (file: ShelvedFile) => Iterator<Passage[], undefined>,
  room: number,
  offer: (passage: Passage) => number,
): number {
  const newestFirst = files.toSorted((a, b) => compareText(b.date, a.date));
  const shelves = [...groupBy(newestFirst, ({ shelf }) => shelf)].map(([shelf, own]) => ({
    share: SHARES[shelf],
    used: 0,
    turns: own.map((file): Turn => ({ file, used: 0 })),
  }));
  let left = room;
  while (left > 0 && shelves.length > 0) {
    const shelf = least(shelves, ({ used, share }) => (used + OPENING) / share);
    const turn = least(shelf.turns, ({ used, file }) => (used + OPENING) / file.weight);
    turn.queue ??= queueOf(turn.file);
    turn.next ??= turn.queue.next().value;
    let size = 0;
    for (; size === 0 && turn.next; turn.next = turn.queue.next().value) {
      for (const passage of turn.next) size += offer(passage);
    }
    if (size > 0 && turn.used === 0) size += turn.file.title.length;
    turn.used += size;
    shelf.used += size;
    left -= size;
    if (!turn.next) shelf.turns.splice(shelf.turns.indexOf(turn), 1);
    if (shelf.turns.length === 0) shelves.splice(shelves.indexOf(shelf), 1);
  }
  return left;
}
