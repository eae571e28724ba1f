import { compareText } from '../../base/text.js';
import { redact } from '../check/secrets.js';
import { keyOf } from '../document/key.js';
import { withoutEveryUntil } from '../document/until.js';
import { keepingStructure } from './gaps.js';
import type { Span } from './parts.js';
import { Phrase } from './phrase.js';
import { lettersOf, wordsOf } from './spellings.js';

/** What stands where a text was. It needs no escape in markdown, JSON or YAML. */
export const MARKER = '(forgotten)';

export const TARGET_KINDS = ['text', 'entry', 'placed', 'code', 'quote', 'cut', 'stamp', 'trace'] as const;

/**
 * One thing to forget.
 *
 * - `text` goes wherever it stands, but not out of a longer word.
 * - `entry` goes where it is the whole of an entry. It brings a `quote`, which goes from reasons and commit messages.
 * - `placed` is an entry whose words another entry has too. It goes only from files, where it stands `under` the same texts.
 * - `code` goes where it is a block of code that has no words of its own, and brings a `quote` too.
 * - `text`, `entry` and `code` bring a `cut`, which goes where a subject or a stamp was cut short in the middle of it.
 * - `stamp` is a mark's id that was made from a forgotten text. It is replaced by the id `to`.
 * - `trace` names a delta, a mark or a hash that is about a forgotten text, and may not hold that text.
 */
export interface Target {
  kind: (typeof TARGET_KINDS)[number];
  text: string;
  to?: string;
  under?: string[];
}

/** A target as it was spelled where it was found. */
export interface Hit extends Target {
  /** Where in `text` its words are, if other things stand between them. */
  parts?: Span[];
}

/** By a key that is the same for all spellings of a target. */
export type Hits = Map<string, Hit>;

/** An entry is the same one with any last date, or none. `key` is what `keyOf` gave. */
export const lastingKey = (key: string): string => withoutEveryUntil(key) || key;
export const keyOfText = (text: string): string => lastingKey(keyOf(text));

/** The same for all entries with these words that stand under these headings and items. */
export const keyOfPlace = (text: string, under: readonly string[]): string =>
  [...under, text].map(keyOfText).join('\n');

const markerFor = (match: string) => keepingStructure(match, MARKER);

const HIDDEN = '[secret]';

