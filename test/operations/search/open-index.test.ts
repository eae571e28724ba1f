import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { cardOf } from '../../../src/home/index/brain-index.js';
import { segmentOf } from '../../../src/home/index/page-segments.js';
import { isIndexed } from '../../../src/home/index/survey.js';
import { allPages } from '../../../src/home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../../src/home/view.js';
import { Pack } from '../../../src/model/search/pack.js';
import { rank } from '../../../src/model/search/rank.js';
import { openIndex } from '../../../src/operations/search/open-index.js';
import { inBackground } from '../../../src/pipeline/background-jobs.js';
import { memoryBrain } from '../../support/in-process.js';
import { opened, packAll } from '../../support/packs.js';

vi.mock('../../../src/pipeline/background-jobs.js');

const packedPaths = (index) => index.files.flatMap(({ segment, file }) => (segment instanceof Pack ? file.path : []));

const FACTS = ['The cache is warm', 'The queue is slow', 'The queue cache is shared', 'Deploys need a review'];
const dated = (facts) => facts.map((fact) => `- 2026-01-01: ${fact}\n`).join('');
const FILES = {
  'a.md': `## Top\n\n${dated(FACTS)}\nThe first line of a cache.\nThe second line of a queue.\n`,
  'b.md': dated(FACTS.slice(1)),
  'c.txt': FACTS.join('\n'),
  'private/a.md': dated(FACTS.slice(0, 2)),
  'private/d.md': `${dated(FACTS.slice(2))}- The freeze is on [until 2027-01-03]\n`,
};
const NAMES = Object.keys(FILES);

const pick = (items, n) => items[n % items.length];
const STEPS = {
  mark: (session, { id }, n) =>
    session.call('mark', {
      ...{ id, status: pick(['resolved', 'deprecated', 'rejected', 'active'], n), reason: `reason ${n}` },
      ...(n % 3 === 0 && n % 4 !== 3 && { ttl: '1h' }),
    }),
  reject: (session, _, n) => session.call('mark', { file: 'b', entry: `A queue idea ${n}`, status: 'rejected' }),
  learn: (session, _, n) =>
    session.call('learn', { file: pick(['a', 'b', 'e'], n), text: pick(FACTS, n), public: n % 2 === 0 }),
  moveByHand(session, _, n) {
    const [from, to] = [pick(NAMES, n), pick(NAMES, n >> 3)];
    const lines = session.read(from).split('\n');
    const moved = lines.splice(
      Math.max(
        0,
        lines.findIndex((line) => line.includes('<!--')),
      ),
      1,
    );
    session.write(from, lines.join('\n'));
    session.write(to, `${session.read(to)}\n${moved}\n`);
  },
  wait(session, _, n) {
    session.now += (n % 2 ? 2 : 40) * 3_600_000;
  },
  pack: (session) => packAll(session),
};

test('whatever changes after packing, the index gives what the files and marks say', async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS), 'mark', 'pack'), fc.nat(999), fc.nat(999));
  let answeredFromPacks = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 9 }), async (steps) => {
    const session = await memoryBrain(FILES);
    await packAll(session);
    for (const [name, which, n] of steps) {
      const entry = pick(await session.call('entries', { all: true }), which);
      await Promise.resolve(STEPS[name](session, entry, n)).catch((error) => expect(error.code).toBeDefined());

      const brain = opened(session);
      const index = await openIndex(brain);
      const pages = allPages(brain, await viewsOf(brain, ALL_ITEMS)).filter(({ document }) => isIndexed(document.path));
      const parts = pages.map((page) => segmentOf(brain, page)).map((segment) => ({ segment, files: segment.files }));
      for (const retired of [undefined, 'all', 'rejected']) {
        const hitsIn = (some) => rank(some, 'cache queue review freeze', { limit: 99, retired });
        const got = await Promise.all(hitsIn(index.parts).map(async (hit) => [await index.wholeCard(hit), hit.score]));
        expect(got).toEqual(hitsIn(parts).map((hit) => [cardOf(hit), hit.score]));
        for (const [{ id }] of got) expect(cardOf(index.withId(id)).id).toBe(id);
      }
      answeredFromPacks += packedPaths(index).length;
    }
  });
  await fc.assert(property, { seed: 13, numRuns: 15 * Number(process.env.VANT_TEST_SCALE ?? 1) });
  expect(answeredFromPacks).toBeGreaterThan(100);
});

