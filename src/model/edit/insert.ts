import { VantError } from '../../base/errors.js';
import { indent, oneLine } from '../../base/text.js';
import type { Document } from '../document/document.js';
import { isLineOfParagraph } from '../document/entry.js';
import { formatOf } from '../document/file-names.js';
import { linesOf } from '../document/lines.js';
import { subjectOfEntry } from '../document/outline.js';
import { parseDocument } from '../document/parse.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { PIN } from '../markdown/inline.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';
import { entryRetired } from '../match/duplicates.js';
import { idOfRecord } from '../match/id-spelling.js';
import { entryAt, type Page } from '../page/page.js';
import { renderEntry, type Served } from '../page/render.js';
import type { Spot } from './placement.js';
import { placements } from './placement.js';
import { subjectOfSpot } from './spot.js';

export interface Insertion extends Spot {
  /** For the heading that keeps the entry out of the file's last section. */
  date: string;
  /** How the file would stand with these contents. */
  judge: (document: Document) => Page;
  /** For an entry that brings its mark along. */
  mayBeRetired?: boolean;
}

/** Adds a block of markdown where it is an entry of its own, and active. Gives the new page and the entry's index. */
export function insertBlock(page: Page, block: string, insertion: Insertion): [Page, number] {
  const { document } = page;
  const lines = linesOf(document.bytes);
  const blockLines = block.split('\n');
  const subject = subjectOfSpot(page, insertion);
  let refusal: VantError | undefined;
  // Only the parser knows what a line means where it stands, so each place is tried and read back.
  for (const { splice, line } of placements(page, blockLines, insertion, insertion.date)) {
    const next = insertion.judge(parseDocument(document.path, lines.apply([splice]), document));
    const index = next.document.entries.findIndex((entry) => entry.line === line && !isLineOfParagraph(entry));
    const end = line + blockLines.length;
    const standsAlone = index >= 0 && entryAt(next, index).end <= end;
    const keepsNext = keyFrom(next.document, end) === keyFrom(document, lines.lineAt(splice.from));
    if (!standsAlone || !keepsNext) continue;
    if ((subjectOfEntry(next.document, index) === undefined) !== (subject === undefined)) continue;
    const verdict = next.retired.get(index);
    if (!verdict || insertion.mayBeRetired) return [next, index];
    refusal ??= entryRetired(entryAt(next, index).text, verdict, idOfRecord(verdict.scope, verdict.mark));
  }
  if (refusal) throw refusal;
  throw new VantError('FILE_INVALID', `${document.path} has no place where this text would be an entry of its own`, {
    hint: 'close any code fence or comment that is left open, in the text or the file',
  });
}

/** The key of the first entry on or below a line. */
const keyFrom = ({ entries }: Document, from: number) => entries.find(({ line }) => line >= from)?.key;

/** What a user gave to be learned, without the bullet that it may have been pasted with. */
export function cleanText(given: string): string {
  const text = withPlainOpenings(given.replace(/\r\n?/g, '\n').trim());
  return /\n[-*+] /.test(text) ? text : text.replace(/^[-*+] +(?=\S)/, '');
}

const OPENS_BLOCK = /^(```|~~~|[-*+#>] |\d+[.)] )/;
/** A second line that makes the first a heading, or a table's header. */
const UNDERLINED = /^[^\n]*\n[ :|=-]*[-=][ :|=-]*(\n|$)/;

/** `text` as a dated list item, or as one line where the file is not markdown. */
export function datedEntry(path: string, text: string, date: string): string {
  if (formatOf(path) !== 'md') return `${date}: ${oneLine(text)}`;
  const needsOwnLine = text.includes('\n') && (OPENS_BLOCK.test(text) || UNDERLINED.test(text));
  const gap = needsOwnLine ? '\n\n' : ' ';
  return escapeOutsideCode(`- ${date}:${indent(gap + text, 2)}`);
}

/** An entry with all that it holds, ready to be added to another file of its format. */
export function blockOf(page: Served, index: number): string {
  if (formatOf(page.document.path) !== 'md') return entryAt(page, index).text;
  const after = (at: number) => (entryAt(page, at).pinned ? ` ${PIN}` : '');
  return renderEntry(page, index, { text: escapeOutsideCode, after });
}
