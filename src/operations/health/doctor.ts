import { join } from 'node:path';
import { type ErrorJson, toVantError, VantError } from '../../base/errors.js';
import { inspect, readIfThere } from '../../base/files.js';
import { count, shortId } from '../../base/text.js';
import type { Repository } from '../../git/repository.js';
import { ignores } from '../../git/store/ignored.js';
import { transact } from '../../git/write/transaction.js';
import { type Brain, openBrain } from '../../home/brain.js';
import type { Context } from '../../home/context.js';
import { dropDerived } from '../../home/derived.js';
import { assertHomeCertain, findHome, isStandIn, searchHome } from '../../home/find.js';
import { openForgets } from '../../home/forgets.js';
import { mayHavePersonal } from '../../home/personal.js';
import { describePrivateRemote, type PrivateRemote, readPrivateRemote, travels } from '../../home/private-remote.js';
import { NO_FILES, viewOf } from '../../home/view.js';
import { LEDGER_PATH, type Scope } from '../../model/document/file-names.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';
import { grantFor } from '../../pipeline/policy.js';
import { invitationOf } from '../team/invitation.js';
import { assertNotStuck, describeTeamStanding, type TeamStanding, teamStanding } from '../team/standing.js';
import { describeMissingHooks, findMissingHooks, type MissingHooks } from './missing-hooks.js';
import { reportOn, wholeViews } from './report.js';

export interface Diagnosis {
  ok: boolean;
  home?: string;
  brain?: string;
  branch?: string;
  agent: string;
  repositories: { scope: Scope; dir: string; state: string }[];
  /** Missing where the brain has no remote. */
  team?: TeamStanding;
  faults: ErrorJson[];
  repaired: string[];
  /** Set once `vant sync --private` has been given a remote. */
  privateSync?: PrivateStanding;
  /** These are no faults: the hooks that are there still work. */
  missingHooks: MissingHooks[];
}

interface PrivateStanding extends PrivateRemote {
  /** Whether a private sync from here covers personal memory. A named home is used without it. */
  coversPersonal: boolean;
  /** Whether it covers this project's private scope. */
  coversProject: boolean;
}

/** Git holds a lock for a moment. One older than this was left by a command that died, or that waits on an editor. */
const STALE_LOCK_MS = 10_000;

export default defineOperation({
  summary: 'Show the home, brain, branch and agent in force, and the state of the repositories',
  input: {
    fix: field.flag('restore a damaged ledger from history'),
    clearCache: field.flag('drop all that Vant has derived from the files; it is made again when needed'),
  },
  // A policy that refuses the call, or cannot be read, is a fault to report. So `doctor` asks for its access itself.
  access: {},
  run: ({ context }, input) => diagnose(context, input),
  describe: describeDiagnosis,
});

/** Reports, and goes on past, whatever would stop another command. */
async function diagnose(
  context: Context,
  { fix, clearCache }: { fix?: boolean; clearCache?: boolean },
): Promise<Diagnosis> {
  const faults = new Map<string, ErrorJson>();
  const probe = async <T>(look: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await look();
    } catch (error) {
      const fault = toVantError(error).toJSON();
      faults.set(fault.message, fault);
      return undefined;
    }
  };

  const repositories: Diagnosis['repositories'] = [];
  const repaired: string[] = [];
  let team: TeamStanding | undefined;
  const grant = await probe(() => grantFor(context, { read: 'any', write: fix ? 'any' : undefined, personal: true }));
  const brain = await probe(() => openBrain({ ...context, grant: grant ?? context.grant }));
  // Personal memory opens without a home, and the lack of one is still worth a report.
  await probe(() => findHome(context));
  await probe(() => assertHomeCertain(context));
  await probe(() => invitationOf(context));
  const scopes = (brain && grant?.read.filter((scope) => scope === 'personal' || !isStandIn(brain.home))) ?? [];
  if (brain && scopes.length > 0) {
    for (const scope of scopes) {
      context.progress?.(`checking the ${scope} repository`);
      if (fix) repaired.push(...((await probe(() => repairLedger(brain, scope))) ?? []));
      for (const look of [readLedger, assertNoStaleLock, assertPrivate]) await probe<unknown>(() => look(brain, scope));
      const state = (await probe(() => stateOf(brain, scope))) ?? 'cannot be written to';
      repositories.push({ scope, dir: brain.repositories[scope].dir, state });
    }
    await probe(() => assertFilesSound(brain));
    team = scopes.includes('public') ? await probe(() => teamStanding(brain)) : undefined;
    await probe(() => assertNotStuck(team));
    for (const open of openForgets(brain)) faults.set(open.message, { code: 'FORGET_PENDING', ...open, details: [] });
    // Last, since the checks above fill the cache again.
    for (const scope of clearCache ? scopes : []) repaired.push(...((await probe(() => clear(brain, scope))) ?? []));
  }
  const branch = context.branch ?? (await probe(() => brain?.repositories.public.head().branch));
  const privateSync = grant?.read.includes('private') ? await probe(() => privateStanding(context)) : undefined;
  const inForce = { home: searchHome(context), brain: brain?.name, branch, agent: context.agent };
  const missingHooks = (await probe(() => findMissingHooks(context))) ?? [];
  const found = { repositories, team, privateSync, missingHooks };
  return { ok: faults.size === 0, ...inForce, ...found, faults: [...faults.values()], repaired };
}

