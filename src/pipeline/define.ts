import type { Brain } from '../home/brain.js';
import type { Context } from '../home/context.js';
import type { Scope } from '../model/document/file-names.js';
import type { Checked, Fields, Unchecked } from './fields.js';

/** `any` is at least one scope: the one that the input's `type` names, if it does. */
export type Need = Scope | 'any' | 'both';

/** What an operation needs of the policy. One that asks for no `write` cannot write. */
export interface Access {
  read?: Need;
  write?: Need;
  /** Whether the call sees personal memory too, if there is any. The policy counts that as private. */
  personal?: boolean;
}

export type Door = 'cli' | 'mcp';

export type AutoSync = 'receive-first' | 'send-last';

/** What the runner hands to an operation. */
export interface Call {
  context: Context;
  /** The brain in force, as it was `at` any time in the input. It is opened on first use, and fails if there is none. */
  readonly brain: Brain;
}

/** An operation that gives its results one by one, as a generator, comes to a list of them. */
export type Whole<Outcome> = Outcome extends AsyncIterable<infer Item> ? Item[] : Awaited<Outcome>;

/** All there is to know about one operation. Every door takes its options, its help and its words from here. */
export interface Operation<Shape extends Fields = Fields, Outcome = unknown> {
  /** One sentence, without its full stop. */
  summary: string;
  input: Shape;
  access: Access | ((input: Checked<Shape>) => Access);
  /**
   * For memory that syncs by itself. `receive-first` waits a moment for a remote's changes, and `send-last` waits until
   * the remote has ours. By default, a sync is started after the call if one is due, and is not waited for.
   */
  autoSync?: AutoSync | 'never';
  run(call: Call, input: Checked<Shape>): Outcome;
  /** The result as a person or a model reads it. Where it names a call to make next, `door` says in whose terms. */
  describe(result: Whole<Outcome>, input: Unchecked<Shape>, door?: Door): string | string[];
  /** Set where the result is files exactly as they are written. In any other result, secrets are hidden. */
  verbatim?: true;
}

/** For code that works on any operation. */
// biome-ignore lint/suspicious/noExplicitAny: an operation both takes and gives its own types, so no other type fits all
export type AnyOperation = Operation<any, any>;

/** A function that loads an operation's module, as a door lists it. */
type Loader = () => Promise<{ default: Pick<AnyOperation, 'input' | 'run'> }>;
type Loaded<Load extends Loader> = Awaited<ReturnType<Load>>['default'];

export type InputOf<Load extends Loader> = Unchecked<Loaded<Load>['input']>;
export type ResultOf<Load extends Loader> = Whole<ReturnType<Loaded<Load>['run']>>;

export const defineOperation = <Shape extends Fields, Outcome>(
  operation: Operation<Shape, Outcome>,
): Operation<Shape, Outcome> => operation;
