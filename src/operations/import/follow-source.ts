import { attempt, VantError } from '../../base/errors.js';
import { holdingNothingElse, missingFrom, statedBy } from '../../model/import/dropped.js';
import type { KnownFacts } from '../../model/import/known-facts.js';
import { hashOf, hashOfEntry, type Origin, type Origins } from '../../model/import/origins.js';
import type { Taken } from '../../model/import/take-file.js';
import { entryAt, type Page } from '../../model/page/page.js';
import { isLearned } from '../../model/page/repeats.js';
import { type Incoming, parseSource } from './sources.js';

/** What has become of the entries that a source gave earlier, and what to remember of it now. */
export interface Followed {
  key: string;
  origin: Origin;
  /** The entries to retire. */
  dropped: number[];
  /** The entries that the source no longer has, short of proof that they should go. */
  missing: number[];
}

export async function followSource(
  file: Incoming,
  { page, added }: Taken,
  origins: Origins,
  known: KnownFacts,
): Promise<Followed> {
  const { inGit, document } = file;
  const first = await inGit?.project.firstCommit();
  const key = inGit && first ? hashOf(first, inGit.path, page.name) : hashOf(page.name);
  const earlier = origins.get(key);
  const hashAt = (index: number) => hashOfEntry(page.document, index);
  const others = [...origins].flatMap(([other, origin]) => (other === key ? [] : [origin]));
  const isFrom = (some: Origin[], index: number) => {
    if (some.length === 0) return false;
    const hash = hashAt(index);
    return some.some(({ entries }) => entries.has(hash));
  };
  const stated = statedBy(document, page);
  const inGitToo = others.filter(({ commits }) => commits.length > 0);

  // With no record of an earlier import, a file that shares entries with the source may still have come from it.
  const mayBeItsOwn = (index: number) =>
    stated.size > added.length && !isLearned(entryAt(page, index)) && !isFrom(inGitToo, index);
  const missing = missingFrom(document, page).filter((index) =>
    earlier ? isFrom([earlier], index) : mayBeItsOwn(index),
  );
  const proven = earlier && missing.length > 0 ? await droppedInGit(file, earlier, page, missing) : [];
  const onlyHere = proven.filter(
    (index) => !isFrom(inGitToo, index) && !known.hiddenByMarkOn(page, index, 'deprecated'),
  );
  const dropped = holdingNothingElse(page, new Set(onlyHere));

  // An entry that two sources have is retired only when both have dropped it.
  const shared = [...stated].filter((index) => isFrom(inGitToo, index));
  const entries = new Set([...(earlier?.entries ?? []), ...[...added, ...shared].map(hashAt)]);
  for (const index of [...dropped, ...proven.filter((at) => isFrom(inGitToo, at))]) entries.delete(hashAt(index));
  // The commit stays while an entry waits for proof, which may lie in the versions since.
  const waits = missing.length > proven.length;
  const commits = earlier && waits ? earlier.commits : await latestCommits(file, earlier?.commits ?? []);
  return { key, origin: { commits, entries }, dropped, missing: missing.filter((index) => !dropped.includes(index)) };
}

/** Those of `missing` that the main branch has had since the last import, and that its last commit does not have. */
async function droppedInGit({ inGit, document }: Incoming, { commits }: Origin, page: Page, missing: number[]) {
  const [since] = commits;
  if (!inGit || !since || !(await inGit.project.isOnMainBranch())) return [];
  const { project, path } = inGit;
  for (const commit of commits) if (!(await project.isAncestor(commit, 'HEAD'))) return [];
  const statedAt = async (commit: string) => {
    const bytes = await project.fileAt(commit, path);
    const version = bytes && attempt(() => parseSource(path, document.path, bytes));
    return !version || version instanceof VantError ? undefined : statedBy(version.document, page);
  };
  const atHead = await statedAt('HEAD');
  const gone = atHead ? missing.filter((index) => !atHead.has(index)) : [];
  const unproven = new Set(gone);
  for (const commit of await project.commitsFrom(since, path)) {
    if (unproven.size === 0) break;
    for (const index of (await statedAt(commit)) ?? []) unproven.delete(index);
  }
  return gone.filter((index) => !unproven.has(index));
}

/** Only ever moves forward, and only when the file has changed, so that a repeat of an import commits nothing. */
async function latestCommits({ inGit }: Incoming, commits: string[]): Promise<string[]> {
  const base = await inGit?.project.baseCommit();
  if (!inGit || !base) return commits;
  let hasChanged = commits.length === 0;
  for (const commit of commits) {
    if (!(await inGit.project.isAncestor(commit, base))) return commits;
    hasChanged ||= await inGit.project.hasChanged(inGit.path, commit, base);
  }
  return hasChanged ? [base] : commits;
}
