import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadOperation } from '../../src/operations/index.js';
import { filesHolding } from '../support/files-holding.js';
import { refusal } from '../support/in-process.js';
import { Machines } from '../support/machines.js';
import { connect } from '../support/mcp.js';
import { startedWorld } from '../support/world.js';

const TABS = 'I indent with tabs';

/** Two projects of one person, who has one personal entry. */
async function twoProjects() {
  const all = new Machines();
  const me = all.machine('me');
  const [app, other] = [await me.lonely('app'), await me.lonely('other')];
  const { id } = await app.learn(TABS, { personal: true });
  const ofProject = async () => all.objectsOf(await app.scope('public')) + all.objectsOf(await app.scope('private'));
  const said = async (name, input) =>
    [(await loadOperation(name)).describe(await app.call(name, input), input)].flat().join('\n');
  const tip = () => all.world.git(['rev-parse', 'HEAD'], me.personal);
  return { all, me, app, other, id, ofProject, said, tip };
}

test('every read covers the three, and says which each entry is from', async () => {
  const { all, me, app, other, id } = await twoProjects();
  await app.learn('CI checks the indent', { public: true });
  await app.learn('my indent script is local');
  const sources = ['public', 'private', 'personal'];
  expect((await app.call('entries')).map(({ source }) => source)).toEqual(sources);
  expect((await app.call('readActive', { name: 'lessons' })).map(({ source }) => source)).toEqual(sources);
  expect((await app.call('search', { query: 'indent' })).map(({ source }) => source).sort()).toEqual(
    sources.toSorted(),
  );
  expect((await other.call('wake', { stack: true })).text).toContain(
    `## lessons (personal)\n- 2027-01-02: ${TABS} [${id}]`,
  );
  expect((await app.call('entries', { type: 'personal' })).map((entry) => entry.id)).toEqual([id]);
  expect(fs.statSync(me.personal).mode & 0o077).toBe(0);
  all.world.expectClean([me.personal]);
});

test('it is served and written where there is no home, and makes none', async () => {
  const { all, me } = await twoProjects();
  const homes = await me.call('home', { list: true });
  for (const place of [me, me.clone(all.code('new'), 'new')]) {
    expect((await place.call('wake')).text).toContain(TABS);
    await place.call('remove', { id: (await place.learn('for a moment', { personal: true })).id });
    expect((await refusal(place.learn('of no project'))).code).toBe('HOME_NOT_FOUND');
    expect((await place.call('doctor')).faults.map(({ code }) => code)).toEqual(['HOME_NOT_FOUND']);
  }
  expect(await me.call('home', { list: true })).toEqual(homes);
});

test("the spec's commands reach a personal entry by its words once they are told to, and say so", async () => {
  const { app } = await twoProjects();
  await app.learn('I drink tea', { file: 'prefs', personal: true });
  const name = { file: 'prefs', entry: 'tea' };
  const personal = { ...name, type: 'personal' };
  expect((await refusal(app.call('mark', { ...name, status: 'deprecated' }))).hint).toContain('--personal');
  await app.call('mark', { ...personal, status: 'deprecated' });
  expect((await app.call('standing', personal)).status).toBe('deprecated');
  expect(await refusal(app.call('reopen', name))).toMatchObject({
    hint: expect.stringContaining('--personal'),
    details: [],
  });
  await app.call('reopen', personal);
  expect((await app.call('standing', personal)).status).toBe('active');
});

test('words that may restate a personal entry are not recorded in public', async () => {
  const { all, app } = await twoProjects();
  await app.learn('CI checks the indent', { public: true });
  const marked = await app.call('mark', { file: 'lessons', entry: 'my kidney treatment slot', status: 'deprecated' });
  expect(marked.scope).toBe('private');
  expect(all.objectsOf(await app.scope('public'))).not.toContain('kidney');
});

