import { groupBy } from '../../base/memo.js';
import { Stories } from '../../history/story.js';
import type { Step } from '../../history/threads.js';
import type { Brain } from '../../home/brain.js';
import { scopesToRead } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { isOnlyDate, keyOf } from '../../model/document/key.js';
import { ownWordsOf, textsAbove } from '../../model/forget/erase-entries.js';
import { keyOfPlace, lastingKey, MARKER, type Target } from '../../model/forget/eraser.js';
import { Phrase } from '../../model/forget/phrase.js';
import { idAt } from '../../model/match/entry-id.js';
import { cleanId, isEntryId } from '../../model/match/id-spelling.js';
import { mayShareSubject } from '../../model/match/same-fact.js';
import { type EntryPlace, markAt, type Place, subjectAt, textAt } from '../../model/page/page.js';
import { findById } from '../entries/find-by-id.js';
import { missingIdError } from '../entries/missing-id.js';
import { assertTakesEntries } from '../entries/pending-change.js';
import { type Chosen, codeOf, entriesOf, entryOf, wholeOf } from './targets.js';

const wordingsIn = (thread: Step[]) => thread.flatMap(({ entry, was }) => (was === undefined ? entry : [was, entry]));

const keyOfText = (text: string) => lastingKey(keyOf(text));
const wordsAt = (place: EntryPlace) => ownWordsOf(entryOf(place));
const aboveOf = ({ page, index }: EntryPlace) => textsAbove(page.document, index);

/** Each entry goes with all that it holds, in every wording that it has had. No other entry is changed for it. */
export async function chooseEntries(brain: Brain, ids: string[]): Promise<Chosen> {
  const live = await entriesOf(brain);
  const stories = new Stories(brain, scopesToRead(brain));
  const { chosen, wordings } = await findAll(brain, stories, ids, new Set(live.map((place) => entryOf(place).key)));
  const inFiles = chosen.filter((place): place is EntryPlace => !place.mark);
  const chosenIds = new Set(chosen.map(idAt));
  const byKey = new Map(wordings.map((text) => [keyOfText(text), text]));
  for (const key of byKey.keys()) if (isOnlyDate(key) || key === MARKER) byKey.delete(key);

  const isChosen = (place: EntryPlace) =>
    chosenIds.has(idAt(place)) ||
    (isLineOfParagraph(entryOf(place)) && chosenIds.has(idAt({ page: place.page, index: entryOf(place).parent })));
  const others = live.filter((place) => !isChosen(place));
  const elsewhere = sameWordsElsewhere(inFiles, others);
  const shared = new Set([...elsewhere].map((place) => keyOfText(wordsAt(place))));
  const kept = [...elsewhere].map(
    (place) =>
      `${describeOther(place)} has the same words under another heading, so they stay there and in commit messages`,
  );
  const isCopy = copyTest(chosen);
  const staying = new Set<string>();
  for (const place of others) {
    const { text, key } = entryOf(place);
    if (!byKey.has(lastingKey(key)) || elsewhere.has(place) || isCopy(place)) continue;
    kept.push(`"${excerpt(text)}" stays, since it is the text of ${describeOther(place)}`);
    staying.add(lastingKey(key));
    byKey.delete(lastingKey(key));
  }
  for (const [key, place] of await grownFrom([...byKey.keys()], others, stories)) {
    kept.push(`${describeOther(place)} began with the same words, so they stay there and in its history`);
    shared.add(key);
  }
  for (const key of shared) byKey.delete(key);

  const going = inFiles.filter((place) => !staying.has(keyOfText(wordsAt(place))));
  const isShared = (place: EntryPlace) => shared.has(keyOfText(wordsAt(place)));
  const unique = going.filter((place) => !isShared(place)).map(entryOf);
  const targets: Target[] = [
    ...[...byKey.values()].map((text) => ({ kind: 'entry', text }) as const),
    ...going
      .filter(isShared)
      .map((place) => ({ kind: 'placed', text: wordsAt(place), under: aboveOf(place) }) as const),
    ...(shared.size > 0 ? marksOnlyOn(going, others) : []),
    ...unique.flatMap(codeOf),
    // One line of a paragraph is also in each record of the whole paragraph.
    ...unique.filter(isLineOfParagraph).map(({ text }) => ({ kind: 'text', text }) as const),
  ];
  return { targets, kept: [...kept, ...quoting(others, byKey)] };
}

