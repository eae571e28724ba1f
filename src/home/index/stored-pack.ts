import { type Fs, inspect } from '../../base/files.js';
import { perObject } from '../../base/memo.js';
import type { Repository } from '../../git/repository.js';
import { BUILD, ignoringFailure, keyOfPath, WHOLE } from '../../git/store/cache.js';
import { signatureOf } from '../../git/store/folder.js';
import type { Scope } from '../../model/document/file-names.js';
import { Pack, type Stored } from '../../model/search/pack.js';
import type { Brain } from '../brain.js';

/**
 * What a file serves depends on the marks of every scope that the caller may read. So each such set of scopes has a pack of
 * its own, and personal memory has one for each brain that it is read with.
 */
export function packName({ context, repositories }: Brain, scope: Scope): string {
  const beside = scope === 'personal' ? [keyOfPath(repositories.private.dir)] : [];
  return `${WHOLE}/${['pack', ...context.grant.read, ...beside].join('-')}`;
}

interface Opened {
  signature: string;
  pack?: Pack;
  close?: () => void;
}

const opened = perObject(({ cache }: Repository) => {
  const packs = new Map<string, Opened>();
  cache.onDrop(() => {
    for (const { close } of packs.values()) close?.();
    packs.clear();
  });
  return packs;
});

/** The scope's pack, if it has a sound one that this build made. */
export function packOf(brain: Brain, scope: Scope): Pack | undefined {
  const repository = brain.repositories[scope];
  const path = `${repository.cache.dir}/${packName(brain, scope)}`;
  const stats = ignoringFailure(() => inspect(repository.fs, path));
  const signature = stats ? signatureOf(stats) : '';
  const packs = opened(repository);
  const known = packs.get(path);
  if (known?.signature === signature) return known.pack;
  known?.close?.();
  const stored = stats && ignoringFailure(() => openStored(repository.fs, path));
  const pack = stored && ignoringFailure(() => new Pack(stored, BUILD));
  packs.set(path, { signature, pack, close: stored?.close });
  return pack;
}

/**
 * The file is held open, so that all reads are of one version even if it is replaced. `close` takes it into memory, for a
 * call that is still reading it. On Windows that is done at once, since an open file cannot be replaced there.
 */
function openStored(fs: Fs, path: string): Stored & { close(): void } {
  const fd = fs.openSync(path, 'r');
  const { size } = fs.fstatSync(fd);
  let whole: Buffer | undefined;
  const read = (start: number, length: number) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    const got = whole?.copy(bytes, 0, start, start + length) ?? (length && fs.readSync(fd, bytes, 0, length, start));
    if (got !== length) throw new Error(`${path} is cut short`);
    return bytes;
  };
  const close = () => {
    if (whole) return;
    whole = ignoringFailure(() => read(0, size)) ?? Buffer.alloc(0);
    fs.closeSync(fd);
  };
  if (process.platform === 'win32') close();
  return { size, read, close };
}
