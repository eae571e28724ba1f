import { Stories } from '../../history/story.js';
import type { Brain } from '../../home/brain.js';
import { scopesToRead } from '../../home/view.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { isOnlyDate, keyOf } from '../../model/document/key.js';
import { keyOfText, MARKER, type Target } from '../../model/forget/eraser.js';
import { idAt } from '../../model/match/entry-id.js';
import { cleanId, isEntryId } from '../../model/match/id-spelling.js';
import { type EntryPlace, markAt, type Place, textAt } from '../../model/page/page.js';
import { findById } from '../entries/find-by-id.js';
import { missingIdError } from '../entries/missing-id.js';
import { assertTakesEntries } from '../entries/pending-change.js';
import { spare } from './other-entries.js';
import { aboveOf, type Chosen, codeOf, entriesOf, entryOf, wholeOf, wordingsIn, wordsAt } from './targets.js';

/** Each entry goes with all that it holds, in every wording that it has had. No other entry is changed for it. */
export async function chooseEntries(brain: Brain, ids: string[]): Promise<Chosen> {
  const live = await entriesOf(brain);
  const stories = new Stories(brain, scopesToRead(brain));
  const { chosen, wordings } = await findAll(brain, stories, ids, new Set(live.map((place) => entryOf(place).key)));
  const byKey = new Map(wordings.map((text) => [keyOfText(text), text]));
  for (const key of byKey.keys()) if (isOnlyDate(key) || key === MARKER) byKey.delete(key);

  const chosenIds = new Set(chosen.map(idAt));
  const isChosen = (place: EntryPlace) =>
    chosenIds.has(idAt(place)) ||
    (isLineOfParagraph(entryOf(place)) && chosenIds.has(idAt({ page: place.page, index: entryOf(place).parent })));
  const others = live.filter((place) => !isChosen(place));
  const { shared, staying, notes } = await spare(others, chosen, new Set(byKey.keys()), stories);
  for (const key of [...shared, ...staying]) byKey.delete(key);

  const goes = (place: EntryPlace) => !staying.has(keyOfText(wordsAt(place)));
  const isShared = (place: EntryPlace) => shared.has(keyOfText(wordsAt(place)));
  const going = chosen.filter((place): place is EntryPlace => !place.mark && goes(place));
  const unique = going.filter((place) => !isShared(place)).map(entryOf);
  // Their marks cannot be told by their words. A heading that still holds something needs its mark.
  const sharingWhole = going.filter((place) => wholeOf(place).some(isShared) && wholeOf(place).every(goes));
  const targets: Target[] = [
    ...[...byKey.values()].map((text) => ({ kind: 'entry', text }) as const),
    ...going
      .filter(isShared)
      .map((place) => ({ kind: 'placed', text: wordsAt(place), under: aboveOf(place) }) as const),
    ...marksOnlyOn(sharingWhole, others),
    ...unique.flatMap(codeOf),
    // One line of a paragraph is also in each record of the whole paragraph.
    ...unique.filter(isLineOfParagraph).map(({ text }) => ({ kind: 'text', text }) as const),
  ];
  return { targets, kept: notes };
}

/** Marks of two scopes may have one id. */
function marksOnlyOn(places: EntryPlace[], others: EntryPlace[]): Target[] {
  const idsOn = (some: EntryPlace[]) => new Set(some.flatMap((place) => markAt(place)?.id ?? []));
  const taken = idsOn(others);
  return [...idsOn(places)].filter((id) => !taken.has(id)).map((text) => ({ kind: 'trace', text }));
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
