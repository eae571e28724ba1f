import { fstatSync, readSync, writeSync } from 'node:fs';
import { codeOf, VantError } from '../../base/errors.js';
import { decode, printable } from '../../base/text.js';

/** Blocks for a moment, while a descriptor that does not block by itself has no room or no data. */
const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);

/** Writes straight to the descriptor, since making `process.stdout` costs as much as a whole read. False once closed. */
export function put(fd: 1 | 2, text: string): boolean {
  if (process.platform === 'win32') {
    (fd === 1 ? process.stdout : process.stderr).write(text);
    return true;
  }
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (codeOf(error) === 'EPIPE') return false;
      if (codeOf(error) !== 'EAGAIN') throw error;
      pause();
    }
  }
  return true;
}

/** Prints lines of text, in which nothing can drive the terminal. */
export const say = (fd: 1 | 2, text: string | string[]): boolean => {
  const joined = [text].flat().join('\n');
  return joined === '' || put(fd, `${printable(joined.replaceAll('\r\n', '\n'))}\n`);
};

/** A file as it is, but for the characters that could drive a terminal. NUL, form feed, a BOM and CRLF cannot. */
export const putFile = (content: string): boolean =>
  put(1, content.replace(/[^ -~\n\0\f\ufeff\r]+|\r(?!\n)/g, printable));

/** Standard input, up to a little past `most` bytes, so that the operation can refuse what is too long. */
export function readInput(most: number): string {
  if (fstatSync(0).isCharacterDevice() && process.stdin.isTTY) {
    throw new VantError('INVALID_INPUT', 'no text was given', { hint: 'give it as an argument, or pipe it in' });
  }
  const bytes = Buffer.alloc(most + 4);
  let length = 0;
  while (length < bytes.length) {
    try {
      const got = readSync(0, bytes, length, bytes.length - length, null);
      if (got === 0) break;
      length += got;
    } catch (error) {
      if (codeOf(error) === 'EOF') break;
      if (codeOf(error) !== 'EAGAIN') throw error;
      pause();
    }
  }
  return decode(bytes.subarray(0, length));
}
