import { once, remember } from '../../base/memo.js';
import type { Card } from './card.js';
import { ID_BYTES, LENGTH_BYTES, type PackedFile, type PackHead, SECTIONS, type Section } from './pack-format.js';
import type { Occurrences, Segment, SegmentFile } from './segment.js';

/** Stored bytes that can be read in part. Each read gives memory of its own, which any typed array can view. */
export interface Stored {
  size: number;
  read(start: number, length: number): Buffer;
}

const NEWLINE = 10;
const MOST_CARDS_KEPT = 2000;

/** A pack as a segment of the index. It reads only what it is asked for. */
export class Pack implements Segment {
  readonly head: PackHead;
  readonly files: readonly PackedFile[];
  readonly holders: Int32Array;
  readonly lengths: Uint16Array;
  readonly days: Uint16Array;
  readonly flags: Uint8Array;
  private readonly cardOffsets: Uint32Array;
  private readonly starts = {} as Record<Section, number>;
  private readonly dictionary = once(() => this.read('dictionary'));
  private readonly facts = once(() => new Uint32Array(this.read('facts').buffer));
  private readonly cards = new Map<number, string>();

  /** Throws unless the bytes are a whole pack by this maker. */
  constructor(
    private readonly stored: Stored,
    maker: string,
  ) {
    const headBytes = Math.min(stored.read(0, LENGTH_BYTES).readUInt32LE(), stored.size);
    this.head = JSON.parse(stored.read(LENGTH_BYTES, headBytes).toString());
    this.files = this.head.files;
    let end = LENGTH_BYTES + headBytes;
    for (const name of SECTIONS) {
      this.starts[name] = end;
      end += this.head.sizes[name];
    }
    if (end !== stored.size || this.head.maker !== maker) throw new Error('the pack is torn, or of another build');

    const { slots } = this.head;
    const { buffer } = this.read('columns');
    this.holders = new Int32Array(buffer, 0, slots);
    this.cardOffsets = new Uint32Array(buffer, 4 * slots, slots + 1);
    this.lengths = new Uint16Array(buffer, 8 * slots + 4, slots);
    this.days = new Uint16Array(buffer, 10 * slots + 4, slots);
    this.flags = new Uint8Array(buffer, 12 * slots + 4, slots);
  }

  private read(section: Section, start = 0, length = this.head.sizes[section]): Buffer {
    return this.stored.read(this.starts[section] + start, length);
  }

  termsWith(piece: string, isWanted: (term: string) => boolean): [string, Occurrences][] {
    const lines = piece.startsWith(' ') ? this.linesOpening(piece.slice(1)) : this.linesHolding(piece);
    return lines.flatMap((line) => {
      const [term = '', first, count] = line.split(' ');
      if (!` ${term} `.includes(piece) || !isWanted(term)) return [];
      return [[term, new Uint32Array(this.read('occurrences', 4 * Number(first), 4 * Number(count)).buffer)]];
    });
  }

  /** The dictionary's line that has the byte at `at`, with where it begins and where the next one does. */
  private lineAround(at: number): { line: string; start: number; next: number } {
    const dictionary = this.dictionary();
    const start = at === 0 ? 0 : dictionary.lastIndexOf(NEWLINE, at - 1) + 1;
    const end = dictionary.indexOf(NEWLINE, at);
    return { line: dictionary.toString('utf8', start, end), start, next: end + 1 };
  }

  /** The lines are in order, so those that open alike stand together. */
  private linesOpening(opening: string): string[] {
    const { length } = this.dictionary();
    let [low, high] = [0, length];
    while (low < high) {
      const { line, start, next } = this.lineAround((low + high) >> 1);
      if (line < opening) low = next;
      else high = start;
    }
    const lines: string[] = [];
    while (low < length) {
      const { line, next } = this.lineAround(low);
      if (!line.startsWith(opening)) break;
      lines.push(line);
      low = next;
    }
    return lines;
  }

  private linesHolding(piece: string): string[] {
    const dictionary = this.dictionary();
    const lines: string[] = [];
    for (let at = dictionary.indexOf(piece); at >= 0; ) {
      const { line, next } = this.lineAround(at);
      lines.push(line);
      at = dictionary.indexOf(piece, next);
    }
    return lines;
  }

  card(slot: number): Card {
    if (this.cards.size > MOST_CARDS_KEPT) this.cards.clear();
    const [start = 0, end = 0] = [this.cardOffsets[slot], this.cardOffsets[slot + 1]];
    return JSON.parse(remember(this.cards, slot, () => this.read('cards', start, end - start).toString()));
  }

  /** Whether a file had an entry with this `hashOfFact`, active or not. */
  hasFact({ first, count }: SegmentFile, hash: number): boolean {
    return this.facts()
      .subarray(first, first + count)
      .includes(hash);
  }

  slotWithId({ first, count }: SegmentFile, id: string): number | undefined {
    const at = this.read('ids', first * ID_BYTES, count * ID_BYTES).indexOf(`${id} `);
    return at % ID_BYTES === 0 ? first + at / ID_BYTES : undefined;
  }
}
