import { HOOK_HOSTS } from '../../hosts/hosts.js';
import { type Session, sessionOf } from '../../operations/host-hooks/session.js';
import { checkInput, field } from '../../pipeline/fields.js';
import type { Invocation } from './command.js';
import { readHookInput } from './hook-stdin.js';
import { put } from './terminal.js';

// The commands that an agent's host runs, with `--hook`.

async function readSession({ caller, hook }: Invocation): Promise<[Session, input: unknown]> {
  const host = checkInput({ hook: field.choice(HOOK_HOSTS, 'host', '') }, { hook }).hook;
  const input = await readHookInput();
  return [sessionOf(caller, host, input), input];
}

export async function wakeForHost(invocation: Invocation): Promise<number> {
  const [session] = await readSession(invocation);
  const { startSession } = await import('../../operations/host-hooks/session-start.js');
  put(1, await startSession(session, invocation.input));
  return 0;
}

export async function recallForHost(invocation: Invocation): Promise<number> {
  const { recallForSession } = await import('../../operations/host-hooks/session-recall.js');
  put(1, await recallForSession(...(await readSession(invocation))));
  return 0;
}

export async function sleepForHost(invocation: Invocation): Promise<number> {
  const [session] = await readSession(invocation);
  const { endSession } = await import('../../operations/host-hooks/session-end.js');
  await endSession(session, invocation.input);
  return 0;
}
