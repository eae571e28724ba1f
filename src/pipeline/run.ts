import { collect } from '../base/collect.js';
import { toVantError } from '../base/errors.js';
import { once } from '../base/memo.js';
import { progressTo } from '../base/progress.js';
import { openBrain } from '../home/brain.js';
import type { Caller, Context } from '../home/context.js';
import { assertNotCancelled } from '../home/context.js';
import { HomeNeeded, locateHome } from '../home/find.js';
import { redact } from '../model/check/secrets.js';
import type { Scope } from '../model/document/file-names.js';
import { syncAfter, syncBefore } from './auto-sync/around-call.js';
import type { AnyOperation, Call } from './define.js';
import { checkInput } from './fields.js';
import { grantFor } from './policy.js';
import { keepLinksCurrent, noteUncertainHome, startAutomaticHome } from './project-home.js';
import { errorWithoutSecrets, redactTexts, withoutSecrets } from './redaction.js';

/**
 * The one way in. It checks the input, applies the policy, runs the operation, and hides secrets in all that comes out:
 * the result, notices, events and errors. Whatever goes wrong is thrown as a `VantError`.
 */
export async function runOperation(caller: Caller, operation: AnyOperation, given: unknown): Promise<unknown> {
  try {
    const { call, outcome, project } = await begin(caller, operation, given);
    try {
      const result = isStream(outcome) ? await collect(untilCancelled(caller, outcome)) : await outcome;
      if (project) noteUncertainHome(call.context, project);
      if (!Object(given).dryRun) await syncAfter(operation, call);
      return operation.verbatim ? result : await withoutSecrets(result, call);
    } catch (error) {
      if (!(error instanceof HomeNeeded) || Object(given).dryRun) throw error;
      await startAutomaticHome(call.context);
      return await runOperation(caller, operation, given);
    }
  } catch (error) {
    throw errorWithoutSecrets(toVantError(error));
  }
}

/** `runOperation` for an operation that is a generator: gives each result as soon as it is there. */
export async function* streamOperation(caller: Caller, operation: AnyOperation, given: unknown): AsyncGenerator {
  try {
    const { call, outcome } = await begin(caller, operation, given);
    for await (const item of untilCancelled(caller, outcome)) yield await withoutSecrets(item, call);
  } catch (error) {
    throw errorWithoutSecrets(toVantError(error));
  }
}

async function begin(from: Caller, operation: AnyOperation, given: unknown) {
  const caller: Caller = { ...from, checkouts: new Map() };
  assertNotCancelled(caller);
  const input: { type?: Scope; at?: string; brain?: string } = checkInput(operation.input, given);
  const access = typeof operation.access === 'function' ? operation.access(input) : operation.access;
  const locate = once(() => locateHome(caller));
  const context: Context = {
    ...caller,
    brain: input.brain ?? caller.brain,
    grant: grantFor(caller, access, input.type, locate),
    emit: (name, payload) => caller.emit(name, redactTexts(payload)),
    notify: (notice) => caller.notify(redact(notice)),
    progress: caller.showProgress && progressTo((line) => caller.showProgress?.(redact(line))),
  };
  const project = context.grant.read.length > 0 ? locate()?.project : undefined;
  if (project) await keepLinksCurrent(context, project);
  const { at } = input;
  const past =
    at === undefined ? undefined : await (await import('../history/brain-at-time.js')).travel(openBrain(context), at);
  const brain = once(() => past ?? openBrain(context, locate()));
  const call: Call = {
    context,
    get brain() {
      return brain();
    },
  };
  await syncBefore(operation, call);
  return { call, project, outcome: operation.run(call, input) };
}

const isStream = (outcome: unknown): outcome is AsyncIterable<unknown> => Symbol.asyncIterator in Object(outcome);

async function* untilCancelled(caller: Caller, items: AsyncIterable<unknown>): AsyncGenerator {
  for await (const item of items) {
    assertNotCancelled(caller);
    yield item;
  }
}
