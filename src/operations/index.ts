import type { Caller } from '../home/context.js';
import type { AnyOperation, InputOf, ResultOf } from '../pipeline/define.js';
import { runOperation } from '../pipeline/run.js';

/** Every operation by name: the methods of the library's handle. Each is loaded on first use. */
export const OPERATIONS = {
  learn: () => import('./entries/learn.js'),
  entries: () => import('./entries/list.js'),
  edit: () => import('./entries/edit.js'),
  move: () => import('./entries/move.js'),
  remove: () => import('./entries/remove.js'),
  pin: () => import('./entries/pin.js'),
  unpin: () => import('./entries/unpin.js'),
  publish: () => import('./entries/publish.js'),
  unpublish: () => import('./entries/unpublish.js'),

  mark: () => import('./marks/mark.js'),
  reopen: () => import('./marks/reopen.js'),
  standing: () => import('./marks/standing.js'),
  list: () => import('./marks/list.js'),
  deltas: () => import('./marks/deltas.js'),
  summary: () => import('./marks/summary.js'),
  ledger: () => import('./marks/ledger.js'),
  evict: () => import('./marks/evict.js'),

  review: () => import('./review/review.js'),

  wake: () => import('./session/wake.js'),
  search: () => import('./search/search.js'),
  recall: () => import('./recall/recall.js'),
  sleep: () => import('./session/sleep.js'),
  succession: () => import('./session/succession.js'),

  read: () => import('./files/read.js'),
  readActive: () => import('./files/read-active.js'),
  files: () => import('./files/names.js'),
  corpus: () => import('./files/corpus.js'),
  commit: () => import('./files/commit.js'),
  import: () => import('./import/import.js'),

  start: () => import('./brains/start.js'),
  home: () => import('./brains/home.js'),
  setup: () => import('./brains/setup.js'),
  migrate: () => import('./migrate/migrate.js'),
  brains: () => import('./brains/list.js'),
  pushBrain: () => import('./brains/push.js'),
  switchBrain: () => import('./brains/switch.js'),
  popBrain: () => import('./brains/pop.js'),

  log: () => import('./history/log.js'),
  why: () => import('./history/why.js'),
  undo: () => import('./history/undo.js'),
  forget: () => import('./forget/forget.js'),

  sync: () => import('./sync/sync.js'),
  branchList: () => import('./branches/list.js'),
  branchSwitch: () => import('./branches/switch.js'),
  branchMerge: () => import('./branches/merge.js'),

  model: () => import('./meaning/status.js'),
  installModel: () => import('./meaning/install.js'),
  removeModel: () => import('./meaning/remove.js'),
  embed: () => import('./meaning/embed.js'),

  check: () => import('./health/check.js'),
  stale: () => import('./doubts/stale.js'),
  doctor: () => import('./health/doctor.js'),
};

/** With those that only git, a host's hook or Vant itself calls. */
export const ALL_OPERATIONS = {
  ...OPERATIONS,
  checkHook: () => import('./git-hooks/check-hook.js'),
  mergeDriver: () => import('./git-hooks/merge-driver.js'),
  joinTeam: () => import('./team/join.js'),
  syncInBackground: () => import('./team/sync-in-background.js'),
  compareInBackground: () => import('./similar/compare-in-background.js'),
  indexInBackground: () => import('./search/index-in-background.js'),
  scanInBackground: () => import('./doubts/scan-in-background.js'),
  embedInBackground: () => import('./meaning/embed-in-background.js'),
  sendUnsent: () => import('./team/send-unsent.js'),
};

export type OperationName = keyof typeof ALL_OPERATIONS;

export type Input<Name extends OperationName> = InputOf<(typeof ALL_OPERATIONS)[Name]>;
export type Result<Name extends OperationName> = ResultOf<(typeof ALL_OPERATIONS)[Name]>;

export const loadOperation = async (name: OperationName): Promise<AnyOperation> =>
  (await ALL_OPERATIONS[name]()).default;

export const run = async <Name extends OperationName>(
  caller: Caller,
  name: Name,
  input?: Input<Name>,
): Promise<Result<Name>> => (await runOperation(caller, await loadOperation(name), input)) as Result<Name>;
