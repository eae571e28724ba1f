import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDocument } from '../../../src/model/document/parse.js';
import { type Ledger, type Mark, parseLedger, printLedger } from '../../../src/model/ledger/ledger.js';
import { restamp, tie } from '../../../src/model/ledger/stamp.js';
import { type MergeOptions, mergeFile } from '../../../src/model/merge/file.js';
import { mergeFiles } from '../../../src/model/merge/files.js';

type Text = string | undefined;
const bytesOf = (text: Text) => (text === undefined ? undefined : Buffer.from(text, 'latin1'));

/** Merges both ways round, and insists on one result. */
function merge(path: string, base: Text, ours: Text, theirs: Text, options?: MergeOptions) {
  const one = mergeFile(path, bytesOf(base), bytesOf(ours), bytesOf(theirs), options);
  if (!options?.prefer) expect(mergeFile(path, bytesOf(base), bytesOf(theirs), bytesOf(ours), options)).toEqual(one);
  return { text: one.bytes?.toString('latin1'), kinds: one.decisions.map(({ kind }) => kind) };
}

describe('markdown', () => {
  // biome-ignore format: one case a line
  const cases: [name: string, base: Text, ours: Text, theirs: Text, merged: Text, ...kinds: string[]][] = [
    ['both add', '# T\n\n- a\n', '# T\n\n- a\n- b\n', '# T\n\n- a\n- c\n', '# T\n\n- a\n- b\n- c\n'],
    ['both add the first entry', '# T\n', '# T\n\n- b\n', '# T\n\n- c\n', '# T\n\n- b\n- c\n'],
    ['separate beginnings', undefined, '# T\n\n<!-- n -->\n\n- b\n', '# T\n\n<!-- n -->\n\n- c\n', '# T\n\n<!-- n -->\n\n- b\n- c\n'],
    ['one lesson on two dates', '- a\n', '- a\n- 2027-01-05: Use pnpm\n', '- 2027-01-02: use pnpm\n- a\n', '- 2027-01-02: use pnpm\n- a\n'],
    ['one text under two headings', '# A\n\n# B\n', '# A\n\n- x\n\n# B\n', '# A\n\n# B\n\n- x\n', '# A\n\n- x\n\n# B\n\n- x\n'],
    ['a child and a sibling', '- a\n', '- a\n  - z\n', '- a\n- b\n', '- a\n  - z\n- b\n'],
    ['a section and an entry', '# T\n\n- a\n', '# T\n\n- a\n\n## S\n\n- s\n', '# T\n\n- a\n- b\n', '# T\n\n- a\n- b\n\n## S\n\n- s\n'],
    ['a moved section takes new entries along', '# A\n\n- a\n\n# B\n\n- b\n', '# B\n\n- b\n\n# A\n\n- a\n', '# A\n\n- a\n- n\n\n# B\n\n- b\n', '# B\n\n- b\n\n# A\n\n- a\n- n\n'],
    ['rows and a paragraph', '|h|\n|-|\n|a|\n', '|h|\n|-|\n|a|\n|b|\n\nnote\n', '|h|\n|-|\n|a|\n|c|\n', '|h|\n|-|\n|a|\n|b|\n|c|\n\nnote\n'],
    ['code stays whole', '- a\n', '- a\n- b\n  ```\n  x\n\n  y\n  ```\n', '- a\n- c\n  ```\n  x\n  ```\n', '- a\n- b\n  ```\n  x\n\n  y\n  ```\n- c\n  ```\n  x\n  ```\n'],
    ['a deletion beside an addition', '- a\n- b\n', '- a\n', '- a\n- b\n- c\n', '- a\n- c\n'],
    ['repeated lines', '- x\n- a\n- x\n- b\n- x\n', '- x\n- a\n- b\n- x\n', '- a\n- x\n- b\n- x\n', '- a\n- b\n- x\n'],
    ['a tick and a rewording', '- [ ] ship it\n', '- [x] ship it\n', '- [ ] ship it today\n', '- [x] ship it today\n'],
    ['a move and a rewording', '- a one\n- b\n- c\n', '- b\n- c\n- a one\n', '- a one two\n- b\n- c\n', '- b\n- c\n- a one two\n'],
    ['a mark on a short entry that moved and grew', '- use pnpm\n- b\n', '- use pnpm <!-- rejected 3f9a1c -->\n- b\n', '- b\n- always use pnpm for installs\n', '- b\n- always use pnpm for installs <!-- rejected 3f9a1c -->\n'],
    ['a mark on a short entry that moved and shrank', '- fear of the dark\n- b\n', '- fear of the dark <!-- resolved 3f9a1c -->\n- b\n', '- b\n- fear of darkness\n', '- b\n- fear of darkness <!-- resolved 3f9a1c -->\n'],
    ['a mark does not pass to another fact', '- fear of mice\n- b\n', '- fear of mice <!-- resolved 3f9a1c -->\n- b\n', '- b\n- fear of dogs\n', '- b\n- fear of dogs\n', 'marked-and-corrected'],
    ['a short entry that moved and changed, against its deletion', '- fear of mice\n- b\n', '- b\n', '- b\n- fear of dogs\n', '- b\n- fear of dogs\n', 'reworded-and-deleted'],
    ['a change of case in code, and a rewording', '- run branch -d\n', '- run branch -D\n', '- run git branch -d\n', '- run branch -D\n- run git branch -d\n', 'reworded-twice'],
    ['a child of an item that the other side marked', '- a\n', '- a <!-- resolved 3f9a1c -->\n', '- a\n  - b\n', '- a <!-- resolved 3f9a1c -->\n  - b\n', 'added-under-mark'],
    ['odd bytes', '\xef\xbb\xbf- a\xff\r\n- b', '\xef\xbb\xbf- a\xff\r\n- b\r\n- c', '\xef\xbb\xbf- z\r\n- a\xff\r\n- b', '\xef\xbb\xbf- z\r\n- a\xff\r\n- b\r\n- c'],
    ['new line ends', '- a\n', '- a\r\n', '- a\n- b\n', '- a\r\n- b\r\n'],
    ['a wrapping fence', '```md\n- a\n```\n', '```md\n- a\n- b\n```\n', '```md\n- a\n- c\n```\n', '```md\n- a\n- b\n- c\n```\n'],
    ['frontmatter keys', '---\na: 010 # n\n---\n- a\n', '---\na: 010 # n\nb: 1\n---\n- a\n', '---\na: 010 # n\nc: 2\n---\n- a\n', '---\na: 010 # n\nb: 1\nc: 2\n---\n- a\n'],
    ['frontmatter dates', '---\nat: 2027-01-01\n---\n', '---\nat: 2027-01-03\n---\n', '---\nat: 2027-01-02\n---\n', '---\nat: 2027-01-03\n---\n', 'later-date'],
    ['two rewordings', '- use npm\n', '- use pnpm\n', '- use yarn\n', '- use pnpm\n- use yarn\n', 'reworded-twice'],
    ['reworded and deleted', '- a\n- use npm\n', '- a\n', '- a\n- use pnpm\n', '- a\n- use pnpm\n', 'reworded-and-deleted'],
    ['a child of a deleted item', '- a\n- b\n', '- a\n', '- a\n- b\n  - c\n', '- a\n- b\n  - c\n', 'holder-kept'],
    ['a deleted file', '- a\n', undefined, '- a\n- b\n', '- b\n', 'file-kept'],
    ['a deleted file with nothing new', '- a\n- b\n', undefined, '- a\n', undefined],
  ];
  test.each(cases)('%s', (_, base, ours, theirs, text, ...kinds) => {
    expect(merge('notes.md', base, ours, theirs)).toEqual({ text, kinds });
  });

  test.each([
    ['Deploy on Fridays', 'Never deploy on Fridays', false],
    ['Use npm', 'Use pnpm', false],
    ['Use npm', 'Use pnpm instead of npm', false],
    ['Use npm and yarn', 'Use npm', false],
    ['Prefer tabs over spaces', 'Prefer spaces over tabs', false],
    ['Run git branch -d', 'Run git branch -D', false],
    ['Retry after 3 seconds', 'Retry after 30 seconds', false],
    ['Run teh lintter', 'Run the linter.', true],
    ['Cache the build', 'Always cache builds in CI', true],
  ])('a mark on "%s" follows it to "%s": %s', (old, reworded, follows) => {
    const { text } = merge('a.md', `- ${old}\n`, `- ${old} <!-- rejected 3f9a1c -->\n`, `- ${reworded}\n`);
    expect(text).toBe(`- ${reworded}${follows ? ' <!-- rejected 3f9a1c -->' : ''}\n`);
  });

  test('taking back the entry that began a file keeps its title, and decides nothing', () => {
    const merged = merge('a.md', '# A\n\n- a\n', '# A\n\n- a\n- b\n', undefined, { forUndo: true });
    expect(merged).toEqual({ text: '# A\n\n- b\n', kinds: [] });
  });

  test('any two sets of edits keep what was added, and drop what was deleted', () => {
    const shapes = ['- @\n', '  - @\n', '\n## @\n\n', '\n@\n\n', '- @\n  ```\n  code\n  ```\n', '- same\n'];
    const block = fc.constantFrom(...shapes);
    const edits = fc.array(fc.tuple(fc.nat(12), fc.option(block, { freq: 3 })), { maxLength: 5 });
    const property = fc.property(fc.array(block, { maxLength: 10 }), edits, edits, (blocks, left, right) => {
      const base = blocks.map((shape, index) => shape.replace('@', `old${index}x`));
      const edit = (steps: typeof left, name: string) => {
        const all = [...base];
        for (const [serial, [at, shape]] of steps.entries()) {
          if (shape) all.splice(at, 0, shape.replace('@', `${name}${serial}x`));
          else all.splice(at, 1);
        }
        return all.join('');
      };
      const [ours, theirs] = [edit(left, 'ours'), edit(right, 'theirs')];
      const { text = '', kinds } = merge('a.md', base.join(''), ours, theirs);
      const names = (source: string): string[] => source.match(/[a-z]+\d+x/g) ?? [];
      const stays = (name: string) => !name.startsWith('old') || (ours.includes(name) && theirs.includes(name));
      const expected = [...new Set(names(ours + theirs))].filter(stays).sort();
      const found = names(text).filter((name) => stays(name) || !kinds.includes('holder-kept'));
      expect(found.sort()).toEqual(expected);
    });
    fc.assert(property, { seed: 4, numRuns: 1500 });
  });

  test('edits anywhere in a long list land in their places', () => {
    const lines = Array.from({ length: 80 }, (_, index) => `- entry ${index}\n`);
    const edit = fc.tuple(fc.nat(79), fc.constantFrom('', '$&  - child\n', '$&  continued\n', '$&- new\n'));
    const edits = fc.uniqueArray(edit, { selector: ([at]) => at, maxLength: 4 });
    const apply = (all: [number, string][]) =>
      lines
        .map((line, index) =>
          line.replace(line, all.find(([at]) => at === index)?.[1].replace('new', `2027-01-02: new ${index}`) ?? line),
        )
        .join('');
    const property = fc.property(edits, (all) => {
      expect(merge('a.md', apply([]), apply(all.slice(0, 2)), apply(all.slice(2)))).toEqual({
        text: apply(all),
        kinds: [],
      });
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test('a long file merges, with repeated lines too', () => {
    const lines = Array.from({ length: 10_000 }, (_, index) => (index % 2 ? '- same\n' : `- entry number ${index}\n`));
    const ours = lines.map((line, index) => (index % 100 ? line : line.replace('entry', 'reworded entry')));
    const theirs = lines.filter((_, index) => index % 100 !== 51);
    const { text } = merge('a.md', lines.join(''), ours.join(''), theirs.join(''));
    expect(text).toBe(ours.filter((_, index) => index % 100 !== 51).join(''));
  }, 20_000);
});

describe('other formats', () => {
  test('text and the list of allowed secrets go by lines', () => {
    expect(merge('a.txt', 'a\nb\n', 'b\nc\n', 'a\nb\nd\n').text).toBe('b\nc\nd\n');
    expect(merge('.vant-allow', undefined, 'aaa\nbbb\n', 'aaa\nccc\n').text).toBe('aaa\nbbb\nccc\n');
  });

  test('JSON and YAML go by key, and keep their layout', () => {
    expect(merge('a.json', '{"a":1}', '{"a":2}', '{"a":1,"b":{"c":1}}').text).toMatch(/^{"a":2,"b": ?{"c":1}}$/);
    expect(merge('a.yaml', '# n\nl:\n- a\n', '# n\nl:\n- a\n- b\n', '# n\nl:\n- a\n- c\n').text).toBe(
      '# n\nl:\n- a\n- b\n- c\n',
    );
    expect(merge('a.yaml', 'a: 1 # n\nb: 1\n', 'a: 2 # n\nb: 1\n', 'a: 1 # n\nb: 2\n').text).toBe('a: 2 # n\nb: 2\n');
  });

  test.each([
    ['a.json', '{"a":1}', '{"a":2}', '{"a":3}'],
    ['a.yaml', 'l: [{a: 1}]\n', 'l: [{a: 2}]\n', 'l: [{a: 3}]\n'],
    ['a.md', '---\na: 1\n---\n', '---\na: 2\n---\n', '---\na: 3\n---\n'],
    ['a.png', '\0a', '\0b', '\0c'],
  ])('a true clash in %s stops, unless a side is preferred', (path, base, ours, theirs) => {
    expect(() => merge(path, base, ours, theirs)).toThrow(expect.objectContaining({ code: 'MERGE_CONFLICT' }));
    expect(merge(path, base, ours, theirs, { prefer: 'ours' })).toEqual({ text: ours, kinds: ['preferred'] });
    expect(merge(path, base, theirs, ours, { prefer: 'theirs' }).text).toBe(ours);
  });
});

describe('marks', () => {
  const LEDGER = '.resolution.json';
  type Given = Partial<Mark> & { entry: string };
  const day = (n: number) => `2027-01-0${n}T00:00:00.000Z`;

  function brain(text: string, ...given: Given[]): Map<string, Buffer> {
    const document = parseDocument('a.md', Buffer.from(text));
    const resolutions = given.map((mark) => {
      const index = document.entries.findIndex((entry) => entry.text === mark.entry);
      return tie({ file: 'a', status: 'resolved', resolved_at: day(1), ...mark }, document, index, () => false);
    });
    const ledger: Ledger = { resolutions, deltas: [] };
    return new Map([
      ['a.md', restamp(document, ledger).bytes],
      [LEDGER, printLedger(ledger)],
    ]);
  }

  function mergeBrains(base: Map<string, Buffer>, ours: Map<string, Buffer>, theirs: Map<string, Buffer>) {
    const { files, decisions } = mergeFiles(base, ours, theirs);
    const tree = new Map([...ours, ...files]);
    expect(new Map([...theirs, ...mergeFiles(base, theirs, ours).files])).toEqual(tree);
    const text = String(tree.get('a.md'));
    return {
      text,
      body: text.replace(/^---\n[\s\S]*?---\n/, '').replace(/ [0-9a-f]{6} -->/g, ' -->'),
      marks: parseLedger(tree.get(LEDGER)).resolutions.map(({ entry, status }) => `${entry} ${status}`),
      kinds: decisions.map(({ kind }) => kind),
    };
  }

  const AB = '- a\n- b\n';
  const later = { status: 'rejected', resolved_at: day(2) } as const;

  test.each<[string, Given[], Given[], Given[], string[], string[]]>([
    ['on different entries', [], [{ entry: 'a' }], [{ entry: 'b', ...later }], ['a resolved', 'b rejected'], []],
    ['on one entry', [], [{ entry: 'a' }], [{ entry: 'a', ...later }], ['a rejected'], ['marked-twice']],
    ['changed and removed', [{ entry: 'a' }], [], [{ entry: 'a', reason: 'x' }], ['a resolved'], ['mark-kept']],
    ['evicted', [{ entry: 'a' }], [], [{ entry: 'a' }, { entry: 'b' }], ['b resolved'], []],
  ])('%s', (_, base, ours, theirs, marks, kinds) => {
    const sides = [brain(AB, ...base), brain(AB, ...ours), brain(AB, ...theirs)] as const;
    const merged = mergeBrains(...sides);
    expect(merged).toMatchObject({ marks, kinds });
    // A merge driver sees one file at a time, and must come to the same stamps.
    const [old, a, b] = sides.map((side) => String(side.get('a.md')));
    expect(merge('a.md', old, a, b).text).toBe(merged.text);
  });

  test('a mark follows a rewording and a move on the other side', () => {
    const base = '- fear of failure\n- b\n- c\n';
    const marked = brain(base, { entry: 'fear of failure' });
    expect(mergeBrains(brain(base), marked, brain('- b\n- c\n- fear of public failure\n'))).toMatchObject({
      body: '- b\n- c\n- fear of public failure <!-- resolved -->\n',
      kinds: [],
    });
    const remarked = brain('- scared to fail\n- b\n- c\n', { entry: 'scared to fail', ...later });
    expect(mergeBrains(brain(base), marked, remarked)).toMatchObject({
      body: '- scared to fail <!-- rejected -->\n- b\n- c\n',
      marks: ['fear of failure resolved', 'scared to fail rejected'],
      kinds: ['marked-and-corrected'],
    });
  });

  test('a file that outlives its deletion lists the marks that the ledger still has', () => {
    const base = brain(AB, { entry: 'a' });
    const deleted = new Map([...base].filter(([path]) => path === LEDGER));
    const { text, body } = mergeBrains(base, deleted, brain(`${AB}- c\n`, { entry: 'a' }));
    expect(body).toBe('- c\n');
    expect(text).toBe(String(restamp(parseDocument('a.md', Buffer.from(body)), parseLedger(base.get(LEDGER))).bytes));
  });

  test('two records with one id are both kept', () => {
    const [ours, theirs] = [brain(AB, { entry: 'a', id: 'abcdef' }), brain(AB, { entry: 'b', id: 'abcdef', ...later })];
    expect(mergeBrains(brain(AB), ours, theirs)).toMatchObject({
      body: '- a <!-- resolved -->\n- b <!-- rejected -->\n',
      marks: ['a resolved', 'b rejected'],
      kinds: [],
    });
  });

  test('a new entry moves out from under a heading whose mark covers all of its section', () => {
    const base = '# T\n\n## Old\n\n- a one\n';
    const theirs = brain('# T\n\n## Old\n\n- a one two\n- 2027-01-02: b\n');
    const ours = brain(base, { entry: 'Old' });
    const resolutions = parseLedger(ours.get(LEDGER)).resolutions.map((mark) => ({ ...mark, held: undefined }));
    ours.set(LEDGER, printLedger({ resolutions, deltas: [] }));
    expect(mergeBrains(brain(base), ours, theirs)).toMatchObject({
      body: '# T\n\n## Old <!-- resolved -->\n\n- a one two\n\n## Learned since 2027-01-02\n\n- 2027-01-02: b\n',
      kinds: ['moved-out'],
    });
  });

  test('deltas are joined in time order, and the last 100 kept', () => {
    const ledger = (...seconds: number[]) => {
      const deltas = seconds.map((second) => ({
        file: 'a',
        change: 'x',
        changed_at: new Date(second * 1000).toJSON(),
      }));
      return printLedger({ resolutions: [], deltas }).toString();
    };
    const old = Array.from({ length: 99 }, (_, second) => second);
    const { text } = merge(LEDGER, ledger(...old), ledger(...old, 201), ledger(...old.slice(1), 200, 202));
    expect(text).toBe(ledger(...old.slice(2), 200, 201, 202));
  });
});
