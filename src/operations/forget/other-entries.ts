import { groupBy } from '../../base/memo.js';
import type { Stories } from '../../history/story.js';
import { excerpt } from '../../model/check/secrets.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { isOnlyDate } from '../../model/document/key.js';
import { keyOfPlace, keyOfText, lastingKey } from '../../model/forget/eraser.js';
import { Phrase } from '../../model/forget/phrase.js';
import { idAt } from '../../model/match/entry-id.js';
import { mayShareSubject } from '../../model/match/same-fact.js';
import { type EntryPlace, type Place, subjectAt, textAt } from '../../model/page/page.js';
import { aboveOf, entryOf, wholeOf, wordingsIn, wordsAt } from './targets.js';

// The entries that a forget by id does not name, but that have some of its words. They must come to no harm.

export interface Spared {
  /** The keys of the wordings that may go only from the places of the named entries. */
  shared: Set<string>;
  /** The keys of those that may go from nowhere. */
  staying: Set<string>;
  /** Why, for a person to read. */
  notes: string[];
}

/** `keys` are those of all the wordings that the `chosen` have had. */
export async function spare(
  others: EntryPlace[],
  chosen: Place[],
  keys: Set<string>,
  stories: Stories,
): Promise<Spared> {
  const [shared, staying, notes] = [new Set<string>(), new Set<string>(), [] as string[]];
  const [isElsewhere, isCopy] = [elsewhereTest(chosen), copyTest(chosen)];
  for (const place of others) {
    const { text, key } = entryOf(place);
    if (isElsewhere(place)) {
      shared.add(keyOfText(wordsAt(place)));
      notes.push(`${describe(place)} has the same words under another heading, so history keeps them; ${ADVICE}`);
    } else if (keys.has(lastingKey(key)) && !isCopy(place)) {
      staying.add(lastingKey(key));
      notes.push(`"${excerpt(text)}" stays, since it is the text of ${describe(place)}`);
    }
  }

  const phrases = [...keys].filter((key) => !staying.has(key)).map((key) => [key, new Phrase(key)] as const);
  for (const place of others) {
    const entry = entryOf(place);
    const quoted = keys.has(lastingKey(entry.key)) ? [] : phrases.filter(([, phrase]) => phrase.isIn(entry.text));
    if (quoted.length === 0) continue;
    // The eraser follows a wording to which words were only added, and would so reach this entry.
    const former = wordingsIn(await stories.ofPlace(place)).map(keyOfText);
    const grown = quoted.filter(([key]) => former.includes(key));
    for (const [key] of grown) shared.add(key);
    if (grown.length > 0) notes.push(`${describe(place)} began with the same words, so history keeps them; ${ADVICE}`);
    else if (!isLineOfParagraph(entry) && quoted.some(([, { words }]) => words.length > 2))
      notes.push(`${describe(place)} has the same words among others; ${ADVICE}`);
  }
  return { shared, staying, notes };
}

const ADVICE = 'name it too, or use --text';

const describe = (place: EntryPlace) => `the entry ${idAt(place)} in ${place.page.name}`;

/** "Is on leave" under Bob is another fact than "Is on leave" under Alice. */
function elsewhereTest(chosen: Place[]): (place: EntryPlace) => boolean {
  const inFiles = chosen.filter((place): place is EntryPlace => !place.mark);
  const placeOf = (place: EntryPlace) => keyOfPlace(wordsAt(place), aboveOf(place));
  const words = new Set(inFiles.map((place) => keyOfText(wordsAt(place))).filter((key) => !isOnlyDate(key)));
  const places = new Set(inFiles.map(placeOf));
  return (place) => words.has(keyOfText(wordsAt(place))) && !places.has(placeOf(place));
}

/** A copy of a chosen entry goes with it. An entry that holds more, or that only has an earlier wording, is no copy. */
function copyTest(chosen: Place[]): (place: EntryPlace) => boolean {
  const byKey = groupBy(chosen, (place) => keyOfText(textAt(place)));
  return (place) => {
    const { key, code } = entryOf(place);
    const isOriginal = (one: Place) =>
      one.mark ? !code && mayShareSubject(one.mark.under, subjectAt(place)) : !code || entryOf(one).code === code;
    return wholeOf(place).length === 1 && (byKey.get(lastingKey(key)) ?? []).some(isOriginal);
  };
}
