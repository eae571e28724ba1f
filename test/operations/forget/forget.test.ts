import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectGone, expectSound, holders, textsOf } from '../../support/forget.js';
import { refusal } from '../../support/in-process.js';
import { SECRET, Team } from '../../support/team.js';
import { startedWorld } from '../../support/world.js';

async function alone(files = { 'lessons.md': '# Lessons\n\n- one\n- two\n' }) {
  const team = new Team();
  const ann = team.home('ann');
  for (const [name, text] of Object.entries(files)) ann.write(name, text);
  await ann.call('start');
  return { ann, world: team.world };
}

describe('forget --text', () => {
  test('shows what would go, and changes nothing without --yes', async () => {
    const { ann, world } = await alone();
    const { id } = await ann.learn('Bill Zyxel Corp monthly.');
    const state = () => [ann.git('for-each-ref'), ann.git('count-objects'), ann.read('lessons.md')];
    const before = state();
    const preview = await ann.call('forget', { text: 'zyxel corp' });
    expect(preview).toMatchObject({ done: false, next: [] });
    expect(preview.scopes).toMatchObject([
      { scope: 'public', commits: 1, files: ['lessons.md'], refs: ['refs/heads/main'], pushed: false },
    ]);
    expect(preview.scopes[0].entries).toMatchObject([{ id, becomes: '2027-01-02: Bill (forgotten) monthly.' }]);
    expect(state()).toEqual(before);
    expect((await ann.call('forget', { text: 'zyxel corp', yes: true })).scopes).toEqual(preview.scopes);
    expectGone(world, [ann.home], /zyxel/i);
  });

  test('leaves longer words whole and names them, and a mark stays on an entry that had emphasis', async () => {
    const { ann, world } = await alone();
    const { id } = await ann.learn('**Meta** Ads owns the metadata');
    await ann.call('mark', { id, status: 'resolved' });
    await ann.call('remove', { id: (await ann.learn('Ask at metaadsteam.example')).id });
    const { kept } = await ann.call('forget', { text: 'Meta Ads', yes: true });
    expect(kept).toEqual([expect.stringMatching(/longer words.*: metaadsteam$/)]);
    expect(await ann.call('forget', { text: 'Meta', yes: true })).toMatchObject({ scopes: [] });
    expect(await textsOf(ann, { all: true })).toContain('**(forgotten)** (forgotten) owns the metadata');
    await expectSound(world, ann);
  });

  test('takes every spelling out of every place, and keeps all else', async () => {
    const { ann, world } = await alone({
      'lessons.md': '# Lessons\n\n- one\n- We met ZYXEL\r\n  Müller today\n\n## Zyxel Müller\n\n- old terms\n',
      'clients/zyxel-müller/Zyxel_Müller.md': '- pays late\n- likes mail\n',
      'data.json': '{ "client": "say \\"Zyxel\\nM\\u00fcller\\"", "n": 1 }\n',
      'data.yaml': 'client: Zyxel Mu\u0308ller\nsite: zyxelmüller.example\n',
      '.gitignore': 'scratch.txt\n',
    });
    const long = await ann.learn(`${'word '.repeat(15)}by Zyxel Müller, and more words after it`);
    expect(ann.git('log', '-1', '--format=%s')).toMatch(/Zyxel…$/);
    await ann.call('mark', { id: long.id, status: 'rejected', reason: 'Zyxel Müller said "no"' });
    await ann.call('mark', {
      file: 'lessons',
      entry: 'Zyxel Müller',
      line: ann.read('lessons.md').split('\n').indexOf('## Zyxel Müller') + 1,
      status: 'resolved',
    });
    await ann.mark('pays late', 'resolved', 'clients/zyxel-müller/Zyxel_Müller');
    await ann.call('learn', { file: 'lessons', text: 'Ask **Zyxel** Müller', replaces: 'one', public: true });
    const edited = await ann.learn('Invoices go to Zyxel Müller');
    await ann.call('mark', { id: edited.id, status: 'resolved' });
    const corrected = await ann.call('edit', { id: edited.id, text: 'Invoices go to the client' });
    await ann.call('learn', { file: 'notes', text: 'Privately, Zyxel Müller is slow' });
    const undone = await ann.learn('a slip');
    await ann.call('undo', { commit: undone.commit });
    ann.git('tag', '-a', 'v1', '-m', 'for Zyxel Müller');
    ann.git('branch', 'side');
    ann.git('commit', '--allow-empty', '-m', 'dropped: Zyxel Müller');
    ann.git('reset', '--hard', 'HEAD~1');
    ann.git('gc', '--quiet');
    ann.write('data.yaml', 'client: Zyxel Müller\nstashed: true\n');
    ann.git('stash', 'push', '-m', 'about Zyxel Müller');
    ann.write('draft.md', '- staged for Zyxel Müller\n');
    ann.git('add', 'draft.md');
    ann.write('draft.md', '- saved for Zyxel Müller\n');
    ann.write('scratch.txt', 'ignored Zyxel Müller\n');
    world.exec('git', ['hash-object', '-w', '--stdin'], { cwd: ann.dir, input: 'dangling Zyxel Müller' });
    await ann.call('search', { query: 'Zyxel' });
    const story = (await ann.call('why', { id: corrected.id })).events.map(({ type, agent, date }) => ({
      type,
      agent,
      date,
    }));
    const people = () => ann.git('log', '--all', '--format=%an %ae %ad %cn %ce %cd');
    const [peopleBefore, statuses] = [people(), (await ann.call('entries', { all: true })).map(({ status }) => status)];
    const marks = JSON.parse(ann.read('.resolution.json')).resolutions;
    const hashes = [
      ...marks.filter(({ entry }) => entry !== 'one').map(({ id }) => id),
      long.id,
      long.commit,
      edited.id,
    ];

    await ann.call('forget', { text: 'Zyxel Müller', yes: true });

    expectGone(world, [ann.home], /zyxel|m(ü|u\u0308|\\u00fc)ller/i);
    expectGone(world, [ann.dir], new RegExp(hashes.join('|')));
    expect(people()).toBe(peopleBefore);
    expect((await ann.call('entries', { all: true })).map(({ status }) => status)).toEqual(statuses);
    expect((await ann.call('why', { id: corrected.id })).events).toMatchObject(story);
    expect(JSON.parse(ann.read('data.json'))).toEqual({ client: 'say "(forgotten)"', n: 1 });
    expect(ann.git('show', ':draft.md')).toBe('- staged for (forgotten)');
    expect([ann.read('draft.md'), ann.read('scratch.txt')]).toEqual([
      '- saved for (forgotten)\n',
      'ignored (forgotten)\n',
    ]);
    expect(ann.git('show', 'stash:data.yaml')).toBe('client: (forgotten)\nstashed: true');
    expect(ann.git('rev-parse', 'v1^{}', 'side')).toBe(`${ann.tip()}\n${ann.tip()}`);
    const [undo, slip] = await ann.call('log', { type: 'public' });
    expect(undo.undoes).toEqual([slip.commit]);
    ann.git('rm', '-qf', 'draft.md');
    await ann.call('undo', { commit: 'HEAD' });
    expect(await textsOf(ann)).toContain('a slip');
    await expectSound(world, ann);
  });

  test('takes out an entry that says nothing else, and finds a short name only as a word', async () => {
    const { ann } = await alone({ 'lessons.md': '- SAP\n- ask sap\n- it will disappear\n' });
    await ann.call('forget', { text: 'SAP', yes: true });
    expect(ann.read('lessons.md')).toBe('- ask (forgotten)\n- it will disappear\n');
  });

  test.each(['Müller & Söhne', 'M%C3%BCller%20%26%20S%C3%B6hne'])('finds %s in a URL too', async (text) => {
    const urls = ['M%C3%BCller%20%26%20S%C3%B6hne', 'm%c3%9cller+s%c3%b6hne', 'Mu%CC%88ller%2FSo%CC%88hne'];
    const file = (names) => names.map((name, at) => `- see https://example.com/${name}/${at}\n`).join('');
    const { ann } = await alone({ 'lessons.md': file([...urls, 'Müller-Söhne']) });
    await ann.call('forget', { text, yes: true });
    expect(ann.read('lessons.md')).toBe(file(Array(4).fill('(forgotten)')));
  });

  test('names an author who stays once, and not for each scope', async () => {
    const { ann } = await alone();
    await ann.learn('ask ann');
    await ann.call('learn', { file: 'notes', text: 'ann knows' });
    const { kept } = await ann.call('forget', { text: 'ann' });
    expect(kept.length).toBeGreaterThan(0);
    expect(kept).toEqual([...new Set(kept)]);
  });

  test('destroys a text that only unreachable objects hold', async () => {
    const { ann, world } = await alone();
    world.exec('git', ['hash-object', '-w', '--stdin'], { cwd: ann.dir, input: 'Zyxel' });
    const tip = ann.tip();
    expect((await ann.call('forget', { text: 'Zyxel', yes: true })).scopes).toMatchObject([{ unreachable: 1 }]);
    expectGone(world, [ann.home], /zyxel/i);
    expect(ann.tip()).toBe(tip);
  });

  test('leaves what was reviewed as reviewed', async () => {
    const { ann, world } = await alone();
    const { commit } = await ann.learn('Zyxel pays');
    await ann.call('learn', { file: 'notes', text: 'ask Zyxel about tea' });
    await ann.call('review', { done: true });
    await ann.learn('a new one');
    await ann.call('forget', { text: 'Zyxel', yes: true });
    const review = JSON.stringify(await ann.call('review'));
    expect([review.includes('a new one'), review.includes('(forgotten)')]).toEqual([true, false]);
    expectGone(world, [ann.dir], new RegExp(commit));
  });

  test('says where the text stays', async () => {
    const { ann } = await alone({ 'lessons.md': '- Zyxel pays\n' });
    ann.git('branch', 'zyxel-deal');
    expect((await ann.call('forget', { text: 'Zyxel' })).kept).toEqual([
      expect.stringContaining('refs/heads/zyxel-deal'),
    ]);
  });
});

