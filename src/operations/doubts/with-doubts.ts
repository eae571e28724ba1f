import { groupBy } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { projectCheckoutOf } from '../../home/project.js';
import { NO_FILES, viewsOf } from '../../home/view.js';
import type { Doubted } from '../../model/doubts/doubt.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import { similarDoubts } from '../similar/similar-doubts.js';
import type { Evidence } from './findings.js';
import { scanSoon } from './scan-soon.js';

/** By the id of an entry. */
type Found = Map<string, Omit<Evidence, 'files'>[]>;

interface Patience {
  /** Work out all that is not ready, however long that takes. */
  wait?: boolean;
  /** Wait a moment where the entries have never been held against the code, as in a new clone. */
  waitIfUnscanned?: boolean;
}

/** The entries, each with its `doubts` if it has any. By default it uses only what is ready. */
export async function withDoubts<Entry extends ShownEntry>(
  brain: Brain,
  entries: Entry[],
  { wait = false, waitIfUnscanned = false }: Patience = {},
): Promise<Doubted<Entry>[]> {
  // Doubts are about today, so a look into the past has none.
  const active = brain.past ? [] : entries.filter(({ status }) => status === 'active');
  if (active.length === 0) return entries;
  const fromCode = await codeEvidence(brain, active, { wait, waitIfUnscanned });
  const similar = await similarDoubts(brain, active, { wait });
  if (fromCode.size + similar.size === 0) return entries;

  const { unsettled } = await import('./unsettled.js');
  const ledgers = (await viewsOf(brain, NO_FILES)).map(({ ledger }) => ledger);
  return entries.map((entry) => {
    const alike = (similar.get(entry.id) ?? []).map((doubt) => ({ doubt }));
    const doubts = unsettled(ledgers, entry.entry, [...(fromCode.get(entry.id) ?? []), ...alike]);
    return doubts.length > 0 ? { ...entry, doubts } : entry;
  });
}

async function codeEvidence(brain: Brain, entries: ShownEntry[], { wait, waitIfUnscanned }: Patience): Promise<Found> {
  const own = entries.filter(({ source }) => source !== 'personal');
  const checkout = own.length > 0 && projectCheckoutOf(brain.context);
  if (!checkout) return new Map();
  if (wait) return (await import('./scan.js')).scannedEvidence(brain, own);

  const [{ findingsFor }, { readyEvidence }] = await Promise.all([
    import('./stored-findings.js'),
    import('./ready-evidence.js'),
  ]);
  const found: Found = new Map();
  const unscanned: ShownEntry[] = [];
  let isBehind = false;
  for (const [scope, some] of groupBy(own, ({ source }) => source)) {
    const findings = findingsFor(brain.repositories[scope], checkout.root);
    const ready = findings && (await readyEvidence(brain, checkout, findings, some));
    for (const [id, evidence] of ready?.evidence ?? []) found.set(id, evidence);
    isBehind ||= ready?.isBehind ?? true;
    // A scan that found no names may have been made before the team's entries arrived.
    if (!findings || (findings.fileCount === 0 && ready?.isBehind))
      unscanned.push(...some.filter(({ id }) => !findings?.mentionsOf(id)));
  }
  if (
    waitIfUnscanned &&
    unscanned.length > 0 &&
    (await (await import('./first-scan.js')).waitForFirstScan(brain, unscanned))
  ) {
    return codeEvidence(brain, entries, {});
  }
  if (isBehind) await scanSoon(brain);
  return found;
}
