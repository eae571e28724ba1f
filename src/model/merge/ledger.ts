import { isDeepStrictEqual } from 'node:util';
import { compareText } from '../../base/text.js';
import { excerpt } from '../check/secrets.js';
import { keyOf } from '../document/key.js';
import {
  type Delta,
  fileKeyOf,
  KEPT_DELTAS,
  type Ledger,
  type Mark,
  marksById,
  outlivedBy,
  textKeyOf,
} from '../ledger/ledger.js';
import { withId } from '../match/id-spelling.js';
import { isSameFact } from '../match/same-fact.js';
import { collisions, renamed } from './ids.js';
import { laterOf, mergeRecords, numbered, sortableTime } from './records.js';
import { type Merging, mapThree, pick, type Three } from './three-way.js';
import { mergeValues } from './values.js';

/** Settles two marks on one entry, and says so. If the later one expires first, the other then holds again. */
export function settleMarks(a: Mark, b: Mark, decide: Merging['decide']): Mark {
  const later = laterOf(a, b);
  const by = ({ status, resolved_by = 'unknown' }: Mark) => `${status} by ${excerpt(resolved_by, 40)}`;
  decide('marked-twice', `${named(later)} was ${by(later === a ? b : a)}, then ${by(later)}; the later mark stands`);
  if (a.superseded_by && b.superseded_by && !isSameFact(a.superseded_by, b.superseded_by)) {
    const [one, other] = [a.superseded_by, b.superseded_by].sort().map((text) => excerpt(text, 60));
    decide('replaced-twice', `${named(later)} was replaced by both "${one}" and "${other}"; both are kept`);
  }
  return outlivedBy(later, later === a ? b : a);
}

function named({ file, entry, entryId }: Mark): string {
  const text = `"${excerpt(entry, 60)}"`;
  return `${entryId ? withId(text, excerpt(entryId)) : text} in ${excerpt(file)}`;
}

export function mergeLedgers(ledgers: Three<Ledger>, merging: Merging): Ledger {
  const [base, first] = ledgers;
  const second = renamed(ledgers[2], collisions(ledgers));
  const records = byName([base, first, second]);
  const resolutions = mergeRecords(records, (marks) =>
    pick(marks, () => mergeChanged(marks, merging), isDeepStrictEqual),
  );
  const otherKeys = mapThree(ledgers, (ledger) => ({ ...ledger, resolutions: null, deltas: null }));
  const rest = mergeValues(otherKeys, merging, { laterDate: true }) as object;
  return { ...rest, resolutions, deltas: mergeDeltas([base, first, second]) };
}

/** A record goes by its id. One that another program wrote goes by its text, since only one side may have given it one. */
function byName(ledgers: Three<Ledger>): Three<Map<string, Mark>> {
  const textOf = (mark: Mark) => `${fileKeyOf(mark)}\n${keyOf(mark.entry)}`;
  const foreign = new Set(ledgers.flatMap((ledger) => marksById(ledger).get(undefined) ?? []).map(textOf));
  const isForeign = (mark: Mark) => foreign.size > 0 && foreign.has(textOf(mark));
  const nameOf = (mark: Mark) => (mark.id && !isForeign(mark) ? mark.id : textOf(mark));
  return mapThree(ledgers, ({ resolutions }) => numbered(resolutions, nameOf));
}

/** A record that both sides changed, in different ways. `undefined` is no record. */
function mergeChanged([old, a, b]: Three<Mark | undefined>, { decide, story }: Merging): Mark | undefined {
  if (saysTheSame(a, b)) return a && b && (b.earlier && !a.earlier ? outlivedBy(a, b) : a);
  if (!(a && b) && story.unpublished.has(textKeyOf((a ?? b) as Mark))) return undefined;
  // A side that changed the record had seen the old mark, so it wins over that one whatever the clocks say.
  if (saysTheSame(b, old)) return over(a, b, old);
  if (saysTheSame(a, old)) return over(b, a, old);
  /** The old mark does not lie in wait beneath one side's, if the other side has done away with it. */
  const current = (mark: Mark, other?: Mark): Mark =>
    isSameVerdict(mark.earlier, old) && !isSameVerdict(other?.earlier, old) ? { ...mark, earlier: undefined } : mark;
  if (a && b) return settleMarks(current(a, b), current(b, a), decide);
  const kept = current(laterOf(a, b));
  decide('mark-kept', `one side took the mark off ${named(kept)} and the other changed it; it stays`);
  return kept;
}

/** `changed` stands. But an earlier merge may have put a mark beneath `unchanged`, which nobody has taken off. */
function over(changed: Mark | undefined, unchanged: Mark | undefined, old: Mark | undefined): Mark | undefined {
  if (!unchanged?.earlier || isSameVerdict(unchanged.earlier, old?.earlier)) return changed;
  const { earlier, ...rest } = unchanged;
  const unseen = { ...rest, expiresAt: null, ...earlier };
  return changed ? outlivedBy(changed, unseen) : unseen;
}

const isSameVerdict = (a: Mark['earlier'], b: Mark['earlier']) =>
  a !== undefined && a.status === b?.status && a.resolved_at === b.resolved_at;

/** The keys that tie a record to its entry, or that a merge sets. A change to them is no change of the mark. */
const TIES = ['file', 'id', 'text', 'occurrence', 'part', 'holds', 'entryId', 'under', 'held', 'file_note', 'earlier'];

function saysTheSame(a: Mark | undefined, b: Mark | undefined): boolean {
  const said = (mark?: Mark) => mark && Object.fromEntries(Object.entries(mark).filter(([key]) => !TIES.includes(key)));
  return isDeepStrictEqual(said(a), said(b));
}

/** A delta that one side took out, as `unpublish` does, stays out. */
function mergeDeltas(ledgers: Three<Ledger>): Delta[] {
  const [base, first, second] = mapThree(ledgers, ({ deltas }) => numbered(deltas, (delta) => JSON.stringify(delta)));
  const all = new Map([...first, ...second]);
  for (const name of base.keys()) if (!first.has(name) || !second.has(name)) all.delete(name);
  const inOrder = [...all.values()].sort((a, b) => compareText(sortableTime(a.changed_at), sortableTime(b.changed_at)));
  return inOrder.slice(-KEPT_DELTAS);
}
