import { oneLine, shorten } from '../../base/text.js';
import { labelled } from '../document/entry.js';
import type { Card } from './card.js';
import { queryTerms, termsOf } from './terms.js';

// What search and recall print of an entry. Out of its file, it must still say what it said there.

const MOST_HEADINGS = 4;

/** The headings above an entry, since an outer one may be "Never do these". A title that is the file's name says nothing. */
export function headingPath({ file, headings }: Card): string {
  const outer = headings.slice(-MOST_HEADINGS, -1).filter((heading) => heading.toLowerCase() !== file.toLowerCase());
  return [...outer.map((heading) => shorten(heading, 50)), shorten(headings.at(-1) ?? '', 80)].join(' > ');
}

/** What governs an entry, cut in the middle if it is long: "never" is as likely to be at its end as at its start. */
export function governingText(text: string, most: number): string {
  const line = oneLine(text);
  if (line.length <= most) return line;
  const end = line.slice(-Math.floor(most / 2)).replace(/^\S* |^[\udc00-\udfff]/, '');
  return `${shorten(line, most - end.length - 1)} ${end}`;
}

/** An entry's words in at most `room` characters, and then the lines of its code that fit. */
export function cardText({ entry, header, code }: Card, room: number, query = ''): string {
  const words = cutAround(oneLine(header ? labelled(entry, header) : entry), room, query);
  if (!code) return words;
  const left = room - words.length - 1;
  if (code.length <= left) return `${words}\n${code}`;
  const lines = code
    .slice(0, Math.max(0, left - 6))
    .split('\n')
    .slice(0, -1);
  const fence = /^[`~]+/.exec(code)?.[0];
  return lines.length > 1 ? [words, ...lines, '…', fence].join('\n') : words;
}

/** The opening of a long text, and the part that has most of the query's words if that comes later. */
function cutAround(text: string, room: number, query: string): string {
  const opening = shorten(text, room);
  if (opening === text || query === '') return opening;
  const terms = queryTerms(query);
  const sentences = text.split(/(?<=[.!?] |[。！？])/);
  const counts = sentences.map((sentence) => {
    const own = new Set(termsOf(sentence).split(' '));
    return terms.filter((term) => own.has(term)).length;
  });
  const best = counts.indexOf(counts.reduce((a, b) => Math.max(a, b)));
  // The sentence before may be the one that says "Never do this."
  const from = Math.max(0, best - 1);
  const needed = sentences.slice(from, best + 1).join('').length;
  const skipped = sentences.slice(0, from).join('');
  const start = shorten(skipped, Math.floor(room / 3));
  if (from === 0 || skipped.length + needed < room || start.length + needed + 3 > room) return opening;
  return shorten(`${start.replace(/…$/, '')} … ${sentences.slice(from).join('')}`, room);
}