test('its marks are listed, counted and evicted only when it is asked for', async () => {
  const { app, id } = await twoProjects();
  const personal = { type: 'personal' };
  await app.call('mark', { id, status: 'resolved', ttl: '1h' });
  expect(await app.call('list')).toEqual([]);
  expect(await app.call('list', personal)).toMatchObject([{ scope: 'personal', entryId: id }]);
  expect(await app.call('deltas', { file: 'lessons', ...personal })).toMatchObject([{ scope: 'personal' }]);
  expect(await app.call('summary', personal)).toMatchObject({ resolved: 1 });

  const later = { now: Date.parse('2099-01-01') };
  expect(await app.call('evict', {}, later)).toEqual([]);
  expect(await app.call('evict', personal, later)).toMatchObject([{ entryId: id }]);
  expect(await app.call('list', personal)).toEqual([]);
});

test("a named home, and the spec's calls, stay in their own brain", async () => {
  const { app, id, tip } = await twoProjects();
  const { home } = await app.call('home');
  const before = tip();
  expect(await app.facts({ home })).toEqual([]);
  expect((await refusal(app.call('pin', { id }, { home }))).code).toBe('ENTRY_NOT_FOUND');
  expect((await refusal(app.call('learn', { file: 'a', text: 'b', personal: true }, { home }))).code).toBe(
    'INVALID_INPUT',
  );
  expect(JSON.stringify([await app.call('read', { name: 'lessons' }), await app.call('corpus')])).not.toContain(TABS);
  expect((await app.call('standing', { file: 'lessons', entry: TABS })).found).toBe(false);
  const error = await refusal(app.call('mark', { file: 'lessons', entry: TABS, status: 'rejected' }));
  expect(error).toMatchObject({ code: 'ENTRY_NOT_FOUND', details: [expect.stringContaining(id)] });
  expect(tip()).toBe(before);
});

test('its ids work everywhere, and each change says that it holds for every project', async () => {
  const { app, other, id, said, ofProject } = await twoProjects();
  const current = async () => (await app.call('entries', { all: true }))[0].id;
  for (const [name, input] of [
    ['pin', {}],
    ['edit', { text: 'I indent with wide tabs' }],
    ['move', { file: 'fashion' }],
    ['mark', { status: 'resolved' }],
    ['mark', { status: 'active' }],
    ['remove', {}],
  ]) {
    expect(await said(name, { id: await current(), ...input }), name).toContain('holds for every project');
  }
  expect(await other.facts()).toEqual([]);
  expect((await other.call('log', { limit: 1 }))[0]).toMatchObject({ scope: 'personal', kind: 'remove' });
  expect(await said('undo', { commit: 'HEAD' })).toContain('holds for every project');
  expect(await other.facts()).toEqual(['personal: I indent with wide tabs']);
  const { events } = await other.call('why', { id });
  expect(events.map(({ type }) => type).slice(0, 4)).toEqual(['added', 'pinned', 'reworded', 'moved']);
  expect((await refusal(other.call('pin', { id }))).code).toBe('ENTRY_GONE');
  await app.call('sleep');
  expect(await ofProject()).not.toMatch(/tabs|fashion/);
});

test('an active fact is not learned or told twice', async () => {
  const { app, other, id } = await twoProjects();
  expect(await app.learn(`${TABS}.`, { file: 'style' })).toMatchObject({ added: false, id, source: 'personal' });
  // The other projects cannot see this one's entry, so it does not stand in for a personal one.
  const [own, personal] = [await app.learn('I like tea'), await app.learn('I like tea', { personal: true })];
  expect(personal.id).not.toBe(own.id);
  await app.learn(TABS, { public: true });
  expect((await app.call('wake')).text.match(/tea\b|tabs/g)).toEqual(['tabs', 'tea']);
  expect(await app.call('search', { query: 'tea tabs' })).toHaveLength(2);
  expect(await other.facts()).toEqual([`personal: ${TABS}`, 'personal: I like tea']);
});

test("a project's mark hides a personal fact there, and nowhere else", async () => {
  const { app, other, id, said, tip } = await twoProjects();
  const before = tip();
  const shared = await app.learn(TABS, { public: true });
  expect(await said('mark', { id: shared.id, status: 'rejected' })).toContain('personal memory is unchanged');
  expect([await app.facts(), await other.facts()]).toEqual([[], [`personal: ${TABS}`]]);
  expect((await refusal(app.call('mark', { id, status: 'active' }))).code).toBe('ENTRY_NOT_MARKED');
  expect(tip()).toBe(before);
});

