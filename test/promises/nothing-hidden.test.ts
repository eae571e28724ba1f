import { expect, test } from 'vitest';
import { brainWith, codeOf, notes, refusal } from '../support/entries.js';

const PUBLIC = { public: true };

test('--replaces never picks a heading, and elsewhere words that fit a heading and an entry are ambiguous', async () => {
  const brain = await brainWith({ 'x.md': '' }, 'postgres');
  await brain.learn('Vacuum weekly');
  await brain.learn('We run Postgres 14');
  expect(await codeOf(brain.resolve('Postgres', { type: 'private' }))).toBe('ENTRY_AMBIGUOUS');
  await brain.learn('We run Postgres 16', { replaces: 'Postgres' });
  expect(await brain.served()).toEqual(['Postgres > Vacuum weekly', 'Postgres > We run Postgres 16']);

  await brain.learn('Back up daily', { under: 'Care' });
  expect(await codeOf(brain.learn('new', { replaces: 'Care' }))).toBe('ENTRY_NOT_FOUND');
  expect(await codeOf(brain.learn('new', { replaces: await brain.id('Care') }))).toBe('INVALID_INPUT');
  expect((await brain.resolve('# Postgres', { type: 'private' })).entries).toHaveLength(5);
});

test.each([
  '# Notes\n\n## Old Jenkins setup\n\n- agents\n',
  '## Old Jenkins setup\n\n### Agents\n\n- agents\n',
  '# First\n\n# Old Jenkins setup\n\n- agents\n',
])('a learned entry joins no section unasked, in %j', async (content) => {
  const brain = await notes(content);
  await brain.learn('Tea at four', PUBLIC);
  await brain.learn('Coffee at nine', PUBLIC);
  await brain.deprecate('Old Jenkins setup');
  expect((await brain.served()).map((text) => text.replace('Notes > ', ''))).toEqual(['Tea at four', 'Coffee at nine']);
  expect(brain.read('notes.md').match(/Learned since/g)).toHaveLength(1);
});

test.each([
  ['an item', '- the agents run on five old machines\n', '- Tea at four\n'],
  ['a line of a paragraph', 'the agents run on five old machines\n', 'Tea at four\n'],
  ['a subsection', '- the agents run on five old machines\n', '\n### Drinks\n\nTea at four\n'],
])('a mark on a heading covers what was there, and not %s that is added by hand', async (_, old, added) => {
  const brain = await notes(`# Notes\n\n## Jenkins\n\n${old}`);
  await brain.deprecate('Jenkins');
  brain.write('notes.md', brain.read('notes.md') + added);
  const doors = async () => [
    (await brain.served()).join(),
    (await brain.call('wake')).text,
    (await brain.call('readActive', { name: 'notes' }))[0].content,
    JSON.stringify(await brain.call('search', { query: 'tea agents jenkins' })),
  ];
  for (const text of await doors())
    expect([text.includes('Tea at four'), /agents|Jenkins/.test(text)]).toEqual([true, false]);

  // Mending a typo there brings nothing back.
  brain.edit('notes.md', 'five old', 'five very old');
  for (const text of await doors()) expect(text).not.toContain('agents');
});

test('a mark on a public heading leaves the private notes under the same heading', async () => {
  const brain = await brainWith({
    'notes.md': '## CI\n\n- theirs\n',
    'private/notes.md': '## CI\n\n- theirs\n- mine\n',
  });
  await brain.deprecate('## CI');
  expect(await brain.served()).toEqual(['CI > mine']);
});

const PEOPLE = '# Notes\n\n## Alice\n\n- likes tea\n- pets\n  - has a cat\n  - has a fish\n\n## Bob\n\n- likes tea\n';

test('a replacement keeps the place and the headings of the old entry', async () => {
  const brain = await notes(PEOPLE);
  await brain.learn('likes coffee', { replaces: 'likes tea', line: 5, ...PUBLIC });
  await brain.learn('has a dog', { replaces: 'a cat', ...PUBLIC });
  expect(await brain.served()).toEqual(
    ['Alice > likes coffee', 'Alice > pets', 'Alice > has a dog', 'Alice > has a fish', 'Bob > likes tea'].map(
      (text) => `Notes > ${text}`,
    ),
  );
  expect(brain.read('notes.md')).toMatch(/^ {2}- [\d-]+: has a dog$/m);
});

test('a published entry keeps its headings, and what holds it', async () => {
  const brain = await brainWith({
    'notes.md': '# Notes\n\n## Bob\n\n- likes tea\n',
    'private/notes.md': `${PEOPLE}\nNever:\n\n- shout\n`,
  });
  await brain.publish('likes tea', { line: 5 });
  expect((await brain.publish('a cat')).published).toBe('- pets\n  - has a cat');
  await brain.publish('shout');
  expect(brain.read('notes.md')).toBe(
    '# Notes\n\n## Bob\n\n- likes tea\n- Never:\n  - shout\n\n## Alice\n\n- likes tea\n- pets\n  - has a cat\n',
  );
});

test('the same words under another heading are another fact', async () => {
  const brain = await notes('## Alice\n\n- likes tea\n');
  await brain.reject('likes tea');
  await brain.learn('likes tea', { under: 'Bob' });
  await brain.learn('likes tea', { under: 'Cy', ...PUBLIC });
  expect(await brain.served()).toEqual(['Cy > likes tea', 'Notes > Bob > likes tea']);
});

