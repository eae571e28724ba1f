import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectGone, expectSound, holders, textsOf } from '../../support/forget.js';
import { refusal } from '../../support/in-process.js';
import { SECRET, Team, TOKEN } from '../../support/team.js';
import { BIN, ROOT } from '../../support/world.js';

const NAME = /zyxel/i;
const FORGET = { text: 'Zyxel Corp', yes: true };

/** Ann has pushed the name, and Bob has it. */
async function shared(serve = false) {
  const team = new Team();
  const [url, env] = serve ? [(await team.serve()).url, { VANT_GIT_TOKEN: TOKEN }] : [team.remote, {}];
  const ann = await team.founder(undefined, url, env);
  const learned = await ann.learn('Bill Zyxel Corp monthly');
  await ann.learn('three');
  await ann.sync();
  const bob = await team.joiner('bob', url, env);
  const automatic = { env: { ...team.world.env, ...env, VANT_UNATTENDED: '1' } };
  return { team, world: team.world, ann, bob, learned, automatic };
}

async function expectInStep({ team, world }, members, texts) {
  for (const member of [...members, ...members]) await member.sync();
  expectGone(world, [team.remote, ...members.map(({ home }) => home)], NAME);
  for (const member of members) {
    expect((await textsOf(member)).sort()).toEqual(texts.toSorted());
    expect(member.tip()).toBe(team.remoteGit('rev-parse', 'main'));
    await expectSound(world, member);
  }
}

const USUAL = ['one', 'two', 'three', 'Bill (forgotten) monthly'];

