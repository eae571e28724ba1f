import type { Brain } from '../../home/brain.js';
import type { BrainIndex } from '../../home/index/brain-index.js';
import { pagesOfFiles } from '../../home/index/page-segments.js';
import { checksumOf } from '../../home/index/survey.js';
import { FileVectors } from './file-vectors.js';
import type { InstalledModel } from './installed.js';

/** Counts of texts. Each entry and each heading is one, and a long entry is several. */
export interface Embedded {
  texts: number;
  /** Those that have no vector yet. */
  missing: number;
}

/** What is stored for each file of the index. It reads none of the brain's files. */
export function storedVectors({ repositories }: Brain, index: BrainIndex, model: InstalledModel): FileVectors[] {
  return index.surveys.flatMap(({ scope, files, fromFolder }) => {
    const checksums = new Map(files.map(({ path, checksum }) => [path, checksum]));
    const repository = repositories[scope];
    return index.files
      .filter(({ file }) => file.scope === scope)
      .map(({ segment, file }) => {
        const checksum = checksums.get(file.path) ?? '';
        return new FileVectors({ segment, file, repository, checksum, fromFolder }, model);
      });
  });
}

/** Reads the files whose vectors are not all stored. One that has changed again since the index was opened is left out. */
export async function laidOut(brain: Brain, all: FileVectors[]): Promise<FileVectors[]> {
  const files = all.flatMap(({ isDone, version }) => (isDone ? [] : version.file));
  if (files.length === 0) return all;
  const pages = await pagesOfFiles(brain, files);
  const documents = new Map(pages.map(({ scope, document }) => [`${scope} ${document.path}`, document]));
  return all.filter((vectors) => {
    if (vectors.isDone) return true;
    const { file, checksum } = vectors.version;
    const document = documents.get(`${file.scope} ${file.path}`);
    if (!document || checksumOf(document.bytes) !== checksum) return false;
    vectors.layOut(document.entries);
    return true;
  });
}

export const vectorsOf = (brain: Brain, index: BrainIndex, model: InstalledModel): Promise<FileVectors[]> =>
  laidOut(brain, storedVectors(brain, index, model));

export const countOf = (files: readonly FileVectors[]): Embedded => ({
  texts: files.reduce((sum, { table }) => sum + table.rows, 0),
  missing: files.reduce((sum, { table }) => sum + table.missingRows().length, 0),
});
