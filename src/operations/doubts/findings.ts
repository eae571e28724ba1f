import type { Doubt } from '../../model/doubts/doubt.js';
import type { Name } from '../../model/doubts/name.js';
import type { Past } from '../../model/doubts/past.js';
import type { Sighting } from '../../model/doubts/sighting.js';

/** A name in one entry. */
export type Mention = Name & {
  /** Missing for an imported entry, which is doubted however long ago the thing went. */
  learned?: Sighting;
  /** The entry's earlier wordings that had the name, as `hashOfEntry` gives them. Their checks still count. */
  formerly?: string[];
  witness?: Witness;
  evidence?: Evidence;
};

export interface Evidence {
  doubt: Doubt;
  /** Files that had the name. */
  files: string[];
  /** The keys of the checks that were made before this happened, and so do not settle it. */
  outdates?: string[];
  /** As in its mention. */
  formerly?: string[];
}

/** A file that has a name. While its `stamp` is the same, it need not be read again. */
export interface Witness {
  file: string;
  stamp?: string;
  /** Set where the file is not meant to be on disk: it is in a submodule, or left out of a sparse checkout. */
  isElsewhere?: true;
}

/** What a scan found out about the entries of one scope, in one checkout. */
export interface Findings {
  root: string;
  head: string;
  /** Where a shallow clone's history ended. */
  cutOff: string;
  /** When the scan began, by the machine's clock. */
  began: number;
  fileCount: number;
  /** Set where git could not read the code. There are then no findings, and no new try until the next commit. */
  isBlank?: true;
  /** By id, every active entry. */
  entries: Record<string, Mention[]>;
  /** By the key of a name, for those that the checkout lacks. They tell of commits alone. */
  pasts: [string, Past][];
  /** Whether one commit is an ancestor of another, which never changes. */
  ancestry: [string, boolean][];
}
