import { dirname, join } from 'node:path';
import { tolerate } from '../base/errors.js';
import { type Fs, flushFolder, inspect, listIfThere, makeFolder, rename } from '../base/files.js';
import type { Progress } from '../base/progress.js';
import { SCOPES, type Scope } from '../model/document/file-names.js';
import { codeFilesInScope, isFlat, isTelltale, modelsOf } from './layout.js';

/** What becomes of one file of the flat layout. Paths are from its scope's folder. */
export interface Move {
  scope: Scope;
  path: string;
  /** `duplicate` and `set aside`: the brain has the same, or another, file of that name. A `link` is left alone. */
  action: 'moved' | 'duplicate' | 'set aside' | 'link';
}

/** Where a file goes that lost to the brain's own. It is under `models/`, in neither scope. */
export const SET_ASIDE = 'set-aside';

/** The files that mark the layout come last, so that a run cut short is still recognised, and taken up again. */
export function planMoves(fs: Fs, home: string, brain: string, stack: readonly string[]): Move[] {
  const moves = SCOPES.filter((scope) => isFlat(fs, home, scope)).flatMap((scope) => {
    const root = modelsOf(home, scope);
    const isBrain = (name: string) =>
      name === brain ||
      stack.includes(name) ||
      listIfThere(fs, join(root, name)).some((inner) => inner.name === '.git' || isTelltale(inner.name));
    const walk = (prefix: string): Move[] =>
      listIfThere(fs, join(root, prefix)).flatMap((entry): Move[] => {
        const path = prefix + entry.name;
        if (entry.name === '.git' || (entry.isDirectory() && !prefix && isBrain(path))) return [];
        if (entry.isDirectory()) return walk(`${path}/`);
        return [
          { scope, path, action: entry.isFile() ? actionFor(fs, join(root, path), join(root, brain), path) : 'link' },
        ];
      });
    const ofCode = new Set(codeFilesInScope(fs, home, scope));
    return walk('').filter(({ path }) => !ofCode.has(path));
  });
  return moves.sort((a, b) => Number(isTelltale(a.path)) - Number(isTelltale(b.path)));
}

function actionFor(fs: Fs, source: string, brainDir: string, path: string): Move['action'] {
  for (let above = dirname(path); above !== '.'; above = dirname(above)) {
    if (inspect(fs, join(brainDir, above))?.isDirectory() === false) return 'set aside';
  }
  const target = inspect(fs, join(brainDir, path));
  if (!target) return 'moved';
  return target.isFile() && fs.readFileSync(source).equals(fs.readFileSync(join(brainDir, path)))
    ? 'duplicate'
    : 'set aside';
}

export function applyMoves(fs: Fs, home: string, brain: string, moves: readonly Move[], progress?: Progress): void {
  for (const { scope, path, action } of moves) {
    if (action === 'link') continue;
    progress?.(`moving ${path}`);
    const source = modelsOf(home, scope, path);
    const root = action === 'moved' ? modelsOf(home, scope, brain) : modelsOf(home, SET_ASIDE, scope);
    if (action === 'duplicate') fs.unlinkSync(source);
    else {
      makeFolder(fs, root, scope === 'private' ? 0o700 : undefined);
      let target = join(root, path);
      while (inspect(fs, target)) target += '~';
      makeFolder(fs, dirname(target));
      rename(fs, source, target);
      flushFolder(fs, dirname(target));
    }
    flushFolder(fs, dirname(source));
    for (let above = dirname(path); above !== '.'; above = dirname(above)) {
      tolerate(['ENOTEMPTY'], () => fs.rmdirSync(modelsOf(home, scope, above)));
    }
  }
}
