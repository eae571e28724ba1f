import type { Input, OperationName, Result } from '../../operations/index.js';
import { OPERATIONS } from '../../operations/index.js';
import { checkInput, field, optional } from '../../pipeline/fields.js';
import type { Settings } from '../environment.js';
import { call } from './call.js';

export { VantError } from '../../base/errors.js';
export type { Events } from '../../home/context.js';
export { events } from './events.js';
export type { Input, Result, Settings };

export interface CallOptions {
  /** Stops the call at its next step, with the error `CANCELLED`. */
  signal?: AbortSignal;
}

/** The input may be left out where all of its fields may. */
type Method<Name extends OperationName> =
  object extends Input<Name>
    ? (input?: Input<Name>, options?: CallOptions) => Promise<Result<Name>>
    : (input: Input<Name>, options?: CallOptions) => Promise<Result<Name>>;

/** Each operation of the CLI, as an async method that takes one object. */
export type Vant = { [Name in keyof typeof OPERATIONS]: Method<Name> };

/** A handle on one home. It holds nothing open, and each call sees the brain as it is then. */
export function open(given: Settings = {}): Vant {
  const text = optional(field.string('text', ''));
  const settings = checkInput({ home: text, project: text, brain: text, branch: text, agent: text, cwd: text }, given);
  const method = (name: OperationName) => (input?: Input<OperationName>, options?: CallOptions) =>
    call(settings, name, input, options?.signal);
  return Object.fromEntries(
    Object.keys(OPERATIONS).map((name) => [name, method(name as OperationName)]),
  ) as unknown as Vant;
}
