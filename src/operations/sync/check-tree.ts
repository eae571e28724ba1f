import { messageOf, VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import { notPlain } from '../../git/store/folder.js';
import type { Objects } from '../../git/store/objects.js';
import { diffTrees, isPlain, type Leaf, leafAt, listTree, treeOf } from '../../git/store/trees.js';
import { checkFile, type Finding, findingOf, ledgerDeleted } from '../../model/check/check-file.js';
import { parseAllowed } from '../../model/check/secrets.js';
import { ALLOWED_SECRETS_PATH, fold, LEDGER_PATH } from '../../model/document/file-names.js';

type Tree = string | undefined;

/** A file that is badly formed harms only itself. Any other fault would harm the brain, or whoever clones it. */
const MILD = ['FRONTMATTER_INVALID', 'FILE_INVALID', 'FILE_UNREADABLE'];
export const isMild = ({ code }: Finding): boolean => MILD.includes(code);
export const isGrave = (finding: Finding): boolean => !isMild(finding);
export const isSecret = ({ code }: Finding): boolean => code === 'VAF_CONTENT_BLOCKED';

export const treesOf = async (objects: Objects, commits: readonly string[]): Promise<Tree[]> =>
  Promise.all(commits.map((commit) => treeOf(objects, commit)));

/** The faults of a tree that none of the trees it was made from had. */
export async function checkTree(
  objects: Objects,
  tree: Tree,
  origins: readonly Tree[],
  alsoAllowed: Iterable<string> = [],
  progress?: Progress,
): Promise<Finding[]> {
  const allowed = new Set([...(await allowedIn(objects, tree)), ...alsoAllowed]);
  const findings: Finding[] = [];
  const changes = await changesFromAll(objects, tree, origins);
  for (const change of changes) {
    progress?.(`checking ${change.path}`);
    findings.push(...(await faultsOf(objects, change, allowed)));
  }
  return [...findings, ...(await newCaseClashes(objects, tree, changes))];
}

async function faultsOf(objects: Objects, { path, after, before }: Changed, allowed: Set<string>): Promise<Finding[]> {
  if (!after) return path === LEDGER_PATH ? [LEDGER_DELETED] : [];
  if (!isPlain(after)) return [findingOf(path, notPlain(path))];
  const bytes = await objects.blob(after.oid);
  const versions = await Promise.all(before.map((leaf) => bytesOf(objects, leaf)));
  const [first = [], ...others] = versions.map((old) => checkFile(path, old, bytes, allowed));
  return first.filter(({ code, line }) =>
    others.every((faults) => faults.some((other) => other.code === code && other.line === line)),
  );
}

/** On macOS and Windows, one of two such files would be written over the other. */
async function newCaseClashes(objects: Objects, tree: Tree, changes: Changed[]): Promise<Finding[]> {
  const added = changes.filter(({ after, before }) => after && !before.some(Boolean));
  if (added.length === 0) return [];
  const spellings = groupBy((await listTree(objects, tree)).keys(), fold);
  return added.flatMap(({ path }) => {
    const twin = spellings.get(fold(path))?.find((other) => other !== path);
    const message = `${twin} is the same file where letter case does not count`;
    return twin ? [{ code: 'FILE_AMBIGUOUS', file: path, line: 1, message, hint: 'rename it, or join the two' }] : [];
  });
}

const LEDGER_DELETED = ledgerDeleted(
  'put it back with `git checkout COMMIT -- .resolution.json`; without it every mark is lost',
);

interface Changed {
  path: string;
  after?: Leaf;
  /** One for each origin. */
  before: (Leaf | undefined)[];
}

/** The files in which a tree differs from every one of its origins. */
export async function changesFromAll(
  objects: Objects,
  tree: Tree,
  [first, ...others]: readonly Tree[],
): Promise<Changed[]> {
  const changes: Changed[] = [];
  for (const { path, before, after } of await diffTrees(objects, first, tree).catch(unsafeName)) {
    const more = await Promise.all(others.map((origin) => leafAt(objects, origin, path)));
    const isNew = more.every((leaf) => leaf?.oid !== after?.oid || leaf?.mode !== after?.mode);
    if (isNew) changes.push({ path, after, before: [before, ...more] });
  }
  return changes;
}

/** isomorphic-git will not even list a tree that holds a name such as `.git` or `..`. */
function unsafeName(error: unknown): never {
  const name = /The filepath (".*") contains unsafe/s.exec(messageOf(error))?.[1];
  if (!name) throw error;
  throw new VantError('SECURITY_PATH_TRAVERSAL', `a commit holds the name ${name}, which leads out of the brain`, {
    hint: 'have that file removed from the branch',
  });
}

export const bytesOf = async (objects: Objects, leaf: Leaf | undefined) =>
  leaf && isPlain(leaf) ? objects.blob(leaf.oid) : undefined;

export const allowedIn = async (objects: Objects, tree: Tree) =>
  parseAllowed(await bytesOf(objects, await leafAt(objects, tree, ALLOWED_SECRETS_PATH).catch(unsafeName)));
