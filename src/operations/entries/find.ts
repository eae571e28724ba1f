import { VantError } from '../../base/errors.js';
import type { Brain } from '../../home/brain.js';
import { fileNotFound } from '../../home/file-list.js';
import { pagesNamed } from '../../home/pages.js';
import { named, pathFor, viewsOf } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import type { Scope } from '../../model/document/file-names.js';
import { fileKey } from '../../model/document/file-names.js';
import { isEntryId } from '../../model/match/id-spelling.js';
import type { Narrowing } from '../../model/match/locate.js';
import { locate, noSuchEntry } from '../../model/match/locate.js';
import type { EntryPlace, Page, Place } from '../../model/page/page.js';
import { describeEntry, showEntry } from '../../model/page/shown-entry.js';
import { field, optional, wrongCall } from '../../pipeline/fields.js';
import type { Found } from './find-by-id.js';
import { findById } from './find-by-id.js';

// How a caller names an entry, and how it is found: the one way for every operation.

export const idField = () => field.string('id', "the entry's id, as a briefing, a search or a list shows it");

/** An entry is named by its id, or else by its file and some of its words. */
export const entryFields = () => ({
  id: optional(idField()),
  file: optional(field.file('in place of an id: the file that has the entry')),
  entry: optional(field.text("in place of an id: the entry's text, or some words of it")),
  line: field.count('pick the entry on this line, of several that match'),
});

export interface EntryName {
  id?: string;
  file?: string;
  entry?: string;
  line?: number;
  type?: Scope;
  /** Whether words are kept from naming a personal entry, as in the spec's commands. An id always may. */
  ownBrain?: boolean;
}

/** The id in a name, which callers also give in the place of the file or of the words. */
export function idIn({ id, file, entry, line }: EntryName): string | undefined {
  const given = id ?? [entry ?? file].find((text) => text !== undefined && isEntryId(text));
  if (given === undefined && (file === undefined || entry === undefined)) {
    throw wrongCall('the call names no entry', 'give its id, or its file and some words of it');
  }
  if (given !== undefined && (line !== undefined || (id !== undefined && entry !== undefined))) {
    throw wrongCall('an id names an entry by itself', 'leave out the words and the line');
  }
  return given;
}

export async function find(brain: Brain, name: EntryName, { skipHeadings }: Narrowing = {}): Promise<Found> {
  const id = idIn(name);
  if (id !== undefined) {
    const found = await findById(brain, id, name.type);
    if (!found) throw await (await import('./missing-id.js')).missingIdError(brain, id, name.type);
    assertInFile(found, name.file === id ? undefined : name.file);
    return found;
  }
  const { file = '', entry: words = '', line, type, ownBrain } = name;
  const views = await viewsOf(brain, named(file));
  const isWanted = (scope: Scope) => (type ? scope === type : !(ownBrain && scope === 'personal'));
  const pages = pagesNamed(brain, views, file).filter(({ scope }) => isWanted(scope));
  const among = (some: Page[]) => locate(some, words, { line, skipHeadings });
  return { views, pages, places: among(pages), file, words, again: (page) => among([page])[0] };
}

function assertInFile({ views, places, file: actual, id }: Found, given: string | undefined): void {
  if (given === undefined || views.some(({ paths }) => fileKey(pathFor(paths, given) ?? given) === fileKey(actual)))
    return;
  throw new VantError('ENTRY_NOT_FOUND', `${id} is not in ${excerpt(given)}`, {
    hint: 'if you meant this entry, give its id alone',
    details: places.map(showEntry).map(describeEntry),
  });
}

/** `find`, for a caller that needs an entry that is in a file. */
export async function findEntry(brain: Brain, name: EntryName, narrowing?: Narrowing): Promise<FoundEntry> {
  const found = await find(brain, name, narrowing);
  const { pages, views, file, words } = found;
  const inFile = (place: Place | undefined) => {
    if (place && !place.mark) return place;
    throw found.id === undefined ? noSuchEntry(pages, words) : entryDeleted(found);
  };
  if (found.id === undefined && !pages.some(({ exists }) => exists)) throw fileNotFound(file, views, name.type);
  if (found.id !== undefined && found.places.every(({ mark }) => mark)) throw await goneError(brain, found);
  return {
    ...found,
    place: inFile(found.places.find(({ mark }) => !mark)),
    again: (page) => inFile(found.again(page)),
  };
}

export interface FoundEntry extends Found {
  place: EntryPlace;
  again(page: Page): EntryPlace;
}

/** For an id that finds only a record. Its entry may be elsewhere, as after a hand edit or the renaming of its file. */
export async function goneError(brain: Brain, found: Found): Promise<VantError> {
  const { goneIdError } = await import('../../history/gone-id.js');
  return (await goneIdError(brain, found.id as string)) ?? entryDeleted(found);
}

const entryDeleted = ({ id, words }: Found): VantError =>
  new VantError('ENTRY_GONE', `"${excerpt(words)}" is in no file, and only its mark is left`, {
    hint: `\`vant why ${id}\` tells its story, and \`vant mark ${id} active\` takes the mark off`,
  });