test('code that differs in letter case is another fact', async () => {
  const brain = await notes('- Send userID\n');
  await brain.learn('Delete with `git branch -d`');
  expect((await brain.learn('Delete with `git branch -D`')).added).toBe(true);
  await brain.reject('Delete with `git branch -D`');
  await brain.learn('Send userId', { replaces: 'Send userID', ...PUBLIC });
  expect(await brain.served()).toEqual(['Send userId', 'Notes > Delete with `git branch -d`']);
  expect((await brain.learn('DELETE with `git branch -d`.')).added).toBe(false);
});

const SEPARATED = [
  ['facts parted by §', 'Uses vim\n§\nLives in Oslo\n§\nHas a cat\n'],
  ['bullets before a no-break space', '-\u00a0Uses vim\n-\u00a0Lives in Oslo\n-\u00a0Has a cat\n'],
  ['numbers before a no-break space', '1.\u00a0Uses vim\n2.\u00a0Lives in Oslo\n3.\u00a0Has a cat\n'],
  ['bullets indented with a tab', '## Me\n\t- Uses vim\n\t- Lives in Oslo\n\t- Has a cat\n'],
];

test.each(SEPARATED)('each of %s is an entry', async (_, content) => {
  const brain = await notes(content);
  await brain.resolve('Oslo');
  expect((await brain.served()).map((text) => text.replace('Me > ', ''))).toEqual(['Uses vim', 'Has a cat']);
});

test.each(SEPARATED)('a mark that format 1 set on all the %s at once still covers them', async (_, content) => {
  const text = content.replace('## Me\n', '').replaceAll('\t', '').trim();
  const record = { file: 'notes', entry: 'Oslo', status: 'resolved', id: 'a1b2c3', text };
  const brain = await brainWith({ 'notes.md': content, '.resolution.json': JSON.stringify({ resolutions: [record] }) });
  expect(await brain.served()).toEqual([]);
});

test('names that differ in a separator are one file, and a near name is pointed out', async () => {
  const brain = await brainWith({ 'lessons.md': '- one\n' });
  for (const file of ['site-roadmap', 'Site Roadmap', 'site_roadmap'])
    await brain.learn(`From ${file}`, { file, public: file === 'site_roadmap' });
  expect(await brain.call('files')).toEqual(['lessons', 'site-roadmap']);
  expect(await brain.learn('two', { file: 'lesson' })).toMatchObject({ file: 'lesson', nearFile: 'lessons' });
  expect((await refusal(brain.learn('three', { line: 3 }))).code).toBe('INVALID_INPUT');
});

test.each([
  ['- Use `branch -d`\n', '- Use `branch -D`\n'],
  ['## Alice\n\n- Use vim\n', '## Bob\n\n- Use vim\n'],
])('wake and search give both the public %j and the private %j', async (shared, own) => {
  const brain = await brainWith({ 'notes.md': shared, 'private/notes.md': own });
  expect((await brain.call('wake')).text.match(/Use /g)).toHaveLength(2);
  expect(await brain.call('search', { query: 'vim branch' })).toHaveLength(2);
});

test('a fact that is outdated in one file is still served from another', async () => {
  const brain = await brainWith({
    'api.md': '- 2027-01-01: Runs on Node 18\n',
    'web.md': '- 2027-01-01: Runs on Node 18\n',
  });
  await brain.learn('Runs on Node 22', { file: 'api', public: true, replaces: 'Runs on Node 18' });
  expect(await brain.call('search', { query: '18' })).toMatchObject([{ file: 'web', status: 'active' }]);
});

test.each([
  ['The limit is 5 Mb', 'The limit is 5 MB'],
  ['Override `__init__`', 'Override `init`'],
])('%j and %j are two facts', async (first, second) => {
  const brain = await brainWith({ 'notes.md': `- ${first}\n` });
  expect(await brain.learn(second)).toMatchObject({ added: true });
});

test('learning what another file says names that file', async () => {
  const brain = await brainWith({ 'api.md': '- Runs on Node 18\n' });
  expect(await brain.learn('Runs on Node 18', { file: 'web' })).toMatchObject({ file: 'api', inOtherFile: true });
});

test('a replacement keeps the pin', async () => {
  const brain = await brainWith({ 'private/notes.md': '- Use yarn <!-- pinned -->\n' });
  expect(await brain.learn('Use pnpm', { replaces: 'Use yarn' })).toMatchObject({ pinned: true });
});

test('a line that was added under a retired heading is not told as part of the section before', async () => {
  const brain = await brainWith({ 'notes.md': '## Never do\n\n- Force push\n\n## Old plan\n\n- Use yarn\n' });
  await brain.reject('## Old plan');
  brain.write('notes.md', `${brain.read('notes.md')}- Run the tests\n`);
  const told = /Force push.*\n+#+ Learned later\n+- Run the tests/;
  expect((await brain.call('wake')).text).toMatch(told);
  expect(JSON.stringify(await brain.call('readActive', { name: 'notes' })).replaceAll('\\n', '\n')).toMatch(told);
});

test('sessions that left no note do not push the last real one out of the briefing', async () => {
  const brain = await brainWith({ 'notes.md': '- a\n' });
  await brain.call('sleep', { note: 'The migration is half done' });
  for (let session = 0; session < 4; session++) await brain.call('sleep', {});
  const { text } = await brain.call('wake');
  expect([text.includes('half done'), text.match(/No note/g).length]).toEqual([true, 2]);
});
