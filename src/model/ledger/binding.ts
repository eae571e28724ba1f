import { perObject, remember } from '../../base/memo.js';
import { quickHash } from '../../base/text.js';
import { redact } from '../check/secrets.js';
import { type Document, withKey, withWords } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { formatOf, withoutExtension } from '../document/file-names.js';
import { keyOf } from '../document/key.js';
import { subjectOfEntry } from '../document/outline.js';
import { withPlainOpenings } from '../markdown/no-break-spaces.js';
import { differInCode, mayShareSubject } from '../match/same-fact.js';
import { idOfStamp, type Ledger, type Mark, marksById, marksOfFile, textKeyOf } from './ledger.js';

/** Which record of the ledger is about which entry of a file. */
export interface Binding {
  /** By the entry's index. */
  own: Map<number, Mark>;
  /** The file's records that are about no entry in it. */
  loose: Mark[];
  /** Records that a later one about the same entry has replaced. Other programs leave them in the ledger. */
  outranked: Mark[];
  /** All of them, in the ledger's order. */
  marks: Mark[];
}

const stampedEntries = perObject(({ entries }: Document) => {
  const stamped = new Map<string, number[]>();
  entries.forEach(({ stamps }, index) => {
    for (const stamp of stamps ?? []) remember(stamped, idOfStamp(stamp), (): number[] => []).push(index);
  });
  return stamped;
});

const bindings = perObject((_: Document) => new WeakMap<Ledger, Binding>());

/** A record finds its entry by its stamp, so that it follows a rewording or a move, and by its text failing that. */
export function bind(document: Document, ledger: Ledger): Binding {
  return remember(bindings(document), ledger, () => {
    const stamped = stampedEntries(document);
    const binding: Binding = { own: new Map(), loose: [], outranked: [], marks: recordsFor(document, ledger, stamped) };
    const unstamped: Mark[] = [];
    for (const mark of binding.marks) {
      const indexes = byStamp(document, mark, stamped.get(mark.id ?? '') ?? []);
      for (const index of indexes) binding.own.set(index, mark);
      if (indexes.length === 0) unstamped.push(mark);
    }
    // Last first, so that the ledger's order decides between records whose times do not.
    unstamped.reverse();
    for (const mark of unstamped) if (mark.id) bindByText(binding, document, mark);
    for (const mark of binding.marks) bindParts(binding, document, mark);
    bindForeign(
      binding,
      document,
      unstamped.filter(({ id }) => !id),
    );
    return binding;
  });
}

function bindByText({ own, loose }: Binding, document: Document, mark: Mark): void {
  const free = byText(document, mark).filter((index) => !own.has(index));
  for (const index of free) own.set(index, mark);
  if (free.length === 0) loose.push(mark);
}

/**
 * A ledger of format 1 may mark, as one entry, facts parted by `§` lines, a list that is indented as code is, or lines whose
 * bullets have a no-break space after them.
 */
function bindParts(binding: Binding, document: Document, mark: Mark): void {
  const { text = mark.entry, id } = mark;
  const parts = id && text.includes('\n') ? partsOf(text) : [];
  if (parts.length === 0 || withKey(document, textKeyOf(mark)).length > 0) return;
  const free = parts.flatMap((part) => withKey(document, keyOf(part)).find((at) => !binding.own.has(at)) ?? []);
  for (const index of free) binding.own.set(index, mark);
  if (free.length > 0) binding.loose = binding.loose.filter((other) => other !== mark);
}

