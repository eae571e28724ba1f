import { attempt, VantError } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import { type Document, emptyDocument, withKey } from '../document/document.js';
import { fileKey, isItem, LEDGER_PATH } from '../document/file-names.js';
import { keyOf } from '../document/key.js';
import { parseDocument } from '../document/parse.js';
import { storedChecks, withChecks } from '../doubts/checks.js';
import { bind } from '../ledger/binding.js';
import { type Ledger, parseLedger, printLedger } from '../ledger/ledger.js';
import { mergeFiles } from '../merge/files.js';
import { mapThree, type Tree } from '../merge/three-way.js';
import { entryAt } from '../page/page.js';
import type { EntryEvent } from './commit-message.js';

export interface Reversal {
  /** Only what differs from the current files; `undefined` removes the file. */
  files: Map<string, Buffer | undefined>;
  /** The files in which later work has touched what the change did. With any, `files` must not be used. */
  clashes: string[];
  /** Whether the entry's text stands in its file now, and would nowhere in it afterwards. */
  removesLast(entry: Pick<EntryEvent, 'file' | 'entry'>): boolean;
}

/** One file as it is, and as it would be. */
type Rewrite = [now: Document, then: Document];

/**
 * Takes the change from `before` to `after` out of `current`, by merging it in backwards. The first two hold the files
 * that the change touched; `current` holds those and the ledger. `madeAt` is when the change was made.
 */
export function reverse(before: Tree, after: Tree, current: Tree, madeAt: string, progress?: Progress): Reversal {
  const ledger = parseLedger(current.get(LEDGER_PATH));
  const backwards = () => mapThree([after, current, before], (tree) => withDeltasOf(ledger, tree));
  const merged = attempt(() => mergeFiles(...backwards(), { forUndo: true, progress }));
  if (merged instanceof VantError) {
    return { files: new Map(), clashes: [...new Set([...before.keys(), ...after.keys()])], removesLast: () => false };
  }

  const { files, decisions } = merged;
  const next = files.has(LEDGER_PATH) ? parseLedger(files.get(LEDGER_PATH)) : ledger;
  const rewrites = [...files]
    .filter(([path]) => isItem(path))
    .map(([path, bytes]): Rewrite => [documentOf(path, current.get(path)), documentOf(path, bytes)]);
  const orphaning = rewrites.filter((rewrite) => orphansMark(rewrite, ledger, next, madeAt)).map(([{ path }]) => path);
  return {
    files,
    clashes: [...new Set([...decisions.map(({ file }) => file), ...orphaning])],
    removesLast: ({ file, entry }) =>
      rewrites.some((rewrite) => fileKey(rewrite[0].path) === fileKey(file) && loses(rewrite, keyOf(entry))),
  };
}

/**
 * The deltas are a trail, which an undo adds to and never takes back. So all three sides are given today's. The key
 * `checks` stays when it is emptied, since to remove it would clash with a teammate's new check.
 */
function withDeltasOf(ledger: Ledger, tree: Tree): Tree {
  const own = parseLedger(tree.get(LEDGER_PATH));
  const marks = { ...ledger, resolutions: own.resolutions };
  return new Map(tree).set(LEDGER_PATH, printLedger('checks' in ledger ? withChecks(marks, storedChecks(own)) : marks));
}

function documentOf(path: string, bytes: Buffer | undefined): Document {
  const document = bytes && attempt(() => parseDocument(path, bytes));
  return !document || document instanceof VantError ? emptyDocument(path) : document;
}

const loses = ([now, then]: Rewrite, key: string) => withKey(now, key).length > 0 && withKey(then, key).length === 0;

/** Whether a later mark would stay while the entry that it is on goes. */
function orphansMark(rewrite: Rewrite, ledger: Ledger, next: Ledger, madeAt: string): boolean {
  const [document, left] = rewrite;
  const later = bind(left, next).loose.filter(
    ({ resolved_at = madeAt }) => Date.parse(resolved_at) >= Date.parse(madeAt),
  );
  const loose = new Set(later.map(({ id }) => id));
  return [...bind(document, ledger).own].some(
    ([index, { id }]) => loose.has(id) && loses(rewrite, entryAt({ document }, index).key),
  );
}
