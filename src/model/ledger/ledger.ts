import * as z from 'zod/mini';
import { LIMITS, tooLarge } from '../../base/limits.js';
import { groupBy, once, perObject, remember } from '../../base/memo.js';
import { decode } from '../../base/text.js';
import { parseJson } from '../../base/validate.js';
import { fileKey, LEDGER_PATH } from '../document/file-names.js';
import { keyOf } from '../document/key.js';

export const MARK_STATUSES = ['resolved', 'deprecated', 'rejected'] as const;
export const STATUSES = ['active', ...MARK_STATUSES] as const;
export type MarkStatus = (typeof MARK_STATUSES)[number];
export type Status = (typeof STATUSES)[number];

export const NO_REASON = 'No reason provided';
export const NOT_IN_FILE = 'entry not in file';
export const KEPT_DELTAS = 100;

/** One record of the ledger. Only the first three keys are required of one that another program wrote. */
export interface Mark {
  file: string;
  /** The text as it was given. */
  entry: string;
  status: Status;
  reason?: string | null;
  resolved_by?: string;
  branch?: string;
  resolved_at?: string;
  superseded_by?: string | null;
  expiresAt?: string | number | null;
  /** Ties the record to its stamp. */
  id?: string;
  /** The id that its entry had when it was last marked, corrected or moved. */
  entryId?: string;
  /** The entry's whole text when it was marked, where `entry` is less than that. */
  text?: string;
  /** Which of several entries with one text it is, and how many there were. */
  occurrence?: [index: number, of: number];
  /** Set where one line of a paragraph is marked. */
  part?: 'line';
  /** Of an item whose own text is only a date: a hash of the first thing in it. */
  holds?: string;
  /** The text of the heading or item that the entry stood under. */
  under?: string;
  /** Of a heading: the texts that stood under it, which are all that the mark covers. */
  held?: string[];
  /** Of a mark that expires: the longer-lived one that it replaced, and that holds again afterwards. */
  earlier?: Pick<Mark, 'status' | 'reason' | 'resolved_by' | 'resolved_at' | 'superseded_by' | 'expiresAt' | 'held'>;
  file_note?: string;
}

export interface Delta {
  file: string;
  change: string;
  changed_by?: string;
  branch?: string;
  changed_at?: string;
  metadata?: Record<string, unknown> | null;
}

export interface Ledger {
  resolutions: Mark[];
  deltas: Delta[];
}

export const EMPTY_LEDGER: Ledger = { resolutions: [], deltas: [] };

const schema = once(() => {
  const text = z.optional(z.string());
  const isTime = (value: string | number) => !Number.isNaN(new Date(value).getTime());
  const verdict = {
    status: z.enum(STATUSES),
    reason: z.nullable(text),
    resolved_by: text,
    resolved_at: text,
    superseded_by: z.nullable(text),
    held: z.optional(z.array(z.string())),
    expiresAt: z.nullish(z.union([z.string(), z.number()]).check(z.refine(isTime, 'must be a date'))),
  };
  const mark = z.object({
    file: z.string(),
    entry: z.string(),
    ...verdict,
    entryId: text,
    under: text,
    earlier: z.optional(z.object(verdict)),
    id: z.optional(z.string().check(z.regex(/^[0-9a-f]{6}$/))),
    text,
    occurrence: z.optional(z.array(z.number())),
  });
  const delta = z.object({ file: z.string(), change: z.string(), changed_by: text, changed_at: text });
  return z.object({ resolutions: z.array(mark), deltas: z.optional(z.array(delta)) });
});

const parsed = new WeakMap<Buffer, Ledger>();

/** `where` names the file in an error. A ledger that cannot be read is never taken for an empty one. */
export function parseLedger(bytes: Buffer | undefined, where = LEDGER_PATH): Ledger {
  if (!bytes) return EMPTY_LEDGER;
  return remember(parsed, bytes, () => {
    if (bytes.length > LIMITS.ledgerBytes) throw tooLarge(where, LIMITS.ledgerBytes);
    return withDeltas(parseJson(schema(), bytes, { code: 'LEDGER_INVALID', subject: where, hint: RESTORE_HINT }));
  });
}

/** For the very bytes that `parseLedger` has accepted, or `printLedger` has given, in this process or another. */
export const parseSoundLedger = (bytes: Buffer): Ledger =>
  remember(parsed, bytes, () => withDeltas(JSON.parse(decode(bytes))));

