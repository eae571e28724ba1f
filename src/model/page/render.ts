import { indent } from '../../base/text.js';
import { type Entry, endOfOwnLines, isLineOfParagraph, labelled } from '../document/entry.js';
import { withoutThoseStamps } from '../document/key.js';
import { linesOf } from '../document/lines.js';
import { titleOf, withHeld } from '../document/outline.js';
import { spliceStamps } from '../markdown/frontmatter.js';
import { entryAt, type Page } from './page.js';

/** As much of a page as it takes to tell what is served. */
export type Served = Pick<Page, 'document' | 'retired'>;

/** The indexes of the entries that the one at `index` holds directly. */
function childrenOf({ document: { entries } }: Pick<Page, 'document'>, index: number): number[] {
  const children: number[] = [];
  for (let child = index + 1; (entries[child]?.parent ?? -2) >= index; child++) {
    if (entries[child]?.parent === index) children.push(child);
  }
  return children;
}

/**
 * What is served directly under an entry. That includes what was added to a retired subsection after it was marked,
 * which goes ahead of the other subsections, so that it lands in none of them.
 */
function servedChildrenOf(page: Served, index: number): number[] {
  const levelOf = (at: number) => entryAt(page, at).level ?? BELOW_ALL_HEADINGS;
  const served = childrenOf(page, index).flatMap((child) => {
    if (!page.retired.has(child)) return [child];
    return entryAt(page, child).level ? servedChildrenOf(page, child) : [];
  });
  return served.sort((a, b) => levelOf(b) - levelOf(a));
}

const BELOW_ALL_HEADINGS = 7;

/** An entry's own text, less any lines of it that are retired. */
export function activeText(page: Served, index: number): string {
  const entry = entryAt(page, index);
  if (entry.kind !== 'paragraph' || page.retired.size === 0) return entry.text;
  const lines = childrenOf(page, index).filter((child) => isLineOfParagraph(entryAt(page, child)));
  const active = lines.filter((line) => !page.retired.has(line));
  return active.length === lines.length ? entry.text : active.map((line) => entryAt(page, line).text).join('\n');
}

/** How `renderEntry` may alter what it writes. */
export interface Rendering {
  text?(text: string): string;
  /** What follows the own text of the entry at `index`. */
  after?(index: number): string;
}

/** An entry as markdown, with all that it holds: no comments, and nothing retired. */
export function renderEntry(page: Served, index: number, rendering: Rendering = {}): string {
  const entry = entryAt(page, index);
  const text = activeText(page, index);
  const after = rendering.after?.(index) ?? '';
  const parts =
    entry.kind === 'code'
      ? [entry.code, after.trim()]
      : [text && opening(entry, rendering.text?.(text) ?? text) + after, entry.code];
  for (const child of servedChildrenOf(page, index)) {
    const inner = entryAt(page, child);
    if (isLineOfParagraph(inner)) continue;
    const tight = inner.bullet && (entry.bullet || page.document.entries[child - 1]?.bullet);
    parts.push((tight ? '' : '\n') + renderEntry(page, child, rendering));
  }
  const body = parts.filter(Boolean).join('\n');
  return entry.bullet ? `${entry.bullet} ${indent(body, entry.bullet.length + 1)}` : body;
}

function opening({ kind, level, header = '' }: Entry, text: string): string {
  if (level) return `${'#'.repeat(level)} ${text.replaceAll('\n', ' ')}`;
  return kind === 'row' ? `- ${labelled(text, header)}` : text;
}

/**
 * What stands in for a retired heading above entries that were added later, and so are served. Without it they would
 * seem to belong to the section before. The first heading that a reader sees needs none.
 */
export function standInHeading({ document, retired }: Served, index: number): string | undefined {
  const title = titleOf(document);
  const isAfterSection = document.entries.some(
    ({ level }, at) => level && at < index && at !== title && !retired.has(at),
  );
  return isAfterSection ? 'Learned later' : undefined;
}

/** The file as it is written, less its retired entries, the stamps of expired marks and the frontmatter's list of marks. */
export function activeContent(page: Served, { after }: Pick<Rendering, 'after'> = {}): string {
  const { document, retired } = page;
  const lines = linesOf(document.bytes);
  const splices = spliceStamps(lines, []);
  let done = 0;
  document.entries.forEach((entry, index) => {
    if (entry.line < done) return;
    if (retired.has(index)) {
      // What was added to a retired section later is still served, so only the heading's own lines go.
      const served = entry.level && withHeld(document, index).some((at) => !retired.has(at));
      done = served ? endOfOwnLines(lines, entry) : entry.end;
      const standIn = served && standInHeading(page, index);
      splices.push(lines.replace(entry.line, done, standIn ? [`${'#'.repeat(entry.level ?? 2)} ${standIn}`] : []));
    } else if (after && !isLineOfParagraph(entry) && activeText(page, index) !== '') {
      const isServedLine = (child: number) => isLineOfParagraph(entryAt(page, child)) && !retired.has(child);
      const last = entryAt(page, childrenOf(page, index).findLast(isServedLine) ?? index);
      const at = lines.end(last.textEnd - 1) - (last.tail ?? 0);
      splices.push({ from: at, to: at, text: entry.kind === 'code' ? `\n${after(index).trim()}` : after(index) });
    }
  });
  const kept = linesOf(lines.apply(splices));
  const expired = document.entries.flatMap(({ stamps = [] }, index) => (retired.has(index) ? [] : stamps));
  return withoutThoseStamps(kept.slice(0, kept.count), new Set(expired));
}
