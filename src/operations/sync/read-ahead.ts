import { VantError } from '../../base/errors.js';
import type { Repository } from '../../git/repository.js';
import { blobId } from '../../git/store/object-id.js';
import type { Outbox } from './outbox.js';

/** Uses the wait for a fetch, on work that the sync would otherwise do after it. All of it is kept in memory. */
export async function readAhead(
  repository: Repository,
  outbox: Outbox,
  { tip, synced }: { tip?: string; synced?: string },
): Promise<void> {
  // The fetch starts first.
  await new Promise(setImmediate);
  hashFolder(repository);
  if (!tip || !synced || tip === synced) return;
  await outbox.checked(tip, synced).catch((error) => {
    // The check after the merge has the last word.
    if (!(error instanceof VantError)) throw error;
  });
  await warmMerge();
}

/** For the search for hand edits. A file that changes meanwhile is read and hashed again. */
function hashFolder({ folder }: Repository): void {
  for (const content of folder.list().map((path) => folder.read(path))) if (content instanceof Buffer) blobId(content);
}

/** With commits of our own a merge is likely, and its code takes longer to load and warm than the merge itself. */
async function warmMerge(): Promise<void> {
  await import('./merge-commits.js');
  const { mergeFile } = await import('../../model/merge/file.js');
  const sample = (added: string) => Buffer.from(`# Title\n\n- 2000-01-01: old\n${added}`);
  mergeFile('sample.md', sample(''), sample('- 2000-01-02: ours\n'), sample('- 2000-01-02: theirs\n'));
}
