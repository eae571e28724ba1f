import { sep } from 'node:path';
import { attempt, VantError } from '../../base/errors.js';
import { printable } from '../../base/text.js';
import { addressKey, originKeyOf } from '../../git/origin-key.js';
import type { Address } from '../../git/remote/address.js';
import { transportFor } from '../../git/remote/transport.js';
import type { Repository } from '../../git/repository.js';
import { listTree, treeOf } from '../../git/store/trees.js';
import { brainIn } from '../../home/brain.js';
import type { Context } from '../../home/context.js';
import { listBrains, modelsOf } from '../../home/layout.js';
import { allLinks, knownHomes } from '../../home/links.js';
import { personalFolder } from '../../home/personal.js';
import { codeCheckoutOf, projectFolderOf } from '../../home/project.js';
import { invitationOf, remoteUrlOf } from '../team/invitation.js';
import { isPrivateBranch } from './branch-names.js';

// Private memory goes only to a repository that has no other use. Both checks come before anything is sent.

/** Refuses an address that this machine knows to have another use, even if it is still empty. */
export async function assertNoOtherUse(context: Context, { url }: Address, current: string | undefined): Promise<void> {
  const { fs, env } = context;
  const keyOf = (address: string) => addressKey(fs, address, context.cwd);
  const key = keyOf(url);
  const isIn = (dir: string) => (key + sep).startsWith(keyOf(dir) + sep);
  const homes = knownHomes(context, current);
  if ([personalFolder(context), ...homes.map((home) => modelsOf(home))].some(isIn)) {
    throw hasOtherUse(url, "is one of Vant's own folders");
  }

  for (const home of homes) {
    for (const name of listBrains(fs, home)) {
      const team = await remoteUrlOf(brainIn(context, home, name));
      if (team && keyOf(team) === key) throw hasOtherUse(url, `is the team's remote of ${home}`);
    }
  }
  const links = allLinks(context);
  if (links.some(({ origin }) => origin === key)) throw hasOtherUse(url, "is the origin of a project's code");
  for (const folder of new Set([projectFolderOf(context), ...homes, ...links.flatMap(({ folder }) => folder ?? [])])) {
    const checkout = codeCheckoutOf(context, folder);
    if (checkout && (isIn(checkout.root) || originKeyOf(fs, env, checkout) === key)) {
      throw hasOtherUse(url, "holds a project's code");
    }
    const invitation = attempt(() => invitationOf({ ...context, project: folder }));
    if (invitation && !(invitation instanceof VantError) && keyOf(invitation.address.url) === key) {
      throw hasOtherUse(url, `is the team's remote of ${folder}`);
    }
  }
}

/** All that a host puts in a new repository. */
const BOILERPLATE = /^(readme|licen[cs]e|copying)[^/]*$|^\.git(ignore|attributes)$/i;

/** The remote's branches of private memory. Refuses one that holds anything else. `scratch` may be fetched into. */
export async function privateBranchesAt(context: Context, address: Address, scratch: Repository): Promise<string[]> {
  const transport = transportFor({
    repository: scratch,
    address,
    env: context.env,
    progress: (step) => context.progress?.(step),
  });
  const { names } = await transport.branches();
  const others = names.filter((name) => !isPrivateBranch(name));
  const [only] = others;
  if (only === undefined) return names;

  const tip = others.length === 1 ? await transport.fetch(only, undefined) : undefined;
  const objects = await scratch.objects();
  const paths = [...(await listTree(objects, await treeOf(objects, tip))).keys()];
  if (paths.length > 0 && paths.every((path) => BOILERPLATE.test(path))) return names.filter(isPrivateBranch);
  const details = (paths.length > 0 ? paths : others).slice(0, 5).map((name) => printable(name));
  throw hasOtherUse(address.url, "holds a team's brain, or code", details);
}

const hasOtherUse = (url: string, use: string, details: string[] = []) =>
  new VantError('REMOTE_NOT_PRIVATE', `${url} ${use}, so no private memory was sent to it`, {
    hint: 'make an empty repository that only you can read, and give its address',
    details,
  });
