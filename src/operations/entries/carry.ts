import { VantError } from '../../base/errors.js';
import { oneLine } from '../../base/text.js';
import { excerpt } from '../../model/check/secrets.js';
import type { Document } from '../../model/document/document.js';
import { withKey } from '../../model/document/document.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { formatOf } from '../../model/document/file-names.js';
import { keyOf } from '../../model/document/key.js';
import { endOfHeld, wholeEntriesIn, withHeld } from '../../model/document/outline.js';
import { atLevel, cannotStandAlone, linesToCarry, withoutEntry } from '../../model/edit/cut.js';
import { blockOf } from '../../model/edit/insert.js';
import type { Spot } from '../../model/edit/placement.js';
import { sectionLevelIn } from '../../model/edit/placement.js';
import type { InContext } from '../../model/edit/spot.js';
import type { Mark } from '../../model/ledger/ledger.js';
import { tieTo } from '../../model/ledger/marking.js';
import { idOfEntry } from '../../model/match/entry-id.js';
import { idOfRecord, withId } from '../../model/match/id-spelling.js';
import { differInCode } from '../../model/match/same-fact.js';
import type { EntryPlace, Page } from '../../model/page/page.js';
import { entryAt, keyAt, subjectAt, textAt } from '../../model/page/page.js';
import { activeText } from '../../model/page/render.js';
import { assertTakesEntries, type PendingChange } from './pending-change.js';

// Taking an entry out of its place, and putting it in another, with its marks.

/** The records of these entries, each with its entry's index. */
export const ownMarks = (page: Page, indexes: number[]): [index: number, Mark][] =>
  indexes.flatMap((index): [number, Mark][] => {
    const mark = page.own.get(index);
    return mark ? [[index, mark]] : [];
  });

/** A mark that is on a heading above, or on a copy elsewhere, would no longer reach an entry that moves or changes. */
export function assertMarksStayWith(place: EntryPlace, indexes: number[]): void {
  const { page } = place;
  const own = new Set(ownMarks(page, indexes).map(([, { id }]) => id));
  for (const index of indexes) {
    const verdict = page.retired.get(index);
    if (!verdict || verdict.declared || (verdict.scope === page.scope && own.has(verdict.mark.id))) continue;
    const { mark, scope } = verdict;
    throw new VantError(
      'ENTRY_RETIRED',
      `"${excerpt(textAt({ page, index }))}" is ${mark.status} by a mark that is not its own`,
      {
        hint: `give it its own with \`vant mark ${idOfEntry(page, index)} ${mark.status}\`, or reopen the other, and try again`,
        details: [withId(`the mark is on "${excerpt(mark.text ?? mark.entry)}"`, idOfRecord(scope, mark))],
      },
    );
  }
}

/** Ties records to the places that their entries have in `document`. One that this ledger lacks is added to it. */
export function retie(
  change: PendingChange,
  marks: [index: number, Mark][],
  document: Document,
  newIndexOf: (index: number) => number,
): void {
  if (marks.length === 0) return;
  const resolutions = [...change.ledger.resolutions];
  const isTaken = (id: string) => resolutions.some((other) => other.id === id);
  for (const [index, mark] of marks) {
    const at = resolutions.indexOf(mark);
    const tied = tieTo(
      at < 0 ? { ...mark, id: undefined } : mark,
      { scope: change.workspace.scope, document },
      newIndexOf(index),
      isTaken,
    );
    resolutions[at < 0 ? resolutions.length : at] = tied;
  }
  change.setLedger({ ...change.ledger, resolutions }, [document.path, ...marks.map(([, { file }]) => file)]);
}

/**
 * Takes an entry, and all that it holds, out of its file, and gives the page that is left. Its records stay, so that
 * its text is still refused.
 */
export function takeOut(change: PendingChange, { page, index }: EntryPlace, cut = withoutEntry): Page {
  assertTakesEntries(page);
  const document = cut(page.document, index);
  change.setDocument(document);
  // A record that knows its entry by counting equal texts must count again, and a paragraph that loses a line has a
  // new text, and may have lost its stamp with that line.
  const entry = entryAt(page, index);
  const paragraph = isLineOfParagraph(entry) ? entry.parent : undefined;
  const end = endOfHeld(page.document, index);
  const shift = document.entries.length - page.document.entries.length;
  const outdated = [...page.own].filter(
    ([at, { occurrence }]) => at === paragraph || (occurrence && (at < index || at >= end)),
  );
  retie(change, outdated, document, (at) => (at < index ? at : at + shift));
  return change.judge(document);
}

