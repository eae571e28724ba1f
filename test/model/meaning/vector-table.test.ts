import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from '../../../src/model/document/parse.js';
import { piecesOf } from '../../../src/model/meaning/pieces.js';
import { asQuery, VectorTable } from '../../../src/model/meaning/vector-table.js';
import { dot, unitVector } from '../../../src/model/meaning/vectors.js';

const piecesIn = (text) => piecesOf(parseDocument('notes.md', Buffer.from(text)).entries);

test('a stored vector gives nearly the cosine of the exact one, at any number of dimensions', () => {
  const pair = fc.tuple(fc.integer({ min: -1000, max: 1000 }), fc.integer({ min: -1000, max: 1000 }));
  const property = fc.property(fc.array(pair, { minLength: 1, maxLength: 1024, size: 'max' }), (pairs) => {
    const [entry, query] = [0, 1].map((side) => unitVector(Float32Array.from(pairs, (both) => both[side])));
    const table = VectorTable.of(piecesIn('- one\n- two\n'), pairs.length);
    table.set(1, entry);
    const stored = new VectorTable(table.bytes.slice(), pairs.length);
    expect(stored.cosine(0, asQuery(query))).toBeNaN();
    expect(Math.abs(stored.cosine(1, asQuery(query)) - dot(entry, query))).toBeLessThan(0.005);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a text keeps its vector when it moves, is marked, gets a date, or is saved with other line ends', () => {
  const old = VectorTable.of(piecesIn('- one\n- two\n  and more\n- three\n'), 2);
  for (const row of old.missingRows()) old.set(row, Float32Array.of(row === 0 ? 1 : 0, row === 0 ? 0 : 1));
  const saved = '\ufeff- three <!-- rejected 7c20be -->\r\n- new\r\n- 2027-01-02: one\r\n- two\r\n  and more\r\n';
  const table = VectorTable.of(piecesIn(saved), 2, old);
  expect(table.missingRows()).toEqual([1]);
  expect(table.cosine(2, asQuery(Float32Array.of(1, 0)))).toBeCloseTo(1);
});

test('a long entry is cut between sentences, loses no word, and has a limit', () => {
  const text = Array.from({ length: 60 }, (_, n) => `This is sentence number ${n}.`).join(' ');
  const pieces = piecesIn(text).map((piece) => piece.text);
  expect(pieces.map((piece) => piece.at(-1))).toEqual(['.', '.', '.']);
  expect(pieces.join(' ')).toBe(text);
  expect(piecesIn('x'.repeat(1_000_000))).toHaveLength(12);
});
