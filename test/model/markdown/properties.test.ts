import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from '../../../src/model/document/parse.js';
import { EMPTY_LEDGER } from '../../../src/model/ledger/ledger.js';
import { applyMark } from '../../../src/model/ledger/marking.js';
import { restamp } from '../../../src/model/ledger/stamp.js';
import { pagesOf } from '../../../src/model/page/judge.js';
import { notes, parse, rendered, unstamped } from '../../support/entries.js';
import { block, blocks, markdownFile, runs } from '../../support/markdown.js';

const MARKING = { status: 'resolved', reason: 'done', agent: 'tester', branch: 'main', now: 0 };
const pageOf = (document, ledger) => pagesOf([{ scope: 'public', document, ledger, exists: true }], 0)[0];
const outline = ({ entries }) => entries.map(({ kind, text, parent }) => ({ kind, text, parent }));
const bodyIn = (text) => text.slice(text.indexOf('# Title'));

test('marks change only the stamps, leave the rendering and the entries alike, and come off without a trace', () => {
  const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 5 });
  const property = fc.property(markdownFile, picks, ({ head, body }, numbers) => {
    const original = parse(head + body);
    const indexes = [...new Set(numbers.map((number) => number % original.entries.length))];
    let page = pageOf(original, EMPTY_LEDGER);
    for (const index of indexes) {
      const { ledger } = applyMark(page, { page, index }, { ...MARKING, entry: original.entries[index].text });
      page = pageOf(restamp(page.document, ledger), ledger);
    }
    const text = page.document.bytes.toString();
    expect(unstamped(text)).toBe(head + body);
    expect(rendered(bodyIn(text))).toBe(rendered(body));
    expect(outline(parse(text))).toEqual(outline(original));
    expect([...pageOf(parse(text), page.ledger).own.keys()].sort()).toEqual(indexes.sort());
    expect(restamp(page.document, page.ledger).bytes.toString()).toBe(text);
    expect(restamp(page.document, EMPTY_LEDGER).bytes.toString()).toBe(head + body);
  });
  fc.assert(property, runs(800));
});

test('any entry can be named by its text and line, marked, and reopened to the same bytes', async () => {
  const property = fc.asyncProperty(markdownFile, fc.nat(), async ({ head, body }, number) => {
    const { entries } = parse(head + body);
    const { text, line } = entries[number % entries.length];
    const brain = await notes(head + body);
    const { covers } = await brain.resolve(text, { line: line + 1 });
    expect(covers.text).toBe(text);
    await brain.reopen(text, { line: covers.from });
    expect(brain.read('notes.md')).toBe(head + body);
  });
  await fc.assert(property, runs(40));
});

test('a parse that is helped by another version equals one that is not', () => {
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.array(block, { maxLength: 2 }));
  const property = fc.property(blocks, fc.array(edit, { minLength: 1, maxLength: 4 }), (first, edits) => {
    let lines = first;
    let document = parse(lines.join('\n'));
    for (const [at, dropped, added] of edits) {
      lines = lines.toSpliced(at % (lines.length + 1), dropped, ...added);
      document = parseDocument('notes.md', Buffer.from(lines.join('\n')), document);
      expect(document.entries).toEqual(parse(lines.join('\n')).entries);
    }
  });
  fc.assert(property, runs(1000));
});

test('what is learned is active and on its own, and every entry that was there stays as it was', async () => {
  const property = fc.asyncProperty(markdownFile, fc.boolean(), async ({ head, body }, top) => {
    const brain = await notes(head + body);
    await brain.learn('something new', { public: true, top });
    const texts = (content) => parse(content).entries.map(({ kind, text, code }) => ({ kind, text, code }));
    const after = texts(brain.read('notes.md'));
    expect(after.filter(({ text }) => !/^(2027-01-02: something new|Learned since 2027-01-02)$/.test(text))).toEqual(
      texts(head + body),
    );
    expect(after).toContainEqual({ kind: 'item', text: '2027-01-02: something new' });
  });
  await fc.assert(property, runs(50));
});
