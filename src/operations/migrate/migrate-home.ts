import { join } from 'node:path';
import { VantError } from '../../base/errors.js';
import { replaceFile } from '../../base/files.js';
import { count } from '../../base/text.js';
import { adopt } from '../../home/adopt.js';
import { type Brain, brainIn, putOnTop } from '../../home/brain.js';
import type { Context } from '../../home/context.js';
import { assertGranted } from '../../home/context.js';
import { findHome } from '../../home/find.js';
import { applyMoves, type Move, planMoves, SET_ASIDE } from '../../home/flat-layout.js';
import { modelsOf } from '../../home/layout.js';
import { readStack } from '../../home/stack.js';
import { describeFinding } from '../../model/check/check-file.js';
import { SCOPES, type Scope } from '../../model/document/file-names.js';
import type { Workspace } from '../../pipeline/workspace.js';
import { write } from '../../pipeline/write.js';
import { type Conversion, convertStamps } from './convert-stamps.js';

export interface Migration extends Conversion {
  brain: string;
  dryRun: boolean;
  moves: Move[];
}

/** Moves a flat layout into a named brain. A run that is cut short or repeated ends in the same state. */
export async function migrateHome(context: Context, dryRun = false): Promise<Migration> {
  const { fs } = context;
  const home = findHome(context);
  const stack = readStack(fs, home);
  const brain = brainIn(context, home, context.brain ?? stack[0]);
  const moves = planMoves(fs, home, brain.name, stack);
  if (dryRun) return { brain: brain.name, dryRun, moves, converted: 0, unmatched: [] };

  if (moves.length > 0) await carryOut(brain, moves);
  const conversion = context.grant.write.includes('public')
    ? await convertStamps(brain)
    : { converted: 0, unmatched: [] };
  return { brain: brain.name, dryRun, moves, ...conversion };
}

async function carryOut(brain: Brain, moves: Move[]): Promise<void> {
  const { home, context } = brain;
  for (const { scope } of moves) assertGranted(context, 'write', scope);
  // First, so that a `vant start` after an interruption carries on into the same brain.
  await putOnTop(brain);
  const setsAside = moves.some(({ action }) => action === 'set aside');
  if (setsAside) replaceFile(context.fs, modelsOf(home, SET_ASIDE, '.gitignore'), '*\n');

  const moved = moves.filter(({ action }) => action === 'moved');
  const originals = new Map(
    moved.map((move) => [move, context.fs.readFileSync(modelsOf(home, move.scope, move.path))]),
  );
  applyMoves(context.fs, home, brain.name, moves, context.progress);
  verify(brain, originals);
  for (const scope of SCOPES) {
    const paths = moved.filter((move) => move.scope === scope).map(({ path }) => path);
    await commitMoved(brain, scope, paths);
  }
}

/** The loader must give each moved file's bytes. One that it refuses, as too large, was moved whole all the same. */
function verify({ repositories }: Brain, originals: Map<Move, Buffer>): void {
  for (const [{ scope, path }, original] of originals) {
    const loaded = repositories[scope].folder.read(path);
    if (loaded instanceof VantError || loaded?.equals(original)) continue;
    const message = `${join(repositories[scope].dir, path)} does not read as it did before the move`;
    throw new VantError('MIGRATION_FAILED', message, {
      hint: 'stop any other program that writes there, look the file over, and run `vant migrate` again',
    });
  }
}

/** A scope that was no repository commits the files as it is adopted. */
async function commitMoved(brain: Brain, scope: Scope, paths: string[]): Promise<void> {
  if (paths.length === 0 || (await adopt(brain, scope))) return;
  const commit = async (workspace: Workspace) => {
    const edits = await workspace.draft.edits(paths);
    const secrets = await workspace.secretsOf(edits);
    for (const secret of secrets) brain.context.notify(`left uncommitted: ${describeFinding(secret)}`);
    const sound = edits.filter(({ path }) => !secrets.some(({ file }) => file === path));
    await workspace.commitEdits(
      sound,
      brain.context.agent,
      `migrate ${count(sound.length, 'file')} from the flat layout`,
    );
  };
  await write(brain, scope, commit, { branch: undefined });
}

export function describeMigration({ brain, dryRun, moves, converted, unmatched }: Migration): string[] {
  const moved = moves.filter(({ action }) => action === 'moved');
  const fates = {
    duplicate: 'the brain has it already',
    'set aside': 'the brain has its own; this one goes to models/set-aside/',
    link: 'a link, left where it is',
    moved: `to ${brain}/`,
  };
  const head = `${dryRun ? 'would import' : 'imported'} ${count(moved.length, 'file')} of the flat layout into the brain ${brain}`;
  const listed = moves.filter(({ action }) => dryRun || action !== 'moved');
  return [
    ...(moves.length > 0 ? [head] : []),
    ...listed.map(({ scope, path, action }) => `  ${scope}/${path}: ${fates[action]}`),
    ...(converted > 0 ? [`converted ${count(converted, 'old stamp')}`] : []),
    ...unmatched.map((place) => `${place}: an old stamp that the ledger does not bear out; it stays as text`),
  ];
}
