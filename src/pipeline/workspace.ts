import { sameBytes } from '../base/bytes.js';
import { attempt, VantError } from '../base/errors.js';
import { someFiles } from '../base/text.js';
import type { Select } from '../git/repository.js';
import type { Draft, Edit, Files } from '../git/write/draft.js';
import type { Brain } from '../home/brain.js';
import type { Caller, Events } from '../home/context.js';
import { noteDocument } from '../home/documents.js';
import { NO_FILES, noteLedger, View, withLedger } from '../home/view.js';
import {
  checkFile,
  type Finding,
  findingOf,
  ledgerDeleted,
  refuseFindings,
  secretsIn,
} from '../model/check/check-file.js';
import { redact } from '../model/check/secrets.js';
import type { Document } from '../model/document/document.js';
import { ALLOWED_SECRETS_PATH, isHidden, LEDGER_PATH, type Scope } from '../model/document/file-names.js';
import { authorName, type Change, commitMessage, HAND_EDIT } from '../model/history/commit-message.js';
import { type Ledger, printLedger, RESTORE_HINT } from '../model/ledger/ledger.js';
import type { Arrivals } from './arriving-marks.js';

/** What a commit says of itself. */
export interface Note extends Omit<Change, 'at' | 'files'> {
  subject: string;
  body?: string;
  /** By default, the tip alone. */
  parents?: string[];
  /** The code of a fault that is let through, in files that are copied as someone else wrote them. */
  tolerates?: string;
}

/** The dot files that are committed unasked. Any other, such as `.env`, is the user's to add. */
const KEPT_HIDDEN = [LEDGER_PATH, ALLOWED_SECRETS_PATH, '.gitignore', '.gitattributes'];

