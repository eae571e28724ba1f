import { constants, type Stats } from 'node:fs';
import { join } from 'node:path';
import { tolerate, toVantError, VantError } from '../../base/errors.js';
import { ABSENT, type Fs, inspect, listIfThere, withFile } from '../../base/files.js';
import { tooLarge } from '../../base/limits.js';
import { once } from '../../base/memo.js';
import { type Cache, ignoringFailure } from './cache.js';

/** A file's bytes, or the error that kept it from being read. */
export type Content = Buffer | VantError;

/** Some file systems keep time in steps of two seconds. A file younger than this may change and keep its times. */
const CLOCK_STEP_MS = 2500;

const scratch = once(() => Buffer.allocUnsafeSlow(65_536));

export const notPlain = (path: string): VantError =>
  new VantError(
    'SECURITY_PATH_TRAVERSAL',
    `${path} is a link or another repository, and a brain holds only plain files`,
    {
      hint: 'put a plain file in its place, or remove it',
    },
  );

export const signatureOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

const timesAreReliable = ({ mtimeMs, ctimeMs }: Stats) => Date.now() - Math.max(ctimeMs, mtimeMs) > CLOCK_STEP_MS;

/** The working folder of a repository. An unchanged file or listing comes back as the same object. */
export class Folder {
  private readonly lastRead: Map<string, { bytes: Buffer; signature?: string }>;
  private listing: readonly string[] = [];

  constructor(
    private readonly fs: Fs,
    readonly dir: string,
    private readonly sizeLimit: (path: string) => number,
    private readonly cache: Cache,
  ) {
    this.lastRead = cache.memory('file contents');
  }

  /** Every file and link, in order. A folder whose name begins with a dot is entered only if `hidden`. */
  list(hidden = false): readonly string[] {
    const paths: string[] = [];
    const walk = (prefix: string) => {
      const entries = listIfThere(this.fs, join(this.dir, prefix));
      if (prefix && entries.some(({ name }) => name === '.git')) return;
      for (const entry of entries) {
        if (entry.name === '.git' || entry.name.startsWith('.git.')) continue;
        if (!entry.isDirectory()) paths.push(prefix + entry.name);
        else if (hidden || !entry.name.startsWith('.')) walk(`${prefix}${entry.name}/`);
      }
    };
    walk('');
    paths.sort();
    if (hidden) return paths;
    if (paths.join('\0') !== this.listing.join('\0')) this.listing = paths;
    this.cache.prune(this.listing);
    return this.listing;
  }

  /** Follows no link, in any part of the path. An error is returned, so that other files can still be read. */
  read(path: string): Content | undefined {
    try {
      return this.readOrThrow(path);
    } catch (error) {
      return toVantError(error);
    }
  }

  /** Like `read`, but throws on a disk error, so that the caller cannot mistake one for a changed file. */
  readOrThrow(path: string): Content | undefined {
    for (let slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      const parent = path.slice(0, slash);
      const isLink = inspect(this.fs, join(this.dir, parent))?.isSymbolicLink();
      if (isLink || inspect(this.fs, join(this.dir, parent, '.git'))) return notPlain(parent);
    }
    const stats = inspect(this.fs, `${this.dir}/${path}`);
    if (!stats) return undefined;
    if (!stats.isFile()) return notPlain(path);
    if (stats.size > this.sizeLimit(path)) return tooLarge(path, this.sizeLimit(path));
    return tolerate(ABSENT, () => this.readFile(path, stats));
  }

  /** Of a listed file: a text that any change to it will alter. A young file has none, nor has a link. */
  signature(path: string): string | undefined {
    const stats = ignoringFailure(() => inspect(this.fs, `${this.dir}/${path}`));
    return stats?.isFile() && timesAreReliable(stats) ? signatureOf(stats) : undefined;
  }

  private readFile(path: string, stats: Stats): Buffer {
    const signature = signatureOf(stats);
    const known = this.lastRead.get(path);
    if (known?.signature === signature) return known.bytes;
    const isReliable = timesAreReliable(stats);
    const flags = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0);
    const bytes = withFile(this.fs, `${this.dir}/${path}`, flags, (fd) =>
      known?.bytes.length === stats.size && this.holds(fd, known.bytes) ? known.bytes : this.readAll(fd, stats.size),
    );
    this.lastRead.set(path, { bytes, signature: isReliable ? signature : undefined });
    return bytes;
  }

  /** A write looks at a young file several times. It is compared piece by piece, since fresh memory costs more than reading. */
  private holds(fd: number, bytes: Buffer): boolean {
    const piece = scratch();
    for (let at = 0; ; at += piece.length) {
      const length = this.fs.readSync(fd, piece, 0, piece.length, at);
      if (bytes.compare(piece, 0, length, at, Math.min(at + piece.length, bytes.length)) !== 0) return false;
      if (length < piece.length) return true;
    }
  }

  /** With the size known, one call reads a file. That counts where a write looks through hundreds. */
  private readAll(fd: number, size: number): Buffer {
    const bytes = Buffer.allocUnsafe(size + 1);
    const isAsExpected = this.fs.readSync(fd, bytes, 0, size + 1, 0) === size;
    return isAsExpected ? bytes.subarray(0, size) : this.fs.readFileSync(fd);
  }

  /** Has the next read return this very buffer, so that results that were cached for it are found again. */
  wrote(path: string, bytes: Buffer): void {
    this.lastRead.set(path, { bytes });
  }
}
