import { randomBytes } from 'node:crypto';
import { inspect } from '../../base/files.js';
import { withProgress } from '../../base/progress.js';
import type { Repository } from '../../git/repository.js';
import { type Opened, withPreview, withRewriting } from '../../git/rewrite/open.js';
import { decide, isSame } from '../../git/rewrite/stage.js';
import { adopt } from '../../home/adopt.js';
import { type Brain, brainIn } from '../../home/brain.js';
import { assertGranted } from '../../home/context.js';
import { FORGET_FILES, isForget, syncCommandFor } from '../../home/forgets.js';
import { listBrains } from '../../home/layout.js';
import { splitDate } from '../../model/document/entry.js';
import { SCOPES, type Scope } from '../../model/document/file-names.js';
import { withSyncLock } from '../sync/sync-lock.js';
import { dropCaches } from './caches.js';
import { erase, type Forget } from './erase.js';
import { changedFiles, countUnreachable, whatGoes, whatStays } from './findings.js';
import { type Forgotten, type ForgottenInScope, UNREACHED } from './result.js';
import { isRemoteRef, type Pending, readPending, withoutHeld } from './stored.js';
import type { Chosen } from './targets.js';

interface Member {
  brain: Brain;
  scope: Scope;
  repository: Repository;
}

/** Forgets in both scopes of every brain of the home, and in personal memory. All of them change, or none. */
export async function forgetHere(brain: Brain, { targets, kept }: Chosen, yes: boolean): Promise<Forgotten> {
  const { context } = brain;
  const members = membersOf(brain);
  const repositories = members.map(({ repository }) => repository);
  const forget = { id: randomBytes(6).toString('hex'), targets };
  const survey = async <One extends Opened>(opened: One[]) => {
    const all = [];
    for (const [at, one] of opened.entries())
      all.push({ ...one, ...(await surveyScope(members[at] as Member, one, forget)) });
    return all;
  };
  const destroy = async () => {
    const surveyed = await withRewriting(repositories, context.env, async (opened) => {
      const all = await survey(opened);
      // Now as well, since a command that finishes a killed forget drops only the caches of the scopes that changed.
      await dropCaches(brain, context.grant.write);
      await decide(all.filter(({ isTouched }) => isTouched).map((one) => ({ ...one, destroys: true })));
      return all;
    });
    await dropCaches(brain, context.grant.write);
    return surveyed;
  };
  for (const { brain: one, scope } of yes ? members : []) {
    assertGranted(context, 'write', scope);
    await adopt(one, scope);
  }
  const underSyncLocks = repositories.reduceRight((work, one) => () => withSyncLock(one, work), destroy);
  const surveyed = await withProgress('forget', context.progress, (onStep) => {
    onStep(yes ? 'rewriting the repositories' : 'searching the repositories');
    return yes ? underSyncLocks() : withPreview(repositories, context.env, survey);
  });

  const scopes = surveyed.filter(({ isTouched }) => isTouched).map(({ found }) => found);
  const toSync = surveyed
    .filter(({ isPending }) => isPending)
    .map(
      ({ found }) =>
        syncCommandFor(found.scope) +
        (found.brain === brain.name || found.scope !== 'public' ? '' : ` --brain ${found.brain}`),
    );
  return {
    done: yes,
    scopes,
    wordings: [...new Set(targets.flatMap(({ kind, text }) => (kind === 'trace' ? [] : splitDate(text).text)))],
    kept: [...new Set([...kept, ...surveyed.flatMap(({ stays }) => stays)])],
    unreached:
      scopes.length === 0
        ? []
        : [...UNREACHED.always, ...(scopes.some(({ pushed }) => pushed) ? UNREACHED.pushed : [])],
    next: [...new Set(toSync)],
  };
}

/** In the order in which their locks are taken. Personal memory is last, since every home shares it. */
function membersOf(brain: Brain): Member[] {
  const { context, home } = brain;
  const brains = listBrains(context.fs, home).map((name) => brainIn(context, home, name));
  const wanted = brains.flatMap((one) => SCOPES.map((scope): [Brain, Scope] => [one, scope]));
  if (context.grant.read.includes('personal')) wanted.push([brain, 'personal']);
  return wanted
    .map(([one, scope]) => ({ brain: one, scope, repository: one.repositories[scope] }))
    .filter(({ repository }) => inspect(context.fs, repository.dir));
}

async function surveyScope({ brain, scope, repository }: Member, { objects, before }: Opened, forget: Forget) {
  const current = withoutHeld(before);
  const erased = await erase(brain.context, objects, current, forget);
  const { after, positions, eraser } = erased;
  const moved = [...current.refs].filter(([name, oid]) => after.refs.get(name) !== oid).map(([name]) => name);
  const found: ForgottenInScope = {
    ...{ brain: brain.name, scope, ...whatGoes(scope, current, erased) },
    files: changedFiles(current, after),
    refs: moved.filter((name) => !name.startsWith('refs/vant/')),
    unreachable: await countUnreachable(objects, eraser),
    pushed: moved.some(isRemoteRef),
  };
  const notes: Record<string, string | undefined> = {
    [FORGET_FILES.held]: undefined,
    [FORGET_FILES.unfinished]: undefined,
  };
  // A push that was cut short may have got through unnoted. So any remote is asked, even if it seems to lack the text.
  const isPending = positions.length > 0 && [...current.refs.keys()].some(isRemoteRef);
  if (isPending) {
    const { records = [], pushed = false } = readPending(repository) ?? {};
    const pending: Pending = {
      records: [...records, { version: 1, id: forget.id, positions }],
      pushed: pushed || found.pushed,
    };
    notes[FORGET_FILES.pending] = JSON.stringify(pending);
  }
  const isTouched = !isSame(current, after) || found.unreachable > 0 || isForget(repository, 'unfinished');
  return { after, notes, found, isTouched, isPending, stays: whatStays(objects, current, erased) };
}