describe('forget ID', () => {
  test('takes out the entry in all its wordings, with its marks, and no other entry', async () => {
    const { ann, world } = await alone();
    const first = await ann.learn('Quokka keys live in the attic');
    const other = await ann.learn('Run the tests before a push');
    const { id } = await ann.call('edit', { id: first.id, text: 'Wombat vault opens on Fridays' });
    await ann.call('mark', { file: 'lessons', entry: 'Wombat vault', status: 'resolved' });
    await ann.call('reopen', { id });
    await ann.call('mark', {
      file: 'lessons',
      entry: 'one',
      status: 'deprecated',
      by: id,
      reason: 'see: Wombat vault opens on Fridays',
    });
    await ann.call('mark', { file: 'lessons', entry: 'vault opens', status: 'rejected' });
    await ann.call('learn', { file: 'copies', text: 'Something else' });
    const moved = await ann.call('move', { id, file: 'archive' });
    const short = await ann.learn('Run the tests');

    const result = await ann.call('forget', { id: [moved.id, short.id], yes: true });

    expect(result.wordings).toEqual(
      expect.arrayContaining(['Quokka keys live in the attic', 'Wombat vault opens on Fridays']),
    );
    expect(result.kept).toEqual([expect.stringContaining(other.id)]);
    expectGone(world, [ann.home], /quokka|wombat|vault|attic/i);
    expect(await textsOf(ann, { file: 'lessons' })).toEqual(['two', 'Run the tests before a push']);
    expect(JSON.parse(ann.read('.resolution.json')).resolutions).toMatchObject([
      { entry: 'one', status: 'deprecated' },
    ]);
    expect((await ann.call('why', { id: other.id })).events).toMatchObject([{ type: 'added', agent: 'ann' }]);
    expect(ann.git('log', '--format=%s')).toContain('learn lessons: Run the tests before a push');
    await expectSound(world, ann);
  });

  test('takes the id of an entry that was removed, and of a wording that was corrected', async () => {
    const { ann, world } = await alone();
    const [removed, corrected] = [await ann.learn('Quokka'), await ann.learn('Call Wombat about it')];
    await ann.call('remove', { id: removed.id });
    const { id } = await ann.call('edit', { id: corrected.id, text: 'Call the client about it' });
    await ann.call('forget', { id: [removed.id, corrected.id], yes: true });
    expectGone(world, [ann.home], /quokka|wombat/i);
    expect(await ann.call('why', { id })).toMatchObject({ status: 'active', events: [{ type: 'added' }] });
    await expectSound(world, ann);
  });

  test('takes an entry with a secret, which history tells of only with that hidden', async () => {
    const { ann, world } = await alone();
    ann.write('lessons.md', `- one\n- the token is ${SECRET} for now\n`);
    ann.git('commit', '--no-verify', '-qam', 'by hand');
    const { id } = (await ann.call('entries', { file: 'lessons' }))[1];
    await ann.call('remove', { id });
    expect(JSON.stringify(await ann.call('forget', { id, yes: true }))).not.toContain(SECRET);
    expectGone(world, [ann.home], new RegExp(`${SECRET}|for now`));
  });

  test.each([
    ['a list', '- quokka first\n- wombat second'],
    ['code', 'Run quokka:\n\n```sh\nwombat --now\n```'],
    ['only code', '```sh\nquokka wombat\n```'],
    ['two paragraphs', 'Quokka "one" \\ here.\n\nWombat two.'],
    ['a long text', `${'quokka wombat 客户名称 '.repeat(800)}end`],
  ])('takes a marked entry that is %s, by its id or by its text', async (_, text) => {
    for (const by of ['id', 'text']) {
      const { ann, world } = await alone();
      const { id } = await ann.learn(text);
      await ann.call('mark', { id, status: 'rejected' });
      await ann.call('forget', { [by]: { id, text }[by], yes: true });
      expectGone(world, [ann.home], /quokka|wombat/i);
      expect(await textsOf(ann)).toEqual(['one', 'two']);
      await expectSound(world, ann);
    }
  });

  test('takes one item out of the subject of the commit that brought its list', async () => {
    const { ann, world } = await alone();
    await ann.learn('Clients:\n- Quokka Ltd\n- others');
    await ann.call('forget', { id: (await ann.call('why', { file: 'lessons', entry: 'Quokka Ltd' })).id, yes: true });
    expectGone(world, [ann.home], /quokka/i);
    expect(ann.git('log', '-1', '--format=%s')).toBe('learn lessons: Clients: - (forgotten) - others');
  });

  test('takes the hash by which an import knows the entry', async () => {
    const { ann, world } = await alone();
    world.write(join(ann.home, 'NOTES.md'), '- Quokka pays late\n- tea at four\n');
    await ann.call('import', { path: 'NOTES.md' });
    const hashes = () => ann.read('private/.vant-imports.txt').trim().split('\n')[1].split(' ').slice(2);
    const [first, second] = hashes();
    await ann.call('forget', { text: 'Quokka', yes: true });
    expect(hashes()).toEqual([second]);
    expectGone(world, [join(ann.home, 'models')], new RegExp(`Quokka|${first}`));
  });

  test.each([
    '[until 2099-03-01 15:00 UTC]',
    '[until 2099-03-01T15:00:00Z]',
    '**[Until 1 March 2099]**',
    '[until 2098-01-01] [until 2099-03-01]',
  ])('takes an entry that ends in %s, and its copy that has no date', async (until) => {
    const { ann, world } = await alone({ 'a.md': `- Quokka pays late ${until}\n`, 'b.md': '- Quokka pays late\n' });
    await ann.call('forget', { id: (await ann.call('entries', { file: 'a' }))[0].id, yes: true });
    expectGone(world, [ann.home], /quokka/i);
  });

  test('leaves a mark on a heading that still holds something', async () => {
    const { ann } = await alone({
      'a.md': '## Quux\n\n- shared line\n- holder\n\n## Other\n\n- shared line\n',
      'b.md': '## Quux\n\n- holder\n  - more\n',
    });
    const { id } = await ann.call('why', { file: 'a', entry: 'Quux' });
    await ann.call('mark', { id, status: 'deprecated' });
    await ann.call('forget', { id, yes: true });
    expect(await textsOf(ann, { file: 'a' })).toEqual(['Other', 'shared line']);
  });

  test('leaves another entry that began with the same words', async () => {
    const { ann, world } = await alone();
    const first = await ann.learn('Run the tests');
    const grown = await ann.call('edit', { id: first.id, text: 'Run the tests before a push' });
    const { id } = await ann.call('learn', { file: 'goals', text: 'Run the tests', public: true });
    expect((await ann.call('forget', { id, yes: true })).kept).toEqual([expect.stringContaining(grown.id)]);
    expect(await textsOf(ann)).toEqual(['one', 'two', 'Run the tests before a push']);
    await expectSound(world, ann);
  });

  test('leaves the same words under another heading, with their mark', async () => {
    const section = (name) =>
      `## ${name}\n\n\`\`\`sh\nmake bill\n\`\`\`\n\n- Pays by invoice.\n- Likes tea.\n\n**Date**: 2026-03-31\n`;
    const { ann, world } = await alone({
      'clients.md': `# Clients\n\n${section('Quibble Ltd')}\n${section('Wombat Inc')}`,
      'rules.md': '- Pays by invoice.\n',
    });
    const listed = () => ann.call('entries', { all: true });
    for (const { id, entry } of await listed()) {
      if (entry === 'Likes tea.') await ann.call('mark', { id, status: 'resolved' });
    }
    const isQuibble = ({ entry, headings }) => [entry, ...headings].includes('Quibble Ltd');
    const staying = (await listed()).filter((one) => !isQuibble(one));
    const { id } = await ann.call('why', { file: 'clients', entry: 'Quibble Ltd' });

    const { kept } = await ann.call('forget', { id, yes: true });

    const brief = ({ id, entry, status }) => [id, entry, status];
    expect((await listed()).map(brief)).toEqual(staying.map(brief));
    expect(kept).toHaveLength(5);
    expect(JSON.parse(ann.read('.resolution.json')).resolutions).toMatchObject([{ under: 'Wombat Inc' }]);
    expectGone(world, [ann.home], /quibble/i);
    await expectSound(world, ann);
  });

  test('takes what a heading holds, and leaves the heading of another section', async () => {
    const { ann } = await alone({
      'a.md': '# A\n\n## Notes\n\n- quokka\n  - wombat\n\n## Quux\n\n- zebra\n',
      'b.md': '# B\n\n## Notes\n\n- stays\n',
    });
    const idOf = async (entry) => (await ann.call('why', { file: 'a', entry })).id;
    const { kept } = await ann.call('forget', { id: [await idOf('Notes'), await idOf('Quux')], yes: true });
    expect([ann.read('a.md').trim(), ann.read('b.md')]).toEqual(['# A\n\n## Notes', '# B\n\n## Notes\n\n- stays\n']);
    expect(kept).toEqual([expect.stringContaining('"Notes" stays')]);
  });
});

