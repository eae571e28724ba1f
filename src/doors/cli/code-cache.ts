import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

declare const VANT_BUILD: string;

/**
 * The cache is kept beside the code, so that it is no less trusted than the code. Where that cannot be written, it is kept
 * in the user's cache folder. Each build and each version of Node has a folder of its own.
 */
function cacheFolders(): string[] {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const own = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && `${HOME}/.cache`);
  const parents = [`${__dirname}/../cache`, ...(own ? [`${own}/vant`] : [])];
  return parents.map((parent) => `${parent}/${VANT_BUILD}-${process.version}-${process.arch}`);
}

const FOLDERS = cacheFolders();
const HEAD_BYTES = 8;
const PIECE = Buffer.allocUnsafeSlow(32_768);

/** A script, and what V8 compiled of it, if it has run. */
export interface CachedScript {
  source: string;
  code?: Buffer;
}

/**
 * V8 does not check compiled code, and crashes on damaged bytes. So a file holds everything twice, and is used only if its
 * halves agree. Comparing them takes far less time than loading Node's code for a checksum.
 */
export function readCache(name: string): CachedScript | undefined {
  for (const path of FOLDERS.map((folder) => `${folder}/${name}`)) {
    const cached = existsSync(path) ? attempt(() => readChecked(path)) : undefined;
    if (cached) return cached;
  }
  return undefined;
}

/** Fresh memory costs more than reading does. So the source and the code pass through one buffer, and each copy through a small one. */
function readChecked(path: string): CachedScript {
  const fd = openSync(path, 'r');
  try {
    const half = fstatSync(fd).size >> 1;
    const read = (into: Buffer, start: number, length: number) => {
      if (readSync(fd, into, 0, length, start) !== length) throw new Error('the cache is cut short');
      for (let at = 0; at < length; at += PIECE.length) {
        const end = Math.min(at + PIECE.length, length);
        const got = readSync(fd, PIECE, 0, end - at, half + start + at);
        if (into.compare(PIECE, 0, got, at, end) !== 0) throw new Error('the cache is damaged');
      }
      return into;
    };
    const head = read(Buffer.allocUnsafeSlow(HEAD_BYTES), 0, HEAD_BYTES);
    const [sourceBytes, codeBytes] = [head.readUInt32LE(0), head.readUInt32LE(4)];
    // The halves of a file that is all zeros, or all one byte, agree too. Its lengths are then impossible.
    if (HEAD_BYTES + sourceBytes + codeBytes !== half) throw new Error('the cache is damaged');
    const buffer = Buffer.allocUnsafeSlow(Math.max(sourceBytes, codeBytes));
    const source = read(buffer, HEAD_BYTES, sourceBytes).toString('utf8', 0, sourceBytes);
    return {
      source,
      code: codeBytes > 0 ? read(buffer, half - codeBytes, codeBytes).subarray(0, codeBytes) : undefined,
    };
  } finally {
    closeSync(fd);
  }
}

/** Each half has the two lengths, the source, and the code. */
export function writeCache(name: string, { source, code = Buffer.alloc(0) }: CachedScript): void {
  const head = Buffer.alloc(HEAD_BYTES);
  head.writeUInt32LE(Buffer.byteLength(source), 0);
  head.writeUInt32LE(code.length, 4);
  const half = [head, Buffer.from(source), code];
  FOLDERS.some((folder) => attempt(() => writeTo(folder, name, Buffer.concat([...half, ...half]))));
}

function writeTo(folder: string, name: string, bytes: Buffer): true {
  const temporary = join(folder, `${name}.${process.pid}`);
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(temporary, bytes);
    renameSync(temporary, join(folder, name));
  } finally {
    rmSync(temporary, { force: true });
  }
  return true;
}

/** A command runs as well without the cache, so a failure to read or write it is ignored. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
