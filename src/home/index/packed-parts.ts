import { once } from '../../base/memo.js';
import type { Scope } from '../../model/document/file-names.js';
import type { PackedFile } from '../../model/search/pack-format.js';
import type { Part } from '../../model/search/postings.js';
import type { Brain } from '../brain.js';
import { basesIn } from './basis.js';
import { packOf } from './stored-pack.js';
import type { SurveyedFile } from './survey.js';
import { isIndexed, type Survey, versionOfAll } from './survey.js';

export interface LooseFile extends SurveyedFile {
  scope: Scope;
}

/** How much of a brain its packs can still answer for. */
export interface Packed {
  /** The packs, each with those of its files that it is still right about. */
  parts: Part[];
  /** The length of those files' terms, and when the clock alone may change one of them. */
  length: number;
  until: number;
  /** The files that are left. */
  loose: LooseFile[];
  /** The scopes that a new pack would leave with fewer of those. */
  behind: Scope[];
}

export function packedPartsOf(brain: Brain, surveys: readonly Survey[]): Packed {
  const { now } = brain.context;
  const version = versionOfAll(surveys);
  const basisOf = once(() => basesIn(surveys));
  const found: Packed = { parts: [], loose: [], length: 0, until: Infinity, behind: [] };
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
    if (loose.length > 0 && !(isSameBrain && files.length === pack.files.length)) found.behind.push(survey.scope);
  }
  return found;
}
