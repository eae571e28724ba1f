import { VantError } from '../../base/errors.js';
import { printable } from '../../base/text.js';
import type { Connection } from './connection.js';

/** A line in which git tells how far it has got. */
export const PROGRESS = /^(?:remote: )?((?:[A-Z][a-z]+ (?:objects|deltas)): +\d+%?)/;

const FAILURES = {
  REMOTE_UNREACHABLE: ['cannot be reached', 'check the address and the network, and try again; nothing local is lost'],
  REMOTE_DENIED: [
    'refused the credentials',
    'set VANT_GIT_TOKEN to a token with access, or check your SSH key or credential helper',
  ],
  PUSH_REJECTED: ['did not take the push', 'do as the lines above say, and sync again; every local commit is kept'],
} as const;

/** `said` is what git or the server gave as the cause. */
export function remoteError(code: keyof typeof FAILURES, connection: Connection, said: string): VantError {
  const secrets = [connection.address.password, connection.env.VANT_GIT_TOKEN].filter(
    (secret): secret is string => !!secret,
  );
  const details = secrets
    .reduce((text, secret) => text.replaceAll(secret, '[token]'), said)
    .replace(/(:\/\/[^/\s:@]*):[^/\s@]*@/g, '$1@')
    .split(/[\r\n]+/)
    .map((line) => printable(line.trim().slice(0, 400)))
    .filter(
      (line) => line !== '' && !PROGRESS.test(line) && !/^(hint:|Delta compression|(remote: )?Total )/.test(line),
    );
  const [what, hint] = FAILURES[code];
  return new VantError(code, `${connection.address.url} ${what}`, { hint, details: details.slice(0, 20) });
}
