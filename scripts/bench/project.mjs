import fs from 'node:fs';
import { join } from 'node:path';
import { newText } from './features.mjs';
import { bareNode, git, node, takeTurns, VANT } from './measure.mjs';
import { question, writeEntries } from './seed.mjs';
import { pause, untilIdle } from './settle.mjs';

const SHAPE = { entries: 1000, prose: true };

/** Vant as `vant start` sets it up in a code repository: a home under `~/.vant`, private entries, and personal memory. */
export async function project({ scratch, rounds, record }) {
  const cwd = scratch('code');
  const env = { ...process.env, HOME: scratch('user') };
  const vant = (args, input) => node([VANT, ...args], { cwd, env, input: JSON.stringify(input) });
  for (const dir of [cwd, env.HOME]) fs.mkdirSync(dir);
  git(cwd, 'init', '--quiet');
  git(cwd, 'remote', 'add', 'origin', 'https://example.com/team/code.git');
  git(cwd, 'commit', '--quiet', '--allow-empty', '--message=start');
  vant(['start']);
  const { home } = JSON.parse(vant(['home', '--json']));
  writeEntries(join(home, 'models/private/vant'), SHAPE);
  vant(['learn', 'preferences', 'The user likes short answers.', '--personal']);
  vant(['sleep', 'Half done.']);
  const entries = JSON.parse(vant(['memory', 'list', 'errors', '--json'])).filter(({ isHeading }) => !isHeading);
  pause(2500);
  vant(['search', 'the cache']);
  untilIdle({ home });

  const hook = (verb, event) => vant([verb, '--hook', 'claude'], event);
  const commands = {
    'wake, as a hook': (round) => hook('wake', { session_id: `start ${round}`, source: 'startup' }),
    search: (round) => vant(['search', question(round * 37, SHAPE)]),
    'recall, as a hook': (round) =>
      hook('recall', { session_id: 'one', hook_event_name: 'UserPromptSubmit', prompt: question(round * 37, SHAPE) }),
    'mark, by id': (round) => vant(['mark', entries[round].id, 'resolved']),
    learn: (round) => vant(['learn', 'lessons', newText(round)]),
  };
  for (const [feature, ours] of Object.entries(commands)) {
    const times = await takeTurns({ ours, baseline: bareNode }, rounds);
    record({ section: 'In a project', feature, size: '1,000 of prose', against: 'node -e 0', ...times });
  }
  untilIdle({ home });
}
