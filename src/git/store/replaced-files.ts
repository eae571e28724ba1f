import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { inspect, listIfThere, rename } from '../../base/files.js';
import type { BaseRepository } from '../base-repository.js';
import { ignoringFailure, keyOfPath } from './cache.js';

// An editor that opened a file before a write replaced it saves into the old file, which has lost its name. So the
// files that were replaced last are kept, as hard links in the cache, and each command checks whether one has changed.
// A link is named `PATHKEY.TIME.BASE.SIGNATURE`.

const FOLDER = 'replaced';
/** Every command looks at each of them. */
const MAX_KEPT = 16;

/** A replaced file that has been written to since. */
export interface LateSave {
  /** The file that it was a version of. */
  path: string;
  /** Where it is kept. */
  link: string;
  /** The blob that the editor's version began from, if any. */
  base: string | undefined;
  stats: Stats;
}

const folderOf = ({ cache }: BaseRepository) => `${cache.dir}/${FOLDER}`;
const namesIn = (repository: BaseRepository) =>
  listIfThere(repository.fs, folderOf(repository)).map(({ name }) => name);
const signatureOf = ({ size, mtimeMs }: Stats) => `${size}-${Math.round(mtimeMs * 1000)}`;
const timeOf = (name: string) => Number(name.split('.')[1]);

/** Keeps a file that is about to be replaced, if the file system has hard links. Gives its name in the cache. */
export function keepReplaced(repository: BaseRepository, path: string, base = ''): string | undefined {
  const { fs, dir } = repository;
  return ignoringFailure(() => {
    const name = [keyOfPath(path), Date.now(), base, signatureOf(fs.lstatSync(join(dir, path)))].join('.');
    fs.mkdirSync(folderOf(repository), { recursive: true });
    fs.linkSync(join(dir, path), join(folderOf(repository), name));
    return `${FOLDER}/${name}`;
  });
}

export function releaseOldest(repository: BaseRepository): void {
  const newestFirst = ignoringFailure(() => namesIn(repository).sort((a, b) => timeOf(b) - timeOf(a)));
  for (const name of newestFirst?.slice(MAX_KEPT) ?? []) repository.cache.remove(`${FOLDER}/${name}`);
}

/** The late saves that are ready to be merged into the folder. */
export function lateSaves(repository: BaseRepository): LateSave[] {
  const find = (name: string): LateSave[] => {
    const [key, , base, signature] = name.split('.');
    const link = `${folderOf(repository)}/${name}`;
    const stats = inspect(repository.fs, link);
    // An empty file is a save that has only begun.
    if (!stats?.size || signatureOf(stats) === signature || repository.state().halfDone) return [];
    const path = repository.folder.list().find((listed) => keyOfPath(listed) === key);
    return path ? [{ path, link, base: base || undefined, stats }] : [];
  };
  return ignoringFailure(() => namesIn(repository).flatMap(find)) ?? [];
}

/** The link stays, since the editor may write to it again. */
export function markMerged({ fs }: BaseRepository, { link, stats }: LateSave): void {
  ignoringFailure(() => rename(fs, link, link.replace(/[^.]*$/, signatureOf(stats))));
}
