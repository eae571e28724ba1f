import { OPERATIONS } from '../../operations/index.js';
import type { InputOf, ResultOf } from '../../pipeline/define.js';

const { learn, edit, move, remove, pin, unpin, publish, unpublish, mark } = OPERATIONS;
const { review, log, undo, forget, recall, sync, start } = OPERATIONS;

/** All that the page may run. Whatever reads other files or sets up a host is left out. */
export const OFFERED = {
  ...{ learn, edit, move, remove, pin, unpin, publish, unpublish, mark },
  ...{ review, log, undo, forget, recall, sync, start },
  inbox: () => import('../../operations/browse/inbox.js'),
  briefing: () => import('../../operations/browse/briefing.js'),
  activity: () => import('../../operations/browse/activity.js'),
  browse: () => import('../../operations/browse/browse.js'),
  change: () => import('../../operations/browse/change.js'),
  overview: () => import('../../operations/browse/overview.js'),
  projects: () => import('../../operations/browse/projects.js'),
  related: () => import('../../operations/browse/related.js'),
  revision: () => import('../../operations/browse/revision.js'),
  story: () => import('../../operations/browse/story.js'),
  syncStanding: () => import('../../operations/browse/sync-standing.js'),
};

export type Offered = keyof typeof OFFERED;

export type Input<Name extends Offered> = InputOf<(typeof OFFERED)[Name]>;
export type Result<Name extends Offered> = ResultOf<(typeof OFFERED)[Name]>;
