import { isUtf8 } from 'node:buffer';
import { attempt, VantError } from '../../base/errors.js';
import type { Document } from '../document/document.js';
import { formatOf, LEDGER_PATH, takesEntries } from '../document/file-names.js';
import { linesOf } from '../document/lines.js';
import { parseDocument } from '../document/parse.js';
import { ORIGINS_PATH } from '../import/origins.js';
import { type Ledger, marksById, parseLedger, printLedger } from '../ledger/ledger.js';
import { frontmatterLine, type ListedMark, sameListItem } from '../ledger/stamp-line.js';
import { listedMarks, spliceStamps } from '../markdown/frontmatter.js';
import { eraseEntries } from './erase-entries.js';
import { eraseLedger, eraseMark, eraseValues } from './erase-ledger.js';
import { type Eraser, MARKER } from './eraser.js';
import { discoverHeldHashes, discoverImportHashes, eraseOrigins } from './hashes.js';

export const JSON_STRING = /"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/g;

const isUtf16 = (bytes: Buffer) => bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0;

/** A file as text, in pieces that give back the same bytes. A line that is not UTF-8 is read as Latin-1. */
export function piecesOf(bytes: Buffer): [text: string, encoding: BufferEncoding][] {
  if (isUtf8(bytes)) return [[bytes.toString(), 'utf8']];
  if (isUtf16(bytes)) return [[bytes.toString('utf16le'), 'utf16le']];
  return bytes
    .toString('latin1')
    .split(/(?<=[\n\0])(?![\n\0])/)
    .map((line) => {
      const raw = Buffer.from(line, 'latin1');
      return isUtf8(raw) ? [raw.toString(), 'utf8'] : [line, 'latin1'];
    });
}

export const textOfFile = (bytes: Buffer): string =>
  piecesOf(bytes)
    .map(([text]) => text)
    .join('');

export function mapText(bytes: Buffer, change: (text: string) => string): Buffer {
  const pieces = piecesOf(bytes);
  const changed = pieces.map(([text]) => change(text));
  if (changed.every((text, at) => text === pieces[at]?.[0])) return bytes;
  return Buffer.concat(changed.map((text, at) => Buffer.from(text, pieces[at]?.[1])));
}

export function readableLedger(bytes: Buffer | undefined): Ledger | undefined {
  const ledger = attempt(() => parseLedger(bytes));
  return ledger instanceof VantError ? undefined : ledger;
}

type Beside = (name: string) => Promise<Buffer | undefined>;

const STAMP = /(<!-- (?:resolved|deprecated|rejected) )([0-9a-f]{6})(?= -->)/g;
const MARKED_DATE = /\d\d: <!-- (resolved|deprecated|rejected) /;

/** Takes the targets out of whole files. */
export class FileEraser {
  /** The last version of each file, which makes the next one quicker to parse. */
  private readonly last = new Map<string, Document>();
  /** By path, the last list of imported entries that the file was compared with. */
  private readonly origins = new Map<string, string>();

  constructor(private readonly eraser: Eraser) {}

  /** Gives `bytes` itself where nothing changes. `beside` reads another file of the same version, as it was. */
  async erase(path: string, bytes: Buffer, beside: Beside): Promise<Buffer> {
    const { eraser } = this;
    const text = textOfFile(bytes);
    if (!eraser.mayHold(text) && eraser.name(path) === path) return bytes;
    if (path === ORIGINS_PATH) return mapText(bytes, (origins) => eraseOrigins(eraser, origins));
    const ledger = path === LEDGER_PATH && readableLedger(bytes);
    if (ledger) {
      const erased = eraseLedger(eraser, ledger);
      return JSON.stringify(erased) === JSON.stringify(ledger) ? bytes : printLedger(erased);
    }
    if (formatOf(path) === 'json') return mapText(bytes, (json) => eraser.words(this.eraseStrings(json)));

    const rest = takesEntries(path) ? await this.withoutEntries(path, bytes, text, beside) : bytes;
    const erased = mapText(rest, (piece) => this.renameStamps(eraser.words(piece)));
    const listed = formatOf(path) === 'md' ? listedMarks(linesOf(bytes)) : [];
    if (listed.length === 0) return erased;
    const marks = readableLedger(await beside(LEDGER_PATH));
    const lines = linesOf(erased);
    const restamped = lines.apply(
      spliceStamps(
        lines,
        listed.flatMap((mark) => this.eraseListed(mark, marks)),
      ),
    );
    return restamped.equals(bytes) ? bytes : restamped;
  }

  private async withoutEntries(path: string, bytes: Buffer, text: string, beside: Beside): Promise<Buffer> {
    const { eraser } = this;
    const origins = (await beside(ORIGINS_PATH))?.toString();
    const isNewImport = origins !== undefined && origins !== this.origins.get(path);
    if (!eraser.hasEntries && !isNewImport && !MARKED_DATE.test(text)) return bytes;
    const document = attempt(() => parseDocument(path, bytes, this.last.get(path)));
    if (document instanceof VantError) return bytes;
    this.last.set(path, document);
    if (isNewImport) {
      this.origins.set(path, origins);
      discoverImportHashes(eraser, document, origins);
    }
    if (MARKED_DATE.test(text)) discoverHeldHashes(eraser, document);
    return eraseEntries(eraser, document);
  }

  private eraseStrings(json: string): string {
    return json.replace(JSON_STRING, (token) => {
      const text = stringOf(token);
      const erased = this.eraser.isGone(text) ? MARKER : this.eraser.words(text);
      return erased === text ? token : JSON.stringify(erased);
    });
  }

  private renameStamps(text: string): string {
    return text.replace(STAMP, (_, before, id) => before + this.eraser.stamp(id));
  }

  /** A line of the frontmatter has its entry cut short, so it is made again from the record if there is one. */
  private eraseListed(listed: ListedMark, ledger: Ledger | undefined): string[] {
    const { eraser } = this;
    const [record] = (ledger && marksById(ledger).get(listed.id)) ?? [];
    if (record && sameListItem(frontmatterLine(record), frontmatterLine(listed))) {
      const erased = eraseMark(eraser, record);
      return erased ? [frontmatterLine(erased)] : [];
    }
    if (eraser.isGone(listed.entry)) return [];
    const erased = eraseValues(eraser, listed);
    return [frontmatterLine({ ...erased, id: eraser.stamp(listed.id), entry: eraser.cut(erased.entry) })];
  }
}

/** What a token that fits `JSON_STRING` says. A raw tab or other control character is taken as it is. */
export const stringOf = (token: string): string =>
  token.slice(1, -1).replace(/\\(?:u.{4}|.)/g, (escaped) => JSON.parse(`"${escaped}"`));
