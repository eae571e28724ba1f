import type { Step } from '../../history/threads.js';
import type { Brain } from '../../home/brain.js';
import { allPages } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import type { Entry } from '../../model/document/entry.js';
import { wholeEntriesIn } from '../../model/document/outline.js';
import { hasNoWords, ownWordsOf, textsAbove } from '../../model/forget/erase-entries.js';
import type { Target } from '../../model/forget/eraser.js';
import { type EntryPlace, entryAt } from '../../model/page/page.js';

export interface Chosen {
  targets: Target[];
  /** Where the text stays, and why. */
  kept: string[];
}

/** Every entry that the files have now. */
export async function entriesOf(brain: Brain): Promise<EntryPlace[]> {
  const pages = allPages(brain, await viewsOf(brain, ALL_ITEMS));
  return pages.flatMap((page) => page.document.entries.map((_, index) => ({ page, index })));
}

export const entryOf = ({ page, index }: EntryPlace): Entry => entryAt(page, index);

export const wordsAt = (place: EntryPlace): string => ownWordsOf(entryOf(place));
export const aboveOf = ({ page, index }: EntryPlace): string[] => textsAbove(page.document, index);

export const wordingsIn = (thread: Step[]): string[] =>
  thread.flatMap(({ entry, was }) => (was === undefined ? entry : [was, entry]));

/** The entry and all that it holds. */
export const wholeOf = ({ page, index }: EntryPlace): EntryPlace[] =>
  wholeEntriesIn(page.document, index).map((at) => ({ page, index: at }));

/** An entry that has no words of its own is known by its code. */
export const codeOf = (entry: Entry): Target[] =>
  entry.code && hasNoWords(entry) ? [{ kind: 'code', text: entry.code }] : [];
