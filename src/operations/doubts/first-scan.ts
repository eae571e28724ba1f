import type { Brain } from '../../home/brain.js';
import { namesIn } from '../../model/doubts/names-in.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import { waitForJob } from '../../pipeline/background-jobs.js';
import { SCAN_COMMAND, scanSoon } from './scan-soon.js';

/** A scan that takes longer goes on, and the next call has its findings. */
const MOST_WAIT_MS = 1500;

/** Waits a moment for a scan, if any of these entries names something in the code. Says whether it did. */
export async function waitForFirstScan(brain: Brain, entries: ShownEntry[]): Promise<boolean> {
  if (!entries.some(({ entry }) => namesIn(entry).length > 0)) return false;
  await scanSoon(brain);
  await waitForJob(brain, SCAN_COMMAND, MOST_WAIT_MS);
  return true;
}
