import { createHash } from 'node:crypto';
import type { Address } from '../../git/remote/address.js';
import { keepRef } from '../../git/remote/origin.js';
import { transportFor } from '../../git/remote/transport.js';
import type { Repository } from '../../git/repository.js';
import type { Context } from '../../home/context.js';
import { SYNCED_PRIVATELY } from '../../home/private-remote.js';
import type { Peer } from '../sync/peer.js';

/**
 * One branch of the private remote, as the peer of one local branch. The repository's config is given no remote, so
 * that a plain `git push` there still goes nowhere.
 */
export function privatePeer(context: Context, repository: Repository, address: Address, name: string): Peer {
  const transport = transportFor({
    repository,
    address,
    env: context.env,
    progress: (step) => context.progress?.(step),
  });
  const ref = SYNCED_PRIVATELY + createHash('sha1').update(`${address.url}\n${name}`).digest('hex');
  const lastSynced = () => repository.ref(ref);
  return {
    fetch: () => transport.fetch(name, lastSynced()),
    transport: { branches: transport.branches, push: (_, push) => transport.push(name, push) },
    origin: {
      address,
      lastSynced,
      known: () => [lastSynced() ?? []].flat(),
      knownBeside: () => [],
      async note(_, tip) {
        if (tip) keepRef(repository, ref, tip);
      },
      track: () => {},
    },
  };
}
