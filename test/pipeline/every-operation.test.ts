import fs from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { COMMANDS } from '../../src/doors/cli/catalog.js';
import { main } from '../../src/doors/cli/main.js';
import { optionsOf } from '../../src/doors/cli/options.js';
import { open } from '../../src/doors/library/index.js';
import { resolveCall, schemaOf } from '../../src/doors/mcp/tool-input.js';
import { TOOLS } from '../../src/doors/mcp/tools.js';
import { ALL_OPERATIONS, loadOperation, OPERATIONS } from '../../src/operations/index.js';
import { runOperation } from '../../src/pipeline/run.js';
import { memoryBrain, refusal, session } from '../support/in-process.js';
import { connect } from '../support/mcp.js';
import { githubToken } from '../support/tokens.js';
import { as, scratch, startedWorld, World } from '../support/world.js';

const printed = vi.hoisted(() => []);
vi.mock('../../src/doors/cli/terminal.js', () => {
  const put = (_fd, text) => printed.push([text].flat().join('\n')) > 0;
  return { put, say: put, putFile: (text) => put(1, text), readInput: () => '' };
});
afterEach(() => vi.restoreAllMocks());

const ID = 'k7m2xqptd';
const NAMES = Object.keys(OPERATIONS);

/** A value that the field takes. */
function sample(key, { type, choices }) {
  const byKey = { id: ID, ttl: '7d', at: 'now', since: 'now', until: 'now', brain: 'vant' };
  return byKey[key] ?? choices?.at(-1) ?? { boolean: true, integer: 300, list: ['notes'] }[type] ?? 'notes';
}

const samples = ({ input }, wanted = () => true) =>
  Object.fromEntries(
    Object.entries(input).flatMap(([key, field]) => (wanted(key, field) ? [[key, sample(key, field)]] : [])),
  );
const required = (operation) => samples(operation, (_, { optional }) => !optional);

/** Stops the operation as it begins, and gives the input that reached it. */
function intercept(operation) {
  const spy = vi.spyOn(operation, 'run').mockImplementation(() => {
    throw new Error('reached');
  });
  return () => spy.mock.calls.at(-1)?.[1];
}

