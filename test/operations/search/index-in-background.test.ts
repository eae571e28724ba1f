import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startedWorld } from '../../support/world.js';

test('after a session in a large brain, the index and the next briefing are made ahead, with a relative --home too', async () => {
  const facts = Array.from(
    { length: 4000 },
    (_, n) => `- The queue number ${n} is drained by the worker of that number\n`,
  );
  const world = startedWorld({ 'queues.md': facts.join('') });
  world.ok(['--home', 'project', 'sleep', 'Half done.'], { cwd: world.root });
  const stored = (dir, name) => fs.existsSync(join(dir, '.git/vant/whole', name));
  await expect.poll(() => stored(world.private, 'briefing'), { timeout: 100_000 }).toBe(true);
  expect(stored(world.public, 'pack-public-private')).toBe(true);
  expect(world.ok(['search', 'queue 3217'])).toContain('number 3217');
});

test("personal memory is packed apart for each project, and follows that project's marks", async () => {
  const world = startedWorld();
  const other = join(world.root, 'other');
  fs.mkdirSync(other);
  world.ok(['start', '--here'], { cwd: other });
  const fact = 'The user likes tea';
  world.ok(['learn', 'preferences', fact]);
  world.ok(['learn', 'preferences', fact, '--personal']);
  world.ok(['resolution', 'reject', 'preferences', fact, '--private']);

  const packs = join(world.env.HOME, '.vant/personal/.git/vant/whole');
  const searchBoth = () => [world.home, other].map((cwd) => world.ok(['search', 'tea'], { cwd }).includes(fact));
  const packsAfterSearch = () => {
    expect(searchBoth()).toEqual([false, true]);
    return (fs.existsSync(packs) ? fs.readdirSync(packs) : []).filter((name) => name.startsWith('pack'));
  };
  await expect.poll(packsAfterSearch, { timeout: 100_000, interval: 1000 }).toHaveLength(2);
  expect(searchBoth()).toEqual([false, true]);
});
