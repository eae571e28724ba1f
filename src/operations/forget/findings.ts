import { attempt, VantError } from '../../base/errors.js';
import type { Contents } from '../../git/rewrite/contents.js';
import type { RawObjects } from '../../git/rewrite/raw-objects.js';
import { changedIn } from '../../git/rewrite/stage.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { isItem, nameOf, type Scope } from '../../model/document/file-names.js';
import { keyOf } from '../../model/document/key.js';
import { wholeEntriesIn } from '../../model/document/outline.js';
import { parseDocument } from '../../model/document/parse.js';
import { goneIn } from '../../model/forget/erase-entries.js';
import { textOfFile } from '../../model/forget/erase-file.js';
import { type Eraser, MARKER } from '../../model/forget/eraser.js';
import { idOfEntry } from '../../model/match/entry-id.js';
import type { Erased } from './erase.js';
import type { ErasedEntry, Held } from './stored.js';

// What a forget takes out of one scope, for a person to read.

export const changedFiles = (before: Contents, after: Contents): string[] =>
  changedIn(before.files, after.files).filter((path) => before.files.has(path));

export function whatGoes(scope: Scope, before: Contents, { after, eraser, told, commits }: Erased): Held {
  const entries = changedFiles(before, after)
    .filter(isItem)
    .flatMap((path) => entriesIn(scope, path, before.files.get(path) as Buffer, eraser));
  const listed = new Set(entries.map(({ entry }) => keyOf(entry)));
  return { entries, earlier: [...told].filter((text) => !listed.has(keyOf(text))), commits };
}

function entriesIn(scope: Scope, path: string, bytes: Buffer, eraser: Eraser): ErasedEntry[] {
  const document = attempt(() => parseDocument(path, bytes));
  if (document instanceof VantError) return [];
  const gone = goneIn(eraser, document);
  const isGone = (index: number) => gone.has(index);
  return document.entries.flatMap((entry, index) => {
    const { text, code, parent } = entry;
    if (isLineOfParagraph(entry) && (!isGone(index) || isGone(parent))) return [];
    const whole = code !== undefined && (isGone(index) || eraser.words(code) !== code) ? `${text}\n${code}` : text;
    const left = isGone(index) ? MARKER : eraser.words(whole);
    if (left === whole) return [];
    const becomes = wholeEntriesIn(document, index).every(isGone) ? null : left;
    return { id: idOfEntry({ scope, document }, index), file: nameOf(path), entry: whole, becomes };
  });
}

/** How many objects that nothing leads to may hold a target. Ask it once all else has been read. */
export async function countUnreachable(objects: RawObjects, eraser: Eraser): Promise<number> {
  let found = 0;
  for (const oid of objects.repository.head().exists ? await objects.unseen() : []) {
    const object = await objects.find(oid);
    if (object && eraser.mayHold(textOfFile(object.content))) found++;
  }
  return found;
}

const MOST_LONGER_WORDS = 20;

function describeLongerWords(words: string[]): string[] {
  if (words.length === 0) return [];
  const more = words.length > MOST_LONGER_WORDS ? [`and ${words.length - MOST_LONGER_WORDS} more`] : [];
  const listed = [...words.slice(0, MOST_LONGER_WORDS), ...more].join(', ');
  return [`it is a part of longer words, which go only if you forget each by itself: ${listed}`];
}

/** The places that hold a target, and that a forget does not change. */
export function whatStays({ repository }: RawObjects, before: Contents, { eraser, graph }: Erased): string[] {
  const holds = (text: string) => eraser.words(text) !== text;
  const people = new Set(
    [...graph.values()].flatMap(({ headers }) => headers.match(/(?<=^(author|committer) ).*>/gm) ?? []),
  );
  const unread = repository.folder.list(true).filter((path) => !before.files.has(path));
  const refs = [...before.refs.keys()].filter(
    (name) => /^refs\/(heads|tags)\//.test(name) && holds(name.replace(/^refs\/\w+\//, '')),
  );
  return [
    ...describeLongerWords(eraser.longerWords),
    ...refs.map((name) => `the name of ${name} holds it; rename that with git, here and on the remote`),
    ...[...people]
      .map((person) => Buffer.from(person, 'latin1').toString())
      .filter(holds)
      .map((person) => `${person} stays as the author or committer of commits`),
    ...unread.map((path) => `${path} in ${repository.dir} is a link or is too large, and was not searched`),
  ];
}
