import { BUILD } from '../../git/store/cache.js';
import type { Scope } from '../../model/document/file-names.js';
import { takesAnyMark } from '../../model/page/bearing.js';
import type { Page } from '../../model/page/page.js';
import { type PageToPack, writePack } from '../../model/search/pack-writer.js';
import type { Brain } from '../brain.js';
import { allPages } from '../pages.js';
import { viewsOf } from '../view.js';
import { basesIn } from './basis.js';
import { segmentOf, withNamesakes } from './page-segments.js';
import { packName } from './stored-pack.js';
import { agree, checksumOf, isIndexed, type Survey, versionOfAll } from './survey.js';

/** Packs all files of these scopes anew. A pack is kept with its own scope, and holds no words of a narrower one. */
export async function repack(brain: Brain, surveys: readonly Survey[], scopes: readonly Scope[]): Promise<void> {
  const { context, repositories } = brain;
  const toPack = surveys.filter(({ scope, fromFolder }) => fromFolder && scopes.includes(scope));
  const views = await viewsOf(brain, withNamesakes(toPack.flatMap(({ files }) => files)));
  // What has changed since the survey is left to a later call.
  if (!views.every((view) => surveys.some((survey) => agree(survey, view)))) return;
  // A file that cannot be read is named by the read that follows.
  const pages = allPages({ ...brain, context: { ...context, notify: () => {} } }, views);
  const basisOf = basesIn(surveys);
  const about = { maker: BUILD, version: versionOfAll(surveys), madeAt: context.now };

  for (const { scope, files } of toPack) {
    const own = pages.filter((page) => page.scope === scope && isIndexed(page.document.path));
    const isWhole = own.length === files.filter(({ path }) => isIndexed(path)).length;
    const described = (page: Page): PageToPack => {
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
    const make = () => writePack(own.map(described), { ...about, isWhole });
    repositories[scope].cache.writeWhole(packName(brain, scope), make, { flush: true });
  }
}
