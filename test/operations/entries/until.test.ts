import { expect, test } from 'vitest';
import { EMPTY_LEDGER } from '../../../src/model/ledger/ledger.js';
import { mergeFile } from '../../../src/model/merge/file.js';
import { pagesOf } from '../../../src/model/page/judge.js';
import { nextChangeOf } from '../../../src/model/page/lapses.js';
import { loadOperation } from '../../../src/operations/index.js';
import { notes, parse, refusal } from '../../support/entries.js';

const FREEZE = 'the main branch is frozen';
const DATED = `${FREEZE} [until 2027-01-05]`;
const LAPSE = '2027-01-06T00:00:00.000Z';

async function frozen(more = {}) {
  const brain = await notes('- other\n');
  const { id } = await brain.learn(FREEZE, { until: '2027-01-05', ...more });
  return { brain, id, lapse: () => Object.assign(brain, { now: Date.parse(LAPSE) }) };
}

const printed = async (brain, name, input) =>
  [(await loadOperation(name)).describe(await brain.call(name, input), input)].flat().join('\n');

test.each([
  ['2027-01-05', '2027-01-05'],
  ['2027-01-05T15:00+01:00', '2027-01-05T15:00+01:00'],
  ['today', '2027-01-02'],
  ['tomorrow', '2027-01-03'],
  ['7d', '2027-01-09 12:01 UTC'],
  ['30s', '2027-01-02 12:00:32 UTC'],
])('--until %s stands in the file as %s', async (until, written) => {
  const brain = await notes('');
  expect(await brain.learn(FREEZE, { until })).toMatchObject({ until: written, status: 'active' });
  expect(brain.read('private/notes.md')).toContain(`- 2027-01-02: ${FREEZE} [until ${written}]\n`);
});

test.each(['2027-01-01', '2027-02-30', 'soon', '2028', '0d', '', '-3d'])('--until "%s" is refused', async (until) => {
  const brain = await notes('');
  expect((await refusal(brain.learn(FREEZE, { until }))).code).toBe('INVALID_INPUT');
});

test('a fact holds to the end of its last day, and is then served nowhere', async () => {
  const { brain, id, lapse } = await frozen();
  const everywhere = async () => [
    await printed(brain, 'wake', {}),
    await printed(brain, 'search', { query: 'branch frozen' }),
    await printed(brain, 'entries', {}),
    await printed(brain, 'readActive', { name: 'notes' }),
  ];
  brain.now = Date.parse(LAPSE) - 10_000;
  for (const text of await everywhere()) expect(text).toContain(DATED);
  lapse();
  for (const text of await everywhere()) expect(text).not.toContain('frozen');

  expect(await printed(brain, 'entries', { all: true })).toContain(`LAPSED 2027-01-02 ${DATED}`);
  expect(await brain.call('standing', { id })).toMatchObject({ active: false, status: 'deprecated', lapsed: LAPSE });
  expect(await printed(brain, 'why', { id })).toContain('status: lapsed at 2027-01-06 00:00');
  expect(await brain.served({ at: '2027-01-05' })).toContain(`Notes > ${DATED}`);
  expect(await brain.served({ at: '2027-01-06' })).not.toContain(`Notes > ${DATED}`);
  expect((await brain.ledger('private')).resolutions).toEqual([]);
});

test('a date can be typed by hand, and covers what its entry holds', async () => {
  const wrapped = 'This sentence is long enough that whoever wrote it went on with it\non a second line.';
  const brain = await notes(
    [
      '- a [Until: 2026-12-31].\n  - held\n- we used yarn (until 2024-05-01)\n- write `[until 2020-01-01]`\n- b [until soon]',
      'uses pnpm\nfrozen [until 2020-01-01]',
      `${wrapped} [until 2020-01-01]`,
      '## Freeze [until 2027-01-02 11:00]\n\n- under it\n\n## Later [until 2030-01-01]\n\n- kept\n',
    ]
      .join('\n\n')
      .replaceAll('\n', '\r\n'),
  );
  expect(await brain.served()).toEqual([
    'we used yarn (until 2024-05-01)',
    'write `[until 2020-01-01]`',
    'b [until soon]',
    'uses pnpm',
    'Later [until 2030-01-01] > kept',
  ]);
});

test('the date follows the first paragraph of a longer text, which must have one', async () => {
  const { brain, lapse } = await frozen();
  await brain.learn('Log in with:\n\n```sh\nssh spare\n```', { until: '2027-01-05' });
  expect((await refusal(brain.learn('```sh\nssh other\n```', { until: '1d' }))).code).toBe('INVALID_INPUT');
  expect(await printed(brain, 'wake', {})).toContain('ssh spare');
  lapse();
  expect(await printed(brain, 'wake', {})).not.toContain('ssh');
});

test('the date survives an edit, a move and publishing', async () => {
  const { brain, id, lapse } = await frozen();
  const edited = await brain.call('edit', { id, text: 'main is frozen' });
  const moved = await brain.call('move', { id: edited.id, file: 'release' });
  await brain.call('publish', { id: moved.id });
  expect(brain.read('release.md')).toContain('main is frozen [until 2027-01-05]');
  lapse();
  const back = await brain.call('move', { id: await brain.id('main is'), file: 'notes' });
  expect(back.lapsed).toBe(LAPSE);
  expect((await refusal(brain.call('mark', { id: back.id, status: 'active' }))).hint).toContain('learn it again');
  expect((await brain.call('edit', { id: back.id, text: 'main is frozen [until 2027-02-01]' })).status).toBe('active');
});

