import { fileNamesIn } from '../../home/file-list.js';
import type { View } from '../../home/view.js';
import { dateOf } from '../../model/document/entry.js';
import type { Scope } from '../../model/document/file-names.js';
import { fileKey, isNarrower } from '../../model/document/file-names.js';
import type { Until } from '../../model/document/until.js';
import type { CodeSeen } from '../../model/doubts/sighting.js';
import { datedEntry } from '../../model/edit/insert.js';
import type { Spot } from '../../model/edit/placement.js';
import { withPin } from '../../model/edit/reword.js';
import { inSameContext, spotUnder, subjectOfSpot } from '../../model/edit/spot.js';
import { nearestName } from '../../model/match/typos.js';
import type { EntryPlace, Page } from '../../model/page/page.js';
import { entryAt, textAt } from '../../model/page/page.js';
import { wrongCall } from '../../pipeline/fields.js';
import type { Marked } from '../marks/marked.js';
import { withEntriesRetired } from '../marks/marked.js';
import { addMark } from '../marks/save-marks.js';
import type { FoundEntry } from './find.js';
import { endOf } from './last-date.js';
import { learnAgain } from './learn-again.js';
import { assertTakesEntries, type PendingChange } from './pending-change.js';
import type { Changed } from './results.js';
import { changed, eventsFor } from './results.js';

export interface Saved extends Changed {
  /** False where an entry said it already. The result is then that entry. */
  added: boolean;
  /** Set where that entry is in another file than the one asked for. */
  inOtherFile?: true;
  /** Set where an entry said it already, and was given another last date: its text before. */
  was?: string;
  /** Where the entry began a file: another that has nearly the same name. */
  nearFile?: string;
}

export interface Lesson {
  file: string;
  /** It ends in the last date, if there is one. */
  text: string;
  until?: Until | 'never';
  scope: Scope;
  under?: string;
  top?: boolean;
  pin?: boolean;
  /** The entry that it replaces. */
  old?: FoundEntry;
  /** What its author's checkout has of the things that it names. */
  code?: CodeSeen;
}

/** Adds the entry, unless one says it already, and deprecates any that it replaces in this scope. */
export async function saveLesson(change: PendingChange, views: View[], lesson: Lesson): Promise<[Saved, Marked?]> {
  const { file, text, scope, old } = lesson;
  const { workspace } = change;
  await workspace.refuseSecrets({ 'the text': text, 'the heading': lesson.under });
  // An old entry of this scope is found again under the lock. One of the other scope is marked by a later commit.
  const oldHere = old?.place.page.scope === scope ? old : undefined;
  const leaving = oldHere ? oldHere.again(await change.open(oldHere.file, views)) : old?.place;
  const page = await change.open(file, views);
  assertTakesEntries(page);
  const spot = spotFor(page, lesson, leaving);
  const { known, renewed, was } = await learnAgain(
    change,
    views,
    page,
    { text, under: subjectOfSpot(page, spot), leaving },
    lesson.until,
  );

  const marking = { status: 'deprecated', reason: 'replaced by a newer entry', superseded_by: text } as const;
  // This scope's record must not hold the text of an entry that fewer may see.
  const mayQuote = !known || !isNarrower(known.page.scope, scope);
  const replaced = oldHere && mayQuote ? await addMark(change, oldHere, marking) : undefined;
  const replaces = replaced && change.events.at(-1)?.entry;
  const added = known || renewed ? undefined : addEntry(change, await change.open(file, views), lesson, spot);
  if (added) {
    const { code } = lesson;
    const held = eventsFor('added', added)
      .slice(1)
      .map((event) => ({ ...event, code }));
    change.events.push({ type: 'added', file: page.name, entry: textAt(added), replaces, code }, ...held);
  }

  const note = {
    kind: 'learn',
    subject: `learn ${page.name}: ${text}`,
    body: replaces && `Replaces: ${replaces}`,
  } as const;
  const commit = added || renewed || replaced ? await change.commit(note) : null;
  const place = added ?? renewed ?? (known as EntryPlace);
  const saved: Saved = {
    ...changed(place.page.scope === scope ? change.settled(place) : place, commit),
    added: !known,
    ...(was && { was }),
    ...(fileKey(place.page.name) !== fileKey(page.name) && { inOtherFile: true }),
  };
  if (commit && !known) workspace.announce('memory:learned', { file: page.name, entry: text, scope, commit });
  const nearFile = added && !page.exists && nearestFileName(page.name, views);
  const marked = replaced ? await withEntriesRetired(change, views, [replaced(commit as string)]) : [];
  return [{ ...saved, entry: added ? text : saved.entry, ...(nearFile && { nearFile }) }, marked[0]];
}

/** A replacement takes the place of the old entry, unless the caller names another. */
function spotFor(page: Page, { under, top }: Lesson, old: EntryPlace | undefined): Spot {
  if (!old || under !== undefined || top || fileKey(old.page.name) !== fileKey(page.name))
    return spotUnder(page, under, top);
  if (old.page.scope === page.scope) return { after: old.index };
  // A heading is text of its own scope, so an entry of another goes under it only where that file has it too.
  const { spot, added } = inSameContext(old, '', page);
  return added.length === 0 ? spot : {};
}

function addEntry(change: PendingChange, page: Page, { text, until, pin, old }: Lesson, spot: Spot): EntryPlace {
  const block = datedEntry(page.document.path, text, dateOf(change.workspace.brain.context.now));
  const added = change.insert(page, block, spot);
  if (until && until !== 'never' && endOf(added) !== until.lapsesAt) {
    throw wrongCall('a last date must follow a sentence', 'begin the text with one, before any list, table or code');
  }
  const wasPinned = old && entryAt(old.place.page, old.place.index).pinned;
  const canBePinned = entryAt(added.page, added.index).tail !== undefined;
  if (pin || (wasPinned && canBePinned)) change.setDocument(withPin(added.page.document, added.index, true));
  return added;
}

function nearestFileName(name: string, views: View[]): string | undefined {
  const names = fileNamesIn(views);
  return names.some((other) => fileKey(other) === fileKey(name)) ? undefined : nearestName(name, names);
}
