import { normalized, oneLine, quickHash } from '../../base/text.js';
import type { Scope } from '../document/file-names.js';
import { fileKey } from '../document/file-names.js';
import type { Mark } from '../ledger/ledger.js';

// An entry's id, such as `k7m2xqptd`. Two characters come from its scope and file, so that a search for it opens few
// files, and seven from those, its headings and its text. It begins with a letter that no hex number has, and it has no
// vowel, so that it looks like no commit, stamp or word.

const LETTERS = 'ghjkmnpqrstvwxz';
const DIGITS = '23456789';
const SYMBOLS = `bcdf${LETTERS}${DIGITS}`;
const ID = new RegExp(`^[${LETTERS}][${DIGITS}][${SYMBOLS}]{7}(?:-[${SYMBOLS}]{4})?$`);

/** Of an id that has no ending. */
export const PLAIN_LENGTH = 9;

/** An id as it was typed or pasted, without the brackets that Vant prints around it. */
export const cleanId = (given: string): string =>
  given
    .trim()
    .replace(/^\[(.*)\]$/, '$1')
    .toLowerCase();

export const isEntryId = (given: string): boolean => given.length < 30 && ID.test(cleanId(given));

function spell(hash: number, alphabets: string[]): string {
  let rest = hash;
  let spelt = '';
  for (const alphabet of alphabets) {
    spelt += alphabet[rest % alphabet.length];
    rest = Math.floor(rest / alphabet.length);
  }
  return spelt;
}

const FOUR = [SYMBOLS, SYMBOLS, SYMBOLS, SYMBOLS];
const THREE = FOUR.slice(1);

export const inFourSymbols = (text: string): string => spell(quickHash(text), FOUR);

/** How the id of every entry of this file begins. */
export const idPrefixOf = (scope: Scope, path: string): string =>
  spell(quickHash(`${scope}\n${fileKey(path)}`), [LETTERS, DIGITS]);

/** Most texts are on one line and in ASCII, and need no tidying. */
const UNTIDY = /[^ -~]| {2}|^ | $/;

const seedOf = (scope: Scope, path: string, parts: string[]) => [
  scope,
  fileKey(path),
  ...parts.map((part) => (UNTIDY.test(part) ? normalized(oneLine(part), 'NFC') : part)),
];

const middleOf = (seed: string[]) => inFourSymbols(seed.join('\n'));

/** Two hashes of 32 bits, over the parts in either order, fill the seven characters. */
export function idFrom(scope: Scope, path: string, parts: string[]): string {
  const seed = seedOf(scope, path, parts);
  return idPrefixOf(scope, path) + middleOf(seed) + spell(quickHash(seed.reverse().join('\0')), THREE);
}

/** Whether `idFrom` could give this id. It takes half as long. */
export const mayGiveId = (id: string, scope: Scope, path: string, parts: string[]): boolean =>
  id.startsWith(middleOf(seedOf(scope, path, parts)), 2);

/** Names a record by itself, as when its entry was deleted. While it is on an entry, it stands for that entry. */
export const idOfRecord = (scope: Scope, mark: Mark): string =>
  mark.entryId ?? idFrom(scope, mark.file, ['record', mark.text ?? mark.entry, mark.id ?? '']);

/** How an id follows an entry's text, wherever one is printed. */
export const withId = (text: string, id: string): string => `${text} [${id}]`;
