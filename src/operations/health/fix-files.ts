import { attempt, VantError } from '../../base/errors.js';
import { someFiles } from '../../base/text.js';
import type { Edit } from '../../git/write/draft.js';
import type { Brain } from '../../home/brain.js';
import { ALL_ITEMS } from '../../home/view.js';
import { fixBrain } from '../../model/check/fix-brain.js';
import { findSecrets, parseAllowed } from '../../model/check/secrets.js';
import { ALLOWED_SECRETS_PATH, isHidden, LEDGER_PATH, type Scope } from '../../model/document/file-names.js';
import { LF } from '../../model/document/lines.js';
import { marksOfFile, printLedger } from '../../model/ledger/ledger.js';
import type { Committed, Workspace } from '../../pipeline/workspace.js';
import { write } from '../../pipeline/write.js';

interface Repairs {
  fix?: boolean;
  allow?: string;
  type?: Scope;
}

const ALLOW_LIST_HEADER = '# Fingerprints of texts that look like secrets, and are not.\n';

/** The writing half of `vant check`. Each repair is a commit of its own, in each scope that needs it. */
export async function fixFiles(brain: Brain, { fix, allow, type }: Repairs): Promise<Committed[]> {
  const commits: Committed[] = [];
  for (const scope of type ? [type] : brain.context.grant.write) {
    const allowIn = async (workspace: Workspace, fingerprint: string) =>
      type || scope === 'private' || (await holdsSecret(workspace, fingerprint))
        ? allowSecret(workspace, fingerprint)
        : [];
    if (allow) commits.push(...(await write(brain, scope, (workspace) => allowIn(workspace, allow))));
    if (fix) commits.push(...(await write(brain, scope, mend)));
  }
  return commits;
}

/** A short password can be guessed from its fingerprint, so the team gets one unasked only if it would get the text. */
async function holdsSecret(workspace: Workspace, fingerprint: string): Promise<boolean> {
  for (const [path, content] of (await workspace.view((paths) => paths)).snapshot.files) {
    const secrets = content instanceof VantError ? [] : findSecrets(content.toString('latin1'));
    if (!secrets.some((secret) => secret.fingerprint === fingerprint)) continue;
    const isShared = isHidden(path) ? await workspace.draft.committed(path) : !(await workspace.isIgnored(path));
    if (isShared) return true;
  }
  return false;
}

async function allowSecret(workspace: Workspace, fingerprint: string): Promise<Committed[]> {
  const old = (await workspace.view(() => [ALLOWED_SECRETS_PATH])).bytes(ALLOWED_SECRETS_PATH);
  if (parseAllowed(old).has(fingerprint)) return [];
  const kept = old ?? Buffer.from(ALLOW_LIST_HEADER);
  const added = Buffer.from(`${kept.length === 0 || kept.at(-1) === LF ? '' : '\n'}${fingerprint}\n`);
  const files = new Map([[ALLOWED_SECRETS_PATH, Buffer.concat([kept, added])]]);
  return save(workspace, files, `allow ${fingerprint}: it is no secret`);
}

async function mend(workspace: Workspace): Promise<Committed[]> {
  const edits = await workspace.draft.edits((await workspace.view(ALL_ITEMS)).snapshot.files.keys());
  // A hand edit that holds a secret cannot be committed. Its file waits, and the others are mended.
  const secrets = await workspace.secretsOf(edits);
  const waiting = new Set(secrets.map(({ file }) => file));
  for (const { path } of edits) if (path !== LEDGER_PATH && (await workspace.isIgnored(path))) waiting.add(path);
  const free = edits.filter(({ path }) => !waiting.has(path));
  const arrived = await commitArrivals(workspace, free);
  const view = await workspace.view(ALL_ITEMS);
  const read = attempt(() => view.ledger);
  // With no ledger to go by, no stamp has a right answer.
  const old = read instanceof VantError || waiting.has(LEDGER_PATH) ? undefined : read;
  const { files, ledger } = fixBrain(view.snapshot.files, old, waiting, workspace.brain.context.progress);
  if (ledger && ledger !== old) files.set(LEDGER_PATH, printLedger(ledger));
  return [...arrived, ...(await save(workspace, files, `fix ${someFiles([...files.keys()])}`))];
}

/** Commits the files that have come with marks of their own, before their stamps can be taken for strays. */
async function commitArrivals(workspace: Workspace, edits: Edit[]): Promise<Committed[]> {
  const brought = await workspace.marksBroughtBy(edits);
  if (!brought) return [];
  // The old name of a renamed file goes in the same commit, so that history shows a rename.
  const gone = (await workspace.draft.edits()).filter(({ path, content }) =>
    content ? false : brought.marks.some(({ id }) => marksOfFile(brought.ledger, path).some((old) => old.id === id)),
  );
  await workspace.commitEdits([...gone, ...edits.filter(({ path }) => brought.paths.includes(path))]);
  return [{ scope: workspace.scope, commit: workspace.draft.tip as string, files: [...brought.paths, LEDGER_PATH] }];
}

async function save(workspace: Workspace, files: Map<string, Buffer>, subject: string): Promise<Committed[]> {
  const commit = await workspace.save(files, { kind: 'fix', subject, events: [] });
  return commit ? [{ scope: workspace.scope, commit, files: [...files.keys()] }] : [];
}
