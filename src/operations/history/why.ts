import { attempt, VantError } from '../../base/errors.js';
import { Stories } from '../../history/story.js';
import type { Step } from '../../history/threads.js';
import { noteCutOff, trailOf } from '../../history/trail.js';
import type { Brain } from '../../home/brain.js';
import { fileNotFound } from '../../home/file-list.js';
import { pagesNamed } from '../../home/pages.js';
import { NO_FILES, named, scopesToRead, viewOf, viewsOf } from '../../home/view.js';
import { ALL_SCOPES } from '../../model/document/file-names.js';
import { storedChecks } from '../../model/doubts/checks.js';
import type { Status } from '../../model/ledger/ledger.js';
import { idAt } from '../../model/match/entry-id.js';
import { cleanId } from '../../model/match/id-spelling.js';
import { locate, noSuchEntry, wholeEntries } from '../../model/match/locate.js';
import type { Page, Place } from '../../model/page/page.js';
import { textAt, verdictAt } from '../../model/page/page.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';
import type { EntryName } from '../entries/find.js';
import { entryFields, find, idIn } from '../entries/find.js';
import { findById } from '../entries/find-by-id.js';
import { describeStory } from './describe-story.js';

export type StoryEvent = Omit<Step, 'signed' | 'isLine' | 'code'> & {
  /** Set for a check that no longer stands. */
  undone?: true;
};

export interface Story {
  /** Missing for an entry that is gone. */
  id?: string;
  file: string;
  /** Its text now, or when it was last seen. */
  entry: string;
  status: Status | 'deleted';
  /** The moment at which it lapsed, if that is why it is not served. */
  lapsed?: string;
  /** Oldest first. */
  events: (StoryEvent & { commit: string })[];
  /** What hand edits that are in no commit yet have done to it. */
  uncommitted?: StoryEvent[];
}

/** The entry that is asked about: where it is today, or else its thread in history. */
type Subject = Place | Step[];

export default defineOperation({
  summary: "Tell one entry's story: who added, reworded, moved and marked it, and why",
  input: { ...entryFields(), type: field.type(ALL_SCOPES) },
  access: { read: 'any', personal: true },
  run: ({ brain }, name) => why(brain, name),
  describe: describeStory,
});

/** The story goes through rewordings, moves and both scopes. The entry may have been deleted since. */
async function why(brain: Brain, name: EntryName): Promise<Story> {
  const scopes = scopesToRead(brain, name.type);
  const stories = new Stories(brain, scopes);
  for (const scope of scopes) noteCutOff(brain, scope, trailOf(brain, scope));
  const id = idIn(name);
  const subject = await (id === undefined ? byWords(brain, stories, name) : byId(brain, stories, name, id));
  const thread = Array.isArray(subject) ? subject : await stories.ofPlace(subject);
  const place = Array.isArray(subject) ? await stories.placeOf(subject) : subject;

  // A mark may name an entry by an older wording, so the last step that has an id says it best.
  const last = (thread.findLast((step) => step.id) ?? thread.at(-1)) as Step;
  const events = await Promise.all(thread.map((step) => withUndoing(brain, toEvent(step))));
  const uncommitted = events.filter(({ commit, type }) => commit === null && type !== 'added');
  const lapsed = place && verdictAt(place, brain.context.now)?.lapsed;
  return {
    ...(place
      ? { id: idAt(place), file: place.page.name, entry: textAt(place) }
      : { file: last.file, entry: last.entry }),
    status: statusAt(place, brain.context.now),
    ...(lapsed && { lapsed }),
    events: events.filter((event): event is Story['events'][number] => event.commit !== null),
    ...(uncommitted.length > 0 && { uncommitted }),
  };
}

/** An undo takes a check out of the ledger, and tells no event of its own. */
async function withUndoing(brain: Brain, event: StoryEvent): Promise<StoryEvent> {
  if (event.type !== 'checked') return event;
  const { ledger } = await viewOf(brain, event.scope, NO_FILES);
  return Object.keys(storedChecks(ledger)).some((key) => key.endsWith(event.date)) ? event : { ...event, undone: true };
}

/** A mark is credited as its record says. An undo brings back an old record, so there the commit is credited. */
function toEvent({ signed, isLine: _, code: _code, ...event }: Step): StoryEvent {
  const { agent = event.agent, date = event.date } = (event.kind !== 'undo' && signed) || {};
  return { ...event, agent, date };
}

async function byId(brain: Brain, stories: Stories, name: EntryName, id: string): Promise<Subject> {
  const [current] = (await findById(brain, id, name.type))?.places ?? [];
  const thread = current && !current.mark ? [] : await stories.ofFormerId(cleanId(id));
  return thread.length > 0 ? thread : ((await find(brain, name)).places[0] as Place);
}

async function byWords(brain: Brain, stories: Stories, name: EntryName): Promise<Subject> {
  const { file = '', entry = '', line, type } = name;
  const views = await viewsOf(brain, named(file), type);
  const pages = pagesNamed(brain, views, file);
  const subject = await identify(pages, stories, pages[0]?.name ?? file, entry, line);
  if (subject) return subject;
  throw pages.some(({ exists }) => exists) ? noSuchEntry(pages, entry) : fileNotFound(file, views);
}

/** Whole texts come before parts of texts, and in each case today's entries before former ones. */
async function identify(pages: Page[], stories: Stories, file: string, entry: string, line?: number) {
  if (line !== undefined || wholeEntries(pages, entry).length > 0) return locate(pages, entry, { line })[0];
  const whole = await stories.ofText(file, entry);
  const place = whole.some((step) => step.id) ? undefined : await stories.placeOf(whole);
  if (whole.length > 0) return place ?? whole;

  const located = attempt(() => locate(pages, entry));
  if (located instanceof VantError && located.code !== 'ENTRY_NOT_FOUND') throw located;
  if (Array.isArray(located) && located[0]) return located[0];
  const former = await stories.formerText(file, entry);
  if (former !== undefined) return stories.ofText(file, former);
  if (located instanceof VantError) throw located;
  return undefined;
}

function statusAt(place: Place | undefined, now: number): Story['status'] {
  // A record that is on no entry means that the entry was deleted, unless its note says that it never had one.
  if (!place || (place.mark && place.mark.file_note === undefined)) return 'deleted';
  return verdictAt(place, now)?.mark.status ?? 'active';
}
