import { setImmediate as nextTurn } from 'node:timers/promises';
import { quickHash } from '../../base/text.js';
import { isTaken, pause, withLock } from '../../git/lock/lock.js';
import type { Brain } from '../../home/brain.js';
import { assertNotCancelled } from '../../home/context.js';
import { openIndex } from '../search/open-index.js';
import { countOf, type Embedded, vectorsOf } from './brain-vectors.js';
import { embedderFor } from './embedder-for.js';
import { type InstalledModel, installedModel, modelFolder } from './installed.js';

/** How much work a break can lose. */
const SAVE_EVERY_MS = 2000;

/** Makes the vectors that the brain lacks, after any other process that is at it. It stops if the model is removed. */
export async function embedAll(
  brain: Brain,
  model: InstalledModel,
  withinMs = Number.POSITIVE_INFINITY,
): Promise<Embedded> {
  const { context, repositories } = brain;
  const end = performance.now() + withinMs;
  const lock = modelFolder(context, model.id, `embedding-${quickHash(repositories.public.dir).toString(36)}`);
  const isInstalled = () => installedModel(context)?.id === model.id;
  const mayGoOn = () => {
    assertNotCancelled(context);
    return performance.now() < end && isInstalled();
  };
  const current = async () => vectorsOf(brain, await openIndex(brain), model);

  async function fillAll(): Promise<void> {
    const files = await current();
    let { texts, missing } = countOf(files);
    for (const vectors of files.filter(({ canBeStored }) => canBeStored)) {
      while (!vectors.isDone && mayGoOn()) {
        const embed = await embedderFor(context, model);
        const until = performance.now() + SAVE_EVERY_MS;
        missing -= vectors.fill(embed, (made) => {
          context.progress?.(`making vectors: ${texts - missing + made} of ${texts} texts`);
          return performance.now() < until;
        });
        if (isInstalled()) vectors.save();
        if (!vectors.isOnDisk) return;
        await nextTurn();
      }
    }
  }

  // To wait inside `withLock` would end in an error after two minutes, and a large brain takes longer.
  while (mayGoOn() && isTaken(context.fs, lock)) {
    context.progress?.('waiting for the process that is making the vectors already');
    await pause(100);
  }
  if (mayGoOn()) await withLock(context.fs, lock, fillAll);
  return countOf(await current());
}
