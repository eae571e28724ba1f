import fs from 'node:fs';
import { join } from 'node:path';
import { vant } from './measure.mjs';
import { publicOf } from './seed.mjs';

export const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Waits until no background job of the brain is asked for or running. */
export function untilIdle({ home }) {
  const gitdir = join(publicOf(home), '.git');
  const isBusy = (name) => name.endsWith('-request') || fs.readdirSync(join(gitdir, name)).length > 0;
  const jobs = () => fs.readdirSync(gitdir).filter((name) => name.includes('-in-background'));
  for (let waited = 0; waited < 120_000 && jobs().some(isBusy); waited += 50) pause(50);
  // A job saves its code cache after it has let go of its lock.
  pause(300);
}

/** A brain as it is between sessions: its files are no longer young, and its background work is done. */
export function settled(brain) {
  pause(2500);
  vant(brain.home, 'search', 'the cache');
  untilIdle(brain);
  return brain;
}
