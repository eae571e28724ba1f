import fs from 'node:fs';
import { join } from 'node:path';
import { open } from '../../lib/index.js';
import { lib } from '../build/source.mjs';
import { untilPacked } from '../soak/packing.mjs';
import { activeEntry, FEATURES, newText } from './features.mjs';
import { bareNode, git, node, takeTurns, VANT, vant } from './measure.mjs';
import { publicOf, raiseRateLimit, seedBrain, writeEntries } from './seed.mjs';
import { settled, untilIdle } from './settle.mjs';

const remove = (path) => fs.rmSync(path, { recursive: true, force: true });

/** What happens now and then, or on the unlucky path. Each is a CLI command, against an empty Node. */
export async function other({ scratch, rounds, record }) {
  for (const entries of [1000, 10_000]) {
    const size = `${entries.toLocaleString('en')} entries`;
    const brain = seedBrain(scratch('home'), { entries });
    const { home } = brain;
    // A background job that the command has started must not slow the empty Node.
    const baseline = { before: () => untilIdle(brain), run: bareNode };
    const time = async (feature, before, run) => {
      const times = await takeTurns({ ours: { before, run }, baseline }, Math.ceil(rounds / 2));
      record({ section: 'Other', feature, size, against: 'node -e 0', ...times });
    };
    const dir = publicOf(home);
    const command = (feature) => (round) => vant(home, ...FEATURES[feature].cli(FEATURES[feature].input(brain, round)));
    const editByHand = (round) => fs.appendFileSync(join(dir, 'lessons.md'), `- ${newText(round)}\n`);
    const dropCaches = () => {
      [join(dir, '.git/vant'), join(home, 'models/private/vant/.git/vant'), join(lib, 'cache')].map(remove);
    };

    for (const feature of ['wake', 'search']) await time(`${feature}, with no cache`, dropCaches, command(feature));
    settled(brain);
    for (const feature of ['wake', 'search', 'learn']) {
      await time(`${feature}, after a hand edit`, editByHand, command(feature));
    }
    const markEachFile = (round) => Array.from({ length: 10 }, (_, file) => command('resolve')(10 * round + file));
    await time('learn, after a mark in each file', markEachFile, command('learn'));
    const stage = (round) => editByHand(round) ?? git(dir, 'add', 'lessons.md');
    await time('git commit, with the hook', stage, () => git(dir, 'commit', '--quiet', '--message=edit'));
    await time('check', undefined, () => vant(home, 'check'));

    const source = scratch('source');
    writeEntries(source, brain);
    const empty = (round) => join(source, `.home${round}`);
    await time(
      'import',
      (round) => vant(home, 'start', '--home', empty(round)),
      (round) => vant(empty(round), 'import', source),
    );

    const diverge = (round) => {
      const learn = [VANT, ...FEATURES.learn.cli(FEATURES.learn.input(brain, round))];
      node(learn, { cwd: home, env: { ...process.env, VANT_BRANCH: `side${round}` } });
      command('learn')(round);
    };
    await time('branch merge', diverge, (round) => vant(home, 'branch', 'merge', `side${round}`));
  }
}

/** The size of `.git` after 10,000 writes to a brain of 1,000 entries, as Vant leaves it and after `git gc`. */
export async function disk({ scratch, record }) {
  const brain = seedBrain(scratch('home'), { entries: 1000 });
  raiseRateLimit(brain);
  const handle = open({ home: brain.home });
  for (let round = 0; round < 10_000; round++) {
    if (round % 10 === 0) await handle.mark({ ...activeEntry(brain, round), status: 'resolved' });
    else await handle.learn({ file: activeEntry(brain, round).file, text: newText(round), public: true });
  }
  const dir = publicOf(brain.home);
  const mebibytes = () => {
    const counts = git(dir, 'count-objects', '-v').matchAll(/^size(?:-pack)?: (\d+)/gm);
    return [...counts].reduce((sum, [, kibibytes]) => sum + kibibytes / 1024, 0);
  };
  await untilPacked(join(dir, '.git'));
  const left = mebibytes();
  git(dir, 'gc', '--quiet');
  record({
    section: 'Disk',
    note: `10,000 commits: ${left.toFixed(0)} MiB of objects, ${mebibytes().toFixed(0)} after git gc`,
  });
}