test('words that are typed after the date go before it', async () => {
  const { brain, id } = await frozen();
  const { entry } = await brain.call('edit', { id, text: `${DATED} for now` });
  expect(entry).toBe(`${FREEZE} for now [until 2027-01-05]`);
});

test('the date survives a merge with a rewording', () => {
  const file = (text) => Buffer.from(`- one\n- 2027-01-02: ${text}\n`);
  const [ours, theirs] = [`${FREEZE} [until 2027-01-09]`, 'our main branch is frozen [until 2027-01-05]'];
  const merged = mergeFile('notes.md', file(DATED), file(ours), file(theirs), {}).bytes.toString();
  expect(merged).toContain('[until 2027-01-09]');
  for (const line of merged.split('\n').filter((one) => one.includes('frozen'))) expect(line).toContain('[until');
});

test('to learn it again moves the date of the one entry, and only when asked', async () => {
  const { brain } = await frozen();
  const served = async (more, result) => {
    expect(await brain.learn(FREEZE, more)).toMatchObject(result);
    return (await brain.call('entries')).slice(1).map(({ entry }) => entry);
  };
  expect(await served({}, { added: false, commit: null })).toEqual([DATED]);
  expect(await served({ until: '2027-01-05' }, { added: false, commit: null })).toEqual([DATED]);
  expect(await served({ until: '2027-02-01', file: 'else' }, { was: DATED })).toEqual([`${FREEZE} [until 2027-02-01]`]);
  expect(await served({ until: 'never' }, { commit: expect.any(String) })).toEqual([FREEZE]);
  expect(await served({ until: '2027-01-05' }, { was: FREEZE })).toEqual([DATED]);
});

test.each([undefined, '2027-03-01'])('a fact that lapsed is learned anew, with --until %s', async (until) => {
  const { brain, lapse } = await frozen();
  lapse();
  const learned = await brain.learn(FREEZE, { until });
  expect(learned).toMatchObject({ added: true, status: 'active', date: '2027-01-06', was: DATED });
  expect(learned.until).toBe(until);
  expect(await brain.id('frozen')).toBe(learned.id);
  const { events } = await brain.call('why', { id: learned.id });
  expect(events.map(({ type }) => type)).toEqual(['added', 'reworded']);
});

test("a private date leaves the team's entry alone, and a date revives nothing that was marked", async () => {
  const { brain } = await frozen({ public: true });
  expect(await brain.learn(FREEZE, { until: '2027-01-04' })).toMatchObject({ added: false, scope: 'public' });
  expect(await brain.learn(FREEZE, { until: '2027-02-01' })).toMatchObject({ added: true, scope: 'private' });
  expect(brain.read('notes.md')).toContain(DATED);
  await brain.reject('other');
  expect((await refusal(brain.learn('other', { until: '1d' }))).code).toBe('ENTRY_RETIRED');
});

test('a page knows when the clock will next change it', () => {
  const expiresAt = '2027-01-04T00:00:00Z';
  const ledger = { ...EMPTY_LEDGER, resolutions: [{ file: 'notes', entry: 'a', status: 'resolved', expiresAt }] };
  const side = { scope: 'public', document: parse(`- a\n- ${DATED}\n`), ledger, exists: true };
  const moments = [0, Date.parse(expiresAt), Date.parse(LAPSE)];
  expect(moments.map((now) => nextChangeOf(pagesOf([side], now)[0], now))).toEqual([...moments.slice(1), Infinity]);
});

test('a dry run writes nothing', async () => {
  const brain = await notes('- old\n');
  const before = await brain.call('log');
  expect(await brain.learn('new', { dryRun: true, public: true, replaces: 'old' })).toMatchObject({ commit: null });
  expect([await brain.call('log'), brain.read('notes.md'), brain.events]).toEqual([before, '- old\n', []]);
});

test('check warns of a last date that is no date', async () => {
  const brain = await notes('- a [until 2027-03-01]\n- b [until 1 March]\n');
  expect(await printed(brain, 'check', {})).toMatch(/notes.md:2.*"1 March" is no date/);
});

test('a rejected fact is refused with any last date, and one that is over can hold again', async () => {
  const { brain } = await frozen();
  const id = await brain.id('frozen');
  await brain.call('mark', { id, status: 'rejected' });
  for (const more of [{}, { until: '7d' }, { until: '2027-03-01', file: 'else' }])
    expect((await refusal(brain.learn(FREEZE, more))).code).toBe('ENTRY_RETIRED');
  await brain.call('mark', { id, status: 'resolved' });
  expect(await brain.learn(FREEZE, { until: '2027-03-01' })).toMatchObject({ added: true });
});

test('a lasting entry gets no last date from a call that names another file', async () => {
  const { brain } = await frozen();
  await brain.learn('Never push to main');
  const again = await brain.learn('Never push to main', { until: '1d', file: 'else' });
  expect(again).toMatchObject({ added: false, commit: null, entry: 'Never push to main' });
});
