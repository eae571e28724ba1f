import { groupBy, perObject } from '../../base/memo.js';
import type { Document } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { splitDate } from '../document/entry.js';
import type { Scope } from '../document/file-names.js';
import { CORE_NAMES, fileKey, INDEX_NAME } from '../document/file-names.js';
import { isOnlyDate, keyOf } from '../document/key.js';
import { subjectOfEntry } from '../document/outline.js';
import { bind } from '../ledger/binding.js';
import type { Ledger, Mark, Status } from '../ledger/ledger.js';
import {
  fileKeyOf,
  idOfStamp,
  lastingStatus,
  markInForce,
  marksById,
  marksOfFile,
  textKeyOf,
} from '../ledger/ledger.js';
import { differInCode, factKey, isSameFact, mayShareSubject, twinsOf } from '../match/same-fact.js';
import type { Page, Side, Verdict } from './page.js';
import { entryAt } from './page.js';

// A fact that was retired in one place can stand again in another: in another scope, in a sync tool's copy of the
// file, or where a teammate learned it before they had the mark. Such a repeat is retired too.

interface RetiredFact {
  text: string;
  /** The text that it stood under. */
  under?: string;
  record: Mark;
  scope: Scope;
  isHeading?: boolean;
}

/** By `factKey`. */
export type RetiredFacts = Map<string, RetiredFact[]>;

const byFactKey = (facts: RetiredFact[]): RetiredFacts => groupBy(facts, ({ text }) => factKey(keyOf(text)));

/** What a record retires, going by the record alone. A mark on one of several equal texts is about that one only. */
function factsOf(record: Mark, scope: Scope): RetiredFact[] {
  const { text = record.entry, under, held, occurrence } = record;
  if (occurrence && under === undefined) return [];
  const own = { text, under, record, scope, isHeading: held !== undefined };
  return [own, ...(held ?? []).map((inner) => ({ text: inner, under: text, record, scope }))];
}

/** The facts that a file has retired, and those of its records that are on no entry. */
export function factsRetiredIn({ scope, document, ledger }: Side, retired: Page['retired'], now: number): RetiredFacts {
  const { loose, own } = bind(document, ledger);
  const facts = loose.filter((record) => markInForce(record, now)).flatMap((record) => factsOf(record, scope));
  for (const [index, { mark, declared }] of retired) {
    // Where the file still serves the fact in another entry, the mark is about this entry only.
    if (declared || twinsOf(document, index).some((twin) => !retired.has(twin))) continue;
    const { key, text, level } = entryAt({ document }, index);
    const fact = { text, under: subjectOfEntry(document, index), record: mark, scope, isHeading: level !== undefined };
    facts.push(fact);
    if (own.has(index) && textKeyOf(mark) !== key) facts.push({ ...fact, text: mark.text ?? mark.entry });
  }
  return byFactKey(facts);
}

const wrongOrOutdated = perObject((ledger: Ledger) =>
  groupBy(
    ledger.resolutions.filter((record) => !record.held && lastingStatus(record) !== 'resolved'),
    (record) => factKey(textKeyOf(record)),
  ),
);

/**
 * What is wrong is wrong in any file. What is outdated in one may still hold in another, which is about something else.
 * But a personal fact is about the user, whichever file has it.
 */
export const reachesOtherFiles = (status: Status, scopes: Scope[]): boolean =>
  status === 'rejected' || scopes.includes('personal');

/** A file whose name is no subject, as `CLAUDE` and `preferences` are and `clients/acme` is not. */
const isGeneral = (file: string) => INDEX_NAME.test(fileKey(file)) || CORE_NAMES.includes(fileKey(file));

export const isLearned = ({ text }: Entry): boolean => splitDate(text).date !== undefined;

/**
 * Whether an entry says the same as its words do in the file `other`. A learned entry is known to stand alone. A line that
 * a person wrote may lean on the file that it is in, unless neither file is about one subject.
 */
export const standsAlone = (entry: Entry, { path }: Document, other: string): boolean =>
  isLearned(entry) || (!entry.level && isGeneral(path) && isGeneral(other));

/** The entries of `side` that repeat a fact which is retired elsewhere. `others` are its namesakes in other scopes. */
export function repeatsOfRetired(
  side: Side,
  others: { side: Side; facts: RetiredFacts }[],
  now: number,
): Map<number, Verdict> {
  const { document, scope, ledger, copyOf: original } = side;
  const ofOriginal = byFactKey((original ? marksOfFile(ledger, original) : []).flatMap((it) => factsOf(it, scope)));
  const sides = [side, ...others.map((other) => other.side)].filter((one) => wrongOrOutdated(one.ledger).size > 0);
  const inOtherFiles = (key: string, entry: Entry) =>
    sides.flatMap((one) =>
      (wrongOrOutdated(one.ledger).get(key) ?? [])
        .filter(
          (record) =>
            fileKeyOf(record) !== fileKey(document.path) &&
            reachesOtherFiles(lastingStatus(record), [scope, one.scope]),
        )
        .filter(({ file }) => standsAlone(entry, document, file))
        .flatMap((record) => factsOf(record, one.scope)),
    );

  const hasFacts = ofOriginal.size > 0 || others.some(({ facts }) => facts.size > 0);
  const isInGeneralFile = isGeneral(document.path);
  const verdictOn = (entry: Entry, index: number): Verdict | undefined => {
    const mayRepeat = hasFacts || (sides.length > 0 && (isInGeneralFile || isLearned(entry)));
    if (!mayRepeat || isOnlyDate(entry.key)) return undefined;
    const key = factKey(entry.key);
    const facts = [...others.map((other) => other.facts.get(key)), ofOriginal.get(key), inOtherFiles(key, entry)];
    for (const fact of facts.flatMap((some) => some ?? [])) {
      const mark = markInForce(fact.record, now);
      // A copy that was retired in favour of the same words leaves those standing.
      if (mark?.superseded_by && isSameFact(mark.superseded_by, entry.text)) continue;
      if (mark && isRepeatOf(fact, document, index)) return { mark, scope: fact.scope };
    }
    return undefined;
  };

  const found = new Map<number, Verdict>();
  document.entries.forEach((entry, index) => {
    const moved = entry.stamps && others.map((other) => markMovedFrom(other.side, entry, ledger, now)).find(Boolean);
    const verdict = moved || verdictOn(entry, index);
    if (verdict) found.set(index, verdict);
  });
  return found;
}

function isRepeatOf({ text, under, isHeading }: RetiredFact, document: Document, index: number): boolean {
  const entry = entryAt({ document }, index);
  if ((isHeading && !entry.level) || differInCode(text, entry.text)) return false;
  return mayShareSubject(under, subjectOfEntry(document, index));
}

/** The mark of an entry that was moved here by hand from the other scope, stamp and all. */
function markMovedFrom(other: Side, { stamps = [] }: Entry, own: Ledger, now: number): Verdict | undefined {
  const ids = stamps.map(idOfStamp).filter((id) => marksById(other.ledger).has(id) && !marksById(own).has(id));
  const [mark] = ids.flatMap((id) => marksById(other.ledger).get(id) ?? []).flatMap((it) => markInForce(it, now) ?? []);
  return mark && !mark.part ? { mark, scope: other.scope } : undefined;
}
