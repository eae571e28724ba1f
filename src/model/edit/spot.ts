import { VantError } from '../../base/errors.js';
import { indent, oneLine } from '../../base/text.js';
import { excerpt } from '../check/secrets.js';
import { withKey } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { formatOf } from '../document/file-names.js';
import { keyOf } from '../document/key.js';
import { contextOf, leadInOf, subjectOfEntry, titleOf } from '../document/outline.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { entryRetired } from '../match/duplicates.js';
import { idAt, placesWithId } from '../match/entry-id.js';
import { cleanId, isEntryId, withId } from '../match/id-spelling.js';
import { entriesWhere } from '../match/locate.js';
import { factKey } from '../match/same-fact.js';
import type { EntryPlace, Page, Verdict } from '../page/page.js';
import { entryAt, textAt } from '../page/page.js';
import { showEntry } from '../page/shown-entry.js';
import type { Spot } from './placement.js';

// Turning what a caller asked for into a `Spot`.

/** Under the heading with this text or id. One that the file lacks is made. */
export function spotUnder(page: Page, heading: string | undefined, top?: boolean): Spot {
  if (heading === undefined) return { top };
  const { document } = page;
  if (formatOf(document.path) !== 'md') {
    throw new VantError('INVALID_INPUT', `${document.path} is not markdown, and has no headings`, {
      hint: 'leave the heading out, or name a markdown file',
    });
  }
  const byId = isEntryId(heading);
  const named = byId ? placesWithId(page, cleanId(heading)) : headingsNamed(page, heading);
  const headings = named.filter((place): place is EntryPlace => !place.mark && !!entryAt(page, place.index).level);
  const active = headings.filter(({ index }) => !page.retired.has(index));
  const [first] = active;
  if (active.length > 1) {
    throw new VantError('ENTRY_AMBIGUOUS', `${document.path} has ${active.length} headings "${excerpt(heading)}"`, {
      hint: 'give the id of one of them',
      details: active.map(showEntry).map(({ id, entry, headings }) => withId([...headings, entry].join(' > '), id)),
    });
  }
  if (first) return { holder: first.index, top };
  const [retired] = headings;
  if (retired) throw entryRetired(textAt(retired), page.retired.get(retired.index) as Verdict, idAt(retired));
  if (!byId) return { newHeadings: [escapeOutsideCode(oneLine(heading).replace(/^#+ /, ''))] };
  throw new VantError('ENTRY_NOT_FOUND', `${cleanId(heading)} is no heading of ${document.path} (${page.scope})`, {
    hint: "give the heading's text, or an id from `vant memory list FILE`",
  });
}

function headingsNamed(page: Page, heading: string): EntryPlace[] {
  const key = factKey(keyOf(heading));
  return entriesWhere([page], (entry) => entry.level !== undefined && factKey(entry.key) === key);
}

/** The text that an entry at this spot would stand under. */
export function subjectOfSpot({ document }: Page, { holder, after, newHeadings = [] }: Spot): string | undefined {
  if (after !== undefined) return subjectOfEntry(document, after);
  return newHeadings.at(-1) ?? (holder === titleOf(document) ? undefined : document.entries[holder ?? -1]?.text);
}

/** The headings and items above an entry, and the lead-in of its list, outermost first. */
function contextWithLeadIn({ page, index }: EntryPlace): number[] {
  const context = contextOf(page.document, index);
  const outermostItem = context.find((above) => !entryAt(page, above).level) ?? index;
  const leadIn = leadInOf(page.document, outermostItem);
  return leadIn === undefined ? context : [...context, leadIn].sort((a, b) => a - b);
}

/** `contextWithLeadIn`, less the headings. */
export const holdersOf = (place: EntryPlace): number[] =>
  contextWithLeadIn(place).filter((index) => !entryAt(place.page, index).level);

/** A block for another file, with the place that it has there. */
export interface InContext {
  block: string;
  spot: Spot;
  /** How many entries of the block are only there to hold the one that was meant. */
  depth: number;
  /** The text that it is to stand directly under. */
  subject?: string;
  /** The texts above that entry which the target did not have. */
  added: string[];
}

/**
 * Puts `block`, which is the entry at `source`, under the same headings and items in `target`. Those that are missing
 * there are made, since an entry without them may say something else. A list's lead-in becomes an item that holds it.
 */
export function inSameContext(source: EntryPlace, block: string, target: Page): InContext {
  const wanted = contextWithLeadIn(source)
    .filter((index) => !source.page.retired.has(index))
    .map((index) => entryAt(source.page, index));

  const subject = wanted.at(-1)?.text;
  let holder: number | undefined;
  const sameInTarget = ({ key, level }: Entry) =>
    withKey(target.document, key).filter((index) => {
      const entry = entryAt(target, index);
      const isSameKind = level ? entry.level : entry.bullet;
      return isSameKind && !target.retired.has(index) && contextOf(target.document, index).at(-1) === holder;
    });
  while (wanted[0]) {
    const [outer, inner] = wanted;
    const [found] = sameInTarget(outer);
    // What is an item here may be the lead-in of a list there.
    const isLedIn = (index: number) =>
      target.document.entries[leadInOf(target.document, index) ?? -1]?.key === outer.key;
    const next = found ?? (inner && !outer.level ? sameInTarget(inner).find(isLedIn) : undefined);
    if (next === undefined) break;
    holder = next;
    wanted.splice(0, found === undefined ? 2 : 1);
  }
  const write = ({ text }: Entry) => escapeOutsideCode(oneLine(text));
  const items = wanted.filter(({ level }) => !level);
  return {
    block: items.reduceRight((inner, item) => `- ${write(item)}${indent(`\n${asItem(inner)}`, 2)}`, block),
    spot: { holder, newHeadings: wanted.filter(({ level }) => level).map(write) },
    depth: items.length,
    subject,
    added: wanted.map(({ text }) => text),
  };
}

const asItem = (block: string) => (/^(?:[-*+]|\d+[.)]) /.test(block) ? block : `- ${indent(block, 2)}`);