const describeOther = (place: EntryPlace) => `the entry ${idAt(place)} in ${place.page.name}`;

/** "Is on leave" under Bob is no copy of "Is on leave" under Alice. */
function sameWordsElsewhere(chosen: EntryPlace[], others: EntryPlace[]): Set<EntryPlace> {
  const placeOf = (place: EntryPlace) => keyOfPlace(wordsAt(place), aboveOf(place));
  const words = new Set(chosen.map((place) => keyOfText(wordsAt(place))).filter((key) => !isOnlyDate(key)));
  const places = new Set(chosen.map(placeOf));
  return new Set(others.filter((place) => words.has(keyOfText(wordsAt(place))) && !places.has(placeOf(place))));
}

/** The entries that once had one of these wordings, and have only gained words since. The eraser would follow it to them. */
async function grownFrom(keys: string[], others: EntryPlace[], stories: Stories): Promise<[string, EntryPlace][]> {
  const found: [string, EntryPlace][] = [];
  for (const key of keys) {
    const phrase = new Phrase(key);
    for (const place of others) {
      if (!phrase.isIn(textAt(place)) || keys.includes(keyOfText(textAt(place)))) continue;
      if (wordingsIn(await stories.ofPlace(place)).some((text) => keyOfText(text) === key)) found.push([key, place]);
    }
  }
  return found;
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

/** Where other entries have the same words, a mark can be told from theirs only by its id. */
function marksOnlyOn(chosen: EntryPlace[], others: EntryPlace[]): Target[] {
  const idsOn = (places: EntryPlace[]) => new Set(places.flatMap((place) => markAt(place)?.id ?? []));
  const taken = idsOn(others);
  return [...idsOn(chosen)].filter((id) => !taken.has(id)).map((text) => ({ kind: 'trace', text }));
}

/** An id whose entry was removed or reworded is refused only if entries still have all of its wordings. */
async function findAll(brain: Brain, stories: Stories, ids: string[], liveKeys: Set<string>) {
  const chosen: Place[] = [];
  const wordings: string[] = [];
  for (const id of ids) {
    const [place] = (await findById(brain, id))?.places ?? [];
    if (place) {
      if (!place.mark) assertTakesEntries(place.page);
      chosen.push(...(place.mark ? [place] : wholeOf(place)));
      continue;
    }
    const former = isEntryId(id) ? wordingsIn(await stories.ofFormerId(cleanId(id))) : [];
    if (former.every((text) => liveKeys.has(keyOf(text)))) throw await missingIdError(brain, id);
    wordings.push(...former);
  }
  for (const [done, place] of chosen.entries()) {
    brain.context.progress?.(`finding earlier wordings: entry ${done + 1} of ${chosen.length}`);
    wordings.push(textAt(place), ...wordingsIn(await stories.ofPlace(place)));
  }
  return { chosen, wordings };
}

function quoting(others: EntryPlace[], gone: Map<string, string>): string[] {
  const phrases = [...gone.keys()].map((key) => new Phrase(key)).filter(({ words }) => words.length > 2);
  return others
    .filter((place) => {
      const entry = entryOf(place);
      const isOther = !gone.has(lastingKey(entry.key)) && !isLineOfParagraph(entry);
      return isOther && phrases.some((phrase) => phrase.isIn(entry.text));
    })
    .map((place) => `${describeOther(place)} has the same words among others; name it too, or use --text`);
}
