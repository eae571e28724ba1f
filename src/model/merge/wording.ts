import { excerpt } from '../check/secrets.js';
import type { Scope } from '../document/file-names.js';
import { spacedStamp } from '../ledger/stamp-line.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';
import { idOfEntry } from '../match/entry-id.js';
import { withId } from '../match/id-spelling.js';
import { likeness } from '../match/likeness.js';
import { mergeLines } from './line-merge.js';
import { type Piece, unitOf } from './pieces.js';
import { type Merging, mapThree, pick, type Three } from './three-way.js';
import { corrects, differInCase, hasSameWords, SPACED_PIN, type Unit } from './units.js';

/** The stamps of the marks that both sides touched, by id, as they were settled. */
export type Settled = ReadonlyMap<string, string>;

/** With a scope, the entry's id follows its text. */
export function quoted({ entry, text, document }: Unit, scope?: Scope): string {
  const words = `"${excerpt(entry?.text ?? Buffer.from(text, 'latin1').toString(), 60)}"`;
  return scope && entry ? withId(words, idOfEntry({ scope, document }, document.entries.indexOf(entry))) : words;
}

/** Whether one side lacks the piece because it unpublished it. */
export const isUnpublished = ({ versions: [base, first, second] }: Piece, { story }: Merging): boolean =>
  !!base?.entry && !(first && second) && story.unpublished.has(base.entry.key);

/** The share of an unpublished entry's words that makes a text a wording of it. */
const GIVES_AWAY = 0.4;

/** The comments that an entry is to have. */
interface Comments {
  stamps: string[];
  pinned: boolean;
}

/** Indentation, bullet, checkbox and date: what one side may change while the other rewords the rest. */
const LEAD = /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6}) +)?(?:\[[ xX]\] )?(?:\d{4}-\d\d-\d\d: )?/;
const leadOf = ({ text }: Unit) => text.slice(0, LEAD.exec(withPlainOpenings(text))?.[0].length);
const wordingOf = (unit: Unit) => unit.text.slice(leadOf(unit).length);

/** Decides what the merged file says for one piece, if anything. `gap` parts two paragraphs. */
export function mergeWording(piece: Piece, settled: Settled, gap: string, merging: Merging): void {
  const [base, first, second] = piece.versions;
  const kept = first ?? second;
  if (!kept || (base && !(first && second) && !outlivesDeletion(piece, base, kept, merging))) return;
  const units: Three<Unit | undefined> = [base, first ?? base, second ?? base];
  const stamps = mergeStamps(units, settled);
  const pinned = pick(mapThree(units, (unit) => unit?.pinned ?? false));
  piece.marked = stamps.size > 0;
  const all = { stamps: [...stamps.values()], pinned };
  if (!first || !second) piece.raw = withComments(kept, all);
  else if (!base) piece.raw = withComments(second.text < first.text ? second : first, all);
  else {
    const commentsFor = (unit: Unit): Comments => {
      const left = marksLeftBehind(unit, unit === first ? second : first, [...stamps.keys()], merging);
      if (left.length === stamps.size) piece.marked = false;
      return { stamps: [...stamps].flatMap(([id, stamp]) => (left.includes(id) ? [] : stamp)), pinned };
    };
    piece.raw = joinWordings([base, first, second], commentsFor, all);
    if (piece.raw !== undefined) return;
    const both = [first, second].map((unit) => withComments(unit, commentsFor(unit)));
    piece.raw = both.join(/item|row/.test(unitOf(piece).kind) ? '' : gap);
    const [one, other] = [first, second].map((unit) => quoted(unit, merging.scope));
    merging.decide('reworded-twice', `${quoted(base)} became both ${one} and ${other}; both are kept`);
  }
}

