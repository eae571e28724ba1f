import { fstatSync } from 'node:fs';
import { LIMITS } from '../../base/limits.js';

/** A host writes a hook's input at once, so what has not come by then is not coming. */
const HOOK_INPUT_MS = 500;

/**
 * The JSON that a host gives a hook on stdin, or `undefined` if none comes. It does not wait for stdin to be closed. A plain
 * read would spare the loading of Node's streams, but cannot be given up, and so could hold up the agent's turn.
 */
export function readHookInput(): Promise<unknown> {
  if (fstatSync(0).isCharacterDevice()) return Promise.resolve(undefined);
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
      if (!chunk.trimEnd().endsWith('}')) return;
      try {
        // PowerShell puts a byte-order mark first, and trimming takes it off.
        finish(JSON.parse(text.trim()));
      } catch {
        // The rest of the object is still to come.
      }
    });
    stdin.on('end', finish).on('error', () => finish());
  });
}
