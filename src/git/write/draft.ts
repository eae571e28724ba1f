import { VantError } from '../../base/errors.js';
import type { Repository, Select, Snapshot } from '../repository.js';
import type { Content } from '../store/folder.js';
import type { IndexFile } from '../store/index-file.js';
import { blobId } from '../store/object-id.js';
import type { Objects } from '../store/objects.js';
import type { Move } from '../store/reflog.js';
import { snapshotOf } from '../store/snapshot.js';
import { diffTrees, isPlain, type Leaf, leafAt, listTree, treeOf, updateTree } from '../store/trees.js';
import { AGENT_EMAIL, commitText } from './commit-text.js';
import type { Committer } from './committer.js';

/** New contents by path; `undefined` removes the file. */
export type Files = ReadonlyMap<string, Buffer | undefined>;

export interface CommitInfo {
  author: string;
  message: string;
  /** In milliseconds. */
  time: number;
  /** By default, the draft's tip. */
  parents?: string[];
}

/** A file that differs from the last commit. */
export interface Edit {
  path: string;
  tracked: boolean;
  /** What the folder holds; `undefined` where the file was deleted. */
  content: Content | undefined;
  /** What `git add` took, where that is neither the last commit's version nor the folder's. */
  staged?: Buffer;
}

/** The commits that a transaction is building, in memory. Nothing here writes to the disk. */
export class Draft {
  tip: string | undefined;
  /** Who commits the change that is running. The transaction sets it. */
  committer: () => Committer = () => ({ name: 'Vant', email: AGENT_EMAIL });
  /** The branch to check out, for a transaction that does that and nothing else. */
  switchTo: string | undefined;
  /** Whether a branch that is missing is made even if nothing is committed to it. */
  createsBranch = false;
  /** What the reflog is to say, once the draft is on disk. */
  move: Move | undefined;
  /** Each file of the folder as it was first read. */
  readonly seen = new Map<string, Content | undefined>();
  /** The files that the draft has changed, as they are at its tip. */
  touched = new Map<string, Leaf | undefined>();
  /** `path oid` for each version of a file that the draft has committed. Such a version is safe to overwrite. */
  private saved = new Set<string>();
  private listing: readonly string[] | undefined;

  constructor(
    readonly repository: Repository,
    readonly objects: Objects,
    readonly branch: string,
    readonly base: string | undefined,
    /** Present on the checked-out branch, whose files are the folder's. */
    readonly index: IndexFile | undefined,
  ) {
    this.tip = base;
  }

  /** The files as they stand, hand edits and this draft's commits included. */
  async read(select: Select): Promise<Snapshot> {
    if (!this.index) return snapshotOf(this.repository, this.tip, select);
    const paths = this.paths();
    const files = new Map<string, Content>();
    for (const path of select(paths)) {
      const content = this.touched.has(path) ? await this.committed(path) : this.inFolder(path);
      if (content) files.set(path, content);
    }
    return { paths, files, fromFolder: true };
  }

  private paths(): readonly string[] {
    this.listing ??= this.repository.folder.list();
    const present = this.listing;
    if ([...this.touched].some(([path, leaf]) => present.includes(path) !== (leaf !== undefined))) {
      const all = new Set([...present, ...this.touched.keys()]);
      this.listing = [...all].filter((path) => !this.touched.has(path) || this.touched.get(path)).sort();
    }
    return this.listing;
  }

  inFolder(path: string): Content | undefined {
    if (!this.seen.has(path)) this.seen.set(path, this.repository.folder.read(path));
    return this.seen.get(path);
  }

  /** The file as it is at the draft's tip. */
  async committed(path: string): Promise<Buffer | undefined> {
    const leaf = await this.leafAt(path);
    return leaf && isPlain(leaf) ? this.objects.blob(leaf.oid) : undefined;
  }

  /** Whether the draft's tip has a plain file at this path. */
  async has(path: string): Promise<boolean> {
    const leaf = await this.leafAt(path);
    return leaf !== undefined && isPlain(leaf);
  }

