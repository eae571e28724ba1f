import { isDeepStrictEqual } from 'node:util';
import type { Document } from '../document/document.js';
import { formatOf } from '../document/file-names.js';
import { type Lines, linesOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import { bodyOf } from '../markdown/body.js';
import { frontmatterOf, spliceStamps } from '../markdown/frontmatter.js';
import { foldSharedRuns } from './folding.js';
import { mergeFrontmatter, mergeStampLists } from './frontmatter.js';
import { arrange, printOutline } from './outline.js';
import { dropRepeatsOfCorrections, identify } from './pieces.js';
import { rescueNewEntries } from './rescue.js';
import { type Merging, mapThree, pick, type Three } from './three-way.js';
import { rawOf, unitsOf } from './units.js';
import { mergeWording } from './wording.js';

/** Merges a markdown or text file entry by entry. `undefined` where a side deleted it, and nothing is left to keep. */
export function mergeText(versions: Three<Buffer | undefined>, merging: Merging): Buffer | undefined {
  const markdown = formatOf(merging.path) === 'md';
  const given = mapThree(versions, (bytes) => linesOf(bytes ?? Buffer.alloc(0)));
  /** How the file is laid out. A side that has no file says nothing about that. */
  const style = <T>(values: Three<T>): T => {
    if (given[1].count === 0) return values[2];
    return given[2].count === 0 ? values[1] : pick(values, undefined, isDeepStrictEqual);
  };
  const eol = style(mapThree(given, (lines) => lines.eol));
  const { folded, unfold } = foldSharedRuns(mapThree(given, (lines) => withLineEnds(lines, eol)));
  let parsed: Document | undefined;
  const sides = mapThree(folded, (bytes) => {
    parsed = parseDocument(merging.path, bytes, parsed);
    return takeApart(parsed, markdown);
  });
  const part = <K extends keyof Parts>(name: K) => mapThree(sides, (side) => side[name]);

  const marks = markdown ? mergeStampLists(part('lines')) : undefined;
  const blank = markdown ? eol : '';
  const pieceOf = identify(part('units'), merging);
  for (const piece of new Set(pieceOf.values())) mergeWording(piece, marks?.settled ?? new Map(), blank, merging);
  if (!merging.forUndo) dropRepeatsOfCorrections(pieceOf);
  const root = arrange(part('units'), pieceOf, merging);
  if (!merging.forUndo) rescueNewEntries(root, eol, merging);
  if (root.children.length === 0 && !(versions[1] && versions[2])) return undefined;

  const [opening, closing] = style(part('wrapping'));
  const body = unfold(printOutline(root, pieceOf, style(part('top')), blank)) + style(part('bottom'));
  const head = markdown ? mergeFrontmatter(part('lines'), eol, merging) : '';
  const whole = style(part('bom')) + head + opening + body + closing;
  const text = style(mapThree(given, isUnended)) ? whole.replace(/\r?\n$|\r$/, '') : whole;
  const merged = linesOf(Buffer.from(text, 'latin1'));
  return marks ? merged.apply(spliceStamps(merged, marks.items)) : merged.bytes;
}

type Parts = ReturnType<typeof takeApart>;

function takeApart(document: Document, markdown: boolean) {
  const lines = linesOf(document.bytes);
  const [from, to] = markdown ? bodyOf(lines) : [0, lines.count];
  const units = unitsOf(document, from, to);
  const start = markdown ? frontmatterOf(lines).bodyStart : 0;
  return {
    lines,
    units,
    bom: document.bytes.toString('latin1', 0, lines.start(0)),
    /** The fence that a model put around the whole file. Its two halves come from one side. */
    wrapping: [rawOf(lines, start, from), rawOf(lines, to, lines.count)],
    top: units[0]?.gap ?? '',
    bottom: rawOf(lines, lines.trimEnd(from, to), to),
  };
}

const isUnended = (lines: Lines) => lines.count > 0 && lines.end(lines.count - 1) === lines.bytes.length;

/** A side that changed the file's line ends has not thereby reworded every entry. */
function withLineEnds(lines: Lines, eol: string): Buffer {
  if (lines.eol === eol && !isUnended(lines)) return lines.bytes;
  const text = lines.bytes.toString('latin1');
  return Buffer.from(
    (lines.eol === eol ? text : text.replace(/\r\n?|\n/g, eol)) + (isUnended(lines) ? eol : ''),
    'latin1',
  );
}
