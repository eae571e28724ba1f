import { quickHash } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { type BrainIndex, cardOf, isRetired } from '../../home/index/brain-index.js';
import { viewOf } from '../../home/view.js';
import { splitDate } from '../../model/document/entry.js';
import { HANDOVER_PATH, nameOf, SUCCESSION_PATH } from '../../model/document/file-names.js';
import type { Searchable } from '../../model/recall/relevance.js';
import type { Card } from '../../model/search/card.js';
import { IS, type Segment } from '../../model/search/segment.js';
import { entriesWith, findEntries } from '../search/find-entries.js';
import { openIndex } from '../search/open-index.js';
import { isInherited, type Trust, trustIn } from '../session/trust.js';

const MOST_PARTS = 12;

/** The brain, as recall reads it: through the index, so that no file is parsed. */
export class Memory implements Searchable {
  static async open(brain: Brain, options: { wait: boolean }): Promise<Memory> {
    const index = await openIndex(brain, options);
    const trust = await trustOf(brain, index);
    return new Memory(
      index,
      index.narrowed(({ path }) => path !== HANDOVER_PATH && isInherited(nameOf(path), trust)),
    );
  }

  private constructor(
    private readonly index: BrainIndex,
    /** What an agent may be told unasked. */
    private readonly offered: BrainIndex,
  ) {}

  get size(): number {
    return this.offered.size;
  }

  /** Differs whenever what is served does. */
  get version(): number {
    return quickHash(this.index.version);
  }

  entriesWith(term: string): number {
    return entriesWith(this.offered, term);
  }

  matching(terms: string[], limit: number): Card[] {
    // A heading is found through the entries under it, unless it is itself a rejected idea.
    const accept = ({ flags }: Segment, slot: number) =>
      ((flags[slot] ?? 0) & (IS.heading | IS.rejected)) !== IS.heading;
    return findEntries(this.offered, terms, { limit, retired: 'rejected', alone: true, accept }).map(cardOf);
  }

  /** The active entries under the same heading or item, if they are few enough to be the parts of one note. */
  partsBeside(id: string): Card[] {
    const found = this.index.withId(id);
    if (!found) return [];
    const { holders, flags } = found.segment;
    const holder = holders[found.slot] as number;
    const slots: number[] = [];
    for (let slot = holder + 1; (holders[slot] ?? -1) >= holder && slots.length <= MOST_PARTS; slot++) slots.push(slot);
    const isServed = (slot: number) => ((flags[slot] ?? 0) & (IS.findable | IS.retired)) === IS.findable;
    return slots.length > MOST_PARTS ? [] : slots.filter(isServed).map((slot) => cardOf({ ...found, slot }));
  }

  /** False for a hand-over, which makes way for newer ones, and for an entry of another brain. */
  mayOffer(id: string): boolean {
    return this.offered.withId(id) !== undefined || !this.index.isComplete;
  }

  /** `unknown` is for an id whose file may not be indexed yet. */
  standingOf(id: string): 'active' | 'retired' | 'gone' | 'unknown' {
    const slot = this.index.withId(id);
    if (slot) return isRetired(slot) ? 'retired' : 'active';
    return this.index.isComplete ? 'gone' : 'unknown';
  }

  /** The entry that has just this text, and an active one if there is. */
  withText(text: string): Card | undefined {
    const hits = findEntries(this.index, text, { limit: 10, retired: 'all', alone: true }).map(cardOf);
    const same = hits.filter(({ entry }) => entry === splitDate(text).text);
    return same.find(({ status }) => status === 'active') ?? same[0];
  }

  /** Each entry that has one of the ids, with all that its mark says. */
  cardsOf(ids: string[]): Promise<Card[]> {
    return Promise.all(ids.flatMap((id) => this.index.withId(id) ?? []).map((slot) => this.index.wholeCard(slot)));
  }
}

async function trustOf(brain: Brain, { surveys }: BrainIndex): Promise<Trust> {
  const isSet = surveys.some(
    ({ scope, files }) => scope === 'public' && files.some(({ path }) => path === SUCCESSION_PATH),
  );
  return trustIn(isSet ? await viewOf(brain, 'public', () => [SUCCESSION_PATH]) : undefined);
}
