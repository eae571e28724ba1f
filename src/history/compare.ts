import { attempt, VantError } from '../base/errors.js';
import type { Progress } from '../base/progress.js';
import type { Repository } from '../git/repository.js';
import type { Commit } from '../git/store/objects.js';
import { contentOf } from '../git/store/snapshot.js';
import { type Difference, diffTrees, type Leaf, treeOf } from '../git/store/trees.js';
import { documentIn } from '../home/documents.js';
import type { View } from '../home/view.js';
import { type Document, emptyDocument } from '../model/document/document.js';
import { isItem, LEDGER_PATH, type Scope } from '../model/document/file-names.js';
import { readTrailers } from '../model/history/commit-message.js';
import { type FoundEvent, markEvents, newDeltas } from '../model/history/differences.js';
import { entryEvents } from '../model/history/entry-events.js';
import { EntryPairs } from '../model/history/entry-pairs.js';
import { parseVersion } from '../model/history/parse-version.js';
import { renamedFiles } from '../model/history/renamed-files.js';
import { type Delta, type Ledger, parseLedger } from '../model/ledger/ledger.js';
import type { Rename } from './topics.js';

/** What a change did to entries and files. */
export interface Effects {
  events: FoundEvent[];
  renames: Rename[];
}

/** A file on either side of a change. A side is missing where the file is not there. */
export interface FileChange {
  before?: Document;
  after?: Document;
}

/** How many commits back the first half of a move by hand is looked for. */
const LOOK_BACK = 50;

/** Works out what commits did from their files. A version that cannot be read counts as empty. */
export class Comparer {
  /** Another version of a file makes its parse quicker. */
  private readonly lastParsed = new Map<string, Document>();

  constructor(
    private readonly repository: Repository,
    private readonly scope: Scope,
    /** Today's files, whose parse is cached, and so is a cheap version to begin with. */
    private readonly today?: View,
    private readonly progress?: Progress,
  ) {}

  async effectsOf(commit: Commit, differences: Difference[]): Promise<Effects> {
    const files = await this.fileChanges(differences);
    if (isHandEdit(commit)) return this.effectsOfHandEdit(files, commit.parent[0]);
    return effectsIn(this.scope, files, await wordingsIn(this.repository, commit));
  }

  /**
   * A write commits the hand edits of only those files that it changes. So where a person has moved entries or renamed
   * a file, the new place may be in an earlier commit than the removal from the old one.
   */
  async effectsOfHandEdit(files: FileChange[], parent: string | undefined): Promise<Effects> {
    let { events, renames } = effectsIn(this.scope, files);
    const objects = await this.repository.objects();
    const [shallow, paths] = [this.repository.shallow(), new Set(files.map(pathOf))];
    const isRemoval = ({ type }: FoundEvent) => type === 'removed';
    for (
      let oid = parent, left = LOOK_BACK;
      oid && left > 0 && !shallow.includes(oid) && events.some(isRemoval);
      left--
    ) {
      const commit = await objects.commit(oid);
      oid = commit.parent[0];
      if (!isHandEdit(commit)) continue;
      const others = (await differencesOf(this.repository, commit)).filter(({ path }) => !paths.has(path));
      if (others.length === 0) continue;
      const together = effectsIn(this.scope, [...files, ...(await this.fileChanges(others))]);
      const moves = new Map(together.events.flatMap((event) => (event.type === 'moved' ? [[event.wasId, event]] : [])));
      events = events.map((event) => (isRemoval(event) && moves.get(event.id)) || event);
      const isNews = ({ from }: Rename) => paths.has(from) && !renames.some((known) => known.from === from);
      renames = [...renames, ...together.renames.filter(isNews)];
    }
    return { events, renames };
  }

  /**
   * The histories of a merge's parents tell nearly all that it brings. What is left is an entry with an id that no
   * parent has, as when one side added it under a heading that the other renamed.
   */
  async effectsOfMerge({ tree, parent }: Commit): Promise<Effects> {
    const objects = await this.repository.objects();
    const sides: Difference[][] = [];
    for (const oid of parent) sides.push(await diffTrees(objects, await treeOf(objects, oid), tree));
    const paths = sides.map((side) => new Set(side.map(({ path }) => path)));
    const isJoined = ({ path }: Difference) => isItem(path) && paths.every((side) => side.has(path));
    if (!sides[0]?.some(isJoined)) return { events: [], renames: [] };

    const effects: Effects[] = [];
    for (const side of sides) effects.push(effectsIn(this.scope, await this.fileChanges(side)));
    const arrivals = effects.map(
      ({ events }) => new Set(events.flatMap(({ type, id }) => (type === 'removed' ? [] : id))),
    );
    return {
      events: effects.flatMap(({ events }) =>
        events.filter(({ id, wasId }) => wasId && arrivals.every((ids) => ids.has(id))),
      ),
      renames: effects.flatMap(({ renames }) => renames),
    };
  }

