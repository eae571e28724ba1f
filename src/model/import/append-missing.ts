import { attempt, VantError } from '../../base/errors.js';
import { indent, oneLine } from '../../base/text.js';
import { excerpt } from '../check/secrets.js';
import type { Document } from '../document/document.js';
import { isLineOfParagraph } from '../document/entry.js';
import { formatOf, takesEntries } from '../document/file-names.js';
import { endOfHeld } from '../document/outline.js';
import { blockOf, type Insertion, insertBlock } from '../edit/insert.js';
import { type Spot, sectionLevelIn } from '../edit/placement.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { entryAt, type Page } from '../page/page.js';
import type { Served } from '../page/render.js';
import { governorsIn, governorsOf, isOnlyFrame, linesIn, type Pairs, pairEntries, pathOf, wordsAt } from './pairing.js';

type How = Pick<Insertion, 'date' | 'judge'>;

/**
 * The page with the entries of `source` that it lacks, each under the headings, items and lead-in that it had there.
 * Those that `source` gives as retired are left out. No line of the page changes.
 */
export function appendMissing(page: Page, source: Served, how: How): Page {
  const { path, bytes } = page.document;
  if (bytes.equals(source.document.bytes)) return page;
  if (!takesEntries(path)) {
    throw new VantError('FILE_INVALID', `the brain has another ${path}`, {
      hint: 'rename the file, and import it again',
    });
  }
  const pairs = pairEntries(source.document, page.document);
  // A heading of a new section is made along with its first entry, so the runs go in the source's order.
  return runsLacking(source, pairs).reduce((grown, run) => addRun(grown, source, run, how), page);
}

/** The entries to add, each with all that it holds. Neighbours that can be added as one block form a run. */
function runsLacking({ document, retired }: Served, pairs: Pairs): number[][] {
  const runs: number[][] = [];
  const isDone = (index: number) => pairs.has(index) || retired.has(index);
  for (let index = 0, runEnd = -1; index < document.entries.length; index++) {
    const entry = entryAt({ document }, index);
    const lines = linesIn(document, index);
    if (isDone(index) || isLineOfParagraph(entry) || isOnlyFrame(document, index)) continue;
    if (lines.length > 0 && !entry.code && lines.every(isDone)) continue;
    if (entry.level) {
      if (entry.code || endOfHeld(document, index) === index + 1) runs.push([index]);
      continue;
    }
    const run = runs.at(-1) ?? [];
    const first = document.entries[run[0] ?? -1];
    // A run that begins inside a list ends with that list.
    if (index === runEnd && first?.parent === entry.parent && (!first.bullet || entry.bullet)) run.push(index);
    else runs.push([index]);
    runEnd = endOfHeld(document, index);
    index = runEnd - 1;
  }
  return runs;
}

/** Tries each place, and takes the first in which the run is governed by what governed it in the source. */
function addRun(page: Page, source: Served, run: number[], how: How): Page {
  const first = run[0] as number;
  const wanted = pathOf(source.document, governorsIn(page.document, source.document, first));
  for (const { block, spot, depth } of placesFor(page, source, run)) {
    const added = attempt(() => insertBlock(page, block, { ...how, ...spot, mayBeRetired: true }));
    if (added instanceof VantError) continue;
    const [next, index] = added;
    if (pathOf(next.document, governorsOf(next.document)[index + depth] ?? []) === wanted) return next;
  }
  const message = `${page.document.path} has no place for "${excerpt(entryAt(source, first).text)}" under the same headings`;
  throw new VantError('FILE_INVALID', message, { hint: 'rename the file, and import it again' });
}

/** `depth` is how many items at the start of the block are only there to hold the run. */
function* placesFor(
  page: Page,
  source: Served,
  run: number[],
): Generator<{ block: string; spot: Spot; depth: number }> {
  const { document } = page;
  const first = run[0] as number;
  const entry = entryAt(source, first);
  const blocks = run.map((index) => blockOf(source, index));
  if (formatOf(document.path) !== 'md') return yield { block: blocks.join('\n'), spot: {}, depth: 0 };
  const block = blocks.reduce((all, next, at) => all + (isItem(next) && isItem(blocks[at - 1]) ? '\n' : '\n\n') + next);

  const governors = governorsIn(document, source.document, first);
  const find = (indexes: number[]) => findIn(page, source.document, indexes);
  if (entry.bullet) {
    // After the item, or the lead-in, that it followed.
    const previous = source.document.entries.findLastIndex((other, at) => at < first && other.parent === entry.parent);
    const after = previous < 0 ? undefined : find(previous === governors.at(-1) ? governors : [...governors, previous]);
    const { bullet } = document.entries[after ?? -1] ?? {};
    const fits = bullet ? bullet.length === 1 || entry.bullet.length > 1 : previous === governors.at(-1);
    if (after !== undefined && fits) yield { block, spot: { after }, depth: 0 };
  }

  let known = governors.length;
  while (known > 0 && find(governors.slice(0, known)) === undefined) known--;
  const holder = find(governors.slice(0, known));
  const missing = governors.slice(known).map((index) => entryAt(source, index));
  const [newHeadings = [], items = []] = [true, false].map((isHeading) =>
    missing.filter(({ level }) => !!level === isHeading).map(({ text }) => escapeOutsideCode(oneLine(text))),
  );
  if (entry.level) {
    const outer = document.entries[holder ?? -1]?.level ?? sectionLevelIn(document) - 1;
    const heading = `${'#'.repeat(Math.min(6, outer + 1 + newHeadings.length))} ${escapeOutsideCode(oneLine(entry.text))}`;
    return yield { block: [heading, entry.code ?? []].flat().join('\n\n'), spot: { holder, newHeadings }, depth: 0 };
  }
  const held = items.reduceRight(
    (inner, item) => `- ${item}${indent(`\n${isItem(inner) ? '' : '\n'}${inner}`, 2)}`,
    block,
  );
  for (const top of [false, true]) yield { block: held, spot: { holder, newHeadings, top }, depth: items.length };
}

const isItem = (block = '') => /^(?:[-*+]|\d+[.)]) /.test(block);

/** The page's entry for the last of `indexes`, under the others. One that is served is preferred, and then the latest. */
function findIn({ document, retired }: Page, source: Document, indexes: number[]): number | undefined {
  const last = indexes.at(-1);
  if (last === undefined) return undefined;
  const [words, path] = [wordsAt(source, last), pathOf(source, indexes.slice(0, -1))];
  const found = [...document.entries.keys()].filter(
    (index) =>
      !document.entries[index]?.level === !source.entries[last]?.level &&
      wordsAt(document, index) === words &&
      pathOf(document, governorsOf(document)[index] ?? []) === path,
  );
  return found.findLast((index) => !retired.has(index)) ?? found.at(-1);
}
