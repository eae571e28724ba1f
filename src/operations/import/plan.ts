import { VantError } from '../../base/errors.js';
import { remember } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { documentIn, sideIn } from '../../home/documents.js';
import { allPages, sidesNamed } from '../../home/pages.js';
import type { View } from '../../home/view.js';
import { checkFile, describeFinding } from '../../model/check/check-file.js';
import { redact } from '../../model/check/secrets.js';
import type { Document } from '../../model/document/document.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { findPath, fold, LEDGER_PATH, type Scope } from '../../model/document/file-names.js';
import { successorOf } from '../../model/import/dropped.js';
import { KnownFacts } from '../../model/import/known-facts.js';
import { ORIGINS_PATH, type Origins, parseOrigins, printOrigins } from '../../model/import/origins.js';
import { type Judge, sourcePage, takeFile } from '../../model/import/take-file.js';
import { type Ledger, printLedger } from '../../model/ledger/ledger.js';
import { applyMark, type StatusChange } from '../../model/ledger/marking.js';
import { restamp } from '../../model/ledger/stamp.js';
import { pagesOf } from '../../model/page/judge.js';
import { entryAt, type Page } from '../../model/page/page.js';
import { type ShownEntry, showEntry } from '../../model/page/shown-entry.js';
import type { StaleEntry } from '../doubts/stale-entries.js';
import { followSource } from './follow-source.js';
import type { Incoming, Sources } from './sources.js';

export interface Imported {
  scope: Scope;
  /** In a public import, `text` is what the file gains. */
  files: { source: string; path: string; action: 'added' | 'extended' | 'unchanged'; text?: string }[];
  skipped: { source: string; reason: string }[];
  /** Parts of a source that did not come, such as a fact that is retired here. */
  leftOut: { source: string; entry: string; reason: string }[];
  /** Entries that came with the mark that their source had on them. */
  cameRetired: ShownEntry[];
  /** Entries of an earlier import that were deprecated, since git shows that their source dropped them. */
  retired: ShownEntry[];
  /** Entries that their source has dropped or retired, and that stay active. */
  stale: ShownEntry[];
  /** Entries of these files that name something that has left the code. */
  outOfDate: StaleEntry[];
  commit: string | null;
}

/** The scope that is imported into. */
export interface Target {
  view: View;
  /** The other scope, if the call may read it. */
  others: View[];
  branch: string;
  isIgnored(path: string): Promise<boolean>;
}

/** Works out an import in memory. */
export class Plan {
  readonly outcome: Imported;
  readonly changes: StatusChange[] = [];
  /** By path: the files that the sources go into, as they are to be. */
  readonly pages = new Map<string, Page>();
  private readonly documents = new Map<string, Document>();
  /** Sources whose names differ only in letter case go into one file. */
  private readonly newPaths = new Map<string, string>();
  private readonly known: KnownFacts;
  private readonly origins: Origins;
  private ledger: Ledger;

  constructor(
    private readonly brain: Brain,
    private readonly target: Target,
  ) {
    const { view, others } = target;
    const views = view.scope === 'public' ? [view, ...others] : [...others, view];
    this.outcome = {
      scope: view.scope,
      files: [],
      skipped: [],
      leftOut: [],
      cameRetired: [],
      retired: [],
      stale: [],
      outOfDate: [],
      commit: null,
    };
    this.known = new KnownFacts(allPages(brain, views), views, brain.context.now);
    this.origins = parseOrigins(view.bytes(ORIGINS_PATH));
    this.ledger = view.ledger;
  }

  /** Gives the files to write. A source that cannot be taken stops no other. Where it is the only one, it is an error. */
  async takeAll(sources: Sources): Promise<Map<string, Buffer>> {
    const originsBefore = printOrigins(this.origins);
    for (const [done, [source, file]] of [...sources].entries()) {
      try {
        if (file instanceof VantError) throw file;
        this.brain.context.progress?.(
          `importing ${source}, file ${done + 1} of ${sources.size}`,
          file.document.bytes.length,
        );
        await this.take(source, file);
      } catch (fault) {
        if (!(fault instanceof VantError) || sources.size === 1) throw fault;
        this.outcome.skipped.push({ source, reason: fault.message });
      }
    }
    const files = new Map([...this.documents].map(([path, { bytes }]) => [path, bytes]));
    if (this.ledger !== this.target.view.ledger) files.set(LEDGER_PATH, printLedger(this.ledger));
    const origins = printOrigins(this.origins);
    if (!origins.equals(originsBefore) && !(await this.target.isIgnored(ORIGINS_PATH)))
      files.set(ORIGINS_PATH, origins);
    return files;
  }

