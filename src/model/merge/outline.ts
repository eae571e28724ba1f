import { groupBy } from '../../base/memo.js';
import { compareText } from '../../base/text.js';
import { timeOfNote } from '../edit/handover.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';
import { interleave } from './interleave.js';
import { type Join, mergeOrder } from './order.js';
import { type Piece, type PieceOf, unitOf } from './pieces.js';
import { type Merging, mapThree, pick, type Three } from './three-way.js';
import { subjectOf, type Unit } from './units.js';
import { isUnpublished, quoted } from './wording.js';

/** Gives each piece that is kept its holder and its place there. Returns the root. */
export function arrange(units: Three<readonly Unit[]>, pieceOf: PieceOf, merging: Merging): Piece {
  const root = pieceOf.get(undefined) as Piece;
  const pieces = [...new Set(pieceOf.values())].filter((piece) => piece !== root);
  for (const piece of pieces) {
    const [base] = piece.versions;
    const versions: Three<Unit | undefined> = [base, piece.versions[1] ?? base, piece.versions[2] ?? base];
    const holders = mapThree(versions, (unit) => unit && pieceOf.get(unit.parent));
    const parent = pick(holders, () => holders[betterPlaced(piece, merging)]);
    // Each side may have moved one of two pieces into the other.
    piece.parent = holdersOf({ ...piece, parent }).includes(piece) ? root : parent;
  }
  // Innermost first, so that each piece still knows all that held it.
  for (const piece of pieces.toReversed()) if (piece.raw !== undefined) leaveUnpublished(piece, merging);
  for (const piece of pieces) if (piece.raw !== undefined) keepHolders(piece, merging);

  const kept = pieces.filter(({ raw }) => raw !== undefined);
  const siblings = mapThree(units, (all) => groupBy(all, ({ parent }) => pieceOf.get(parent)));
  for (const [parent = root, children] of groupBy(kept, (piece) => piece.parent)) {
    const here = new Set(children);
    const lists = mapThree(siblings, (side) => (side.get(parent) ?? []).map((unit) => pieceOf.get(unit) as Piece));
    const ordered = mergeOrder(lists, joinRuns).filter((piece) => here.has(piece));
    parent.children = sectionsLast([...new Set([...ordered, ...children])]);
  }
  return root;
}

/** The side whose place stands, where each put the piece under something else. A heading that says something wins. */
function betterPlaced(piece: Piece, { decide, scope, forUndo }: Merging): 1 | 2 {
  const [base, first, second] = piece.versions;
  const side = first && second && subjectOf(first) === undefined && subjectOf(second) !== undefined ? 2 : 1;
  const unit = piece.versions[side];
  if (base && unit?.entry && piece.raw !== undefined && !forUndo) {
    const place = unit.parent ? `under ${quoted(unit.parent)}` : 'under no heading';
    decide('moved-twice', `the sides moved ${quoted(unit, scope)} to different places; it is ${place}`);
  }
  return side;
}

/** The level of all that is no heading. */
export const BELOW_HEADINGS = 7;
export const levelOf = (piece: Piece): number => unitOf(piece).entry?.level ?? BELOW_HEADINGS;

/** What follows a heading lies under it, so a section's own entries go before its subsections. */
export const sectionsLast = (pieces: Piece[]): Piece[] => pieces.sort((a, b) => levelOf(b) - levelOf(a));

/** Innermost first, without the root. */
export function holdersOf(piece: Piece): Piece[] {
  const holders: Piece[] = [];
  for (let above = piece.parent; above?.versions.length; above = above.parent) holders.push(above);
  return holders;
}

/** Without its heading or its item, what one side added would say something else. */
function keepHolders(piece: Piece, { decide, forUndo, scope }: Merging): void {
  for (const holder of holdersOf(piece)) {
    if (holder.raw !== undefined) return;
    const unit = unitOf(holder);
    holder.raw = unit.text;
    if (forUndo && unit.kind !== 'item') continue;
    decide('holder-kept', `one side deleted ${quoted(unit, scope)} and the other wrote under it; it is kept`);
  }
}

/** An unpublished holder cannot be kept, so what was written under it takes its place. */
function leaveUnpublished(piece: Piece, merging: Merging): void {
  const marginOf = (one: Piece) => /^[ \t]*/.exec(withPlainOpenings(unitOf(one).text))?.[0].length ?? 0;
  const holders = holdersOf(piece);
  const gone = holders.findLast((holder) => holder.raw === undefined && isUnpublished(holder, merging));
  if (!gone) return;
  const outermostKept = holders.slice(0, holders.indexOf(gone)).findLast(({ raw }) => raw !== undefined) ?? piece;
  const excess = Math.max(0, marginOf(outermostKept) - marginOf(gone));
  piece.raw = piece.raw?.replace(new RegExp(`^[ \\t]{0,${excess}}`, 'gm'), '');
  if (outermostKept !== piece) return;
  piece.parent = gone.parent;
  merging.decide(
    'unpublished',
    `${quoted(unitOf(piece))} was written under an entry that is unpublished; it stands alone`,
  );
}

/** Lines that carry on the paragraph above stay with it. For the rest, what was learned earlier goes first. */
const joinRuns: Join<Piece> = (first, second) => {
  const rank = ([piece]: Piece[]) => (piece ? `${unitOf(piece).date ?? ''} ${unitOf(piece).key}` : '');
  const [earlier, later] = compareText(rank(first), rank(second)) > 0 ? [second, first] : [first, second];
  const timeOf = (piece: Piece) => timeOfNote(unitOf(piece).text.replace(/^[-*+]\s/, '')) ?? '';
  // Hand-over notes each stand alone, and the last ones are taken for the latest.
  if ([...first, ...second].every(timeOf)) return interleave(earlier, later, timeOf);
  const [earlierLines, earlierRest] = splitOffContinuation(earlier);
  const [laterLines, laterRest] = splitOffContinuation(later);
  return [...earlierLines, ...laterLines, ...earlierRest, ...laterRest];
};

function splitOffContinuation(run: Piece[]): [lines: Piece[], rest: Piece[]] {
  const cut = run.map(unitOf).findIndex(({ kind, gap, previous }) => kind !== 'text' || gap !== '' || !previous);
  return cut < 0 ? [run, []] : [run.slice(0, cut), run.slice(cut)];
}

/** The merged lines. `blank` is the gap for two pieces that were neighbours on neither side; `top` precedes the first. */
export function printOutline(root: Piece, pieceOf: PieceOf, top: string, blank: string): string {
  const parts: string[] = [];
  let previous: Piece | undefined;
  const print = (piece: Piece) => {
    parts.push(previous ? gapBetween(previous, piece, pieceOf, blank) : top, piece.raw ?? '');
    previous = piece;
    piece.children.forEach(print);
  };
  root.children.forEach(print);
  return parts.join('');
}

function gapBetween(previous: Piece, piece: Piece, pieceOf: PieceOf, blank: string): string {
  const gapOf = (unit?: Unit) => (unit && pieceOf.get(unit.previous) === previous ? unit.gap : undefined);
  const [base, first, second] = piece.versions;
  const known = pick([gapOf(base), gapOf(first) ?? gapOf(base), gapOf(second) ?? gapOf(base)]);
  if (known !== undefined) return known;
  const [above, unit] = [unitOf(previous), unitOf(piece)];
  if (blank === '' || (unit.previous?.kind === above.kind && unit.kind !== 'other')) return unit.gap;
  return unit.kind === 'row' || (unit.kind === 'item' && above.kind === 'item') ? '' : blank;
}
