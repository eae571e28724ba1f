import { join } from 'node:path';
import { VantError } from '../base/errors.js';
import { perObject } from '../base/memo.js';
import type { Repository, Select, Snapshot } from '../git/repository.js';
import { blobId } from '../git/store/object-id.js';
import { parseAllowed } from '../model/check/secrets.js';
import { originalOf } from '../model/document/conflicted-copy.js';
import {
  ALLOWED_SECRETS_PATH,
  findPathLoosely,
  isItem,
  LEDGER_PATH,
  type Scope,
} from '../model/document/file-names.js';
import { EMPTY_LEDGER, type Ledger, parseLedger, parseSoundLedger, RESTORE_HINT } from '../model/ledger/ledger.js';
import type { Brain } from './brain.js';
import { assertGranted } from './context.js';
import { Derived } from './derived.js';
import { branchFor } from './personal.js';

/** To check a ledger costs several times as much as to parse it, so the same bytes are checked once. */
const soundLedgers = new Derived<boolean>('ledger');

/** A large ledger is known by its hash. For a small one, to load the code for that would cost more than to compare it. */
const LARGE_LEDGER_BYTES = 500_000;
const identityOf = perObject((bytes: Buffer) =>
  bytes.length > LARGE_LEDGER_BYTES ? Buffer.from(blobId(bytes)) : bytes,
);

export function noteLedger(repository: Repository, printed: Buffer): void {
  soundLedgers.set(repository, LEDGER_PATH, identityOf(printed), true);
}

/** One whole version of a scope: its ledger, and the files that were asked for. */
export class View {
  private known: Ledger | undefined;

  constructor(
    readonly scope: Scope,
    readonly repository: Repository,
    readonly snapshot: Snapshot,
  ) {}

  get paths(): readonly string[] {
    return this.snapshot.paths;
  }

  bytes(path: string): Buffer | undefined {
    const content = this.snapshot.files.get(path);
    if (content instanceof VantError) throw content;
    return content;
  }

  get ledger(): Ledger {
    this.known ??= this.readLedger();
    return this.known;
  }

  private readLedger(): Ledger {
    const bytes = this.bytes(LEDGER_PATH);
    const where = () => join(this.repository.dir, LEDGER_PATH);
    if (bytes) {
      soundLedgers.get(this.repository, LEDGER_PATH, identityOf(bytes), () => Boolean(parseLedger(bytes, where())));
      return parseSoundLedger(bytes);
    }
    if (this.snapshot.fromFolder && this.isLedgerDeleted()) {
      throw new VantError('LEDGER_INVALID', `${where()} has been deleted`, { hint: RESTORE_HINT });
    }
    return EMPTY_LEDGER;
  }

  /** Another writer may have made the scope's first ledger since this view was read. That one is not deleted. */
  private isLedgerDeleted(): boolean {
    const { repository } = this;
    return repository.tracks(LEDGER_PATH) && !repository.state().pending && !repository.folder.read(LEDGER_PATH);
  }

  /** The fingerprints that this scope has declared to be no secrets. */
  get allowed(): Set<string> {
    return parseAllowed(this.snapshot.files.get(ALLOWED_SECRETS_PATH));
  }

  /** To judge the files by a ledger that is about to be written. */
  withLedger(ledger: Ledger): View {
    return Object.assign(new View(this.scope, this.repository, this.snapshot), { known: ledger });
  }
}

/** Every view has the files that say how to read the others: the ledger, the allow list, and the original of a copy. */
export const withLedger =
  (select: Select): Select =>
  (paths) => {
    const selected = [...select(paths)];
    const originals = select === ALL_ITEMS ? [] : selected.flatMap((path) => originalOf(path) ?? []);
    const others = paths.filter((path) => path === ALLOWED_SECRETS_PATH || originals.includes(path));
    return new Set([LEDGER_PATH, ...selected, ...others]);
  };

export const NO_FILES: Select = () => [];
export const ALL_ITEMS: Select = (paths) => paths.filter(isItem);

/** Marks and new entries go to the markdown file where a bare name fits several. */
export const pathFor = (paths: readonly string[], name: string): string | undefined =>
  findPathLoosely(paths, name, 'md');

export const named =
  (...names: string[]): Select =>
  (paths) =>
    names.flatMap((name) => pathFor(paths, name) ?? []);

export async function viewOf(brain: Brain, scope: Scope, select: Select): Promise<View> {
  assertGranted(brain.context, 'read', scope);
  const repository = brain.repositories[scope];
  const snapshot = brain.past
    ? await repository.readCommit(brain.past[scope], withLedger(select))
    : await repository.read(branchFor(brain.context, scope), withLedger(select));
  return new View(scope, repository, snapshot);
}

/** A view of each scope that the call may read, the public one first; or of the one scope that it asks for. */
export const viewsOf = (brain: Brain, select: Select, only?: Scope): Promise<View[]> =>
  Promise.all(scopesToRead(brain, only).map((scope) => viewOf(brain, scope, select)));

export const scopesToRead = ({ context }: Brain, only?: Scope): Scope[] => (only ? [only] : [...context.grant.read]);
