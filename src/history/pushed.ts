import { attempt, VantError } from '../base/errors.js';
import { Ancestry } from '../git/history/ancestry.js';
import { TRACKING } from '../git/remote/origin.js';
import { listRefs } from '../git/store/refs.js';
import type { Brain } from '../home/brain.js';
import { withKey } from '../model/document/document.js';
import { fileKey } from '../model/document/file-names.js';
import { keyOf } from '../model/document/key.js';
import { parseDocument } from '../model/document/parse.js';
import { TOPICS } from './topics.js';
import { trailOf } from './trail.js';

// What has left this machine, as far as the last sync or fetch has shown.

function remoteTips({ context, repositories: { public: repository } }: Brain): string[] {
  const branches = listRefs(context.fs, repository.gitdir, TRACKING).filter((name) => name !== 'HEAD');
  return branches.flatMap((branch) => repository.ref(TRACKING + branch) ?? []);
}

/** Whether the remote has one of these commits of the public branch. */
export async function isAnyPushed(brain: Brain, commits: string[]): Promise<boolean> {
  const repository = brain.repositories.public;
  const [tips, tip] = [remoteTips(brain), repository.tipOf(brain.context.branch)];
  if (!tip || tips.length === 0 || commits.length === 0) return false;
  const ancestry = await Ancestry.of(repository);
  const unpushed = new Set(await ancestry.between(tips, tip));
  // A wrong clock can put a pushed commit on that list, so those on it are checked one by one.
  if (commits.some((commit) => !unpushed.has(commit))) return true;
  for (const commit of new Set(commits)) if (await ancestry.holds(tips, commit)) return true;
  return false;
}

/** Whether the remote has, in its files or its history, one of these texts of a public file. */
export async function wasPushed(brain: Brain, file: string, texts: string[]): Promise<boolean> {
  const tips = remoteTips(brain);
  if (tips.length === 0) return false;
  const isFile = (paths: readonly string[]) => paths.filter((path) => fileKey(path) === fileKey(file));
  for (const tip of tips) {
    const [[path, bytes] = []] = (await brain.repositories.public.readCommit(tip, isFile)).files;
    const document = path && bytes instanceof Buffer && attempt(() => parseDocument(path, bytes));
    if (!document || document instanceof VantError) continue;
    if (texts.some((text) => withKey(document, keyOf(text)).length > 0)) return true;
  }
  const commits: string[] = [];
  for (const text of texts) commits.push(...(await commitsAbout(brain, file, keyOf(text))));
  return isAnyPushed(brain, commits);
}

/** The public commits that touched this text, in this file or in one that it was moved from. */
async function commitsAbout(brain: Brain, path: string, key: string): Promise<string[]> {
  const files = new Set([fileKey(path)]);
  const commits: string[] = [];
  for (const file of files) {
    for await (const { oid, detail } of trailOf(brain, 'public').topic(TOPICS.entry(file, key))) {
      commits.push(oid);
      if (detail.event?.from) files.add(fileKey(detail.event.from));
    }
  }
  return commits;
}
