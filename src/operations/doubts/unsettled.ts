import { checksOf } from '../../model/doubts/checks.js';
import type { Doubt } from '../../model/doubts/doubt.js';
import type { Ledger } from '../../model/ledger/ledger.js';
import type { Evidence } from './findings.js';

/** The doubts of an entry that no check has settled. A name that is both a path and an identifier gives one. */
export function unsettled(ledgers: Ledger[], text: string, found: (Omit<Evidence, 'files'> | undefined)[]): Doubt[] {
  const standing = found.flatMap((evidence) => {
    const checks = evidence ? checksOf(ledgers, text, evidence.doubt.name, evidence.formerly) : [];
    return evidence && checks.every(({ key }) => evidence.outdates?.includes(key)) ? [evidence.doubt] : [];
  });
  return standing.filter((doubt, at) => standing.findIndex(({ name }) => name === doubt.name) === at);
}
