import { groupBy, once } from '../../base/memo.js';
import { idPrefixOf } from '../../model/match/id-spelling.js';
import type { Card } from '../../model/search/card.js';
import { Pack } from '../../model/search/pack.js';
import type { Part } from '../../model/search/postings.js';
import { IS, type Segment, type SegmentFile } from '../../model/search/segment.js';
import type { Brain } from '../brain.js';
import type { Survey } from './survey.js';

/** Where the index has one entry. */
export interface Slot {
  segment: Segment;
  file: SegmentFile;
  slot: number;
}

export interface IndexedFile {
  segment: Segment;
  file: SegmentFile;
}

/** All entries that a call may read, as they are judged at its moment. */
export class BrainIndex {
  readonly files: IndexedFile[];
  /** About how many entries it has, retired ones too. */
  readonly size: number;

  constructor(
    private readonly brain: Brain,
    readonly parts: readonly Part[],
    readonly surveys: readonly Survey[],
    /** Differs whenever a file, a mark or the passing of time changes what is served. */
    readonly version: string,
    /** False where files were left out, since the caller could not wait for them. */
    readonly isComplete: boolean,
  ) {
    this.files = parts.flatMap(({ segment, files }) => files.map((file) => ({ segment, file })));
    this.size = this.files.reduce((sum, { file }) => sum + file.count - 1, 0);
  }

  private readonly byIdPrefix = once(() => groupBy(this.files, ({ file }) => idPrefixOf(file.scope, file.path)));

  /** The index of only those files that pass `test`. */
  narrowed(test: (file: SegmentFile) => boolean): BrainIndex {
    const parts = this.parts.map(({ segment, files }) => ({ segment, files: files.filter(test) }));
    return new BrainIndex(this.brain, parts, this.surveys, this.version, this.isComplete);
  }

  /** Where the entry with exactly this id is, if it is in a file of the index. */
  withId(id: string): Slot | undefined {
    for (const { segment, file } of this.byIdPrefix().get(id.slice(0, 2)) ?? []) {
      const slot = segment.slotWithId(file, id);
      if (slot !== undefined) return { segment, file, slot };
    }
    return undefined;
  }

  /** The slots of a file that can be hits, in the file's order. */
  slotsOf({ segment, file }: IndexedFile): Slot[] {
    const slots: Slot[] = [];
    for (let slot = file.first; slot < file.first + file.count; slot++) {
      if ((segment.flags[slot] as number) & IS.findable) slots.push({ segment, file, slot });
    }
    return slots;
  }

  /** `cardOf`, with the reason of a retired entry even where the pack may not hold it. */
  async wholeCard(found: Slot): Promise<Card> {
    const card = cardOf(found);
    if (card.status === 'active' || card.reason || !(found.segment instanceof Pack)) return card;
    const [segment] = await (await import('./page-segments.js')).segmentsOfFiles(this.brain, [found.file]);
    const slot = segment?.slotWithId(found.file, card.id);
    return segment && slot !== undefined ? segment.card(slot) : card;
  }
}

export const cardOf = ({ segment, slot }: Slot): Card => segment.card(slot);

export const isRetired = ({ segment, slot }: Slot): boolean => ((segment.flags[slot] as number) & IS.retired) !== 0;
