import { groupBy } from '../../base/memo.js';
import type { Graph, Node } from '../../git/rewrite/graph.js';
import type { RawObjects } from '../../git/rewrite/raw-objects.js';
import { textOfFile } from '../../model/forget/erase-file.js';
import type { Hit, Target } from '../../model/forget/eraser.js';
import { joinParts, type Span } from '../../model/forget/parts.js';
import { type Position, readingOfFile, readingOfMessage } from '../../model/forget/positions.js';

/** Gives the reading of each part of a commit, or `undefined` past the last one. */
function partsOf(objects: RawObjects, node: Node): (part: number) => Promise<string | undefined> {
  const readings = new Map([[0, readingOfMessage(textOfFile(node.message))]]);
  let rows: string[] | undefined;
  return async (part) => {
    if (readings.has(part)) return readings.get(part);
    rows ??= (await objects.git(['ls-tree', '-r', '-z', node.tree])).split('\0');
    const [, type, oid = '', path = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(rows[part - 1] ?? '') ?? [];
    if (type) readings.set(part, type === 'blob' ? readingOfFile(path, (await objects.read(oid)).content) : path);
    return readings.get(part);
  };
}

/** It starts at -1 if the reading lacks the text. */
function spanIn(reading: string, text: string): Span {
  const start = reading.indexOf(text);
  return [start, start + text.length];
}

/** Where each target stands in the commits that are the first to hold it. */
export async function positionsOf(objects: RawObjects, firstHits: [Node, string, Hit][]): Promise<Position[]> {
  const positions: Position[] = [];
  for (const [node, hits] of groupBy(firstHits, ([one]) => one)) {
    const read = partsOf(objects, node);
    for (const [, , { kind, text, parts, to, under: above }] of hits) {
      for (let part = 0; ; part++) {
        const reading = await read(part);
        if (reading === undefined) break;
        const [start, end] = spanIn(reading, text);
        const under = above?.map((one) => spanIn(reading, one));
        if (start < 0 || under?.some(([from]) => from < 0)) continue;
        positions.push({ kind, commit: node.outline, part, start, end, parts, under, to });
        break;
      }
    }
  }
  return positions;
}

/**
 * Reads the targets at their positions, in the commits of `old` that `renewed` has in another version. It gives those
 * commits too: the targets were read rightly only if erasing them turns each into that other version.
 */
export async function targetsAt(
  objects: RawObjects,
  positions: Position[],
  old: Graph,
  renewed: Graph,
): Promise<{ targets: Target[]; sources: string[] }> {
  const outlines = new Set([...renewed.values()].map(({ outline }) => outline));
  const replaced = [...old.values()].filter(({ oid, outline }) => !renewed.has(oid) && outlines.has(outline));
  const byOutline = groupBy(replaced, ({ outline }) => outline);
  const found = { targets: [] as Target[], sources: [] as string[] };
  for (const [outline, inCommit] of groupBy(positions, ({ commit }) => commit)) {
    const [node] = byOutline.get(outline) ?? [];
    if (!node) continue;
    found.sources.push(node.oid);
    const read = partsOf(objects, node);
    for (const { kind, part, start, end, parts, under: spans, to } of inCommit) {
      const reading = (await read(part)) ?? '';
      const [text, under] = [reading.slice(start, end), spans?.map((span) => reading.slice(...span))];
      if (text) found.targets.push({ kind, text: parts ? joinParts(text, parts) : text, under, to });
    }
  }
  return found;
}
