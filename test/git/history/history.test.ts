import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { onDisk } from '../../support/history.js';
import { NOW, session } from '../../support/in-process.js';

const AGENTS = ['ann', 'bob', 'Cléo "C" Li'];
const FILES = ['goals.md', 'notes.txt', 'topics/git.md'];
const START = NOW / 1000 - 100_000;

/** A commit: how far back each of its parents is, who changed which file, and how wrong their clock was. */
const commitShape = fc.record({
  back: fc.uniqueArray(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 3, size: 'xsmall' }),
  agent: fc.constantFrom(...AGENTS),
  file: fc.constantFrom(...FILES),
  skew: fc.constantFrom(0, 0, 0, -60, -500, 300),
});

/** Has real git make the commits, each on a branch of its own, and gives their ids. A parent before the first is none. */
function importHistory({ world }, shapes) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = shapes.map(({ back, agent, file, skew }, n) => {
    const parents = back
      .filter((steps) => steps <= n)
      .map((steps, at) => `${at ? 'merge' : 'from'} :${n - steps + 1}\n`);
    const who = `committer ${agent} <a@example.com> ${START + 60 * n + skew} +0000\n`;
    const change = `M 100644 inline ${file}\n${data(`- entry ${n}\n`)}`;
    return `commit refs/made/${n}\nmark :${n + 1}\n${who}${data(`change ${n}`)}${parents.join('')}${change}get-mark :${n + 1}\n`;
  });
  const { stdout } = world.exec('git', ['fast-import', '--quiet'], { cwd: world.public, input: commits.join('') });
  return stdout.trim().split('\n');
}

async function randomBrain(seed, length) {
  const brain = await onDisk();
  const [shapes] = fc.sample(fc.array(commitShape, { minLength: length, maxLength: length }), { seed, numRuns: 1 });
  const ids = importHistory(brain, shapes);
  const moveTo = (id) => fs.writeFileSync(`${brain.world.public}/.git/refs/heads/main`, `${id}\n`);
  moveTo(ids.at(-1));
  return Object.assign(brain, { ids, moveTo, index: `${brain.world.public}/.git/vant/history` });
}

function gitLog({ git }) {
  const format = '--format=%x00%H|%P|%an|%cn|%ce|%at|%s';
  const commits = git('log', '--name-only', '--no-renames', '--diff-merges=first-parent', format).split('\0').slice(1);
  return commits.map((text) => {
    const [head, ...files] = text.split('\n').filter(Boolean);
    const [commit, parents, agent, name, email, time, subject] = head.split('|');
    return {
      commit,
      parents: parents.match(/\w+/g) ?? [],
      agent,
      committer: { name, email },
      date: new Date(time * 1000).toISOString(),
      subject,
      files,
    };
  });
}

const logOf = (brain, filter) => brain.call('log', { type: 'public', ...filter });
const byId = (entries) => entries.toSorted((a, b) => a.commit.localeCompare(b.commit));

/** One answer from each file of the index. */
const answersOf = async (brain) => [
  await logOf(brain),
  await logOf(brain, { agent: 'ann' }),
  await brain.call('why', { file: 'goals', entry: 'entry' }, { now: NOW }).catch(String),
  await brain.call('read', { name: 'goals', at: new Date((START + 2000) * 1000).toISOString() }).catch(String),
];

test.each([1, 2, 3])('follows git log as the branch jumps about a random history (seed %i)', async (seed) => {
  const brain = await randomBrain(seed, 80);
  for (const tip of fc.sample(fc.constantFrom(...brain.ids), { seed, numRuns: 10 })) {
    brain.moveTo(tip);
    const log = await logOf(brain);
    const expected = gitLog(brain);
    expect(byId(log.map(({ scope, kind, ...rest }) => ({ ...rest, files: rest.files.sort() })))).toEqual(
      byId(expected),
    );
    const order = log.map(({ commit }) => commit);
    expect(log.filter(({ parents }, at) => parents.some((parent) => order.indexOf(parent) < at))).toEqual([]);

    const since = new Date((START + 1500) * 1000).toISOString();
    const filters = [
      ...AGENTS.map((agent) => [{ agent }, (entry) => entry.agent === agent]),
      ...FILES.map((file) => [{ file }, (entry) => entry.files.includes(file)]),
      [{ kind: 'merge' }, (entry) => entry.parents.length > 1],
      [{ since }, (entry) => entry.date >= since],
      [{ until: since, agent: 'bob' }, (entry) => entry.date <= since && entry.agent === 'bob'],
    ];
    for (const [filter, passes] of filters) expect(await logOf(brain, filter)).toEqual(log.filter(passes));

    // A date picks the last of the first parents up to which all were made by then.
    const line = brain
      .git('log', '--first-parent', '--reverse', '--format=%H %ct')
      .split('\n')
      .map((one) => one.split(' '));
    for (const [, then] of line.slice(-3).filter(([, time]) => time >= line[0][1])) {
      const [commit] = line.findLast((_, at) => line.slice(0, at + 1).every(([, time]) => time <= then));
      const read = (at) => brain.call('read', { name: 'goals', type: 'public', at });
      expect(await read(new Date(then * 1000).toISOString())).toEqual(await read(commit));
    }
  }
  const caughtUp = await answersOf(brain);
  fs.rmSync(`${brain.world.public}/.git/vant`, { recursive: true });
  expect(await answersOf(brain)).toEqual(caughtUp);
});

