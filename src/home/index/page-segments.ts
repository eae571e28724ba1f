import type { Select } from '../../git/repository.js';
import { fileKey } from '../../model/document/file-names.js';
import type { Page } from '../../model/page/page.js';
import { PageSegment } from '../../model/search/page-segment.js';
import type { SegmentFile } from '../../model/search/segment.js';
import type { Brain } from '../brain.js';
import { allPages } from '../pages.js';
import { viewsOf } from '../view.js';
import { termsOfEntries } from './stored-terms.js';
import { isIndexed } from './survey.js';

/** By what a page retires, which is the same object for as long as the page is judged alike. */
const segments = new WeakMap<Page['retired'], PageSegment>();

export function segmentOf({ repositories, context: { now } }: Brain, page: Page): PageSegment {
  const { document, scope, retired } = page;
  const known = segments.get(retired);
  const isOfPage = known?.page.document === document && known.page.ledger === page.ledger;
  if (isOfPage && known.madeAt <= now && now < known.changesAt) return known;
  const segment = new PageSegment(page, termsOfEntries(repositories[scope], document), now);
  segments.set(retired, segment);
  return segment;
}

type Named = Pick<SegmentFile, 'scope' | 'path'>;

/** Picks these files and those of the same names, which it takes to judge them. */
export function withNamesakes(files: readonly { path: string }[]): Select {
  const keys = new Set(files.map(({ path }) => fileKey(path)));
  return (paths) => paths.filter((path) => keys.has(fileKey(path)) && isIndexed(path));
}

/** The pages of these files as they are now. One that is gone, or cannot be read, has none. */
export async function pagesOfFiles(brain: Brain, files: readonly Named[]): Promise<Page[]> {
  const wanted = new Set(files.map(({ scope, path }) => `${scope} ${path}`));
  const pages = allPages(brain, await viewsOf(brain, withNamesakes(files)));
  return pages.filter(({ scope, document }) => wanted.has(`${scope} ${document.path}`));
}

export const segmentsOfFiles = async (brain: Brain, files: readonly Named[]): Promise<PageSegment[]> =>
  (await pagesOfFiles(brain, files)).map((page) => segmentOf(brain, page));
