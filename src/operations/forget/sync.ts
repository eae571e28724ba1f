import { join } from 'node:path';
import { VantError } from '../../base/errors.js';
import { removeIfThere, replaceFile } from '../../base/files.js';
import { isUnattended } from '../../git/remote/unattended.js';
import { pruneRemote } from '../../git/rewrite/prune-remote.js';
import { FORGET_FILES, isForget, syncCommandFor } from '../../home/forgets.js';
import { readRecord } from '../../model/forget/positions.js';
import { bringsForget } from '../sync/meets-forget.js';
import { NOTHING_DONE, type Outcome } from '../sync/outcome.js';
import type { Session } from '../sync/session.js';
import { dropCaches } from './caches.js';
import { destroyOldHistory, followForgets } from './follow.js';
import { type Replacement, replaceRemote } from './replace-remote.js';
import { describeWhatGoes } from './result.js';
import { type Pending, readHeld, readPending } from './stored.js';

// What a sync does about forgets: this clone's own, which go to the remote, and those that come from it.

type Exchange = (session: Session, theirs: string | undefined) => Promise<Outcome>;

const pendingPath = ({ brain, scope }: Session) => join(brain.repositories[scope].gitdir, FORGET_FILES.pending);

/** A fetch would bring a forgotten text back to this disk. So only a sync that will replace the remote's history goes on. */
export function beforeFetching(session: Session): Outcome | undefined {
  const { brain, scope, input } = session;
  if (!readPending(brain.repositories[scope])?.pushed) return undefined;
  if (input.dryRun) return { ...NOTHING_DONE, forgotten: { replaced: [session.branch], destroyed: null } };
  if (!isUnattended(brain.context.env)) return undefined;
  throw new VantError('FORGET_PENDING', "a text was forgotten here, and the remote's history is not replaced yet", {
    hint: `run \`${syncCommandFor(scope)}\`; an automatic sync never replaces it`,
  });
}

/** `exchange`, for a sync that meets a forget. In a dry run, it is the preview. */
export async function syncWithForgets(
  session: Session,
  fetched: string | undefined,
  exchange: Exchange,
): Promise<Outcome> {
  const { brain, scope, branch, remote, input } = session;
  const repository = brain.repositories[scope];
  const hadSynced = remote.origin.known(branch).length > 0;
  const isTyped = !isUnattended(brain.context.env);
  const pending = readPending(repository);
  let theirs = fetched;
  let sent: Replacement | undefined;
  const follow = async () =>
    theirs && (await bringsForget(session, theirs)) ? followForgets(session, theirs) : undefined;

  if (input.dryRun) {
    const followed = await follow();
    const destroyed = followed ?? readHeld(repository);
    // The commits each way can be listed only once both sides have the new history.
    const outcome = followed ? NOTHING_DONE : await withoutRecords(session, await exchange(session, theirs));
    return destroyed ? { ...outcome, forgotten: { replaced: [], destroyed } } : outcome;
  }

  let outcome: Outcome;
  const destroy = async () => {
    if (!isTyped || !(hadSynced || pending || isForget(repository, 'held'))) return undefined;
    await dropCaches(brain, [scope]);
    return destroyOldHistory(session);
  };
  try {
    sent = pending && (await sendOwn(session, pending, fetched));
    if (sent) theirs = sent.theirs;
    else await follow();
    const fetchOnly = input.fetchOnly || sent?.refusals.has(branch);
    outcome = await exchange({ ...session, input: { ...input, fetchOnly } }, theirs);
    outcome = await withoutRecords(session, outcome);
    if (sent?.refusals.size) throw refusedError(session, sent);
  } catch (error) {
    const destroyed = pending || isForget(repository, 'held') ? await destroy() : undefined;
    if (destroyed)
      brain.context.notify(['destroyed what was forgotten elsewhere:', ...describeWhatGoes(destroyed)].join('\n'));
    throw error;
  }
  if (pending?.pushed && scope === 'public' && !hadSynced && sent?.replaced.length === 0) {
    brain.context.notify('note: this remote never had the forgotten text; one that the brain used before still has it');
  }
  const [replaced, destroyed] = [sent?.replaced ?? [], (await destroy()) ?? null];
  return replaced.length > 0 || destroyed ? { ...outcome, forgotten: { replaced, destroyed } } : outcome;
}

/** The commit that records a forget is made on the remote's side, and brings nothing. `forgotten` tells what was done. */
async function withoutRecords({ brain, scope }: Session, outcome: Outcome): Promise<Outcome> {
  const objects = await brain.repositories[scope].objects();
  const received: Outcome['received'] = [];
  for (const one of outcome.received) if (!readRecord((await objects.commit(one.commit)).message)) received.push(one);
  return { ...outcome, received };
}

async function sendOwn(
  session: Session,
  pending: Pending,
  fetched: string | undefined,
): Promise<Replacement | undefined> {
  const { context } = session.brain;
  // It is called once the remote is found to have a text, and stops an automatic sync.
  const onNeeded = () => {
    if (pending.pushed) return;
    replaceFile(context.fs, pendingPath(session), JSON.stringify({ ...pending, pushed: true }));
    beforeFetching(session);
  };
  try {
    return await replaceRemote(session, pending.records, fetched, onNeeded);
  } catch (error) {
    if (!session.input.replay || !(error instanceof VantError) || error.code !== 'REMOTE_REWRITTEN') throw error;
    removeIfThere(context.fs, pendingPath(session));
    context.notify("note: the forget did not fit the remote's history, and is given up; forget the text again");
    return undefined;
  }
}

function refusedError({ remote, scope }: Session, { refusals }: Replacement): VantError {
  const names = [...refusals.keys()].join(', ');
  return new VantError(
    'FORGET_PENDING',
    `${remote.origin.address.url} refused to have ${names} replaced, and still has the forgotten text`,
    {
      hint: `allow a forced push there for a moment, and run \`${syncCommandFor(scope)}\` again; the forget stays pending, and every local commit is kept`,
      details: [...refusals.values()].flatMap(({ details }) => details),
    },
  );
}

/** Ends the pending forgets, once every branch of the scope has been synced. */
export async function closeForgets(session: Session): Promise<void> {
  const { brain, scope, remote } = session;
  const { context } = brain;
  const { address } = remote.origin;
  if (readPending(brain.repositories[scope])?.pushed && !(await pruneRemote(context.fs, address, context.env))) {
    context.notify(
      `note: ${address.url} keeps the old commits until its host purges them; a secret in them must be revoked`,
    );
  }
  removeIfThere(context.fs, pendingPath(session));
}
