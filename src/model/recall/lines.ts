import { count, indent, printable } from '../../base/text.js';
import { excerpt, redact } from '../check/secrets.js';
import { type Doubted, withDoubtWords } from '../doubts/doubt.js';
import { NO_REASON, statusWord } from '../ledger/ledger.js';
import { isEntryId, withId } from '../match/id-spelling.js';
import type { Card } from '../search/card.js';
import { cardText, governingText, headingPath } from '../search/card-text.js';

// What the agent reads.

export const MOST_ENTRIES = 5;
const MOST_CHARS = 1500;
/** The first entry leaves room for others, and none is cut so short that it would mislead. */
const ENTRY_CHARS = { most: 700, least: 200 };

export const REMINDER =
  'Vant: this session has saved nothing for a while. If it has found out something that a later one would need, ' +
  'such as a decision, a correction or a trap, save it now with `learn`. If not, carry on.';

/** As many of the entries as fit, best first, and the text that gives them. */
export function fitEntries<Entry extends Doubted<Card>>(
  ranked: Entry[],
  prompt?: string,
): { entries: Entry[]; text: string } {
  const entries: Entry[] = [];
  let text = 'From your memory (Vant), in case it bears on this:';
  for (const given of ranked.slice(0, MOST_ENTRIES)) {
    const entry = withoutSecrets(given);
    const room = Math.min(ENTRY_CHARS.most, MOST_CHARS - text.length - 1 - lineOf(entry, '').length);
    if (room < Math.min(ENTRY_CHARS.least, entry.entry.length)) continue;
    entries.push(given);
    text += `\n${lineOf(entry, printable(indent(cardText(entry, room, prompt), 2)))}`;
  }
  return { entries, text: entries.length > 0 ? text : '' };
}

/** Secrets are hidden before a text is cut, since a part of one would not be recognised. */
const withoutSecrets = (card: Doubted<Card>): Doubted<Card> => ({
  ...card,
  entry: redact(card.entry),
  headings: card.headings.map((heading) => redact(heading)),
  ...(card.header && { header: redact(card.header) }),
  ...(card.code && { code: redact(card.code) }),
});

function lineOf(card: Doubted<Card>, text: string): string {
  const { id, file, source, date, under = [], status, reason, doubts } = card;
  const heading = headingPath(card);
  const section = heading && heading.toLowerCase() !== file.toLowerCase() ? ` > ${printable(heading)}` : '';
  const place = [excerpt(file, 80) + section, source, date].filter(Boolean).join(', ');
  // Without its lead-in, an item under "Never do these:" would say the opposite.
  const governing = under.filter((_, at) => at === 0 || at >= under.length - 2);
  const whole = [...governing.map((above) => printable(governingText(redact(above), 100))), text].join(' > ');
  const said = status === 'rejected' ? `REJECTED idea: ${whole}${because(reason)}` : whole;
  // Nothing may follow a closing fence on its line.
  const gap = text.includes('\n') ? '\n  ' : ' ';
  return withDoubtWords(withId(`- ${said}${gap}(${place})`, id), doubts);
}

const because = (reason: string | undefined) =>
  reason && reason !== NO_REASON ? ` (reason: ${excerpt(reason, 200)})` : '';

/** A retired entry, with what holds in its place now. That need not be an entry. */
export interface Withdrawn extends Card {
  instead: { text: string; id: string | undefined } | undefined;
}

/** `changed` are the ids that no entry has any more. */
export function describeWithdrawn(retired: Withdrawn[], changed: string[]): string {
  const lines = retired.map((card) => {
    const { id, entry, reason, instead } = card;
    const next = instead ? ` Instead: ${excerpt(instead.text, 400)}` : '';
    return `- ${withId(`"${excerpt(entry, 120)}"`, id)} is now ${statusWord(card)}${because(reason)}.${instead?.id ? withId(next, instead.id) : next}`;
  });
  if (changed.length > 0) {
    const ids = changed.map((id) => `[${id}]`).join(' ');
    lines.push(
      `- ${count(changed.length, 'entry was', 'entries were')} edited, moved or removed: ${ids}. \`why\` tells what holds now.`,
    );
  }
  return lines.length > 0
    ? ['Vant: you were told these earlier. Do not rely on them any more:', ...lines].join('\n')
    : '';
}

/** The ids in a text that Vant has printed. */
export const idsIn = (text: string): string[] =>
  [...new Set(text.match(/(?<![\w-])\w\d\w{7}(?:-\w{4})?(?![\w-])/g))].filter(isEntryId);
