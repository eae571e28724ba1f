import { attempt, VantError } from '../base/errors.js';
import { once } from '../base/memo.js';
import { snapshotOf } from '../git/store/snapshot.js';
import type { Draft, Edit, Files } from '../git/write/draft.js';
import { ALL_ITEMS, withLedger } from '../home/view.js';
import { type Document, withKey } from '../model/document/document.js';
import { fileKey, isItem, LEDGER_PATH, nameOf, type Scope } from '../model/document/file-names.js';
import { parseDocument } from '../model/document/parse.js';
import { bind } from '../model/ledger/binding.js';
import {
  fileKeyOf,
  type Ledger,
  type Mark,
  marksById,
  parseLedger,
  printLedger,
  replaceMarks,
} from '../model/ledger/ledger.js';
import { tieTo } from '../model/ledger/marking.js';
import { restamp } from '../model/ledger/stamp.js';
import { marksShownBy } from '../model/ledger/stamped-marks.js';
import { idOfEntry } from '../model/match/entry-id.js';
import { entryAt } from '../model/page/page.js';

// A stamped file that a person moves, renames or copies into a scope brings its marks. They are rebuilt from what the
// file itself says, so nothing of the other scope's ledger comes with them.

/** Records for the ledger. One with the id of an older record takes its place. */
export interface Arrivals {
  marks: Mark[];
  /** The files that brought them. */
  paths: string[];
}

export async function marksArriving(draft: Draft, scope: Scope, ledger: Ledger, edits: readonly Edit[]) {
  const arrivals: Arrivals = { marks: [], paths: [] };
  const present = new Set((await draft.read(() => [])).paths.map(fileKey));
  const committedIds = once(() => idsCommitted(draft));
  const isTaken = (id: string) => marksById(ledger).has(id) || arrivals.marks.some((mark) => mark.id === id);

  for (const { path, content } of edits) {
    const document = documentOf(path, content);
    if (!document) continue;
    const before = documentOf(path, await draft.committed(path));
    const { own } = bind(document, ledger);
    const found = arrivals.marks.length;
    for (const { mark, index } of marksShownBy(document)) {
      // An editor may save an old version, with the stamp of an entry that has been reopened since.
      if (before && (index === undefined || withKey(before, entryAt({ document }, index).key).length > 0)) continue;
      if (arrivals.marks.some(({ id }) => id === mark.id)) continue;
      const [known] = marksById(ledger).get(mark.id) ?? [];
      const entryId = index === undefined ? undefined : idOfEntry({ scope, document }, index);
      if (known && !present.has(fileKeyOf(known))) {
        arrivals.marks.push({ ...known, file: nameOf(path), entryId });
      } else if (known && index !== undefined && !own.has(index)) {
        // In a copy, an entry with no room for a stamp needs a record of its own.
        arrivals.marks.push(tieTo({ ...known, id: undefined }, { scope, document }, index, isTaken));
      } else if (!known && !own.has(index ?? -1) && !(await committedIds()).has(mark.id)) {
        arrivals.marks.push({ ...mark, entryId });
      }
    }
    if (arrivals.marks.length > found) arrivals.paths.push(path);
  }
  return arrivals;
}

/** The ids in the last commit's stamps and records. If the ledger lacks one of them now, a person has deleted it. */
async function idsCommitted({ repository, base }: Draft): Promise<Set<string>> {
  const { files } = await snapshotOf(repository, base, withLedger(ALL_ITEMS));
  const ID = /(?<=<!-- \w+ |\bid["']?: *["']?)[0-9a-f]{6}\b/g;
  return new Set([...files.values()].flatMap((content) => content.toString().match(ID) ?? []));
}

export function withArrivals(ledger: Ledger, marks: readonly Mark[]): Ledger {
  const moved = new Map(marks.flatMap((mark) => (marksById(ledger).get(mark.id) ?? []).map((old) => [old, mark])));
  const added = marks.filter(({ id }) => !marksById(ledger).has(id));
  return { ...ledger, resolutions: [...replaceMarks(ledger, moved).resolutions, ...added] };
}

/**
 * Amends a change that was worked out from the ledger `before` these marks arrived, so that it drops neither their
 * records nor their stamps. What the change itself does to a record or its entry holds.
 */
export function keepingArrivals(change: Files, before: Ledger, { marks, paths }: Arrivals): Files {
  const changed = change.has(LEDGER_PATH) ? parseLedger(change.get(LEDGER_PATH)) : before;
  const recordIn = (ledger: Ledger, { id }: Mark) => JSON.stringify(marksById(ledger).get(id));
  const untouched = marks.filter((mark) => recordIn(changed, mark) === recordIn(before, mark));
  const documents = paths.flatMap((path) => documentOf(path, change.get(path)) ?? []);
  const joined = withArrivals(changed, untouched);
  const outdone = documents.flatMap((document) => bind(document, joined).loose).filter((it) => !it.file_note);
  const isKept = (mark: Mark) => marksById(before).has(mark.id) || !outdone.includes(mark);
  const ledger = withArrivals(changed, untouched.filter(isKept));
  const restamped = documents.map((document) => [document.path, restamp(document, ledger).bytes] as const);
  return new Map([...change, ...restamped, [LEDGER_PATH, printLedger(ledger)]]);
}

function documentOf(path: string, content: Edit['content']): Document | undefined {
  const document = isItem(path) && content instanceof Buffer ? attempt(() => parseDocument(path, content)) : undefined;
  return document instanceof VantError ? undefined : document;
}
