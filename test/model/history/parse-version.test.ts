import { expect, test } from 'vitest';
import { parseDocument } from '../../../src/model/document/parse.js';
import { parseVersion } from '../../../src/model/history/parse-version.js';

const lines = Array.from({ length: 2000 }, (_, n) =>
  n % 25 === 0 ? `\n## Topic ${n}\n` : `- Note ${n}: the café's build ${'is slow '.repeat(10)}`,
);
const version = (changes) => Buffer.from(lines.map((line, n) => changes[n] ?? line).join('\n'));
const today = parseDocument('notes.md', version({}));

test.each([
  ['both ends', { 3: '- First\n- Second', 1998: '' }],
  ['many places', { 3: '', 480: '# Title', 990: '  - Held', 1400: 'A paragraph', 1998: '- Last' }],
  ['a fence that spans the middle', { 3: '```', 1998: '```' }],
  ['a middle that is all new', { 3: '- New\n'.repeat(300), 1000: `- ${'new '.repeat(2000)}`, 1998: '' }],
])('a large file with changes at %s has the entries of a fresh parse', (_, changes) => {
  const fresh = parseDocument('notes.md', version(changes));
  expect(parseVersion('notes.md', fresh.bytes, today).entries).toEqual(fresh.entries);
  expect(parseVersion('notes.md', today.bytes, fresh).entries).toEqual(today.entries);
});
