import { count, indent, minuteOf, oneLine, shorten } from '../../base/text.js';
import { describeDoubt } from '../../model/doubts/doubt.js';
import { withId } from '../../model/match/id-spelling.js';
import type { Door } from '../../pipeline/define.js';
import { markCall } from '../marks/mark-call.js';
import { replaceCalls } from '../similar/replace-calls.js';
import type { DoubtedEntry, Duplicates, Review, ReviewEntry } from './result.js';

/** A host cuts a long answer short, so a model is given this much, and asks again once it has settled that. */
const FOR_A_MODEL = { chars: 8000, entryChars: 400, groupEntries: 8 };

export function describeReview(review: Review, { unsettled }: { unsettled?: boolean }, door?: Door): string[] {
  const { since, done, totals } = review;
  const period = since ? `since ${minuteOf(since)}` : 'that you have not reviewed';
  const lines = [
    ...section(
      `${count(totals.new, 'new entry', 'new entries')} ${period}`,
      totals.new,
      door,
      review.new.map((entry) => describeEntry(entry, door)),
    ),
    ...section(
      `${count(totals.doubts, 'entry', 'entries')} in doubt`,
      totals.doubts,
      door,
      review.doubts.map((entry) => describeDoubted(entry, door)),
    ),
    ...section(
      `${count(totals.duplicates, 'group')} of near-duplicates`,
      totals.duplicates,
      door,
      review.duplicates.map((group) => describeGroup(group, door)),
    ),
  ];
  if (lines.length === 0)
    return [unsettled ? 'no doubts and no duplicates' : 'nothing to review', ...(done ? [DONE] : [])];
  if (door === 'mcp')
    return [
      'Check each against the code or with the user, and make the call that fits. Leave what you cannot tell.',
      '',
      ...lines.slice(0, -1),
    ];
  const next = done ? [DONE] : totals.new > 0 ? ['when you have read the new ones: vant review --done'] : [];
  return next.length > 0 ? [...lines, ...next] : lines.slice(0, -1);
}

const DONE = 'the marker has moved: the next review lists only newer entries, and what is still unsettled';

function section(title: string, total: number, door: Door | undefined, items: string[][]): string[] {
  if (total === 0) return [];
  let room = door === 'mcp' ? FOR_A_MODEL.chars / 2 : Infinity;
  const shown = items.filter((item, at) => {
    room -= item.join('\n').length;
    return at === 0 || room >= 0;
  });
  const how = door === 'mcp' ? 'call review again when you have settled these' : 'raise --limit to see them';
  return [
    `${title}:`,
    ...shown.flat(),
    ...(total > shown.length ? [`and ${total - shown.length} more: ${how}`] : []),
    '',
  ];
}

function describeEntry(shown: ReviewEntry, door: Door | undefined, lead = '- '): string[] {
  const { id, file, source, headings, entry, holds, date, time, agent, person } = shown;
  const author = agent ? `by ${agent}${person && person !== agent ? ` for ${person}` : ''}` : 'in no commit yet';
  const about = [
    `${file} (${source})`,
    headings.length > 1 && `under ${headings.at(-1)}`,
    author,
    date ?? time?.slice(0, 10),
  ];
  const margin = ' '.repeat(lead.search(/\S/) + 2);
  const whole = [withId(entry, id), holds].filter(Boolean).join('\n');
  const text = door === 'mcp' ? withId(shorten(entry, FOR_A_MODEL.entryChars), id) : indent(whole, margin.length);
  return [lead + text, `${margin}in ${oneLine(about.filter(Boolean).join(', '))}`];
}

function describeDoubted(entry: DoubtedEntry, door: Door | undefined): string[] {
  const { id, doubts, newer = [] } = entry;
  const fromCode = doubts.filter(({ kind }) => kind !== 'similar');
  const correction =
    door === 'mcp' ? `edit ${JSON.stringify({ id, text: 'NEW WORDS' })}` : `vant memory edit ${id} TEXT`;
  const retiring = newer[0]
    ? replaceCalls(entry, newer[0], door)
    : [`if it is outdated: ${markCall(door, [id], 'deprecated')}`];
  return [
    ...describeEntry(entry, door),
    ...fromCode.map((doubt) => `  doubt: ${describeDoubt(doubt)}`),
    ...newer.flatMap((other) => describeEntry(other, door, '  doubt: a newer entry is similar: ')),
    ...(fromCode.length > 0 ? [`  to correct it: ${correction}`] : []),
    ...retiring.map((line) => `  ${line}`),
    `  if it still holds: ${markCall(door, [id], 'active')}`,
  ];
}

/** The call names only entries that are shown. */
function describeGroup({ keep, entries }: Duplicates, door: Door | undefined): string[] {
  const shown = entries.slice(0, door === 'mcp' ? FOR_A_MODEL.groupEntries : undefined);
  const others = shown.slice(1).map(({ id }) => id);
  return [
    `- ${count(entries.length, 'entry', 'entries')}${shown.length < entries.length ? `, of which the first ${shown.length}` : ''}:`,
    ...shown.flatMap((entry) => describeEntry(entry, door, '  - ')),
    `  to keep only the first: ${markCall(door, others, 'deprecated', keep)}`,
    `  if they differ: ${markCall(
      door,
      shown.map(({ id }) => id),
      'active',
    )}`,
  ];
}
