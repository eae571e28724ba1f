import { once } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { basesIn } from '../../home/index/basis.js';
import { BrainIndex } from '../../home/index/brain-index.js';
import { packOf } from '../../home/index/stored-pack.js';
import { isIndexed, type Survey, surveysOf, versionOfAll } from '../../home/index/survey.js';
import type { PackedFile } from '../../model/search/pack-format.js';
import type { Part } from '../../model/search/postings.js';
import { affordable, type LooseFile, noteIfSlow, whenToPack } from './loose-files.js';

// Like git's objects, files are either packed or loose. A pack answers without its files being read. A file that has
// changed since, or whose marks have, is read and judged as it is now. When too much is loose, all is packed again.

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
  const when = canPack && !packed.isCurrent ? whenToPack(packed.loose, packed.length, surveys, wait) : undefined;
  if (when === 'now') {
    await (await import('../../home/index/repack.js')).repack(brain);
    packed = packedPartsOf(brain, surveys);
  }

  const loose = wait || !canPack ? packed.loose : affordable(brain, packed.loose);
  noteIfSlow(brain, loose);
  const segments =
    loose.length > 0 ? await (await import('../../home/index/page-segments.js')).segmentsOfFiles(brain, loose) : [];
  const parts = [...packed.parts, ...segments.map((segment) => ({ segment, files: segment.files }))];
  const isComplete = loose.length === packed.loose.length;
  // Only now, so that the other process finds the files parsed.
  if (when === 'soon' || !isComplete)
    (await import('../../pipeline/background-jobs.js')).inBackground(brain, 'index-in-background');

  const changesAt = segments.reduce((next, segment) => Math.min(next, segment.changesAt), packed.until);
  return new BrainIndex(brain, parts, surveys, `${versionOfAll(surveys)} ${changesAt} ${isComplete}`, isComplete);
}

/** The packs, each with those of its files that it is still right about, and the files that are left. */
function packedPartsOf(brain: Brain, surveys: readonly Survey[]) {
  const { now } = brain.context;
  const version = versionOfAll(surveys);
  const basisOf = once(() => basesIn(surveys));
  const found = { parts: [] as Part[], loose: [] as LooseFile[], length: 0, until: Infinity, isCurrent: true };
  for (const survey of surveys) {
    const pack = packOf(brain, survey.scope);
    const isSameBrain = pack?.head.version === version;
    const isRight = (file: PackedFile) =>
      now < (file.changesAt ?? Infinity) && (isSameBrain || file.basis === basisOf()(file, file.takesAnyMark));
    // What had expired when the pack was made may hold again at an earlier time.
    const right = pack && now >= pack.head.madeAt ? pack.files.filter(isRight) : [];
    const files = right.length === pack?.files.length ? pack.files : right;
    if (pack && files.length > 0) found.parts.push({ segment: pack, files });
    for (const { length, changesAt = Infinity } of files) {
      found.length += length;
      found.until = Math.min(found.until, changesAt);
    }
    if (isSameBrain && files.length === pack.files.length && pack.head.isWhole) continue;
    const paths = new Set(files.map(({ path }) => path));
    const loose = survey.files.filter(({ path }) => !paths.has(path) && isIndexed(path));
    found.loose.push(...loose.map((file) => ({ ...file, scope: survey.scope })));
    if (loose.length > 0 && !(isSameBrain && files.length === pack.files.length)) found.isCurrent = false;
  }
  return found;
}
