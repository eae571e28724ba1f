import { remember } from '../../base/memo.js';
import type { Repository } from '../../git/repository.js';
import { BUILD, type Cache, ignoringFailure } from '../../git/store/cache.js';
import type { Document } from '../../model/document/document.js';
import { searchableTextOf } from '../../model/search/entry-terms.js';
import { termsOf } from '../../model/search/terms.js';

const KIND = 'terms';

/** To find the terms of this many texts again costs less than to store those of a large file. */
const MOST_UNSTORED = 20;

/**
 * The terms of each entry. They are kept by the entry's text, so they cannot be stale, and after a change to the file
 * only the new texts are worked through.
 */
export function termsOfEntries({ cache }: Repository, { path, entries }: Document): string[] {
  const byPath = cache.memory<Map<string, string>>(KIND);
  const stored = remember(byPath, path, () => load(cache, path));
  const texts = entries.map(searchableTextOf);
  const current = new Map<string, string>();
  let kept = 0;
  const terms = texts.map((text) =>
    remember(current, text, () => {
      const known = stored.get(text);
      if (known !== undefined) kept++;
      return known ?? termsOf(text);
    }),
  );
  // A text that has left the file leaves the cache too.
  if (kept < stored.size || current.size - kept > MOST_UNSTORED) {
    byPath.set(path, current);
    cache.writeAbout(KIND, path, Buffer.from(JSON.stringify({ maker: BUILD, texts, terms })));
  }
  return terms;
}

function load(cache: Cache, path: string): Map<string, string> {
  const parse = (): { maker: string; texts: string[]; terms: string[] } =>
    JSON.parse(String(cache.readAbout(KIND, path)));
  const { maker, texts = [], terms = [] } = ignoringFailure(parse) ?? {};
  const byText = new Map<string, string>();
  if (maker === BUILD) for (let at = 0; at < texts.length; at++) byText.set(texts[at] as string, terms[at] as string);
  return byText;
}
