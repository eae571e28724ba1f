import { isUtf8 } from 'node:buffer';
import { attempt, VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import type { Progress } from '../../base/progress.js';
import { compareText } from '../../base/text.js';
import { isConflictedCopy, originalOf } from '../document/conflicted-copy.js';
import type { Document } from '../document/document.js';
import { isLineOfParagraph } from '../document/entry.js';
import { ALLOWED_SECRETS_PATH, fold, isItem, type Scope } from '../document/file-names.js';
import { linesOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import { untilOf, writtenUntil } from '../document/until.js';
import { bind } from '../ledger/binding.js';
import { idOfStamp, type Ledger, marksById, textKeyOf } from '../ledger/ledger.js';
import { restamp } from '../ledger/stamp.js';
import { frontmatterOf } from '../markdown/frontmatter.js';
import { entryAt } from '../page/page.js';
import { checkFile, type Finding, findingOf } from './check-file.js';
import { fixFrontmatter } from './fix-frontmatter.js';
import { excerpt, parseAllowed, strayAllowedLines } from './secrets.js';

export interface RatedFinding extends Finding {
  /** A warning needs a person's eye, and fails no check. */
  severity: 'error' | 'warning';
}

export type Contents = ReadonlyMap<string, Buffer | VantError>;

const FIX = 'run `vant check --fix`';

/** Every fault of a whole scope, by file and line. Without a ledger that can be read, stamps are not judged. */
export function checkBrain(
  files: Contents,
  ledger: Ledger | undefined,
  scope: Scope,
  progress?: Progress,
): RatedFinding[] {
  const listed = files.get(ALLOWED_SECRETS_PATH);
  const allowList = listed instanceof VantError ? undefined : listed;
  const allowed = parseAllowed(allowList);
  const ofFiles = [...files].flatMap(([path, content]) => {
    progress?.(`checking ${path}`);
    return fileFaults(path, content, allowed, scope);
  });
  const faulty = new Set(ofFiles.map(({ file, code }) => `${code} ${file}`));
  const twins = new Set(caseTwins(files).flat());
  const errors = [ofFiles, caseClashes(files)];
  const warnings = [strayLines(allowList)];
  for (const [path, parsed] of documentsOf(files, progress)) {
    if (parsed instanceof VantError) {
      if (!faulty.has(`${parsed.code} ${path}`)) errors.push([findingOf(path, parsed)]);
      continue;
    }
    warnings.push(encodingFaults(parsed), unreadableDates(parsed), conflictedCopies(parsed, files));
    if (!ledger || twins.has(path)) continue;
    errors.push(stampFaults(parsed, ledger));
    warnings.push(changedEntries(parsed, ledger));
  }
  return [...rated(errors, 'error'), ...rated(warnings, 'warning')];
}

export function* documentsOf(files: Contents, progress?: Progress): Generator<[string, Document | VantError]> {
  for (const [path, content] of files) {
    if (!isItem(path) || content instanceof VantError) continue;
    progress?.(`reading ${path}`, content.length);
    yield [path, attempt(() => parseDocument(path, content))];
  }
}

/** The paths that differ only in letter case. They share one name in the ledger, so no stamp in them has a right answer. */
export const caseTwins = (files: Contents): string[][] =>
  [...groupBy(files.keys(), fold).values()].filter(({ length }) => length > 1);

const rated = (groups: Finding[][], severity: RatedFinding['severity']): RatedFinding[] =>
  groups
    .flat()
    .map((finding) => ({ ...finding, severity }))
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line);

function fileFaults(path: string, content: Buffer | VantError, allowed: Set<string>, scope: Scope): Finding[] {
  if (content instanceof VantError) return [findingOf(path, content)];
  return checkFile(path, undefined, content, allowed, scope).map((finding) =>
    finding.code === 'FRONTMATTER_INVALID' && fixFrontmatter(content) !== content ? { ...finding, hint: FIX } : finding,
  );
}

function caseClashes(files: Contents): Finding[] {
  return caseTwins(files).flatMap(([first, ...others]) =>
    others.map((file) => ({
      code: 'FILE_AMBIGUOUS',
      file,
      line: 1,
      message: `its name differs from ${first} only in letter case`,
      hint: 'rename one of them, or join them into one file',
    })),
  );
}

/** A list that was saved in another encoding has a stray on every line, so only the first is named. */
const strayLines = (allowList: Buffer | undefined): Finding[] =>
  strayAllowedLines(allowList)
    .slice(0, 1)
    .map((line) => ({
      code: 'FILE_INVALID',
      file: ALLOWED_SECRETS_PATH,
      line,
      message: 'this line is no fingerprint, and allows nothing',
      hint: 'begin each line with the 12 characters that a finding gave, or with #, and save the file as UTF-8',
    }));

function stampFaults(document: Document, ledger: Ledger): Finding[] {
  const right = restamp(document, ledger);
  if (right.bytes === document.bytes) return [];
  const fault = (line: number, message: string, hint = FIX) => ({
    code: 'STAMP_MISMATCH',
    file: document.path,
    line: line + 1,
    message,
    hint,
  });
  const faults = document.entries.flatMap(({ stamps = [], line, kind, text }, index) => {
    const wanted = right.entries[index]?.stamps ?? [];
    if (kind === 'line' || stamps.join() === wanted.join()) return [];
    const unknown = stamps.find((stamp) => !marksById(ledger).has(idOfStamp(stamp)));
    if (!unknown) return fault(line, `the stamp of "${excerpt(text, 60)}" is not what the ledger says`);
    const hint = `the entry is active: mark it again, or ${FIX} to take the stamp off`;
    return fault(line, `the ledger has no record for the stamp "${unknown}"`, hint);
  });
  if (faults.length > 0) return faults;
  const [line = 0] = frontmatterOf(linesOf(document.bytes)).stamps ?? [];
  return [fault(line, "the frontmatter's list of marks is not what the ledger says")];
}

function conflictedCopies(copy: Document, files: Contents): Finding[] {
  const path = originalOf(copy.path);
  const content = path && files.get(path);
  if (!path || !content || content instanceof VantError) return [];
  const original = attempt(() => parseDocument(path, content));
  if (original instanceof VantError || !isConflictedCopy(copy, original)) return [];
  const message = `this looks like a sync tool's copy of ${path}`;
  const hint = `move what only the copy has into ${path}, then delete the copy`;
  return [{ code: 'CONFLICTED_COPY', file: copy.path, line: 1, message, hint }];
}

function encodingFaults({ path, bytes }: Document): Finding[] {
  if (isUtf8(bytes)) return [];
  const lines = linesOf(bytes);
  let line = 0;
  while (line < lines.count && isUtf8(bytes.subarray(lines.start(line), lines.end(line)))) line++;
  const message = 'it holds bytes that are not UTF-8, which read as \ufffd';
  return [{ code: 'FILE_ENCODING', file: path, line: line + 1, message, hint: 'save it as UTF-8' }];
}

const unreadableDates = ({ path, entries }: Document): Finding[] =>
  entries
    .filter(
      (entry) => entry.kind !== 'code' && !isLineOfParagraph(entry) && writtenUntil(entry.text) && !untilOf(entry.text),
    )
    .map(({ textEnd, text }) => ({
      code: 'FILE_INVALID',
      file: path,
      line: textEnd,
      message: `"${excerpt(writtenUntil(text) as string)}" is no date, so this entry will never lapse`,
      hint: 'write it as [until 2027-03-01], or [until 2027-03-01 15:00]',
    }));

function changedEntries(document: Document, ledger: Ledger): Finding[] {
  return [...bind(document, ledger).own].flatMap(([index, mark]) => {
    const { key, line } = entryAt({ document }, index);
    if (!mark.id || key === textKeyOf(mark)) return [];
    return {
      code: 'ENTRY_CHANGED',
      file: document.path,
      line: line + 1,
      message: `this entry was ${mark.status} when it read "${excerpt(mark.text ?? mark.entry, 60)}"`,
      hint: 'mark it again if the mark still holds, or else reopen it',
    };
  });
}