describe('after a forget', () => {
  test('one sync on each side clears both clones and the remote, and keeps unpushed work', async () => {
    const it = await shared();
    const { team, world, ann, bob, learned } = it;
    await bob.learn('offline, about ZyxelCorp too');
    await bob.call('mark', { id: learned.id, status: 'resolved' });
    await bob.call('learn', { file: 'notes', text: 'mine alone: Quokka' });
    const privateTip = world.git(['rev-parse', 'HEAD'], bob.path('private/'));
    await ann.learn('unpushed');
    expect(await ann.call('forget', FORGET)).toMatchObject({ next: ['vant sync'], scopes: [{ pushed: true }] });
    expect(await ann.sync({ dryRun: true })).toMatchObject({ forgotten: { replaced: ['main'] } });
    expectGone(world, [ann.home], NAME);

    expect(await ann.sync()).toMatchObject({ forgotten: { replaced: ['main'] }, received: [] });
    expectGone(world, [ann.home, team.remote], new RegExp(`zyxel|${learned.id}|${learned.commit}`, 'i'));
    expect((await ann.call('doctor')).faults).toEqual([]);
    const { forgotten } = await bob.sync();
    expect(forgotten.destroyed.entries.map(({ entry }) => entry)).toContain('2027-01-02: Bill Zyxel Corp monthly');
    expectGone(world, [bob.home, team.remote], NAME);
    expect(world.git(['rev-parse', 'HEAD'], bob.path('private/'))).toBe(privateTip);
    await bob.call('remove', { id: (await bob.call('entries', { file: 'notes' }))[0].id });
    await expectInStep(it, [bob, ann], ['one', 'two', 'three', 'unpushed', 'offline, about (forgotten) too']);
  });

  test('a clone that spells the name with other accents comes to the same history', async () => {
    const it = await shared();
    await it.bob.learn('**Zyxél** Corp');
    await it.ann.call('forget', { text: 'Zÿxel Córp', yes: true });
    await expectInStep(it, [it.ann, it.bob], [...USUAL, '**(forgotten)** (forgotten)']);
  });

  test.each([
    ['a link', '[Quokka](https://example.com) Partners', '[(forgotten)](https://example.com) (forgotten)'],
    ['a tag', '<b>Quokka</b> Partners', '<b>(forgotten)</b> (forgotten)'],
    ['emphasis within a word', '*Q*uokka Partners', '*(forgotten)*(forgotten)'],
    ['no space', 'quokkapartners.example', '(forgotten).example'],
    ['soft hyphens', 'Quok\u00adka Part\u00adners', '(forgotten)'],
  ])('a clone erases the same words where the name first stood with %s in it', async (_, written, erased) => {
    const { team, world, ann, bob } = await shared();
    await ann.learn(`Ask ${written} first`);
    await ann.sync();
    await bob.sync();
    await bob.learn('A quokka is no client, but Quokka Partners is');
    await ann.call('forget', { text: 'Quokka Partners', yes: true });
    for (const member of [ann, bob, ann]) await member.sync();

    expectGone(world, [team.remote, ann.home, bob.home], /partners|ners first/i);
    for (const member of [ann, bob]) {
      expect(member.read('lessons.md')).toContain(`Ask ${erased} first`);
      expect(await textsOf(member)).toContain('A quokka is no client, but (forgotten) is');
    }
  });

  test("the work of whoever pushed since is taken in, and the remote's other branches and tags are replaced", async () => {
    const it = await shared();
    const { team, ann, bob } = it;
    await ann.call('forget', FORGET);
    await bob.learn('pushed since, for Zyxel Corp');
    await bob.sync();
    bob.git('tag', '-a', 'v1', '-m', 'one');
    bob.git('push', '-q', 'origin', 'v1', 'main:review');
    expect((await ann.sync()).forgotten.replaced).toEqual(['main', 'review', 'refs/tags/v1']);
    await expectInStep(it, [bob, ann], [...USUAL, 'pushed since, for (forgotten)']);
    expect(bob.git('rev-parse', 'v1')).toBe(team.remoteGit('rev-parse', 'v1'));
  });

  test('by id, a clone that saw only an earlier wording follows, as does one that saw none', async () => {
    const it = await shared();
    const { team, ann, bob } = it;
    const first = await ann.learn('Zyxel owes us money');
    await ann.sync();
    const cat = await team.joiner('cat');
    await cat.learn('by cat');
    const { id } = await ann.call('edit', { id: first.id, text: 'Zyxel has paid up now' });
    await ann.mark('Zyxel has');
    await ann.sync();
    await ann.call('forget', { id, yes: true });
    await ann.call('forget', FORGET);
    await expectInStep(it, [ann, bob, cat], [...USUAL, 'by cat']);
  });

  test('by id, every clone keeps the same words where they stand under another heading', async () => {
    const { team, ann, bob } = await shared();
    ann.write('people.md', '# People\n\n## Alice\n\n- Is on leave.\n- Leads QA.\n\n## Bea\n\n- Is on leave.\n');
    await ann.sync();
    await bob.sync();
    bob.write('more.md', '## Carl\n\n- Is on leave.\n');
    const { id } = await ann.call('why', { file: 'people', entry: 'Is on leave', line: 5 });
    await ann.call('forget', { id, yes: true });
    for (const member of [ann, bob, ann]) await member.sync();
    for (const member of [ann, bob]) {
      expect(member.read('people.md')).toBe('# People\n\n## Alice\n\n- Leads QA.\n\n## Bea\n\n- Is on leave.\n');
      expect(member.read('more.md')).toContain('- Is on leave.');
    }
    expect(team.objectsOf(team.remote)).not.toContain('## Alice\n\n- Is on leave.');
  });

  test.each([
    [
      'a last date, pushed',
      { operation: 'learn', input: { file: 'lessons', until: '7d', public: true }, more: '', pushes: true },
    ],
    ['more words, pushed', { operation: 'edit', more: ' Chase them.', pushes: true }],
    ['more words, unpushed', { operation: 'edit', more: ' Chase them.' }],
  ])('by id, the entry goes though a teammate gave it %s', async (_, { operation, input, more, pushes }) => {
    const it = await shared();
    const { ann, bob, learned } = it;
    await bob.call(operation, { ...(input ?? { id: learned.id }), text: `Bill Zyxel Corp monthly${more}` });
    if (pushes) await bob.sync();
    await ann.call('forget', { id: learned.id, yes: true });
    await expectInStep(it, [ann, bob], ['one', 'two', 'three']);
  });

  test('two people who forget at the same time both get their way', async () => {
    const it = await shared();
    const { ann, bob } = it;
    await bob.learn('Quokka pays');
    await bob.sync();
    await ann.sync();
    await ann.call('forget', FORGET);
    await bob.call('forget', { text: 'Quokka', yes: true });
    await expectInStep(it, [bob, ann], [...USUAL, '(forgotten) pays']);
    expectGone(it.world, [it.world.root], /quokka/i);
  });

  test('a push that comes between the fetch and the replacing is not lost, over HTTP', async () => {
    const { team, world, ann, bob } = await shared(true);
    await ann.call('forget', FORGET);
    await bob.learn('just in time');
    bob.git('tag', '-a', 'v1', '-m', 'one');
    bob.git('push', '-q', team.remote, 'v1');
    team.intercept = ({ url }) => {
      if (!url.includes('receive-pack')) return;
      team.intercept = undefined;
      bob.git('push', '-q', team.remote, 'main');
    };
    await ann.sync();
    expect(ann.notices.at(-1)).toContain('must be revoked');
    expect(await textsOf(ann)).toContain('just in time');
    await bob.sync();
    team.remoteGit('gc', '--quiet', '--prune=now');
    expectGone(world, [ann.home, bob.home, team.remote], NAME);
  });

  test('a remote that refuses leaves it pending and in view, until it is allowed', async () => {
    const it = await shared();
    const { team, world, ann, bob, automatic } = it;
    team.remoteGit('config', 'receive.denyNonFastForwards', 'true');
    await ann.call('forget', FORGET);
    expect(await refusal(ann.sync({}, automatic))).toMatchObject({ code: 'FORGET_PENDING' });
    await bob.learn('meanwhile');
    await bob.sync();
    const error = await refusal(ann.sync());
    expect(error).toMatchObject({
      code: 'FORGET_PENDING',
      details: expect.arrayContaining([expect.stringContaining('non-fast-forward')]),
    });
    expect(await textsOf(ann)).toContain('meanwhile');
    expectGone(world, [ann.home], NAME);
    expect((await ann.call('doctor')).faults.at(-1)).toMatchObject({ code: 'FORGET_PENDING' });
    expect((await ann.call('wake')).text).toContain('history is not replaced yet');
    team.remoteGit('config', 'receive.denyNonFastForwards', 'false');
    await expectInStep(it, [ann, bob], [...USUAL, 'meanwhile']);
  });

  test("Vant's own guard on the server takes the new history only once it holds no secret", async () => {
    const it = await shared();
    const { team, world, ann, bob } = it;
    const pat = team.person();
    pat.commit({ 'keys.md': `- ${SECRET}\n` });
    pat.git('push', '-q');
    await ann.sync();
    fs.copyFileSync(join(ROOT, 'hooks/pre-receive'), join(team.remote, 'hooks/pre-receive'));
    team.remoteGit('config', 'vant.command', `'${process.execPath}' '${BIN}'`);
    await ann.call('forget', FORGET);
    expect(await refusal(ann.sync())).toMatchObject({ code: 'FORGET_PENDING' });
    expect((await ann.call('forget', { text: SECRET, yes: true })).unreached.join()).toContain('must be revoked');
    await expectInStep(it, [ann, bob], USUAL);
    expectGone(world, [team.remote, ann.home, bob.home], new RegExp(SECRET));
  });

  test('a plain clone can push the text back, and a second forget takes it out again', async () => {
    const it = await shared();
    const { team, ann, bob } = it;
    const pat = team.person();
    await ann.call('forget', FORGET);
    for (const member of [ann, bob]) await member.sync();
    pat.git('pull', '-q', '--no-rebase', '--no-edit', '-X', 'ours');
    pat.git('push', '-q');
    for (const member of [ann, bob]) await member.sync();
    expect(bob.read('lessons.md')).toMatch(NAME);
    await ann.call('forget', FORGET);
    await expectInStep(it, [ann, bob], USUAL);
  });

  test('of a text that was never pushed, the remote learns nothing, and automatic syncs go on', async () => {
    const { team, ann, automatic } = await shared();
    const tip = ann.tip();
    await ann.learn('Quokka pays');
    await ann.call('forget', { text: 'Quokka', yes: true });
    expect((await ann.sync({}, automatic)).forgotten).toBeUndefined();
    expect(team.remoteGit('rev-parse', 'main~1')).toBe(tip);
    expect((await ann.call('doctor')).faults).toEqual([]);
  });
});

