import { indent, printable } from '../../base/text.js';
import { idOfEntry } from '../match/entry-id.js';
import { withId } from '../match/id-spelling.js';
import { entryAt, type Page } from '../page/page.js';
import { renderEntry, standInHeading } from '../page/render.js';

/**
 * An entry with its id, and the ids of all that it holds; and the indexes of those entries. No line of it can pass for
 * a heading of the briefing.
 */
export function entryLine(page: Page, index: number): { text: string; told: number[] } {
  const { level, text, bullet } = entryAt(page, index);
  const told: number[] = [];
  const after = (at: number) => {
    told.push(at);
    return withId('', idOfEntry(page, at));
  };
  const escaped = (words: string) => words.replace(/^([ \t]*)(?=#{1,6}(?:\s|$)|[=-]+[ \t]*$|```|~~~)/gm, '$1\\');
  if (level) return { text: printable(`- ${escaped(text)}${after(index)}`), told };
  const rendered = renderEntry(page, index, { text: escaped, after });
  // Code keeps its every character, so it is indented instead.
  return { text: printable(bullet || !/^#/m.test(rendered) ? rendered : `- ${indent(rendered, 2)}`), told };
}

/** The headings above an entry, outermost first, each with its index and its line. */
export function headingLines(page: Page, index: number): [number, string][] {
  const { parent } = entryAt(page, index);
  if (parent < 0) return [];
  const above = headingLines(page, parent);
  const text = textOfHeading(page, parent);
  if (text === undefined) return above;
  return [...above, [parent, printable(`${'#'.repeat(Math.min(6, above.length + 3))} ${text}`)]];
}

/** A title that only repeats the file's name is not told, and neither are the words of a retired heading. */
function textOfHeading(page: Page, index: number): string | undefined {
  if (page.retired.has(index)) return standInHeading(page, index);
  const { level, key, text } = entryAt(page, index);
  const bare = (name: string) => name.toLowerCase().replace(/\.md$|[ _-]/g, '');
  return level === 1 && bare(page.name).includes(bare(key)) ? undefined : text.replaceAll('\n', ' ');
}