/** What a command needs typed, and every option that it has. */
function commandLine(command, operation) {
  const args = [...(command.args ?? '').matchAll(/<(\w+)[^>]*>/g)].map(
    ([, key]) => `${sample(key, operation.input[key])}`,
  );
  const text = /\[(entry|text)/.test(command.args) ? ['notes'] : [];
  const host = command.args === '[host]' ? ['claude'] : [];
  return [...command.name.split(' '), ...args, ...text, ...host];
}

describe('no door ignores an option', () => {
  // A named home would refuse --personal, so these find theirs by its folder, as a user with an empty HOME.
  beforeEach(() => {
    vi.stubEnv('HOME', scratch());
    vi.stubEnv('VANT_HOME', '');
    return () => vi.unstubAllEnvs();
  });

  test.each(NAMES)('the library passes on every field of %s, and refuses any other', async (name) => {
    const [operation, home] = [await loadOperation(name), await startedHome()];
    const reached = intercept(operation);
    await refusal(open({ project: home })[name](samples(operation)));
    expect(Object.keys(reached()).sort()).toEqual(Object.keys(operation.input).sort());
    const unknown = await refusal(open({ home })[name]({ ...required(operation), colour: true }));
    expect(unknown).toMatchObject({ code: 'INVALID_INPUT', message: expect.stringContaining('colour') });
  });

  test.each(COMMANDS.filter(({ operation }) => operation).map((command) => [command.name, command]))(
    'each option of vant %s changes what reaches its operation',
    async (_, command) => {
      const [operation, home] = [await loadOperation(command.operation), await startedHome()];
      const reached = intercept(operation);
      const inputFor = async (...more) => {
        operation.run.mockClear();
        await main([...commandLine(command, operation), '--project', home, ...more]);
        expect(reached(), printed.at(-1)).toBeDefined();
        return reached();
      };
      const plain = await inputFor();
      for (const [flags] of optionsOf(command, operation.input).filter(([flags]) => !flags.startsWith('--hook'))) {
        const [, flag, value] = /(--[\w-]+)(?: <(.*)>)?/.exec(flags);
        const key = flag.slice(2).replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
        const schema = operation.input[key] ?? operation.input[flag.slice(2).replace('-', '_')];
        expect(await inputFor(flag, ...(value ? [`${sample(key, schema)}`] : [])), flag).not.toEqual(plain);
      }
      expect((await main([...commandLine(command, operation), '--colour'])).exitCode).toBe(2);
    },
  );

  test.each(TOOLS.map((tool) => [tool.name, tool]))('the tool %s passes on or refuses each field', async (_, tool) => {
    const operations = await Promise.all(tool.operations.map(loadOperation));
    const { properties } = schemaOf(tool, operations);
    for (const { type } of Object.values(properties)) expect(['string', 'boolean', 'integer']).toContain(type);
    for (const key of tool.fields) {
      const own = tool.renames?.[key] ?? key;
      for (const [at, operation] of operations.entries()) {
        const action = properties.action && { action: tool.operations[at] };
        const value = operation.input[own] ? sample(own, operation.input[own]) : 'notes';
        const call = resolveCall(tool, { ...action, [key]: String(value) });
        if (operation.input[own]) expect((await call)[1][own]).toEqual(value);
        else if (action) expect((await refusal(call)).code).toBe('INVALID_INPUT');
      }
    }
    expect((await refusal(resolveCall(tool, { colour: 'red' }))).code).toBe('INVALID_INPUT');
  });

  // The runner itself acts on `at` and `brain`. A field that an operation reads, and then leaves unused, fails the linter.
  test.each(NAMES.filter((name) => !['setup', 'sync'].includes(name)))('%s reads each of its fields', async (name) => {
    const [operation, brain] = [await loadOperation(name), await memoryBrain({ 'notes.md': '- notes\n' })];
    const read = new Set(['at', 'brain']);
    const watched = (input) => new Proxy(input, { get: (target, key) => read.add(key) && target[key] });
    const watching = { ...operation, run: (call, input) => operation.run(call, watched(input)) };
    // An id beside words is refused before the rest is looked at.
    for (const input of [samples(operation), samples(operation, (key) => key !== 'id')]) {
      await runOperation(brain.context({ home: undefined, env: { HOME: '/user' } }), watching, input).catch(() => {});
    }
    expect(Object.keys(operation.input).filter((key) => !read.has(key))).toEqual([]);
  });
});

/** A started home on the real disk, which the doors use. */
async function startedHome() {
  const { home } = new World();
  await session(fs, home).call('start');
  return home;
}

describe('no door skips the policy', () => {
  const BARRED = JSON.stringify({ default: { read: [], write: [] } });

  test('only doctor, and what git runs, asks for no access', async () => {
    const free = [];
    for (const name of Object.keys(ALL_OPERATIONS)) {
      const operation = await loadOperation(name);
      const access = typeof operation.access === 'function' ? operation.access({}) : operation.access;
      if (!access.read && !access.write) free.push(name);
    }
    expect(free).toEqual(['doctor', 'checkHook', 'mergeDriver']);
  });

  test('an agent that is barred gets nothing from the library or the CLI', async () => {
    const world = startedWorld({ 'notes.md': '- notes\n' });
    world.write(`${world.home}/models/policy.json`, BARRED);
    for (const name of NAMES.filter((one) => one !== 'doctor')) {
      const input = required(await loadOperation(name));
      expect((await refusal(open({ home: world.home })[name](input))).code, name).toBe('CAPABILITY_NOT_ALLOWED');
    }
    for (const command of COMMANDS.filter(({ operation, hidden }) => operation && !hidden)) {
      const { exitCode } = await main([
        ...commandLine(command, await loadOperation(command.operation)),
        '--home',
        world.home,
      ]);
      expect([exitCode, printed.at(-1)], command.name).toEqual([1, expect.stringContaining('CAPABILITY_NOT_ALLOWED')]);
    }
  });

  test('nor from any tool', async () => {
    const world = startedWorld({ 'notes.md': '- notes\n' });
    world.write(`${world.home}/models/policy.json`, BARRED);
    const { client, refused } = await connect(world, as('barred'));
    const values = { id: ID, status: 'resolved', file: 'notes', text: 'notes', query: 'notes' };
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      const args = Object.fromEntries(inputSchema.required.map((key) => [key, values[key]]));
      expect(await refused(name, name === 'edit' ? { ...args, action: 'pin' } : args), name).toContain(
        'CAPABILITY_NOT_ALLOWED',
      );
    }
  });

  test('an operation that asks only to read cannot write, and cannot read a scope that is closed', async () => {
    const brain = await memoryBrain({ 'private/notes.md': '- mine\n' });
    const learn = { ...(await loadOperation('learn')), access: { read: 'any' } };
    expect((await refusal(runOperation(brain.context(), learn, { file: 'notes', text: 'x' }))).code).toBe(
      'CAPABILITY_NOT_ALLOWED',
    );

    brain.fs.writeFileSync(`${brain.home}/models/policy.json`, JSON.stringify({ default: { read: ['public'] } }));
    const ledger = { ...(await loadOperation('ledger')), access: { read: 'any' } };
    const peeking = { ...ledger, run: (call) => ledger.run(call, { type: 'private' }) };
    expect((await refusal(runOperation(brain.context(), peeking, {}))).code).toBe('CAPABILITY_NOT_ALLOWED');
  });
});