test('a fact that is retired in personal memory is refused and not served in any project', async () => {
  const { app, other, id, tip } = await twoProjects();
  const shared = await other.learn(TABS, { public: true, file: 'style' });
  await app.call('mark', { id, status: 'deprecated', reason: 'spaces now' });
  for (const where of [{}, { public: true }, { personal: true }]) {
    expect((await refusal(app.learn(TABS, { file: 'habits', ...where }))).code).toBe('ENTRY_RETIRED');
  }
  fs.writeFileSync(join(app.cwd, 'NOTES.md'), `- ${TABS}\n`);
  await app.call('import', { path: 'NOTES.md' });
  expect([await app.facts(), await other.facts()]).toEqual([[], []]);
  const before = tip();
  expect((await refusal(other.call('mark', { id: shared.id, status: 'active' }))).hint).toContain(id);
  expect(tip()).toBe(before);
});

test('a link to a personal entry is kept where the fewest can read it', async () => {
  const { all, me, app, id } = await twoProjects();
  const olds = [];
  for (const n of [0, 1, 2, 3, 4]) olds.push((await app.learn(`old rule ${n}`, { public: n < 2 })).id);
  await app.call('mark', { id: [olds[0], olds[2]], status: 'deprecated', by: id });
  await app.call('mark', { id: olds[1], status: 'deprecated', superseded_by: TABS });
  await app.learn('I wrap tabs at 120', { personal: true, replaces: olds[3] });
  await app.learn(TABS, { replaces: olds[4] });
  expect(await app.facts()).toEqual([`personal: ${TABS}`, 'personal: I wrap tabs at 120']);
  expect(all.objectsOf(await app.scope('public'))).not.toMatch(new RegExp(`tabs|${id}`));
  expect(all.objectsOf(me.personal)).not.toMatch(/old rule [234]/);
  for (const old of olds)
    expect(JSON.stringify(await app.call('why', { id: old }))).toMatch(/"replacedBy":"I [^"]*tabs/);
  await app.call('undo', { commit: 'HEAD' });
  expect(await app.facts()).toContain('private: old rule 4');
});

test("a project's private text stays out of personal memory, and of its cache", async () => {
  const { all, me, app, other, id } = await twoProjects();
  const acme = await app.learn('Acme wants two spaces');
  await app.call('mark', { id, status: 'deprecated', by: acme.id });
  expect(JSON.stringify(await app.call('why', { id }))).toContain('"replacedBy":"Acme');
  expect(JSON.stringify([await other.call('why', { id }), await refusal(other.learn(TABS))])).not.toContain('Acme');

  const copy = await app.learn('I like tea');
  await app.learn('I like tea', { personal: true });
  await app.call('mark', { id: copy.id, status: 'rejected', reason: 'Acme serves coffee' });
  await vi.waitFor(async () => {
    await app.call('search', { query: 'tea' });
    expect(filesHolding(join(me.personal, '.git/vant/whole'), 'I like tea')).not.toEqual([]);
  }, 60_000);
  expect(filesHolding(me.personal, 'Acme')).toEqual([]);
  expect(all.objectsOf(me.personal)).not.toContain('Acme');
});

test('a private copy of a personal fact can give way to it', async () => {
  const { app } = await twoProjects();
  const copy = await app.learn('I like tea');
  const { id } = await app.learn('I like tea', { personal: true });
  await app.call('mark', { id: copy.id, status: 'deprecated', by: id });
  expect(await app.facts()).toEqual([`personal: ${TABS}`, 'personal: I like tea']);
});

test('what replaces a personal entry must be called personal or public', async () => {
  const { app, other, id, ofProject } = await twoProjects();
  expect((await refusal(app.learn('Acme uses spaces', { replaces: id }))).hint).toContain('--personal');
  const spaces = await app.learn('I indent with spaces', { replaces: id, personal: true });
  expect(await other.facts()).toEqual(['personal: I indent with spaces']);
  await app.learn('the formatter decides', { replaces: spaces.id, public: true });
  expect(await other.facts()).toEqual([]);
  expect(await ofProject()).not.toContain('indent');
});