describe('the answers are the same', () => {
  const DAMAGE = {
    deleted: () => undefined,
    emptied: () => '',
    'cut short': (bytes) => bytes.subarray(0, bytes.length / 2),
    holed: (bytes) => bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 1),
    overwritten: (bytes) => bytes.fill('garbage'),
    lengthened: (bytes) => Buffer.concat([bytes, bytes]),
  };

  test.each(Object.entries(DAMAGE))('with files of the index %s', async (_, damage) => {
    const brain = await randomBrain(4, 50);
    const expected = await answersOf(brain);
    for (const [victims, behind] of [/^commits/, /^mainline/, /^receipt/, /^\d/].flatMap((one) => [
      [one],
      [one, true],
    ])) {
      brain.moveTo(brain.ids.at(behind ? -9 : -1));
      await logOf(brain);
      for (const name of fs.readdirSync(brain.index).filter((one) => victims.test(one))) {
        const bytes = damage(fs.readFileSync(`${brain.index}/${name}`));
        fs.rmSync(`${brain.index}/${name}`);
        if (bytes !== undefined) fs.writeFileSync(`${brain.index}/${name}`, bytes);
      }
      brain.moveTo(brain.ids.at(-1));
      expect(await answersOf(brain), `${victims} ${behind}`).toEqual(expected);
    }
  });

  test('from several processes that build it at once', async () => {
    const brain = await randomBrain(5, 300);
    const runs = await Promise.all(
      Array.from({ length: 4 }, () => brain.world.vantAsync(['log', '--json', '--public'])),
    );
    fs.rmSync(brain.index, { recursive: true });
    const stdout = (await logOf(brain)).map((entry) => `${JSON.stringify(entry)}\n`).join('');
    expect(runs).toEqual(runs.map(() => ({ status: 0, stderr: '', stdout })));
  });

  test.each(['EROFS', 'EACCES', 'ENOSPC'])('where each write to .git fails with %s', async (code) => {
    const brain = await randomBrain(6, 50);
    const refuse = () => {
      throw Object.assign(new Error(code), { code });
    };
    const openSync = (path, flags) =>
      flags === 'r' || flags === 0 || !path.includes('.git') ? fs.openSync(path, flags) : refuse();
    const reader = session({ ...fs, mkdirSync: refuse, writeFileSync: refuse, openSync }, brain.home);
    for (const tip of [brain.ids.at(-20), brain.ids.at(-1)]) {
      brain.moveTo(tip);
      expect(await answersOf(reader)).toEqual(await answersOf(brain));
    }
  });
});

test('after a long first build, only new commits are read', async () => {
  const brain = await onDisk();
  const shapes = Array.from({ length: 5001 }, () => ({ back: [1], agent: 'ann', file: 'data.bin', skew: 0 }));
  const ids = importHistory(brain, shapes);
  brain.git('update-ref', 'HEAD', ids.at(-2));
  expect(brain.world.vant(['log', '--limit', '1']).status).toBe(0);
  brain.git('update-ref', 'HEAD', ids.at(-1));
  expect(brain.world.vant(['log', '--public', '--limit', '1'])).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('change 5000'),
  });

  const prefixes = ids.map((id) => id.slice(0, 4));
  const shared = prefixes.find((prefix, at) => prefixes.indexOf(prefix) < at);
  const { code, details } = brain.world.refused(['undo', shared]);
  expect([code, details.length > 1]).toEqual(['COMMIT_AMBIGUOUS', true]);
});
