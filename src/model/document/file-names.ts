import { VantError } from '../../base/errors.js';
import { LIMITS, tooLong } from '../../base/limits.js';
import { groupBy, perObject, remember } from '../../base/memo.js';
import { normalized, safeJson } from '../../base/text.js';
import { redact } from '../check/secrets.js';

/** The scopes of a home's brain. */
export const SCOPES = ['public', 'private'] as const;
/** With the user's personal memory, which stands beside every brain. */
export const ALL_SCOPES = [...SCOPES, 'personal'] as const;
export type Scope = (typeof ALL_SCOPES)[number];
export type Format = 'md' | 'json' | 'yaml' | 'txt';

/** Whether some who read `than` may not read `scope`. A private entry is for one project, and a personal one for all. */
export const isNarrower = (scope: Scope, than: Scope): boolean =>
  scope !== than && scope !== 'public' && than !== 'private';

/** The team's first, and then the user's own. */
export const publicFirst = <T extends { scope: Scope }>(items: readonly T[]): T[] =>
  items.toSorted((a, b) => ALL_SCOPES.indexOf(a.scope) - ALL_SCOPES.indexOf(b.scope));

export const LEDGER_PATH = '.resolution.json';
export const ALLOWED_SECRETS_PATH = '.vant-allow';
export const SUCCESSION_PATH = '_succession.json';
export const CORE_NAMES = ['identity', 'goals', 'lessons', 'errors', 'preferences'];
/** The names under which agent hosts keep what is to be read at the start of every session. */
export const INDEX_NAME = /^(?:memory|index|memory[-_]index|agents|claude|gemini|active[-_]?context)$/;

export const sizeLimit = (path: string): number => (path === LEDGER_PATH ? LIMITS.ledgerBytes : LIMITS.fileBytes);

const FORMATS = new Map<string, Format>([
  ['yaml', 'yaml'],
  ['yml', 'yaml'],
  ['json', 'json'],
  ['md', 'md'],
  ['txt', 'txt'],
  ['markdown', 'md'],
  ['mdx', 'md'],
  ['mdc', 'md'],
]);

const extensionOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

export const formatOf = (path: string): Format | undefined => FORMATS.get(extensionOf(path));

/** Whether an entry can be added to the file, as it cannot to structured data. */
export const takesEntries = (path: string): boolean => formatOf(path) === 'md' || formatOf(path) === 'txt';

export const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

/** Whether the file is memory, and not bookkeeping or an attachment. */
export const isItem = (path: string): boolean => formatOf(path) !== undefined && !isHidden(path);

export const withoutExtension = (path: string): string => (formatOf(path) ? path.replace(/\.[^.]+$/, '') : path);

/** What the ledger calls a file: `fears` for fears.md, and the whole path for any other format. */
export function nameOf(path: string): string {
  const bare = withoutExtension(path);
  return extensionOf(path) === 'md' && !formatOf(bare) ? bare : path;
}

/** Names that fold alike are one file on macOS and Windows, so they are one file everywhere. */
export const fold = (name: string): string => normalized(name, 'NFC').toLowerCase();

const fileKeys = new Map<string, string>();

/** One key for every spelling of a file's name. */
export function fileKey(name: string): string {
  // A ledger or a list of ids asks about the same few names thousands of times.
  if (fileKeys.size > 10_000) fileKeys.clear();
  return remember(fileKeys, name, () => fold(nameOf(name)));
}

/** Checks a file name that a user gave, and spells it with forward slashes. */
export function cleanName(given: string): string {
  if (given.length > LIMITS.nameChars) throw tooLong('the file name', `${LIMITS.nameChars} characters`, 'shorten it');
  const name = given
    .trim()
    .replaceAll('\\', '/')
    .replace(/^(\.\/)+/, '');
  // biome-ignore lint/suspicious/noControlCharactersInRegex: no file name may hold them
  if (isHidden(name) || /^$|^\/|\/$|\/\/|^[a-z]:|[\x00-\x1f\x7f]/i.test(name) || reachesGit(name)) {
    const message = `${safeJson(redact(given))} is not the name of a file inside the brain`;
    throw new VantError('SECURITY_PATH_TRAVERSAL', message, {
      hint: 'give a name such as lessons or notes/api, with no "..", leading "/" or leading "."',
    });
  }
  return name;
}

/** Whether some file system would take a part of `path` for `.git` or for a way out of the folder. */
export const reachesGit = (path: string): boolean =>
  path
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '')
    .split(/[/\\]/)
    .some((part) => /^(\.git|git~1|\.{0,2})[. ]*(:.*)?$/i.test(part));

/** The path for a file that does not exist yet. It must be one that a teammate on Windows can check out. */
export function newPath(name: string): string {
  if (redact(name) !== name) {
    throw new VantError('VAF_CONTENT_BLOCKED', 'the file name looks like a secret', { hint: 'choose another name' });
  }
  if (name.split('/').some((part) => Buffer.byteLength(part) > LIMITS.nameBytes)) {
    throw tooLong('the file name', `${LIMITS.nameBytes} bytes`, 'shorten it');
  }
  if (/[<>:"|?*\p{Surrogate}]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/iu.test(name)) {
    throw new VantError('INVALID_INPUT', `${safeJson(name)} cannot be a file name on every system`, {
      hint: 'leave out < > : " | ? *, a final dot, and names such as con or nul',
    });
  }
  return formatOf(name) ? name : `${name}.md`;
}

const byFolded = perObject((paths: readonly string[]) => groupBy(paths, fold));

/** The file that `name` stands for. A bare name tries each extension in turn, or `preferred` first. */
export function findPath(paths: readonly string[], name: string, preferred?: string): string | undefined {
  const extensions = preferred ? [preferred, ...FORMATS.keys()] : [...FORMATS.keys()];
  const candidates = formatOf(name) ? [name] : extensions.map((extension) => `${name}.${extension}`);
  for (const candidate of candidates) {
    const found = byFolded(paths).get(fold(candidate)) ?? [];
    if (found.length > 1) {
      throw new VantError('FILE_AMBIGUOUS', `${found.join(' and ')} differ only in letter case`, {
        hint: 'rename one of them, or join them into one file',
      });
    }
    if (found[0]) return found[0];
  }
  return undefined;
}

const withOneSeparator = (path: string) => fold(path).replace(/[ _-]+/g, '-');
const bySpelling = perObject((paths: readonly string[]) => groupBy(paths.filter(isItem), withOneSeparator));

/** `findPath`, or else the file whose name differs only in a space, `-` or `_` between its words. */
export function findPathLoosely(paths: readonly string[], name: string, preferred?: string): string | undefined {
  const exact = findPath(paths, name, preferred);
  if (exact || !/[ _-]/.test(name)) return exact;
  const found = findPath([...bySpelling(paths).keys()], withOneSeparator(name), preferred);
  return found && bySpelling(paths).get(found)?.[0];
}

export const HANDOVER_PATH = 'handover.md';
