import { join } from 'node:path';
import { VantError } from '../base/errors.js';
import { type Fs, inspect, listIfThere, readIfThere } from '../base/files.js';
import { Cache } from './store/cache.js';
import { Folder } from './store/folder.js';
import type { Objects } from './store/objects.js';
import { HEADS, readRef } from './store/refs.js';

/** What this layer needs to know about the content of files. The layer above supplies it. */
export interface FileRules {
  sizeLimit(path: string): number;
  /** False for a file that is never read as memory, such as an editor's swap file. */
  holdsMemory(path: string): boolean;
  /** Merges a committed change with a person's edit of the same file. Gives `undefined` if they cannot be merged. */
  reconcile(path: string, base: Buffer | undefined, ours: Buffer, theirs: Buffer): Promise<Buffer | undefined>;
}

export const PENDING = 'vant-pending';
/** Names the commits up to which a person has reviewed. */
export const REVIEW_MARKER = 'vant-review.json';
/** The folder in which a rewriting of history is laid out. */
export const REWRITING = 'vant-rewrite';
/** Left where someone changed a ref or a file in the middle of a rewriting, so that old text may remain. */
export const UNFINISHED = 'vant-rewrite-unfinished';

const HALF_DONE = new Map([
  ['MERGE_HEAD', 'merge'],
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
]);

export interface State {
  /** False for a folder that is not a repository yet. */
  exists: boolean;
  /** The branch that is checked out; missing where HEAD is detached. */
  branch?: string;
  tip?: string;
  /** The git command that a person has left half done. */
  halfDone?: string;
  /** Whether a write is under way or was interrupted, as shown by its pending record or its lock on git's index. */
  pending: boolean;
}

type Head = Pick<State, 'branch' | 'tip'>;

export const isSameHead = (a: Head, b: Head): boolean => a.branch === b.branch && a.tip === b.tip;

/** A folder and its `.git`: refs, objects and state. `Repository` adds the reading of files. */
export class BaseRepository {
  readonly gitdir: string;
  readonly folder: Folder;
  readonly cache: Cache;
  private store: Promise<Objects> | undefined;

  constructor(
    readonly fs: Fs,
    readonly dir: string,
    readonly rules: FileRules,
    /** Whether only its owner may read it. */
    readonly secret: boolean,
  ) {
    this.gitdir = join(dir, '.git');
    this.cache = new Cache(fs, dir, this.gitdir, rules.holdsMemory);
    this.folder = new Folder(fs, dir, rules.sizeLimit, this.cache);
  }

  async objects(): Promise<Objects> {
    if (!this.store) this.assertSupported();
    this.store ??= import('./store/objects.js').then(({ Objects }) => {
      const objects = new Objects(this.fs, this.gitdir);
      this.cache.onDrop(() => objects.clearMemory());
      return objects;
    });
    return this.store;
  }

  ref(name: string): string | undefined {
    return readRef(this.fs, this.gitdir, name);
  }

  /** The tip is read first, and the pending record second. A read without the lock relies on that order. */
  state(): State {
    const head = this.head();
    const entries = head.exists ? listIfThere(this.fs, this.gitdir) : [];
    const halfDone = entries.map(({ name }) => HALF_DONE.get(name)).find(Boolean);
    const pending = entries.some(
      (entry) => entry.name === PENDING || (entry.name === 'index.lock' && entry.isDirectory()),
    );
    return { ...head, halfDone, pending };
  }

  head(): Pick<State, 'exists' | 'branch' | 'tip'> {
    const head = this.ref('HEAD');
    if (!head?.startsWith(`ref: ${HEADS}`)) return { exists: head !== undefined, tip: head };
    return { exists: true, branch: head.slice(5 + HEADS.length), tip: this.ref(head.slice(5)) };
  }

  /** The commit that a read of `branch` sees. A branch that does not exist yet reads as the checked-out one. */
  tipOf(branch: string | undefined): string | undefined {
    return (branch && this.ref(HEADS + branch)) || this.head().tip;
  }

  /** The branch that a read of `branch` really sees; `undefined` where HEAD is detached. */
  branchRead(branch: string | undefined): string | undefined {
    return branch && this.ref(HEADS + branch) ? branch : this.head().branch;
  }

  /** The commits of a shallow clone whose parents it lacks. */
  shallow(): string[] {
    return readIfThere(this.fs, join(this.gitdir, 'shallow'))?.toString().match(/\w+/g) ?? [];
  }

  /** Whether git's index names this file at the top of the folder. It loads no git code. */
  tracks(name: string): boolean {
    const index = readIfThere(this.fs, join(this.gitdir, 'index'));
    return index?.includes(`\0${String.fromCharCode(name.length)}${name}\0`, 0, 'latin1') ?? false;
  }

  /** Refuses the kinds of repository that isomorphic-git would misread, or write to where git cannot see it. */
  assertSupported(): void {
    const config = readIfThere(this.fs, join(this.gitdir, 'config'))?.toString() ?? '';
    const format = /^\s*(?:objectformat\s*=\s*(sha256)|refstorage\s*=\s*(reftable))/im.exec(config);
    const linked = inspect(this.fs, this.gitdir)?.isDirectory() === false;
    if (!linked && !format) return;
    const kind = format ? `in the ${format[1] ?? format[2]} format` : 'a linked worktree or a submodule';
    throw new VantError('REPOSITORY_UNSUPPORTED', `${this.dir} is ${kind}, which Vant does not support`, {
      hint: 'put an ordinary clone in its place, or move its .git away and run `vant start` to adopt the files',
    });
  }
}
