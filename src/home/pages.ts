import { attempt, VantError } from '../base/errors.js';
import { groupBy } from '../base/memo.js';
import type { Scope } from '../model/document/file-names.js';
import { fileKey, findPath, formatOf, isItem, publicFirst } from '../model/document/file-names.js';
import { fileMayHoldFact } from '../model/match/same-fact.js';
import { pagesOf } from '../model/page/judge.js';
import type { Page, Side } from '../model/page/page.js';
import type { Brain } from './brain.js';
import { sideIn } from './documents.js';
import { fileNotFound } from './file-list.js';
import { pathFor, type View } from './view.js';

// From views of the scopes to pages, which know what is retired.

/** The file of this name in each view, the public one first, whether or not it is there. */
export function sidesNamed(views: readonly View[], name: string): Side[] {
  const ordered = publicFirst(views);
  const exact = ordered.map((view) => findPath(view.paths, name, 'md'));
  const paths = exact.some(Boolean) ? exact : ordered.map((view) => pathFor(view.paths, name));
  const lead =
    paths.find((path) => path && formatOf(path) === 'md') ??
    paths.find(Boolean) ??
    (formatOf(name) ? name : `${name}.md`);
  return ordered.map((view, index) =>
    sideIn(view, fileKey(paths[index] ?? '') === fileKey(lead) ? paths[index] : undefined, lead),
  );
}

export const pagesNamed = ({ context }: Brain, views: readonly View[], name: string): Page[] =>
  pagesOf(sidesNamed(views, name), context.now);

/**
 * Every file of the views that can be read, or those of which either scope's copy passes `test`. Each that cannot be
 * read is named through `notify`, and stops no other.
 */
export function allPages({ context }: Brain, views: readonly View[], test?: (bytes: Buffer) => boolean): Page[] {
  // The ledgers are read first, since a damaged one must stop the call and not be passed over as a file is.
  const judged = views.map((view) => view.withLedger(view.ledger));
  const files = judged.flatMap((view) =>
    [...view.snapshot.files].filter(([path]) => isItem(path)).map(([path, content]) => ({ view, path, content })),
  );
  return [...groupBy(files, ({ path }) => fileKey(path)).values()].flatMap((namesakes) => {
    if (test && !namesakes.some(({ content }) => content instanceof Buffer && test(content))) return [];
    const sides = judged.flatMap((view) => {
      const read = namesakes
        .filter((file) => file.view === view)
        .flatMap(({ path }) => {
          context.progress?.(`reading ${path}`);
          const side = attempt(() => sideIn(view, path, path));
          if (!(side instanceof VantError)) return [side];
          context.notify(`skipped in the ${view.scope} scope: ${side.message}`);
          return [];
        });
      return read.length > 0 ? read : [sideIn(view, undefined, namesakes[0]?.path ?? '')];
    });
    return pagesOf(sides, context.now).filter(({ exists }) => exists);
  });
}

/** The pages that could hold one of these facts. The other files are not parsed. */
export function pagesStating(brain: Brain, views: readonly View[], facts: string[]): Page[] {
  const tests = facts.map(fileMayHoldFact);
  return allPages(brain, views, (bytes) => tests.some((mayHold) => mayHold(bytes)));
}

/** A name is known if it has a file, or records that have outlived their file. */
export function assertNamed(pages: readonly Page[], file: string, views: readonly View[], scope?: Scope): void {
  if (pages.every(({ exists, marks }) => !exists && marks.length === 0)) throw fileNotFound(file, views, scope);
}
