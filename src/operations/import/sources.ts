import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { attempt, toVantError, VantError } from '../../base/errors.js';
import { type Fs, inspect, listIfThere, readIfThere } from '../../base/files.js';
import { LIMITS, tooLarge } from '../../base/limits.js';
import { remember } from '../../base/memo.js';
import { compareText } from '../../base/text.js';
import { notPlain } from '../../git/store/folder.js';
import type { Brain } from '../../home/brain.js';
import { modelsOf } from '../../home/layout.js';
import { assertText, type Document } from '../../model/document/document.js';
import {
  cleanName,
  formatOf,
  LEDGER_PATH,
  newPath,
  type Scope,
  withoutExtension,
} from '../../model/document/file-names.js';
import { parseDocument } from '../../model/document/parse.js';
import { atPathsIn } from '../../model/import/at-paths.js';
import { jsonToMarkdown } from '../../model/import/json-memories.js';
import { type Ledger, parseLedger } from '../../model/ledger/ledger.js';
import { privacyTest } from './privacy.js';
import { type Project, pathInside, projectFinder, upFrom } from './project.js';

export interface Incoming {
  /** Where it goes in the brain. */
  path: string;
  /** Its path is the one that `ledger` knows it by. */
  document: Document;
  /** That of the brain which the file is in, if it is in one. */
  ledger?: Ledger;
  passedOver?: string;
  /** The repository that the file is in, and its path there. */
  inGit?: { project: Project; path: string };
}

/** By the path from what was named: each file, or why it cannot be had. */
export type Sources = Map<string, Incoming | VantError>;

/** The files whose `@path` lines a host follows, and how many steps Claude Code follows them for. */
const INSTRUCTIONS = /^(claude|agents|gemini)(\.local)?\.md$/i;
const MOST_HOPS = 4;

/** What there is to import at `given`, with the files that it includes by `@path`. */
export async function readSources(brain: Brain, given: string, scope: Scope): Promise<Sources> {
  const { fs, env } = brain.context;
  const stats = fs.statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new VantError('FILE_NOT_FOUND', `there is nothing at ${given}`, { hint: 'check the path' });
  const base = fs.realpathSync(stats.isDirectory() ? given : dirname(given));
  const projectsOf = projectFinder(brain.context);
  const top = projectsOf(base)[0]?.dir ?? base;
  const refusalOf = scope === 'public' ? privacyTest(brain, top, projectsOf) : undefined;
  const models = inspect(fs, modelsOf(brain.home)) && fs.realpathSync(modelsOf(brain.home));
  const sources: Sources = new Map();
  const ledgerAt = ledgerFinder(fs);
  const seen = new Set<string>();
  /** The files whose `@path` lines are still to be followed, the nearest first. */
  const including: { dir: string; document: Document; hops: number }[] = [];

  const add = async (path: string, hops?: number, spelt = path) => {
    const real = fs.realpathSync(path);
    const source = relative(base, path);
    const name = pathInside(base, path) ?? pathInside(top, path) ?? basename(path);
    const read = (): Incoming => {
      brain.context.progress?.(`reading ${source}`, inspect(fs, real)?.size);
      const [project] = projectsOf(dirname(real));
      const inGit = project && { project, path: pathInside(project.dir, real) as string };
      return { ...readSource(fs, real, source, pathFor(name), ledgerAt(dirname(real))), inGit };
    };
    const file = sources.get(source) ?? (await refusalOf?.(real, spelt, source)) ?? orFault(read);
    sources.set(source, file);
    if (hops === undefined || seen.has(real) || file instanceof VantError) return;
    seen.add(real);
    including.push({ dir: dirname(real), document: file.document, hops });
  };
  const walk = async (dir: string) => {
    for (const entry of listIfThere(fs, dir).sort((a, b) => compareText(a.name, b.name))) {
      const path = join(dir, entry.name);
      const source = relative(base, path);
      // A project that is imported whole may hold this very home.
      if (entry.name.startsWith('.') || entry.name === 'node_modules' || path === models) continue;
      if (entry.isDirectory()) {
        const refusal = await refusalOf?.(path, path, source);
        if (refusal) sources.set(source, refusal);
        else await walk(path);
      } else if (formatOf(entry.name) === 'md') {
        if (entry.isFile()) await add(path, INSTRUCTIONS.test(entry.name) ? 0 : undefined);
        else sources.set(source, notPlain(source));
      }
    }
  };

  if (stats.isDirectory()) {
    const refusal = await refusalOf?.(base, given, given);
    if (refusal) throw refusal;
    await walk(base);
  } else await add(join(base, basename(given)), INSTRUCTIONS.test(basename(given)) ? 0 : undefined, given);

  for (const { dir, document, hops } of including) {
    for (const written of atPathsIn(document)) {
      const path = resolve(
        dir,
        written.replace(/^~(?=\/)/, () => env.HOME ?? env.USERPROFILE ?? '~'),
      );
      const found = orFault(() => fs.statSync(path).isFile() && fs.realpathSync(path));
      const skip = (why: string) => {
        const fault = new VantError('FILE_INVALID', `@${written} ${why}`, { hint: 'import it by itself' });
        remember(sources, relative(base, path), () => fault);
      };
      if (typeof found !== 'string') {
        // Most such words, as @alice or @types/node, were never meant as a file.
        if (formatOf(written)) skip('names no file');
      } else if (seen.has(found)) continue;
      else if (hops >= MOST_HOPS) skip(`is more than ${MOST_HOPS} includes deep`);
      else if (!isNotes(found, top)) skip('is not markdown or text');
      else await add(found, hops + 1, path);
    }
  }
  if (sources.size > 0) return sources;
  throw new VantError('FILE_NOT_FOUND', `${given} holds no markdown file`, {
    hint: 'name a JSON or text file by itself',
  });
}

