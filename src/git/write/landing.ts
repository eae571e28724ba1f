import { basename, join } from 'node:path';
import { sameBytes } from '../../base/bytes.js';
import { messageOf, VantError } from '../../base/errors.js';
import { inspect, readIfThere } from '../../base/files.js';
import { isSameHead, PENDING, type State } from '../base-repository.js';
import { releaseGitLocks, takeGitLocks } from '../lock/git-locks.js';
import { assertHeld, type Lock, Retry } from '../lock/lock.js';
import { blobId } from '../store/object-id.js';
import type { ObjectFile } from '../store/packing.js';
import { HEADS } from '../store/refs.js';
import { EXECUTABLE } from '../store/trees.js';
import type { Draft } from './draft.js';
import { filesFor } from './new-objects.js';
import { closePending, type Pending, type PendingFile } from './pending.js';
import { tryToRecover } from './recovery.js';
import { assertWritable, isUnchanged, type PreparedFile, prepareFile, replaceFiles } from './replace-files.js';
import { TemporaryFiles } from './temporary-files.js';

/** What the draft was built on. If any of it has changed by the time git is locked, the transaction starts again. */
export interface StartingPoint {
  state: State;
  /** What the branch held; `undefined` for one that is new. */
  ref: string | undefined;
  index: Buffer | undefined;
}

/**
 * Puts a draft's commits on disk, and updates the index and the folder to match. It waits for four rounds of flushes,
 * and those of a round run side by side. docs/maintainers/writes.md gives the reasons. Gives the new files of objects.
 */
export async function land(draft: Draft, start: StartingPoint, lock: Lock): Promise<ObjectFile[]> {
  const { repository, switchTo } = draft;
  const { fs, gitdir } = repository;
  const temporaries = new TemporaryFiles(fs, gitdir);
  const { pending, files } = await plan(draft, start, temporaries);
  const objectFiles = await filesFor(draft.objects.staged);
  const objects = objectFiles.map(([path, content]) => [temporaries.add(content), path] as const);
  pending.keep = objectFiles.find(([path]) => path.endsWith('.pack'))?.[0].replace(/pack$/, 'keep');
  if (pending.keep) objects.unshift([temporaries.add(''), pending.keep]);
  const indexTime = inspect(fs, join(gitdir, 'index'))?.mtimeMs ?? 0;
  const index = draft.index && temporaries.add(draft.index.with(draft.touched, indexTime));
  const ref = temporaries.add(switchTo ? `ref: ${HEADS}${switchTo}\n` : `${draft.tip}\n`);
  const record = temporaries.add(JSON.stringify(pending));

  let stage: 'prepared' | 'moved' | 'durable' = 'prepared';
  try {
    // Round 1: the contents of all files, under temporary names.
    await temporaries.flush();
    assertHeld(lock);

    // Round 2: the names of the objects and of the record, and the lock that keeps git from an index that is behind.
    temporaries.place(record, gitdir, PENDING);
    for (const [temporary, path] of objects) temporaries.place(temporary, join(gitdir, 'objects'), path);
    takeGitLocks(repository, index ? ['index'] : []);
    await temporaries.flushFolders();
    assertHeld(lock);

    // Round 3: the index, the ref and the files. Nothing is awaited between the check and the last of these renames.
    takeGitLocks(repository, [pending.ref]);
    if (!isStillAtStart(draft, start) || !files.every((file) => isUnchanged(repository, file))) throw new Retry();
    assertWritable(repository, files);
    // `git commit` reads HEAD and then the index before it locks either. With the index in place first, it can never
    // put the old index on top of the new commit.
    if (index) temporaries.place(index, gitdir, 'index');
    assertHeld(lock);
    if (switchTo) temporaries.place(ref, gitdir, 'HEAD');
    else temporaries.place(ref, join(gitdir, HEADS), draft.branch);
    stage = 'moved';
    await replaceFiles(repository, temporaries, files, lock, async () => {
      releaseGitLocks(repository, [pending.ref]);
      await temporaries.flushFolders();
      stage = 'durable';
    });

    // Round 4: the removal of the record.
    closePending(repository, pending);
  } catch (error) {
    await tryToRecover(repository, lock);
    if (stage === 'prepared') throw error;
    if (stage === 'moved') throw unconfirmed(error);
  }
  return objectFiles;
}

async function plan(
  draft: Draft,
  start: StartingPoint,
  temporaries: TemporaryFiles,
): Promise<{ pending: Pending; files: PreparedFile[] }> {
  const { repository, index, switchTo } = draft;
  const ref = switchTo ? 'HEAD' : HEADS + draft.branch;
  const head = { branch: start.state.branch, tip: start.state.tip };
  const pending: Pending = { ref, head, locks: index ? ['index', ref] : [ref], files: [] };
  const files: PreparedFile[] = [];
  for (const [path, leaf] of index ? draft.touched : []) {
    const from = draft.inFolder(path);
    if (from instanceof VantError) throw from;
    const [oid, staged] = [from && blobId(from), index?.leafAt(path)];
    if (!(await draft.holds(path, oid)) || (staged && staged.oid !== oid && !(await draft.holds(path, staged.oid)))) {
      throw new VantError('UNCOMMITTED_EDITS', `${path} has edits that are in no commit, and would be overwritten`, {
        hint: 'run `vant check` to see why they cannot be committed, or commit them with `vant commit`',
      });
    }
    const noted: PendingFile = { path, from: oid, to: leaf?.oid, staged };
    pending.files.push(noted);
    if (oid === leaf?.oid) continue;
    const bytes = leaf && (await draft.objects.blob(leaf.oid));
    const file = prepareFile(repository, temporaries, { path, from, to: bytes, base: oid }, leaf?.mode === EXECUTABLE);
    noted.temporary = basename(file.temporary);
    files.push(file);
  }
  return { pending, files };
}

function isStillAtStart({ repository, branch, index }: Draft, start: StartingPoint): boolean {
  const state = repository.state();
  if (!isSameHead(state, start.state) || state.halfDone || repository.ref(HEADS + branch) !== start.ref) return false;
  return !index || sameBytes(readIfThere(repository.fs, join(repository.gitdir, 'index')), start.index);
}

const unconfirmed = (error: unknown) =>
  new VantError('WRITE_UNCONFIRMED', `the change was made, but may not survive a power cut (${messageOf(error)})`, {
    hint: 'check the disk; `vant log` shows whether the change is still there',
  });
