import { constants } from 'node:fs';
import type { Repository } from '../../git/repository.js';
import { BUILD, ignoringFailure } from '../../git/store/cache.js';
import type { Version } from '../../home/derived.js';
import { DerivedBinary } from '../../home/derived-binary.js';
import type { IndexedFile } from '../../home/index/brain-index.js';
import type { Entry } from '../../model/document/entry.js';
import { type Piece, piecesOf } from '../../model/meaning/pieces.js';
import { TABLE_VERSION, VectorTable } from '../../model/meaning/vector-table.js';
import type { InstalledModel } from './installed.js';
import type { Embed } from './runtime/embedder.js';

/** The kind of derived data, and so the name of its folder in a repository's cache. */
export const VECTORS = 'vectors';

/** One version of a file of the brain. */
export interface FileVersion extends IndexedFile {
  repository: Repository;
  checksum: string;
  /** False for a file of the past or of another branch. Its vectors are not stored. */
  fromFolder: boolean;
}

/** The vectors that a file has so far, and the means to make the rest. */
export class FileVectors {
  table: VectorTable;
  private readonly store: DerivedBinary;
  /** Another release may count a file's entries differently. It lays the table out again, and keeps the vectors. */
  private readonly stamp: Buffer;
  private readonly generation: string;
  private pieces: Piece[] = [];
  private isStored = false;

  constructor(
    readonly version: FileVersion,
    private readonly model: InstalledModel,
  ) {
    const { repository, file, checksum } = version;
    this.store = new DerivedBinary(VECTORS, `${model.id} v${TABLE_VERSION}`);
    this.stamp = Buffer.from(`${BUILD} ${checksum}`);
    this.generation = repository.cache.generation;
    const known = this.store.latest(repository, file.path);
    this.table = this.adopt(known);
    // Another process may have got further since this one last looked.
    if (known && !this.isDone) this.table = this.adopt(this.store.reread(repository, file.path) ?? known);
  }

  /** Whether all its vectors are stored. If they are not, `layOut` must come before anything else. */
  get isDone(): boolean {
    return this.isStored && this.table.isWhole;
  }

  layOut(entries: readonly Entry[]): void {
    this.pieces = piecesOf(entries);
    if (!this.isStored) this.table = VectorTable.of(this.pieces, this.model.dimensions, this.table);
  }

  missingTexts(): string[] {
    return this.table.missingRows().map((row) => (this.pieces[row] as Piece).text);
  }

  /** Makes the missing vectors, for as long as `mayGoOn` says so, and gives their number. */
  fill(embed: Embed, mayGoOn = (_made: number) => true): number {
    let made = 0;
    for (const row of this.table.missingRows()) {
      if (!mayGoOn(made)) break;
      this.table.set(row, embed((this.pieces[row] as Piece).text, 'entry'));
      this.isStored = false;
      made++;
    }
    return made;
  }

  /** In a read-only brain, or in one that is no repository yet, vectors would be made for nothing. */
  get canBeStored(): boolean {
    const { repository, fromFolder } = this.version;
    return fromFolder && !!ignoringFailure(() => repository.fs.accessSync(repository.gitdir, constants.W_OK) ?? true);
  }

  save(): void {
    const { repository, file, fromFolder } = this.version;
    if (this.isStored || !fromFolder) return;
    this.store.set(repository, file.path, { bytes: this.stamp, value: this.table.bytes }, this.generation);
    this.isStored = true;
  }

  /** A cache that cannot be written fails silently, as it does when the file is gone or the disk is full. */
  get isOnDisk(): boolean {
    return this.store.reread(this.version.repository, this.version.file.path) !== undefined;
  }

  private adopt(stored: Version<Uint8Array> | undefined): VectorTable {
    this.isStored = stored?.bytes.equals(this.stamp) ?? false;
    return new VectorTable(stored?.value ?? new Uint8Array(), this.model.dimensions);
  }
}
