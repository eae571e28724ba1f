import { tolerate, VantError } from '../base/errors.js';
import { type Fs, inspect } from '../base/files.js';
import { perObject, remember } from '../base/memo.js';
import { type FileRules, Repository } from '../git/repository.js';
import { notPlain } from '../git/store/folder.js';
import { assertBranchName } from '../git/store/refs.js';
import { isItem, LEDGER_PATH, SCOPES, type Scope, sizeLimit } from '../model/document/file-names.js';
import type { Context } from './context.js';
import { type Found, findHome, isStandIn, standInHome } from './find.js';
import { assertBrainName, DEFAULT_BRAIN, hasFlatLayout, listBrains, modelsOf } from './layout.js';
import { personalFolder } from './personal.js';
import { readStack, updateStack } from './stack.js';

/** The brain that one call works on. */
export interface Brain {
  context: Context;
  home: string;
  name: string;
  /** The personal one is the same for every brain. The context's grant says which of them the call may use. */
  repositories: Record<Scope, Repository>;
  /** Set for a look into the past: each scope's commit then. The context's clock is set to then as well. */
  past?: Record<Scope, string | undefined>;
}

const RULES: FileRules = {
  sizeLimit,
  holdsMemory: (path) => isItem(path) || path === LEDGER_PATH,
  async reconcile(path, base, ours, theirs) {
    const { mergeFile } = await import('../model/merge/file.js');
    try {
      return mergeFile(path, base, ours, theirs, { prefer: 'theirs' }).bytes;
    } catch (error) {
      if (error instanceof VantError) return undefined;
      throw error;
    }
  },
};

const opened = perObject((_: Fs) => new Map<string, Repository>());

/** One object for each folder, so that its caches and its queue of writes serve every call of this thread. */
export const repositoryAt = (fs: Fs, dir: string, scope: Scope): Repository =>
  remember(opened(fs), dir, () => new Repository(fs, dir, RULES, scope !== 'public'));

/** A brain by name, whether or not it exists. */
export function brainIn(context: Context, home: string, name: string): Brain {
  if (context.branch !== undefined) assertBranchName(context.branch);
  const at = (scope: Scope) => {
    const dir = modelsOf(home, scope, assertBrainName(name));
    if (inspect(context.fs, dir)?.isSymbolicLink()) throw notPlain(dir);
    return repositoryAt(context.fs, dir, scope);
  };
  const personal = repositoryAt(context.fs, personalFolder(context), 'personal');
  const repositories = { public: at('public'), private: at('private'), personal };
  // The stored briefing has lines of every scope.
  for (const { cache } of [repositories.public, personal]) cache.quotedBy.add(repositories.private.cache);
  return { context, home, name, repositories };
}

export const brainExists = ({ context, repositories }: Brain): boolean =>
  SCOPES.some((scope) => inspect(context.fs, repositories[scope].dir)?.isDirectory());

/** The home of every command but `start` and `migrate`. */
export function openHome(context: Context, found?: Found): string {
  const home = findHome(context, found);
  if (hasFlatLayout(context.fs, home)) {
    throw new VantError('LEGACY_LAYOUT', `${modelsOf(home)} holds a brain in the flat layout`, {
      hint: 'run `vant start` to import it',
    });
  }
  return home;
}

/** Personal memory is served in a folder that has no home too. The brain's own scopes then read as empty. */
export function openBrain(context: Context, found?: Found): Brain {
  const needsNoHome = context.grant.read.includes('personal');
  const home = tolerate(needsNoHome ? ['HOME_NOT_FOUND'] : [], () => openHome(context, found)) ?? standInHome(context);
  const brain = brainIn(context, home, context.brain ?? readStack(context.fs, home)[0]);
  if (brainExists(brain) || isStandIn(home)) return brain;
  throw new VantError('BRAIN_NOT_FOUND', `${home} has no brain named ${brain.name}`, {
    hint: `run \`vant brain switch NAME\` with one of these, or \`vant start --brain ${brain.name}\` to make it`,
    details: listBrains(context.fs, home),
  });
}

/** The brains under this one, each with its place in the stack, counted from 0 at the top. */
export function brainsBelow({ context, home, name }: Brain): [Brain, position: number][] {
  const stack = readStack(context.fs, home);
  const names = stack.includes(name) ? stack : [name, ...stack];
  return names
    .map((other, position): [Brain, number] => [brainIn(context, home, other), position])
    .filter(([brain, position]) => position > names.indexOf(name) && brainExists(brain));
}

/** Puts the brain on top of the stack. The default brain stays below it only if there is one. */
export async function putOnTop({ context, home, name }: Brain): Promise<void> {
  const stays = (other: string) => other !== DEFAULT_BRAIN || brainExists(brainIn(context, home, other));
  await updateStack(context.fs, home, (stack) => [name, ...stack.filter(stays)]);
}
