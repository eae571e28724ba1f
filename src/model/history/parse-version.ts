import { commonEnds } from '../../base/bytes.js';
import { attempt, VantError } from '../../base/errors.js';
import type { Document } from '../document/document.js';
import { parseDocument } from '../document/parse.js';

/** A shorter stretch is quicker to parse than to split. */
const WORTH_SPLITTING = 64 * 1024;
const SAMPLE_BYTES = 256;

/**
 * Gives what `parseDocument` gives. That parses all from the first difference with `other` to the last, and in history
 * those often lie far apart. So this goes by way of a version that has only the first half of the differences.
 */
export function parseVersion(path: string, bytes: Buffer, other: Document | undefined, splits = 2): Document {
  const halfway = other && splits > 0 && halfwayBetween(other.bytes, bytes);
  const step = halfway && attempt(() => parseVersion(path, halfway, other, splits - 1));
  if (!step || step instanceof VantError) return parseDocument(path, bytes, other);
  return parseVersion(path, bytes, step, splits - 1);
}

/** The start of `to` and the end of `from`, joined at a text that both have in the middle of their differences. */
function halfwayBetween(from: Buffer, to: Buffer): Buffer | undefined {
  const { head, tail } = commonEnds(from, to);
  const length = to.length - head - tail;
  if (length < WORTH_SPLITTING) return undefined;
  const middle = head + (length >> 1);
  const found = from.indexOf(to.subarray(middle, middle + SAMPLE_BYTES), head);
  return found < 0 ? undefined : Buffer.concat([to.subarray(0, middle), from.subarray(found)]);
}
