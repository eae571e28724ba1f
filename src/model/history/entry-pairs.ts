import { mostAlike } from '../../base/collect.js';
import { groupBy } from '../../base/memo.js';
import type { Document } from '../document/document.js';
import { type Entry, isLineOfParagraph } from '../document/entry.js';
import { fileKey } from '../document/file-names.js';
import { isOnlyDate } from '../document/key.js';
import { hashOfHeld } from '../ledger/binding.js';
import { idOfStamp } from '../ledger/ledger.js';
import { likeness } from '../match/likeness.js';

/** An entry in one version of a file. */
export interface Located {
  document: Document;
  index: number;
  entry: Entry;
  /** The key of its file, under the name that the file has in the newer version. */
  file: string;
  holder?: Located;
}

/** The files that differ between two versions of a scope. */
export interface Versions {
  before: Document[];
  after: Document[];
  /** The new path of each file that was renamed. */
  renames?: ReadonlyMap<string, string>;
  /** Pairs of texts that are known to be wordings of one entry, in either order. */
  wordings?: [string, string][];
}

/** Past this many pairs of a removed and an added entry in one file, their words are not compared. */
const MOST_PAIRS = 40_000;

/** Works out which entries of two versions are the same entry. */
export class EntryPairs {
  /** The newer version of each older entry that has one. */
  readonly heirs = new Map<Located, Located>();
  readonly removed: Set<Located>;
  readonly added: Set<Located>;

  /** The surest signs come first. */
  constructor({ before, after, renames, wordings = [] }: Versions) {
    this.removed = new Set(before.flatMap((document) => entriesIn(document, renames?.get(document.path))));
    this.added = new Set(after.flatMap((document) => entriesIn(document)));
    this.pairBy((one) => `${one.file}\n${placeOf(one)}`);
    this.pairBy(({ entry }) => entry.stamps?.[0] && `${sortOf(entry)} ${idOfStamp(entry.stamps[0])}`);
    this.pairBy((one) => `${one.file}\n${one.holder?.entry.text}\n${textOf(one)}`);
    for (const texts of wordings) this.pairWordings(texts);
    this.pairBy((one) => `${one.file}\n${textOf(one)}`);
    this.pairBy(textOf);
    this.pairBy(({ file, entry }) => `${file}\n${!entry.level}\n${entry.key}`);
    this.pairAlike();
    this.pairHeadingsByContents();
  }

  private pair(old: Located, heir: Located): void {
    this.heirs.set(old, heir);
    this.removed.delete(old);
    this.added.delete(heir);
  }

  private pairBy(signOf: (one: Located) => string | undefined): void {
    if (this.removed.size === 0) return;
    const candidates = groupBy([...this.added].reverse(), signOf);
    candidates.delete(undefined);
    for (const old of this.removed) {
      const heir = candidates.get(signOf(old))?.pop();
      if (heir) this.pair(old, heir);
    }
  }

  private pairWordings(texts: [string, string]): void {
    for (const [was, now] of [texts, texts.toReversed()]) {
      const old = [...this.removed].find(({ entry }) => entry.text === was);
      const heir = [...this.added].find(({ entry }) => entry.text === now);
      if (old && heir) this.pair(old, heir);
    }
  }

  private pairAlike(): void {
    const groupOf = ({ file, entry }: Located) => `${file}\n${sortOf(entry)}`;
    const groups = groupBy(this.added, groupOf);
    for (const [group, olds] of groupBy(this.removed, groupOf)) {
      const candidates = groups.get(group) ?? [];
      for (const old of olds.length * candidates.length <= MOST_PAIRS ? olds : []) {
        const [heir] = mostAlike(candidates, (one) => (this.added.has(one) ? likeness(old.entry, one.entry) : 0), 0.5);
        if (heir) this.pair(old, heir);
      }
    }
  }

  /** A heading that is gone was renamed if what it held is under a new heading of the same file. */
  private pairHeadingsByContents(): void {
    // The loop also visits the pairs that it adds, and so reaches the headings further out.
    for (const [{ holder: old }, { holder: heir }] of this.heirs) {
      if (!old?.entry.level || !heir?.entry.level || old.file !== heir.file) continue;
      if (this.removed.has(old) && this.added.has(heir)) this.pair(old, heir);
    }
  }
}

function entriesIn(document: Document, path = document.path): Located[] {
  const file = fileKey(path);
  const all: Located[] = [];
  document.entries.forEach((entry, index) => {
    all.push({ document, index, entry, file, holder: all[entry.parent] });
  });
  return all;
}

const sortOf = (entry: Entry) => (entry.level ? 'heading' : isLineOfParagraph(entry) ? 'line' : 'text');

const textOf = ({ document, index, entry }: Located) =>
  `${entry.level ? '#' : '-'}${entry.text}${isOnlyDate(entry.key) ? hashOfHeld(document, index) : ''}`;

const placeOf = (one: Located): string => (one.holder ? `${placeOf(one.holder)}\n${textOf(one)}` : textOf(one));
