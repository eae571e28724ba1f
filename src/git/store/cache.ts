import { dirname, join } from 'node:path';
import { tolerate } from '../../base/errors.js';
import {
  ABSENT,
  assertNotRootInUserFolder,
  type Fs,
  inspect,
  listIfThere,
  readIfThere,
  rename,
  replaceFile,
  uniqueName,
  withFile,
} from '../../base/files.js';
import { perObject, remember } from '../../base/memo.js';
import { quickHash } from '../../base/text.js';

/** Set by the build from the source's content, so that no release reads what another one derived. */
declare const VANT_BUILD: string | undefined;
export const BUILD = typeof VANT_BUILD === 'string' ? VANT_BUILD : 'source';

/** The folder of the history index, and its lock. Every other folder holds one kind of data about single files. */
export const HISTORY = 'history';
export const HISTORY_LOCK = 'history.lock';
/** The folder of what each agent's session has been told. Its owner prunes it. */
export const SESSIONS = 'sessions';

/** The folder of what is derived from many files at once. It is emptied when any file that holds memory goes. */
export const WHOLE = 'whole';

/** The paths of the files that anything may be stored about. While the folder has just those, nothing needs pruning. */
const LISTING = 'listing';

/** A file whose content changes at each drop, which is how other processes learn of one. */
const GENERATION = 'generation';

/** What is stored about a file has this name, or this name followed by a dot and more. */
export const keyOfPath = (path: string): string => quickHash(path).toString(16);

const setOf = perObject((paths: readonly string[]) => new Set(paths));

/**
 * The owner of all that is derived from one repository, in memory and in `.git/vant/`. The files there are not
 * flushed, so whoever reads one must be able to tell that it is torn.
 */
export class Cache {
  readonly dir: string;
  /** The caches whose `WHOLE` folders may hold parts of this repository's files too. */
  readonly quotedBy = new Set<Cache>();
  private readonly kinds = new Map<string, Map<string, unknown>>();
  private readonly dropListeners: (() => void)[] = [];
  private lastListing: readonly string[] | undefined;
  private seenGeneration: string | undefined;

  constructor(
    private readonly fs: Fs,
    private readonly folder: string,
    private readonly gitdir: string,
    private readonly holdsMemory: (path: string) => boolean,
  ) {
    this.dir = join(gitdir, 'vant');
  }

  /** One kind of data in memory, by the path of the file that it came from. */
  memory<T>(kind: string): Map<string, T> {
    return remember(this.kinds, kind, () => new Map()) as Map<string, T>;
  }

  /** For memory that is not kept by path. */
  onDrop(clear: () => void): void {
    this.dropListeners.push(clear);
  }

  /** Differs after each drop that this process has noticed. */
  get generation(): string {
    this.seenGeneration ??= this.storedGeneration();
    return this.seenGeneration;
  }

  readAbout(kind: string, path: string): Buffer | undefined {
    return this.read(`${kind}/${keyOfPath(path)}`);
  }

  /** Stores nothing about a file that the folder lacks, or if another process has dropped the cache meanwhile. */
  writeAbout(kind: string, path: string, content: Uint8Array): void {
    const isWanted = () => this.generation === this.storedGeneration() && !!inspect(this.fs, join(this.folder, path));
    if (!this.lastListing || !setOf(this.lastListing).has(path)) {
      const listed = this.storedListing()?.split('\0') ?? [];
      if (!listed.includes(path)) this.write(LISTING, Buffer.from([...listed, path].join('\0')), isWanted);
    }
    // Some file systems write a file out at once if it replaces another, which a cache has no need of.
    const name = `${kind}/${keyOfPath(path)}`;
    ignoringFailure(() => this.hasAbout(kind, path) && this.fs.unlinkSync(`${this.dir}/${name}`));
    this.write(name, content, isWanted);
  }

  hasAbout(kind: string, path: string): boolean {
    return !!ignoringFailure(() => inspect(this.fs, `${this.dir}/${kind}/${keyOfPath(path)}`));
  }

  /**
   * Stores what was made from the files last listed, unless another process has seen one of them go. `make` is called only
   * if the cache can be written. Whoever reads a file in part cannot tell that it is torn, and so has it flushed.
   */
  writeWhole(name: string, make: () => Uint8Array, { flush = false } = {}): void {
    const isWanted = () => {
      const listed = new Set(this.storedListing()?.split('\0'));
      return this.generation === this.storedGeneration() && !!this.lastListing?.every((path) => listed.has(path));
    };
    // The folder was listed before there was a repository to keep the listing in.
    if (this.storedListing() === undefined) this.write(LISTING, Buffer.from(this.lastListing?.join('\0') ?? ''));
    const fill = (fd: number) => {
      this.fs.writeFileSync(fd, make());
      if (flush) this.fs.fsyncSync(fd);
    };
    this.replace(name, (path) => withFile(this.fs, path, 'w', fill), isWanted);
  }

