import { attempt, VantError } from '../base/errors.js';
import { perObject, remember } from '../base/memo.js';
import type { Repository } from '../git/repository.js';
import { isConflictedCopy, originalOf } from '../model/document/conflicted-copy.js';
import { type Document, emptyDocument } from '../model/document/document.js';
import type { Entry } from '../model/document/entry.js';
import { parseDocument } from '../model/document/parse.js';
import type { Side } from '../model/page/page.js';
import { Derived } from './derived.js';
import type { View } from './view.js';

const entriesOf = new Derived<readonly Entry[]>('entries');
const documents = perObject((_: readonly Entry[]) => new Map<string, Document>());

/** Lets the next read of a file that was just written skip its parse. */
export function noteDocument(repository: Repository, document: Document): void {
  entriesOf.set(repository, document.path, document.bytes, document.entries);
  // What has been worked out about a document is remembered with the object.
  documents(document.entries).set(document.path, document);
}

/** A file of the view with its entries, which are parsed once for each version. */
export function documentIn(view: View, path: string): Document | undefined {
  const bytes = view.bytes(path);
  if (!bytes) return undefined;
  const entries = entriesOf.get(
    view.repository,
    path,
    bytes,
    (other) => parseDocument(path, bytes, other && { path, bytes: other.bytes, entries: other.value }).entries,
  );
  return remember(documents(entries), path, () => ({ path, bytes, entries }));
}

/** `path` is the file, if this scope has it; `otherwise` names one that it has not. */
export function sideIn(view: View, path: string | undefined, otherwise: string): Side {
  const document = path === undefined ? undefined : documentIn(view, path);
  return {
    scope: view.scope,
    ledger: view.ledger,
    document: document ?? emptyDocument(otherwise),
    exists: !!document,
    copyOf: document && copiedFrom(view, document),
  };
}

/** The file that a sync tool made this one as a copy of, if it did. */
function copiedFrom(view: View, document: Document): string | undefined {
  const path = originalOf(document.path);
  if (path === undefined) return undefined;
  const original = attempt(() => documentIn(view, path));
  const readable = original && !(original instanceof VantError) ? original : emptyDocument(path);
  return isConflictedCopy(document, readable) ? path : undefined;
}
