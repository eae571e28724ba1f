import { blobId } from '../git/store/object-id.js';
import { listTree, treeOf } from '../git/store/trees.js';
import type { Brain } from '../home/brain.js';
import { ALL_ITEMS, NO_FILES, type View, viewOf } from '../home/view.js';
import { isItem, type Scope } from '../model/document/file-names.js';
import { Comparer, type Effects, type FileChange } from './compare.js';
import type { Rename } from './topics.js';

/** What the hand edits that are in no commit yet have done. The view must hold all the files. */
export async function uncommittedEffects(view: View): Promise<Effects> {
  const { scope, snapshot, repository } = view;
  const { tip } = repository.head();
  if (!snapshot.fromFolder || !tip) return { events: [], renames: [] };
  const objects = await repository.objects();
  const leaves = await listTree(objects, await treeOf(objects, tip));
  const comparer = new Comparer(repository, scope, view);
  const files: FileChange[] = [];
  for (const path of new Set([...leaves.keys(), ...snapshot.files.keys()].filter(isItem))) {
    const [leaf, content] = [leaves.get(path), snapshot.files.get(path)];
    if (content instanceof Error || (content && blobId(content) === leaf?.oid)) continue;
    files.push({ before: await comparer.document(path, leaf), after: content && comparer.parse(path, content) });
  }
  return comparer.effectsOfHandEdit(files, tip);
}

/** The renames that are in no commit yet. Files are read only if one that the last commit has is missing. */
export async function uncommittedRenames(brain: Brain, scope: Scope): Promise<Rename[]> {
  const repository = brain.repositories[scope];
  const committed = await repository.readCommit(repository.tipOf(brain.context.branch), NO_FILES);
  const present = new Set((await viewOf(brain, scope, NO_FILES)).paths);
  if (committed.paths.every((path) => !isItem(path) || present.has(path))) return [];
  return (await uncommittedEffects(await viewOf(brain, scope, ALL_ITEMS))).renames;
}
