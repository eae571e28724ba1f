import { expect, onTestFinished, test, vi } from 'vitest';
import { Shop } from '../support/doubts.js';
import { memoryBrain } from '../support/in-process.js';
import { Team } from '../support/team.js';

const FILES = { 'lessons.md': '- Use pnpm for every install\n- Deploy on Monday\n', 'goals.md': '- Ship it\n' };

/** What a call shows of its progress, where each look at the clock finds that a second has passed. */
async function shownBy(call) {
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  const lines = [];
  await call({ showProgress: (line) => lines.push(line) });
  clock.mockRestore();
  return lines.join('\n');
}

test.each([
  ['check', {}, 'reading lessons.md'],
  ['check', { fix: true }, 'mending lessons.md'],
  ['doctor', {}, 'checking lessons.md'],
  ['review', {}, 'comparing entries: 1 of 3'],
  ['log', {}, 'indexing the public history: 1 commit so far'],
  ['why', { file: 'goals', entry: 'Ship it' }, 'indexing the public history: reading lessons.md'],
  ['migrate', {}, 'looking for old stamps in lessons.md'],
])('a slow %s %j shows progress, and not among its notices', async (name, input, line) => {
  const brain = await memoryBrain(FILES);
  expect(await shownBy((door) => brain.call(name, input, door))).toContain(line);
  expect(brain.notices).toEqual([]);
});

test('so do a slow import, undo, merge and forget', async () => {
  const ann = new Team().home('ann');
  for (const [name, text] of Object.entries({ ...FILES, '../../../notes.md': '- Tea at four\n' }))
    ann.write(name, text);
  await ann.call('start');
  const shown = (name, input) => shownBy((door) => ann.call(name, input, door));
  expect(await shown('import', { path: 'notes.md' })).toContain('importing notes.md');
  expect(await shown('undo', { commit: 'HEAD' })).toContain('looking for later work on notes');
  await ann.call('learn', { file: 'goals', text: 'On the side', public: true }, { branch: 'side' });
  await ann.learn('On main');
  expect(await shown('branchMerge', { name: 'side' })).toContain('merging goals.md');
  expect(await shown('forget', { text: 'Monday' })).toContain('going through history: 0 of');
});

test('so does a slow look at the code', async () => {
  const shop = await Shop.open();
  await shop.learn('Call `closePool()` at the end');
  const shown = await shownBy((door) => shop.call(shop.dir, 'stale', {}, { ...shop.overrides(), ...door }));
  expect(shown).toContain('searching src/db.ts');
});

test('a quick call shows none', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const showProgress = vi.fn();
  await (await memoryBrain(FILES)).call('check', { fix: true }, { showProgress });
  expect(showProgress).not.toHaveBeenCalled();
});
