import { groupBy, perObject } from '../../base/memo.js';
import { originalOf } from '../document/conflicted-copy.js';
import { fileKey, formatOf } from '../document/file-names.js';
import { fileKeyOf, idOfStamp, type Ledger, lastingStatus, type Mark } from '../ledger/ledger.js';
import type { Page } from './page.js';

// Which marks can bear on what a file serves. Whoever keeps a judged page relies on this to know when it is out of
// date, so it must cover every way in which `judge.ts` takes a mark from elsewhere.

/** A ledger's marks, or what stands for each list of them. */
export interface Bearing<T> {
  /** By `fileKey`: those that name a file. */
  byFile: [string, T][];
  /** Those that retire the same fact in any file. */
  rejected: T;
  /** Those that do so where the mark or the file is personal. */
  outdated: T;
}

export const marksByBearing = perObject(
  ({ resolutions }: Ledger): Bearing<Mark[]> => ({
    byFile: [...groupBy(resolutions, fileKeyOf)],
    rejected: resolutions.filter((mark) => lastingStatus(mark) === 'rejected'),
    outdated: resolutions.filter((mark) => lastingStatus(mark) !== 'resolved'),
  }),
);

/** Whether a mark that names another file can bear on this one: by a stamp that was moved here, or by a second name. */
export function takesAnyMark({ document: { path, entries }, marks }: Page): boolean {
  if (formatOf(path) !== 'md' || originalOf(path) !== undefined) return true;
  const own = new Set(marks.filter((mark) => fileKeyOf(mark) === fileKey(path)).map(({ id }) => id));
  return entries.some(({ stamps }) => stamps?.some((stamp) => !own.has(idOfStamp(stamp))));
}