const withDeltas = (ledger: { deltas?: unknown[] }) => ({ ...ledger, deltas: ledger.deltas ?? [] }) as Ledger;

export const RESTORE_HINT = 'mend it by hand, or run `vant doctor --fix` to restore it from history';

export function printLedger(ledger: Ledger): Buffer {
  const bytes = Buffer.from(`${JSON.stringify(ledger, null, 2)}\n`);
  parsed.set(bytes, ledger);
  return bytes;
}

export const fileKeyOf = (mark: Mark): string => fileKey(mark.file);
export const textKeyOf = perObject((mark: Mark) => keyOf(mark.text ?? mark.entry));

const marksByFile = perObject((ledger: Ledger) => groupBy(ledger.resolutions, fileKeyOf));

export const marksOfFile = (ledger: Ledger, name: string): Mark[] => marksByFile(ledger).get(fileKey(name)) ?? [];

export const marksById = perObject((ledger: Ledger) => groupBy(ledger.resolutions, ({ id }) => id));

const expiryOf = ({ expiresAt }: Pick<Mark, 'expiresAt'>): number =>
  expiresAt === null || expiresAt === undefined ? Infinity : new Date(expiresAt).getTime();

/** The record as it stands at a moment: once it has expired, any earlier mark that it replaced takes its place. */
export function markAsOf(record: Mark, now: number): Mark {
  if (!record.earlier || expiryOf(record) > now) return record;
  const { earlier, ...rest } = record;
  return { ...rest, expiresAt: null, ...earlier };
}

export const isExpired = (record: Mark, now: number): boolean => expiryOf(markAsOf(record, now)) <= now;

/** The mark by which a record keeps its entry from being served, if it does. */
export const markInForce = (record: Mark, now: number): Mark | undefined =>
  record.status === 'active' || isExpired(record, now) ? undefined : markAsOf(record, now);

/** `later`, set to give way to `replaced` when it expires, if that one would have lasted longer. */
export function outlivedBy(later: Mark, replaced: Mark | undefined): Mark {
  const { earlier: own, ...rest } = later;
  const [longest] = [own, replaced, replaced?.earlier]
    .flatMap((mark) => (mark && mark.status !== 'active' && expiryOf(mark) > expiryOf(later) ? [mark] : []))
    .sort((a, b) => expiryOf(b) - expiryOf(a) || 0);
  if (!longest) return rest;
  const { status, reason, resolved_by, resolved_at, superseded_by, expiresAt, held } = longest;
  const earlier = { status, reason, resolved_by, resolved_at, superseded_by, expiresAt };
  // A heading's earlier mark covers what was there then, and not what the later one found.
  return { ...rest, earlier: held ? { ...earlier, held } : earlier };
}

/** When a mark expires, and when the one that it replaced does. */
export const expiriesOf = (mark: Mark): number[] =>
  mark.expiresAt ? [expiryOf(mark), expiryOf(mark.earlier ?? {})] : [];

const expiries = perObject(({ resolutions }: Ledger) => resolutions.flatMap(expiriesOf));

/** At two moments with the same count, the same marks are in force. */
export const countExpired = (ledger: Ledger, now: number): number =>
  expiries(ledger).filter((time) => time <= now).length;

/** The ledger with some records replaced, or dropped where they map to `undefined`. */
export function replaceMarks(ledger: Ledger, changes: ReadonlyMap<Mark, Mark | undefined>): Ledger {
  if (changes.size === 0) return ledger;
  const resolutions = ledger.resolutions.map((mark) => (changes.has(mark) ? changes.get(mark) : mark));
  return { ...ledger, resolutions: resolutions.filter((mark) => mark !== undefined) };
}

export const addDelta = (ledger: Ledger, delta: Delta): Ledger => ({
  ...ledger,
  deltas: [...ledger.deltas, delta].slice(-KEPT_DELTAS),
});

export const identityOfDelta = ({ file, change, changed_by, changed_at }: Delta): string =>
  JSON.stringify([file, change, changed_by, changed_at]);

/** The word that a person is shown for a status. */
export const statusWord = ({ status, lapsed }: { status: string; lapsed?: string }): string =>
  lapsed ? 'lapsed' : status;

export const lastingStatus = ({ status, earlier }: Mark): Mark['status'] => earlier?.status ?? status;

export const idOfStamp = (stamp: string): string => stamp.slice(-6);
