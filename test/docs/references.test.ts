import fs from 'node:fs';
import { expect, test } from 'vitest';
import { filesIn } from '../../scripts/build/source.mjs';
import { COMMANDS } from '../../src/doors/cli/catalog.js';
import { TASKS } from '../../src/doors/cli/tasks.js';
import { PATTERNS } from '../../src/model/check/known-tokens.js';
import { GENERATED } from './generated.js';
import { PAGES, textOf } from './pages.js';

test.each(Object.keys(GENERATED))(
  'the reference gives the %s that the code has; `npx vitest run test/docs/references.test.ts -u` rewrites it',
  async (name) => {
    const start = `<!--generated:${name}-->`;
    const page = PAGES.find((path) => textOf(path).includes(start));
    const part = `${start}\n\n${await GENERATED[name]()}\n\n<!--end-->`;
    const text = textOf(page).replace(new RegExp(`${start}.*?<!--end-->`, 's'), () => part);
    await expect(text).toMatchFileSnapshot(`../../${page}`);
  },
);

test('docs/reference/errors.md lists the codes that the source has', () => {
  const source = filesIn('src')
    .map((path) => fs.readFileSync(path, 'utf8'))
    .join('');
  const quoted = new Set(source.match(/(?<=')[A-Z]+(?:_[A-Z]+)+(?=')|(?<=')(?:UNEXPECTED|CANCELLED)/g));
  const codes = [...quoted].filter((name) => !/^(VANT|ERR|SSH)_|^(MERGE|REVERT|CHERRY_PICK)_HEAD$/.test(name));
  expect(
    textOf('docs/reference/errors.md')
      .match(/(?<=^- `)\w+/gm)
      .sort(),
  ).toEqual(codes.sort());
});

test('docs/reference/limits.md names each provider whose tokens are recognised', () => {
  const providers = PATTERNS.map(([kind]) => kind.split(' ')[1]);
  expect(providers.filter((name) => !textOf('docs/reference/limits.md').includes(name))).toEqual([]);
});

test('every command that the help shows is under a task', () => {
  const words = COMMANDS.filter(({ hidden }) => !hidden).map(({ name }) => name.split(' ')[0]);
  expect(Object.values(TASKS).flat().sort()).toEqual([...new Set(words)].sort());
});
