import type { Postings } from './postings.js';
import { type Columns, IS } from './segment.js';
import { ENTRY_LENGTH, normalized, saturate, WEIGHT } from './weights.js';

/** Adds up the scores of a segment's slots, one term and one file at a time. V8 compiles such small steps soonest. */
export class Tally {
  readonly ofSlots: Float32Array;
  readonly isMatch: Uint8Array;
  /** What each slot has of the term in hand, and the slots that have any. */
  private readonly evidence: Float32Array;
  private readonly touched: Uint32Array;
  private count = 0;

  constructor(
    private readonly columns: Columns,
    private readonly meanLength: number,
  ) {
    const { length } = columns.flags;
    this.ofSlots = new Float32Array(length);
    this.isMatch = new Uint8Array(length);
    this.evidence = new Float32Array(length);
    this.touched = new Uint32Array(length);
  }

  /** Takes in one file's run of the postings, and gives how much of the term that file has. */
  gather({ slots, amounts }: Postings, start: number, end: number, fileSlot: number, lends: boolean): number {
    const { holders, lengths, flags } = this.columns;
    let inFile = 0;
    for (let i = start; i < end; i++) {
      const slot = slots[i] as number;
      const amount = amounts[i] as number;
      const share = Math.min(amount, 1);
      inFile += (flags[slot] as number) & IS.heading ? 2 * amount : amount;
      this.add(slot, normalized(amount, lengths[slot] as number, this.meanLength, ENTRY_LENGTH));
      this.isMatch[slot] = 1;
      for (let inner = slot + 1; inner < holders.length && (holders[inner] as number) >= slot; inner++) {
        this.add(inner, (slot === fileSlot ? WEIGHT.fileName : WEIGHT.above) * share);
        this.isMatch[inner] = 1;
      }
      if (lends) this.lend(slots, i, WEIGHT.beside * share);
    }
    return inFile;
  }

  /** A neighbour lends only a term that the entry lacks. Else the last of a run of alike notes would lose to the rest. */
  private lend(slots: Uint32Array, i: number, amount: number): void {
    const { holders } = this.columns;
    const slot = slots[i] as number;
    const holder = holders[slot] as number;
    if (holder < 0) return;
    if (holders[slot - 1] === holder && slots[i - 1] !== slot - 1) this.add(slot - 1, amount);
    if (holders[slot + 1] === holder && slots[i + 1] !== slot + 1) this.add(slot + 1, amount);
  }

  private add(slot: number, amount: number): void {
    const before = this.evidence[slot] as number;
    if (before === 0) this.touched[this.count++] = slot;
    this.evidence[slot] = before + amount;
  }

  /** Turns the evidence that was gathered into scores. */
  settle(weight: number): void {
    const { ofSlots, evidence, touched, count } = this;
    for (let i = 0; i < count; i++) {
      const slot = touched[i] as number;
      ofSlots[slot] = (ofSlots[slot] as number) + weight * saturate(evidence[slot] as number);
      evidence[slot] = 0;
    }
    this.count = 0;
  }
}
