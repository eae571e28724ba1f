import { FEATURES } from './features.mjs';
import { connect } from './mcp-client.mjs';
import { lastPeak, takeTurns, VANT, WITH_PEAK } from './measure.mjs';
import { seedGraph } from './peers.mjs';
import { settled } from './settle.mjs';

/** The server's start and each tool, against the reference memory server with the same entries where it has the tool. */
export async function mcp({ brains, peers, scratch, rounds, record }) {
  for (const [size, brain] of brains()) {
    const graph = seedGraph(peers(), scratch('graph.jsonl'), brain);
    const server = { args: [VANT, 'mcp', '--home', brain.home], cwd: brain.home };
    const about = { section: 'MCP', size, against: 'server-memory' };
    const clients = [];
    const starting = (which) => ({
      before: () => clients.pop()?.close(),
      run: async () => clients.push(await connect(which)),
    });
    const { ours, baseline } = await takeTurns({ ours: starting(server), baseline: starting(graph.server) }, rounds);
    await clients.pop().close();
    record({ ...about, feature: 'start', ours, baseline });

    for (const [feature, { input, mcp: callOf, unsettles }] of Object.entries(FEATURES).filter(([, { mcp }]) => mcp)) {
      const own = await connect({ ...server, args: [...WITH_PEAK, ...server.args] });
      const peer = graph[feature] && (await connect(graph.server));
      const contenders = { ours: (round) => own.call(...callOf(input(brain, round))) };
      if (peer) contenders.baseline = (round) => peer.call(...graph[feature](input(brain, round)));
      const times = await takeTurns(contenders, rounds * 3, 5);
      await Promise.all([own.close(), peer?.close()]);
      record({ ...about, feature, ...times, peak: lastPeak() });
      if (unsettles) settled(brain);
    }
  }
}
