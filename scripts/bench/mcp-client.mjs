import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Starts a server and gives a client once it has answered. It checks no schema, so what is timed is the server. */
export async function connect({ program = process.execPath, args, env, cwd }) {
  const server = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  const ask = async (method, params) => {
    send({ id: ++id, method, params });
    for (;;) {
      const { value } = await lines.next();
      const { method: notification, result } = JSON.parse(value);
      if (notification) continue;
      if (!result || result.isError) throw new Error(`${method}: ${value}`);
      return result;
    }
  };
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return {
    call: (name, input) => ask('tools/call', { name, arguments: input }),
    close: () => once(server.stdin.end() && server, 'close'),
  };
}
