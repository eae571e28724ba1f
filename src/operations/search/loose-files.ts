import type { Brain } from '../../home/brain.js';
import type { LooseFile, Packed } from '../../home/index/packed-parts.js';
import type { Survey } from '../../home/index/survey.js';
import { LEDGER_PATH, type Scope } from '../../model/document/file-names.js';

// What loose files cost a reader, and what to do about it. Costs are counted in bytes to be read.

/** To open a file costs about as much as to read this many bytes of it. */
const OPENING = 4000;
/** A file that was never parsed costs this many times its size. */
const UNPARSED = 10;

/** Under this cost, a scope is packed in about the time that it takes to read its loose files. */
const TINY = 40_000;
/** Up to this cost, packing is too quick to be worth another process. */
const QUICK_TO_PACK = 250_000;
/** About a fifth of a second, which is all that a caller that cannot wait will spend. */
const WITHOUT_WAITING = 2_500_000;
/** About a second. */
const SLOW = 25_000_000;

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** To judge even one file, the ledgers must be read. */
function costOf(loose: readonly LooseFile[], surveys: readonly Survey[]): number {
  if (loose.length === 0) return 0;
  const ledgers = surveys.map(({ files }) => files.find(({ path }) => path === LEDGER_PATH)?.size ?? 0);
  return sum(loose.map(({ size }) => size + OPENING)) + sum(ledgers) / 4;
}

/** Gives the scopes that the caller is to pack now, which may be none, or says that another process is to pack soon. */
export function whenToPack(brain: Brain, packed: Packed, surveys: readonly Survey[], wait: boolean): Scope[] | 'soon' {
  const cost = costOf(packed.loose, surveys);
  if (wait && cost > QUICK_TO_PACK) return 'soon';
  if (wait && cost > Math.max(TINY, packed.length / 2)) return packed.behind;
  // A file that has only just been written may soon be written again.
  const settled = packed.loose.filter(({ signature }) => signature);
  if (costOf(settled, surveys) > 2 * TINY) return 'soon';
  if (brain.context.grant.write.length > 0) return [];

  // Even one small loose file costs every reader the code that parses and judges it, so a small scope is kept packed.
  const hasSettled = (scope: Scope) => packed.behind.includes(scope) && settled.some((file) => file.scope === scope);
  // A folder that is no repository yet has nowhere to keep a pack.
  const small = surveys.filter(
    ({ scope, items }) => items.size <= QUICK_TO_PACK && hasSettled(scope) && brain.repositories[scope].head().exists,
  );
  const areTiny = small.every(({ files }) => sum(files.map(({ size }) => size)) <= TINY);
  return small.length === 0 || (wait && areTiny) ? small.map(({ scope }) => scope) : 'soon';
}

function costToRead({ repositories }: Brain, { scope, path, size }: LooseFile): number {
  return OPENING + size * (repositories[scope].cache.hasAbout('entries', path) ? 1 : UNPARSED);
}

const mayCostMore = (loose: LooseFile[], than: number) =>
  sum(loose.map(({ size }) => OPENING + size * UNPARSED)) > than;

/** The cheapest of the files, as many as a caller that cannot wait has time for. */
export function affordable(brain: Brain, loose: LooseFile[]): LooseFile[] {
  if (!mayCostMore(loose, WITHOUT_WAITING)) return loose;
  const cheapestFirst = loose.map((file) => ({ file, cost: costToRead(brain, file) })).sort((a, b) => a.cost - b.cost);
  let left = WITHOUT_WAITING;
  return cheapestFirst.flatMap(({ file, cost }) => {
    left -= cost;
    return left >= 0 ? [file] : [];
  });
}

export function noteIfSlow(brain: Brain, loose: LooseFile[]): void {
  if (!mayCostMore(loose, SLOW) || sum(loose.map((file) => costToRead(brain, file))) <= SLOW) return;
  const megabytes = Math.round(sum(loose.map(({ size }) => size)) / 1e6);
  brain.context.notify(`reading ${megabytes} MB of memory that is not indexed yet`);
}
