import { attempt, VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import { compareText, oneLine } from '../../base/text.js';
import type { Document } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { formatOf, LEDGER_PATH } from '../document/file-names.js';
import { linesOf, marginOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import { atLevel, withoutEntry } from '../edit/cut.js';
import { bind } from '../ledger/binding.js';
import { idOfStamp, parseLedger } from '../ledger/ledger.js';
import { spacedStamp } from '../ledger/stamp-line.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { type Decision, type MergeOptions, mergeFile } from './file.js';
import { indexOf, movesBy, Reader, rowAsItem } from './find-moves.js';
import { type Pairs, pairUnits } from './pairing.js';
import type { Findings } from './settle-marks.js';
import { NO_STORY } from './story.js';
import { mapThree, type Three, type Tree } from './three-way.js';
import type { Unit } from './units.js';
import { quoted } from './wording.js';

/** An entry of one version, and the lines that take its place and that of all it holds. No lines take it out. */
interface Replacement {
  version: number;
  unit: Unit;
  lines: string[];
}

/**
 * Settles each entry that one side took to another file, before the files are merged one by one. The entry's three
 * versions are merged by themselves. The result stands where the entry was moved to, and the other two are taken out.
 */
export function withMovesSettled(trees: Three<Tree>, options: MergeOptions, findings: Findings): Three<Tree> {
  const { story = NO_STORY } = options;
  const reader = new Reader();
  const movesIn = ([base, ours, theirs]: Three<Tree>): Moves => [
    undefined,
    movesBy(ours, base, theirs, reader, story),
    movesBy(theirs, base, ours, reader, story),
  ];
  const moves = movesIn(trees);
  // An entry that went one way while its section went another is settled first, or it would look deleted from that.
  const parted = movedIn(moves).filter((old) => hasLeftMovedHolder(old, moves));
  if (parted.length === 0) return settled(trees, moves, movedIn(moves), reader, options, findings);
  const rest = settled(trees, moves, parted, reader, options, findings);
  const others = movesIn(rest);
  return settled(rest, others, movedIn(others), reader, options, findings);
}

/** For each of the three versions, where it has the entries of the base that it moved. */
type Moves = (Map<Unit, Unit> | undefined)[];

const movedIn = (moves: Moves): Unit[] => [...new Set(moves.flatMap((side) => [...(side?.keys() ?? [])]))];

const holdersOf = ({ parent }: Unit): Unit[] => (parent ? [parent, ...holdersOf(parent)] : []);

/** Whether a side moved this entry to one place, and what held it to another. */
const hasLeftMovedHolder = (old: Unit, moves: Moves): boolean =>
  moves.some((side) => {
    const moved = side?.get(old);
    const newHolders = holdersOf(old).flatMap((holder) => side?.get(holder) ?? []);
    return moved && newHolders.some((holder) => !holdersOf(moved).includes(holder));
  });

function settled(
  trees: Three<Tree>,
  moves: Moves,
  olds: Unit[],
  reader: Reader,
  options: MergeOptions,
  findings: Findings,
): Three<Tree> {
  const { story = NO_STORY } = options;
  const [base] = trees;
  const arrivals = new Set(moves.flatMap((side) => [...(side?.values() ?? [])]));
  const chosen = new Set(olds);
  const outermost = olds.filter((old) => !holdersOf(old).some((holder) => chosen.has(holder))).sort(byPlace);

  const isUnpublished = (unit?: Unit) => story.unpublished.has(unit?.entry?.key ?? '');

  const replacements: Replacement[] = [];
  for (const [path, inFile] of groupBy(outermost, ({ document }) => document.path)) {
    // An entry that has come from another file is no rewording of the one whose place it took.
    const natives = (tree: Tree) => reader.unitsIn(tree, path).filter((unit) => !arrivals.has(unit));
    const pairs = mapThree(trees, (tree) => pairUnits(reader.unitsIn(base, path), natives(tree), story));
    for (const old of inFile) {
      const versions = [1, 2].map((version) => {
        const moved = moves[version]?.get(old);
        const stayed = (pairs[version] as Pairs).newerOf.get(old);
        // Nor is one that took the place of an unpublished entry.
        const isOther = isUnpublished(old) && !isUnpublished(stayed);
        return { version, moved: !!moved, unit: moved ?? (isOther ? undefined : stayed) };
      });
      // Of two moves, the one to the file whose name comes first stands.
      const [mover, other] = versions.sort((a, b) =>
        a.moved && b.moved ? byPlace(a.unit as Unit, b.unit as Unit) : Number(b.moved) - Number(a.moved),
      ) as [Version & { unit: Unit }, Version];
      const block = mergeMoved(trees, old, mover, other, options, findings.decisions);
      const lines = block === '' ? [] : linesAt(mover.unit, block, findings);
      replacements.push({ version: 0, unit: old, lines: [] }, { ...mover, lines });
      if (other.unit) replacements.push({ version: other.version, unit: other.unit, lines: [] });
    }
  }
  const replacedIn = (version: 0 | 1 | 2) =>
    replaced(
      trees[version],
      replacements.filter((one) => one.version === version),
    );
  return [replacedIn(0), replacedIn(1), replacedIn(2)];
}

/** What one side has of a moved entry. `version` is that side's place among the three trees. */
interface Version {
  version: number;
  moved: boolean;
  unit?: Unit;
}

const byPlace = (a: Unit, b: Unit) =>
  compareText(a.document.path, b.document.path) ||
  a.document.bytes.compare(b.document.bytes) ||
  (a.entry?.line ?? 0) - (b.entry?.line ?? 0);

function mergeMoved(
  trees: Three<Tree>,
  old: Unit,
  mover: Version & { unit: Unit },
  other: Version,
  options: MergeOptions,
  decisions: Decision[],
): string {
  const { document, entry } = mover.unit;
  const file = document.path;
  const blockOf = (version: number, unit: Unit | undefined) =>
    Buffer.from(unit ? `${atLevel(standingAlone(unit, trees[version] as Tree), entry?.level ?? 1)}\n` : '');
  const blocks = [blockOf(0, old), blockOf(mover.version, mover.unit), blockOf(other.version, other.unit)] as const;
  // Ids are left out, since the block is merged away from its headings.
  const merged = mergeFile('moved.md', ...blocks, { ...options, scope: undefined });
  decisions.push(...merged.decisions.map((decision) => ({ ...decision, file })));
  const text = (merged.bytes?.toString() ?? '').replace(/^\n+|\n+$/g, '');

  const elsewhere = other.moved && other.unit?.document.path !== file && other.unit?.document.path;
  if (elsewhere) {
    const message = `one side moved ${quoted(mover.unit, options.scope)} here and the other to ${elsewhere}; it is here`;
    decisions.push({ kind: 'moved-twice', file, message });
  } else if (text === '' && merged.decisions.length === 0) {
    const what = options.story?.unpublished.has(old.entry?.key ?? '') ? 'an entry' : quoted(old);
    const message = `one side moved ${what} here and the other took it out; it stays out`;
    decisions.push({ kind: 'moved-and-deleted', file, message });
  }
  return text;
}

/** A block of markdown, as it must be written to stand where `unit` does. */
function linesAt({ document, entry }: Unit, block: string, { carried }: Findings): string[] {
  if (formatOf(document.path) === 'md') {
    const margin = marginOf(linesOf(document.bytes).text(entry?.line ?? 0));
    return block.split('\n').map((line) => line && margin + line);
  }
  const entries = parseDocument('moved.md', Buffer.from(block)).entries.filter((one) => !isLineOfParagraph(one));
  for (const stamp of entries.flatMap(({ stamps = [] }) => stamps)) carried.set(idOfStamp(stamp), document.path);
  return entries.flatMap(({ text, code }) => [oneLine(text), ...(code?.split('\n') ?? [])]);
}

/** An entry and all that it holds, as markdown with no margin, and with its stamps. */
function standingAlone(unit: Unit, tree: Tree): string {
  const { document } = unit;
  const { line, end, text, kind } = unit.entry as Entry;
  if (formatOf(document.path) === 'md' && kind !== 'row') {
    const written = linesOf(document.bytes)
      .slice(line, end)
      .trimEnd()
      .split(/\r\n?|\n/);
    const margin = marginOf(written[0] ?? '').length;
    return written.map((one) => one.slice(Math.min(margin, marginOf(one).length))).join('\n');
  }
  const mark = bind(document, parseLedger(tree.get(LEDGER_PATH))).own.get(indexOf(unit));
  const item = kind === 'row' ? rowAsItem(document, indexOf(unit)) : `- ${escapeOutsideCode(text)}`;
  return item + (mark?.id && mark.status !== 'active' ? spacedStamp(`${mark.status} ${mark.id}`) : '');
}

function replaced(tree: Tree, replacements: Replacement[]): Tree {
  const files = new Map(tree);
  for (const [path, inFile] of groupBy(replacements, ({ unit }) => unit.document.path)) {
    // From the end of the file, so that the lines above stay where they are.
    const lastFirst = inFile.sort((a, b) => byPlace(b.unit, a.unit));
    files.set(path, lastFirst.reduce(withReplacement, (inFile[0] as Replacement).unit.document).bytes);
  }
  return files;
}

function withReplacement(document: Document, { unit, lines: written }: Replacement): Document {
  const { line, kind } = unit.entry as Entry;
  const onLine = (entry: Entry) => entry.line === line && (kind === 'line' || !isLineOfParagraph(entry));
  const index = document.entries.findLastIndex(onLine);
  if (index < 0) return document;
  const without = written.length === 0 && attempt(() => withoutEntry(document, index));
  if (without && !(without instanceof VantError)) return without;
  const lines = linesOf(document.bytes);
  const end = lines.trimEnd(line, (document.entries[index] as Entry).end);
  // Lines that say what they said keep their bytes, even those that are not UTF-8.
  if (lines.slice(line, end).trimEnd() === written.join('\n')) return document;
  return parseDocument(document.path, lines.apply([lines.replace(line, end, written)]), document);
}
