import { attempt, VantError } from '../../base/errors.js';
import type { Brain } from '../../home/brain.js';
import { excerpt } from '../../model/check/secrets.js';
import { isLineOfParagraph, splitDate } from '../../model/document/entry.js';
import { keyOf } from '../../model/document/key.js';
import { parseDocument } from '../../model/document/parse.js';
import { hasNoWords } from '../../model/forget/erase-entries.js';
import { MARKER, type Target } from '../../model/forget/eraser.js';
import { Phrase } from '../../model/forget/phrase.js';
import type { EntryPlace } from '../../model/page/page.js';
import { wrongCall } from '../../pipeline/fields.js';
import { type Chosen, codeOf, entriesOf, entryOf, wholeOf } from './targets.js';

/** The words that stamps, ledgers and commits are made of. Without them, no mark could be read. */
const OWN_WORDS = [
  MARKER,
  'resolved',
  'deprecated',
  'rejected',
  'pinned',
  'until',
  'resolutions',
  '.resolution.json',
  '_succession.json',
  '.vant-allow',
  '.gitignore',
  '.gitattributes',
];

/** The text goes wherever it stands, and so does an entry that says nothing else. */
export async function chooseText(brain: Brain, given: string): Promise<Chosen> {
  const { text } = splitDate(given.trim());
  const phrase = new Phrase(text);
  if (phrase.key.length < 2) {
    throw wrongCall(
      'the text has too few letters or digits to be told from others',
      'give more of it, or the id of its entry',
    );
  }
  if (OWN_WORDS.some((word) => phrase.isIn(word))) {
    throw wrongCall(
      `"${excerpt(text)}" is a part of the words that Vant itself writes`,
      'give more of the text, or the id of its entry',
    );
  }
  // A text of several blocks is several entries, each of which the ledger and the commits name by itself.
  const blocks = attempt(() => parseDocument('text.md', Buffer.from(text)).entries);
  const parts = blocks instanceof VantError ? [] : blocks.filter((entry) => !isLineOfParagraph(entry));
  const whole = [text, ...parts.filter((entry) => !hasNoWords(entry)).map((entry) => entry.text)];
  const keys = new Set(whole.map(keyOf));
  const holdsMore = (place: EntryPlace) => wholeOf(place).some((held) => !keys.has(entryOf(held).key));
  const named = (await entriesOf(brain)).filter((place) => keys.has(entryOf(place).key));
  const holders = new Set(named.filter(holdsMore).map((place) => entryOf(place).key));
  const entries = whole.filter((one) => !holders.has(keyOf(one))).map((one): Target => ({ kind: 'entry', text: one }));
  return { targets: [{ kind: 'text', text }, ...entries, ...parts.flatMap(codeOf)], kept: [] };
}
