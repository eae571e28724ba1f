import { fstatSync } from 'node:fs';
import { LIMITS } from '../../base/limits.js';
import { readInput } from './terminal.js';

// The JSON that a host gives a hook on stdin. Neither way of reading it waits for stdin to be closed.

/** A host writes a hook's input at once, so what has not come by then is not coming. */
const HOOK_INPUT_MS = 500;

const hasNoInput = () => fstatSync(0).isCharacterDevice();

/** `undefined` until the whole object has come. */
function parse(text: string): unknown {
  try {
    // PowerShell puts a byte-order mark first, and trimming takes it off.
    return text.trimEnd().endsWith('}') ? JSON.parse(text.trim()) : undefined;
  } catch {
    return undefined;
  }
}

/** For a hook that has nothing to do without its input. It runs at every prompt, and is spared the loading of streams. */
export function requiredHookInput(): unknown {
  return hasNoInput() ? undefined : parse(readInput(LIMITS.fileBytes, (text) => parse(text) !== undefined));
}

/** For a hook that has work to do even if no input comes. */
export function optionalHookInput(): Promise<unknown> {
  if (hasNoInput()) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const { stdin } = process;
    const finish = (input?: unknown) => {
      clearTimeout(deadline);
      stdin.destroy();
      resolve(input);
    };
    const deadline = setTimeout(finish, HOOK_INPUT_MS);
    let text = '';
    stdin.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
      if (text.length > LIMITS.fileBytes) return finish();
      const input = parse(text);
      if (input !== undefined) finish(input);
    });
    stdin.on('end', finish).on('error', () => finish());
  });
}
