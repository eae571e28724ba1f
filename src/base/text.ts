/** UTF-8 to text, without a leading byte-order mark. */
export const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to be made visible
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

/** Spells out each character that could drive a terminal or end a line unseen. Tabs and newlines stay. */
export const printable = (text: string): string =>
  text.replace(CONTROLS, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** JSON that is safe in a terminal, a commit trailer and a YAML scalar, and parses back to the same value. */
export const safeJson = (value: unknown, indent?: number): string => printable(JSON.stringify(value, null, indent));

export const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** `text` on one line, cut between words where it is longer than `most`. */
export function shorten(text: string, most: number): string {
  const line = oneLine(text);
  if (line.length <= most) return line;
  const space = line.lastIndexOf(' ', most - 1);
  return `${line.slice(0, space > 0 ? space : most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The line, counted from 1, that holds the character at `offset`. */
export function lineOf(text: string, offset: number): number {
  const lineEnd = /\r\n?|\n/g;
  let line = 1;
  while (lineEnd.test(text) && lineEnd.lastIndex <= offset) line++;
  return line;
}

/**
 * Unicode normalisation in linear time. Putting a run of combining marks in order is quadratic, so a run longer than
 * any language has is broken up first, as Unicode's stream-safe format does.
 */
export const normalized = (text: string, form: 'NFC' | 'NFD' | 'NFKC' | 'NFKD'): string =>
  /[\x80-\uffff]/.test(text) ? text.replace(/[\p{M}\uff9e\uff9f]{30}/gu, '$&\u034f').normalize(form) : text;

export const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`;

export const shortId = (commit: string): string => commit.slice(0, 7);

/** For a commit's subject: a few files by name, or more by their number. */
export const someFiles = (paths: readonly string[]): string =>
  paths.length > 3 ? count(paths.length, 'file') : paths.join(', ');

export const withLineEnd = (text: string): string => text.replace(/[^\n]$/, '$&\n');

/** Orders by code unit, so that every machine sorts alike whatever its locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** One argument of a POSIX shell command. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** FNV-1a. It names and spreads things; nothing relies on it being hard to collide. */
export function quickHash(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** A time as Vant prints it: the day and the minute, in UTC. */
export const minuteOf = (iso: string | undefined): string => (iso ?? '').slice(0, 16).replace('T', ' ');

export const indent = (text: string, by: number): string => text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(by)}`);
