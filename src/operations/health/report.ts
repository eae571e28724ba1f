import { attempt, VantError } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import type { Repository } from '../../git/repository.js';
import type { Brain } from '../../home/brain.js';
import type { Context } from '../../home/context.js';
import { type View, viewsOf } from '../../home/view.js';
import { checkBrain, type RatedFinding } from '../../model/check/check-brain.js';
import { findingOf } from '../../model/check/check-file.js';
import {
  ALLOWED_SECRETS_PATH,
  isHidden,
  isItem,
  LEDGER_PATH,
  type Scope,
  SUCCESSION_PATH,
} from '../../model/document/file-names.js';
import type { Committed } from '../../pipeline/workspace.js';
import { trustIn } from '../session/trust.js';

export interface Report {
  /** False if any finding is an error. */
  ok: boolean;
  findings: (RatedFinding & { scope: Scope })[];
  commits: Committed[];
}

/** Every file of each scope that the call may read. */
export const wholeViews = (brain: Brain, type?: Scope): Promise<View[]> => viewsOf(brain, (paths) => paths, type);

export async function reportOn({ progress }: Context, views: View[], commits: Committed[]): Promise<Report> {
  const findings = (await Promise.all(views.map((view) => findingsIn(view, progress)))).flat();
  return { ok: findings.every(({ severity }) => severity !== 'error'), findings, commits };
}

async function findingsIn(view: View, progress?: Progress): Promise<Report['findings']> {
  const files = new Map(view.snapshot.files);
  for (const [path, content] of files) {
    if (!(await matters(view.repository, path, content instanceof VantError))) files.delete(path);
  }
  const ledger = attempt(() => view.ledger);
  const findings = checkBrain(files, ledger instanceof VantError ? undefined : ledger, view.scope, progress);
  // A ledger that was deleted, or a level of trust that is none, shows in no file's form.
  const trust = view.scope === 'public' && attempt(() => trustIn(view));
  for (const [path, fault] of Object.entries({ [LEDGER_PATH]: ledger, [SUCCESSION_PATH]: trust })) {
    if (!(fault instanceof VantError)) continue;
    const reported = findings.some(({ file, code }) => file === path && code === fault.code);
    if (!reported) findings.unshift({ ...findingOf(path, fault), severity: 'error' });
  }
  return findings.map((finding) => ({ ...finding, scope: view.scope }));
}

/** A file matters if Vant reads it or git would commit it. An editor's lock, a hidden link, is neither. */
async function matters(repository: Repository, path: string, unreadable: boolean): Promise<boolean> {
  if (isItem(path) || path === LEDGER_PATH || path === ALLOWED_SECRETS_PATH) return true;
  if (unreadable && isHidden(path)) return false;
  const { ignores } = await import('../../git/store/ignored.js');
  return !(await ignores(repository, path));
}
