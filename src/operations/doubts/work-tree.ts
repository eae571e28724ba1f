import type { Stats } from 'node:fs';
import type { Fs } from '../../base/files.js';
import { remember } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import type { CodeRepository } from '../../git/code/code-repository.js';
import { ignoringFailure } from '../../git/store/cache.js';
import { anyWordOf, isCode, LARGEST_CODE_FILE } from '../../model/doubts/code-text.js';
import type { Name } from '../../model/doubts/name.js';
import { partNamed, stemOf } from '../../model/doubts/paths.js';
import { definesScript, isManifest } from '../../model/doubts/scripts.js';
import type { Witness } from './findings.js';

/** A checkout, at the commit `head`. */
export interface Code {
  git: CodeRepository;
  tree: WorkTree;
  progress?: Progress;
  head: string;
}

/** The files of a checkout as they are on disk, for the length of one call. Paths are from its root. */
export class WorkTree {
  private readonly stats = new Map<string, Stats | null>();

  constructor(
    private readonly fs: Fs,
    readonly root: string,
  ) {}

  stat(file: string): Stats | null {
    const look = () => this.fs.lstatSync(`${this.root}/${file}`, { throwIfNoEntry: false });
    return remember(this.stats, file, () => ignoringFailure(look) ?? null);
  }

  /** A link counts too. */
  isFile(path: string): boolean {
    return this.stat(path)?.isDirectory() === false;
  }

  isReadable(file: string): boolean {
    const stats = this.stat(file);
    return stats?.isFile() === true && stats.size <= LARGEST_CODE_FILE;
  }

  /** Empty for a link, or a file that is binary or very large. */
  text(file: string): string {
    if (!this.isReadable(file)) return '';
    const bytes = ignoringFailure(() => this.fs.readFileSync(`${this.root}/${file}`));
    return !bytes || bytes.subarray(0, 8000).includes(0) ? '' : bytes.toString('latin1');
  }

  witness(file: string): Witness {
    const stats = this.stat(file);
    return { file, stamp: stats ? `${stats.size} ${stats.ctimeMs}` : undefined };
  }

  /** Whether this file shows that the checkout has the name. */
  shows(one: Name, { file, stamp }: Witness): boolean {
    if (one.kind === 'path') return partNamed(one, file) !== undefined && this.stat(file) !== null;
    if (!this.stat(file)) return false;
    if (stamp === this.witness(file).stamp) return true;
    if (one.kind === 'script') return isManifest(one.tool, file) && definesScript(one.tool, one.name, this.text(file));
    return modulesIn(file).includes(one.name) || (isCode(file) && anyWordOf([one.name]).test(this.text(file)));
  }
}

/** In many languages a folder or a file is a module of that name. */
export const modulesIn = (file: string): string[] => (isCode(file) ? stemOf(file).split('/') : []);
