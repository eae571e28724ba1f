import { remember } from '../../base/memo.js';
import { quickHash } from '../../base/text.js';
import { redact } from '../check/secrets.js';
import { type Document, withKey } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { fileKey, formatOf, nameOf } from '../document/file-names.js';
import { isOnlyDate, keyOf } from '../document/key.js';
import { type Lines, linesOf, type Splice } from '../document/lines.js';
import { subjectOfEntry } from '../document/outline.js';
import { parseDocument } from '../document/parse.js';
import { spliceStamps } from '../markdown/frontmatter.js';
import { differInCode } from '../match/same-fact.js';
import { textsUnder } from '../page/section-marks.js';
import { type Binding, bind, hashOfHeld } from './binding.js';
import { idOfStamp, type Ledger, type Mark, marksById, NOT_IN_FILE, replaceMarks, textKeyOf } from './ledger.js';
import { frontmatterLine, isPlainText, spacedStamp, stampComment } from './stamp-line.js';

/** The file with exactly the stamps that the ledger calls for. No other byte changes. */
export function restamp(document: Document, ledger: Ledger): Document {
  if (formatOf(document.path) !== 'md') return document;
  const withStamps = (from: Document) => parseDocument(from.path, stampedBytes(from, ledger), document);
  const stamped = withStamps(document);
  if (sameTexts(stamped.entries, document.entries)) return stamped;
  // A comment has changed what a line is, as when it completes a table's header. The frontmatter alone must do.
  return withStamps({ ...document, entries: document.entries.map((entry) => ({ ...entry, tail: undefined })) });
}

const sameTexts = (a: readonly Entry[], b: readonly Entry[]) =>
  a.length === b.length && a.every(({ text }, index) => text === b[index]?.text);

function stampedBytes(document: Document, ledger: Ledger): Buffer {
  const lines = linesOf(document.bytes);
  const { own, marks } = bind(document, ledger);
  const list = spliceStamps(lines, marks.filter(isStamped).map(frontmatterLine));
  const bytes = lines.apply([...list, ...spliceComments(lines, document.entries, own)]);
  return bytes.equals(document.bytes) ? document.bytes : bytes;
}

/** Adds the comments that are missing, corrects those of another status, and takes out all others. */
function spliceComments(lines: Lines, entries: readonly Entry[], own: Binding['own']): Splice[] {
  const splices: Splice[] = [];
  // For each entry, what the comments that stay in it should say, by their ids.
  const staying = new Map<Entry | undefined, Map<string, string>>();
  for (const [index, mark] of own) {
    if (!isStamped(mark)) continue;
    const entry = entries[index] as Entry;
    const stamp = `${mark.status} ${mark.id}`;
    if (entry.stamps?.some((present) => idOfStamp(present) === mark.id)) {
      const bearer = isLineOfParagraph(entry) ? entries[entry.parent] : entry;
      remember(staying, bearer, () => new Map()).set(mark.id, stamp);
    } else if (entry.tail !== undefined) {
      const at = lines.end(entry.textEnd - 1) - entry.tail;
      splices.push({ from: at, to: at, text: spacedStamp(stamp) });
    }
  }
  for (const entry of entries) {
    if (!entry.stamps || isLineOfParagraph(entry)) continue;
    for (const present of new Set(entry.stamps)) {
      const wanted = staying.get(entry)?.get(idOfStamp(present));
      if (wanted !== present) splices.push(rewrite(lines, entry, present, wanted));
    }
  }
  return splices;
}

const isStamped = (mark: Mark): mark is Mark & { id: string } => mark.id !== undefined && mark.status !== 'active';

function rewrite(lines: Lines, entry: Entry, present: string, wanted: string | undefined): Splice {
  const comment = stampComment(present);
  const from = lines.bytes.lastIndexOf(comment, lines.end(entry.textEnd - 1) - comment.length);
  const to = from + comment.length;
  if (wanted) return { from, to, text: stampComment(wanted) };
  const afterSpace = lines.bytes[from - 1] === ' '.charCodeAt(0);
  return { from: afterSpace ? from - 1 : from, to, text: '' };
}

/** The keys that tie a record to the entry at `index`, or say that it has none. An id is made once, and then kept. */
export function tie(mark: Mark, document: Document, index: number | undefined, taken: (id: string) => boolean): Mark {
  const {
    text: _text,
    occurrence: _occurrence,
    part: _part,
    holds: _holds,
    under: _under,
    entryId: _entryId,
    file_note: _note,
    ...rest
  } = mark;
  const entry = document.entries[index ?? -1];
  const twins = entry ? withKey(document, entry.key) : [];
  const occurrence = Math.max(0, twins.indexOf(index ?? -1));
  const seed = seedOf(document.path, entry?.key ?? textKeyOf(mark), occurrence);
  const tied: Mark = { ...rest, file: nameOf(document.path), id: mark.id ?? makeId(seed, taken) };
  if (!entry) return { ...tied, file_note: NOT_IN_FILE };
  if (keyOf(mark.entry) !== entry.key || differInCode(mark.entry, entry.text)) tied.text = redact(entry.text);
  const under = subjectOfEntry(document, index as number);
  if (under !== undefined) tied.under = redact(under);
  if (entry.level) tied.held ??= textsUnder(document, index as number);
  if (twins.length > 1) tied.occurrence = [occurrence, twins.length];
  if (isLineOfParagraph(entry)) tied.part = 'line';
  if (index !== undefined && isOnlyDate(entry.key)) tied.holds = hashOfHeld(document, index);
  return tied;
}

/** What a mark's id is made from. */
export const seedOf = (file: string, key: string, occurrence: number): string =>
  `${fileKey(file)}\n${key}\n${occurrence}`;

export function makeId(seed: string, taken: (id: string) => boolean): string {
  for (let salt = 0; ; salt++) {
    const id = (quickHash(`${salt}\n${seed}\n`) >>> 8).toString(16).padStart(6, '0');
    if (isPlainText(id) && !taken(id)) return id;
  }
}

/**
 * Gives an id to each of the file's records that another program wrote, so that it can be stamped and stays put. Those
 * that a later one has replaced are dropped, or they would come back into force when it is reopened.
 */
export function adoptMarks(document: Document, ledger: Ledger): Ledger {
  const { own, marks, outranked } = bind(document, ledger);
  const foreign = marks.filter(({ id }) => !id);
  if (foreign.length === 0) return ledger;
  const places = new Map([...own].reverse().map(([index, mark]) => [mark, index]));
  const ids = new Set(marksById(ledger).keys());
  const changes = new Map<Mark, Mark | undefined>(outranked.map((mark) => [mark, undefined]));
  for (const mark of foreign) {
    if (changes.has(mark)) continue;
    const tied = tie(mark, document, places.get(mark), (id) => ids.has(id));
    ids.add(tied.id);
    changes.set(mark, tied);
  }
  return replaceMarks(ledger, changes);
}
