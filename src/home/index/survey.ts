import { perObject, remember } from '../../base/memo.js';
import { compareText, quickHash } from '../../base/text.js';
import type { Repository } from '../../git/repository.js';
import { BUILD, ignoringFailure, WHOLE } from '../../git/store/cache.js';
import type { Content } from '../../git/store/folder.js';
import { blobId } from '../../git/store/object-id.js';
import {
  ALLOWED_SECRETS_PATH,
  isItem,
  LEDGER_PATH,
  type Scope,
  SUCCESSION_PATH,
} from '../../model/document/file-names.js';
import type { Ledger, Mark } from '../../model/ledger/ledger.js';
import { type Bearing, marksByBearing } from '../../model/page/bearing.js';
import type { Brain } from '../brain.js';
import { assertGranted, type Context } from '../context.js';
import { branchFor } from '../personal.js';
import { ALL_ITEMS, scopesToRead, View, viewOf } from '../view.js';

export interface SurveyedFile {
  path: string;
  size: number;
  checksum: string;
  /** The file's inode, size and times. It is missing while those are too young to show the next change. */
  signature?: string;
}

/** What a scope holds now, in brief. It reads only the files whose size or times have changed since the last one. */
export interface Survey {
  maker: string;
  scope: Scope;
  /** Differs whenever any of its files does. */
  version: string;
  /** The same of the brain's files alone, without the ledger and the allow list; and their size in bytes. */
  items: { version: string; size: number };
  /** The brain's files, its ledger and its allow list, in order. */
  files: SurveyedFile[];
  marks: Bearing<string> & { all: string };
  /** False for a commit, of which nothing is stored. */
  fromFolder: boolean;
}

const STORED = `${WHOLE}/survey`;

/** The start of git's id, which a write needs in any case. */
export const checksumOf = (bytes: Buffer): string => blobId(bytes).slice(0, 12);

/** For a short text. It spares a call that reads no file the loading of Node's code for hashes. */
const checksumOfText = (text: string) => `${text.length.toString(36)}.${quickHash(text).toString(36)}`;

const surveysOfCall = perObject((_: Context) => new Map<string, Promise<Survey[]>>());

/** A call that cannot write looks at its files once, however many of its steps ask. */
export function surveysOf(brain: Brain): Promise<Survey[]> {
  const survey = () => Promise.all(scopesToRead(brain).map((scope) => surveyOf(brain, scope)));
  return brain.context.grant.write.length > 0 ? survey() : remember(surveysOfCall(brain.context), brain.name, survey);
}

const isSurveyed = (path: string) => isItem(path) || path === LEDGER_PATH || path === ALLOWED_SECRETS_PATH;

const isLedger = ({ path }: SurveyedFile) => path === LEDGER_PATH;

/** A file that must be read, with its signature from before the read. So a change during the read is seen next time. */
type Changed = Pick<SurveyedFile, 'path' | 'signature'>;

const isChanged = (file: SurveyedFile | Changed): boolean => !('checksum' in file);

/** For each file, what is known of it if that still holds. Both lists are in order. */
function compare({ folder }: Repository, paths: readonly string[], known: SurveyedFile[]): (SurveyedFile | Changed)[] {
  const found: (SurveyedFile | Changed)[] = [];
  let next = 0;
  for (const path of paths) {
    while (next < known.length && (known[next] as SurveyedFile).path < path) next++;
    const old = known[next]?.path === path ? known[next] : undefined;
    if (!old && !isSurveyed(path)) continue;
    const signature = folder.signature(path);
    found.push(signature !== undefined && signature === old?.signature ? old : { path, signature });
  }
  return found;
}

