import { BUILD, type Cache, ignoringFailure } from '../../git/store/cache.js';
import type { Brain } from '../brain.js';

/** A result that took a whole brain to work out, with all that tells whether it still holds. */
export interface StoredResult<T> {
  value: T;
  /** Names all but the clock that it was made from. */
  basis: string;
  madeAt: number;
  /** When the clock alone may change it. JSON writes `Infinity` as `null`. */
  changesAt: number | null;
}

/** Such a result has parts of every scope that the call may read, and so is kept in the private one. */
export const keeperOf = ({ context: { grant }, repositories }: Brain): Cache =>
  repositories[grant.read.includes('private') ? 'private' : (grant.read[0] ?? 'public')].cache;

export const encodeResult = <T>(result: StoredResult<T>): Buffer =>
  Buffer.from(JSON.stringify({ maker: BUILD, ...result }));

/** What this build stored under the name, and whether it holds for this basis at the call's moment. */
export function loadResult<T>(brain: Brain, name: string, basis: string): { value: T; isCurrent: boolean } | undefined {
  const { now } = brain.context;
  const parse = (): StoredResult<T> & { maker: string } => JSON.parse(String(keeperOf(brain).read(name)));
  const stored = ignoringFailure(parse);
  if (stored?.maker !== BUILD) return undefined;
  const isCurrent = stored.basis === basis && stored.madeAt <= now && now < (stored.changesAt ?? Infinity);
  return { value: stored.value, isCurrent };
}
