import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tolerate, VantError } from '../../base/errors.js';
import { ABSENT } from '../../base/files.js';
import { type Address, parseAddress } from '../../git/remote/address.js';
import { addressOfOrigin, ORIGIN, Origin } from '../../git/remote/origin.js';
import { type Transport, transportFor } from '../../git/remote/transport.js';
import type { Brain } from '../../home/brain.js';
import { modelsOf } from '../../home/layout.js';

export interface Remote {
  origin: Origin;
  transport: Transport;
  /** The remote's tip of a branch, if it has the branch, once its objects are here. */
  fetch(branch: string): Promise<string | undefined>;
}

/** The remote at `url`, or else the one that the public scope has. */
export async function remoteOf(brain: Brain, url: string | undefined): Promise<Remote> {
  const { context, repositories } = brain;
  const repository = repositories.public;
  const stored = await addressOfOrigin(repository, context.env);
  const address = url === undefined ? stored : parseAddress(url, context.cwd);
  if (!address) {
    throw new VantError('NO_REMOTE', `the brain ${brain.name} has no remote`, {
      hint: 'run `vant sync URL` once, with the address of a git repository; an empty one will do',
    });
  }
  assertShareable(brain, address);
  const hasToken = url !== undefined && address.password !== undefined;
  if (hasToken) context.notify('the token in the address is not stored; set VANT_GIT_TOKEN for the next sync');

  const saved = address.url === stored?.url;
  const name = saved && !hasToken ? ORIGIN : undefined;
  const origin = new Origin(repository, address, saved);
  const transport = transportFor({
    repository,
    address,
    name,
    env: context.env,
    progress: (step) => context.progress?.(step),
  });
  const fetch = (branch: string) => transport.fetch(branch, origin.known(branch)[0] ?? origin.knownBeside(branch)[0]);
  return { origin, transport, fetch };
}

/** The private scope of any home, on this machine or another. A bare repository that is named so ends in `.git`. */
const PRIVATE_SCOPE = /[/\\:]models[/\\]private[/\\][^/\\]+(?<!\.git)([/\\]\.git)?[/\\]*$/;

/** To sync with a private scope would make its files public; to sync with itself would cost a brain its real remote. */
function assertShareable({ context, home, repositories }: Brain, { url, kind }: Address): void {
  const real = (given: string) => `${tolerate(ABSENT, () => context.fs.realpathSync(given)) ?? given}${sep}`;
  const path = url.startsWith('file:///') ? fileURLToPath(url) : kind === 'path' ? url : undefined;
  const isIn = (dir: string) => path !== undefined && real(path).startsWith(real(dir));
  if (isIn(modelsOf(home, 'private')) || (kind !== 'http' && PRIVATE_SCOPE.test(path ? real(path) : url))) {
    throw new VantError('INVALID_INPUT', `${url} is a private scope, which is never synced`, {
      hint: 'make an entry public with `vant memory publish FILE ENTRY`',
    });
  }
  if (isIn(repositories.public.dir)) {
    throw new VantError('INVALID_INPUT', `${url} is inside this very brain`, {
      hint: 'make a remote elsewhere with `git init --bare -b main PATH`, and give that path',
    });
  }
}
