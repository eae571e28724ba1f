import { count, shorten, shortId } from '../../base/text.js';
import { redact } from '../../model/check/secrets.js';
import { splitDate } from '../../model/document/entry.js';
import type { Scope } from '../../model/document/file-names.js';
import { wholeEntriesIn } from '../../model/document/outline.js';
import type { EntryEvent } from '../../model/history/commit-message.js';
import { withId } from '../../model/match/id-spelling.js';
import type { EntryPlace, Place } from '../../model/page/page.js';
import { entryAt, textAt } from '../../model/page/page.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import { describeEntry, showEntry } from '../../model/page/shown-entry.js';

/** An entry as a change has left it. */
export interface Changed extends ShownEntry {
  scope: Scope;
  /** `null` where nothing had to change. */
  commit: string | null;
}

export const changed = (place: EntryPlace, commit: string | null): Changed => ({
  ...showEntry(place),
  scope: place.page.scope,
  commit,
});

export const describeCommitId = (commit: string | null): string => (commit ? `, commit ${shortId(commit)}` : '');

/** Such as `learned in lessons (private), line 5, commit 1a2b3c4`, and then the entry with its id. */
export const describeChanged = (what: string, { file, scope, line, commit, entry, id }: Changed): string[] => [
  `${what} ${file} (${scope}), line ${line}${describeCommitId(commit)}`,
  `  ${withId(shorten(entry, 200), id)}`,
  ...describeReach([{ scope }]),
];

/** For the scopes that a change went to. Whoever works in one project may not expect it to reach the others. */
export const describeReach = (changes: { scope: Scope }[]): string[] =>
  changes.some(({ scope }) => scope === 'personal') ? ['personal memory holds for every project'] : [];

const MOST_LISTED = 30;

/** Entries that a change took along with the one that was named. */
export const describeOthers = (heading: string, entries: ShownEntry[]): string[] => [
  ...(entries.length > 0 ? [`${heading} ${count(entries.length, 'entry', 'entries')}:`] : []),
  ...entries.slice(0, MOST_LISTED).map((entry) => `  ${describeEntry(entry)}`),
  ...(entries.length > MOST_LISTED ? [`  and ${entries.length - MOST_LISTED} more, which --json lists`] : []),
];

/** The entries that the one at `place` holds. */
export const heldBy = ({ page, index }: EntryPlace): ShownEntry[] =>
  wholeEntriesIn(page.document, index)
    .slice(1)
    .map((at) => showEntry({ page, index: at }));

/** One event for the entry, and one for each that it holds. */
export const eventsFor = (type: EntryEvent['type'], { page, index }: EntryPlace): EntryEvent[] =>
  wholeEntriesIn(page.document, index).map((at) => ({ type, file: page.name, entry: redact(entryAt(page, at).text) }));

export const subjectFor = (verb: string, place: Place): string =>
  `${verb} ${place.page.name}: ${splitDate(textAt(place)).text}`;
