import { type Check, sawItGone } from '../../model/doubts/checks.js';
import type { Doubt } from '../../model/doubts/doubt.js';
import type { Past } from '../../model/doubts/past.js';
import { type IsAncestor, isLaterWork, wasElsewhere, wentAfter } from '../../model/doubts/sighting.js';
import type { Evidence, Mention } from './findings.js';
import type { WorkTree } from './work-tree.js';

export const mayBeMereWord = (one: Mention, { defined }: Past): boolean =>
  one.kind === 'identifier' && one.plain === true && !defined;

/** What the past of a name that the checkout lacks says against an entry. `checks` are those of this name and entry. */
export async function weigh(
  one: Mention,
  past: Past,
  checks: Check[],
  tree: WorkTree,
  isAncestor: IsAncestor,
): Promise<Evidence | undefined> {
  const { went, came, ended, files = [] } = past;
  const { name, learned } = one;
  if (!went || mayBeMereWord(one, past)) return undefined;
  if (learned?.lacked) {
    // Its author knew that it was missing. So it counts only if it came after that.
    const wasOnItsWay = one.kind === 'path' && (await wasElsewhere(learned, came, isAncestor));
    if (!wasOnItsWay && !(await isLaterWork(learned, came, isAncestor))) return undefined;
  }
  if (learned && !(await wentAfter(learned, went, isAncestor))) return undefined;

  const doubt: Doubt =
    past.now !== undefined && tree.stat(past.now)
      ? { kind: 'renamed', name, now: name.endsWith('/') ? `${past.now}/` : past.now, commit: went.commit }
      : { kind: 'gone', name, commit: (ended ?? went).commit };
  const outdates: string[] = [];
  for (const check of checks) {
    const isDeletedSince = doubt.kind === 'gone' && ended && !sawItGone(check, name);
    if (isDeletedSince || (await isLaterWork(check, came, isAncestor))) outdates.push(check.key);
  }
  return { doubt, files, formerly: one.formerly, ...(outdates.length > 0 && { outdates }) };
}
