import { fstatSync, readSync, writeSync } from 'node:fs';
import { codeOf, VantError } from '../../base/errors.js';
import { printable } from '../../base/text.js';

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

const PIECE_BYTES = 65_536;

/**
 * Standard input, up to a little past `most` bytes, so that the operation can refuse what is too long. It does not wait
 * for more once what has come `isWhole`.
 */
export function readInput(most: number, isWhole: (text: string) => boolean = () => false): string {
  if (fstatSync(0).isCharacterDevice() && process.stdin.isTTY) {
    throw new VantError('INVALID_INPUT', 'no text was given', { hint: 'give it as an argument, or pipe it in' });
  }
  const piece = Buffer.allocUnsafeSlow(PIECE_BYTES);
  const decoder = new TextDecoder();
  let text = '';
  for (let length = 0; length <= most + 3 && !isWhole(text); ) {
    const got = readPiece(piece);
    if (got === 0) break;
    length += got;
    text += decoder.decode(piece.subarray(0, got), { stream: true });
  }
  return text + decoder.decode();
}

function readPiece(piece: Buffer): number {
  for (;;) {
    try {
      return readSync(0, piece, 0, piece.length, null);
    } catch (error) {
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN') throw error;
      pause();
    }
  }
}