describe('a forget is refused, with nothing changed', () => {
  test.each([
    [{}, 'INVALID_INPUT'],
    [{ text: 'one', id: 'k7m2xqptd' }, 'INVALID_INPUT'],
    [{ text: '--' }, 'INVALID_INPUT'],
    [{ text: 'resolved' }, 'INVALID_INPUT'],
    [{ id: 'k7m2xqptd' }, 'ENTRY_NOT_FOUND'],
  ])('for %j', async (input, code) => {
    const { ann } = await alone();
    expect(await refusal(ann.call('forget', { ...input, yes: true }))).toMatchObject({ code });
  });

  test('without git, and where a linked worktree needs the old commits', async () => {
    const { ann, world } = await alone({ 'lessons.md': '- Zyxel\n' });
    const input = { text: 'Zyxel', yes: true };
    expect(await refusal(ann.call('forget', input, { env: { PATH: world.root } }))).toMatchObject({
      code: 'GIT_NOT_FOUND',
    });
    ann.git('worktree', 'add', '-q', join(world.root, 'linked'));
    expect(await refusal(ann.call('forget', input))).toMatchObject({ code: 'REPOSITORY_UNSUPPORTED' });
    expect(ann.read('lessons.md')).toBe('- Zyxel\n');
    await expectSound(world, ann);
  });
});

