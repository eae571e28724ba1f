import fs from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { proxyFor } from '../../src/base/proxy.js';
import { refusal, session } from '../support/in-process.js';
import { Team } from '../support/team.js';
import { scratch } from '../support/world.js';

test.each([
  ['https://hub.test/a', '', true],
  ['https://hub.test/a', 'other.test, b.test', true],
  ['https://hub.test/a', 'hub.test:8443', true],
  ['https://hub.test/a', 'other.test, HUB.test', false],
  ['https://hub.test/a', 'hub.test:443', false],
  ['https://cdn.hub.test/a', '.hub.test', false],
  ['https://cdn.hub.test/a', '*.hub.test', false],
  ['https://hub.test/a', '*', false],
  ['https://localhost/a', '', false],
  ['http://hub.test/a', '', false],
])('%s with NO_PROXY=%s goes through the proxy: %s', (address, NO_PROXY, isProxied) => {
  const proxy = proxyFor(address, { https_proxy: 'proxy.test:3128', NO_PROXY });
  expect(proxy?.href).toBe(isProxied ? 'http://proxy.test:3128/' : undefined);
});

/** A proxy that notes what it is asked to connect to, and connects to nothing. */
async function closedProxy() {
  const asked = [];
  const server = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization'], headers.authorization]);
    socket.end('HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n');
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  return { asked, HTTPS_PROXY: `http://ann:pw@127.0.0.1:${server.address().port}` };
}

const ASKED = [['hub.test:443', `Basic ${btoa('ann:pw')}`, undefined]];

test('a download goes through the proxy, which a failure names without its password', async () => {
  const { asked, HTTPS_PROXY } = await closedProxy();
  const env = { HOME: scratch(), HF_ENDPOINT: 'https://hub.test', HF_TOKEN: 'mine', HTTPS_PROXY };
  const { message } = await refusal(session(fs, undefined, { cwd: env.HOME, env }).call('installModel', {}));
  expect(message).toMatch(/through the proxy 127\.0\.0\.1:\d+\): it answers with status 502/);
  expect(asked).toEqual(ASKED);
});

test('so does a sync that Vant carries itself', async () => {
  const { asked, HTTPS_PROXY } = await closedProxy();
  const team = new Team();
  const ann = team.home('ann');
  await ann.call('start');
  const env = { ...team.world.env, VANT_GIT_TOKEN: 'mine', HTTPS_PROXY };
  expect((await refusal(ann.call('sync', { url: 'https://hub.test/brain.git' }, { env }))).code).toBe(
    'REMOTE_UNREACHABLE',
  );
  expect(asked).toEqual(ASKED);
});
