import { excerpt, redact } from '../check/secrets.js';
import type { Document } from '../document/document.js';
import { dateOf, isLineOfParagraph } from '../document/entry.js';
import { linesOf } from '../document/lines.js';
import { withHeld } from '../document/outline.js';
import { parseDocument } from '../document/parse.js';
import { EMPTY_LEDGER, type Ledger, type Mark } from '../ledger/ledger.js';
import { tieTo } from '../ledger/marking.js';
import { restamp } from '../ledger/stamp.js';
import { marksShownBy } from '../ledger/stamped-marks.js';
import { ownYaml } from '../markdown/frontmatter.js';
import { idOfEntry } from '../match/entry-id.js';
import { withId } from '../match/id-spelling.js';
import { pagesOf } from '../page/judge.js';
import { entryAt, type Page, type Verdict } from '../page/page.js';
import { activeContent } from '../page/render.js';
import { describeEntry, showEntry } from '../page/shown-entry.js';
import { appendMissing } from './append-missing.js';
import type { KnownFacts } from './known-facts.js';
import type { Origins } from './origins.js';
import { hashOfEntry } from './origins.js';
import { isOnlyFrame, type Pairs, pairEntries } from './pairing.js';

/** How the brain's file would stand with these contents and this ledger. */
export type Judge = (document: Document, ledger: Ledger) => Page;

export interface Taken {
  /** The brain's file afterwards, with the new ledger. Its stamps are not yet written. */
  page: Page;
  /** The entries of `page` that are new. */
  added: number[];
  /** The entries of `page` that the source has retired, and that were here before and stay active. */
  disputed: number[];
  leftOut: { entry: string; reason: string }[];
}

/** A source as its own home serves it: by its ledger if it has one, and otherwise by the marks that it shows. */
export function sourcePage(document: Document, ledger: Ledger | undefined, now: number): Page {
  const resolutions = ledger?.resolutions ?? marksShownBy(document).map(({ mark }) => mark);
  const side = { scope: 'private', document, ledger: ledger ?? { resolutions, deltas: [] }, exists: true } as const;
  return pagesOf([side], now)[0] as Page;
}

/** What the brain knows beyond the one file. */
export interface Memory {
  known: KnownFacts;
  /** What earlier imports brought. */
  imported: Origins;
}

/** Brings one source into the brain's file `before`, which need not exist. */
export function takeFile(before: Page, source: Page, { known, imported }: Memory, judge: Judge, now: number): Taken {
  const { path } = before.document;
  const { ledger } = before;
  const unstamped = restamp(source.document, EMPTY_LEDGER);
  // What has been worked out about a document is remembered with the object, so it is copied only if it must be.
  const document = unstamped.path === path ? unstamped : { ...unstamped, path };
  const had = pairEntries(document, before.document);
  const reasons = reasonsToLeaveOut(judge(document, ledger), source, before, had, { known, imported });
  // Only the keys matter to what renders the rest.
  const kept = { document, retired: new Map([...reasons.keys()].map((index) => [index, {} as Verdict])) };
  const grown = before.exists
    ? appendMissing(before, kept, { date: dateOf(now), judge: (next) => judge(next, ledger) })
    : judge(reasons.size > 0 ? parseDocument(path, Buffer.from(activeContent(kept))) : document, ledger);

  const origins = new Map<number, number>();
  for (const [index, twins] of pairEntries(document, grown.document)) {
    const free = had.has(index) || reasons.has(index) ? undefined : twins.find((twin) => !origins.has(twin));
    if (free !== undefined) origins.set(free, index);
  }
  const marks = marksFor(grown, source, origins);
  const page =
    marks.length > 0 ? judge(grown.document, { ...ledger, resolutions: [...ledger.resolutions, ...marks] }) : grown;

  const isListed = (index: number) =>
    !(had.has(index) && source.retired.has(index)) &&
    !(isLineOfParagraph(entryAt(source, index)) && reasons.has(entryAt(source, index).parent));
  const leftOut = [...reasons]
    .filter(([index]) => isListed(index))
    .map(([index, reason]) => ({ entry: entryAt(source, index).text, reason }));
  const [yaml, ownKeys] = [document, restamp(page.document, EMPTY_LEDGER)].map(({ bytes }) =>
    ownYaml(linesOf(bytes)).trim(),
  );
  if (yaml && yaml !== ownKeys) leftOut.push({ entry: yaml, reason: 'the file keeps the frontmatter that it had' });

  const disputed = [...pairEntries(document, page.document)]
    .filter(([index]) => source.retired.has(index) && had.has(index) && !isOnlyFrame(document, index))
    .flatMap(([, twins]) => (twins.some((twin) => page.retired.has(twin)) ? [] : twins));
  return { page, added: [...origins.keys()], disputed, leftOut };
}

