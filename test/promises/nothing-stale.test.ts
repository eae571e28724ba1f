import { expect, test } from 'vitest';
import { brainWith, codeOf, notes, refusal } from '../support/entries.js';

const VARIANTS = [['Use yarn.'], ['use yarn!'], ['"Use **yarn**"'], ['Use yarn', 'tooling']];

test.each(VARIANTS)(
  '%j is neither learned twice nor after a rejection, in the file %s',
  async (text, file = 'notes') => {
    const brain = await notes('- Use yarn\n');
    expect(await brain.learn(text, { file })).toMatchObject({ added: false, id: await brain.id('yarn') });
    await brain.reject('Use yarn', { reason: 'too slow' });
    expect(await refusal(brain.learn(text, { file }))).toMatchObject({
      code: 'ENTRY_RETIRED',
      message: expect.stringContaining('too slow'),
    });
    brain.fs.rmSync(brain.path('notes.md'));
    expect(await codeOf(brain.learn(text, { file }))).toBe('ENTRY_RETIRED');
  },
);

test.each([
  ['notes.md', '- Use yarn.\n'],
  ['tooling.md', '- 2027-01-01: Use yarn\n'],
])('a private entry that I rejected stays retired for me when it arrives in the public %s', async (path, content) => {
  const brain = await brainWith({ 'private/notes.md': '- Use yarn\n' });
  await brain.reject('Use yarn', { type: 'private' });
  brain.write(path, content);
  const id = await brain.id('yarn', { type: 'public' });
  expect([await brain.served(), (await brain.call('standing', { id })).status]).toEqual([[], 'rejected']);
  expect((await brain.call('mark', { id, status: 'active' })).entries).toHaveLength(2);
  expect(await brain.served()).toHaveLength(2);
});

test('a line that a person wrote in another file, and a task that was resolved there, stay served', async () => {
  const brain = await brainWith({
    'notes.md': '- Write tests\n- Ship\n',
    'other.md': '- Write tests\n- 2027-01-01: Ship\n',
  });
  await brain.reject('Write tests');
  await brain.resolve('Ship');
  expect(await brain.served()).toEqual(['Write tests', 'Ship']);
});

test('a rejection reaches a line that a person wrote, between files that are about no one subject', async () => {
  const line = '- Indent with tabs.\n';
  const files = ['CLAUDE', 'AGENTS', 'preferences', 'api/CLAUDE', 'makefiles'];
  const brain = await brainWith(Object.fromEntries(files.map((file) => [`${file}.md`, line])));
  const serving = async () => (await brain.call('entries')).map(({ file }) => file).sort();
  await brain.call('mark', { file: 'makefiles', entry: 'tabs', status: 'rejected' });
  expect(await serving()).toEqual(['AGENTS', 'CLAUDE', 'api/CLAUDE', 'preferences']);
  const { entries } = await brain.call('mark', { file: 'CLAUDE', entry: 'tabs', status: 'rejected' });
  expect(entries.map(({ file }) => file).sort()).toEqual(['AGENTS', 'CLAUDE', 'preferences']);
  expect(await serving()).toEqual(['api/CLAUDE']);
});

test('a mark that expires gives way to the one that it replaced, also after evict', async () => {
  const brain = await notes('- Use yarn\n');
  await brain.reject('Use yarn', { reason: 'too slow' });
  await brain.deprecate('Use yarn', { ttl: '2s' });
  expect(await brain.status('Use yarn')).toBe('deprecated');
  for (const evicted of [1, 0]) {
    expect(await brain.standing('Use yarn')).toMatchObject({
      status: 'rejected',
      resolution: { reason: 'too slow', expired: false },
    });
    expect(await brain.call('evict')).toHaveLength(evicted);
  }
  expect(brain.read('notes.md')).toContain('<!-- rejected');
});

test("a sync tool's copy of a file serves nothing that is retired, and a file with a like name does", async () => {
  const content = '- Use yarn\n- Use tea\n';
  const brain = await brainWith({ 'notes.md': content, 'notes 2.md': '- Use yarn\n- a\n- b\n' });
  await brain.resolve('Use yarn');
  brain.write('notes (conflicted copy 2027-01-02).md', content);
  expect(await brain.served({ file: 'notes (conflicted copy 2027-01-02)' })).toEqual(['Use tea']);
  expect(await brain.served({ file: 'notes 2' })).toEqual(['Use yarn', 'a', 'b']);
});

