import { VantError } from '../../base/errors.js';
import type { Repository } from '../repository.js';
import type { IndexChange, IndexFile } from '../store/index-file.js';
import { blobId } from '../store/object-id.js';
import { wasMovedByGit } from '../store/reflog.js';
import { diffTrees, leafAt, treeOf } from '../store/trees.js';

/** How many commits an index may have missed. It is the most that one batch of writes makes, with their hand edits. */
const MAX_MISSED_COMMITS = 384;

/**
 * `git commit` reads the index before it locks it. If a write gets in between, git puts the old index back and then
 * fails. That index stages the reverse of the write, which the next `git commit` would commit.
 *
 * Gives the changes that bring such an index up to date. What a person has staged is left alone.
 */
export async function staleEntries(repository: Repository, index: IndexFile): Promise<IndexChange[]> {
  const { branch, tip } = repository.head();
  // Staging anything by hand outdates the index's tree. Only a commit that was begun leaves a new one.
  if (!branch || !tip || !index.tree) return [];
  const objects = await repository.objects();
  const tipTree = await treeOf(objects, tip);
  if (index.tree === tipTree || wasMovedByGit(repository, branch, tip)) return [];

  const staged = (path: string) => index.leafAt(path)?.oid;
  const shallow = repository.shallow();
  const stale: IndexChange[] = [];
  for (let oid = tip, missed = 0; missed < MAX_MISSED_COMMITS && !shallow.includes(oid); missed++) {
    const { tree, parent } = await objects.commit(oid);
    if (!parent[0]) break;
    const changes = await diffTrees(objects, await treeOf(objects, parent[0]), tree);
    const indexHasCommit = changes.some(({ path, after }) => staged(path) === after?.oid);
    if (indexHasCommit) break;
    for (const { path, before } of changes) {
      // If the folder has the old version too, a person has gone back to it on purpose.
      if (staged(path) !== before?.oid || folderHolds(repository, path, before?.oid)) continue;
      stale.push([path, await leafAt(objects, tipTree, path)]);
    }
    oid = parent[0];
  }
  return stale;
}

function folderHolds({ folder }: Repository, path: string, oid: string | undefined): boolean {
  const content = folder.read(path);
  return content instanceof VantError || (content && blobId(content)) === oid;
}
