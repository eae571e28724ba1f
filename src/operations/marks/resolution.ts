import { minuteOf, oneLine } from '../../base/text.js';
import type { Scope } from '../../model/document/file-names.js';
import type { Mark } from '../../model/ledger/ledger.js';
import { isExpired, markAsOf } from '../../model/ledger/ledger.js';
import { idOfRecord, withId } from '../../model/match/id-spelling.js';

/** A record as it stands at one moment, with the scope whose ledger holds it. Its `id` is that of its stamp. */
export interface Resolution extends Mark {
  scope: Scope;
  expired: boolean;
  /** Names its entry in any command. */
  entryId: string;
}

export const resolutionOf = (
  record: Mark,
  scope: Scope,
  now: number,
  entryId = idOfRecord(scope, record),
): Resolution => Object.assign({}, markAsOf(record, now), { scope, expired: isExpired(record, now), entryId });

export function describeResolution(record: Resolution): string {
  const { status, expired, file, scope, entry, entryId, reason, resolved_by, resolved_at, expiresAt } = record;
  const until = expiresAt && !expired ? `, until ${minuteOf(new Date(expiresAt).toISOString())}` : '';
  const head = `${status}${expired ? ' (expired)' : ''}  ${oneLine(file)} (${scope}): ${withId(oneLine(entry), entryId)}`;
  return `${head}\n    ${oneLine(`${reason ?? ''} (${resolved_by ?? 'unknown'}, ${minuteOf(resolved_at)}${until})`)}`;
}
