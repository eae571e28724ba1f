import { Stories } from '../../history/story.js';
import type { Step } from '../../history/threads.js';
import type { Brain } from '../../home/brain.js';
import { scopesToRead } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import { type Entry, isLineOfParagraph } from '../../model/document/entry.js';
import { isOnlyDate, keyOf } from '../../model/document/key.js';
import { MARKER, type Target } from '../../model/forget/eraser.js';
import { Phrase } from '../../model/forget/phrase.js';
import { idAt } from '../../model/match/entry-id.js';
import { cleanId, isEntryId } from '../../model/match/id-spelling.js';
import { type EntryPlace, type Place, textAt } from '../../model/page/page.js';
import { findById } from '../entries/find-by-id.js';
import { missingIdError } from '../entries/missing-id.js';
import { assertTakesEntries } from '../entries/pending-change.js';
import { type Chosen, codeOf, entriesOf, entryOf, wholeOf } from './targets.js';

const wordingsIn = (thread: Step[]) => thread.flatMap(({ entry, was }) => (was === undefined ? entry : [was, entry]));

/** Each entry goes with all that it holds, in every wording that it has had. No other entry is changed for it. */
export async function chooseEntries(brain: Brain, ids: string[]): Promise<Chosen> {
  const live = await entriesOf(brain);
  const { chosen, wordings } = await findAll(brain, ids, new Set(live.map((place) => entryOf(place).key)));
  const entries = chosen.flatMap((place) => (place.mark ? [] : entryOf(place)));
  const chosenIds = new Set(chosen.map(idAt));
  const chosenKeys = new Set(chosen.map((place) => keyOf(textAt(place))));
  const byKey = new Map(wordings.map((text) => [keyOf(text), text]));
  for (const key of byKey.keys()) if (isOnlyDate(key) || key === MARKER) byKey.delete(key);

  // A copy of a chosen entry goes with it. An entry that holds more, or that only has an earlier wording, is no copy.
  const isCopy = (place: EntryPlace, { key, code }: Entry) =>
    chosenKeys.has(key) && wholeOf(place).length === 1 && (!code || entries.some((entry) => entry.code === code));
  const kept: string[] = [];
  for (const place of live) {
    const entry = entryOf(place);
    if (!byKey.has(entry.key) || chosenIds.has(idAt(place)) || isCopy(place, entry)) continue;
    kept.push(`"${excerpt(entry.text)}" stays, since it is the text of the entry ${idAt(place)} in ${place.page.name}`);
    byKey.delete(entry.key);
  }
  const targets: Target[] = [
    ...[...byKey.values()].map((text) => ({ kind: 'entry', text }) as const),
    ...entries.flatMap(codeOf),
    // One line of a paragraph is also in each record of the whole paragraph.
    ...entries.filter(isLineOfParagraph).map(({ text }) => ({ kind: 'text', text }) as const),
  ];
  return { targets, kept: [...kept, ...quoting(live, byKey, chosenIds)] };
}

/** An id whose entry was removed or reworded is refused only if entries still have all of its wordings. */
async function findAll(brain: Brain, ids: string[], liveKeys: Set<string>) {
  const stories = new Stories(brain, scopesToRead(brain));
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

function quoting(live: EntryPlace[], gone: Map<string, string>, chosenIds: Set<string>): string[] {
  const phrases = [...gone.keys()].map((key) => new Phrase(key)).filter(({ words }) => words.length > 2);
  return live
    .filter((place) => {
      const entry = entryOf(place);
      const isOther = !gone.has(entry.key) && !isLineOfParagraph(entry);
      return isOther && phrases.some((phrase) => phrase.isIn(entry.text)) && !chosenIds.has(idAt(place));
    })
    .map(
      (place) =>
        `the entry ${idAt(place)} in ${place.page.name} has the same words among others; name it too, or use --text`,
    );
}
