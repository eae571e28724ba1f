import type { Brain } from '../../home/brain.js';
import { BrainIndex } from '../../home/index/brain-index.js';
import { packedPartsOf } from '../../home/index/packed-parts.js';
import { type Survey, surveysOf, versionOfAll } from '../../home/index/survey.js';
import { affordable, noteIfSlow, whenToPack } from './loose-files.js';

// Like git's objects, files are either packed or loose. A pack answers without its files being read. A file that has
// changed since, or whose marks have, is read and judged as it is now. When too much of a scope is loose, it is packed again.

interface Opening {
  /** If false, the index may lack files, which a background process then packs. */
  wait?: boolean;
  /** For a caller that has just taken them. */
  surveys?: Survey[];
}

/** The index of all that the call may read. It never holds what has been retired or changed. */
export async function openIndex(brain: Brain, { wait = true, ...given }: Opening = {}): Promise<BrainIndex> {
  const surveys = given.surveys ?? (await surveysOf(brain));
  let packed = packedPartsOf(brain, surveys);
  const canPack = surveys.every(({ fromFolder }) => fromFolder);
  const toPack = canPack && packed.behind.length > 0 ? whenToPack(brain, packed, surveys, wait) : [];
  if (toPack !== 'soon' && toPack.length > 0) {
    await (await import('../../home/index/repack.js')).repack(brain, surveys, toPack);
    packed = packedPartsOf(brain, surveys);
  }

  const loose = wait || !canPack ? packed.loose : affordable(brain, packed.loose);
  noteIfSlow(brain, loose);
  const segments =
    loose.length > 0 ? await (await import('../../home/index/page-segments.js')).segmentsOfFiles(brain, loose) : [];
  const parts = [...packed.parts, ...segments.map((segment) => ({ segment, files: segment.files }))];
  const isComplete = loose.length === packed.loose.length;
  // Only now, so that the other process finds the files parsed.
  if (toPack === 'soon' || !isComplete)
    (await import('../../pipeline/background-jobs.js')).inBackground(brain, 'index-in-background');

  const changesAt = segments.reduce((next, segment) => Math.min(next, segment.changesAt), packed.until);
  return new BrainIndex(brain, parts, surveys, `${versionOfAll(surveys)} ${changesAt} ${isComplete}`, isComplete);
}