const large = (name, count) => dated(Array.from({ length: count }, (_, n) => `Fact ${n} of ${name} is about a queue`));
const filesIn = ({ fs }, dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => `${dir}/${name}`)
    .filter((path) => fs.statSync(path).isFile());
const cacheOf = (session, scope = '') => session.path(`${scope}.git/vant`);

test('a search packs a large brain, and a change leaves only its own file loose', async () => {
  const session = await memoryBrain({ 'a.md': large('a', 1000), 'b.md': large('b', 100) });
  await session.call('search', { query: 'queue' });
  expect(packedPaths(await openIndex(opened(session)))).toEqual(['a.md', 'b.md']);
  await session.call('mark', { file: 'b', entry: 'Fact 7 of b', status: 'resolved' });
  expect(packedPaths(await openIndex(opened(session)))).toEqual(['a.md']);
  expect((await session.call('search', { query: 'fact 7' })).filter(({ entry }) => entry.includes(' 7 '))).toHaveLength(
    1,
  );
});

test('a caller that cannot wait leaves a large new file to the background', async () => {
  const session = await memoryBrain({ 'small.md': '- One fact\n' });
  session.write('large.md', large('large', 7000));
  const index = await openIndex(opened(session), { wait: false });
  expect([index.isComplete, index.files.map(({ file }) => file.path)]).toEqual([false, ['small.md']]);
  expect(inBackground).toHaveBeenCalledWith(expect.anything(), 'index-in-background');
});

test('a public pack holds no private words, and none of a file that is gone', async () => {
  const session = await memoryBrain({ 'a.md': dated(FACTS), 'private/a.md': dated(FACTS), 'zoo.md': '- An okapi\n' });
  const [{ id }] = await session.call('entries', { type: 'private' });
  await session.call('mark', { id, status: 'deprecated', reason: 'my own misgivings' });
  await packAll(session);
  const holding = (text) =>
    filesIn(session, cacheOf(session)).filter((path) => session.fs.readFileSync(path).includes(text));
  expect(holding('misgivings')).toEqual([]);
  expect(holding('okapi').join()).toContain('pack');
  session.fs.rmSync(session.path('zoo.md'));
  await session.call('files');
  expect(holding('okapi')).toEqual([]);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, -1)],
  ['zeros', (bytes) => Buffer.alloc(bytes.length)],
  ['empty', () => ''],
])('a pack that is %s is not used', async (_, damage) => {
  const session = await memoryBrain(FILES);
  await packAll(session);
  const before = await session.call('search', { query: 'queue' });
  for (const path of filesIn(session, `${cacheOf(session)}/whole`)) {
    const bytes = session.fs.readFileSync(path);
    session.fs.rmSync(path);
    session.fs.writeFileSync(path, damage(bytes));
  }
  expect(await session.call('search', { query: 'queue' })).toEqual(before);
});

test('a stored briefing is given only while files, marks and the clock leave it true', async () => {
  const session = await memoryBrain({
    'a.md': '- The gate is open\n- The sale is on\n',
    'private/b.md': '- I like tea\n',
  });
  const wake = async () => (await session.call('wake')).text;
  expect(await wake()).toContain('gate is open');
  expect(filesIn(session, cacheOf(session, 'private/')).join()).toContain('whole/briefing');
  session.write('a.md', '- The gate is shut\n- The sale is on\n');
  expect(await wake()).toContain('gate is shut');
  await session.call('mark', { file: 'a', entry: 'The sale is on', status: 'resolved', ttl: '1h' });
  expect(await wake()).not.toContain('sale');
  session.now += 2 * 3_600_000;
  expect(await wake()).toContain('sale');
});

/** Lets the files that were just written become old enough for their times to be trusted. */
function settle({ onTestFinished }) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
}

