import { VantError } from '../base/errors.js';
import { count, shellWord, shortId } from '../base/text.js';
import { History } from '../git/history/history.js';
import type { CommitRow } from '../git/history/rows.js';
import { assertNotLost } from '../git/store/reflog.js';
import type { Brain } from '../home/brain.js';
import { assertGranted } from '../home/context.js';
import { branchFor } from '../home/personal.js';
import type { Scope } from '../model/document/file-names.js';
import type { Detail, Summary } from './topics.js';

export interface LogEntry extends Summary {
  commit: string;
  parents: string[];
  scope: Scope;
}

export type Trail = History<Summary, Detail>;

/** The history of a scope's branch, as it is now. */
export function trailOf({ context, repositories }: Brain, scope: Scope): Trail {
  assertGranted(context, 'read', scope);
  const repository = repositories[scope];
  const onStep = (step: string) => context.progress?.(`indexing the ${scope} history: ${step}`);
  const describer = async () => (await import('./index-commit.js')).describerFor(repository, scope, onStep);
  const tip = repository.tipOf(branchFor(context, scope));
  const unborn = !tip && repository.head().branch;
  if (unborn) assertNotLost(repository, unborn);
  return new History(repository, tip, describer, (commits) => onStep(`${count(commits, 'commit')} so far`));
}

export const logEntryOf = ({ oid, parents, data }: CommitRow<Summary>, scope: Scope): LogEntry => ({
  commit: oid,
  parents,
  scope,
  ...data,
});

/** Tells the user that an answer may be incomplete, if this is a shallow clone. */
export function noteCutOff(brain: Brain, scope: Scope, { shallow: [first] }: Trail): void {
  if (!first) return;
  const cut = `the ${scope} history is cut off at ${shortId(first)}, as this is a shallow clone`;
  brain.context.notify(`${cut}; ${unshallowHint(brain, scope)}`);
}

/** For a question that only the missing part could answer. */
export const cutOffError = (brain: Brain, scope: Scope, commit: string): VantError =>
  new VantError('HISTORY_CUT_OFF', `this shallow clone lacks the ${scope} history before ${shortId(commit)}`, {
    hint: unshallowHint(brain, scope),
  });

export const unshallowHint = ({ repositories }: Brain, scope: Scope): string =>
  `\`git -C ${shellWord(repositories[scope].dir)} fetch --unshallow\` gets the rest`;
