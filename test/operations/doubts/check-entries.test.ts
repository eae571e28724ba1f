import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checksOf, hashOfName } from '../../../src/model/doubts/checks.js';
import { CODE, Shop } from '../../support/doubts.js';

const TEXT = 'The pool began in src/db.ts, beside src/api/users.ts';

async function doubtedShop() {
  const shop = await Shop.open();
  const { id } = await shop.learn(TEXT, { public: true });
  shop.code('switch', '-qc', 'topic');
  shop.code('mv', 'src/db.ts', 'src/hidden-plan.ts');
  return { shop, id, check: () => shop.run('mark', { id, status: 'active' }) };
}

test('a check settles the present doubts, in a commit that why tells and undo reverses', async () => {
  const { shop, id, check } = await doubtedShop();
  const { commit, checked } = await check();
  expect(checked).toMatchObject([{ id, settled: [{ kind: 'renamed', name: 'src/db.ts' }] }]);
  expect([await shop.shown(), await shop.stale()]).toEqual([[], []]);
  expect((await shop.run('why', { id })).events.map(({ type }) => type)).toEqual(['added', 'checked']);
  const brain = join(shop.brainHome, 'models/public/vant');
  expect(shop.git(['show', commit], brain)).not.toContain('hidden-plan');
  expect((await shop.run('ledger')).resolutions).toEqual([]);

  await shop.run('undo', { commit });
  expect(await shop.names()).toEqual(['src/db.ts']);
  expect((await shop.run('why', { id })).events.at(-1)).toMatchObject({ type: 'checked', undone: true });
  // An earlier release could not merge the removal of this key with a teammate's new check.
  expect(JSON.parse(shop.read(join(brain, '.resolution.json'))).checks).toEqual({});
});

test('a check holds through a commit, a squash merge and a move of the entry', async () => {
  const { shop, id, check } = await doubtedShop();
  await check();
  shop.commit();
  expect(await shop.stale()).toEqual([]);
  shop.code('switch', '-q', 'main');
  shop.code('merge', '--squash', 'topic');
  shop.commit();
  await shop.run('move', { id, file: 'history' });
  expect(await shop.stale()).toEqual([]);
});

test('a check yields to new evidence: another name, a deletion after a rename, or a return and a second going', async () => {
  const { shop, check } = await doubtedShop();
  shop.commit();
  await check();
  const changes = [
    () => shop.remove('src/api/users.ts'),
    () => shop.remove('src/hidden-plan.ts'),
    () => {
      shop.put('src/db.ts', CODE['src/db.ts']);
      shop.commit();
      shop.remove('src/db.ts');
    },
  ];
  for (const [at, change] of changes.entries()) {
    change();
    shop.commit();
    expect(await shop.names()).toEqual([at === 0 ? 'src/api/users.ts' : 'src/db.ts']);
    await check();
    expect(await shop.stale()).toEqual([]);
  }
});

test('a check of another form settles nothing, and stops nothing', () => {
  for (const checks of [null, 'x', [1], { a: null }, { 'a b': { settles: 3 } }])
    expect(checksOf([{ resolutions: [], deltas: [], checks }], TEXT, 'src/db.ts')).toEqual([]);
});

test('a check of a public entry that a private one resembles leaves nothing of that one in the public scope', async () => {
  const shop = await Shop.open();
  const { id } = await shop.learn('Use yarn to install the dependencies of this project', { public: true });
  const newer = await shop.learn('Use pnpm to install the dependencies of this project');
  expect(await shop.shown()).toEqual([{ kind: 'similar', name: newer.id }]);
  const { commit } = await shop.run('mark', { id, status: 'active' });
  expect(await shop.shown()).toEqual([]);
  const shared = shop.git(['log', '-p'], join(shop.brainHome, 'models/public/vant'));
  for (const trace of ['pnpm', newer.id, hashOfName(newer.id)]) expect(shared).not.toContain(trace);
  await shop.run('undo', { commit });
  expect(await shop.shown()).toHaveLength(1);
});

test('a check holds through a rewording, a new last date, and a change of scope', async () => {
  const { shop, id: first, check } = await doubtedShop();
  shop.commit();
  await check();
  const text = 'The pool first began in src/db.ts';
  let id = first;
  for (const step of [
    () => shop.run('edit', { id, text }),
    () => shop.learn(text, { public: true, until: '30d' }),
    () => shop.run('unpublish', { id }),
  ]) {
    ({ id } = await step());
    expect([await shop.shown(), await shop.stale()]).toEqual([[], []]);
  }
});

test('a check holds through rewordings by hand and a publication, until the name goes anew', async () => {
  const shop = await Shop.open();
  const { id } = await shop.learn(TEXT);
  shop.remove('src/db.ts');
  shop.commit();
  await shop.run('mark', { id, status: 'active' });
  const file = join(shop.brainHome, 'models/private/vant/lessons.md');
  for (const words of ['began first', 'began first of all']) {
    shop.write(file, shop.read(file).replace(/began.* in src.db/, `${words} in src/db`));
    expect([await shop.stale(), await shop.shown()]).toEqual([[], []]);
    await shop.run('sleep', {});
  }
  await shop.run('publish', { file: 'lessons', entry: 'began first of all' });
  expect(await shop.stale()).toEqual([]);
  shop.remove('src/api/users.ts');
  expect(await shop.names()).toEqual(['src/api/users.ts']);
});

test('publishing takes along the check of a name, and not that of a similar private entry', async () => {
  const shop = await Shop.open();
  const { id } = await shop.learn('Use yarn to install the dependencies of src/db.ts');
  const newer = await shop.learn('Use pnpm to install the dependencies of db');
  shop.remove('src/db.ts');
  shop.commit();
  expect((await shop.run('mark', { id, status: 'active' })).checked[0].settled).toHaveLength(2);
  await shop.run('publish', { id });
  expect(await shop.stale()).toEqual([]);
  const shared = shop.git(['log', '-p'], join(shop.brainHome, 'models/public/vant'));
  expect(shared).toContain(hashOfName('src/db.ts'));
  expect(shared).not.toContain(hashOfName(newer.id));
});
