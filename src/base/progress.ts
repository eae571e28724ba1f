/** Work that is quicker than this says nothing. */
export const QUIET_MS = 1000;

/** Parsing this much markdown takes about as long as that. */
const QUIET_BYTES = 2 * 1024 * 1024;

/** To be called before each step of work that may be long, with the size of the step's input if that can be large. */
export type Progress = (step: string, bytes?: number) => void;

/**
 * Shows a step once a second, counted from the first, and whenever that one step will take as long. It needs no timer,
 * so it serves work that keeps the thread busy.
 */
export function progressTo(show: (line: string) => void): Progress {
  let lastShown: number | undefined;
  return (step, bytes = 0) => {
    const now = Date.now();
    lastShown ??= now;
    if (now - lastShown < QUIET_MS && bytes < QUIET_BYTES) return;
    lastShown = now;
    show(step);
  };
}

/**
 * For work that waits on the network or on another process. Its latest step is shown again until it ends, so that the
 * user can tell slow work from a hung program. Nothing is said before the first step: git may be asking for a password.
 */
export async function withProgress<T>(
  label: string,
  progress: Progress | undefined,
  work: (onStep: (step: string) => void) => Promise<T>,
): Promise<T> {
  const began = Date.now();
  let latest: string | undefined;
  const tick = () => latest && progress?.(`${label}, ${Math.round((Date.now() - began) / 1000)} s: ${latest}`);
  const timer = setInterval(tick, QUIET_MS / 10);
  try {
    return await work((step) => {
      latest = step;
    });
  } finally {
    clearInterval(timer);
  }
}
