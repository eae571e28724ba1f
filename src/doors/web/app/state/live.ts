import { batch, computed, signal } from '@preact/signals';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Input, Offered } from '../../operations.js';
import { type Answer, ask, NO_SERVER } from './api.js';

const POLL_MS = 1000;

export const memoryRevision = signal('');
export const syncRevision = signal('');
export const isDisconnected = signal(false);

/** Counts the times that all must be read again, for what no revision covers: the code, and the review's marker. */
const reloads = signal(0);

/** Differs each time that all is read again. Any such read may bring a change that no revision has shown yet. */
export const readingRound = computed(() => `${memoryRevision.value} ${reloads.value}`);

async function poll(reload = false): Promise<void> {
  const { result, error } = await ask('revision', {});
  batch(() => {
    isDisconnected.value = error?.code === NO_SERVER.code;
    if (isDisconnected.value) return;
    memoryRevision.value = result?.memory ?? `${error?.message}`;
    syncRevision.value = result?.sync ?? '';
    if (reload) reloads.value++;
  });
}

export const reloadAll = (): Promise<void> => poll(true);

/** Asks each second whether memory has changed, for as long as the page is in view. */
export async function watchMemory(): Promise<void> {
  const again = async () => {
    if (!document.hidden) await poll();
    setTimeout(again, POLL_MS);
  };
  await poll();
  setTimeout(again, POLL_MS);
  addEventListener('focus', reloadAll);
}

export interface Live<Name extends Offered> extends Answer<Name> {
  /** Whether this is still the answer to an earlier input. */
  isBehind: boolean;
}

/**
 * The answer of an operation that only reads, kept current as memory changes. With no input, nothing is asked. One
 * request is under way at a time, and those that newer ones have overtaken are never sent.
 */
export function useLive<Name extends Offered>(name: Name, input: Input<Name> | undefined, also = ''): Live<Name> {
  const key = JSON.stringify(input);
  const [latest, setLatest] = useState<Answer<Name> & { key?: string }>({});
  const queue = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (isWanted) setLatest({ ...(input && (await ask(name, input))), key });
    });
    return () => {
      isWanted = false;
    };
  }, [key, readingRound.value, also]);
  return { ...latest, isBehind: latest.key !== key };
}
