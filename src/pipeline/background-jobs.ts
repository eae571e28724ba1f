import { setTimeout as pause } from 'node:timers/promises';
import { assertNotRootInUserFolder, inspect } from '../base/files.js';
import { ignoringFailure } from '../git/store/cache.js';
import type { Brain } from '../home/brain.js';
import { SyncRequests } from '../home/sync-requests.js';
import { askFor, meetRequests, waitWhile } from './auto-sync/background.js';

// Work that only fills a cache is done by a process of its own, one at a time for each job and brain. A job is named by
// the hidden command that does it.

/** Has `vant COMMAND` run soon, and does not wait. Where nothing can be stored, nothing is started. */
export function inBackground(brain: Brain, command: string): void {
  ignoringFailure(() => {
    const requests = requestsFor(brain, command);
    if (requests && !brain.past) askFor({ ...brain.context, brain: brain.name }, requests, [command]);
  });
}

/** Waits until a job that was asked for has ended, or for `mostMs`. */
export async function waitForJob(brain: Brain, command: string, mostMs: number): Promise<void> {
  const requests = ignoringFailure(() => requestsFor(brain, command));
  if (requests) await waitWhile(requests, (waited) => waited < mostMs);
}

const LULL_MS = 1000;
const MOST_LULLS_AWAITED = 10;

/** What that command does: it runs `job` until no request is left. With `inLull`, a run of requests is met once, at its end. */
export async function whileRequested(
  brain: Brain,
  command: string,
  job: (brain: Brain) => Promise<unknown>,
  { inLull = false } = {},
): Promise<void> {
  const requests = requestsFor(brain, command);
  if (!requests) return;
  await meetRequests(requests, async () => {
    if (inLull) await untilLull(requests);
    await job({ ...brain, context: { ...brain.context, now: Date.now() } });
  });
}

async function untilLull(requests: SyncRequests): Promise<void> {
  for (let waits = 0; waits < MOST_LULLS_AWAITED; waits++) {
    await pause(LULL_MS);
    if (requests.waitingSince() === undefined) return;
    requests.clear();
  }
}

function requestsFor({ context: { fs, grant }, repositories }: Brain, command: string): SyncRequests | undefined {
  const gitdir = grant.read.map((scope) => repositories[scope].gitdir).find((dir) => inspect(fs, dir)?.isDirectory());
  if (!gitdir) return undefined;
  assertNotRootInUserFolder(fs, gitdir);
  return new SyncRequests(fs, `${gitdir}/vant-${command}`);
}
