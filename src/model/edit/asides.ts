import type { Document } from '../document/document.js';
import { formatOf } from '../document/file-names.js';
import { linesOf, marginOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import { readInline } from '../markdown/inline.js';
import { spansOf } from '../markdown/spans.js';
import { tokensOf } from '../markdown/tokens.js';
import { entryAt } from '../page/page.js';
import { cannotStandAlone, outdentedLines, textsOutside, withoutEntry } from './cut.js';

// An aside is what a person wrote in or between entries, and that belongs to none of them: a comment, HTML that has
// no words, or the definition of a link. Stamps and pins are Vant's own, and are no asides.

/** A text as a comment, which nothing in it can close early. */
export const asComment = (text: string): string =>
  `<!-- ${text.replace(/--(?=!?>)/g, '- -').replaceAll('<!--', '<!- -')} -->`;

/**
 * `withoutEntry`, but the asides of what is taken out, and these further `comments`, stay where it stood, or as soon
 * after that as they can.
 */
export function withOnlyAsides(document: Document, index: number, comments: string[] = []): Document {
  const without = withoutEntry(document, index);
  if (formatOf(document.path) !== 'md') return without;
  const { line, end } = entryAt({ document }, index);
  const asides = [...asidesIn(document, outdentedLines(document, index), line), ...comments];
  if (asides.length === 0) return without;

  const lines = linesOf(without.bytes);
  const text = asides.join(asides.every((aside) => aside.startsWith('<!--')) ? '\n' : '\n\n');
  const old = linesOf(document.bytes);
  const margins = new Set([marginOf(old.text(line)), '']);
  const shapeOf = (one: Document) => textsOutside(one) + one.entries.map(({ parent }) => parent).join();
  const shape = shapeOf(without);
  // In a table or a paragraph, a line of its own would cut off what follows. So the next blank lines are tried too.
  for (let at = Math.min(line, lines.count); at <= lines.count; at++) {
    if (at > line && !lines.isBlank(at)) continue;
    for (const margin of margins) {
      const block = text.split('\n').map((own) => (own === '' ? margin.trimEnd() : margin + own));
      const gap = old.isBlank(end) && !lines.isBlank(at) ? [''] : [];
      for (const added of [
        [...block, ...gap],
        ['', ...block, ''],
      ]) {
        const next = parseDocument(document.path, lines.apply([lines.replace(at, at, added)]), without);
        if (shapeOf(next) === shape) return next;
      }
    }
  }
  throw cannotStandAlone(document, index, 'taken out');
}

/** `source` is a part of the document that begins on line `offset`. */
function asidesIn(document: Document, source: string, offset: number): string[] {
  const lines = source.split('\n');
  const entryLines = new Set(document.entries.filter(({ kind }) => kind !== 'code').map(({ line }) => line - offset));
  const asides: string[] = [];
  let done = 0;
  // The parser gives no token for the definition of a link.
  const addDefinitionsAbove = (end: number) => {
    const skipped = lines.slice(done, end).filter((line) => /\p{L}/u.test(line));
    if (skipped.length > 0) asides.push(skipped.map((line) => line.trim()).join('\n'));
  };
  for (const { type, map, content } of tokensOf(source, document.path, offset)) {
    if (!map || !['inline', 'html_block', 'tr_open', 'fence', 'code_block'].includes(type) || map[0] < done) continue;
    const [from, to] = map;
    addDefinitionsAbove(from);
    done = to;
    if (type === 'code_block' && entryLines.has(from)) asides.push(...asidesIn(document, content, offset + from));
    else if (type === 'tr_open') asides.push(...commentsIn(lines[from] as string));
    else if (type === 'inline') asides.push(...commentsIn(content));
    else if (type === 'html_block') {
      const isOnlyComments = readInline(content).text.trim() === '';
      asides.push(...(isOnlyComments || entryLines.has(from) ? commentsIn(content) : [content.trim()]));
    }
  }
  addDefinitionsAbove(lines.length);
  return asides;
}

const commentsIn = (text: string): string[] =>
  [...spansOf(text)]
    .filter(({ kind }) => kind === 'comment')
    .map(({ from, to }) => text.slice(from, to))
    .filter((comment) => {
      const { stamps, pinned } = readInline(comment);
      return stamps.length === 0 && !pinned;
    });
