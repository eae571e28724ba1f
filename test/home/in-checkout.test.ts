import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutAt } from '../../src/git/checkout.js';
import { trackedUnder } from '../../src/git/tracked-paths.js';
import { CodeWorld } from '../support/code.js';
import { refusal } from '../support/in-process.js';

const DBT = {
  'models/.gitignore': 'target/\n',
  'models/public/goals.md': '- a table of goals\n',
  'models/public/orders.sql': 'select 1\n',
  'models/public/marts/schema.yml': 'version: 2\n',
  'models/private/users/errors.md': '- a table of errors\n',
};

test.each([false, true])("the code's own models/ stays untouched and unread (--here: %s)", async (here) => {
  const world = new CodeWorld();
  const app = world.repository('app', undefined, DBT);
  expect(await world.homeOf(app)).toBe('HOME_NOT_FOUND');
  await world.start(app, { here });
  await world.call(app, 'learn', { file: 'lessons', text: 'one' });
  await world.call(app, 'migrate');
  world.write(join(app, 'models/public/marts/new.sql'), 'select 2\n');
  expect(world.status(app)).toBe('?? models/public/marts/new.sql');
  expect([(await world.call(app, 'brains')).brains, await world.facts(app)]).toEqual([['vant'], ['one']]);
});

test.each([false, true])('a flat install in a repository is imported (committed there: %s)', async (committed) => {
  const world = new CodeWorld();
  const app = world.repository('app');
  for (const name of ['identity', 'goals', 'lessons'])
    world.write(join(app, `models/public/${name}.md`), `- ${name}\n`);
  if (committed) world.commitAll(app);
  expect((await refusal(world.call(app, 'wake'))).code).toBe('LEGACY_LAYOUT');
  expect(await world.start(app)).toBe(app);
  expect((await world.facts(app)).sort()).toEqual(['goals', 'identity', 'lessons']);
});

test.each(['models', 'models/private', 'models/public/vant'])(
  'a committed link at %s does not lead to another home',
  async (path) => {
    const world = new CodeWorld();
    await world.start(world.home);
    const app = world.repository('app');
    fs.mkdirSync(join(app, path, '..'), { recursive: true });
    fs.symlinkSync(join(world.home, path), join(app, path));
    expect(await world.homeOf(app)).toBe(app);
    world.commitAll(app);
    expect(await world.homeOf(app)).toBe('HOME_NOT_FOUND');
    expect((await refusal(world.start(app, { here: true }))).code).toBe('SECURITY_PATH_TRAVERSAL');
    expect(await world.start(app)).toMatch(world.at('.vant/projects'));
  },
);

test.each([false, true])('git clean changes nothing (a home of the first release: %s)', async (isOld) => {
  const world = new CodeWorld();
  const app = world.repository('app');
  await world.start(app, { here: true });
  await world.call(app, 'pushBrain', { name: 'mine' });
  if (isOld) {
    fs.rmSync(join(app, '.git/info/exclude'));
    for (const name of ['vant', 'mine']) fs.rmSync(join(app, `models/public/${name}/.git/vant-state.json`));
  }
  await world.call(app, 'learn', { file: 'lessons', text: 'one' });
  for (const text of ['two', 'three']) {
    world.git(['clean', '-fdxq'], app);
    expect([world.status(app), (await world.call(app, 'brains')).stack]).toEqual(['', ['mine', 'vant']]);
    await world.call(app, 'learn', { file: 'lessons', text });
  }
  expect([world.status(app), await world.facts(app)]).toEqual(['', ['one', 'two', 'three']]);
});

test.each(['-fdxq', '-fdq'])('a policy outlasts git clean %s, and can still be deleted', async (flags) => {
  const world = new CodeWorld();
  const app = world.repository('app');
  await world.start(app, { here: true });
  await world.call(app, 'pushBrain', { name: 'mine' });
  const path = join(app, 'models/policy.json');
  const policy = JSON.stringify({ default: { write: ['private'] } });
  const learn = (text) => world.call(app, 'learn', { file: 'lessons', text, public: true });
  world.write(path, policy);
  for (let round = 0; round < 3; round++) {
    expect((await refusal(learn('one'))).code).toBe('CAPABILITY_NOT_ALLOWED');
    expect([world.read(path), (await world.call(app, 'brains')).stack]).toEqual([policy, ['mine', 'vant']]);
    world.git(['clean', flags], app);
  }
  await world.call(app, 'wake');
  fs.rmSync(path);
  await learn('two');
  world.git(['clean', flags], app);
  await learn('three');
  expect([fs.existsSync(path), world.status(app)]).toEqual([false, '']);
});

test('a home in the checkout is found first, from a linked worktree too', async () => {
  const world = new CodeWorld();
  const app = world.repository('app');
  const outside = await world.start(app);
  await world.start(app, { here: true });
  world.git(['worktree', 'add', '-q', '../topic'], app);
  expect([await world.homeOf(app), await world.homeOf(world.at('topic'))]).toEqual([app, app]);
  expect((await refusal(world.call(app, 'home', { use: outside }))).message).toContain('found before any other');
});

test.each([['--index-version=2'], ['--index-version=4'], ['--split-index']])(
  "the code's index is read after %s",
  (flag) => {
    const world = new CodeWorld();
    const app = world.repository('app', undefined, { ...DBT, [`models/${'é'.repeat(90)}.md`]: '' });
    world.git(['update-index', '--skip-worktree', 'models/public/goals.md'], app);
    world.git(['update-index', flag], app);
    const listed = world.git(['ls-files', '-z'], join(app, 'models')).split('\0').filter(Boolean);
    expect(new Set(trackedUnder(fs, checkoutAt(fs, app), join(app, 'models')))).toEqual(new Set(listed));
  },
);

test('a home that is read-only can be read, and a write names the MCP tool', async () => {
  const world = new CodeWorld();
  const origin = 'https://example.com/acme/app';
  await world.start(world.repository('app', origin));
  const { id } = await world.call(world.at('app'), 'learn', { file: 'lessons', text: 'Use pnpm.' });
  const refuse = () => {
    throw Object.assign(new Error('read-only file system'), { code: 'EROFS' });
  };
  const changing = ['chmod', 'link', 'mkdir', 'rename', 'rm', 'rmdir', 'unlink', 'writeFile'];
  const readOnly = {
    ...fs,
    ...Object.fromEntries(changing.map((name) => [`${name}Sync`, refuse])),
    openSync: (path, flags) =>
      flags === 'r' || (typeof flags === 'number' && flags % 4 === 0) ? fs.openSync(path, flags) : refuse(),
  };
  const clone = world.repository('clone', origin);
  const call = (name, input) => world.call(clone, name, input, { fs: readOnly });
  for (const [name, input] of [['wake'], ['log'], ['search', { query: 'pnpm' }], ['why', { id }], ['entries']])
    expect(JSON.stringify(await call(name, input))).toContain('Use pnpm.');
  expect((await call('check')).ok).toBe(true);
  expect((await refusal(call('learn', { file: 'lessons', text: 'more' }))).hint).toMatch(/MCP tool.*learn/);
});
