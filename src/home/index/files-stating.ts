import type { Select } from '../../git/repository.js';
import { fileKey, isItem } from '../../model/document/file-names.js';
import { keyOf } from '../../model/document/key.js';
import { hashOfFact } from '../../model/match/same-fact.js';
import type { Brain } from '../brain.js';
import { ALL_ITEMS, pathFor } from '../view.js';
import { packOf } from './stored-pack.js';
import type { Survey } from './survey.js';

/**
 * Picks the files with these names, and those that may state one of these facts, each with its namesakes in the other
 * scopes. A file is passed over only if its pack has it as it is now, and has none of the facts in it.
 */
export function filesStating(brain: Brain, surveys: readonly Survey[], facts: string[], names: string[]): Select {
  // A text of several lines may be spread over several entries.
  if (facts.some((fact) => /[\r\n]/.test(fact))) return ALL_ITEMS;
  const hashes = facts.map((fact) => hashOfFact(keyOf(fact)));
  const [lacking, others] = [new Set<string>(), new Set<string>()];
  for (const { scope, files } of surveys) {
    const pack = packOf(brain, scope);
    const packed = new Map(pack?.files.map((file) => [file.path, file]));
    for (const { path, checksum } of files) {
      const file = packed.get(path);
      const lacksAll = file?.checksum === checksum && !hashes.some((hash) => pack?.hasFact(file, hash));
      (lacksAll ? lacking : others).add(fileKey(path));
    }
  }
  for (const key of others) lacking.delete(key);
  return (paths) => {
    const own = new Set(names.map((name) => fileKey(pathFor(paths, name) ?? name)));
    return paths.filter((path) => (!lacking.has(fileKey(path)) || own.has(fileKey(path))) && isItem(path));
  };
}
