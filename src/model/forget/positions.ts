import * as z from 'zod/mini';
import { attempt, VantError } from '../../base/errors.js';
import { once } from '../../base/memo.js';
import { LEDGER_PATH, takesEntries } from '../document/file-names.js';
import { parseDocument } from '../document/parse.js';
import { readTrailers } from '../history/commit-message.js';
import { JSON_STRING, readableLedger, stringOf, textOfFile } from './erase-file.js';
import { traceOfDelta } from './erase-ledger.js';
import { TARGET_KINDS } from './eraser.js';

// A forget is recorded by where its targets first stood. Whoever still has the old history can read them there, and
// nobody else can.

const positionSchema = once(() => {
  const offset = z.int().check(z.minimum(0));
  return z.object({
    kind: z.enum(TARGET_KINDS),
    /** The commit's outline: a name for it that comes from its parents, people and times, and from no text. */
    commit: z.string().check(z.regex(/^[0-9a-f]{16}$/)),
    /** 0 is the commit's message. Its files count from 1, in git's order. */
    part: offset,
    /** In the part's `readingOf…`. */
    start: offset,
    end: offset,
    /** Counted from `start`, and only where the target stands in several parts. */
    parts: z.optional(z.array(z.tuple([offset, offset]))),
    /** Where the texts that it stands under are, in the same part. */
    under: z.optional(z.array(z.tuple([offset, offset]))),
    to: z.optional(z.string().check(z.regex(/^[0-9a-f]{6}$/))),
  });
});

export const recordSchema = once(() =>
  z.object({
    /** Of the rules of erasing. Other rules would lead to another history. */
    version: z.literal(1),
    id: z.string().check(z.regex(/^[0-9a-f]{12}$/)),
    positions: z.array(positionSchema()),
  }),
);

export type Position = z.output<ReturnType<typeof positionSchema>>;
export type ForgetRecord = z.output<ReturnType<typeof recordSchema>>;

const TRAILER = 'Vant-Forget: ';

export const recordMessage = (record: ForgetRecord): string =>
  `forget a text, here and in all earlier commits\n\n${TRAILER}${JSON.stringify(record)}\n`;

/** Anyone with git can write a message, so it is checked. */
export function readRecord(message: string): ForgetRecord | undefined {
  const [, json] = /^forget [\w, ]+\n\nVant-Forget: (\{.*\})\n$/.exec(message) ?? [];
  try {
    const record = json ? z.safeParse(recordSchema(), JSON.parse(json)).data : undefined;
    return record && recordMessage(record) === message ? record : undefined;
  } catch {
    return undefined;
  }
}

const stringsIn = (text: string) => (text.match(JSON_STRING) ?? []).map(stringOf);

/** A message in every form in which an eraser reads it, as one text. */
export const readingOfMessage = (message: string): string =>
  [message, ...stringsIn(message), ...(readTrailers(message)?.deltas ?? []).map(traceOfDelta)].join('\0');

/** A file in every form in which an eraser reads it, as one text. */
export function readingOfFile(path: string, bytes: Buffer): string {
  const text = textOfFile(bytes);
  const document = takesEntries(path) ? attempt(() => parseDocument(path, bytes)) : undefined;
  const entries =
    document && !(document instanceof VantError)
      ? document.entries.flatMap((entry) => [entry.text, entry.code ?? ''])
      : [];
  const deltas = path === LEDGER_PATH ? (readableLedger(bytes)?.deltas ?? []) : [];
  return [path, text, ...stringsIn(text), ...entries, ...deltas.map(traceOfDelta)].join('\0');
}
