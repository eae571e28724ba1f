import { VantError } from '../base/errors.js';
import { inspect } from '../base/files.js';
import type { Draft } from '../git/write/draft.js';
import { transact } from '../git/write/transaction.js';
import { describeFinding, findingOf, newSecrets } from '../model/check/check-file.js';
import { parseAllowed } from '../model/check/secrets.js';
import { ALLOWED_SECRETS_PATH, reachesGit, type Scope } from '../model/document/file-names.js';
import { authorName, commitMessage } from '../model/history/commit-message.js';
import type { Brain } from './brain.js';
import type { Context } from './context.js';
import { HomeNeeded, isStandIn } from './find.js';
import { ignoreInCodeRepository } from './in-checkout.js';
import { projectCheckoutOf } from './project.js';

/** Makes a scope's folder a repository whose first commit holds its files, unless it is one. Says whether it did. */
export async function adopt(brain: Brain, scope: Scope): Promise<boolean> {
  const { context, home, name, repositories } = brain;
  const isInHome = scope !== 'personal';
  if (isInHome && isStandIn(home)) throw new HomeNeeded();
  const repository = repositories[scope];
  const open = repository.secret && (inspect(context.fs, repository.dir)?.mode ?? 0) & 0o077;
  if (open && process.platform !== 'win32') context.fs.chmodSync(repository.dir, 0o700);
  if (repository.head().tip) return false;

  const { initRepository } = await import('../git/store/init.js');
  if (isInHome) ignoreInCodeRepository(context.fs, home, [name]);
  const twin = repositories[scope === 'public' ? 'private' : 'public'];
  initRepository(repository, (isInHome && (twin.head().branch ?? context.branch)) || 'main');
  const target = { env: context.env, project: projectCheckoutOf(context), alone: true };
  const skipped = await transact(repository, target, (draft) =>
    commitAll(context, isInHome ? `the brain ${name}` : 'personal memory', draft),
  );
  for (const reason of skipped ?? []) context.notify(`left uncommitted: ${reason}`);
  return skipped !== undefined;
}

/** A file that is badly formed is adopted as it is. One that holds a secret is not: history is hard to clean. */
async function commitAll(context: Context, what: string, draft: Draft): Promise<string[] | undefined> {
  if (draft.tip) return undefined;
  const { ignores } = await import('../git/store/ignored.js');
  const allowList = draft.inFolder(ALLOWED_SECRETS_PATH);
  const allowed = parseAllowed(allowList);
  const files = new Map<string, Buffer>();
  const skipped: string[] = [];
  for (const { path, content } of await draft.edits()) {
    if (!content || reachesGit(path) || (await ignores(draft.repository, path))) continue;
    context.progress?.(`checking ${path}`);
    const [fault] =
      content instanceof VantError ? [findingOf(path, content)] : newSecrets(path, undefined, content, allowed);
    if (fault) skipped.push(describeFinding(fault));
    else files.set(path, content as Buffer);
  }
  const change = { kind: 'start', at: new Date(context.now).toISOString() } as const;
  const message = commitMessage(`start ${what}`, undefined, change);
  await draft.commit(files, { author: authorName(context.agent), message, time: context.now });
  return skipped;
}