test('a secret that passed no check is hidden in every result and error, but for a file that is asked for as written', async () => {
  const token = githubToken();
  const brain = await memoryBrain({ 'notes.md': '- other\n' });
  brain.write('notes.md', `- deploy with ${token}\n- deploy again\n`);
  const [{ id }] = await brain.call('entries', { file: 'notes' });
  const calls = [
    ['entries', {}],
    ['wake', {}],
    ['search', { query: 'deploy' }],
    ['standing', { id }],
    ['standing', { file: 'notes', entry: 'deploy' }],
    ['readActive', { name: 'notes' }],
    ['why', { id }],
  ];
  for (const [name, input] of calls) {
    const answer = JSON.stringify(await brain.call(name, input).catch((error) => error));
    expect([answer.includes(token), answer.includes('[secret]')], name).toEqual([false, true]);
  }
  expect((await brain.call('read', { name: 'notes' })).content).toContain(token);
});

test('a call that is cancelled writes nothing', async () => {
  const brain = await memoryBrain({ 'notes.md': '- one\n' });
  const controller = new AbortController();
  const learning = brain.call('learn', { file: 'notes', text: 'two' }, { signal: controller.signal });
  controller.abort();
  expect((await refusal(learning)).code).toBe('CANCELLED');
  expect(await brain.call('entries', {})).toHaveLength(1);
});

test('options that used to be ignored are honoured', async () => {
  const brain = await memoryBrain({ 'notes.md': '- one\n' });
  const before = new Date(brain.now + 500).toISOString();
  await brain.call('mark', { file: 'notes', entry: 'one', status: 'resolved', ttl: 1 });
  expect(await brain.call('evict', { dryRun: true })).toHaveLength(1);
  expect([(await brain.call('summary')).total, (await brain.call('summary', { at: before })).total]).toEqual([1, 0]);
  await brain.call('pushBrain', { name: 'mine' });
  expect(await brain.call('readActive', { name: 'notes', brain: 'vant' })).toMatchObject([{ brain: 'vant' }]);
  expect(startedWorld().refused(['sleep', '--hook', 'nonsense'])).toMatchObject({ code: 'INVALID_INPUT', status: 2 });
});