test('the command reaches personal memory and the other brains, and loses no write that comes meanwhile', async () => {
  const world = startedWorld();
  world.ok(['learn', 'lessons', 'Zyxel pays late', '--public']);
  world.ok(['learn', 'preferences', 'I dislike Zyxel', '--personal']);
  world.ok(['brain', 'push', 'other']);
  world.ok(['learn', 'lessons', 'Zyxel again']);
  world.ok(['brain', 'pop']);
  const elsewhere = { cwd: join(world.root, 'elsewhere') };
  fs.mkdirSync(elsewhere.cwd);
  world.exec('git', ['init', '-q'], elsewhere);
  world.ok(['start'], elsewhere);
  for (const where of [{}, elsewhere]) expect(world.ok(['wake'], where)).toContain('I dislike Zyxel');
  expect(world.ok(['forget', '--text', 'Zyxel'])).toContain('add --yes');
  expect(holders(world, world.root, /zyxel/i)).not.toEqual([]);
  const facts = ['alpha', 'beta', 'gamma', 'delta'];
  const runs = await Promise.all([
    world.vantAsync(['forget', '--text', 'Zyxel', '--yes']),
    ...facts.map((fact) => world.vantAsync(['learn', 'lessons', fact, '--public'])),
  ]);
  expect(runs.map(({ status, stderr }) => status && stderr)).toEqual([0, 0, 0, 0, 0]);
  expect(runs[0].stdout).toContain('forgot in the personal scope');
  expectGone(world, [world.root], /zyxel/i);
  for (const fact of facts) expect(fs.readFileSync(join(world.public, 'lessons.md'), 'utf8')).toContain(fact);
  world.expectClean();
});
