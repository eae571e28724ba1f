import { sameBytes } from '../../base/bytes.js';
import { attempt, VantError } from '../../base/errors.js';
import { perObject } from '../../base/memo.js';
import { type Document, emptyDocument } from '../document/document.js';
import { formatOf, isItem, takesEntries } from '../document/file-names.js';
import { keyOf } from '../document/key.js';
import { linesOf } from '../document/lines.js';
import { isLearnedHeading, titleOf, withHeld } from '../document/outline.js';
import { parseDocument } from '../document/parse.js';
import { blockOf } from '../edit/insert.js';
import { bodyOf } from '../markdown/body.js';
import { shareOfSmaller } from '../match/likeness.js';
import { meaningOf, Pairs, pairAlike, pairUnits } from './pairing.js';
import type { Story } from './story.js';
import type { Tree } from './three-way.js';
import { type Unit, unitsOf } from './units.js';

/** The share of its words that an entry keeps when it is reworded by hand on its way to another file. */
const ALIKE = 0.7;

/** The units of each version of a file, parsed once, so that a unit is the same object wherever it is met. */
export class Reader {
  private readonly files = perObject((_: Buffer) => new Map<string, Unit[]>());

  unitsIn(tree: Tree, path: string): Unit[] {
    const bytes = tree.get(path);
    if (!bytes) return [];
    const known = this.files(bytes);
    if (!known.has(path)) {
      const parsed = attempt(() => parseDocument(path, bytes));
      const document = parsed instanceof VantError ? emptyDocument(path) : parsed;
      const lines = linesOf(document.bytes);
      const [from, to] = formatOf(path) === 'md' ? bodyOf(lines) : [0, lines.count];
      known.set(path, unitsOf(document, from, to));
    }
    return known.get(path) as Unit[];
  }
}

export const indexOf = ({ document, entry }: Unit): number => (entry ? document.entries.indexOf(entry) : -1);

/** The entries of the base that `side` took to another file, out of a file that `other` changed too; and where each is. */
export function movesBy(side: Tree, base: Tree, other: Tree, reader: Reader, story: Story): Map<Unit, Unit> {
  const differs = (tree: Tree, path: string) => !sameBytes(tree.get(path), base.get(path));
  const changed = [...new Set([...base.keys(), ...side.keys()])]
    .filter((path) => isItem(path) && takesEntries(path) && differs(side, path))
    .sort();
  const moves = new Map<Unit, Unit>();
  for (const path of changed.length > 1 ? changed : []) {
    if (!differs(other, path) || !losesLines(base.get(path), side.get(path))) continue;
    const versionsOf = (name: string) => [reader.unitsIn(base, name), reader.unitsIn(side, name)] as const;
    const taken = new Set(moves.values());
    const targets = changed.filter((name) => name !== path).map(versionsOf);
    const pairs = new Pairs();
    /** The units that left this file, and those that came to another, by one way of telling what stayed. */
    const loose = (pair: (older: Unit[], newer: Unit[]) => Pairs): [Unit[], Unit[]] => {
      const unpaired = ([older, newer]: readonly [Unit[], Unit[]]) => pair(older, newer).unpaired(older, newer);
      const arrived = targets.flatMap((target) => unpaired(target)[1]).filter((unit) => !taken.has(unit));
      return pairs.unpaired(unpaired(versionsOf(path))[0].filter(canMove), arrived.filter(canMove));
    };
    const [gone, arrived] = loose(pairSameWords);
    const olds = new Set(gone);
    pairs.byName(gone, arrived, (unit) => (olds.has(unit) ? carriedKey(unit) : unit.key));
    pairs.byFirstWording(gone, arrived, story);
    pairAlike(pairs, ...loose((older, newer) => pairUnits(older, newer, story)), ALIKE);
    for (const [old, moved] of pairs.newerOf) if (isSameSection(old, moved)) moves.set(old, moved);
  }
  return moves;
}

/** Most changes only add lines or stamps. This spares the parsing of those files. */
function losesLines(before: Buffer | undefined, after: Buffer | undefined): boolean {
  const linesIn = (bytes?: Buffer) =>
    (bytes?.toString('latin1') ?? '').replace(/ <!-- [\w ]{1,20} -->/g, '').split(/[\r\n]+/);
  const left = new Map<string, number>();
  for (const line of linesIn(after)) left.set(line, (left.get(line) ?? 0) + 1);
  return linesIn(before).some((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

function pairSameWords(older: Unit[], newer: Unit[]): Pairs {
  const pairs = new Pairs();
  pairs.byName(older, newer, (unit) => `${unit.parent?.key}\n${meaningOf(unit)}`);
  pairs.byName(older, newer, meaningOf);
  return pairs;
}

/** A title, and the heading that Vant adds, belong to their file. */
const canMove = ({ entry, document }: Unit) =>
  entry !== undefined && !isLearnedHeading(entry) && entry !== document.entries[titleOf(document)];

/** A row that is moved becomes an item that names its columns. */
export const rowAsItem = (document: Document, index: number): string =>
  blockOf({ document, retired: new Map() }, index);

const carriedKey = (unit: Unit) => (unit.kind === 'row' ? keyOf(rowAsItem(unit.document, indexOf(unit))) : unit.key);

/** Two files can have headings of one name, so a heading has moved only if what it held went along. */
function isSameSection(old: Unit, moved: Unit): boolean {
  if (old.kind !== 'heading' || moved.kind !== 'heading') return old.kind !== 'heading' && moved.kind !== 'heading';
  const [before, after] = [old, moved].map((unit) => {
    const held = withHeld(unit.document, indexOf(unit)).slice(1);
    return new Set(held.map((at) => unit.document.entries[at]?.key ?? ''));
  }) as [Set<string>, Set<string>];
  return before.size + after.size === 0 || shareOfSmaller(before, after) >= 0.5;
}
