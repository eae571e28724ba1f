import { openBrain } from '../../src/home/brain.js';
import { repack } from '../../src/home/index/repack.js';
import { surveysOf } from '../../src/home/index/survey.js';

const grant = { read: ['public', 'private'], write: [] };

/** The brain of an in-process session, as a call that only reads has it. */
export const opened = (session) => openBrain({ ...session.context(), grant });

export async function packAll(session) {
  const brain = opened(session);
  await repack(brain, await surveysOf(brain), grant.read);
}
