import type { GitHttpRequest, GitHttpResponse, HttpClient } from 'isomorphic-git';
import { request } from 'isomorphic-git/http/node';
import { agentFor } from '../../base/proxy.js';
import type { Connection } from './connection.js';
import { remoteError } from './failure.js';

const SILENCE_MS = 60_000;
export const MAX_REDIRECTS = 10;

/** Whether a token that was meant for `given` may go to `target`: the same server, or its HTTPS side. */
export const mayGetToken = (given: URL, target: URL): boolean =>
  target.origin === given.origin || (target.protocol === 'https:' && target.host === given.host);

export const redirectOf = ({ statusCode, headers }: GitHttpResponse): string | undefined =>
  statusCode >= 300 && statusCode < 400 ? headers?.location : undefined;

/**
 * Sends isomorphic-git's requests to the repository at `url`, and reports progress. As in git, a redirect of the first
 * request moves the repository's address for all that follow; isomorphic-git alone would go on posting to the old one.
 */
export function httpClient(connection: Connection, url: string): HttpClient {
  let current = url;
  const mayAuthorize = () => mayGetToken(new URL(url), new URL(current));

  function send(given: GitHttpRequest, path: string): Promise<GitHttpResponse> {
    const { Authorization: _, ...withoutToken } = given.headers ?? {};
    const headers = mayAuthorize() ? given.headers : withoutToken;
    const fetchOptions = { timeout: SILENCE_MS, followRedirects: false, signal: connection.signal };
    const agent = agentFor(current, connection.env, connection.signal);
    return request({ ...given, url: current + path, headers, agent, fetchOptions });
  }

  function follow(location: string, path: string): void {
    const { origin, pathname, protocol } = new URL(location, current + path);
    const ending = path.replace(/\?.*/, '');
    const isDowngrade = protocol !== 'https:' && !current.startsWith(`${protocol}//`);
    if (isDowngrade || !pathname.endsWith(ending)) {
      const fault = isDowngrade ? 'is not HTTPS' : 'is not a git repository';
      throw remoteError('REMOTE_UNREACHABLE', connection, `it redirects to ${origin}${pathname}, which ${fault}`);
    }
    current = origin + pathname.slice(0, -ending.length);
  }

  return {
    async request(given) {
      const path = given.url.slice(url.length);
      connection.progress(path === '/git-receive-pack' ? 'sending objects' : 'waiting for the server');
      for (let redirects = 0; ; redirects++) {
        const response = await send(given, path);
        const body = response.body && counted(response.body, connection);
        if (response.statusCode === 401 && !mayAuthorize()) {
          await discard(body);
          const said = `it has moved to ${current}, and the token is not sent to another server`;
          throw remoteError(
            'REMOTE_DENIED',
            connection,
            `${said}\nif you trust that one, sync with its address and --change-remote`,
          );
        }
        const location = redirectOf(response);
        if (!location || given.method !== 'GET' || redirects === MAX_REDIRECTS) return { ...response, body };
        await discard(body);
        follow(location, path);
      }
    },
  };
}

/** isomorphic-git reports nothing while the bytes are on their way, so they are counted here. */
async function* counted(body: AsyncIterable<Uint8Array>, { progress }: Connection) {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    progress(`received ${Math.ceil(bytes / 1024)} KiB`);
    yield chunk;
  }
}

/** A response that is not read to its end keeps its socket, and so the process, alive. */
export async function discard(body: AsyncIterable<Uint8Array> | undefined): Promise<void> {
  for await (const _ of body ?? []);
}