function privateStanding(context: Context): PrivateStanding | undefined {
  const remote = readPrivateRemote(context);
  if (!remote) return undefined;
  return { ...remote, coversPersonal: mayHavePersonal(context), coversProject: travels(context, searchHome(context)) };
}

function describeCover({ coversPersonal, coversProject }: PrivateStanding): string {
  if (!coversPersonal) return 'a named home travels only when you run `vant sync --private` for it';
  return coversProject
    ? "personal memory and this project's private notes travel"
    : "only personal memory travels from here; to add this project's private notes, run `vant sync --private` in it";
}

const readLedger = async (brain: Brain, scope: Scope) => (await viewOf(brain, scope, NO_FILES)).ledger;

async function repairLedger(brain: Brain, scope: Scope): Promise<string[]> {
  if (await readLedger(brain, scope).catch(() => undefined)) return [];
  const commit = await (await import('./restore-ledger.js')).restoreLedger(brain, scope);
  return [`restored the ${scope} ledger from commit ${shortId(commit)}`];
}

async function clear({ repositories }: Brain, scope: Scope): Promise<string[]> {
  await dropDerived(repositories[scope]);
  return [`cleared the ${scope} cache`];
}

/** Goes through the motions of a write, and writes nothing. */
async function stateOf({ context, repositories }: Brain, scope: Scope): Promise<string> {
  const repository = repositories[scope];
  repository.assertSupported();
  await assertIntact(repository);
  if (!repository.head().exists) return 'not a repository yet; `vant start` or the first write makes it one';
  return transact(repository, { env: context.env }, async (draft) => {
    let edits = 0;
    for (const { path, tracked } of await draft.edits()) if (tracked || !(await ignores(repository, path))) edits++;
    const uncommitted =
      edits > 0 ? `${count(edits, 'file')} with edits that \`vant sleep\` or \`vant commit\` would commit` : 'clean';
    return `on ${draft.branch} at ${draft.tip ? shortId(draft.tip) : 'no commit'}, ${uncommitted}`;
  });
}

/** Reads every file of the last commit. The rest of history is for `git fsck`. */
async function assertIntact(repository: Repository): Promise<void> {
  const { fs, gitdir } = repository;
  const { exists, tip } = repository.head();
  if (tip) await repository.readCommit(tip, (paths) => paths);
  if (exists || !inspect(fs, join(gitdir, 'objects'))) return;
  throw new VantError('REPOSITORY_DAMAGED', `${join(gitdir, 'HEAD')} is missing`, {
    hint: 'write the line `ref: refs/heads/main` into that file, with the name of your branch',
  });
}

function assertNoStaleLock({ context, repositories }: Brain, scope: Scope): void {
  const { gitdir } = repositories[scope];
  for (const name of ['index', 'HEAD', `refs/heads/${context.branch ?? repositories[scope].head().branch}`]) {
    const path = join(gitdir, `${name}.lock`);
    const lock = inspect(context.fs, path);
    if (!lock?.isFile() || context.now - lock.mtimeMs < STALE_LOCK_MS) continue;
    throw new VantError('GIT_LOCKED', `git has left ${path}`, {
      hint: 'if no git command is running, delete that file',
    });
  }
}

function assertPrivate({ context: { fs }, repositories }: Brain, scope: Scope): void {
  const { dir, gitdir, secret } = repositories[scope];
  if (!secret) return;
  if (process.platform !== 'win32' && (inspect(fs, dir)?.mode ?? 0) & 0o077) {
    throw new VantError('PRIVATE_EXPOSED', `other users can enter ${dir}`, {
      hint: 'run `vant start`, which closes it',
    });
  }
  if (/^\s*\[remote /m.test(readIfThere(fs, join(gitdir, 'config'))?.toString() ?? '')) {
    throw new VantError('PRIVATE_EXPOSED', `${dir} has a remote`, {
      hint: 'unless you meant it to, run `git remote remove NAME` there',
    });
  }
}

/** The faults of the files are `vant check`'s to list. A ledger's has been reported already. */
async function assertFilesSound(brain: Brain): Promise<void> {
  const { findings } = await reportOn(brain.context, await wholeViews(brain), []);
  const errors = findings.filter(({ severity, file }) => severity === 'error' && file !== LEDGER_PATH);
  if (errors.length === 0) return;
  throw new VantError('CHECK_FAILED', `the brain's files have ${count(errors.length, 'error')}`, {
    hint: 'run `vant check` to see each with its remedy, and `vant check --fix` to mend those with one right answer',
  });
}

function describeDiagnosis(diagnosis: Diagnosis): string[] {
  const { home, brain, branch, agent, repositories, team, privateSync, repaired, faults } = diagnosis;
  const row = (label: string, value = 'none') => `${label}: `.padEnd(9) + value;
  return [
    ...Object.entries({ home, brain, branch, agent }).map(([label, value]) => row(label, value)),
    ...repositories.map(({ scope, state }) => row(scope, state)),
    ...(team ? [row('remote', team.remote), row('sync', describeTeamStanding(team))] : []),
    ...(privateSync
      ? [row('private remote', describePrivateRemote(privateSync)), row('private sync', describeCover(privateSync))]
      : []),
    ...diagnosis.missingHooks.map(describeMissingHooks),
    ...repaired,
    ...faults.map(({ code, message, hint }) => `fault[${code}]: ${message}\n  hint: ${hint}`),
    faults.length === 0 ? 'no faults found' : count(faults.length, 'fault'),
  ];
}
