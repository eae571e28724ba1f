/** BM25's constants. Entries are short, so a repeated word says little, and a longer entry is seldom a wordier one. */
const SATURATION = 0.8;
export const ENTRY_LENGTH = 0.25;
export const FILE_LENGTH = 0.75;

/** What a term is worth to an entry, against 1 for one in its own text. */
export const WEIGHT = { above: 0.4, fileName: 0.5, beside: 0.25, phrase: 0.25, file: 1.2 };

/** How much it tells that an entry has a term, where `having` of `among` entries do. */
export const rarity = (among: number, having: number): number => Math.log(1 + (among - having + 0.5) / (having + 0.5));

/** Each further occurrence of a term adds less. */
export const saturate = (amount: number): number => (amount * (SATURATION + 1)) / (amount + SATURATION);

/** An amount counts for less in a text that is longer than the mean. */
export const normalized = (amount: number, length: number, mean: number, by: number): number =>
  amount / (1 - by + (by * length) / mean);