/** One side deleted the piece. It stays only if the other side gave it new words, and it was not unpublished. */
function outlivesDeletion(piece: Piece, base: Unit, kept: Unit, merging: Merging): boolean {
  const { decide, story, scope } = merging;
  const isReworded = !hasSameWords(kept, base);
  const isMarked = [...kept.stamps].some(([id, stamp]) => base.stamps.get(id) !== stamp);
  if (isUnpublished(piece, merging)) {
    if (!story.unpublished.has(kept.entry?.key ?? '') && likeness(base, kept) < GIVES_AWAY) return true;
    if (isReworded || isMarked) {
      const what = `one side unpublished an entry that the other ${isReworded ? 'reworded' : 'marked'}`;
      decide('unpublished', `${what}; it stays out, and the private copy lacks that change, which \`vant log\` shows`);
    }
    return false;
  }
  if (isReworded) {
    const text = quoted(kept, scope);
    decide('reworded-and-deleted', `one side deleted what the other reworded to ${text}; the new text is kept`);
  } else if (isMarked) {
    decide('marked-and-deleted', `one side marked ${quoted(kept)} and the other deleted it; it stays deleted`);
  }
  return isReworded;
}

/**
 * The ids of the marks that only `other` bears, if `unit` corrects what it says: whoever set them never saw these words.
 * A heading's mark is about what stands under it, so it follows any new name.
 */
function marksLeftBehind(unit: Unit, other: Unit, ids: string[], { decide, forUndo, scope }: Merging): string[] {
  const unseen = ids.filter((id) => !unit.stamps.has(id));
  if (unseen.length === 0 || forUndo || unit.kind === 'heading' || !corrects(unit, other)) return [];
  const what = `one side marked ${quoted(other)} and the other corrected it to ${quoted(unit, scope)}`;
  decide(
    'marked-and-corrected',
    `${what}; the mark stays on the old text${unit.stamps.size ? '' : ', and the new one is served'}`,
  );
  return unseen;
}

function joinWordings(units: Three<Unit>, commentsFor: (unit: Unit) => Comments, all: Comments): string | undefined {
  const [base, first, second] = units;
  // A change of the words outweighs one of style alone, such as emphasis, or letter case outside code.
  const words = (unit: Unit) => (differInCase(base, unit) ? wordingOf(unit) : unit.key);
  const chosen = changedIn(units, wordingOf) ?? changedIn(units, words);
  if (chosen) {
    const comments = commentsFor(chosen);
    const intact = [first, second].find((unit) => wordingOf(unit) === wordingOf(chosen) && bears(unit, comments));
    const lead = pick(mapThree(units, leadOf), () => leadOf(chosen));
    return lead + withComments(intact ?? chosen, comments).slice(leadOf(intact ?? chosen).length);
  }
  // Code and comments go by lines. Two rewordings of one sentence are not spliced into a third that nobody wrote.
  return base.entry && !base.entry.code ? undefined : mergeLines(mapThree(units, (unit) => withComments(unit, all)));
}

/** The side that changed this aspect; `undefined` where both did, differently. */
function changedIn(units: Three<Unit>, aspect: (unit: Unit) => string): Unit | undefined {
  const [base, first, second] = mapThree(units, aspect);
  if (second === base || second === first) return units[1];
  return first === base ? units[2] : undefined;
}

/** The stamps that stay, by id. */
function mergeStamps(units: Three<Unit | undefined>, settled: Settled): Map<string, string> {
  const merged = new Map<string, string>();
  for (const id of new Set([...(units[1]?.stamps.keys() ?? []), ...(units[2]?.stamps.keys() ?? [])])) {
    const stamps = mapThree(units, (unit) => unit?.stamps.get(id));
    const stamp = settled.get(id) ?? pick(stamps, () => stamps[1] ?? stamps[2]);
    if (stamp) merged.set(id, stamp);
  }
  return merged;
}

const bears = (unit: Unit, { stamps, pinned }: Comments) =>
  [...unit.stamps.values()].join() === stamps.join() && (unit.pinned ?? false) === pinned;

function withComments(unit: Unit, comments: Comments): string {
  const { raw, text, tail } = unit;
  if (bears(unit, comments) || tail === undefined) return raw;
  const added = (comments.pinned ? SPACED_PIN : '') + comments.stamps.map(spacedStamp).join('');
  return text.slice(0, text.length - tail) + added + text.slice(text.length - tail);
}