  private async leafAt(path: string): Promise<Leaf | undefined> {
    if (this.touched.has(path)) return this.touched.get(path);
    return leafAt(this.objects, await treeOf(this.objects, this.tip), path);
  }

  /** The uncommitted edits among `paths`, or among all files. Content is compared, never times. */
  async edits(paths?: Iterable<string>): Promise<Edit[]> {
    if (!this.index) return [];
    const all = paths ? undefined : await listTree(this.objects, await treeOf(this.objects, this.tip));
    const edits: Edit[] = [];
    for (const path of paths ?? new Set([...this.repository.folder.list(true), ...(all?.keys() ?? [])])) {
      if (this.touched.has(path)) continue;
      const leaf = all ? all.get(path) : await this.leafAt(path);
      const content = this.inFolder(path);
      const oid = content instanceof VantError ? '' : content && blobId(content);
      const added = this.index.leafAt(path);
      const isStaged = added && isPlain(added) && added.oid !== leaf?.oid && added.oid !== oid;
      // A staged version of a file that the folder has unchanged matters only if the transaction replaces it.
      if (oid === leaf?.oid && !(isStaged && paths)) continue;
      const staged = isStaged ? await this.objects.blob(added.oid) : undefined;
      edits.push({ path, tracked: leaf !== undefined, content, staged });
    }
    return edits;
  }

  /** Commits `files` on top of the tip's tree. The index has no part in it. */
  async commit(files: Files, { author, message, time, parents }: CommitInfo): Promise<string> {
    const blobs = new Map<string, string | undefined>();
    for (const [path, bytes] of files) blobs.set(path, bytes && (await this.objects.putBlob(bytes, path)));
    const tree = await updateTree(this.objects, await treeOf(this.objects, this.tip), blobs);
    const when = { timestamp: Math.floor(time / 1000), timezoneOffset: 0 };
    const { signing, ...person } = this.committer();
    const parent = parents ?? (this.tip ? [this.tip] : []);
    const people = { author: { name: author, email: AGENT_EMAIL, ...when }, committer: { ...person, ...when } };
    const unsigned = { tree, parent, message, ...people };
    const gpgsig =
      signing && (await (await import('./signing.js')).sign(this.repository, person, signing, commitText(unsigned)));
    const commit = await this.objects.putCommit(commitText({ ...unsigned, gpgsig }));
    if (!this.tip) this.move = { to: commit, time };
    this.tip = commit;
    for (const [path, oid] of blobs) {
      this.touched.set(path, await leafAt(this.objects, tree, path));
      this.saved.add(`${path} ${oid}`);
    }
    return commit;
  }

  /** Advances to a descendant of the tip. This is logged, since first parents may not lead back to the old tip. */
  async fastForward(commit: string, time: number): Promise<void> {
    this.move = { from: this.tip, to: commit, time };
    await this.advance(commit);
  }

  /** Moves the tip to a commit that exists. */
  async advance(commit: string): Promise<void> {
    const [from, to] = [await treeOf(this.objects, this.tip), await treeOf(this.objects, commit)];
    for (const { path, after } of await diffTrees(this.objects, from, to)) this.touched.set(path, after);
    this.tip = commit;
  }

  /** Whether some commit holds this version of the file, so that replacing it loses nothing. */
  async holds(path: string, oid: string | undefined): Promise<boolean> {
    if (this.saved.has(`${path} ${oid}`) || oid === this.touched.get(path)?.oid) return true;
    return oid === (await leafAt(this.objects, await treeOf(this.objects, this.base), path))?.oid;
  }

  /** Runs one change. If it throws, its commits and objects are taken out of the draft again. */
  async attempt<T>(change: () => Promise<T>): Promise<T> {
    const before = { ...this, touched: new Map(this.touched), saved: new Set(this.saved) };
    const objects = this.objects.staged.size;
    try {
      return await change();
    } catch (error) {
      Object.assign(this, before);
      for (const oid of [...this.objects.staged.keys()].slice(objects)) this.objects.staged.delete(oid);
      throw error;
    }
  }
}
