import { once } from '../../base/memo.js';
import { withHeld } from '../../model/document/outline.js';
import { copyChecks, storedChecks } from '../../model/doubts/checks.js';
import { textOf } from '../../model/doubts/places.js';
import type { EntryPlace } from '../../model/page/page.js';
import type { PendingChange } from '../entries/pending-change.js';

/**
 * Checks go by an entry's text and scope. Where either changes, this keeps the doubts settled about each name that the entry
 * still has. The check of a similar entry is left behind, since that entry may be private.
 */
export async function carryChecks(
  change: PendingChange,
  from: EntryPlace,
  to: EntryPlace,
  formerly?: string[],
): Promise<void> {
  const { ledger } = from.page;
  if (Object.keys(storedChecks(ledger)).length === 0) return;
  const { namesAt } = await import('./mentions.js');
  const names = namesAt(to).map(({ name }) => name);
  change.setLedger(
    copyChecks({ ledger, text: textOf(from), formerly }, { ledger: change.ledger, text: textOf(to) }, names),
    [],
  );
}

/** The same for an entry that goes to another scope, with all that it holds. Its retired parts may stay behind. */
export async function carryHeldChecks(change: PendingChange, from: EntryPlace, to: EntryPlace): Promise<void> {
  if (Object.keys(storedChecks(from.page.ledger)).length === 0) return;
  const { brain } = change.workspace;
  const { mentionsAt } = await import('./mentions.js');
  const stories = once(async () => new (await import('../../history/story.js')).Stories(brain, [from.page.scope]));
  const within = ({ page, index }: EntryPlace) => withHeld(page.document, index).map((at) => ({ page, index: at }));
  const arrived = new Map(within(to).map((place) => [textOf(place), place]));
  for (const place of within(from)) {
    const copy = arrived.get(textOf(place));
    if (!copy) continue;
    // The other scope's history will not tell of its earlier wordings.
    const formerly = (await mentionsAt(brain, place, stories)).flatMap((one) => one.formerly ?? []);
    await carryChecks(change, place, copy, formerly);
  }
}