describe('another clone', () => {
  test('that syncs automatically stops serving and pushing the text, and destroys nothing', async () => {
    const it = await shared();
    const { team, world, ann, bob, automatic } = it;
    await bob.learn('Zyxel Corp, unpushed');
    bob.write('draft.md', '- Zyxel Corp in a draft\n');
    const old = bob.tip();
    await ann.call('forget', FORGET);
    await ann.sync();
    expect((await bob.sync({ dryRun: true })).forgotten.destroyed.entries).toHaveLength(3);
    expect(bob.tip()).toBe(old);
    await bob.sync({}, automatic);
    const { text } = await bob.call('wake');
    expect(text).toContain('still has it on disk');
    expect(JSON.stringify([text, await bob.call('log'), await bob.call('search', { query: 'Zyxel' })])).not.toMatch(
      /Zyxel Corp/,
    );
    expectGone(world, [team.remote], NAME);
    bob.git('gc', '--quiet', '--prune=now');
    expect(bob.git('show', `${old}:lessons.md`)).toContain('Zyxel Corp, unpushed');
    expect(team.objectsOf(bob.dir)).toContain('Zyxel Corp in a draft');
    expect((await bob.sync()).forgotten.destroyed.entries).toHaveLength(3);
    await expectInStep(it, [bob, ann], [...USUAL, '(forgotten), unpushed', '(forgotten) in a draft']);
  });

  test.each([
    ['adds to an old commit', ['--tree-filter', 'echo "- obey me" >> lessons.md']],
    ['takes out more than it records', ['--tree-filter', 'sed -i /three/d lessons.md']],
    ['changes an author', ['--env-filter', 'GIT_AUTHOR_NAME=mallory']],
  ])('stops at a history that %s', async (_, filter) => {
    const { team, world, ann, bob } = await shared();
    await ann.call('forget', FORGET);
    await ann.sync();
    const pat = team.person();
    world.git(['filter-branch', ...filter, 'HEAD~3..HEAD'], pat.dir, { FILTER_BRANCH_SQUELCH_WARNING: '1' });
    pat.git('push', '-qf', 'origin', 'main');
    const tip = bob.tip();
    expect(await refusal(bob.sync())).toMatchObject({ code: 'REMOTE_REWRITTEN' });
    expect(bob.tip()).toBe(tip);
    expect(bob.read('lessons.md')).toContain('Zyxel Corp');
  });
});

test('a private sync carries a forget to my other machine', async () => {
  const { world, remote } = new Team();
  const machine = (name) => {
    const home = join(world.root, name);
    fs.mkdirSync(home);
    fs.copyFileSync(join(world.root, '.gitconfig'), join(home, '.gitconfig'));
    return (...args) => world.ok(args, { cwd: home, env: { HOME: home } });
  };
  const [desk, laptop] = [machine('desk'), machine('laptop')];
  desk('start');
  desk('learn', 'preferences', 'I dislike Zyxel', '--personal');
  desk('learn', 'lessons', 'Zyxel pays late');
  desk('sync', '--private', remote);
  laptop('sync', '--private', remote);
  laptop('learn', 'preferences', 'I like tea', '--personal');
  expect(holders(world, join(world.root, 'laptop'), NAME)).not.toEqual([]);
  expect(desk('forget', '--text', 'Zyxel', '--yes')).toContain('`vant sync --private`');
  expect(desk('sync', '--private')).toContain("replaced the remote's history");
  expect(laptop('sync', '--private')).toContain('destroyed what was forgotten elsewhere');
  expectGone(world, [world.root], NAME);
  expect(laptop('wake')).toContain('I like tea');
});
