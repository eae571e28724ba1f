import { dirname, join, resolve } from 'node:path';
import { VantError } from '../base/errors.js';
import { inspect } from '../base/files.js';
import { shellWord } from '../base/text.js';
import { checkoutAt, foldersUpFrom, hasMainWorkTree, mainWorkTree } from '../git/checkout.js';
import { userFolderOf } from '../git/config-files.js';
import type { Caller } from './context.js';
import { isHome, TEAM_FILE } from './layout.js';
import { homesAreAutomatic, projectsFolder, type User } from './links.js';
import { linkOfFolder, moveOutOf, type Project, projectCheckoutOf, projectFolderOf, projectOf } from './project.js';

export interface Found {
  home: string;
  /** Set where the home was found by the links of a code repository. */
  project?: Project;
  /** Whether it lies in the project's own folders, where it is found before any home that a link names. */
  isInPlace?: boolean;
}

/**
 * The home that was named, whether or not it is one yet. Otherwise the first of these: a home in the checkout, the
 * repository's home outside it, and the home of the nearest folder above that has one.
 */
export function locateHome(caller: Caller): Found | undefined {
  if (caller.home !== undefined) {
    const named = resolve(caller.cwd, caller.home);
    return { home: newPlaceOf(caller, named) ?? named };
  }
  const dir = projectFolderOf(caller);
  const checkout = projectCheckoutOf(caller);
  const isLive = (folder: string) => isHome(caller.fs, folder) && !newPlaceOf(caller, folder);
  if (checkout) {
    const inside = [...foldersUpFrom(dir)].filter((folder) => folder.length >= checkout.root.length);
    const main = hasMainWorkTree(checkout) && mainWorkTree(checkout);
    const home = (main ? [...inside, main] : inside).find(isLive);
    if (home) return { home, isInPlace: true };
    const project = projectOf(caller, checkout);
    if (project.home) return { home: project.home, project };
  }
  const above = nearestUpward(caller, dir, isLive);
  const linked = checkout || above === dir ? undefined : linkOfFolder(caller, dir);
  // Of two homes for a folder, the nearer one is its own.
  if (linked && (linked.folder?.length ?? 0) > (above?.length ?? 0)) return { home: linked.home };
  return above === undefined ? undefined : { home: above, isInPlace: above === dir };
}

export const searchHome = (caller: Caller): string | undefined => locateHome(caller)?.home;

/** From the root of a linked worktree, the search goes on at the main one. */
function nearestUpward({ fs }: Caller, start: string, fits: (dir: string) => boolean): string | undefined {
  const visited = new Set<string>();
  for (let dir = start; !visited.has(dir); ) {
    if (fits(dir)) return dir;
    visited.add(dir);
    const checkout = checkoutAt(fs, dir);
    const main = checkout && mainWorkTree(checkout);
    dir = main && !visited.has(main) ? main : dirname(dir);
  }
  return undefined;
}

/** Where the home that was in `dir` has been moved to, unless a new one has been started in `dir` since. */
export function newPlaceOf(user: User, dir: string): string | undefined {
  const move = moveOutOf(user, dir);
  return move && (move.leftovers || !isHome(user.fs, dir)) ? move.home : undefined;
}

/** Stands for the home of a project that will get one at its first write. It never exists, so it reads as empty. */
const STAND_IN = '.no-home-yet';

export const standInHome = (user: User): string => projectsFolder(user, STAND_IN);

export const isStandIn = (home: string): boolean => home.endsWith(STAND_IN);

/** Thrown by a write to the stand-in. The runner then makes the project's home, and runs the call again. */
export class HomeNeeded extends VantError {
  constructor() {
    super('HOME_NOT_FOUND', 'this project has no home yet', { hint: 'run `vant start` to make one' });
  }
}

/** `found` is what `locateHome` gives, for a caller that has searched already. */
export function findHome(caller: Caller, found = locateHome(caller)): string {
  const home = found?.home;
  // A home that was linked a moment ago, or by a call that was killed, has no brain yet.
  if (home !== undefined && (found?.isInPlace || isHome(caller.fs, home))) return home;
  if (caller.home === undefined && getsHomeUnasked(caller)) return standInHome(caller);
  throw homeNotFound(caller, home);
}

/** Whether the project reads as empty until a write makes its home: by the user's choice, or as the clone of a team. */
export function getsHomeUnasked(caller: Caller): boolean {
  if (homesAreAutomatic(caller)) return true;
  const checkout = userFolderOf(caller.env) && projectCheckoutOf(caller);
  return Boolean(checkout && inspect(caller.fs, join(checkout.root, TEAM_FILE)));
}

export function homeNotFound(caller: Caller, home?: string): VantError {
  const where = home ?? `${projectFolderOf(caller)} or any folder above it`;
  return new VantError('HOME_NOT_FOUND', `there is no brain in ${where}`, {
    hint: 'run `vant start` to make one, or name a home with --home or VANT_HOME',
  });
}

/** Why the home that was found may not be this repository's, if there is a reason. */
export function uncertaintyOf(project: Project | undefined): VantError | undefined {
  const { own, shared, origin } = project ?? {};
  if (!own) return undefined;
  const changed = own.origin !== undefined && own.origin !== origin;
  const rival = shared && shared.home !== own.home && !(own.chosen && own.origin === origin) ? shared.home : undefined;
  if (!changed && !rival) return undefined;
  const message = changed
    ? `this repository's origin was ${own.origin} and is now ${origin ?? 'gone'}, so its home may be another project's`
    : `two homes fit this repository: its own, and that of another clone of ${origin}`;
  const other = rival ? 'or give the other path' : 'or make another with `vant start --home PATH`, and give that path';
  return new VantError('HOME_UNCERTAIN', message, {
    details: [`in use: ${own.home}`, ...(rival ? [`the origin's: ${rival}`] : [])],
    hint: `nothing is merged or pushed until you run \`vant home --use ${shellWord(own.home)}\`, ${other}`,
  });
}

/** For whatever merges or pushes: refuses while the origin has changed, or two homes fit. */
export function assertHomeCertain(caller: Caller): void {
  const uncertainty = uncertaintyOf(locateHome(caller)?.project);
  if (uncertainty) throw uncertainty;
}