function partsOf(text: string): string[] {
  const plain = withPlainOpenings(text);
  if (plain !== text) return plain.split(/^\s*(?:(?:[-*+]|\d+[.)]) |#{1,6} (.*))/m).filter(Boolean);
  const separator = [/^ *§ *$/m, /^\s*[-*+] /m].find((it) => it.exec(text));
  return separator ? text.split(separator) : [];
}

/** Another program may add a record each time that it marks an entry. Of those about one entry, the latest holds. */
function bindForeign(binding: Binding, document: Document, foreign: Mark[]): void {
  if (foreign.length === 0) return;
  const looseByText = new Map<string, Mark>();
  const rivals = new Set(foreign);
  const contest = <Key>(holders: Map<Key, Mark>, key: Key, mark: Mark) => {
    const holder = holders.get(key);
    if (holder) rivals.add(holder);
    if (!holder || isLater(mark, holder)) holders.set(key, mark);
  };
  for (const mark of binding.loose) if (!mark.occurrence) looseByText.set(textKeyOf(mark), mark);
  for (const mark of foreign) {
    const indexes = byText(document, mark);
    for (const index of indexes) contest(binding.own, index, mark);
    if (indexes.length === 0) contest(looseByText, textKeyOf(mark), mark);
  }
  const [onEntries, onTexts] = [new Set(binding.own.values()), new Set(looseByText.values())];
  binding.outranked = [...rivals].filter((mark) => !onEntries.has(mark) && !onTexts.has(mark));
  binding.loose = [
    ...binding.loose.filter((mark) => !rivals.has(mark)),
    ...[...rivals].filter((mark) => onTexts.has(mark)),
  ];
}

const isLater = (a: Mark, b: Mark) => Date.parse(a.resolved_at ?? '') > Date.parse(b.resolved_at ?? '');

function recordsFor({ path }: Document, ledger: Ledger, stamped: Map<string, number[]>): Mark[] {
  const named = marksOfFile(ledger, path);
  // Other programs call notes.txt "notes". Vant keeps the bare name for notes.md, and gives each record an id.
  const bare = formatOf(path) === 'md' ? [] : marksOfFile(ledger, withoutExtension(path)).filter(({ id }) => !id);
  const ids = new Set(named.map(({ id }) => id));
  const movedIn = [...stamped.keys()].filter((id) => !ids.has(id)).flatMap((id) => marksById(ledger).get(id) ?? []);
  return bare.length + movedIn.length === 0 ? named : [...named, ...bare, ...movedIn];
}

function byStamp({ entries }: Document, mark: Mark, bearers: number[]): number[] {
  if (bearers.length < 2) return bearers;
  const at = (index: number) => entries[index] as Entry;
  const sameText = bearers.filter((index) => at(index).key === textKeyOf(mark));
  if (sameText.length > 0) return sameText;
  // A stamp in a paragraph is also in one of its lines.
  const sameKind = bearers.filter((index) => isLineOfParagraph(at(index)) === (mark.part === 'line'));
  return sameKind.length > 0 ? sameKind : bearers;
}

/** What tells an item that is only a date from the others of its day. */
export function hashOfHeld({ entries }: Document, index: number): string {
  const next = entries[index + 1];
  return quickHash(keyOf(entries[index]?.code ?? (next?.parent === index ? next.key : ''))).toString(16);
}

function byText(document: Document, mark: Mark): number[] {
  return byOwnText(document, mark).filter((index) => {
    const entry = document.entries[index] as Entry;
    if (mark.holds && hashOfHeld(document, index) !== mark.holds) return false;
    if (mark.id && differInCode(mark.text ?? mark.entry, entry.text)) return false;
    // An entry that could bear a stamp, has none, and stands under something else is another fact in the same words.
    return (
      entry.tail === undefined ||
      mayShareSubject(mark.under, subjectOfEntry(document, index)) ||
      isUnderRenamedHeading(document, mark, entry)
    );
  });
}

/** The entry has the very text that was marked, which no other had then, and what that stood under is gone. */
const isUnderRenamedHeading = (
  document: Document,
  { text, entry, under = '', occurrence }: Mark,
  found: Entry,
): boolean => !occurrence && found.text === (text ?? entry) && withKey(document, keyOf(under)).length === 0;

function byOwnText(document: Document, mark: Mark): number[] {
  const { entries } = document;
  const key = textKeyOf(mark);
  // A record never holds a secret, though its entry may.
  const hidesSecret = (index: number) => keyOf(redact((entries[index] as Entry).text)) === key;
  const same = key.includes('[secret]') ? [...entries.keys()].filter(hidesSecret) : withKey(document, key);
  if (mark.occurrence) {
    const index = same[mark.occurrence[0] ?? 0] ?? -1;
    // Fewer entries have this text than before, and none has the stamp. So the marked one was deleted.
    return entries[index] && (same.length >= mark.occurrence[1] || entries[index].tail === undefined) ? [index] : [];
  }
  if (same.length > 0 || mark.id || key === '') return same;
  // Another program's record may hold only a part of its entry.
  const partly = withWords(document, key).filter((index) => !isLineOfParagraph(entries[index] as Entry));
  return partly.length === 1 ? partly : [];
}
