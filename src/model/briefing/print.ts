import { count, printable } from '../../base/text.js';
import { type Doubt, describeDoubts } from '../doubts/doubt.js';
import type { ShownEntry } from '../page/shown-entry.js';
import { newerFirst } from '../similar/newer-first.js';
import type { Composed } from './compose.js';
import type { Line, Section } from './fill.js';

export interface Omitted {
  title: string;
  entries: number;
}

export interface Printed {
  text: string;
  /** How many entries of the files are told, not counting those that they hold. */
  shown: number;
  /** For each file that has more, how many entries. */
  omitted: Omitted[];
  /** The ids of all the active entries that are told, and of those among them whose text was cut. */
  ids: string[];
  shortened: string[];
  /** The ids of the first entries that were left out, in the order in which they would get room. */
  next: string[];
}

/** What may differ between two calls on the same files. */
export interface Additions {
  /** Lines for the top, each with its line end. */
  notes?: string;
  /** By the entries' ids. */
  doubts?: ReadonlyMap<string, readonly Doubt[] | undefined>;
}

const linesOf = (sections: Section[]) => sections.flatMap(({ lines }) => lines);

/** The entries of the files that a briefing tells. */
export const entriesIn = ({ sections }: Composed): ShownEntry[] => linesOf(sections).flatMap(({ entries }) => entries);

/** The briefing as text. Where the additions need room, the passages that got theirs last give it up. */
export function printBriefing(composed: Composed, { notes = '', doubts }: Additions = {}): Printed {
  const { budget, head, handover, rejected, howTo, forOmitted } = composed;
  const doubtedIn = (lines: Line[]) =>
    lines.flatMap(({ entries }) => entries.map(({ id }) => ({ id, doubts: doubts?.get(id) })));
  const all = newerFirst(composed.sections, ({ lines }) => doubtedIn(lines)).map((section) => ({
    ...section,
    lines: runsOf(section.lines)
      .flatMap((run) => newerFirst(run, (line) => doubtedIn([line])))
      .map((line) => withDoubts(line, doubts)),
  }));
  const bestFirst = linesOf(all).sort((a, b) => a.rank - b.rank);
  for (let ranks = (bestFirst.at(-1)?.rank ?? -1) + 1; ; ranks--) {
    const sections = all.map((section) => ({ ...section, lines: section.lines.filter(({ rank }) => rank < ranks) }));
    const unfinished = sections.filter((section) => untoldIn(section) > 0);
    const body = handover.text + sections.map(printSection).join('') + rejected.text;
    const text = head + notes + (body + omittedNote(unfinished, forOmitted) || '\nIt holds nothing yet.\n') + howTo;
    if (text.length >= budget && ranks > 0) continue;
    const idsIn = (lines: Line[]) => lines.flatMap(({ entries }) => entries.map(({ id }) => id));
    return {
      text: text.slice(0, budget - 1),
      shown: toldIn(linesOf(sections)),
      omitted: unfinished.map((section) => ({ title: section.title, entries: untoldIn(section) })),
      ids: [...handover.ids, ...idsIn(linesOf(sections))],
      shortened: handover.shortened,
      next: [...idsIn(bestFirst.filter(({ rank }) => rank >= ranks)), ...composed.next],
    };
  }
}

/** Items of one list, which can change places. Any other line, a numbered step too, is a run by itself. */
function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  const canMove = (line?: Line) => line?.counts && /^[-*+] /.test(line.text);
  lines.forEach((line, at) => {
    if (canMove(line) && canMove(lines[at - 1])) runs.at(-1)?.push(line);
    else runs.push([line]);
  });
  return runs;
}

const toldIn = (lines: Line[]) => lines.reduce((sum, { counts }) => sum + counts, 0);
const untoldIn = ({ total, lines }: Section) => total - toldIn(lines);

function withDoubts(line: Line, doubts: Additions['doubts']): Line {
  let { text } = line;
  for (const { id } of line.entries) {
    const words = printable(describeDoubts(doubts?.get(id)));
    if (words) text = text.replace(`[${id}]`, (shown) => `${words} ${shown}`);
  }
  return { ...line, text };
}

const isItem = (text: string) => /^(?:[-*+]|\d+[.)]) /.test(text);

function printSection({ title, lines }: Section): string {
  if (lines.length === 0) return '';
  let previous = '#';
  let part = `\n## ${printable(title)}\n`;
  for (const { text } of lines) {
    const tight =
      previous.startsWith('#') || (isItem(text) && (isItem(previous) || /[:：]\W{0,2} \[[\w-]+\]$/.test(previous)));
    part += `${tight ? '' : '\n'}${text}\n`;
    previous = text;
  }
  return part;
}

/** Names the files that have most left to tell, so that the agent knows what there is to search for. */
function omittedNote(sections: Section[], most: number): string {
  if (sections.length === 0) return '';
  const sum = (some: Section[]) => some.reduce((entries, section) => entries + untoldIn(section), 0);
  const days = sections.filter(({ isDaily }) => isDaily);
  const files = sections
    .filter(({ isDaily }) => !isDaily || days.length === 1)
    .map((section) => ({ entries: untoldIn(section), name: printable(section.name) }))
    .concat(days.length > 1 ? [{ entries: sum(days), name: `${days.length} daily notes` }] : [])
    .sort((a, b) => b.entries - a.entries);
  const total = count(sum(sections), 'more entry', 'more entries');
  const note = (named: number) => {
    const parts = files.slice(0, named).map(({ entries, name }) => `${entries} in ${name}`);
    if (named > 0 && named < files.length) parts.push(`and the rest in ${count(files.length - named, 'file')}`);
    const where = named > 0 ? `: ${parts.join(', ')}` : '';
    return `\n${total} did not fit${where}. Use vant search.\n`;
  };
  let named = Math.min(files.length, 30);
  while (named > 0 && note(named).length > most) named--;
  return note(named);
}
