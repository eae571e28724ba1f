import { mostAlike } from '../../base/collect.js';
import { perObject } from '../../base/memo.js';
import type { Document } from '../document/document.js';
import { formatOf } from '../document/file-names.js';
import { shareInCommon } from '../match/likeness.js';

const keysOf = perObject(({ entries }: Document) => {
  const facts = entries.filter(({ level }) => !level);
  return new Set((facts.length > 0 ? facts : entries).map(({ key }) => key));
});

/** The new path of each deleted file that shares at least half of its entries with a created one. */
export function renamedFiles(deleted: Document[], created: Document[]): Map<string, string> {
  const free = new Set(created);
  const renames = new Map<string, string>();
  for (const old of deleted) {
    const scoreOf = (other: Document) =>
      formatOf(other.path) === formatOf(old.path) ? shareInCommon(keysOf(old), keysOf(other)) : 0;
    const [heir] = mostAlike(free, scoreOf, 0.5);
    if (heir && free.delete(heir)) renames.set(old.path, heir.path);
  }
  return renames;
}
