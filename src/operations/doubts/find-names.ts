import { groupBy } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import type { CodeFiles } from '../../git/code/code-repository.js';
import { anyWordOf, isCode } from '../../model/doubts/code-text.js';
import { keyOfName, type Name, type NameOf, namesOfKind } from '../../model/doubts/name.js';
import { isAtRoot, pathMatcher } from '../../model/doubts/paths.js';
import { definesScript, isManifest } from '../../model/doubts/scripts.js';
import type { Witness } from './findings.js';
import { modulesIn, type WorkTree } from './work-tree.js';

/** Identifiers that an earlier search did not find, and when it began. Only files changed since can have them. */
export interface Searched {
  absent: ReadonlySet<string>;
  began: number;
}

/** Some file systems keep times in steps of two seconds. */
const CLOCK_STEP_MS = 2000;

/** A file for each of the names that the checkout has, by the name's key. */
export function findNames(
  tree: WorkTree,
  { present, sparse, submodules }: CodeFiles,
  names: Name[],
  searched?: Searched,
  progress?: Progress,
) {
  const found = new Map<string, Witness>();
  const paths = namesOfKind(names, 'path');
  for (const [key, file] of findPaths(tree, paths, present, sparse))
    found.set(key, tree.stat(file) ? { file } : { file, isElsewhere: true });
  for (const one of paths) {
    const file = submodules.find((folder) => one.name.startsWith(`${folder}/`));
    if (file) found.set(keyOfName(one), { file, isElsewhere: true });
  }

  for (const [tool, scripts] of groupBy(namesOfKind(names, 'script'), ({ tool }) => tool)) {
    for (const file of present.filter((path) => isManifest(tool, path))) {
      const text = tree.text(file);
      const defined = scripts.filter((one) => !found.has(keyOfName(one)) && definesScript(tool, one.name, text));
      for (const one of defined) found.set(keyOfName(one), tree.witness(file));
    }
  }

  const identifiers = namesOfKind(names, 'identifier').map(({ name }) => name);
  const isOld = (file: string) => searched && (tree.stat(file)?.ctimeMs ?? 0) < searched.began - CLOCK_STEP_MS;
  const isAllSearched = identifiers.every((name) => searched?.absent.has(name));
  const files =
    identifiers.length === 0 ? [] : present.filter((file) => isCode(file) && !(isAllSearched && isOld(file)));
  for (const [name, file] of findWords(tree, identifiers, files, progress)) found.set(name, tree.witness(file));
  return found;
}

/** A path from the root is a better witness than one that merely ends in the name. */
function findPaths(tree: WorkTree, names: NameOf<'path'>[], present: string[], sparse: string[]): Map<string, string> {
  const found = new Map<string, string>();
  const atRoot = new Set<NameOf<'path'>>();
  const match = pathMatcher(names);
  for (const [files, isOnDisk] of names.length > 0
    ? ([
        [present, true],
        [sparse, false],
      ] as const)
    : []) {
    for (const file of files) {
      for (const [one, part] of match(file)) {
        const isBetter = isAtRoot(one, part) ? !atRoot.has(one) : !found.has(keyOfName(one));
        if (!isBetter || (isOnDisk && !tree.stat(file))) continue;
        found.set(keyOfName(one), file);
        if (isAtRoot(one, part)) atRoot.add(one);
      }
    }
  }
  return found;
}

function findWords(tree: WorkTree, words: string[], files: string[], progress?: Progress): Map<string, string> {
  const found = new Map<string, string>();
  const wanted = new Set(words);
  let pattern = anyWordOf(words);
  let sought = wanted.size;
  for (const file of files) {
    if (wanted.size === 0) break;
    if (!tree.stat(file)) continue;
    progress?.(`searching ${file}`);
    for (const word of [...modulesIn(file), ...(tree.text(file).match(pattern) ?? [])]) {
      if (wanted.delete(word)) found.set(word, file);
    }
    // The common words are found first, and to go on matching them would take most of the time.
    if (wanted.size <= sought / 2) [pattern, sought] = [anyWordOf([...wanted]), wanted.size];
  }
  return found;
}