test.each(['make deploy', 'the staging database gets reset nightly', 'backups are weekly'])(
  '%j is meant for an entry, so it is refused with that entry and its id',
  async (words) => {
    const content = '- The staging database is reset every night\n  ```\n  make deploy\n  ```\n';
    const brain = await brainWith({ 'notes.md': content, 'other.md': '- Backups are weekly\n' });
    const id = await brain.id(words.includes('backups') ? 'Backups' : 'staging');
    expect(await refusal(brain.deprecate(words))).toMatchObject({
      code: 'ENTRY_NOT_FOUND',
      details: [expect.stringContaining(id)],
    });
    expect((await brain.ledger()).resolutions).toEqual([]);
  },
);

test.each([
  'Mock nothing.\n**Why:** it hid a bug.\n**How to apply:** use a real server.\n\nKeep this.\n',
  'Mock nothing.\n**Why:** it hid a bug.\n**How to apply:** use a real server.\nKeep this.\n',
  'Mock nothing.\n\n**Why:** it hid a bug.\n\n**How to apply:** use a real server.\n\nKeep this.\n',
  '- Mock nothing.\n\n**Why:** it hid a bug.\n\nKeep this.\n',
  'Mock nothing.\n\n**Why:** it hid a bug.\n\n**How to apply:**\n- use a real server\n\nKeep this.\n',
  '- Mock nothing.\n- **Why:** it hid a bug.\n- Keep this.\n',
])('the reason and the use of a rule go with it, in %j', async (content) => {
  const brain = await notes(content);
  await brain.reject('Mock nothing.');
  expect(await brain.served()).toEqual(['Keep this.']);
  expect((await brain.call('readActive', { name: 'notes' }))[0].content).not.toMatch(/bug|server/);
});

test.each([
  ['---\nstatus: superseded\n---\n# Use Mongo\n\nWe use Mongo.\n', false],
  ['---\nstatus: "superseded by ADR-7"\n---\n# Use Mongo\n\nWe use Mongo.\n', false],
  ['# Use Mongo\n\n## Status\n\nSuperseded by [7](7.md)\n\n## Decision\n\nWe use Mongo.\n', false],
  ['# Use Mongo\n\n* Status: deprecated\n\nWe use Mongo.\n', false],
  ['---\nstatus: accepted\n---\n# Use Mongo\n\nWe use Mongo.\n', true],
  ['# Log\n\n## Item\n\n**Status**: rejected\n\n## Next\n\nWe use Mongo.\n', true],
])('is the decision record %j current? %s', async (content, current) => {
  const brain = await notes(content);
  const answers = [
    (await brain.call('wake')).text.includes('We use Mongo'),
    (await brain.standing('We use Mongo')).active,
  ];
  expect([...answers, (await brain.call('search', { query: 'mongo' })).length > 0]).toEqual([
    current,
    current,
    current,
  ]);
});

test('a stamped file that is moved to the other scope by hand keeps its marks', async () => {
  const brain = await brainWith({ 'private/notes.md': '- Use yarn\n- Use tea\n' });
  await brain.resolve('Use yarn', { type: 'private' });
  brain.fs.renameSync(brain.path('private/notes.md'), brain.path('tooling.md'));
  expect(await brain.served()).toEqual(['Use tea']);
});

test('a mark holds when its stamp is deleted and the heading above it is renamed', async () => {
  const brain = await notes('## Tools\n\n- Use yarn\n');
  await brain.reject('Use yarn');
  brain.write('notes.md', '## Tooling\n\n- Use yarn\n');
  expect(await brain.call('search', { query: 'yarn' })).toEqual([]);
});

test('reopening a private entry leaves the public mark on the same fact', async () => {
  const brain = await brainWith({ 'notes.md': '- Use yarn\n', 'private/notes.md': '- Use yarn\n' });
  const [shared, own] = [await brain.id('yarn', { type: 'public' }), await brain.id('yarn', { type: 'private' })];
  await brain.call('mark', { id: shared, status: 'rejected' });
  expect((await refusal(brain.call('mark', { id: own, status: 'active' }))).code).toBe('ENTRY_NOT_MARKED');
  expect(await brain.served()).toEqual([]);
});

test('the stamp of a mark that has expired is not served', async () => {
  const brain = await notes('- Use yarn\n');
  await brain.reject('Use yarn', { ttl: 1 });
  await new Promise((done) => setTimeout(done, 5));
  expect(JSON.stringify(await brain.call('readActive', { name: 'notes' }))).toMatch(/^(?!.*rejected).*Use yarn/);
});