  private async take(source: string, file: Incoming): Promise<void> {
    const { view } = this.target;
    const { now } = this.brain.context;
    const path = findPath(view.paths, file.path) ?? remember(this.newPaths, fold(file.path), () => file.path);
    await this.assertTakes(source, path, file.document.bytes);
    const old = this.documents.get(path) ?? documentIn(view, path);
    const judge = this.judgeOf(path);
    const before = { ...judge(old ?? sideIn(view, undefined, path).document, this.ledger), exists: !!old };
    const taken = takeFile(
      before,
      sourcePage(file.document, file.ledger, now),
      { known: this.known, imported: this.origins },
      judge,
      now,
    );
    const { key, origin, dropped, missing } = await followSource(file, taken, this.origins, this.known);
    const { page, changes } = this.deprecate(taken.page, dropped, taken.added, judge);

    const isChanged = !old || page.document !== old || page.ledger !== this.ledger;
    const after = isChanged ? judge(restamp(page.document, page.ledger), page.ledger) : page;
    if (old && isChanged) await this.assertTakes(source, path, after.document.bytes, old.bytes);
    if (isChanged) this.documents.set(path, after.document);
    this.pages.set(path, after);
    this.ledger = page.ledger;
    this.origins.set(key, origin);
    this.changes.push(...changes);

    const { outcome } = this;
    const show = (indexes: number[]) => indexes.map((index) => showEntry({ page: after, index }));
    const isWhole = (index: number) => !isLineOfParagraph(entryAt(after, index)) || after.own.has(index);
    const action = !old ? 'added' : taken.page.document === old ? 'unchanged' : 'extended';
    const isShown = view.scope === 'public' && action !== 'unchanged';
    outcome.files.push({ source, path, action, ...(isShown && { text: linesGained(old, after.document) }) });
    if (file.passedOver) outcome.skipped.push({ source, reason: file.passedOver });
    outcome.leftOut = outcome.leftOut.concat(taken.leftOut.map((part) => ({ source, ...part })));
    outcome.cameRetired = outcome.cameRetired.concat(
      show(taken.added.filter((at) => after.retired.has(at) && isWhole(at))),
    );
    outcome.retired = outcome.retired.concat(show(dropped));
    outcome.stale = outcome.stale.concat(show([...missing, ...taken.disputed.filter(isWhole)]));
  }

  /** Refuses here, for one source, what would otherwise stop the whole commit. */
  private async assertTakes(source: string, path: string, bytes: Buffer, old?: Buffer): Promise<void> {
    const { view, isIgnored } = this.target;
    if (await isIgnored(path)) {
      throw new VantError('FILE_IGNORED', `git ignores ${path} in the ${view.scope} scope`, {
        hint: "rename the file, or take it out of the brain's .gitignore",
      });
    }
    const findings = checkFile(path, old ?? view.bytes(path), bytes, view.allowed, view.scope);
    const fault = findings.find(({ code }) => code !== 'FRONTMATTER_INVALID');
    if (fault) throw new VantError(fault.code, describeFinding({ ...fault, file: source }), fault);
  }

  private judgeOf(path: string): Judge {
    const { view, others } = this.target;
    const namesakes = sidesNamed(others, path);
    return (document, ledger) => {
      const own = { scope: view.scope, document, ledger, exists: true };
      const sides = view.scope === 'public' ? [own, ...namesakes] : [...namesakes, own];
      return pagesOf(sides, this.brain.context.now)[sides.indexOf(own)] as Page;
    };
  }

  /** What an entry holds is covered by its mark, and gets none of its own. */
  private deprecate(start: Page, dropped: number[], added: number[], judge: Judge) {
    const { agent, now } = this.brain.context;
    const signature = {
      agent,
      now,
      branch: this.target.branch,
      reason: 'dropped from the file that it was imported from',
    };
    const changes: StatusChange[] = [];
    let page = start;
    for (const index of dropped) {
      if (page.retired.has(index)) continue;
      const successor = page.document.entries[successorOf(page, index, dropped, added) ?? -1];
      const texts = { entry: redact(entryAt(page, index).text), superseded_by: successor && redact(successor.text) };
      const change = applyMark(page, { page, index }, { ...signature, ...texts, status: 'deprecated' });
      changes.push(change);
      page = judge(page.document, change.ledger);
    }
    return { page, changes };
  }
}

/** The lines of `after` that `before` did not have, counting repeats. */
function linesGained(before: Document | undefined, after: Document): string {
  const linesOf = (document?: Document) => document?.bytes.toString().split(/\r\n?|\n/) ?? [];
  const counts = new Map<string, number>();
  for (const line of linesOf(before)) counts.set(line, (counts.get(line) ?? 0) + 1);
  const isNew = (line: string) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) as number) < 0;
  return linesOf(after)
    .filter((line) => line.trim() !== '' && isNew(line))
    .join('\n');
}
