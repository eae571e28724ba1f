import { VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import type { Document } from '../document/document.js';
import { fileKey, formatOf, nameOf } from '../document/file-names.js';
import { parseDocument } from '../document/parse.js';
import { bind } from '../ledger/binding.js';
import { type Ledger, type Mark, replaceMarks } from '../ledger/ledger.js';
import { adoptMarks, restamp } from '../ledger/stamp.js';
import { type Contents, caseTwins, documentsOf } from './check-brain.js';
import { fixFrontmatter } from './fix-frontmatter.js';

export interface Fixed {
  /** Only those that changed. */
  files: Map<string, Buffer>;
  ledger?: Ledger;
}

/**
 * Mends what has one right answer: frontmatter, stamps, and the record of an entry that was moved to another file.
 * The files that are `waiting` stay as they are.
 */
export function fixBrain(
  files: Contents,
  given: Ledger | undefined,
  waiting: ReadonlySet<string>,
  progress?: Progress,
): Fixed {
  const documents = [...documentsOf(files, progress)].flatMap(([path, parsed]) => {
    if (parsed instanceof VantError) return [];
    return [formatOf(path) === 'md' ? parseDocument(path, fixFrontmatter(parsed.bytes), parsed) : parsed];
  });
  const held = new Set([...waiting, ...caseTwins(files).flat()]);
  const free = documents.filter(({ path }) => !held.has(path));
  let ledger = given && rehomed(documents, given);
  for (const document of free) {
    progress?.(`looking for the marks of ${document.path}`);
    ledger &&= adoptMarks(document, ledger);
  }
  const changed = free
    .map((document) => {
      progress?.(`mending ${document.path}`);
      return ledger ? restamp(document, ledger) : document;
    })
    .filter(({ path, bytes }) => bytes !== files.get(path));
  return { files: new Map(changed.map(({ path, bytes }) => [path, bytes])), ledger };
}

/** The ledger, with each record naming the file that its stamp now stands in. */
function rehomed(documents: Document[], ledger: Ledger): Ledger {
  const places = documents.flatMap((document) =>
    [...bind(document, ledger).own.values()].map((mark) => ({ mark, path: document.path })),
  );
  const moves = new Map<Mark, Mark>();
  for (const [mark, found] of groupBy(places, ({ mark }) => mark)) {
    const atHome = found.some(({ path }) => fileKey(path) === fileKey(mark.file));
    if (found[0] && mark.id && !atHome) moves.set(mark, { ...mark, file: nameOf(found[0].path) });
  }
  return replaceMarks(ledger, moves);
}
