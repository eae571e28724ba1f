import { groupBy, once, perObject } from '../../base/memo.js';
import { quickHash } from '../../base/text.js';
import { type Document, withKey } from '../document/document.js';
import type { Entry } from '../document/entry.js';
import { keyOf } from '../document/key.js';
import { subjectOfEntry } from '../document/outline.js';

// When two texts state one fact. Naming an entry is more forgiving than this: see `keyOf`.

/** Punctuation that ends a sentence or a clause, and quotes around a word. The dot of `git add .` is neither. */
const ENDINGS = /(?<=[^\s./])["']?[.,;:!]{1,3}["']?(?= |$)|["'](?= |$)|(?<=^| )["']|[。、]/;
/** Testing the first character before looking back makes the search twice as fast. */
const PUNCTUATION = new RegExp(`(?=["'.,;:!。、])(?:${ENDINGS.source})`, 'g');

/** Equal for two texts that may state one fact. `key` is what `keyOf` gave. */
export const factKey = (key: string): string => key.replace(PUNCTUATION, '') || key;

/** Code in backticks, a flag such as `-D`, a name such as `userId`, or a size in `Mb` or `MB`. */
const CODE = /`[^`]+`|(?<![\w-])--?[A-Za-z][\w-]*|\b(?=\w*[a-z][A-Z])\w+|(?<=\d ?)[KMGT]i?[bB](?:ps)?\b/g;

/** The words of a text whose letter case matters. */
const caseSensitiveWords = (text: string): string[] =>
  (text.match(CODE) ?? []).flatMap((code) => code.match(/[\w-]+/g) ?? []);

/** Whether both texts have one word of code, each in its own spelling: `-d` and `-D`, or `init` and `__init__`. */
export function differInCode(a: string, b: string): boolean {
  const spellingsIn = (text: string) =>
    groupBy(caseSensitiveWords(text), (word) => word.toLowerCase().replace(/^_{1,3}|_{1,3}$/g, ''));
  const others = spellingsIn(b);
  return [...spellingsIn(a)].some(([word, spellings]) =>
    spellings.some((spelling, at) => spelling !== (others.get(word)?.[at] ?? spelling)),
  );
}

export const isSameFact = (a: string, b: string): boolean =>
  factKey(keyOf(a)) === factKey(keyOf(b)) && !differInCode(a, b);

/**
 * "Likes tea" is one fact under "Alice" and another under "Bob". Each argument is the text that an entry stands under.
 * An entry that stands under nothing could be about either.
 */
export const mayShareSubject = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined || keyOf(a) === keyOf(b);

/** The other entries of a file that have this one's words, and may be about the same thing. */
export function twinsOf(document: Document, index: number): number[] {
  const { key, text } = document.entries[index] as Entry;
  const isTwin = (other: number) =>
    !differInCode(text, (document.entries[other] as Entry).text) &&
    mayShareSubject(subjectOfEntry(document, index), subjectOfEntry(document, other));
  return withKey(document, key).filter((other) => other !== index && isTwin(other));
}

/** Some words that any text with this fact has in a row, with nothing but punctuation and space between them. */
function wordsInARow(fact: string): string[] {
  const plainRuns = factKey(keyOf(fact))
    .split(/(?:^| )[^ ]{0,100}[^ -~][^ ]*/)
    .map((run) => run.match(/[a-z0-9]+/g) ?? []);
  const [longest = []] = plainRuns.sort((a, b) => b.length - a.length);
  return longest.slice(0, 12);
}

/** A quick test for a text that could hold this fact. It spares the parsing of all the others. */
export function mayHoldFact(fact: string): (text: string) => boolean {
  const pattern = new RegExp(wordsInARow(fact).join('[^a-z0-9]*'), 'i');
  return (text) => pattern.test(text);
}

/** To take out all but a file's letters and digits costs about as much as this many searches of it. */
const SEARCHES_BEFORE_SQUEEZING = 16;

const searchable = perObject((bytes: Buffer) => {
  const text = bytes.toString('latin1');
  return { text, searches: 0, squeezed: once(() => text.replace(/[^a-z0-9]+/gi, '').toLowerCase()) };
});

/** `mayHoldFact`, for whole files. A server asks about the same ones at every write, and then rules them out sooner. */
export function fileMayHoldFact(fact: string): (bytes: Buffer) => boolean {
  const [mayHold, squeezed] = [mayHoldFact(fact), wordsInARow(fact).join('')];
  return (bytes) => {
    const file = searchable(bytes);
    if (file.searches++ >= SEARCHES_BEFORE_SQUEEZING && !file.squeezed().includes(squeezed)) return false;
    return mayHold(file.text);
  };
}

/** Equal for two texts that may state one fact, with any last date or none. `key` is what `keyOf` gave. */
export const hashOfFact = (key: string): number => quickHash(key.replace(/\[until.*|[ \\"'.,;:!。、]/gs, ''));
