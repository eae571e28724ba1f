import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { keyOf } from '../../../src/model/document/key.js';
import { hashOfFact, isSameFact } from '../../../src/model/match/same-fact.js';
import { memoryBrain, refusal } from '../../support/in-process.js';
import { packAll } from '../../support/packs.js';

vi.mock('../../../src/pipeline/background-jobs.js');

const OTHERS = Object.fromEntries(
  Array.from({ length: 60 }, (_, n) => [`other-${n}.md`, `- 2026-01-01: Machine ${n} stands in the cellar\n`]),
);

async function packedBrain(files) {
  const session = await memoryBrain({ ...OTHERS, 'lessons.md': '- One lesson\n', ...files });
  await packAll(session);
  return session;
}

test.each([
  ['in other letter case and punctuation', '- The `queue` is **slow**, "very" slow.\n', 'the queue is slow very slow'],
  ['as a line of a paragraph', 'The cache is warm.\nThe queue is slow.\n', 'The queue is slow'],
  ['over several lines', '- The queue\n  - is slow\n', 'The queue\n- is slow'],
  ['in another script', '- 队列很慢。\n', '队列很慢'],
])('learn finds a fact that a packed file states %s', async (_, content, text) => {
  const session = await packedBrain({ 'notes.md': content });
  expect(await session.call('learn', { file: 'lessons', text })).toMatchObject({ added: false, file: 'notes' });
});

test('learn moves the last date of a packed entry, and refuses a fact that is retired beside one', async () => {
  const session = await packedBrain({
    'private/notes.md': '- The freeze is on [until 2027-02-01]\n- The gate is open\n',
    'notes.md': '- The gate is open\n',
  });
  const renewed = await session.call('learn', { file: 'lessons', text: 'The freeze is on', until: '2027-03-01' });
  expect(renewed).toMatchObject({ file: 'notes', was: 'The freeze is on [until 2027-02-01]' });

  await session.call('mark', { file: 'notes', entry: 'The gate is open', status: 'rejected', type: 'public' });
  await packAll(session);
  const refused = await refusal(session.call('learn', { file: 'lessons', text: 'The gate is open' }));
  expect(refused.code).toBe('ENTRY_RETIRED');
});

test('learn finds a fact that was typed into a file after it was packed', async () => {
  const session = await packedBrain({});
  session.write('other-7.md', '- The queue is slow\n');
  expect(await session.call('learn', { file: 'lessons', text: 'The queue is slow' })).toMatchObject({
    file: 'other-7',
  });
});

test('a mark in a brain of many files names the repeats that it retires', async () => {
  const repeated = '- 2026-01-01: The queue is slow\n';
  const session = await packedBrain({ 'a.md': repeated, 'private/b.md': repeated });
  const { entries } = await session.call('mark', { file: 'a', entry: 'queue is', status: 'rejected' });
  expect(entries.map(({ file, source }) => `${source} ${file}`)).toEqual(['public a', 'private b']);
});

test('learn and mark open no settled file that lacks their fact', async ({ onTestFinished }) => {
  const session = await packedBrain({});
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  await session.call('search', { query: 'cellar' });
  const { fs } = session;
  // A new object stands for a new process, which has no file in memory.
  const fresh = { ...fs, openSync: vi.fn(fs.openSync) };
  await session.call('learn', { file: 'lessons', text: 'The queue is slow', public: true }, { fs: fresh });
  await session.call('mark', { file: 'lessons', entry: 'queue', status: 'rejected' }, { fs: fresh });
  const opened = fresh.openSync.mock.calls.map(([path]) => path);
  expect(opened).toContain(session.path('lessons.md'));
  expect(opened.filter((path) => path.includes('other-'))).toEqual([]);
});

test('texts that state one fact have one hash, whatever their last dates', () => {
  const piece = fc.constantFrom('a', 'B', ' ', ' ', '.', ', ', '"', "'", '!', '`', '**', '。', '、', '- ', '[', ']');
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => `x${pieces.join('')}`);
  const hashOf = (one) => hashOfFact(keyOf(one));
  let same = 0;
  const property = fc.property(text, text, (a, b) => {
    if (!isSameFact(a, b)) return;
    same++;
    expect(hashOf(a)).toBe(hashOf(b));
    expect(hashOf(`${a} [until 2027-03-01]`)).toBe(hashOf(b));
  });
  fc.assert(property, { seed: 16, numRuns: 5000 });
  expect(same).toBeGreaterThan(100);
});
