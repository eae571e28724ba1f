import type { Document } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { formatOf, withoutExtension } from '../document/file-names.js';
import { linesOf } from '../document/lines.js';
import { ownYaml } from '../markdown/frontmatter.js';
import { termsOf } from './terms.js';

/** A line of a paragraph has none, since it is found by that paragraph. */
export function searchableTextOf(entry: Entry): string {
  if (isLineOfParagraph(entry)) return '';
  return entry.code && entry.kind !== 'code' ? `${entry.text}\n${entry.code}` : entry.text;
}

/** A key's value goes on over the lines that are indented, or are items of a list. */
const DESCRIBING_KEYS = /^(?:title|name|aliases|alias|tags|keywords|description|summary) *:(.*(?:\r?\n[ \t-].*)*)/gim;

/** The terms of a file's name, and of the keys of its frontmatter that say what it is about. */
export function termsOfFile({ path, bytes }: Document): string {
  const hasFrontmatter = formatOf(path) === 'md' && bytes.subarray(0, 6).includes('---');
  const values = hasFrontmatter ? [...ownYaml(linesOf(bytes)).matchAll(DESCRIBING_KEYS)].map(([, value]) => value) : [];
  return termsOf([withoutExtension(path), ...values].join('\n'));
}