test('a personal entry is not published or imported into the public scope', async () => {
  const { me, app, id, ofProject } = await twoProjects();
  expect((await refusal(app.call('publish', { id }))).hint).toContain('vant learn lessons TEXT --public');
  await refusal(app.call('publish', { file: 'lessons', entry: TABS }));
  await refusal(app.call('import', { path: join(me.personal, 'lessons.md'), public: true }));
  expect(await ofProject()).not.toContain('tabs');
});

test('the policy counts it as private', async () => {
  const { app, id } = await twoProjects();
  const agents = { reader: { write: ['public'] }, outsider: { read: ['public'], write: ['public'] } };
  fs.writeFileSync(join((await app.call('home')).home, 'models/policy.json'), JSON.stringify({ agents }));
  expect(await app.facts({ agent: 'reader' })).toEqual([`personal: ${TABS}`]);
  expect(await app.facts({ agent: 'outsider' })).toEqual([]);
  for (const [name, input] of [
    ['learn', { file: 'a', text: 'b', personal: true }],
    ['pin', { id }],
    ['sync', { private: true }],
  ]) {
    expect((await refusal(app.call(name, input, { agent: 'reader' }))).code).toBe('CAPABILITY_NOT_ALLOWED');
  }
});

test("it has no part in a project's branches, and has a past", async () => {
  const { app, other } = await twoProjects();
  const { commit } = await app.call(
    'learn',
    { file: 'lessons', text: 'on a branch', personal: true },
    { branch: 'try' },
  );
  await app.learn('later', { personal: true });
  expect(await other.facts()).toHaveLength(3);
  expect(await other.call('entries', { at: commit })).toHaveLength(2);
});

test('hand edits are committed at sleep, and a damaged ledger is mended by doctor', async () => {
  const { all, me, app, id } = await twoProjects();
  fs.appendFileSync(join(me.personal, 'lessons.md'), '- typed by hand\n');
  expect((await app.call('sleep', { unlessIdle: true })).committed).toEqual([
    { scope: 'personal', path: 'lessons.md' },
  ]);
  await app.call('mark', { id, status: 'resolved' });
  fs.writeFileSync(join(me.personal, '.resolution.json'), '{');
  expect((await refusal(app.call('wake'))).code).toBe('LEDGER_INVALID');
  expect((await app.call('doctor', { fix: true })).faults).toEqual([]);
  expect((await app.facts()).filter((fact) => fact.startsWith('personal'))).toEqual(['personal: typed by hand']);
  all.world.expectClean([me.personal]);
});

test('a project works on where personal memory cannot be written to', async () => {
  const { me, app } = await twoProjects();
  const openSync = (path, flags, mode) => {
    if (flags !== 'r' && String(path).startsWith(me.personal) && !String(path).endsWith('.md')) {
      throw Object.assign(new Error('read-only file system'), { code: 'EROFS' });
    }
    return fs.openSync(path, flags, mode);
  };
  const sandbox = { fs: { ...fs, openSync } };
  await app.call('sleep', { note: 'half done' }, sandbox);
  expect((await app.call('wake', {}, sandbox)).text).toMatch(/half done.*tabs/s);
  const learning = app.call('learn', { file: 'lessons', text: 'more', personal: true }, sandbox);
  expect((await refusal(learning)).code).toBe('PERMISSION_DENIED');
});

test('a model writes and reads it over MCP', async () => {
  const world = startedWorld();
  const { ok: said } = await connect(world);
  expect(await said('learn', { file: 'habits', text: TABS, personal: true })).toContain('holds for every project');
  expect(await said('read', {})).toContain('habits');
  expect(await said('read', { file: 'habits' })).toContain('[habits, personal]');
  expect(await said('mark', { file: 'habits', entry: 'tabs', status: 'resolved' })).toContain('(personal)');
});
