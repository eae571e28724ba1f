import { shorten } from '../../base/text.js';
import { statusWord } from '../../model/ledger/ledger.js';
import { withId } from '../../model/match/id-spelling.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import type { Door } from '../../pipeline/define.js';
import { markCall } from '../marks/mark-call.js';
import { replaceCalls } from './replace-calls.js';
import type { Similar } from './similar-to.js';

/** The entries that are like the `learned` one, each with the calls that settle it. A dry run has learned none. */
export function describeSimilar(similar: Similar[], learned: ShownEntry | undefined, door: Door | undefined): string[] {
  if (similar.length === 0) return [];
  const lines = similar.flatMap((other) => [describeOne(other), ...(learned ? callsFor(other, learned, door) : [])]);
  if (!learned || similar.every(({ status }) => status !== 'active')) return ['similar entries:', ...lines];
  if (door !== 'mcp') return ['similar entries, which are served too until you retire them:', ...lines];
  return [
    'Before you go on, settle these similar entries. The active ones are still given to later sessions as true.',
    ...lines,
    'Make the call that fits now for each one that the new entry repeats or replaces. One about something else needs no call.',
  ];
}

function describeOne(other: Similar): string {
  const { id, file, source, status, under = [], entry, reason } = other;
  const state = status === 'active' ? source : `${source}, ${statusWord(other)}`;
  const why = reason ? `\n    reason: ${shorten(reason, 200)}` : '';
  return `  ${withId(`${file} (${state}): ${shorten([...under, entry].join(' '), 300)}`, id)}${why}`;
}

function callsFor(other: Similar, learned: ShownEntry, door: Door | undefined): string[] {
  const { status, lapsed } = other;
  if (lapsed) return [];
  if (status !== 'active') return [`    if that goes for the new entry too: ${markCall(door, [learned.id], status)}`];
  return replaceCalls(other, learned, door).map((line) => `    ${line}`);
}