async function surveyOf(brain: Brain, scope: Scope): Promise<Survey> {
  assertGranted(brain.context, 'read', scope);
  const repository = brain.repositories[scope];
  const last = lastSurveyOf(repository);
  let found: (SurveyedFile | Changed)[] = [];
  const select = (paths: readonly string[]) => {
    found = compare(repository, paths, last?.files ?? []);
    return found.filter(isChanged).map(({ path }) => path);
  };
  const snapshot = brain.past ? undefined : await repository.read(branchFor(brain.context, scope), select);
  if (!snapshot?.fromFolder) return surveyOfView(await viewOf(brain, scope, ALL_ITEMS));
  const view = new View(scope, repository, snapshot);
  const changed = found.filter(isChanged);
  // A ledger that is missing must be looked into, since it may have been deleted.
  const hadLedger = last?.files.find(isLedger);
  if (last && hadLedger && changed.length === 0 && found.length === last.files.length) return last;

  const files = found.flatMap((file) => {
    const content = snapshot.files.get(file.path);
    return content ? surveyed(file.path, content, file.signature) : 'checksum' in file ? file : [];
  });
  const ledger = files.find(isLedger);
  const hasSameMarks = last && ledger && ledger.checksum === hadLedger?.checksum;
  const marks = hasSameMarks ? last.marks : marksIn(view.ledger);
  if (last && isSame(last.files, files)) return last;
  const survey = { maker: BUILD, scope, ...versionsOf(files), files, marks, fromFolder: true };
  memory(repository).survey = survey;
  // A young file is read again in any case, so a run of writes need not store a survey at each one.
  if (changed.length === 0 || changed.some(({ signature }) => signature))
    repository.cache.writeWhole(STORED, () => Buffer.from(JSON.stringify(survey)));
  return survey;
}

/** Of a view that has all the brain's files. */
export function surveyOfView({ scope, snapshot, ledger }: View): Survey {
  const files = [...snapshot.files].map(([path, content]) => surveyed(path, content));
  files.sort((a, b) => compareText(a.path, b.path));
  const { fromFolder } = snapshot;
  return { maker: BUILD, scope, ...versionsOf(files), files, marks: marksIn(ledger), fromFolder };
}

/** Whether the survey is of the view's scope, lists the same files, and has those that were read as they were read. */
export function agree({ scope, files }: Survey, view: View): boolean {
  const checksums = new Map(files.map(({ path, checksum }) => [path, checksum]));
  const listed = view.paths.filter(isSurveyed);
  return (
    scope === view.scope &&
    listed.length === files.length &&
    listed.every((path) => checksums.has(path)) &&
    [...view.snapshot.files].every(([path, content]) => checksums.get(path) === surveyed(path, content).checksum)
  );
}

/** A file that cannot be read is tried again each time. */
const surveyed = (path: string, content: Content, signature?: string): SurveyedFile =>
  content instanceof Error
    ? { path, size: 0, checksum: content.message }
    : { path, size: content.length, checksum: checksumOf(content), signature };

const isSame = (old: SurveyedFile[], files: SurveyedFile[]) =>
  old.length === files.length &&
  files.every(({ path, checksum, signature }, at) => {
    const other = old[at] as SurveyedFile;
    return path === other.path && checksum === other.checksum && signature === other.signature;
  });

const versionOf = (files: SurveyedFile[]) =>
  checksumOfText(files.map(({ path, checksum }) => `${path}\0${checksum}`).join('\0'));

function versionsOf(files: SurveyedFile[]): Pick<Survey, 'version' | 'items'> {
  const isBookkeeping = ({ path }: SurveyedFile) => path === LEDGER_PATH || path === ALLOWED_SECRETS_PATH;
  const own = files.filter((file) => !isBookkeeping(file));
  const items = { version: versionOf(own), size: own.reduce((sum, { size }) => sum + size, 0) };
  return { version: `${items.version}-${versionOf(files.filter(isBookkeeping))}`, items };
}

const marksIn = perObject((ledger: Ledger): Survey['marks'] => {
  const brief = (marks: Mark[]) => (marks.length > 0 ? checksumOf(Buffer.from(JSON.stringify(marks))) : '');
  const { byFile, rejected, outdated } = marksByBearing(ledger);
  const named = byFile.map(([key, marks]): [string, string] => [key, brief(marks)]);
  const all = named.length > 0 ? checksumOfText(named.join()) : '';
  return { byFile: named, rejected: brief(rejected), outdated: brief(outdated), all };
});

const memory = perObject(({ cache }: Repository) => {
  const kept: { survey?: Survey } = {};
  cache.onDrop(() => delete kept.survey);
  return kept;
});

function lastSurveyOf(repository: Repository): Survey | undefined {
  const load = (): Survey | undefined => JSON.parse(repository.cache.read(STORED)?.toString() ?? 'null');
  memory(repository).survey ??= ignoringFailure(load);
  const { survey } = memory(repository);
  return survey?.maker === BUILD ? survey : undefined;
}

/** Differs whenever anything that the call may read does. */
export const versionOfAll = (surveys: readonly Survey[]): string =>
  surveys.map(({ scope, version }) => `${scope} ${version}`).join(' ');

export const isIndexed = (path: string): boolean => isItem(path) && path !== SUCCESSION_PATH;
