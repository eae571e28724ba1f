import { VantError } from '../../base/errors.js';
import { oneLine } from '../../base/text.js';
import type { Document } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { isLineOfParagraph, splitDate } from '../document/entry.js';
import { formatOf } from '../document/file-names.js';
import { withoutMarkStamps } from '../document/key.js';
import { linesOf, marginOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import { untilOf, withUntil } from '../document/until.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { PIN } from '../markdown/inline.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';
import { spansOf } from '../markdown/spans.js';
import { entryAt } from '../page/page.js';
import { cannotStandAlone, textsOutside } from './cut.js';
import { rowFrom } from './row.js';

/** What comes before an entry's words on its first line: the margin, and a bullet or a heading's hashes. */
const OPENING = /^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})(?:[ \t]+|$))*/;
const CHECKBOX = /^\[[ xX]\] /;

/**
 * The file with new words for the entry at `index`, which keeps its index, its dates, its comments and all that it holds.
 * Its stamps are left out, to be put back from the ledger.
 */
export function reworded(document: Document, index: number, given: string, { keepsUntil = true } = {}): Document {
  const entry = entryAt({ document }, index);
  const lines = linesOf(document.bytes);
  const words = withOldLead(entry, entry.kind === 'row' ? rowFrom(entry, given) : given);
  const until = keepsUntil && !untilOf(words) && untilOf(entry.text);
  // Words that were typed after the last date go before it.
  const text = until ? withUntil(words.replace(` [until ${until.written}]`, ''), until) : words;
  const isMarkdown = formatOf(document.path) === 'md';
  const to = entry.kind === 'code' ? entry.end : entry.textEnd;
  const written = isMarkdown ? markdownFor(entry, lines.slice(entry.line, to), text) : [oneLine(text)];
  const next = parseDocument(document.path, lines.apply([lines.replace(entry.line, to, written)]), document);

  const now = next.entries[index];
  const outer = isLineOfParagraph(entry) ? entry.parent : index;
  const isWhole = now?.line === entry.line && now.kind === entry.kind && now.end >= entry.line + written.length;
  if (isWhole && textsOutside(next, outer) === textsOutside(document, outer)) return next;
  throw new VantError('INVALID_INPUT', `this text would not be one ${entry.kind} in the place of the old one`, {
    hint: 'give a single paragraph, with no list, heading or open code fence in it; or learn it with --replaces',
  });
}

/** A correction keeps the date on which the fact was learned, and the state of its checkbox. */
function withOldLead({ text: old }: Entry, given: string): string {
  const { date } = splitDate(old);
  if (date && !splitDate(given).date) return `${date}: ${given}`;
  return CHECKBOX.test(given) ? given : (CHECKBOX.exec(old)?.[0] ?? '') + given;
}

function markdownFor({ kind, code = '' }: Entry, old: string, text: string): string[] {
  if (kind === 'code') {
    const [opening = '```', ...rest] = code.split('\n');
    return [opening, ...text.split('\n'), rest.at(-1) ?? '```'].map((line) => marginOf(old) + line);
  }
  const source = withoutMarkStamps(old);
  const comments = [...spansOf(source)].filter((span) => span.kind === 'comment');
  const kept = comments.map(({ from, to }) => ` ${oneLine(source.slice(from, to))}`).join('');
  if (kind === 'row') return [`${marginOf(old)}| ${escapeOutsideCode(text)}${kept} |`];

  const opening = (OPENING.exec(withPlainOpenings(old.split('\n', 1)[0] as string))?.[0] ?? '').replace(
    /[^ \t>]$/,
    '$& ',
  );
  const words = kind === 'heading' ? oneLine(text).replace(/^#+ /, '') : text;
  const [first, ...rest] = escapeOutsideCode(words).split('\n');
  const margin = opening.replace(/[^\t>]/g, ' ');
  return [opening + first + kept, ...rest.map((line) => (line === '' ? margin.trimEnd() : margin + line))];
}

/** The file with the entry's pin put on or taken off. A pin is a comment, so that it goes wherever its line does. */
export function withPin(document: Document, index: number, pinned: boolean): Document {
  const entry = entryAt({ document }, index);
  if (pinned === (entry.pinned ?? false)) return document;
  const lines = linesOf(document.bytes);
  if (pinned && entry.tail === undefined) {
    throw new VantError(
      'FILE_INVALID',
      `line ${entry.line + 1} of ${document.path} has no place for the pin's comment`,
      {
        hint: 'pin the heading above it, or learn the fact into a markdown file with --pin',
      },
    );
  }
  const end = lines.end(entry.textEnd - 1);
  const at = pinned ? end - (entry.tail ?? 0) : lines.bytes.lastIndexOf(PIN, end - PIN.length);
  const from = !pinned && lines.bytes[at - 1] === ' '.charCodeAt(0) ? at - 1 : at;
  const splice = pinned ? { from, to: at, text: ` ${PIN}` } : { from, to: at + PIN.length, text: '' };
  const next = parseDocument(document.path, lines.apply([splice]), document);
  if (textsOutside(next) !== textsOutside(document)) throw cannotStandAlone(document, index, 'pinned');
  return next;
}
