import { minuteOf, shorten, shortId } from '../../base/text.js';
import { describeAuthor } from '../../history/list-commits.js';
import type { Kind } from '../../model/history/commit-message.js';
import { withId } from '../../model/match/id-spelling.js';
import type { Story, StoryEvent } from './why.js';

export function describeStory({ id, file, entry, status, lapsed, events, uncommitted = [] }: Story): string[] {
  const lines = [...events, ...uncommitted].flatMap(describeEvent);
  const text = shorten(entry, 300);
  const head = [
    `${file}: ${id ? withId(text, id) : text}`,
    `status: ${lapsed ? `lapsed at ${minuteOf(lapsed)}` : status}`,
  ];
  return [...head, ...(lines.length > 0 ? lines : ['it is in no commit yet'])];
}

/** These commits are pointed out, since their author did not write the entry. */
const OCCASIONS: Partial<Record<Kind, string>> = {
  undo: ', an undo',
  start: ', there when the brain began',
  import: ', an import',
  merge: ', a merge',
};

const CAUSES = { file: 'its file was renamed', heading: 'a heading above it was renamed or moved' };

function describeEvent(event: StoryEvent): string[] {
  const { type, date, commit, scope, kind, file, from, under, along, entry, was, replaces, replacedBy } = event;
  const facts = Object.entries({
    from: from !== file && from,
    to: from !== file && from && file,
    under: along !== 'file' && under,
    was,
    now: was && entry,
    reason: along ? CAUSES[along] : event.reason,
    replaces,
    'replaced by': replacedBy,
  });
  const when = commit ? `${minuteOf(date)}  ${shortId(commit)}` : 'in no commit yet'.padEnd(25);
  return [
    `${when}  ${type} by ${describeAuthor(event)} (${scope}${OCCASIONS[kind] ?? ''}${event.undone ? ', since undone' : ''})`,
    ...facts.flatMap(([label, value]) => (value ? [`    ${label}: ${shorten(value, 300)}`] : [])),
  ];
}
