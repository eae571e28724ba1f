import { sameBytes } from '../../base/bytes.js';
import { once } from '../../base/memo.js';
import { LEDGER_PATH } from '../document/file-names.js';
import { parseLedger } from '../ledger/ledger.js';
import { type Decision, type MergeOptions, mergeFile } from './file.js';
import { withDistinctIds } from './ids.js';
import { withMovesSettled } from './moves.js';
import { withRenamesFollowed } from './renames.js';
import { type Findings, settleLedgerAndStamps } from './settle-marks.js';
import { withOneSpelling } from './spelling.js';
import { type HeadingMarks, mapThree, type Three, type Tree } from './three-way.js';

export interface Merged {
  /** Only what differs from ours; `undefined` removes the file. */
  files: Map<string, Buffer | undefined>;
  decisions: Decision[];
}

/**
 * Merges a brain: each file by its own rules, and then the stamps from the merged ledger. The maps must hold the paths
 * that differ, in each of their spellings and names, the ledger, and each file whose marks differ.
 */
export function mergeFiles(base: Tree, ours: Tree, theirs: Tree, given: MergeOptions = {}): Merged {
  const { renamed, renames } = withRenamesFollowed(withOneSpelling(withDistinctIds([base, ours, theirs])));
  const findings: Findings = { decisions: [], renames, carried: new Map(), uncovered: [] };
  const { decisions } = findings;
  const options = { ...given, headingMarks: headingMarksOf(renamed, findings) };
  const versions = options.forUndo ? renamed : withMovesSettled(renamed, options, findings);
  // A file of ours that is now spelt or named differently is thereby removed.
  const merged = new Map<string, Buffer | undefined>([...ours.keys()].map((path) => [path, undefined]));
  let outlivedDeletion = false;
  for (const path of [...new Set(versions.flatMap((files) => [...files.keys()]))].sort()) {
    const [old, left, right] = mapThree(versions, (files) => files.get(path));
    options.progress?.(`merging ${path}`);
    const result = mergeFile(path, old, left, right, options);
    merged.set(path, result.bytes);
    for (const decision of result.decisions) decisions.push(decision);
    if (old && result.bytes && !(left && right)) outlivedDeletion = true;
  }

  // Otherwise each file's own merge has left its stamps right, and no file need be parsed again.
  const marksChanged = [ours, theirs].some((side) => !sameBytes(side.get(LEDGER_PATH), base.get(LEDGER_PATH)));
  if (marksChanged || outlivedDeletion || renames.size > 0) settleLedgerAndStamps(merged, findings, options);
  return { files: new Map([...merged].filter(([path, bytes]) => !sameBytes(bytes, ours.get(path)))), decisions };
}

function headingMarksOf([, ...sides]: Three<Tree>, { uncovered }: Findings): HeadingMarks {
  const records = once(() => sides.flatMap((side) => parseLedger(side.get(LEDGER_PATH)).resolutions));
  return {
    listsWhatItCovers(id) {
      const versions = records().filter((mark) => mark.id === id);
      return versions.length > 0 && versions.every(({ held }) => held);
    },
    uncover: (text) => void uncovered.push(text),
  };
}
