import { safeJson } from '../../base/text.js';
import { hasWords, keyOf } from '../document/key.js';
import { hashOfName } from '../doubts/checks.js';
import { type Change, type EntryEvent, readTrailers, TRAILER } from '../history/commit-message.js';
import { eraseDeltas, eraseValues, traceOfDelta } from './erase-ledger.js';
import { type Eraser, keyOfText, MARKER } from './eraser.js';
import { Phrase } from './phrase.js';
import { wordsOf } from './spellings.js';

/** A commit's message without the targets. Vant's trailers stay readable, and tell nothing of an entry that is gone. */
export function eraseMessage(eraser: Eraser, message: string): string {
  if (!eraser.mayHold(message)) return message;
  const change = readTrailers(message);
  if (!change) return eraser.prose(message);

  const { kind, ...told } = change;
  const { events, deltas } = told;
  discoverTraces(eraser, change);
  discoverLongerWordings(eraser, change);
  const erased = {
    ...eraseValues(eraser, { ...told, events: events?.flatMap((event) => withoutGone(eraser, event)) }),
    deltas: deltas && eraseDeltas(eraser, deltas),
  };
  const end = message.lastIndexOf('\n\nVant-Kind: ');
  const trailer = (line: string) => {
    if (!line.startsWith(TRAILER)) return line.startsWith('Vant-Kind: ') ? line : eraser.prose(line);
    return safeJson(erased) === safeJson(told) ? line : TRAILER + safeJson(erased);
  };
  return eraseHead(eraser, message.slice(0, end), change, erased.events) + message.slice(end).replace(/.+/g, trailer);
}

/** The subject and the body. Those of a change to other entries repeat their words, and quote nothing. */
function eraseHead(eraser: Eraser, head: string, { kind, events = [] }: Change, left: EntryEvent[] = []): string {
  const [subject = '', ...body] = head.split('\n\n');
  if (events.length > 0 && left.length === 0) return eraser.words(subject.replace(/: .*/s, `: ${MARKER}`));
  const namesGone = events.some((event) =>
    [event.entry, event.was, event.replacedBy].some((text) => eraser.isGone(text)),
  );
  if (events.length === 0 || namesGone) return eraser.prose(head);
  const plain = (text: string) => eraser.cut(eraser.words(text));
  // A subject goes on with what the entry holds, if there is room.
  const told = wordsOf(subject.slice(subject.indexOf(': '))).join(' ');
  const isOneEntry = events.some(({ entry }) => wordsOf(entry).join(' ').includes(told));
  const others = body.map((text) => (kind === 'edit' ? plain(text) : eraser.prose(text)));
  return [isOneEntry ? plain(subject) : eraser.prose(subject), ...others].join('\n\n');
}

/** A rewording with one side gone is now the adding or the removing of the other. */
function withoutGone(eraser: Eraser, event: EntryEvent): EntryEvent[] {
  const { file, from = file, entry, was } = event;
  const [isGone, wasGone] = [eraser.isGone(entry), eraser.isGone(was ?? entry)];
  if (isGone) return wasGone ? [] : [{ type: 'removed', file: from, entry: was as string }];
  return wasGone ? [{ type: 'added', file, entry }] : [event];
}

/** Someone who had not heard of the forget may have added to the entry. Their wording still says all that it said. */
function discoverLongerWordings(eraser: Eraser, { events = [] }: Change): void {
  for (const { entry, was } of events) {
    if (was !== undefined && eraser.isGone(was) && new Phrase(keyOfText(was)).isIn(entry))
      eraser.discover('entry', entry);
  }
}

/** A delta holds only the words that its entry was named by, and a check only a hash. The events say whose they are. */
function discoverTraces(eraser: Eraser, { events = [], deltas = [] }: Change): void {
  const isAbout = (words: unknown, { entry }: EntryEvent) =>
    typeof words === 'string' && hasWords(keyOf(entry), keyOf(words));
  for (const delta of deltas) {
    const about = events.filter((event) => event.file === delta.file && isAbout(delta.metadata?.entry, event));
    const isUnnamed = delta.changed_at && !eraser.isGone(delta.metadata?.entry);
    if (isUnnamed && about.length > 0 && about.every(({ entry }) => eraser.isGone(entry))) {
      eraser.discover('trace', traceOfDelta(delta));
    }
  }
  for (const { type, entry } of events) {
    if (type === 'checked' && (eraser.isGone(entry) || eraser.words(entry) !== entry)) {
      eraser.discover('trace', hashOfName(keyOf(entry)));
    }
  }
}