/** Adds the entry at `source` to `target` as it is written, with its comments, all that it holds, and their marks. */
export function putIn(
  change: PendingChange,
  source: EntryPlace,
  target: Page,
  placing: (block: string) => InContext,
): EntryPlace {
  const carried = withHeld(source.page.document, source.index);
  const { block, spot, depth } = placing(linesFor(target, source, carried));
  const marks = ownMarks(source.page, carried);
  const mayBeRetired = source.page.retired.has(source.index);
  const { page, index: outermost } = change.insert(target, fittedTo(target, spot, block), { ...spot, mayBeRetired });
  const index = outermost + depth;
  const countIn = (place: EntryPlace) =>
    (marks.length > 0 ? withHeld : wholeEntriesIn)(place.page.document, place.index).length;
  if (countIn({ page, index }) !== countIn(source)) throw cannotStandAlone(source.page.document, source.index, 'moved');
  retie(change, marks, page.document, (at) => at - source.index + index);
  return { page, index };
}

function linesFor(target: Page, { page, index }: EntryPlace, carried: number[]): string {
  if (formatOf(target.document.path) === 'md') return linesToCarry(page, index);
  const { text, code } = entryAt(page, index);
  if (carried.length === 1 && !code) return oneLine(text);
  throw new VantError('FILE_INVALID', `${target.document.path} takes single lines, and this entry holds more`, {
    hint: 'name a markdown file',
  });
}

/** A section gets the level that it needs at its new place. */
export function fittedTo({ document }: Page, { holder, newHeadings = [] }: Spot, block: string): string {
  if (document.bytes.length === 0 && block.startsWith('# ') && newHeadings.length === 0) return block;
  const above = document.entries[holder ?? -1]?.level;
  return atLevel(block, (above ? above + 1 : sectionLevelIn(document)) + newHeadings.length);
}

/** The active entry of `pages` that stands under `subject`, with the text of `source` and all that it holds. */
export function copyOf(source: EntryPlace, pages: Page[], subject: string | undefined): EntryPlace | undefined {
  const { kind, level } = entryAt(source.page, source.index);
  const servedIn = ({ page, index }: EntryPlace) =>
    wholeEntriesIn(page.document, index)
      .filter((at) => at === index || !page.retired.has(at))
      // A row is carried as an item that names its columns.
      .map(
        (at) =>
          keyOf(entryAt(page, at).kind === 'row' ? blockOf(page, at) : activeText(page, at)) +
          (entryAt(page, at).code ?? ''),
      );
  const wanted = servedIn(source);
  const text = kind === 'row' ? blockOf(source.page, source.index) : activeText(source.page, source.index);
  return pages
    .flatMap((page) => withKey(page.document, keyOf(text)).map((index) => ({ page, index })))
    .find((place) => {
      const has = new Set(servedIn(place));
      const isSame = !level === !entryAt(place.page, place.index).level && !differInCode(text, textAt(place));
      const isActive = !place.page.retired.has(place.index);
      return (
        isSame &&
        isActive &&
        keyOf(subjectAt(place) ?? '') === keyOf(subject ?? '') &&
        wanted.every((key) => has.has(key))
      );
    });
}

/** The entry at `source` in a newer version of its file. One that has been edited since is no longer the same. */
export function sameEntryIn(page: Page, source: EntryPlace): EntryPlace | undefined {
  const whole = ({ document }: Page, index: number) => blockOf({ document, retired: new Map() }, index);
  const twins = withKey(page.document, keyAt(source)).filter(
    (index) =>
      whole(page, index) === whole(source.page, source.index) && subjectAt({ page, index }) === subjectAt(source),
  );
  const index = twins.includes(source.index) ? source.index : twins[0];
  return index === undefined ? undefined : { page, index };
}
