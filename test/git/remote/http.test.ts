import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parseAddress } from '../../../src/git/remote/address.js';
import { filesHolding } from '../../support/files-holding.js';
import { refusal } from '../../support/in-process.js';
import { Team, TOKEN } from '../../support/team.js';

const WITH_TOKEN = { VANT_GIT_TOKEN: TOKEN };

test('with a token, and no git on PATH, a brain is cloned and synced; only what is new travels', async () => {
  const team = new Team();
  const { url } = await team.serve();
  const notes = Array.from({ length: 120 }, (_, index) => [
    `notes/${index}.md`,
    `- ${randomBytes(200).toString('hex')}\n`,
  ]);
  const ann = await team.founder(Object.fromEntries([['lessons.md', '- one\n'], ...notes]), url, WITH_TOKEN);
  const bob = team.home('bob');
  const vant = async (...args: string[]) => {
    const ran = await team.world.vantAsync(args, { cwd: bob.home, env: { ...WITH_TOKEN, PATH: '' } });
    expect(ran.status, ran.stderr).toBe(0);
    expect(ran.stdout + ran.stderr).not.toContain(TOKEN);
  };
  await vant('start', '--from', url);
  await vant('memory', 'learn', 'lessons', 'from bob', '--public');
  await ann.learn('from ann');
  await ann.sync();
  team.bytesServed = 0;
  await vant('sync');
  expect(team.bytesServed).toBeLessThan(10_000);
  await ann.sync();
  expect(await ann.sync()).toMatchObject({ sent: [], received: [] });

  expect(ann.read('lessons.md')).toMatch(/from ann\n.*from bob/);
  expect(bob.tip()).toBe(ann.tip());
  team.remoteGit('fsck', '--strict');
  team.world.expectClean([ann.dir, bob.dir]);
  expect(filesHolding(team.world.root, TOKEN)).toEqual([]);
});

test('with no git and no token, an open remote is reached, and a path is refused by name', async () => {
  const team = new Team();
  const ann = await team.founder(undefined, (await team.serve({ open: true })).url, { PATH: '' });
  expect(team.remoteGit('rev-parse', 'main')).toBe(ann.tip());
  expect(await refusal(ann.sync({ url: team.remote, changeRemote: true }))).toMatchObject({ code: 'GIT_NOT_FOUND' });
});

test("the git program uses the user's credential helper", async () => {
  const team = new Team();
  const { url } = await team.serve();
  const ann = await team.founder();
  const quiet = { env: { ...team.world.env, GIT_TERMINAL_PROMPT: '0' } };
  expect(await refusal(ann.sync({ url, changeRemote: true }, quiet))).toMatchObject({ code: 'REMOTE_DENIED' });
  ann.git('config', '--global', 'credential.helper', `!f() { echo username=ann; echo password=${TOKEN}; }; f`);
  await ann.learn('over http');
  expect((await ann.sync({ url, changeRemote: true }, quiet)).commit).toBe(team.remoteGit('rev-parse', 'main'));
});

test('a token in the address is used once, and neither shown nor stored', async () => {
  const team = new Team();
  const { url } = await team.serve();
  const ann = await team.founder(undefined, url.replace('//', `//ann:${TOKEN}@`));
  expect(ann.git('config', 'remote.origin.url')).toBe(url.replace('//', '//ann@'));
  expect(ann.notices.join()).toContain('not stored');
  expect(filesHolding(team.world.root, TOKEN)).toEqual([]);
});

test("a token in the place of the user's name is neither shown nor stored", () => {
  const token = 'x7'.repeat(26);
  for (const account of [token, `${token}:x-oauth-basic`, `:${token}`]) {
    const address = parseAddress(`https://${account}@example.com/brain.git`, '/');
    expect(address).toMatchObject({ url: 'https://example.com/brain.git', password: token });
  }
});

test.each([
  ['the git program', {}, /^fetching main, \d+ s: \w+ objects: +\d+/],
  ['Vant itself', WITH_TOKEN, /^fetching main, \d+ s: received \d+ KiB/],
])('a long transfer by %s shows progress', async (_, env, line) => {
  const team = new Team();
  const { url } = await team.serve({ open: true });
  await team.founder();
  const bob = team.home('bob', env);
  const shown = [];
  team.stall = () => vi.waitUntil(() => shown.length > 0, 60_000);
  await bob.call('start', { from: url }, { showProgress: (step) => shown.push(step) });
  expect(shown[0]).toMatch(line);
});

test('a refused token and a remote that is down are clear errors, and lose nothing', async () => {
  const team = new Team();
  const { url, close } = await team.serve();
  const ann = await team.founder(undefined, url, WITH_TOKEN);
  await ann.learn('kept');
  const before = ann.tip();
  const denied = await refusal(ann.sync({}, { env: { VANT_GIT_TOKEN: 'wrong-token' } }));
  expect(denied.code).toBe('REMOTE_DENIED');
  expect(String(denied)).not.toContain('wrong-token');
  close();
  const down = await refusal(ann.sync({ url: url.replace('//', `//ann:${TOKEN}@`) }));
  expect(JSON.stringify([down, ann.notices])).not.toContain(TOKEN);
  expect(await refusal(ann.sync())).toMatchObject({ code: 'REMOTE_UNREACHABLE' });
  expect(ann.tip()).toBe(before);
});

test("races, new branches and a server's refusal work over HTTP too", async () => {
  const team = new Team();
  const { url } = await team.serve();
  const ann = await team.founder(undefined, url, WITH_TOKEN);
  const members = [ann, await team.joiner('bob', url, WITH_TOKEN), await team.joiner('cy', url, WITH_TOKEN)];
  for (const [index, member] of members.entries()) await member.learn(`racer ${index}`);
  await Promise.all(members.map((member) => member.sync()));
  expect(team.remoteGit('show', 'main:lessons.md').match(/racer \d/g)).toHaveLength(3);
  expect((await ann.sync({}, { branch: 'topic' })).commit).toBe(team.remoteGit('rev-parse', 'topic'));
  team.remoteGit('fsck', '--strict');

  fs.writeFileSync(join(team.remote, 'hooks/pre-receive'), '#!/bin/sh\necho closed on Sundays\nexit 1\n', {
    mode: 0o755,
  });
  await ann.learn('late');
  const error = await refusal(ann.sync());
  expect(error).toMatchObject({ code: 'PUSH_REJECTED', details: expect.arrayContaining(['closed on Sundays']) });
});

test('a remote whose HEAD names a branch that it lacks is fetched from', async () => {
  const team = new Team();
  team.remoteGit('symbolic-ref', 'HEAD', 'refs/heads/trunk');
  const { url } = await team.serve();
  const ann = await team.founder(undefined, url, WITH_TOKEN);
  const bob = await team.joiner('bob', url, WITH_TOKEN);
  await bob.learn('three');
  await bob.sync();
  await ann.sync();
  expect(ann.read('lessons.md')).toContain('three');
});
