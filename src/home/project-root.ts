import type { Caller } from './context.js';
import { searchHome } from './find.js';
import { holdsUserFolder, projectCheckoutOf, projectFolderOf } from './project.js';

/** The root of the code repository; outside one, the folder above that is a home, if there is one. */
export function projectRootOf(caller: Caller): string {
  const dir = projectFolderOf(caller);
  const checkout = projectCheckoutOf(caller);
  if (checkout) return checkout.root;
  const home = caller.home === undefined ? searchHome(caller) : undefined;
  return home && dir.startsWith(home) && !holdsUserFolder(caller, home) ? home : dir;
}