const SHOWS_MARKS = /<!-- (?:resolved|deprecated|rejected) |^["']?resolutions\b/m;

const fileIgnored = (path: string, scope: Scope) =>
  new VantError('FILE_IGNORED', `git ignores ${path} in the ${scope} scope, and this change would commit all of it`, {
    hint: 'name another file, or change this one in an editor; to have it committed, take it out of .gitignore',
  });

/** One scope inside a transaction: what an operation reads there, and the checked commits that it makes. */
export class Workspace {
  /** The events to emit once the transaction is durable. */
  readonly announcements: Parameters<Caller['emit']>[] = [];

  constructor(
    readonly brain: Brain,
    readonly scope: Scope,
    readonly draft: Draft,
  ) {}

  announce<Name extends keyof Events>(name: Name, payload: Omit<Events[Name], 'timestamp'>): void {
    this.announcements.push([name, { ...payload, timestamp: this.brain.context.now } as Events[Name]]);
  }

  /** Whether git ignores the file, and has never had it. Such a file is the user's own, and is never committed. */
  async isIgnored(path: string): Promise<boolean> {
    if (!this.draft.index || (await this.draft.has(path))) return false;
    const { ignores } = await import('../git/store/ignored.js');
    return ignores(this.draft.repository, path);
  }

  async assertNotIgnored(path: string): Promise<void> {
    if (path !== LEDGER_PATH && (await this.isIgnored(path))) throw fileIgnored(path, this.scope);
  }

  async view(select: Select): Promise<View> {
    return new View(this.scope, this.draft.repository, await this.draft.read(withLedger(select)));
  }

  async allowed(): Promise<Set<string>> {
    return (await this.view(NO_FILES)).allowed;
  }

  /** Refuses a secret in what a user typed, before anything else can repeat it. */
  async refuseSecrets(texts: Record<string, string | null | undefined>): Promise<void> {
    const allowed = await this.allowed();
    for (const [label, text] of Object.entries(texts)) {
      refuseFindings(secretsIn(label, text ?? '', allowed, this.scope), 'nothing was written');
    }
  }

  /**
   * Checks the files and commits them as the agent, after a commit of any hand edits in them. Gives the commit, or
   * `undefined` where they are as given already.
   */
  async save(files: Files, note: Note): Promise<string | undefined> {
    const current = (await this.draft.read(() => files.keys())).files;
    const changed = new Map<string, Buffer | undefined>();
    const allowed = await this.allowed();
    for (const [path, after] of files) {
      const before = current.get(path);
      if (before instanceof VantError) throw before;
      if (sameBytes(before, after)) continue;
      await this.assertNotIgnored(path);
      changed.set(path, after);
      this.brain.context.progress?.(`checking ${path}`);
      const faults = after ? checkFile(path, before, after, allowed, this.scope) : [];
      const refused = faults.filter(({ code }) => code !== note.tolerates);
      refuseFindings(refused, 'nothing was written');
    }
    if (changed.size === 0 && !note.parents) return undefined;
    const edits = await this.draft.edits(changed.keys());
    // A person's half-formed file must not stop the agent. A secret must, since history is hard to clean.
    refuseFindings(await this.secretsOf(edits), 'a hand edit cannot be committed');
    const brought = await this.commitEdits(edits);
    const amended = brought
      ? (await import('./arriving-marks.js')).keepingArrivals(changed, brought.ledger, brought)
      : changed;
    const { agent, callId } = this.brain.context;
    return this.commit(amended, { ...note, call: callId }, agent);
  }

  /** `save`, for parsed files and the ledger that goes with them. */
  async saveDocuments(
    documents: readonly Document[],
    ledger: Ledger | undefined,
    note: Note,
  ): Promise<string | undefined> {
    const files = new Map(documents.map(({ path, bytes }) => [path, bytes]));
    const printed = ledger && printLedger(ledger);
    if (printed) files.set(LEDGER_PATH, printed);
    const commit = await this.save(files, note);
    for (const document of documents) noteDocument(this.draft.repository, document);
    if (printed) noteLedger(this.draft.repository, printed);
    return commit;
  }

  /** Commits the hand edits in all files, but for those that fail the check. */
  async saveHandEdits(): Promise<{ committed: string[]; skipped: Finding[] }> {
    const { ignores } = await import('../git/store/ignored.js');
    const edits: Edit[] = [];
    for (const edit of await this.draft.edits()) {
      const wanted = !isHidden(edit.path) || KEPT_HIDDEN.includes(edit.path);
      if (edit.tracked || (wanted && !(await ignores(this.draft.repository, edit.path)))) edits.push(edit);
    }
    const skipped = await this.faultsOf(edits);
    const sound = edits.filter(({ path }) => !skipped.some(({ file }) => file === path));
    await this.commitEdits(sound);
    return { committed: sound.map(({ path }) => path), skipped };
  }

  async faultsOf(edits: readonly Edit[]): Promise<Finding[]> {
    if (edits.length === 0) return [];
    const findings: Finding[] = [];
    const allowed = await this.allowed();
    for (const { path, content, staged } of edits) {
      this.brain.context.progress?.(`checking ${path}`);
      const before = await this.draft.committed(path);
      if (content instanceof VantError) findings.push(findingOf(path, content));
      else if (content) findings.push(...checkFile(path, before, content, allowed, this.scope));
      else if (path === LEDGER_PATH) findings.push(ledgerDeleted(RESTORE_HINT));
      if (staged) findings.push(...checkFile(path, before, staged, allowed, this.scope));
    }
    return findings;
  }

  async secretsOf(edits: readonly Edit[]): Promise<Finding[]> {
    return (await this.faultsOf(edits)).filter(({ code }) => code === 'VAF_CONTENT_BLOCKED');
  }

  /** The marks that these edits bring from elsewhere, if any, and the ledger that lacks them. */
  async marksBroughtBy(edits: readonly Edit[]): Promise<(Arrivals & { ledger: Ledger }) | undefined> {
    const stamped = edits.filter(({ content }) => content instanceof Buffer && SHOWS_MARKS.test(content.toString()));
    if (stamped.length === 0) return undefined;
    const view = await this.view(NO_FILES);
    const ledger = attempt(() => view.ledger);
    if (ledger instanceof VantError) return undefined;
    if ((await this.secretsOf(await this.draft.edits([LEDGER_PATH]))).length > 0) return undefined;
    const { marksArriving } = await import('./arriving-marks.js');
    const arrivals = await marksArriving(this.draft, this.scope, ledger, stamped);
    return arrivals.marks.length > 0 ? { ...arrivals, ledger } : undefined;
  }

  /**
   * Commits edits as they are: what was staged first, so that it too is kept. The marks that they bring go into the
   * ledger in the same commit, and are returned.
   */
  async commitEdits(edits: readonly Edit[], author = HAND_EDIT, subject?: string) {
    const brought = await this.marksBroughtBy(edits);
    const staged = edits.filter(({ staged }) => staged).map(({ path, staged }) => [path, staged] as const);
    const saved = new Map(
      edits.flatMap(({ path, content }) => (content instanceof VantError ? [] : [[path, content] as const])),
    );
    if (brought) {
      // A hand edit of the ledger is committed before it is added to.
      await this.commitEdits(await this.draft.edits([LEDGER_PATH]), author, subject);
      const { withArrivals } = await import('./arriving-marks.js');
      saved.set(LEDGER_PATH, printLedger(withArrivals(brought.ledger, brought.marks)));
    }
    for (const files of [new Map(staged), saved].filter(({ size }) => size > 0)) {
      await this.commit(files, { kind: 'edit', subject: subject ?? `edit ${someFiles([...files.keys()])}` }, author);
    }
    return brought;
  }

  /** Commits with no check, and no regard to hand edits. */
  commit(files: Files, { subject, body, parents, tolerates: _, ...change }: Note, agent: string): Promise<string> {
    const time = this.brain.context.now;
    const { repositories, context } = this.brain;
    const publicTip = this.scope === 'private' ? repositories.public.tipOf(context.branch) : undefined;
    const trailers = {
      ...change,
      publicTip,
      at: new Date(time).toISOString(),
      files: change.events && [...files.keys()],
    };
    const message = commitMessage(redact(subject), body, trailers);
    return this.draft.commit(files, { author: authorName(agent), message, time, parents });
  }
}

/** A commit that a call made. */
export interface Committed {
  scope: Scope;
  commit: string;
  files: string[];
}
