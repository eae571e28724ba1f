import { readBody } from '../markdown/body.js';
import { assertText, type Document } from './document.js';
import type { Entry } from './entry.js';
import { formatOf } from './file-names.js';
import { keyOf } from './key.js';
import { type Lines, linesOf } from './lines.js';

/** Any other version of the same file makes this quicker, and changes nothing in the result. */
export function parseDocument(path: string, bytes: Buffer, other?: Document): Document {
  if (other?.bytes === bytes) return other;
  assertText(path, bytes);
  const lines = linesOf(bytes);
  if (formatOf(path) !== 'md') return { path, bytes, entries: plainEntries(lines) };
  const parsed = other && { lines: linesOf(other.bytes), entries: other.entries };
  return { path, bytes, entries: readBody(lines, path, parsed) };
}

function plainEntries(lines: Lines): Entry[] {
  const entries: Entry[] = [];
  for (let line = 0; line < lines.count; line++) {
    const text = lines.text(line).trim();
    if (/^[[\]{},§\s]*$/.test(text)) continue;
    entries.push({ kind: 'line', text, key: keyOf(text), line, textEnd: line + 1, end: line + 1, parent: -1 });
  }
  return entries;
}
