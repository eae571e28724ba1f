import { attempt, VantError } from '../../base/errors.js';
import { type Document, withKey } from '../document/document.js';
import { fileKey, isItem, LEDGER_PATH, nameOf, takesEntries } from '../document/file-names.js';
import { keyOf } from '../document/key.js';
import { parseDocument } from '../document/parse.js';
import { bind } from '../ledger/binding.js';
import type { Delta, Ledger, Mark } from '../ledger/ledger.js';
import { fileKeyOf, idOfStamp, marksById, parseLedger, printLedger, replaceMarks } from '../ledger/ledger.js';
import { tieTo } from '../ledger/marking.js';
import { restamp, tie } from '../ledger/stamp.js';
import type { Decision, MergeOptions } from './file.js';
import { settleMarks } from './ledger.js';
import { withoutTexts } from './scrub.js';
import type { Uncovered } from './three-way.js';

/** What the merge of the files has found that bears on the ledger. */
export interface Findings {
  decisions: Decision[];
  /** The new path of each renamed file. */
  renames: ReadonlyMap<string, string>;
  /** By a record's id: the file that its entry was moved to, where that file can bear no stamp to say so. */
  carried: Map<string | undefined, string>;
  uncovered: Uncovered[];
}

/** Brings the merged ledger in line with the merged files, and then their stamps in line with the ledger. */
export function settleLedgerAndStamps(
  merged: Map<string, Buffer | undefined>,
  findings: Findings,
  options: MergeOptions,
): void {
  const { decisions, renames, uncovered } = findings;
  const documents = [...merged].flatMap(([path, bytes]) => {
    const document = bytes && isItem(path) && takesEntries(path) && attempt(() => parseDocument(path, bytes));
    return document && !(document instanceof VantError) ? [document] : [];
  });
  const files = new Set([...merged.keys(), ...renames.keys()].map(fileKey));
  const joined = parseLedger(merged.get(LEDGER_PATH));
  let ledger = uncovered.reduce(withoutHeld, oneMarkEach(documents, joined, decisions));
  if (!options.forUndo) ledger = namingTheirFiles(documents, ledger, files, findings, options);

  const isInFiles = (key: string) => documents.some((document) => withKey(document, key).length > 0);
  const unpublished = new Set([...(options.story?.unpublished ?? [])].filter((key) => !isInFiles(key)));
  const isOfOtherFile = ({ file }: Mark | Delta) => !files.has(fileKey(file));
  if (unpublished.size > 0) ledger = withoutTexts(ledger, unpublished, documents, isOfOtherFile);

  if (ledger !== joined) merged.set(LEDGER_PATH, printLedger(ledger));
  for (const document of documents) merged.set(document.path, restamp(document, ledger).bytes);
}

/** An entry that one side reworded or moved before marking it has two records, with different ids. */
function oneMarkEach(documents: Document[], ledger: Ledger, decisions: Decision[]): Ledger {
  const changes = new Map<Mark, Mark | undefined>();
  for (const { path, entries } of documents) {
    for (const [index, { kind, stamps = [] }] of entries.entries()) {
      if (stamps.length < 2) continue;
      // A paragraph and its lines share their stamps, and each may have a mark of its own. One that is down to a
      // single line has no entry for that line, so the line's marks are its own.
      const hasLines = entries[index + 1]?.kind === 'line' && entries[index + 1]?.parent === index;
      const isOwn = ({ part }: Mark) => (kind === 'line' ? part === 'line' : !hasLines || part !== 'line');
      const marks = stamps
        .flatMap((stamp) => marksById(ledger).get(idOfStamp(stamp)) ?? [])
        .filter((mark) => isOwn(mark) && !changes.has(mark));
      if (new Set(marks).size < 2) continue;
      const later = marks.reduce((a, b) =>
        settleMarks(a, b, (decided, message) => decisions.push({ kind: decided, file: path, message })),
      );
      for (const mark of marks) changes.set(mark, mark.id === later.id ? later : undefined);
    }
  }
  return replaceMarks(ledger, changes);
}

function withoutHeld(ledger: Ledger, { id, key }: Uncovered): Ledger {
  const without = (mark: Mark) => ({ ...mark, held: mark.held?.filter((text) => keyOf(text) !== key) });
  return replaceMarks(ledger, new Map((marksById(ledger).get(id) ?? []).map((mark) => [mark, without(mark)])));
}

/** A record follows its entry to another file, and its file to another name. `files` are those that the merge has seen. */
function namingTheirFiles(
  documents: Document[],
  ledger: Ledger,
  files: ReadonlySet<string>,
  { renames, carried }: Findings,
  { scope }: MergeOptions,
): Ledger {
  const newPaths = new Map([...renames].map(([from, to]) => [fileKey(from), to]));
  const changes = new Map<Mark, Mark>();
  for (const mark of ledger.resolutions) {
    const path = carried.get(mark.id) ?? newPaths.get(fileKeyOf(mark));
    if (path) changes.set(mark, { ...mark, file: nameOf(path), entryId: undefined });
  }
  const places = documents.flatMap((document) =>
    [...bind(document, ledger).own].map(([index, mark]) => ({ document, index, mark })),
  );
  const atHome = new Set(places.filter((it) => fileKey(it.document.path) === fileKeyOf(it.mark)).map((it) => it.mark));
  for (const { document, index, mark } of places) {
    if (!mark.id || atHome.has(mark) || !files.has(fileKeyOf(mark))) continue;
    const isTaken = () => false;
    changes.set(mark, scope ? tieTo(mark, { scope, document }, index, isTaken) : tie(mark, document, index, isTaken));
  }
  return replaceMarks(ledger, changes);
}
