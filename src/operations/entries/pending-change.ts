import { attempt, VantError } from '../../base/errors.js';
import type { Brain } from '../../home/brain.js';
import { documentIn } from '../../home/documents.js';
import { sidesNamed } from '../../home/pages.js';
import { ALL_ITEMS, NO_FILES, named, pathFor, type View } from '../../home/view.js';
import type { Document } from '../../model/document/document.js';
import { dateOf } from '../../model/document/entry.js';
import type { Scope } from '../../model/document/file-names.js';
import { newPath, publicFirst, takesEntries } from '../../model/document/file-names.js';
import type { Insertion } from '../../model/edit/insert.js';
import { insertBlock } from '../../model/edit/insert.js';
import type { EntryEvent } from '../../model/history/commit-message.js';
import type { Delta, Ledger, Mark } from '../../model/ledger/ledger.js';
import { NO_REASON } from '../../model/ledger/ledger.js';
import type { Signature, StatusChange } from '../../model/ledger/marking.js';
import { adoptMarks, restamp } from '../../model/ledger/stamp.js';
import { pagesOf } from '../../model/page/judge.js';
import type { EntryPlace, Page, Side } from '../../model/page/page.js';
import type { Note, Workspace } from '../../pipeline/workspace.js';
import { write } from '../../pipeline/write.js';

/** What a commit's message says of a change. Its events and deltas are added to this. */
export type ChangeNote = Pick<Note, 'kind' | 'subject' | 'body'>;

/** Changes to the entries and marks of one scope, gathered in memory to become one commit. */
export class PendingChange {
  readonly events: EntryEvent[] = [];
  private readonly deltas: Delta[] = [];
  /** By path: the files as they are to be. */
  private readonly documents = new Map<string, Document>();
  /** By path: the files of the same name in the other scopes. */
  private readonly namesakes = new Map<string, Side[]>();
  /** The files whose stamps may no longer agree with the ledger. */
  private readonly toRestamp = new Set<string>();
  ledger: Ledger;

  constructor(
    readonly workspace: Workspace,
    private readonly ledgerBefore: Ledger,
  ) {
    this.ledger = ledgerBefore;
  }

  /**
   * A file as it is under the lock, with the changes so far. `views` gives the other scopes, as they were read before.
   * Records that another program wrote for the file are given their ids.
   */
  async open(file: string, views: readonly View[]): Promise<Page> {
    const { scope } = this.workspace;
    const others = views.filter((view) => view.scope !== scope);
    const sides = sidesNamed([await this.workspace.view(named(file)), ...others], file);
    const { document: stored, exists } = sides.find((side) => side.scope === scope) as Side;
    const document = this.documents.get(stored.path) ?? stored;
    this.namesakes.set(
      stored.path,
      sides.filter((side) => side.scope !== scope),
    );
    const ledger = exists ? adoptMarks(document, this.ledger) : this.ledger;
    if (ledger !== this.ledger) this.setLedger(ledger, [document.path]);
    return { ...this.judge(document), exists: exists || document !== stored };
  }

  /** How a file that was opened would stand with these contents, in each scope. */
  pagesFor(document: Document): Page[] {
    const { scope, brain } = this.workspace;
    const own = { scope, document, ledger: this.ledger, exists: true };
    const others = this.namesakes.get(document.path) ?? [];
    return pagesOf(publicFirst([own, ...others]), brain.context.now);
  }

  readonly judge = (document: Document): Page =>
    this.pagesFor(document).find(({ scope }) => scope === this.workspace.scope) as Page;

  /** Stamping costs as much as there are marks, so a caller that knows that the stamps are right may skip it. */
  setDocument(document: Document, { stampsAreRight = false } = {}): void {
    this.documents.set(document.path, document);
    if (!stampsAreRight) this.toRestamp.add(document.path);
  }

  /** `files` are those whose marks differ in the new ledger. */
  setLedger(ledger: Ledger, files: Iterable<string>): void {
    this.ledger = ledger;
    for (const file of files) this.toRestamp.add(file);
  }

  /** Adds a block of markdown to a page that `open` gave. */
  insert(page: Page, block: string, how: Omit<Insertion, 'date' | 'judge'>): EntryPlace {
    assertTakesEntries(page);
    const date = dateOf(this.workspace.brain.context.now);
    const [next, index] = insertBlock(page, block, { ...how, date, judge: this.judge });
    // A new entry can have a record already, one that has expired. A new file can have those of an earlier one.
    this.setDocument(next.document, { stampsAreRight: page.exists && !next.own.has(index) });
    return { page: next, index };
  }

