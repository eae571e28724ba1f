import { attempt, VantError } from '../../base/errors.js';
import { boundaryOf } from '../../git/history/ancestry.js';
import type { Objects } from '../../git/store/objects.js';
import { type Leaf, leafAt, listTree, treeOf } from '../../git/store/trees.js';
import { type Document, emptyDocument, withKey } from '../../model/document/document.js';
import { isLineOfParagraph } from '../../model/document/entry.js';
import { fileKey, isItem, LEDGER_PATH, nameOf } from '../../model/document/file-names.js';
import { keyOf } from '../../model/document/key.js';
import { parseDocument } from '../../model/document/parse.js';
import { readTrailers } from '../../model/history/commit-message.js';
import { type Ledger, parseLedger, textKeyOf } from '../../model/ledger/ledger.js';
import { bytesOf, changesFromAll, treesOf } from './check-tree.js';

/** A text that unpushed commits hold. */
export interface HistoryText {
  file: string;
  entry: string;
  key: string;
  /** The first commit that holds it. */
  commit: string;
}

/** The texts that `commits` hold, and that neither the files of the last of them nor the remote has. */
export async function textsOnlyInHistory(objects: Objects, commits: readonly string[]): Promise<HistoryText[]> {
  const texts = new Map<string, HistoryText>();
  const files = new Set<string>();
  for (const commit of commits) {
    for (const { file, entry } of await textsOf(objects, commit)) {
      const key = keyOf(entry);
      files.add(fileKey(file));
      if (!texts.has(key)) texts.set(key, { file, entry, key, commit });
    }
  }
  const tip = commits.at(-1);
  for (const commit of tip ? [tip, ...(await boundaryOf(objects, commits))] : []) {
    const documents = await documentsAt(objects, commit, files);
    // An idea that was marked before anyone wrote it down lives in the ledger, and is meant to be shared.
    const records = (await ledgerAt(objects, commit)).resolutions.filter(
      ({ id, file_note }) => commit !== tip || !id || file_note !== undefined,
    );
    for (const record of records) texts.delete(textKeyOf(record));
    for (const key of texts.keys()) if (documents.some((one) => withKey(one, key).length > 0)) texts.delete(key);
  }
  return [...texts.values()];
}

/** The texts that a commit writes or quotes. One that lists no events is compared with its parents. */
async function textsOf(objects: Objects, commit: string): Promise<Pick<HistoryText, 'file' | 'entry'>[]> {
  const { tree, parent, message } = await objects.commit(commit);
  const change = readTrailers(message);
  const texts: Pick<HistoryText, 'file' | 'entry'>[] = [...(change?.events ?? [])];
  // Only these kinds write nothing but what their events say.
  if (change?.events && /^(learn|resolve|deprecate|reject|reopen)$/.test(change.kind)) return texts;
  for (const { path, after, before } of await changesFromAll(objects, tree, await treesOf(objects, parent))) {
    if (!isItem(path)) continue;
    const [old, now] = [await documentOf(objects, path, before[0]), await documentOf(objects, path, after)];
    for (const entry of [...onlyIn(now, old), ...onlyIn(old, now)]) texts.push({ file: nameOf(path), entry });
  }
  return texts;
}

const onlyIn = ({ entries }: Document, other: Document) =>
  entries
    .filter((entry) => !isLineOfParagraph(entry) && withKey(other, entry.key).length === 0)
    .map(({ text }) => text);

/** The files of a commit that have these keys, as `fileKey` gives them. */
export async function documentsAt(objects: Objects, commit: string, files: ReadonlySet<string>): Promise<Document[]> {
  const leaves = [...(await listTree(objects, await treeOf(objects, commit)))];
  const wanted = leaves.filter(([path]) => isItem(path) && files.has(fileKey(path)));
  return Promise.all(wanted.map(([path, leaf]) => documentOf(objects, path, leaf)));
}

async function documentOf(objects: Objects, path: string, leaf: Leaf | undefined): Promise<Document> {
  const bytes = await bytesOf(objects, leaf);
  const document = bytes && attempt(() => parseDocument(path, bytes));
  return !document || document instanceof VantError ? emptyDocument(path) : document;
}

export const ledgerAt = async (objects: Objects, commit: string): Promise<Ledger> =>
  parseLedger(await bytesOf(objects, await leafAt(objects, await treeOf(objects, commit), LEDGER_PATH)));
