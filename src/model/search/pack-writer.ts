import { hashOfFact } from '../match/same-fact.js';
import { holdsNarrowerWords } from './card.js';
import { ID_BYTES, LENGTH_BYTES, type PackedFile, type PackHead, SECTIONS, type Section } from './pack-format.js';
import type { PageSegment } from './page-segment.js';
import { addOccurrences, type Columns, IS, type SegmentFile } from './segment.js';

export interface PageToPack extends Omit<PackedFile, keyof SegmentFile> {
  segment: PageSegment;
}

const bytesOf = ({ buffer }: ArrayBufferView) => Buffer.from(buffer);

export function writePack(pages: readonly PageToPack[], about: Omit<PackHead, 'slots' | 'sizes' | 'files'>): Buffer {
  let slots = 0;
  const files = pages.map(({ segment, ...rest }): PackedFile => {
    const file = { ...segment.files[0], ...rest, first: slots };
    slots += file.count;
    return file;
  });
  const segments = pages.map(({ segment }) => segment);
  const { holders, lengths, days, flags } = joinColumns(segments, slots);
  const { ids, cards, offsets } = writeCards(segments, slots, about.madeAt);
  const columns = Buffer.concat([holders, offsets, lengths, days, flags].map(bytesOf));
  const sections: Record<Section, Buffer> = {
    columns,
    ...invert(segments),
    ids,
    facts: hashFacts(segments, slots),
    cards,
  };

  const sizes = Object.fromEntries(SECTIONS.map((name) => [name, sections[name].length])) as PackHead['sizes'];
  const head = Buffer.from(JSON.stringify({ ...about, slots, sizes, files } satisfies PackHead));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(head.length);
  return Buffer.concat([length, head, ...SECTIONS.map((name) => sections[name])]);
}

function joinColumns(segments: readonly PageSegment[], slots: number): Columns {
  const all = {
    holders: new Int32Array(slots),
    lengths: new Uint16Array(slots),
    days: new Uint16Array(slots),
    flags: new Uint8Array(slots),
  };
  let first = 0;
  for (const { holders, lengths, days, flags } of segments) {
    for (let slot = 0; slot < holders.length; slot++) {
      const holder = holders[slot] as number;
      all.holders[first + slot] = holder < 0 ? -1 : first + holder;
    }
    all.lengths.set(lengths, first);
    all.days.set(days, first);
    all.flags.set(flags, first);
    first += flags.length;
  }
  return all;
}

function writeCards(segments: readonly PageSegment[], slots: number, now: number) {
  const offsets = new Uint32Array(slots + 1);
  const [ids, cards]: [string[], string[]] = [[], []];
  for (const segment of segments) {
    segment.flags.forEach((flags, slot) => {
      const card = flags & IS.findable ? segment.card(slot) : undefined;
      if (card && flags & IS.retired && holdsNarrowerWords(segment.placeOf(slot), now)) {
        [card.reason, card.successor] = [undefined, undefined];
      }
      const json = card ? JSON.stringify(card) : '';
      offsets[cards.length + 1] = (offsets[cards.length] as number) + Buffer.byteLength(json);
      cards.push(json);
      ids.push((card?.id ?? '').padEnd(ID_BYTES));
    });
  }
  return { offsets, ids: Buffer.from(ids.join('')), cards: Buffer.from(cards.join('')) };
}

function hashFacts(segments: readonly PageSegment[], slots: number): Buffer {
  const hashes = new Uint32Array(slots);
  let first = 0;
  for (const { page, flags } of segments) {
    hashes.set(
      page.document.entries.map(({ key }) => hashOfFact(key)),
      first + 1,
    );
    first += flags.length;
  }
  return bytesOf(hashes);
}

function invert(segments: readonly PageSegment[]): Pick<Record<Section, Buffer>, 'dictionary' | 'occurrences'> {
  const byTerm = new Map<string, number[]>();
  let slots = 0;
  for (const { terms } of segments) {
    addOccurrences(byTerm, terms, slots);
    slots += terms.length;
  }
  const occurrences = new Uint32Array([...byTerm.values()].reduce((total, { length }) => total + length, 0));
  let first = 0;
  const lines = [...byTerm].map(([term, found]) => {
    occurrences.set(found, first);
    first += found.length;
    return `${term} ${first - found.length} ${found.length}\n`;
  });
  return { dictionary: Buffer.from(lines.sort().join('')), occurrences: bytesOf(occurrences) };
}
