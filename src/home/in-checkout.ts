import { join, relative, sep } from 'node:path';
import { tolerate } from '../base/errors.js';
import { type Fs, inspect, makeFolder, readIfThere, removeIfThere, replaceFile } from '../base/files.js';
import { withLineEnd } from '../base/text.js';
import { trackedUnder } from '../git/tracked-paths.js';
import { SCOPES } from '../model/document/file-names.js';
import { checkoutAround } from './code-files.js';
import { listBrains, modelsOf, USAGE_FOLDER } from './layout.js';

// `git clean -fdx` spares a home's brains, which are repositories, and deletes the home's other files.

type Spared = 'state' | 'policy';

const READ_ONLY = ['EACCES', 'EPERM', 'EROFS', 'PERMISSION_DENIED'];

/** Keeps a code repository around the home clean, and the stack safe. Only what Vant puts in `models/` is ignored. */
export function ignoreInCodeRepository(fs: Fs, home: string, brains: string[]): void {
  const checkout = checkoutAround(fs, home);
  const all = new Set([...brains, ...(checkout ? listBrains(fs, home) : [])]);
  const folders = [...all].flatMap((brain) => SCOPES.map((scope) => `/${scope}/${brain}/`));
  // A policy that is not ignored would go with `git clean -fd`, which looks the same as deleting it on purpose.
  const lines = ['/state.json', '/policy.json', `/${USAGE_FOLDER}/`, ...folders];
  const path = modelsOf(home, '.gitignore');
  if (!checkout || !trackedUnder(fs, checkout, modelsOf(home)).includes('.gitignore')) {
    addLines(fs, path, inspect(fs, path) ? lines : ['/.gitignore', ...lines]);
  }
  if (!checkout) return;
  const prefix = relative(checkout.root, modelsOf(home))
    .replaceAll(sep, '/')
    .replace(/[*?[\\]/g, '\\$&');
  const fromRoot = lines.map((line) => `/${prefix}${line}`);
  // A sandbox may let an agent write to the checkout, and not to its `.git`.
  tolerate(READ_ONLY, () => addLines(fs, join(checkout.commonDir, 'info', 'exclude'), fromRoot));
  const state = readState(fs, home);
  if (state) saveState(fs, home, state);
  const policy = !inspect(fs, policyPath(home)) && readSpare(fs, home, 'policy');
  if (policy) replaceFile(fs, policyPath(home), policy);
}

function addLines(fs: Fs, path: string, lines: string[]): void {
  const old = readIfThere(fs, path)?.toString() ?? '';
  const missing = lines.filter((line) => !old.split(/\r?\n/).includes(line));
  if (missing.length > 0) replaceFile(fs, path, `${withLineEnd(old)}${missing.join('\n')}\n`);
}

/** Before a write: puts back what `git clean` took, and protects a home from before there were spare copies. */
export function protectFromGitClean(fs: Fs, home: string, brain: string): void {
  const isThere = (path: string) => inspect(fs, path);
  if (mayBeCleaned(fs, home)) ignoreInCodeRepository(fs, home, [brain]);
  else if (checkoutAround(fs, home)) {
    const hasNoSpare = isThere(statePath(home)) && !sparesOf(fs, home, 'state').some(isThere);
    if (hasNoSpare) ignoreInCodeRepository(fs, home, [brain]);
    if (!isThere(policyPath(home)))
      for (const path of sparesOf(fs, home, 'policy').filter(isThere)) removeIfThere(fs, path);
  }
}

export const policyPath = (home: string): string => modelsOf(home, 'policy.json');

/** The last policy, if `git clean` may have deleted it. */
export const cleanedPolicy = (fs: Fs, home: string): Buffer | undefined =>
  mayBeCleaned(fs, home) && checkoutAround(fs, home) ? readSpare(fs, home, 'policy') : undefined;

/** Makes the policy that is in force outlast a `git clean`, and puts its file back after one. People write it by hand. */
export function keepPolicy(fs: Fs, home: string, policy: Buffer): void {
  if (!checkoutAround(fs, home)) return;
  const outdated = sparesOf(fs, home, 'policy').filter((path) => !readIfThere(fs, path)?.equals(policy));
  if (outdated.length === 0 && !mayBeCleaned(fs, home)) return;
  tolerate(READ_ONLY, () => {
    ignoreInCodeRepository(fs, home, []);
    makeFolder(fs, modelsOf(home, USAGE_FOLDER));
    for (const path of outdated) replaceFile(fs, path, policy);
  });
}

export const statePath = (home: string): string => modelsOf(home, 'state.json');

/** In a checkout, each brain has a copy of `state.json` and of `policy.json` in its `.git`. */
const sparesOf = (fs: Fs, home: string, name: Spared): string[] =>
  listBrains(fs, home)
    .map((brain) => modelsOf(home, 'public', brain, '.git'))
    .filter((gitdir) => inspect(fs, gitdir)?.isDirectory())
    .map((gitdir) => join(gitdir, `vant-${name}.json`));

/** A person who deletes one of those on purpose leaves this folder, and `git clean` does not. */
const mayBeCleaned = (fs: Fs, home: string) => !inspect(fs, modelsOf(home, USAGE_FOLDER));

export function readState(fs: Fs, home: string): Buffer | undefined {
  return readIfThere(fs, statePath(home)) ?? readSpare(fs, home, 'state');
}

/** Gives nothing unless the home may have been cleaned. */
const readSpare = (fs: Fs, home: string, name: Spared): Buffer | undefined =>
  (mayBeCleaned(fs, home) ? sparesOf(fs, home, name) : []).map((path) => readIfThere(fs, path)).find(Boolean);

export function saveState(fs: Fs, home: string, state: Buffer): void {
  for (const path of [statePath(home), ...(checkoutAround(fs, home) ? sparesOf(fs, home, 'state') : [])]) {
    if (!readIfThere(fs, path)?.equals(state)) replaceFile(fs, path, state);
  }
}
