import { expect, test } from 'vitest';
import { mergeFile } from '../../../src/model/merge/file.js';
import { idIn, memoryBrain } from '../../support/in-process.js';

const CLEAN =
  '# Notes\n\n## Tools\n\n- Uses vim\n  - with plugins\n- Lives in Oslo\n\n## Steps\n\n1. Tag it\n2. Ship it\n';
const pasted = (text) => text.replace(/^ *(?:-|\d\.|#+) /gm, (opening) => opening.replaceAll(' ', '\u00a0'));
const plain = (text) => text.replaceAll('\u00a0', ' ');

test.each([
  ['mark', 'Uses vim', { status: 'resolved' }],
  ['mark', 'Tools', { status: 'resolved' }],
  ['edit', 'with plugins', { text: 'with few\nplugins' }],
  ['edit', 'Steps', { text: 'Releases' }],
  ['move', 'with plugins', { file: 'other' }],
  ['move', 'Tools', { file: 'other' }],
  ['remove', 'Tag it', {}],
  ['pin', 'Oslo', {}],
])('%s of "%s" does as in a clean file', async (name, words, input) => {
  const after = async (spelt) => {
    const brain = await memoryBrain({ 'notes.md': spelt(CLEAN), 'other.md': '# Other\n\n- first\n' });
    const entries = await brain.call('entries', { all: true });
    const { id } = entries.find(({ entry }) => entry.includes(words));
    await brain.call(name, { id, ...input });
    const text = spelt('- Likes tea');
    const replaces = idIn((await brain.call('wake')).text, 'Ship it');
    await brain.call('learn', { file: 'notes', text, replaces, public: true });
    return [entries, plain(brain.read('notes.md')), plain(brain.read('other.md')), await brain.call('check')];
  };
  expect(await after(pasted)).toEqual(await after(String));
});

test('a merge does as in a clean file', () => {
  const versions = [
    CLEAN,
    CLEAN.replace('- Uses vim\n  - with plugins\n', ''),
    CLEAN.replace('plugins', 'plugins\n  - and themes'),
  ];
  const merged = (spelt) =>
    plain(String(mergeFile('notes.md', ...versions.map((text) => Buffer.from(spelt(text)))).bytes));
  expect(merged(pasted)).toBe(merged(String));
});

test('a stamp that format 1 put on one line, or on the whole paragraph, still retires what it did', async () => {
  const served = async (record) => {
    const resolutions = [{ file: 'notes', entry: 'b', status: 'resolved', id: 'a1b2c3', ...record }];
    const brain = await memoryBrain({
      'notes.md': pasted('Intro\n- a\n- b <!-- resolved a1b2c3 -->\n\nOutro\n'),
      '.resolution.json': JSON.stringify({ resolutions }),
    });
    return (await brain.call('entries')).map(({ entry }) => entry);
  };
  expect(await served({ text: pasted('- b'), part: 'line' })).toEqual(['Intro', 'a', 'Outro']);
  expect(await served({ text: pasted('Intro\n- a\n- b') })).toEqual(['Outro']);
});