/** By index. `judged` is the source as it would stand in the place of the brain's file. */
function reasonsToLeaveOut(judged: Page, source: Page, before: Page, had: Pairs, { known, imported }: Memory) {
  const { document } = judged;
  const reasons = new Map<number, string>();
  const retiredBy = (verdict: Verdict | undefined) =>
    verdict && !verdict.declared
      ? `it was ${verdict.mark.status} here: ${excerpt(verdict.mark.reason ?? 'no reason was given')}`
      : undefined;
  // Someone has corrected, moved or removed such an entry since. Whoever deleted the whole file may want it anew.
  const cameBefore = (index: number) => {
    const hash = before.exists && hashOfEntry(document, index);
    return hash && [...imported.values()].some(({ entries }) => entries.has(hash));
  };
  const ownReason = (index: number) => {
    const twins = had.get(index)?.map((twin) => before.retired.get(twin));
    if (twins) {
      const reason = twins.every(Boolean) ? retiredBy(twins[0]) : undefined;
      return reason && withId(reason, idOfEntry(before, had.get(index)?.[0] as number));
    }
    const sourceMark = source.retired.get(index)?.mark;
    const hidden = sourceMark && known.hiddenByMarkOn(judged, index, sourceMark.status);
    if (hidden) return `the source has retired it, but it is active here as ${describeEntry(showEntry(hidden))}`;
    const verdict = judged.retired.get(index);
    return (
      (entryAt(judged, index).level || verdict?.mark.held === undefined ? retiredBy(verdict) : undefined) ??
      known.refusalOf(document, index)?.message ??
      (cameBefore(index) ? 'it was imported before, and has been changed or taken out here since' : undefined)
    );
  };
  document.entries.forEach(({ parent }, index) => {
    const isHeld = reasons.has(parent) && !entryAt(judged, parent).level;
    const reason = isHeld ? reasons.get(parent) : ownReason(index);
    if (reason) reasons.set(index, reason);
  });
  // A heading stays for as long as anything under it does, or that would fall into the section above.
  for (const index of [...reasons.keys()].reverse()) {
    if (withHeld(document, index).some((at) => !reasons.has(at))) reasons.delete(index);
  }
  return reasons;
}

/** A record for each new entry that the source has retired. `origins` gives each new entry's index in the source. */
function marksFor(page: Page, source: Page, origins: Map<number, number>): Mark[] {
  const marks: Mark[] = [];
  const ids = new Set(page.ledger.resolutions.map(({ id }) => id));
  const covered = new Set(page.retired.keys());
  const verdictOn = (index: number) => source.retired.get(origins.get(index) ?? -1);
  for (const [index, origin] of [...origins].sort(([a], [b]) => a - b)) {
    const verdict = verdictOn(index);
    const own = source.own.get(origin);
    if (!verdict || (covered.has(index) && (!own || page.own.has(index)))) continue;
    const { text, level } = entryAt(page, index);
    const inner = withHeld(page.document, index).filter((at) => at > index && verdictOn(at));
    const { status, reason, resolved_by, resolved_at, superseded_by, expiresAt, earlier } = verdict.mark;
    const facts = JSON.stringify({ status, reason, resolved_by, resolved_at, superseded_by, expiresAt, earlier });
    const held = level ? inner.map((at) => redact(entryAt(page, at).text)) : undefined;
    const record = JSON.parse(facts, (_, value) => (typeof value === 'string' ? redact(value) : value));
    const mark = tieTo({ file: page.name, entry: redact(text), ...record, held }, page, index, (id) => ids.has(id));
    ids.add(mark.id);
    marks.push(mark);
    for (const at of inner) covered.add(at);
  }
  return marks;
}