  read(name: string): Buffer | undefined {
    return ignoringFailure(() => readIfThere(this.fs, `${this.dir}/${name}`));
  }

  /** A cache that cannot be written, as in a read-only or unadopted brain, is done without. */
  write(name: string, content: Uint8Array, isWanted = () => true): void {
    this.replace(name, (path) => this.fs.writeFileSync(path, content), isWanted);
  }

  private replace(name: string, create: (path: string) => void, isWanted: () => boolean): void {
    const { fs } = this;
    const temporary = `${name}.${uniqueName()}`;
    try {
      if (!inspect(fs, this.gitdir)?.isDirectory()) return;
      assertNotRootInUserFolder(fs, this.dir);
      fs.mkdirSync(dirname(join(this.dir, name)), { recursive: true });
      create(join(this.dir, temporary));
      // Asked only now: a drop or a pruning that begins any later finds the temporary file, and removes it.
      if (isWanted()) rename(fs, join(this.dir, temporary), join(this.dir, name));
      else this.remove(temporary);
    } catch {
      this.remove(temporary);
    }
  }

  remove(name: string): void {
    ignoringFailure(() => this.fs.rmSync(join(this.dir, name), { recursive: true, force: true }));
  }

  /** Removes the data of every file that is not in the folder's listing. An unchanged listing is the same array. */
  prune(listing: readonly string[]): void {
    if (!this.pruneMemory(listing) && listing === this.lastListing) return;
    const before = this.lastListing;
    this.lastListing = listing;
    const [listed, joined] = [this.storedListing(), listing.join('\0')];
    if (listed === joined) return;
    this.write(LISTING, Buffer.from(joined));
    const gone = (listed?.split('\0') ?? before)?.filter((path) => !setOf(listing).has(path));
    if (gone?.some(this.holdsMemory)) for (const cache of [this, ...this.quotedBy]) cache.remove(WHOLE);
    else if (!gone) this.remove(WHOLE);
    ignoringFailure(() => {
      const keys = new Set(listing.map(keyOfPath));
      for (const kind of listIfThere(this.fs, this.dir)) {
        if (!kind.isDirectory() || [HISTORY, HISTORY_LOCK, SESSIONS, WHOLE].includes(kind.name)) continue;
        for (const name of this.fs.readdirSync(`${this.dir}/${kind.name}`)) {
          if (!keys.has(name) && !keys.has(name.slice(0, name.indexOf('.')))) this.remove(`${kind.name}/${name}`);
        }
      }
    });
  }

  /** Prunes only what is in memory, and says whether anything went. The disk is shared by readers of all branches. */
  pruneMemory(listing: readonly string[]): boolean {
    this.noticeDrop();
    const present = setOf(listing);
    let pruned = false;
    for (const byPath of this.kinds.values()) {
      for (const path of byPath.keys()) if (!present.has(path)) pruned = byPath.delete(path);
    }
    return pruned;
  }

  /** Removes everything, or throws. The caller holds the lock of the history index. */
  drop(): void {
    const { fs, dir } = this;
    replaceFile(fs, join(dir, GENERATION), uniqueName());
    this.clearMemory();
    for (const name of fs.readdirSync(dir)) {
      if (name === GENERATION || name === HISTORY_LOCK) continue;
      // Moved away first, so that no other process can add to it during the removal.
      const removed = join(dir, `dropped-${uniqueName()}`);
      tolerate(ABSENT, () => rename(fs, join(dir, name), removed));
      fs.rmSync(removed, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  clearMemory(): void {
    this.seenGeneration = this.storedGeneration();
    this.lastListing = undefined;
    for (const byPath of this.kinds.values()) byPath.clear();
    for (const clear of this.dropListeners) clear();
  }

  private noticeDrop(): void {
    if (this.generation !== this.storedGeneration()) this.clearMemory();
  }

  private storedListing(): string | undefined {
    return this.read(LISTING)?.toString();
  }

  private storedGeneration(): string {
    return this.read(GENERATION)?.toString() ?? '';
  }
}

/** No command fails because of the cache. */
export function ignoringFailure<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