test('a search packs a tiny scope once its files have settled, and a hook leaves that to the background', async (run) => {
  const session = await memoryBrain({ 'a.md': large('a', 1000), 'private/b.md': '- I like tea\n' });
  await packAll(session);
  const publicPack = () => session.fs.statSync(`${cacheOf(session)}/whole/pack-public-private`).ino;
  const before = publicPack();
  session.write('private/b.md', '- I like coffee\n');
  expect(packedPaths(await openIndex(opened(session)))).toEqual(['a.md']);

  settle(run);
  vi.mocked(inBackground).mockClear();
  expect(packedPaths(await openIndex(opened(session), { wait: false }))).toEqual(['a.md']);
  expect(inBackground).toHaveBeenCalledOnce();
  expect(packedPaths(await openIndex(opened(session)))).toEqual(['a.md', 'b.md']);
  expect(publicPack()).toBe(before);
});

test('a text that has left a file leaves its stored terms too', async () => {
  const session = await memoryBrain({ 'a.md': `${large('a', 50)}- An okapi\n` });
  const terms = () =>
    filesIn(session, `${cacheOf(session)}/terms`).map((path) => session.fs.readFileSync(path, 'utf8'));
  await session.call('search', { query: 'queue' });
  expect(terms().join()).toContain('okapi');
  session.write('a.md', large('a', 50));
  expect(await session.call('search', { query: 'okapi' })).toEqual([]);
  expect(terms().join()).not.toContain('okapi');
});

test('a loose file gives the same hits however often it is asked', async () => {
  const session = await memoryBrain({ 'a.md': large('a', 200) });
  for (let n = 0; n < 200; n++) {
    const hits = await session.call('search', { query: String(n), all: true });
    expect(hits.map(({ entry }) => entry)).toContain(`Fact ${n} of a is about a queue`);
  }
});

test.each(['{}', '[]', '7', 'null'])('a cache whose files hold %s is passed over', async (content) => {
  const session = await memoryBrain({ 'a.md': large('a', 50) });
  const read = (fs) =>
    Promise.all([session.call('search', { query: 'queue' }, { fs }), session.call('wake', {}, { fs })]);
  const before = await read(session.fs);
  for (const scope of ['', 'private/']) {
    for (const path of filesIn(session, cacheOf(session, scope))) {
      session.fs.rmSync(path);
      session.fs.writeFileSync(path, content);
    }
  }
  expect(await read({ ...session.fs })).toEqual(before);
});

test('a stored briefing outlasts the day, unless a date in the brain is still to come', async () => {
  const session = await memoryBrain({ 'a.md': '- 2027-01-01: The gate is open\n' });
  const isComposedAfter = async (days) => {
    const stored = () => session.fs.readFileSync(`${cacheOf(session, 'private/')}/whole/briefing`, 'utf8');
    await session.call('wake');
    const before = stored();
    session.now += days * 86_400_000;
    await session.call('wake');
    return stored() !== before;
  };
  expect(await isComposedAfter(3)).toBe(false);
  session.write('2027-01-09.md', '- The gate is painted\n');
  expect([await isComposedAfter(0), await isComposedAfter(1), await isComposedAfter(3)]).toEqual([false, true, true]);
  expect(await isComposedAfter(3)).toBe(false);
});

test('the stored briefing keeps no line of a public file that is gone', async () => {
  const session = await memoryBrain({ 'a.md': '- The gate is open\n', 'zoo.md': '- An okapi\n' });
  const isKept = () =>
    filesIn(session, cacheOf(session, 'private/')).some((path) => session.fs.readFileSync(path).includes('okapi'));
  await session.call('wake');
  expect(isKept()).toBe(true);
  session.fs.rmSync(session.path('zoo.md'));
  await session.call('files');
  expect(isKept()).toBe(false);
});

test("an editor's swap file comes and goes, and the pack stays", async () => {
  const session = await memoryBrain({ 'a.md': '- The gate is open\n' });
  session.write('.a.md.swp', 'x');
  await packAll(session);
  session.fs.rmSync(session.path('.a.md.swp'));
  expect(packedPaths(await openIndex(opened(session)))).toEqual(['a.md']);
});
