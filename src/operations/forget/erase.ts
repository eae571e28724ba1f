import { randomUUID } from 'node:crypto';
import { type Contents, rewriteContents, rootsOf } from '../../git/rewrite/contents.js';
import { type Graph, readGraph } from '../../git/rewrite/graph.js';
import type { RawObjects } from '../../git/rewrite/raw-objects.js';
import { CommitRewriter } from '../../git/rewrite/rewrite-commits.js';
import type { Editor } from '../../git/rewrite/rewrite-tree.js';
import { assertNotCancelled, type Context } from '../../home/context.js';
import { FileEraser, mapText } from '../../model/forget/erase-file.js';
import { eraseMessage } from '../../model/forget/erase-message.js';
import { Eraser, type Hit, type Target } from '../../model/forget/eraser.js';
import { type Position, readRecord } from '../../model/forget/positions.js';
import { readTrailers } from '../../model/history/commit-message.js';
import { makeId } from '../../model/ledger/stamp.js';
import { positionsOf } from './positions.js';

/** One forget, with its texts. */
export interface Forget {
  id: string;
  targets: Target[];
}

export interface Erased {
  after: Contents;
  /** The history as it was. */
  graph: Graph;
  /** The new id of each commit that has one. */
  moved: Map<string, string>;
  /** How many commits held a target. */
  commits: number;
  /** The entries that held one, as the commits' trailers give them. */
  told: Set<string>;
  positions: Position[];
  eraser: Eraser;
}

/** Works out a repository's contents without the targets. The commits of `frozen` stay as they are. */
export async function erase(
  context: Context,
  objects: RawObjects,
  before: Contents,
  forget: Forget,
  frozen?: Graph,
): Promise<Erased> {
  const graph: Graph = before.refs.size > 0 ? await readGraph(objects, rootsOf(before)) : new Map();
  let done = 0;
  const showProgress = () => context.progress?.(`going through history: ${done} of ${graph.size} commits`);
  const onStep = (commits: number) => {
    assertNotCancelled(context);
    done = commits;
    showProgress();
  };
  // A stamp's id may be found only after commits that have it are done. All is then done again, with that id too.
  for (let { targets } = forget; ; ) {
    const [eraser, told] = [new Eraser(targets, forget.id), new Set<string>()];
    const editor = editorFor(eraser, told, showProgress);
    const rewriter = new CommitRewriter(objects, editor);
    await rewriter.rewrite(graph, (oid) => frozen?.has(oid) ?? false, onStep);
    const after = await rewriteContents(before, graph, rewriter, editor);
    if (eraser.discovered.size === 0) {
      const positions = await positionsOf(objects, rewriter.firstHits);
      return { after, graph, moved: rewriter.moved, commits: rewriter.edited, told, positions, eraser };
    }
    const withNewId = (found: Target) =>
      found.kind === 'stamp' ? { ...found, to: makeId(randomUUID(), () => false) } : found;
    targets = [...targets, ...[...eraser.discovered.values()].map(withNewId)];
  }
}

function editorFor(eraser: Eraser, told: Set<string>, beforeFile: () => void): Editor<Hit> {
  const files = new FileEraser(eraser);
  const newHits = () => {
    eraser.hits = new Map();
    return eraser.hits;
  };
  const message = (text: string) => {
    const erased = readRecord(text) ? text : eraseMessage(eraser, text);
    for (const { entry } of (erased !== text && readTrailers(text)?.events) || []) {
      if (eraser.isGone(entry) || eraser.words(entry) !== entry) told.add(entry);
    }
    return erased;
  };
  return {
    name: (name) => ({ hits: newHits(), value: eraser.name(name) }),
    message: (bytes) => ({ hits: newHits(), value: mapText(bytes, message) }),
    async file(path, bytes, beside) {
      beforeFile();
      return { hits: newHits(), value: await files.erase(path, bytes, beside) };
    },
  };
}