  async effectsInLedger(differences: Difference[]): Promise<{ events: FoundEvent[]; deltas: Delta[] }> {
    const { before, after } = differences.find(({ path }) => path === LEDGER_PATH) ?? {};
    const [from, to] = after ? [await this.ledger(before), await this.ledger(after)] : [];
    return from && to ? { events: markEvents(from, to), deltas: newDeltas(from, to) } : { events: [], deltas: [] };
  }

  async ledger(leaf: Leaf | undefined): Promise<Ledger | undefined> {
    const bytes = await this.bytes(LEDGER_PATH, leaf);
    const ledger = attempt(() => parseLedger(bytes));
    return ledger instanceof VantError ? undefined : ledger;
  }

  async fileChanges(differences: Difference[]): Promise<FileChange[]> {
    const files: FileChange[] = [];
    for (const { path, before, after } of differences.filter(({ path }) => isItem(path))) {
      files.push({ after: await this.document(path, after), before: await this.document(path, before) });
    }
    return files;
  }

  async document(path: string, leaf: Leaf | undefined): Promise<Document | undefined> {
    return leaf && this.parse(path, await this.bytes(path, leaf));
  }

  parse(path: string, bytes: Buffer | undefined): Document {
    this.progress?.(`reading ${path}`, bytes?.length);
    const other = this.lastParsed.get(path) ?? attempt(() => this.today && documentIn(this.today, path));
    const document = bytes && attempt(() => parseVersion(path, bytes, other instanceof VantError ? undefined : other));
    if (!document || document instanceof VantError) return emptyDocument(path);
    this.lastParsed.set(path, document);
    return document;
  }

  private async bytes(path: string, leaf: Leaf | undefined): Promise<Buffer | undefined> {
    const content = leaf && (await contentOf(this.repository, path, leaf));
    return content instanceof VantError ? undefined : content;
  }
}

/** Whether Vant committed a person's edits, unasked or by `vant commit`. */
function isHandEdit({ message }: Commit): boolean {
  const change = readTrailers(message);
  return change?.kind === 'edit' && !change.events;
}

const pathOf = ({ before, after }: FileChange) => (before ?? after)?.path;

export function pairsIn(files: FileChange[], wordings?: [string, string][]) {
  const deleted = files.flatMap(({ before, after }) => (after ? [] : (before ?? [])));
  const created = files.flatMap(({ before, after }) => (before ? [] : (after ?? [])));
  const renames = renamedFiles(deleted, created);
  const [before, after] = [files.flatMap((file) => file.before ?? []), files.flatMap((file) => file.after ?? [])];
  return { pairs: new EntryPairs({ before, after, renames, wordings }), renames };
}

export function effectsIn(scope: Scope, files: FileChange[], wordings?: [string, string][]): Effects {
  const { pairs, renames } = pairsIn(files, wordings);
  return { events: entryEvents(scope, pairs), renames: [...renames].map(([from, to]) => ({ from, to })) };
}

/** The rewordings that a commit names in its trailers. Those of an undo are named by the commits that it took back. */
export async function wordingsIn(repository: Repository, { message }: Commit): Promise<[string, string][]> {
  const { events = [], undoes = [] } = readTrailers(message) ?? {};
  const wordings = events.flatMap(({ was, entry }): [string, string][] => (was === undefined ? [] : [[was, entry]]));
  const objects = await repository.objects();
  for (const oid of undoes) {
    // A shallow clone, or one whose history was rebased, may lack that commit.
    const undone = await objects.commit(oid).catch(() => undefined);
    if (undone) wordings.push(...(await wordingsIn(repository, undone)));
  }
  return wordings;
}

/** The files in which a commit differs from its first parent. */
export async function differencesOf(repository: Repository, { tree, parent }: Commit): Promise<Difference[]> {
  const objects = await repository.objects();
  return diffTrees(objects, await treeOf(objects, parent[0]), tree);
}
