import { BUILD } from '../../git/store/cache.js';
import { takesAnyMark } from '../../model/page/bearing.js';
import type { Page } from '../../model/page/page.js';
import { type PageToPack, writePack } from '../../model/search/pack-writer.js';
import type { Brain } from '../brain.js';
import { allPages } from '../pages.js';
import { ALL_ITEMS, viewsOf } from '../view.js';
import { basesIn } from './basis.js';
import { segmentOf } from './page-segments.js';
import { packName } from './stored-pack.js';
import { checksumOf, isIndexed, surveyOfView, versionOfAll } from './survey.js';

/** Packs all files of each scope anew. A pack is kept with its own scope, and holds no words of a narrower one. */
export async function repack(brain: Brain): Promise<void> {
  const { context, repositories } = brain;
  const views = await viewsOf(brain, ALL_ITEMS);
  const surveys = views.map(surveyOfView);
  // A file that cannot be read is named by the read that follows.
  const pages = allPages({ ...brain, context: { ...context, notify: () => {} } }, views);
  const basisOf = basesIn(surveys);
  const about = { maker: BUILD, version: versionOfAll(surveys), madeAt: context.now };

  for (const { scope, files, fromFolder } of surveys) {
    if (!fromFolder) continue;
    const own = pages.filter((page) => page.scope === scope && isIndexed(page.document.path));
    const isWhole = own.length === files.filter(({ path }) => isIndexed(path)).length;
    const toPack = (page: Page): PageToPack => {
      const [takesAny, segment] = [takesAnyMark(page), segmentOf(brain, page)];
      const { changesAt } = segment;
      const basis = basisOf({ scope, path: page.document.path }, takesAny);
      return {
        segment,
        basis,
        checksum: checksumOf(page.document.bytes),
        takesAnyMark: takesAny,
        ...(changesAt < Infinity && { changesAt }),
      };
    };
    const make = () => writePack(own.map(toPack), { ...about, isWhole });
    repositories[scope].cache.writeWhole(packName(brain), make, { flush: true });
  }
}
