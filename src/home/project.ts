import { join, relative, resolve, sep } from 'node:path';
import { tolerate, VantError } from '../base/errors.js';
import { ABSENT, type Fs, inspect, readIfThere } from '../base/files.js';
import { type Checkout, foldersUpFrom } from '../git/checkout.js';
import { userFolderOf } from '../git/config-files.js';
import { originKeyOf } from '../git/origin-key.js';
import { checkoutAround } from './code-files.js';
import type { Caller } from './context.js';
import { type Link, readLink, type User } from './links.js';

/** The folder that a call is about: `--project`, or else the working folder. */
export function projectFolderOf({ fs, cwd, project }: Caller): string {
  if (project === undefined) return resolve(cwd);
  const dir = tolerate(ABSENT, () => fs.realpathSync(resolve(cwd, project)));
  if (dir && inspect(fs, dir)?.isDirectory()) return dir;
  throw new VantError('INVALID_INPUT', `the project ${resolve(cwd, project)} is not a folder`, {
    hint: "give --project the folder of the project's code",
  });
}

/** Whether `dir` is the user's own folder, or above it. Such a folder holds many projects, and is none itself. */
export function holdsUserFolder({ fs, env }: User, dir: string): boolean {
  const user = userFolderOf(env);
  const spellings = user ? [resolve(user), tolerate([...ABSENT, 'EACCES'], () => fs.realpathSync(user))] : [];
  return spellings.some((path) => path && [...foldersUpFrom(path)].includes(dir));
}

/** The checkout of the code repository that `dir` is in. A repository of dotfiles in the user's folder is not one. */
export function codeCheckoutOf(user: User, dir: string): Checkout | undefined {
  const checkout = checkoutAround(user.fs, dir);
  return checkout && !holdsUserFolder(user, checkout.root) ? checkout : undefined;
}

/** The checkout of the caller's project, if that is a code repository. */
export function projectCheckoutOf(caller: Caller): Checkout | undefined {
  const { checkouts = new Map() } = caller;
  const dir = projectFolderOf(caller);
  if (!checkouts.has(dir)) checkouts.set(dir, codeCheckoutOf(caller, dir));
  return checkouts.get(dir);
}

/**
 * A random id in the repository's `.git`. It moves with the checkout and is deleted with it, and no clone or commit
 * carries it. It names no path: only the user's own links say which home it stands for.
 */
export const idPath = ({ commonDir }: Checkout): string => join(commonDir, 'vant-id');

export function repositoryKey(fs: Fs, checkout: Checkout): string | undefined {
  const id = readIfThere(fs, idPath(checkout))?.toString().trim();
  return id ? `repository ${id}` : undefined;
}

export const originKey = (origin: string): string => `origin ${origin}`;
export const folderKey = (dir: string): string => `folder ${dir}`;

export function folderIdentity(fs: Fs, dir: string): string {
  const { ino, birthtimeMs } = fs.statSync(dir);
  return `${ino} ${birthtimeMs}`;
}

/** What the user's links say of a code repository. */
export interface Project {
  checkout: Checkout;
  origin: string | undefined;
  /** The link of this very repository. */
  own: Link | undefined;
  /** The link that all clones of its origin share. */
  shared: Link | undefined;
  home: string | undefined;
}

export function projectOf(user: User, checkout: Checkout): Project {
  const origin = originKeyOf(user.fs, user.env, checkout);
  const own = readLink(user, repositoryKey(user.fs, checkout)) ?? linkFromBeforeGitInit(user, checkout.root);
  const shared = readLink(user, origin && originKey(origin));
  return { checkout, origin, own, shared, home: (own ?? shared)?.home };
}

function linkFromBeforeGitInit(user: User, dir: string): Link | undefined {
  const link = readLink(user, folderKey(dir));
  return link && link.identity === folderIdentity(user.fs, dir) ? link : undefined;
}

/** The link of a folder that is in no repository: its own, or that of the nearest project folder above it. */
export function linkOfFolder(user: User, dir: string): Link | undefined {
  for (const folder of foldersUpFrom(dir)) {
    const link = readLink(user, folderKey(folder));
    if (link && (folder === dir || !holdsUserFolder(user, folder))) return link;
  }
  return undefined;
}

/** Names a folder of one work tree, in a way that holds when the checkout is moved. */
export const placeIn = ({ root, gitdir, commonDir }: Checkout, dir: string): string =>
  `${relative(commonDir, gitdir)}:${relative(root, dir)}`.replaceAll(sep, '/');

/** The link that `vant home --move` left, if it took a home out of `dir`. */
export function moveOutOf(user: User, dir: string): Link | undefined {
  const checkout = checkoutAround(user.fs, dir);
  const link = checkout && readLink(user, repositoryKey(user.fs, checkout));
  return checkout && link?.movedFrom === placeIn(checkout, dir) ? link : undefined;
}
