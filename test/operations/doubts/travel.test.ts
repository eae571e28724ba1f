import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Shop } from '../../support/doubts.js';
import { ROOT } from '../../support/world.js';

/** The names that a teammate doubts, who has the public history and not the private one. */
async function doubtedByTeammate(shop, sync = {}) {
  const [url, clone] = [shop.at('brain.git'), shop.at('clone')];
  shop.git(['init', '-q', '--bare', url], shop.root);
  await shop.run('sync', { url, ...sync });
  shop.git(['clone', '-q', shop.dir, clone], shop.root);
  fs.cpSync(join(ROOT, 'models/template'), shop.at('no-program/models/template'), { recursive: true });
  const asTeammate = (name, input) => shop.call(clone, name, input, { ...shop.overrides(), home: shop.at('theirs') });
  await asTeammate('start', {});
  await asTeammate('sync', { url });
  return (await asTeammate('stale', {})).flatMap(({ doubts }) => doubts.map(({ name }) => name));
}

/** One entry whose file goes after it was learned, and one whose file had gone before. An hour then passes. */
async function learnedAroundRemovals(input) {
  const shop = await Shop.open();
  shop.remove('src/api/orders.ts');
  shop.commit();
  const ids = [];
  for (const text of ['The pool is in src/db.ts', 'Orders are in src/api/orders.ts'])
    ids.push((await shop.learn(text, input)).id);
  shop.remove('src/db.ts');
  shop.commit();
  const { overrides } = shop;
  shop.overrides = () => ({ ...overrides(), now: Date.now() + 3_600_000 });
  return { shop, ids };
}

test('a teammate has the doubts of an entry that was published after the code changed', async () => {
  const { shop, ids } = await learnedAroundRemovals({});
  shop.write(shop.at('notes.md'), '- 2099-01-01: Call `listOrders()` for the orders\n');
  await shop.run('import', { path: shop.at('notes.md') });
  await shop.run('publish', { file: 'notes', entry: 'for the orders' });
  for (const id of ids) await shop.run('publish', { id });
  expect((await shop.names()).sort()).toEqual(['listOrders', 'src/db.ts']);
  expect((await doubtedByTeammate(shop)).sort()).toEqual(['listOrders', 'src/db.ts']);
});

test('and of one whose commit was squashed', async () => {
  const { shop } = await learnedAroundRemovals({ public: true });
  await shop.run('remove', { id: (await shop.learn('Quokka keys are in src/db.ts', { public: true })).id });
  expect(await doubtedByTeammate(shop, { squash: true })).toEqual(['src/db.ts']);
  expect(shop.git(['log', '-p', '--all'], shop.at('brain.git'))).not.toContain('Quokka');
});
