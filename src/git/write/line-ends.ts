import { VantError } from '../../base/errors.js';
import type { Lock } from '../lock/lock.js';
import type { Repository } from '../repository.js';
import type { IndexFile } from '../store/index-file.js';
import { blobId } from '../store/object-id.js';
import { isPlain } from '../store/trees.js';
import { type Replacement, updateFolder } from './replace-files.js';
import { updateIndex } from './update-index.js';

/**
 * Under `core.autocrlf` or an `eol` attribute, git checks files out with CRLF and stores them with LF. Vant turns that
 * conversion off, after which every line would count as edited. So those files first get their stored line ends back.
 */
export async function restoreLineEnds(repository: Repository, index: IndexFile, lock: Lock): Promise<void> {
  const objects = await repository.objects();
  const converted: Replacement[] = [];
  for (const path of repository.folder.list(true)) {
    const stored = index.leafAt(path);
    const from = stored && isPlain(stored) ? repository.folder.readOrThrow(path) : undefined;
    if (!stored || !from || from instanceof VantError || !from.includes('\r\n') || from.includes(0)) continue;
    if (blobId(from) === stored.oid || (await objects.blob(stored.oid)).includes('\r\n')) continue;
    const to = Buffer.from(from.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
    converted.push({ path, from, to, base: stored.oid });
  }
  // The index has each file's size with CRLF. Writing the entries anew makes git compare the content instead.
  await updateIndex(repository, lock, (current) => converted.map(({ path }) => [path, current.leafAt(path)]));
  await updateFolder(repository, converted, lock);
}
