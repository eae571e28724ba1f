import { type CommitObject, readObject, type TagObject, type TreeEntry } from 'isomorphic-git';
import { codeOf, messageOf, toVantError, VantError } from '../../base/errors.js';
import { type Fs, inspect } from '../../base/files.js';
import { type GitObject, looseFile } from './loose-format.js';
import { ObjectFiles, oidOfPath } from './object-files.js';
import { blobId, idOf } from './object-id.js';
import { restrictedFs } from './restricted-fs.js';
import { parseOrdinaryTree, treeContent } from './tree-format.js';

export type Commit = CommitObject;
export type { TreeEntry };

export const subjectOf = ({ message }: Commit): string => message.split('\n', 1)[0] ?? '';

/** An object that is not on disk yet. `path` names the file or folder that it is a version of. */
export interface NewObject extends GitObject {
  path?: string;
}

const RECENT_BYTES = 24 * 1024 * 1024;
/** `git gc` may be moving an object from one pack to another. */
const READ_TRIES = 4;
/** isomorphic-git's code for a missing object. */
const NOT_FOUND = 'NotFoundError';

/**
 * A repository's objects. What is written stays in memory, in `staged`, until the transaction flushes it. An ordinary
 * write needs only blobs, trees and the tree of a commit, so these are read without loading isomorphic-git.
 */
export class Objects {
  /** The new objects, by id and in the order in which they were written. */
  readonly staged = new Map<string, NewObject>();
  private readonly recent = new Map<string, { value: unknown; size: number }>();
  private recentBytes = 0;
  private readonly files: ObjectFiles;
  private readonly gitArgs;

  constructor(
    fs: Fs,
    readonly gitdir: string,
    extraFolders?: readonly string[],
  ) {
    this.files = new ObjectFiles(fs, gitdir, extraFolders);
    // Packed objects are shown to isomorphic-git as loose ones, so that it never loads a whole pack.
    const restricted = restrictedFs({
      readFile: (path) => {
        const oid = oidOfPath(path);
        const staged = oid && this.staged.get(oid);
        return staged ? looseFile(staged, 'none') : oid ? this.files.asLoose(oid) : undefined;
      },
      stat: (path) => (oidOfPath(path) ? undefined : inspect(fs, path)),
      readdir: () => [],
    });
    this.gitArgs = { fs: restricted, gitdir };
  }

  blob(oid: string): Promise<Buffer> {
    return this.remembered(oid, () => this.content(oid, 'blob'));
  }

  tree(oid: string): Promise<TreeEntry[]> {
    return this.remembered(oid, () => parseOrdinaryTree(this.content(oid, 'tree')) ?? this.parsed(oid, 'tree'));
  }

  commit(oid: string): Promise<Commit> {
    return this.remembered(oid, () => this.parsed(oid, 'commit'));
  }

  /** The id of a commit's tree, which stands on its first line. */
  async treeOfCommit(oid: string): Promise<string> {
    const parsed = this.recent.get(oid)?.value as Commit | undefined;
    const read = () => /^tree (\w{40})\n/.exec(this.content(oid, 'commit').toString('latin1', 0, 46))?.[1];
    return parsed?.tree ?? (await this.remembered(`tree of ${oid}`, read)) ?? (await this.commit(oid)).tree;
  }

  isOnDisk(oid: string): boolean {
    return this.files.asLoose(oid) !== undefined;
  }

  /** The commit that an annotated tag names. Any other id is given back. */
  async peel(oid: string): Promise<string> {
    const found = await this.readWithLibrary(oid);
    return found.type === 'tag' ? this.peel((found.object as TagObject).object) : oid;
  }

  async putBlob(content: Buffer, path?: string): Promise<string> {
    return this.remember(this.stage({ type: 'blob', content, path }, blobId(content)), content);
  }

  async putTree(tree: TreeEntry[], path?: string): Promise<string> {
    return this.remember(this.stage({ type: 'tree', content: treeContent(tree), path }), tree);
  }

  async putCommit(text: string): Promise<string> {
    const oid = this.stage({ type: 'commit', content: Buffer.from(text) });
    // The next write begins from this commit's tree.
    await this.treeOfCommit(oid);
    return oid;
  }

  /**
   * An object is staged even if it seems to be on disk: that one may be cut short, or about to be pruned.
   * isomorphic-git would hash and deflate it through the web streams, which takes several times as long.
   */
  private stage(object: NewObject, oid = idOf(object)): string {
    this.staged.set(oid, object);
    return oid;
  }

  /** Empties the memory of objects that were read lately. Staged ones stay. */
  clearMemory(): void {
    this.recent.clear();
    this.recentBytes = 0;
    this.files.clearMemory();
  }

  private async remembered<T>(key: string, read: () => T | Promise<T>): Promise<T> {
    const known = this.recent.get(key);
    if (known) return known.value as T;
    const value = await read();
    this.remember(key, value);
    return value;
  }

  private content(oid: string, type: string): Buffer {
    const found = this.staged.get(oid) ?? this.verified(oid);
    this.assertType(oid, found, type);
    return found.content;
  }

  private verified(oid: string): GitObject {
    for (let tries = 1; ; tries++) {
      try {
        const found = this.files.read(oid);
        if (!found) throw Object.assign(new Error('it is missing'), { code: NOT_FOUND });
        const actual = found.type === 'blob' ? blobId(found.content) : idOf(found);
        if (actual !== oid) throw new Error(`its content is that of ${actual}`);
        return found;
      } catch (error) {
        if (tries === READ_TRIES) throw this.unreadable(oid, error);
      }
    }
  }

  private async parsed<T>(oid: string, type: string): Promise<T> {
    const found = await this.readWithLibrary(oid);
    this.assertType(oid, found, type);
    return found.object as T;
  }

  private async readWithLibrary(oid: string) {
    for (let tries = 1; ; tries++) {
      try {
        return await readObject({ ...this.gitArgs, oid });
      } catch (error) {
        if (tries === READ_TRIES) throw this.unreadable(oid, error);
      }
    }
  }

  private assertType(oid: string, found: { type: string }, type: string): void {
    if (found.type !== type) throw this.unreadable(oid, `it is a ${found.type}, not a ${type}`);
  }

  private remember(oid: string, value: unknown): string {
    if (this.recent.has(oid)) return oid;
    const size = 2000 + (value instanceof Buffer ? value.length : Array.isArray(value) ? value.length * 200 : 0);
    this.recent.set(oid, { value, size });
    this.recentBytes += size;
    if (this.recentBytes > RECENT_BYTES) {
      this.recent.clear();
      this.recentBytes = 0;
    }
    return oid;
  }

  private unreadable(oid: string, error: unknown): VantError {
    const known = toVantError(error);
    if (known.code !== 'UNEXPECTED') return known;
    const explained = codeOf(error) === NOT_FOUND && this.files.explainMissing(oid);
    if (explained) return explained;
    return new VantError('REPOSITORY_DAMAGED', `object ${oid} in ${this.gitdir} cannot be read: ${messageOf(error)}`, {
      hint: 'run `git fsck` in that repository, and fetch what is missing from a clone',
    });
  }
}
