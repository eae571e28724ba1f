import { groupBy, perObject } from '../../base/memo.js';
import { quickHash } from '../../base/text.js';
import { keyOf } from '../document/key.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Doubt } from './doubt.js';

// A check says that someone saw an entry's doubts, and found it still true. The ledger keeps checks under `checks`, by
// "HASH-OF-THE-ENTRY TIME". A check is only ever added or removed, so any release merges them key by key with no
// clash. It holds no words, and goes by the entry's text, so it follows the entry to another file or heading.

export interface Check {
  key: string;
  time: number;
  /** The commit of the code that was checked out. */
  head?: string;
  /** The names of the doubts, as `hashOfName` gives them. */
  settles: string[];
}

export const isCommitId = (text: unknown): text is string => typeof text === 'string' && /^[0-9a-f]{40,64}$/.test(text);

export const hashOfName = (name: string): string => quickHash(name).toString(16).padStart(8, '0');
export const hashOfEntry = (text: string): string => hashOfName(keyOf(text));

export const storedChecks = (ledger: Ledger): Record<string, unknown> => ({
  ...(ledger as { checks?: object }).checks,
});

/** One of any other form is passed over. That can only leave a doubt standing. */
const checksByEntry = perObject((ledger: Ledger) => {
  const checks = Object.entries(storedChecks(ledger)).flatMap(([key, value]): Check[] => {
    const { head, settles } = Object(value);
    const time = Date.parse(key.split(' ')[1] ?? '');
    if (!Array.isArray(settles) || Number.isNaN(time)) return [];
    return [{ key, time, settles, head: isCommitId(head) ? head : undefined }];
  });
  return groupBy(checks, ({ key }) => key.split(' ')[0]);
});

const checksOfEntry = (ledgers: readonly Ledger[], text: string, formerly: string[] = []): Check[] =>
  ledgers
    .filter((ledger) => checksByEntry(ledger).size > 0)
    .flatMap((ledger) => [hashOfEntry(text), ...formerly].flatMap((hash) => checksByEntry(ledger).get(hash) ?? []));

/**
 * The checks that settle the doubt with this `name`, of the entry with this text (without its date). `formerly` are the
 * hashes of its earlier texts: a rewording by hand copies no check.
 */
export const checksOf = (ledgers: readonly Ledger[], text: string, name: string, formerly?: string[]): Check[] =>
  checksOfEntry(ledgers, text, formerly).filter(({ settles }) => settles.includes(hashOfName(name)));

/** A check of a renamed file does not settle the later deletion of that file. */
export const sawItGone = ({ settles }: Check, name: string): boolean => settles.includes(hashOfName(`${name} gone`));

export function addCheck(ledger: Ledger, text: string, doubts: Doubt[], now: number, head?: string): Ledger {
  const key = `${hashOfEntry(text)} ${new Date(now).toISOString()}`;
  const earlier = checksByEntry(ledger).get(hashOfEntry(text));
  const names = doubts.flatMap(({ kind, name }) => (kind === 'gone' ? [name, `${name} gone`] : [name]));
  const settles = [...(earlier?.find((check) => check.key === key)?.settles ?? []), ...names.map(hashOfName)];
  return withChecks(ledger, { ...storedChecks(ledger), [key]: { head, settles: [...new Set(settles)] } });
}

interface TextIn {
  ledger: Ledger;
  text: string;
}

/** `to`'s ledger, with a copy of what the checks of `from` settle about these names. */
export function copyChecks(from: TextIn & { formerly?: string[] }, to: TextIn, names: string[]): Ledger {
  const wanted = new Set(names.flatMap((name) => [name, `${name} gone`]).map(hashOfName));
  const copies = checksOfEntry([from.ledger], from.text, from.formerly).flatMap(({ key, head, settles: all }) => {
    const settles = all.filter((hash) => wanted.has(hash));
    return settles.length > 0 ? [[key.replace(/^\S+/, hashOfEntry(to.text)), { head, settles }] as const] : [];
  });
  if (copies.length === 0) return to.ledger;
  return withChecks(to.ledger, { ...Object.fromEntries(copies), ...storedChecks(to.ledger) });
}

export const withChecks = (ledger: Ledger, checks: Record<string, unknown>): Ledger =>
  ({ ...ledger, checks }) as Ledger;

/** When someone last said that the entry with this text (without its date) is still true, whatever its doubts were. */
export function lastCheckOf(ledgers: readonly Ledger[], text: string): number | undefined {
  const checks = checksOfEntry(ledgers, text);
  return checks.length > 0 ? Math.max(...checks.map(({ time }) => time)) : undefined;
}
