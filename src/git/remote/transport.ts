import { VantError } from '../../base/errors.js';
import { withProgress } from '../../base/progress.js';
import { type Connection, NoGit, type Transport, tokenFor } from './connection.js';
import { assertTrusted } from './trust.js';
import { withWatchdog } from './unattended.js';

export type { Transport };

/** The `git` program where it is installed, unless there is a token, which is never handed to another process. */
export function transportFor(connection: Connection): Transport {
  const use = <T>(label: string, action: (transport: Transport) => Promise<T>) =>
    withProgress(label, connection.progress, (progress) =>
      withWatchdog({ ...connection, progress }, (watched) => withTransport(watched, action)),
    );
  return {
    branches: () => use('listing branches', (transport) => transport.branches()),
    fetch: (branch, have) => use(`fetching ${branch}`, (transport) => transport.fetch(branch, have)),
    push: (branch, push) => use(`pushing ${branch}`, (transport) => transport.push(branch, push)),
  };
}

async function withTransport<T>(connection: Connection, action: (transport: Transport) => Promise<T>): Promise<T> {
  await assertTrusted(connection.repository, connection.env);
  const { kind, url } = connection.address;
  const overHttp = async () => action((await import('./http.js')).httpTransport(connection));
  if (kind === 'http' && tokenFor(connection)) return overHttp();
  try {
    return await action((await import('./program.js')).programTransport(connection));
  } catch (error) {
    if (!(error instanceof NoGit)) throw error;
    if (kind === 'http') return overHttp();
    throw new VantError('GIT_NOT_FOUND', `only the git program can reach ${url}, and it is not on PATH`, {
      hint: 'install git, or use an https:// address',
    });
  }
}