/** A file of the project with no extension, such as README, counts as markdown. */
const isNotes = (path: string, top: string) =>
  /^(md|txt)$/.test(formatOf(path) ?? '') || (extname(path) === '' && /^[^.]+$/.test(pathInside(top, path) ?? ''));

/** A file that cannot be read stops no other. */
function orFault<T>(read: () => T): T | VantError {
  try {
    return read();
  } catch (error) {
    return toVantError(error);
  }
}

type FoundLedger = { dir: string; ledger: Ledger };

/** Gives the nearest ledger at or above a folder, within its repository. One that is damaged is an error. */
function ledgerFinder(fs: Fs): (dir: string) => FoundLedger | undefined {
  const read = new Map<string, Ledger | VantError>();
  return (from) => {
    const dir = upFrom(from).find((at) => [LEDGER_PATH, '.git'].some((name) => inspect(fs, join(at, name))));
    const path = dir && join(dir, LEDGER_PATH);
    if (!path || !inspect(fs, path)) return undefined;
    const ledger = remember(read, dir, () => attempt(() => parseLedger(readIfThere(fs, path), path)));
    if (ledger instanceof VantError) throw ledger;
    return { dir, ledger };
  };
}

const JSON_FILE = /\.(jsonl?|ndjson)$/i;

function readSource(fs: Fs, real: string, source: string, path: string, found: FoundLedger | undefined): Incoming {
  const stats = fs.statSync(real);
  if (!stats.isFile()) throw notPlain(source);
  if (stats.size > LIMITS.fileBytes) throw tooLarge(source, LIMITS.fileBytes);
  const name = (found && formatOf(real) === formatOf(path) && pathInside(found.dir, real)) || path;
  return { path, ledger: found?.ledger, ...parseSource(source, name, fs.readFileSync(real)) };
}

/** One version of the file `source`, as a document with this `name`. */
export function parseSource(source: string, name: string, bytes: Buffer): Pick<Incoming, 'document' | 'passedOver'> {
  assertText(source, bytes);
  if (!JSON_FILE.test(source)) return { document: parseDocument(name, bytes) };
  const { markdown, passedOver } = jsonToMarkdown(bytes, source);
  return { document: parseDocument(name, Buffer.from(markdown)), passedOver };
}

/** A name that every system takes, with no hidden part, and that ends in `.md` for any kind of markdown. */
function pathFor(source: string): string {
  const name = source
    .replace(/(?<=^|\/)\.+/g, '')
    .replace(/[<>:"|?*]/g, '-')
    .replace(JSON_FILE, '.md');
  return newPath(cleanName(formatOf(name) === 'md' ? `${withoutExtension(name)}.md` : name));
}
