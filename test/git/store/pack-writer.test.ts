import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { deltaOf } from '../../../src/git/store/delta.js';
import { blobId } from '../../../src/git/store/object-id.js';
import { packFiles } from '../../../src/git/store/pack-writer.js';
import { Packs } from '../../../src/git/store/packs.js';
import { World } from '../../support/world.js';

const line = (n) => `- ${createHash('sha256').update(String(n)).digest('hex')}\n`;
const lines = (from, length) => Array.from({ length }, (_, n) => line(from + n));

/** Versions of one file: each has lines put in, taken out or changed in three places. */
function versions(count) {
  const current = lines(0, 300);
  return Array.from({ length: count }, (_, n) => {
    for (const place of [7, 131, 53]) current.splice((n * place) % 250, n % 3, ...lines(1000 * n + place, place % 4));
    return Buffer.from(current.join(''));
  });
}

test('git and Vant read every version back from a pack', () => {
  const world = new World();
  world.git(['init', '.'], world.home);
  const odd = ['', 'x', 'a'.repeat(127), 'b'.repeat(128), 'b'.repeat(70_000)].map((text) => Buffer.from(text));
  const huge = [Buffer.alloc(17_000_000), Buffer.alloc(17_000_001)];
  const contents = [...versions(120), ...odd, ...huge];
  const files = packFiles(new Map(contents.map((content) => [blobId(content), { type: 'blob', content, path: 'a' }])));
  const dir = `${world.home}/.git/objects/pack`;
  for (const [name, bytes] of files) fs.writeFileSync(`${dir}/${name}`, bytes);

  const listed = world.git(['verify-pack', '--verbose', `${dir}/${files[1][0]}`], world.home);
  expect(listed).toContain('chain length = 50');
  expect(listed).not.toContain('chain length = 51');
  const packs = new Packs(fs, dir);
  for (const content of contents) {
    expect(listed).toContain(blobId(content));
    expect(packs.read(blobId(content)).content.equals(content)).toBe(true);
  }
});

test('a change at each end of a file costs no more than what it adds', () => {
  const body = lines(0, 300).join('');
  const delta = deltaOf(Buffer.from(`old top\n${body}old end\n`), Buffer.from(`new start\n${body}new foot\n`));
  expect(delta.length).toBeLessThan(100);
});