  async changeStatus(page: Page, { ledger, mark, former, delta, event }: StatusChange): Promise<void> {
    // An entry that was moved by hand has its stamp in a file that its record does not name.
    const hasLeft = former && former.file_note === undefined && page.loose.includes(former);
    const elsewhere = hasLeft ? await this.filesStampedBy([former]) : [];
    this.setLedger(ledger, [page.document.path, ...(former ? [former.file] : []), ...elsewhere]);
    this.events.push(event);
    this.deltas.push(delta);
    const status = event.type === 'reopened' ? 'active' : mark.status;
    this.workspace.announce('resolution:changed', {
      file: mark.file,
      entry: mark.entry,
      status,
      reason: event.reason ?? NO_REASON,
    });
  }

  async filesStampedBy(marks: readonly Mark[]): Promise<string[]> {
    const ids = new Set(marks.map(({ id }) => id));
    const idsIn = (bytes: Buffer) => bytes.toString('latin1').match(/[0-9a-f]{6}(?= -->)/g) ?? [];
    const hasStamp = (bytes: Buffer) => idsIn(bytes).some((id) => ids.has(id));
    const { files } = (await this.workspace.view(ALL_ITEMS)).snapshot;
    return [...files].flatMap(([path, content]) => (content instanceof Buffer && hasStamp(content) ? [path] : []));
  }

  /** Who changes a status here, and why. */
  signature(reason?: string): Signature {
    return signatureOf(this.workspace, reason);
  }

  /** Gives the commit, or `null` where nothing differs. */
  async commit(note: ChangeNote): Promise<string | null> {
    await this.updateStamps();
    const { events, deltas } = this;
    const ledger = this.ledger === this.ledgerBefore ? undefined : this.ledger;
    const told = { ...note, events, deltas: deltas.length > 0 ? deltas : undefined };
    return (await this.workspace.saveDocuments([...this.documents.values()], ledger, told)) ?? null;
  }

  /** `views`, with this scope as the commit has left it. `select` is what they were read with. */
  async viewsAfter(views: readonly View[], select = ALL_ITEMS): Promise<View[]> {
    const own = (await this.workspace.view(select)).withLedger(this.ledger);
    return views.map((view) => (view.scope === own.scope ? own : view));
  }

  /** The place as it was committed. Stamps move lines, and never an entry's index. */
  settled({ page, index }: EntryPlace): EntryPlace {
    return { page: this.judge(this.documents.get(page.document.path) ?? page.document), index };
  }

  /** A file that is missing, that cannot be read or that git ignores has no stamps to change. */
  private async updateStamps(): Promise<void> {
    const pathsOf = (paths: readonly string[]) =>
      new Set(
        [...this.toRestamp].map((file) => attempt(() => pathFor(paths, file))).filter((it) => typeof it === 'string'),
      );
    const view = await this.workspace.view(pathsOf);
    for (const path of pathsOf([...new Set([...view.paths, ...this.documents.keys()])])) {
      const pending = this.documents.get(path);
      const document = pending ?? attempt(() => documentIn(view, path));
      if (!document || document instanceof VantError || (!pending && (await this.workspace.isIgnored(path)))) continue;
      this.documents.set(path, restamp(document, this.ledger));
    }
  }
}

/** `write`, for a change to entries or marks. */
export const writeEntries = <T>(brain: Brain, scope: Scope, work: (change: PendingChange) => Promise<T>): Promise<T> =>
  write(brain, scope, withPendingChange(work));

export const withPendingChange =
  <T>(work: (change: PendingChange) => Promise<T>) =>
  async (workspace: Workspace): Promise<T> =>
    work(new PendingChange(workspace, (await workspace.view(NO_FILES)).ledger));

export const signatureOf = ({ brain: { context }, draft }: Workspace, reason?: string): Signature => ({
  agent: context.agent,
  branch: draft.branch,
  now: context.now,
  reason: reason?.trim() ? reason : NO_REASON,
});

export function assertTakesEntries({ document: { path }, exists }: Page): void {
  if (!exists) newPath(path);
  if (takesEntries(path)) return;
  throw new VantError('FILE_INVALID', `${path} is structured data, whose lines Vant does not change`, {
    hint: 'name a markdown file, or edit this one and run `vant commit`',
  });
}
