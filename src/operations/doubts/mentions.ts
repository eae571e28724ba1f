import { join } from 'node:path';
import { inspect } from '../../base/files.js';
import type { Stories } from '../../history/story.js';
import type { Step } from '../../history/threads.js';
import type { Brain } from '../../home/brain.js';
import { splitDate } from '../../model/document/entry.js';
import { hashOfEntry, isCommitId } from '../../model/doubts/checks.js';
import type { Name } from '../../model/doubts/name.js';
import { namesIn } from '../../model/doubts/names-in.js';
import { textOf } from '../../model/doubts/places.js';
import { type Sighting, shortHashOf } from '../../model/doubts/sighting.js';
import { isShunned } from '../../model/doubts/wording.js';
import type { Kind } from '../../model/history/commit-message.js';
import { type EntryPlace, entryAt } from '../../model/page/page.js';
import type { Mention } from './findings.js';

export const namesAt = (place: EntryPlace): Name[] => namesIn(textOf(place), entryAt(place.page, place.index).code);

/** These commits bring in entries that were written at some earlier time, which nobody knows. */
const COPIES: Kind[] = ['import', 'start', 'migrate', 'publish', 'squash'];

/** The names in an entry, each with when it was written down. `known` are those of an earlier scan. */
export async function mentionsAt(
  brain: Brain,
  place: EntryPlace,
  stories: () => Promise<Stories>,
  known: Mention[] = [],
) {
  let thread: Step[] | undefined;
  const mentions: Mention[] = [];
  for (const one of namesAt(place)) {
    const old = known.find(({ name }) => name === one.name);
    if (!old) thread ??= await (await stories()).ofPlace(place);
    // A hand-over tells of work in the middle of a change.
    if (thread?.[0]?.kind === 'sleep') return [];
    const learned = old ? old.learned : sightingOf(brain, place, one.name, thread ?? []);
    mentions.push({ ...one, learned, formerly: old ? old.formerly : wordingsWith(one.name, place, thread ?? []) });
  }
  return mentions;
}

/** Only those of the entry's own scope, since a public cache holds nothing of a private wording. */
function wordingsWith(name: string, { page }: EntryPlace, thread: Step[]): string[] | undefined {
  const texts = thread.flatMap(({ scope, was }) => (scope === page.scope && was?.includes(name) ? was : []));
  return texts.length > 0 ? texts.map(hashOfEntry) : undefined;
}

function sightingOf(
  { context, repositories }: Brain,
  place: EntryPlace,
  name: string,
  thread: Step[],
): Sighting | undefined {
  const { page, index } = place;
  const wordings = thread.filter(({ type, was }) => type === 'added' || was !== undefined);
  const reworded = wordings.findLast(
    ({ entry, was }) => was !== undefined && entry.includes(name) && !was.includes(name),
  );
  const step = reworded ?? wordings[0];
  const { date } = splitDate(entryAt(page, index).text);
  const isCopy = step && !reworded && (step.kind === 'import' || (!date && COPIES.includes(step.kind)));
  if (isCopy && !step.code && !isShunned(textOf(place), name)) return undefined;
  if (step?.code && Array.isArray(step.code.lacks)) {
    const { head, lacks, at = step.date } = step.code;
    const lacked = lacks.includes(shortHashOf(name)) || undefined;
    return {
      time: Number.isNaN(Date.parse(at)) ? Date.parse(step.date) : Date.parse(at),
      head: isCommitId(head) ? head : undefined,
      lacked,
    };
  }
  const saved = () => inspect(context.fs, join(repositories[page.scope].dir, page.document.path))?.mtimeMs;
  const time = step?.commit ? Date.parse(step.date) : (saved() ?? context.now);
  return { time: Math.min(time, (!reworded && Date.parse(`${date}T23:59:59Z`)) || time) };
}
