import { VantError } from '../base/errors.js';
import type { Fs } from '../base/files.js';
import type { Progress } from '../base/progress.js';
import type { Checkout } from '../git/checkout.js';
import { excerpt } from '../model/check/secrets.js';
import type { Scope } from '../model/document/file-names.js';
import type { Brain } from './brain.js';

export interface Events {
  'resolution:changed': { file: string; entry: string; status: string; reason: string; timestamp: number };
  'resolution:evicted': { file: string; entry: string; status: string; timestamp: number };
  'memory:learned': { file: string; entry: string; scope: string; commit: string; timestamp: number };
}

/** Who calls, and from where. A door reads the environment and the clock once, and puts them here. */
export interface Caller {
  fs: Fs;
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  /** In milliseconds. */
  now: number;
  /** A random name for the call, by which its commits in the two scopes are known to belong together. */
  callId: string;
  /** The folder of the installed package. */
  install: string;
  home?: string;
  /** The project's folder, where it is not `cwd`. `projectFolderOf` gives the one in force. */
  project?: string;
  brain?: string;
  branch?: string;
  agent: string;
  /** Whether `policy.json` applies. It does for all but the spec's synchronous functions. */
  secured: boolean;
  /** Stops the call at its next step. A commit that has been made stays. */
  signal?: AbortSignal;
  /** When the caller must have its answer, as a host's end hook must. It limits only the wait for a push. */
  deadline?: number;
  /** By project folder, the checkouts that the call has found. Many of its steps ask for the same one. */
  checkouts?: Map<string, Checkout | undefined>;
  /** Called with the lock held, before each change to a scope. It may throw, to refuse the change. */
  beforeWrite?(brain: Brain): void;
  emit<Name extends keyof Events>(name: Name, payload: Events[Name]): void;
  /** Tells the user something that is not the result, such as a file that was passed over. */
  notify(message: string): void;
  /** Shows how far long work has got. Only a door that can do so while the call runs has it. */
  showProgress?(line: string): void;
}

/** What one call may do. It is the part of the agent's policy that the operation has asked for. */
export interface Grant {
  read: readonly Scope[];
  write: readonly Scope[];
  /** `null` is no limit. */
  writesPerMinute: number | null;
  writesPerDay: number | null;
}

/** All that an operation knows of the world. Only the runner makes one. */
export interface Context extends Caller {
  grant: Grant;
  /** Missing where the door shows none. */
  progress?: Progress;
}

/** Everything that reads or writes a scope asks this, so an operation cannot get round the policy by mistake. */
export function assertGranted({ agent, grant }: Context, access: 'read' | 'write', scope: Scope): void {
  if (!grant[access].includes(scope)) throw notAllowed(agent, access, scope);
}

export const notAllowed = (agent: string, access: 'read' | 'write', scope?: Scope): VantError =>
  new VantError(
    'CAPABILITY_NOT_ALLOWED',
    `${excerpt(agent)} may not ${access} ${scope ? `the ${scope === 'personal' ? 'private' : scope} scope` : 'this brain'}`,
    { hint: 'ask the owner to allow it in models/policy.json' },
  );

export function assertNotCancelled({ signal }: Caller): void {
  if (!signal?.aborted) return;
  throw new VantError('CANCELLED', 'the call was cancelled', { hint: '`vant log` shows what it had done by then' });
}
