import { FEATURES } from './features.mjs';
import { bareNode, node, peakOf, takeTurns, VANT } from './measure.mjs';
import { seedVault } from './peers.mjs';
import { settled } from './settle.mjs';

/** Each command on each brain, against an empty Node; and on 1,000 entries, clawvault beside it. */
export async function cli({ brains, peers, scratch, rounds, record }) {
  const emptyPeak = peakOf(['-e', '0']);
  for (const [size, brain] of brains({ withHuge: true })) {
    const vault = size === '1,000 entries' ? seedVault(peers(), scratch('vault'), brain) : {};
    for (const [feature, { input, cli: argsOf, unsettles }] of Object.entries(FEATURES)) {
      const command = (round) => [VANT, ...argsOf(input(brain, round))];
      const contenders = { ours: (round) => node(command(round), { cwd: brain.home }), baseline: bareNode };
      if (vault[feature]) contenders.peer = (round) => node(vault[feature](input(brain, round)));
      const times = await takeTurns(contenders, rounds);
      const peak = peakOf(command(rounds + 2), { cwd: brain.home });
      record({ section: 'CLI', feature, size, against: 'node -e 0', ...times, peak, emptyPeak });
      if (unsettles) settled(brain);
    }
  }
}
