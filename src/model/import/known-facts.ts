import { attempt, VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import type { Document } from '../document/document.js';
import { fileKey } from '../document/file-names.js';
import { isOnlyDate, keyOf } from '../document/key.js';
import { subjectOfEntry } from '../document/outline.js';
import type { Status } from '../ledger/ledger.js';
import { alreadyKnown } from '../match/duplicates.js';
import { differInCode, factKey, mayShareSubject } from '../match/same-fact.js';
import { type EntryPlace, entryAt, type Page, type Side, subjectAt, textAt } from '../page/page.js';
import { isLearned, reachesOtherFiles, standsAlone } from '../page/repeats.js';

/** What the whole brain held before an import, for asking about many entries. */
export class KnownFacts {
  private readonly places: Map<string, EntryPlace[]>;
  private readonly marked: Set<string>;

  constructor(
    pages: readonly Page[],
    private readonly ledgers: readonly Pick<Side, 'scope' | 'ledger'>[],
    private readonly now: number,
  ) {
    const places = pages.flatMap((page) => page.document.entries.map((_, index) => ({ page, index })));
    this.places = groupBy(places, ({ page, index }) => factKey(entryAt(page, index).key));
    const texts = ledgers.flatMap(({ ledger }) =>
      ledger.resolutions.flatMap(({ entry, text = entry, held = [] }) => [text, ...held]),
    );
    this.marked = new Set(texts.map((text) => factKey(keyOf(text))));
  }

  /** The refusal that `learn` would give this entry, if the brain knows its fact only as retired. */
  refusalOf(document: Document, index: number): VantError | undefined {
    const { key, text, level } = entryAt({ document }, index);
    const fact = factKey(key);
    const places = this.places.get(fact) ?? [];
    const isSuspect = this.marked.has(fact) || places.some((place) => place.page.retired.has(place.index));
    if (level || isOnlyDate(key) || !isSuspect) return undefined;
    const pages = [...new Set(places.map(({ page }) => page))];
    const known = attempt(() =>
      alreadyKnown(pages, this.ledgers, { text, under: subjectOfEntry(document, index) }, this.now),
    );
    return known instanceof VantError ? known : undefined;
  }

  /** An active entry that a mark on this one would retire too, or would contradict because it was learned here. */
  hiddenByMarkOn(
    { scope, document }: Pick<Side, 'scope' | 'document'>,
    index: number,
    status: Status,
  ): EntryPlace | undefined {
    const { key, text, level } = entryAt({ document }, index);
    if (level || isOnlyDate(key)) return undefined;
    return this.places.get(factKey(key))?.find((place) => {
      const isNamesake = fileKey(place.page.name) === fileKey(document.path);
      const entry = entryAt(place.page, place.index);
      const isReached = isNamesake
        ? place.page.scope !== scope
        : isLearned(entry) ||
          (reachesOtherFiles(status, [scope, place.page.scope]) &&
            standsAlone(entry, place.page.document, document.path));
      const isSame =
        !differInCode(text, textAt(place)) && mayShareSubject(subjectOfEntry(document, index), subjectAt(place));
      return isReached && isSame && !place.page.retired.has(place.index);
    });
  }
}
