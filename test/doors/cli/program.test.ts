import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../../src/doors/cli/catalog.js';
import { as, BIN, ROOT, startedWorld, World } from '../../support/world.js';

const FEARS = { 'fears.md': '# Fears\n\n- fear of heights\n- fear of the dark\n' };

test('a reason is the rest of the line, and each resolution command shows the mark', () => {
  const world = startedWorld(FEARS);
  world.ok(['resolution', 'resolve', 'fears', 'fear of heights', 'climbed', 'a', 'tower'], as('ada'));
  expect(world.ok(['resolution', 'reject', 'fears', 'fear of moths', '--ttl', '86400000'])).toContain(
    'entry not in file',
  );
  expect(world.ok(['resolution'])).toBe(world.ok(['resolution', 'status']));
  expect(world.json(['resolution'])).toMatchObject({ resolved: 1, deprecated: 0, rejected: 1, deltas: 2 });
  expect(world.ok(['resolution', 'list', 'resolved', 'fears'])).toMatch(
    /^resolved .*heights \[\w+\]\n +climbed a tower \(ada, .*\)\n$/,
  );
  expect(world.json(['resolution', 'list', 'rejected'])).toMatchObject([{ file_note: 'entry not in file' }]);
  expect(world.ok(['resolution', 'deltas', 'fears', '1'])).toMatch(/^.*moths\n$/);
  expect(world.ok(['resolution', 'is-active', 'fears', 'heights'])).toMatch(/: RESOLVED\n$/);
  expect(world.ok(['resolution', 'is-active', 'fears', 'dark'])).toMatch(/: ACTIVE\n$/);
  expect(world.ok(['resolution', 'evict'])).toBe('evicted 0 expired marks\n');
  expect(world.refused(['resolution', 'deltas', 'all']).hint).toMatch(/file/);
  world.expectClean();
});

test('bin/resolution.js is vant resolution', () => {
  const world = startedWorld(FEARS);
  const direct = (...args) => world.exec(process.execPath, [join(ROOT, 'bin/resolution.js'), ...args]);
  expect(direct('deprecate', 'fears', 'dark', 'has a lamp').status).toBe(0);
  for (const args of [[], ['list'], ['list', '--json'], ['nonsense']]) {
    expect(direct(...args)).toEqual(world.vant(['resolution', ...args]));
  }
});

test('a refusal exits 1 and a wrong call 2, each with a code and a next step on stderr', () => {
  const world = startedWorld(FEARS);
  expect(world.vant(['resolution', 'resolve', 'fears', 'fear of', 'over it'])).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(
      /^error\[ENTRY_AMBIGUOUS\]: .*\n +3 +fear of heights \[\w+\]\n +4 +fear of the dark \[\w+\]\nhint: .*--line 3\n$/,
    ),
  });
  const wrong = [
    ['fly'],
    ['resolution', 'resolve', 'fears'],
    ['wake', '--loud'],
    ['log', '--public', '--private'],
    ['wake', '--budget', 'lots'],
    ['resolution', 'list', 'done'],
  ];
  for (const args of wrong) {
    expect(world.vant(args)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^error\[INVALID_INPUT\]: .*\nhint: .*\n$/),
    });
  }
});

test('a misspelt command is named, with those that there are', () => {
  expect(new World().vant(['resolution', 'reslove', 'fears', 'x']).stderr).toMatch(
    /no command reslove\nhint: .*resolve/,
  );
});

test('text comes from arguments, from after --, or from stdin', () => {
  const world = startedWorld();
  world.ok(['memory', 'learn', 'lessons', '--', '--force is never needed']);
  world.ok(['memory', 'learn', 'lessons', '- pasted with its bullet']);
  world.ok(['memory', 'learn', 'lessons'], { input: '\ufeffpiped in\r\n' });
  world.ok(['memory', 'learn', 'lessons', '--top', 'first', 'of', 'all']);
  expect(world.ok(['brain', 'read', 'lessons']).match(/(?<=^- [\d-]+: ).*/gm)).toEqual([
    'first of all',
    '--force is never needed',
    'pasted with its bullet',
    'piped in',
  ]);
  expect(world.refused(['memory', 'learn', 'lessons']).code).toBe('INVALID_INPUT');
});

test('on a branch that is not checked out, the program says so', () => {
  const { stderr } = startedWorld(FEARS).vant(['resolution', 'resolve', 'fears', 'dark'], {
    env: { VANT_BRANCH: 'trial' },
  });
  expect(stderr).toContain('vant branch switch trial');
});

test('every command has a help with an example, which needs no home', async () => {
  const world = new World();
  for (const { name, example } of COMMANDS) {
    expect(world.ok([...name.split(' '), '--help'])).toContain(`Example:\n  ${example}`);
  }
  expect(world.ok(['--version'])).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(fs.readdirSync(world.home)).toEqual([]);
});

test('help takes a command of two words', () => {
  expect(new World().ok(['help', 'memory', 'move'])).toContain('vant memory move k7m2xqptd');
});

test.each(['lern --help', 'help lern'])('`vant %s` names the command that was meant', (call) => {
  const { status, stderr } = new World().exec('node', [BIN, ...call.split(' ')]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean learn?')]);
});

test('the example in each help is a right call', async () => {
  const world = startedWorld(FEARS);
  // These two name a remote host, and git's placeholders.
  // These need a remote, git, a browser or the network.
  const others = ['sync', 'merge-driver', 'ui', 'model install'];
  for (const { example } of COMMANDS.filter(({ name }) => !others.includes(name))) {
    const { status, stderr } = world.exec('bash', ['-c', `vant() { node '${BIN}' "$@"; }; ${example}`]);
    expect([status === 2, stderr.includes('UNEXPECTED')], `${example}: ${stderr}`).toEqual([false, false]);
  }
});