/** Between quotes, or an item of a list that was put on one line. */
const QUOTED = /(?<=")[^"]+(?=")|(?<= [-*] ).+?(?= [-*] |$)/g;

/** Fewer words than this can stand in a sentence by chance. */
const QUOTE_WORDS = 3;

/**
 * Takes the targets out of single texts. Every clone must come to the same history, though each may know only the
 * targets that its own commits hold. So a result depends on the text and on the targets that it hits, and on nothing else.
 */
export class Eraser {
  hits: Hits = new Map();
  /** Stamps, traces and longer wordings that were found on the way, and are no targets yet. */
  readonly discovered: Hits = new Map();
  private readonly phrases: Record<'text' | 'quote' | 'cut', Phrase[]>;
  private readonly entries = new Set<string>();
  private readonly placed = new Set<string>();
  private readonly code = new Set<string>();
  private readonly stamps = new Map<string, string | undefined>();
  private readonly traces = new Set<string>();
  /** For each entry, some words that any file with that entry has. */
  private readonly probes: string[][] = [];

  private readonly hasSecrets: boolean = false;

  /** `id` names the forget. */
  constructor(
    targets: readonly Target[],
    private readonly id: string,
  ) {
    const texts = { text: [] as string[], quote: [] as string[], cut: [] as string[] };
    for (const { kind, text: given, to, under = [] } of targets) {
      // History tells of an entry with its secrets hidden, so that is the form in which entries are compared.
      const text = kind === 'entry' ? redact(given) : given;
      this.hasSecrets ||= kind === 'entry' && text.includes(HIDDEN);
      const words = wordsOf(kind === 'entry' ? keyOfText(text) : text);
      if (kind === 'stamp') this.stamps.set(text, to);
      else if (kind === 'trace') this.traces.add(text);
      else if (kind === 'placed') {
        this.placed.add(keyOfPlace(text, under));
        this.probes.push(probesOf(text));
      } else if (kind === 'entry') {
        this.entries.add(keyOfText(text));
        this.probes.push(probesOf(text.replaceAll(HIDDEN, ' ')));
        if (words.length >= QUOTE_WORDS) for (const list of [texts.quote, texts.cut]) list.push(words.join(' '));
      } else if (kind === 'code' && words.length > 0) {
        this.code.add(words.join(' '));
        for (const list of [texts.quote, texts.cut]) list.push(text);
      } else if (kind !== 'code' && words.length > 0) {
        texts[kind].push(text);
        if (kind === 'text') texts.cut.push(text);
      }
    }
    this.phrases = { text: longestFirst(texts.text), quote: longestFirst(texts.quote), cut: longestFirst(texts.cut) };
  }

  get hasEntries(): boolean {
    return this.entries.size + this.placed.size + this.code.size > 0;
  }

  /** A quick test of a whole file or message. What fails it needs no closer look. */
  mayHold(raw: string): boolean {
    const { text, quote, cut } = this.phrases;
    if (text.some((phrase) => phrase.isIn(raw))) return true;
    const lower = this.hasEntries ? raw.toLowerCase() : '';
    return (
      this.probes.some((words) => words.every((word) => lower.includes(word))) ||
      [...this.stamps.keys(), ...this.traces].some((token) => raw.includes(token.split('\n', 1)[0] as string)) ||
      quote.some((phrase) => phrase.isIn(raw)) ||
      (raw.includes('…') && cut.some((phrase) => phrase.replaceCut(raw, () => '') !== raw))
    );
  }

  /** The longer words that a text was seen to be a part of, and that stay. */
  get longerWords(): string[] {
    return [...new Set(this.phrases.text.flatMap(({ longerWords }) => [...longerWords]))];
  }

  /** For a whole file, an entry's text, or any other that is read as it stands. */
  words(text: string): string {
    return this.replace('text', text, markerFor);
  }

  /** For a file's name. The marker names the forget, so that two forgets never give two files one name. */
  name(path: string): string {
    const erase = (part: string) => this.replace('text', part, () => `forgotten-${this.id.slice(0, 4)}`);
    return path.replace(/[^/]+/g, (part) =>
      part.replace(/^(.*?)(\.(?:md|txt|json|ya?ml))?$/is, (_, stem, ending = '') => erase(stem) + ending),
    );
  }

  /** For a reason or a message, which may quote an entry, whole or cut short. */
  prose(text: string): string {
    const line = (one: string) => {
      const starts = [0, ...[...one.matchAll(/: /g)].map(({ index }) => index + 2)];
      const start = starts.slice(0, 8).find((at) => this.isGone(one.slice(at)));
      const rest = start === undefined ? one : one.slice(0, start) + MARKER;
      return rest.replace(QUOTED, (quoted) => (this.isGone(quoted) ? MARKER : quoted));
    };
    const plain = this.isGone(text) ? MARKER : this.hasEntries ? text.replace(/.+/g, line) : text;
    return this.cut(this.words(this.replace('quote', plain, markerFor)));
  }

  /** For a text that may have been cut short. */
  cut(text: string): string {
    const replacer = (match: string) => this.hit('cut', lettersOf(match), match) && MARKER;
    return text.includes('…') ? this.phrases.cut.reduce((rest, one) => one.replaceCut(rest, replacer), text) : text;
  }

  /** Whether this is the whole text of an entry that is forgotten. */
  isGone(text: unknown, key?: string): boolean {
    if (typeof text !== 'string' || !this.hasEntries) return false;
    const known = lastingKey(this.hasSecrets ? keyOf(redact(text)) : (key ?? keyOf(text)));
    return this.entries.has(known) && Boolean(this.hit('entry', known, text));
  }

  /** Whether an entry with this text is forgotten where it stands under these others. */
  isGoneUnder(text: string, textsAbove: () => string[]): boolean {
    if (this.placed.size === 0) return false;
    const under = textsAbove();
    const known = keyOfPlace(text, under);
    return this.placed.has(known) && Boolean(this.hit('placed', known, text, { under }));
  }

  isGoneCode(code: string | undefined): boolean {
    const known = code && this.code.size > 0 && wordsOf(code).join(' ');
    return !!known && this.code.has(known) && Boolean(this.hit('code', known, code));
  }

  /** The id that a mark has from now on. */
  stamp(id: string): string {
    const to = this.stamps.get(id);
    return to && this.hit('stamp', id, id, { to }) ? to : id;
  }

  isTrace(token: string): boolean {
    return this.traces.has(token) && Boolean(this.hit('trace', token, token));
  }

  discover(kind: 'stamp' | 'trace' | 'entry', text: string): void {
    const isKnown = kind === 'entry' ? this.isGone(text) : (kind === 'stamp' ? this.stamps : this.traces).has(text);
    if (!isKnown) this.discovered.set(`${kind} ${text}`, { kind, text });
  }

  private replace(kind: 'text' | 'quote', text: string, by: (match: string) => string): string {
    const step = (rest: string, phrase: Phrase) =>
      phrase.replace(rest, by, (match, parts) => this.hit(kind, phrase.key, match, parts.length > 1 ? { parts } : {}));
    return this.phrases[kind].reduce(step, text);
  }

  /** Notes a hit, and gives its key. */
  private hit(kind: Target['kind'], known: string, text: string, more?: Pick<Hit, 'to' | 'parts' | 'under'>): string {
    const key = `${kind} ${known}`;
    if (!this.hits.has(key)) this.hits.set(key, { kind, text, ...more });
    return key;
  }
}

function longestFirst(texts: string[]): Phrase[] {
  const byKey = new Map(texts.map((text) => new Phrase(text)).map((phrase) => [phrase.key, phrase]));
  return [...byKey.values()].sort((a, b) => b.key.length - a.key.length || compareText(a.key, b.key));
}

/** They come from the entry's beginning, which a stamp's line has too. They are ASCII, which is never escaped. */
function probesOf(text: string): string[] {
  const words =
    keyOfText(text)
      .slice(0, 50)
      .match(/[a-z\d]+/g) ?? [];
  const written = words.filter((word) => text.toLowerCase().includes(word));
  return written.sort((a, b) => b.length - a.length).slice(0, 6);
}
