import { join } from 'node:path';
import { inspect, removeIfThere } from '../../base/files.js';
import { type Env, inRepository, type Ran, runGit, withSettings } from '../program.js';
import type { Repository } from '../repository.js';
import { HEADS, TAGS } from '../store/refs.js';
import { flushFolders } from '../write/flushing.js';
import { type Connection, NoGit, refNamed, type Transport } from './connection.js';
import { PROGRESS, remoteError } from './failure.js';
import { INCOMING } from './origin.js';

const SETTINGS = [
  'core.fsync=all',
  'gc.auto=0',
  'maintenance.auto=false',
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=60',
];
const DENIED = /Authentication failed|Permission denied \(|could not read (Username|Password)|returned error: 40[13]/;

/** Uses the `git` program, and so the user's SSH keys, credential helpers and proxy. Run one fetch at a time. */
export function programTransport(connection: Connection): Transport {
  const { repository, address, name, env, progress, signal } = connection;
  const { fs, dir, gitdir } = repository;
  const remote = name ?? address.url;
  const onStderr = (text: string) => {
    const step = text.split(/[\r\n]/).findLast((line) => PROGRESS.test(line));
    if (step) progress(PROGRESS.exec(step)?.[1] ?? '');
  };
  const git = async (args: string[], more: Env = {}): Promise<Ran> => {
    const run = { ...inRepository(dir, { ...env, ...more }), onStderr, signal };
    const ran = await runGit([...withSettings(SETTINGS), ...args], run);
    if (!ran) throw new NoGit();
    return ran;
  };
  const failure = ({ stderr }: Ran) =>
    remoteError(DENIED.test(stderr) ? 'REMOTE_DENIED' : 'REMOTE_UNREACHABLE', connection, stderr);

  return {
    async branches() {
      const ran = await git(['ls-remote', '--symref', '--', remote, 'HEAD', `${HEADS}*`, `${TAGS}*`]);
      if (!ran.ok) throw failure(ran);
      const text = ran.stdout.toString();
      return {
        names: text.match(/(?<=\trefs\/heads\/).+/g) ?? [],
        tags: text.match(/(?<=\trefs\/tags\/)[^^\n]+$/gm) ?? [],
        head: /^ref: refs\/heads\/(.+)\tHEAD/m.exec(text)?.[1],
      };
    },

    async fetch(branch) {
      const started = fileTime(repository);
      removeIfThere(fs, join(gitdir, `${INCOMING}.lock`));
      const only = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--no-prune', '--refmap='];
      // In a partial clone, `--no-filter` brings the files of the new commits along, which the merge needs.
      const ran = await git([
        'fetch',
        '--progress',
        '--no-filter',
        ...only,
        '--',
        remote,
        `+${refNamed(branch)}:${INCOMING}`,
      ]);
      if (!ran.ok && ran.stderr.includes("couldn't find remote ref")) return undefined;
      if (!ran.ok) throw failure(ran);
      await flushObjectFolders(repository, started);
      return repository.ref(INCOMING);
    },

    async push(branch, { tip, expected, replaces }) {
      const lease = replaces ? [`--force-with-lease=${refNamed(branch)}:${expected}`] : [];
      // The user's hooks run. `VANT_CHECKED` tells Vant's own hook that this commit is checked already.
      const args = ['push', '--progress', '--no-follow-tags', ...lease, '--', remote, `${tip}:${refNamed(branch)}`];
      const ran = await git(args, { VANT_CHECKED: tip });
      if (ran.ok) return;
      if (!/failed to push some refs/.test(ran.stderr)) throw failure(ran);
      throw remoteError('PUSH_REJECTED', connection, ran.stdout.toString() + ran.stderr);
    },
  };
}

/** The time by the file system's own clock, which may be coarser than the machine's, or another machine's. */
function fileTime({ fs, gitdir }: Repository): number {
  const stamp = join(gitdir, 'vant-fetched');
  fs.writeFileSync(stamp, '\n');
  return fs.statSync(stamp).mtimeMs;
}

/** git flushes the objects that it fetches, and not the folders that name them. */
function flushObjectFolders({ fs, gitdir }: Repository, since: number): Promise<void> {
  const objects = join(gitdir, 'objects');
  const folders = [objects, ...fs.readdirSync(objects).map((name) => `${objects}/${name}`)];
  const changed = folders.filter((folder) => (inspect(fs, folder)?.mtimeMs ?? 0) >= since);
  return flushFolders(fs, changed);
}
