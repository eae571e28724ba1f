import { mostAlike } from '../../base/collect.js';
import { formatOf, isItem } from '../document/file-names.js';
import { shareInCommon } from '../match/likeness.js';
import type { Three, Tree } from './three-way.js';

/** The share of its lines that a renamed file keeps; git asks for the same. */
const ALIKE = 0.5;

/** Where one side renamed a file, all three versions get the new name, so that the other side's changes follow it. */
export function withRenamesFollowed([base, ours, theirs]: Three<Tree>): {
  renamed: Three<Tree>;
  renames: Map<string, string>;
} {
  const renames = new Map([...renamesBy(ours, base, theirs), ...renamesBy(theirs, base, ours)]);
  const follow = (tree: Tree) => new Map([...tree].map(([path, bytes]) => [renames.get(path) ?? path, bytes]));
  return { renamed: [follow(base), follow(ours), follow(theirs)], renames };
}

/** The new name of each file that `side` renamed and `other` still has. */
function renamesBy(side: Tree, base: Tree, other: Tree): Map<string, string> {
  const added = new Map([...side].filter(([path]) => isItem(path) && !base.has(path) && !other.has(path)));
  const renames = new Map<string, string>();
  for (const path of [...base.keys()].sort()) {
    const old = base.get(path) as Buffer;
    if (side.has(path) || !other.has(path)) continue;
    const heir = newNameOf(path, old, added);
    if (heir && added.delete(heir)) renames.set(path, heir);
  }
  return renames;
}

function newNameOf(path: string, bytes: Buffer, candidates: Tree): string | undefined {
  const lines = lineSet(bytes);
  const names = [...candidates.keys()].sort().filter((name) => formatOf(name) === formatOf(path));
  return mostAlike(names, (name) => shareInCommon(lines, lineSet(candidates.get(name) as Buffer)), ALIKE)[0];
}

/** The lines that say something. */
const lineSet = (bytes: Buffer) => new Set(bytes.toString('latin1').match(/\S.*/g));
