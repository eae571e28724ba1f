import { VantError } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import { printable } from '../../base/text.js';
import type { Objects } from '../../git/store/objects.js';
import { listTree, treeOf } from '../../git/store/trees.js';
import { describeFinding, type Finding } from '../../model/check/check-file.js';
import { CORE_NAMES, fold, isHidden, isItem, LEDGER_PATH, withoutExtension } from '../../model/document/file-names.js';
import { checkTree, isGrave, isSecret, treesOf } from './check-tree.js';

/** A commit that is to be taken in. */
export interface Source {
  tip: string;
  /** Where it comes from, for messages. */
  label: string;
  /** Set where only Vant writes to that branch, so that it is a brain whatever files it has. */
  isKnownBrain?: boolean;
}

/** A secret that others already have is only warned of. Vant shows it as `[secret]`, and a new one stops a push. */
export const stopsIncoming = (finding: Finding): boolean => isGrave(finding) && !isSecret(finding);

/**
 * Checks what a commit brings beyond `bases`, before any of it reaches the folder. Throws for a grave fault, and gives
 * the others. `allowed` holds the fingerprints that the receiver has declared to be no secrets.
 */
export async function checkIncoming(
  objects: Objects,
  { tip, label, isKnownBrain }: Source,
  bases: string[],
  allowed?: Set<string>,
  progress?: Progress,
): Promise<Finding[]> {
  const tree = await treeOf(objects, tip);
  const findings = await checkTree(objects, tree, await treesOf(objects, bases), allowed, progress);
  if (bases.length === 0 && !isKnownBrain) assertBrain([...(await listTree(objects, tree)).keys()], label);
  const [first, ...others] = findings.filter(stopsIncoming);
  if (!first) return findings.map(withAdviceForShared);
  throw new VantError(first.code, `nothing was taken from ${label}: ${describeFinding(first)}`, {
    hint: `have it mended on ${label} with plain git, and try again (${first.hint})`,
    details: others.slice(0, 19).map(describeFinding),
  });
}

/** What follows the hint's semicolon says how to allow a text that is no secret. */
function withAdviceForShared(finding: Finding): Finding {
  const advice = 'whoever can read that branch has it, so revoke it, and take it out of the file';
  return isSecret(finding) ? { ...finding, hint: finding.hint.replace(/^[^;]*/, advice) } : finding;
}

/**
 * Separate beginnings are merged, so the address of a code repository, given by mistake, would put the brain on its main
 * branch. One that a host has begun with a README and a licence is as good as empty.
 */
function assertBrain(paths: string[], label: string): void {
  if (hasBrainFiles(paths)) return;
  const foreign = paths.filter(
    (path) => !isItem(path) && !isHidden(path) && !/^(licen[cs]e|readme|copying)/i.test(path),
  );
  if (foreign.length === 0) return;
  throw new VantError('NOT_A_BRAIN', `nothing was taken from ${label}: it holds other files, and no brain`, {
    hint: 'give the brain a repository of its own; if this is one, add an identity.md to it with plain git',
    details: foreign.slice(0, 5).map((path) => printable(path)),
  });
}

export const hasBrainFiles = (paths: string[]): boolean =>
  paths.some((path) => path === LEDGER_PATH || (isItem(path) && isCore(path)));

const isCore = (path: string) => CORE_NAMES.includes(fold(withoutExtension(path)));
