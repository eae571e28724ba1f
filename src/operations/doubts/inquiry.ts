import { remember } from '../../base/memo.js';
import { Ancestry } from '../../git/code/ancestry.js';
import { checksOf } from '../../model/doubts/checks.js';
import { keyOfName, type Name, namesOfKind } from '../../model/doubts/name.js';
import type { Past, Pasts } from '../../model/doubts/past.js';
import { isAtRoot, isLooseMatch } from '../../model/doubts/paths.js';
import type { Ledger } from '../../model/ledger/ledger.js';
import { findNames } from './find-names.js';
import type { Evidence, Findings, Mention, Witness } from './findings.js';
import { carryPasts, follow } from './read-pasts.js';
import { mayBeMereWord, weigh } from './weigh.js';
import type { Code } from './work-tree.js';

/** A mention, and the text of its entry. */
export type Question = readonly [Mention, text: string];

/** Finds out which of some names have left the code. It starts from earlier findings, and reads only what is new. */
export class Inquiry {
  readonly witnesses = new Map<string, Witness>();
  pasts: Pasts = new Map();
  readonly ancestry: Ancestry;
  private readonly oldWitnesses = new Map<string, Witness>();

  constructor(
    private readonly code: Code,
    private readonly ledger: Ledger,
    private readonly earlier: Findings | undefined,
  ) {
    this.ancestry = new Ancestry(code.git, earlier?.ancestry);
    for (const one of Object.values(earlier?.entries ?? {}).flat())
      if (one.witness) this.oldWitnesses.set(keyOfName(one), one.witness);
  }

  /** The evidence for each question, if there is any. With `recentOnly`, no commit before the earlier scan is read. */
  async answer(questions: Question[], { recentOnly = false } = {}): Promise<(Evidence | undefined)[]> {
    const names = [...new Map(questions.map(([one]) => [keyOfName(one), one])).values()];
    const missing = await this.search(names);
    const keys = new Set(missing.map(keyOfName));
    const open = questions.filter(([one]) => keys.has(keyOfName(one)));
    const latest = await this.readHistory(missing, open, recentOnly);
    const gone = namesOfKind(missing, 'path').flatMap((one) => latest.get(keyOfName(one))?.was ?? []);
    const ignored = await this.code.git.ignored(gone.flatMap((path) => [path, `${path}/`]));

    const answers: (Evidence | undefined)[] = [];
    for (const [one, text] of questions) {
      const past = latest.get(keyOfName(one));
      // A file that git ignores now, such as `.env`, has left the repository and not the project.
      const isIgnored = past?.was !== undefined && (ignored.has(past.was) || ignored.has(`${past.was}/`));
      const hasLeft = past && !isIgnored && !this.isStillThere(one, past);
      const checks = checksOf([this.ledger], text, one.name, one.formerly);
      answers.push(hasLeft ? await weigh(one, past, checks, this.code.tree, this.ancestry.isAncestor) : undefined);
    }
    return answers;
  }

  private isStillThere(one: Mention, { was, now }: Past): boolean {
    const { tree } = this.code;
    if (one.kind !== 'path' || was === undefined) return false;
    if (tree.isFile(was)) return true;
    // Where a longer path ends in the name, the name is gone only if it was meant from the root.
    const wasMeant = isAtRoot(one, was) && (one.learned || (now && tree.stat(now)));
    return this.witnesses.has(keyOfName(one)) && !wasMeant;
  }

  /** Gives the names that the checkout lacks, or has only as the end of a longer path. */
  private async search(names: Name[]): Promise<Name[]> {
    const { code, earlier, witnesses } = this;
    const isSettled = (one: Name, witness: Witness | undefined) => witness && !isLooseMatch(one, witness.file);
    for (const one of names) {
      const witness = this.oldWitnesses.get(keyOfName(one));
      if (witness && isSettled(one, witness) && code.tree.shows(one, witness))
        witnesses.set(keyOfName(one), one.kind === 'path' ? witness : code.tree.witness(witness.file));
    }
    const sought = names.filter((one) => !witnesses.has(keyOfName(one)));
    if (sought.length === 0) return [];
    const files = await code.git.files();
    const isSameCheckout = earlier?.root === code.tree.root;
    const searched = isSameCheckout
      ? { absent: new Set(earlier.pasts.map(([key]) => key)), began: earlier.began }
      : undefined;
    for (const [key, witness] of findNames(code.tree, files, sought, searched, code.progress))
      witnesses.set(key, witness);
    // In a sparse checkout, an identifier or a script may be in a file that is not on disk.
    const canKnow = ({ kind }: Name) => kind === 'path' || files.sparse.length === 0;
    return sought.filter((one) => canKnow(one) && !isSettled(one, witnesses.get(keyOfName(one))));
  }

  /** Sets `pasts`, and gives them as they are with the work that is not committed. */
  private async readHistory(names: Name[], questions: Question[], recentOnly: boolean): Promise<Pasts> {
    const { code, earlier } = this;
    const { head } = code;
    // Of a name that was there at the earlier scan, the commits since are enough to tell when it went.
    const start: Pasts = new Map([...this.oldWitnesses.keys()].map((key) => [key, { partial: true }]));
    for (const [key, past] of earlier?.pasts ?? []) start.set(key, past);
    this.pasts = earlier ? await carryPasts(code, earlier.head, names, start) : new Map();
    for (const [one] of questions) {
      if (one.learned?.lacked && one.learned.head === head)
        remember(this.pasts, keyOfName(one), (): Past => ({ partial: true }));
    }
    const withUncommitted = async (some: Name[], onto: Pasts) => {
      for (const key of some.map(keyOfName)) onto.set(key, this.pasts.get(key) ?? {});
      await follow(code, { head, uncommitted: { now: Date.now() } }, some, onto);
      return onto;
    };
    const recent = names.filter((one) => this.pasts.has(keyOfName(one)));
    const latest = await withUncommitted(recent, new Map());
    if (recentOnly) return latest;

    const wanting = new Set(
      questions.filter((question) => !this.isEnough(question, latest)).map(([one]) => keyOfName(one)),
    );
    const unread = names.filter((one) => wanting.has(keyOfName(one)));
    for (const key of wanting) this.pasts.delete(key);
    await follow(code, { head }, unread, this.pasts);
    return withUncommitted(unread, latest);
  }

  /** Whether the commits that have been read can answer the question. */
  private isEnough([one, text]: Question, pasts: Pasts): boolean {
    const past = pasts.get(keyOfName(one));
    if (!past?.partial) return past !== undefined;
    const wasThere = this.oldWitnesses.has(keyOfName(one));
    // A name that was missing when it was written down matters only once it has come, and was seen to be there.
    if (one.learned?.lacked) return !wasThere || past.came !== undefined;
    // Whether a check still stands depends on when the name last came.
    if (!past.came && checksOf([this.ledger], text, one.name, one.formerly).length > 0) return false;
    return past.went !== undefined && !mayBeMereWord(one, past);
  }
}
