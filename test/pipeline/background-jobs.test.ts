import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { SyncRequests } from '../../src/home/sync-requests.js';
import { whileRequested } from '../../src/pipeline/background-jobs.js';
import { session } from '../support/in-process.js';
import { opened } from '../support/packs.js';
import { startedWorld } from '../support/world.js';

vi.mock('node:timers/promises');

test.each([
  [0, 1],
  [3, 4],
  [100, 10],
])('a job that waits for a lull, and is asked for %i more times, first runs after %i waits', async (more, waits) => {
  const world = startedWorld();
  const requests = new SyncRequests(fs, join(world.public, '.git/vant-tidy'));
  let waited = 0;
  const runsAfter = [];
  vi.mocked(pause).mockImplementation(async () => {
    if (++waited <= more && runsAfter.length === 0) requests.add();
  });
  requests.add();
  await whileRequested(opened(session(fs, world.home)), 'tidy', async () => runsAfter.push(waited), { inLull: true });
  expect(runsAfter).toEqual([waits]);
});
