import { sameBytes } from '../../base/bytes.js';
import { attempt } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import { assertText } from '../document/document.js';
import { ALLOWED_SECRETS_PATH, formatOf, LEDGER_PATH, type Scope } from '../document/file-names.js';
import { parseLedger, printLedger } from '../ledger/ledger.js';
import { mergeLedgers } from './ledger.js';
import { NO_STORY, type Story } from './story.js';
import { mergeStructured } from './structured.js';
import { mergeText } from './text.js';
import {
  clash,
  type Decision,
  goesSecond,
  type HeadingMarks,
  type Merging,
  mapThree,
  pick,
  type Three,
} from './three-way.js';

export type { Decision };

export interface MergeOptions {
  /** The side that wins a true clash. Without it, a clash is the error `MERGE_CONFLICT`. */
  prefer?: 'ours' | 'theirs';
  /**
   * For a merge that takes a change back. An entry returns to its old place even under a marked heading, and a heading
   * or file that has to stay, for what was added to it since, is no decision.
   */
  forUndo?: boolean;
  /** With it, decisions and records name entries by their ids. */
  scope?: Scope;
  story?: Story;
  progress?: Progress;
  /** Missing where a file is merged without its ledger, as by git's merge driver. */
  headingMarks?: HeadingMarks;
}

/** Merges two versions of a file by meaning; `undefined` is no file. The bytes are the same whichever side is ours. */
export function mergeFile(
  path: string,
  base: Buffer | undefined,
  ours: Buffer | undefined,
  theirs: Buffer | undefined,
  { prefer, forUndo = false, scope, story = NO_STORY, headingMarks }: MergeOptions = {},
): { bytes: Buffer | undefined; decisions: Decision[] } {
  const swapped = goesSecond(ours, theirs);
  const versions: Three<Buffer | undefined> = swapped ? [base, theirs, ours] : [base, ours, theirs];
  const decisions: Decision[] = [];
  const merging: Merging = {
    path,
    preferred: prefer && ((prefer === 'ours') === swapped ? 2 : 1),
    forUndo,
    scope,
    story,
    headingMarks,
    decide: (kind, message) => decisions.push({ kind, file: path, message }),
  };
  return { bytes: pick(versions, () => mergeChanged(versions, merging), sameBytes), decisions };
}

function mergeChanged(versions: Three<Buffer | undefined>, merging: Merging): Buffer | undefined {
  const { path } = merging;
  if (path === LEDGER_PATH) {
    const ledgers = mapThree(versions, (bytes) => parseLedger(bytes));
    return printLedger(mergeLedgers(ledgers, merging));
  }
  const format = path === ALLOWED_SECRETS_PATH || /(^|\/)\.git(ignore|attributes)$/.test(path) ? 'txt' : formatOf(path);
  const readable = versions.every((bytes) => !bytes || !attempt(() => assertText(path, bytes)));
  const byEntry = readable && (format === 'md' || format === 'txt');
  if (versions[1] && versions[2]) {
    if (byEntry) return mergeText(versions, merging);
    if (readable && (format === 'json' || format === 'yaml')) return mergeStructured(versions, format, merging);
    return clash(merging, 'the contents', versions);
  }
  const kept = byEntry ? mergeText(versions, merging) : (versions[1] ?? versions[2]);
  if (kept && !(byEntry && merging.forUndo)) {
    const what = byEntry ? 'what the other wrote' : 'the changed file';
    merging.decide('file-kept', `one side deleted the file and the other changed it; ${what} is kept`);
  }
  return kept;
}
