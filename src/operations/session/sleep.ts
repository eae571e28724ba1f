import { count, shorten } from '../../base/text.js';
import { isWriteRefused } from '../../git/lock/lock.js';
import { subjectOf } from '../../git/store/objects.js';
import { committerOf } from '../../git/write/committer.js';
import type { Brain } from '../../home/brain.js';
import { surveysOf } from '../../home/index/survey.js';
import { projectCheckoutOf, projectFolderOf } from '../../home/project.js';
import { describeFinding, type Finding } from '../../model/check/check-file.js';
import { dateOf } from '../../model/document/entry.js';
import type { Scope } from '../../model/document/file-names.js';
import { HANDOVER_PATH } from '../../model/document/file-names.js';
import { dropOldNotes, handoverText, noteByVant } from '../../model/edit/handover.js';
import { cleanText, datedEntry } from '../../model/edit/insert.js';
import { authorName, readTrailers } from '../../model/history/commit-message.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional } from '../../pipeline/fields.js';
import { write } from '../../pipeline/write.js';
import { scanSoon } from '../doubts/scan-soon.js';
import { writeEntries } from '../entries/pending-change.js';
import { describeCommitId, eventsFor } from '../entries/results.js';

export interface Slept {
  /** The hand edits that were committed, and those that failed the check. */
  committed: { scope: Scope; path: string }[];
  skipped: (Finding & { scope: Scope })[];
  note: string | null;
  commit: string | null;
}

export default defineOperation({
  summary: 'Commit outstanding edits, and leave a private hand-over for the next session',
  input: {
    note: optional(field.text('where you got to, and what comes next; by default, what you changed')),
    unlessIdle: field.flag('leave no hand-over if there is no note, and nothing has changed since the last one'),
  },
  access: { write: 'private', personal: true },
  autoSync: 'send-last',
  run: ({ brain }, { note, unlessIdle }) => sleep(brain, note, unlessIdle),
  describe: ({ committed, note, commit }) => [
    ...(committed.length > 0 ? [`committed hand edits in ${count(committed.length, 'file')}`] : []),
    note === null
      ? 'left no hand-over'
      : `left a hand-over (private)${describeCommitId(commit)}: ${shorten(note, 200)}`,
  ],
});

async function sleep(brain: Brain, given: string | undefined, unlessIdle: boolean | undefined): Promise<Slept> {
  const { context } = brain;
  const note = given ? cleanText(given) : ((await recentWork(brain)) ?? (unlessIdle ? null : noteByVant(0, [])));

  // The note goes first: it is lost if this fails, and the edits are not.
  const commit = note === null ? null : await leaveNote(brain, note);
  const slept: Slept = { committed: [], skipped: [], note, commit };
  for (const scope of context.grant.write) {
    const { halfDone, exists, branch } = brain.repositories[scope].state();
    if (halfDone || (exists && !branch)) {
      context.notify(`the ${scope} scope is in the middle of a git command, so its edits stay uncommitted`);
      continue;
    }
    // Edits in the folder belong to the branch that is checked out.
    const saving = write(brain, scope, (workspace) => workspace.saveHandEdits(), { branch: undefined });
    const { committed, skipped } = await saving.catch((error) => {
      // A sandbox may allow writes to the project's home, and none to the user's folder.
      if (scope === 'personal' && isWriteRefused(error)) return { committed: [], skipped: [] };
      throw error;
    });
    slept.committed.push(...committed.map((path) => ({ scope, path })));
    slept.skipped.push(...skipped.map((finding) => ({ ...finding, scope })));
    for (const finding of skipped) context.notify(`left uncommitted (${scope}): ${describeFinding(finding)}`);
  }
  await scanSoon(brain);
  // The note is saved by now, so a failure here must not make the call look refused.
  await prepareNextWake(brain).catch(() => {});
  return slept;
}

/** A smaller brain is read faster than a process starts. */
const LARGE_BRAIN_BYTES = 150_000;

/** Has another process store the search index and the briefing of a large brain, so that the next session need not wait. */
async function prepareNextWake(brain: Brain): Promise<void> {
  const size = (await surveysOf(brain)).reduce((bytes, { items }) => bytes + items.size, 0);
  if (size <= LARGE_BRAIN_BYTES) return;
  (await import('../../pipeline/background-jobs.js')).inBackground(brain, 'index-in-background');
}

function leaveNote(brain: Brain, note: string): Promise<string | null> {
  const { now, agent } = brain.context;
  return writeEntries(brain, 'private', async (change) => {
    await change.workspace.refuseSecrets({ 'the note': note });
    const block = datedEntry(
      HANDOVER_PATH,
      handoverText(now, agent, projectFolderOf(brain.context), note),
      dateOf(now),
    );
    const added = change.insert(await change.open(HANDOVER_PATH, []), block, {});
    change.setDocument(dropOldNotes(added.page.document), { stampsAreRight: true });
    change.events.push(...eventsFor('added', added).slice(0, 1));
    return change.commit({ kind: 'sleep', subject: `sleep: ${note}` });
  });
}

/** How far back to look. The history index is not used, since building it could outlast a host's hook. */
const RECENT = { commits: 60, milliseconds: 12 * 3_600_000 };

/** What the agent has committed since it last slept, in a line. */
async function recentWork({ context, repositories }: Brain): Promise<string | undefined> {
  const own: { at: string; kind: string; subject: string }[] = [];
  // The note is the project's, so it says nothing of personal memory.
  for (const scope of context.grant.read.filter((one) => one !== 'personal')) {
    const repository = repositories[scope];
    const objects = await repository.objects();
    // A teammate's agent may have the same name.
    const { email } = committerOf(repository, context.env, projectCheckoutOf(context));
    let oid = repository.tipOf(context.branch);
    for (let seen = 0; oid && seen < RECENT.commits; seen++) {
      const commit = await objects.commit(oid).catch(() => undefined);
      if (!commit || commit.committer.timestamp * 1000 < context.now - RECENT.milliseconds) break;
      const change = readTrailers(commit.message);
      if (change && commit.author.name === authorName(context.agent) && commit.committer.email === email)
        own.push({ ...change, subject: subjectOf(commit) });
      oid = commit.parent[0];
    }
  }
  own.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const lastSleep = own.findIndex(({ kind }) => kind === 'sleep');
  const since = (lastSleep < 0 ? own : own.slice(0, lastSleep)).filter(({ kind }) => kind !== 'start');
  // The entries' texts are left out, since one may be retired by the time that the note is read.
  const what = [...new Set(since.map(({ subject }) => subject.replace(/:.*/s, '')))].slice(0, 6);
  return since.length > 0 ? noteByVant(since.length, what) : undefined;
}
