import matter from 'gray-matter';
import MarkdownIt from 'markdown-it';
import { expect } from 'vitest';
import { parseDocument } from '../../src/model/document/parse.js';
import { memoryBrain, refusal } from './in-process.js';

export { refusal };

/** A brain on memfs, with short calls that are all about one file. */
export async function brainWith(files, file = 'notes') {
  const brain = await memoryBrain(files, { secured: false });
  const marking = (status) => (entry, more, context) => brain.call('mark', { file, entry, status, ...more }, context);
  const standing = (entry, more) => brain.call('standing', { file, entry, ...more });
  return Object.assign(brain, {
    resolve: marking('resolved'),
    deprecate: marking('deprecated'),
    reject: marking('rejected'),
    reopen: (entry, more) => brain.call('reopen', { file, entry, ...more }),
    learn: (text, more) => brain.call('learn', { file, text, ...more }),
    publish: (entry, more) => brain.call('publish', { file, entry, ...more }),
    standing,
    status: async (entry, more) => (await standing(entry, more)).status,
    ledger: (type) => brain.call('ledger', { type }),
    /** The id of the one entry that has these words. */
    async id(words, more) {
      const found = (await brain.call('entries', { all: true, ...more })).filter(({ entry }) => entry.includes(words));
      expect(found, words).toHaveLength(1);
      return found[0].id;
    },
    /** What is served, each entry after its headings. */
    served: async (more) =>
      (await brain.call('entries', more))
        .filter(({ isHeading }) => !isHeading)
        .map(({ headings, entry }) => [...headings.filter((text) => !text.startsWith('Learned')), entry].join(' > ')),
    /** A hand edit. */
    edit: (name, from, to) => brain.write(name, brain.read(name).replace(from, to)),
  });
}

export const notes = (content) => brainWith({ 'notes.md': content });

export const parse = (content, path = 'notes.md') => parseDocument(path, Buffer.from(content));

export const codeOf = async (promise) => (await refusal(promise)).code;

/** The options keep gray-matter from caching. */
export const frontmatter = (text) => matter(text, {}).data;

export const STAMP = / <!-- (?:resolved|deprecated|rejected) [0-9a-f]{6} -->/g;

/** The file less all that a stamp may add to it. */
export const unstamped = (text) =>
  text
    .replace(STAMP, '')
    .replace(/(?<=[\r\n]) {2}- \{ id: [^\r\n]* \}(\r\n?|\n)/g, '')
    .replace(/^(\ufeff?)---(\r\n?|\n)resolutions:\2---\2/, '$1')
    .replace(/(?<=[\r\n])resolutions:( # the frontmatter was empty)?(\r\n?|\n)/, '');

const renderer = new MarkdownIt({ html: true });

/** What a browser shows. A stamp in code, or one that broke a link or a table, would show here. `§` parts paragraphs. */
export const rendered = (markdown) =>
  renderer.render(markdown.replace(/(?<=[\r\n]) {0,3}§[ \t]*(?=[\r\n]|$)/g, ' ')).replace(STAMP, '');
