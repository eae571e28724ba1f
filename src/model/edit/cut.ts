import { VantError } from '../../base/errors.js';
import type { Document } from '../document/document.js';
import { endOfOwnLines, isLineOfParagraph } from '../document/entry.js';
import { formatOf } from '../document/file-names.js';
import { withoutMarkStamps } from '../document/key.js';
import { linesOf, marginOf } from '../document/lines.js';
import { endOfHeld, withHeld } from '../document/outline.js';
import { parseDocument } from '../document/parse.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';
import type { Page } from '../page/page.js';
import { entryAt } from '../page/page.js';
import { blockOf } from './insert.js';

/** The file without the entry at `index` and all that it holds. Every other entry stays as it was. */
export function withoutEntry(document: Document, index: number): Document {
  const lines = linesOf(document.bytes);
  const { line, end, parent } = entryAt({ document }, index);
  const isLine = isLineOfParagraph(entryAt({ document }, index));
  const isBlank = (at: number) => at < 0 || at >= lines.count || lines.isBlank(at);
  const from = line > 0 && end === lines.count && isBlank(line - 1) ? line - 1 : line;
  const to = isBlank(line - 1) && end < lines.count && isBlank(end) ? end + 1 : end;
  const others = textsOutside(document, isLine ? parent : index);
  // Without the entry its neighbours may run together, so a blank line, or an empty comment, may have to part them.
  for (const filler of [[], [''], ['', '<!-- -->', '']]) {
    const next = parseDocument(document.path, lines.apply([lines.replace(from, to, filler)]), document);
    if (isLine || textsOutside(next) === others) return next;
  }
  throw cannotStandAlone(document, index, 'taken out');
}

/** The whole entries of a file as one text to compare, less the one at `index` and all that it holds. */
export function textsOutside(document: Document, index = -1): string {
  const [from, to] = index < 0 ? [0, 0] : [index, endOfHeld(document, index)];
  const others = document.entries.filter((entry, at) => (at < from || at >= to) && !isLineOfParagraph(entry));
  return others.map(({ text, code = '' }) => text + code).join('\0');
}

export function cannotStandAlone(document: Document, index: number, what: string): VantError {
  const { line } = entryAt({ document }, index);
  const message = `the entry on line ${line + 1} of ${document.path} cannot be ${what} without changing those beside it`;
  return new VantError('FILE_INVALID', message, { hint: 'change the file in an editor, and run `vant commit FILE`' });
}

/** An entry's lines as they are written, with all that it holds, made ready to stand by themselves in another place. */
export function linesToCarry(page: Page, index: number): string {
  const { document } = page;
  const entry = entryAt(page, index);
  if (formatOf(document.path) !== 'md') return `- ${escapeOutsideCode(entry.text)}`;
  const whole = { document, retired: new Map() };
  if (entry.kind === 'row') return blockOf(whole, index);
  const lines = linesOf(document.bytes);
  const isUnderlined = (at: number) => endOfOwnLines(lines, entryAt(page, at)) > entryAt(page, at).textEnd;
  // The level of an underlined heading cannot be changed, so such a section is written anew.
  return withHeld(document, index).some(isUnderlined) ? blockOf(whole, index) : outdentedLines(document, index);
}

/** The lines of an entry and of all that it holds, less their stamps and the margin that the entry has. */
export function outdentedLines(document: Document, index: number): string {
  const entry = entryAt({ document }, index);
  const lines = linesOf(document.bytes);
  const margin = entry.kind === 'code' ? '' : marginOf(lines.text(entry.line));
  const written = withoutMarkStamps(withPlainOpenings(lines.slice(entry.line, entry.end)))
    .replace(/\n$/, '')
    .split('\n');
  return written.map((line) => line.slice(Math.min(margin.length, marginOf(line).length))).join('\n');
}

/** A section whose headings are shifted, so that the first has this level. Any other block is given back. */
export function atLevel(block: string, level: number): string {
  const first = /^#{1,6}(?= )/.exec(block)?.[0].length;
  if (!first) return block;
  const lines = block.split('\n');
  for (const entry of parseDocument('block.md', Buffer.from(block)).entries) {
    const hashes = entry.level && '#'.repeat(Math.min(6, Math.max(level, entry.level + level - first)));
    if (hashes) lines[entry.line] = (lines[entry.line] as string).replace(/^ *#+/, hashes);
  }
  return lines.join('\n');
}
