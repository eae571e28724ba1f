import { VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { assertGranted } from '../../home/context.js';
import { assertNamed } from '../../home/pages.js';
import { ALL_ITEMS, viewsOf } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import type { Scope } from '../../model/document/file-names.js';
import { fileKey } from '../../model/document/file-names.js';
import type { Mark } from '../../model/ledger/ledger.js';
import { fileKeyOf } from '../../model/ledger/ledger.js';
import { applyReopen } from '../../model/ledger/marking.js';
import { RENEW_HINT } from '../../model/match/duplicates.js';
import { idAt, placesWithId } from '../../model/match/entry-id.js';
import { idOfRecord } from '../../model/match/id-spelling.js';
import { noSuchEntry } from '../../model/match/locate.js';
import { isSameFact, mayHoldFact, mayShareSubject } from '../../model/match/same-fact.js';
import type { EntryPlace, Place, Verdict } from '../../model/page/page.js';
import { markAt, records, subjectAt, textAt, verdictAt } from '../../model/page/page.js';
import { showEntry } from '../../model/page/shown-entry.js';
import type { EntryName } from '../entries/find.js';
import { find, idIn } from '../entries/find.js';
import type { Found } from '../entries/find-by-id.js';
import { type PendingChange, writeEntries } from '../entries/pending-change.js';
import type { Marked, Recorded } from './marked.js';
import { joinMarked, pagesReachedBy, retiredBy } from './marked.js';
import { commitStatusChanges, recorded } from './save-marks.js';

/** A record that is to be taken off, and the file to find it in. */
interface Target {
  record: Mark;
  scope: Scope;
  file: string;
}

/**
 * Takes off each entry's own mark, and any on the same fact elsewhere that would keep it retired. With `checks`, an
 * entry that is active already is noted as still true.
 */
export async function reopenEntries(
  brain: Brain,
  names: EntryName[],
  reason: string | undefined,
  { checks = false } = {},
): Promise<Marked> {
  const active: EntryPlace[] = [];
  const targets = new Map<Mark, Target>();
  const ids: string[] = [];
  for (const name of names) {
    const found = await find(brain, name);
    const [place] = found.places;
    assertNamed(found.pages, found.file, found.views, name.type);
    if (!place) throw noSuchEntry(found.pages, found.words);
    // What is done to a project's entry must not change personal memory, nor the other way round.
    const isBeside = (scope: Scope) => (scope === 'personal') === (place.page.scope === 'personal');
    // An id names one entry of one scope. That of a private entry must not change what the team is served.
    const isAllowed = (scope: Scope) => scope !== 'public' || place.page.scope === 'public' || idIn(name) === undefined;
    const own = targetsOf(found, place).filter(
      ({ scope }) => scope === (name.type ?? scope) && isBeside(scope) && isAllowed(scope),
    );
    const verdict = verdictAt(place, brain.context.now);
    if (checks && !verdict && !place.mark) active.push(place);
    else if (own.length === 0) throw notMarked(place, verdict);
    for (const target of own) targets.set(target.record, target);
    if (own.length > 0) ids.push(idAt(place));
  }
  const byScope = groupBy(targets.values(), ({ scope }) => scope);
  for (const scope of [...byScope.keys(), ...active.map(({ page }) => page.scope)])
    assertGranted(brain.context, 'write', scope);
  const marks = [...targets.values()].map(({ record, scope }) => ({ ...record, scope }));
  const reached = new Set(ids);
  const reopened: Marked[] = [];
  for (const [scope, own] of byScope) {
    const views = await viewsOf(brain, ALL_ITEMS);
    for (const place of retiredBy(pagesReachedBy(brain, views, marks), marks)) reached.add(idAt(place));
    const reopen = async (change: PendingChange) => {
      const records = await takeOff(change, own, reason);
      const places = pagesReachedBy(brain, await change.viewsAfter(views), marks).flatMap((page) =>
        [...reached].flatMap((id) => placesWithId(page, id)),
      );
      const entries = places.filter(({ mark }) => !mark).map(showEntry);
      return records.map((record) => ({ ...record, entries }));
    };
    reopened.push(...(await writeEntries(brain, scope, reopen)));
  }
  if (active.length === 0) return joinMarked(reopened);
  const { checkEntries } = await import('../doubts/check-entries.js');
  return joinMarked([...reopened, ...(await checkEntries(brain, active, reason))]);
}

function targetsOf({ places, views }: Found, place: Place): Target[] {
  const own = places.flatMap((one) => {
    const record = markAt(one);
    return record ? [{ record, scope: one.page.scope, file: one.page.document.path }] : [];
  });
  const [text, { page }] = [textAt(place), place];
  const verdict = page.retired.get(place.index ?? -1);
  const mayHold = mayHoldFact(text);
  const elsewhere = views.flatMap(({ scope, ledger }) =>
    ledger.resolutions.flatMap((record) => {
      const isNamesake = fileKeyOf(record) === fileKey(page.name);
      const reaches = isNamesake
        ? scope !== page.scope && !record.occurrence
        : scope === verdict?.scope && record.id === verdict.mark.id;
      const marked = record.text ?? record.entry;
      const isSame =
        reaches && mayHold(marked) && isSameFact(marked, text) && mayShareSubject(record.under, subjectAt(place));
      return isSame ? [{ record, scope, file: record.file }] : [];
    }),
  );
  return [...own, ...elsewhere.filter(({ record }) => !own.some((target) => target.record === record))];
}

async function takeOff(change: PendingChange, targets: Target[], reason: string | undefined): Promise<Recorded[]> {
  await change.workspace.refuseSecrets({ 'the reason': reason });
  const signature = change.signature(reason);
  const taken: [Mark, Place][] = [];
  for (const { record, file } of targets) {
    const page = await change.open(file, []);
    // A record that another program wrote has only just been given its id.
    const [place] = records([page], ({ id, entry }) => (record.id ? id === record.id : entry === record.entry));
    const old = place && markAt(place);
    if (!old)
      throw new VantError('ENTRY_NOT_MARKED', `someone has just reopened "${excerpt(record.entry)}"`, {
        hint: 'it is active already',
      });
    await change.changeStatus(page, applyReopen(place, old, signature));
    taken.push([{ ...old, status: 'active', reason: signature.reason }, place]);
  }
  const commit = await commitStatusChanges(change, 'active');
  return taken.map(([mark, place]) => recorded(change, mark, place, commit));
}

function notMarked(place: Place, covering: Verdict | undefined): VantError {
  const message = `"${excerpt(textAt(place))}" has no mark of its own`;
  if (!covering) return new VantError('ENTRY_NOT_MARKED', message, { hint: 'it is active already' });
  const { mark, scope, declared, lapsed } = covering;
  if (lapsed) return new VantError('ENTRY_NOT_MARKED', message, { hint: `it has ${mark.reason}; ${RENEW_HINT}` });
  const hint = declared
    ? `${mark.reason}; change that in an editor`
    : `the mark on "${excerpt(mark.entry)}" covers it; reopen that with \`vant mark ${idOfRecord(scope, mark)} active\``;
  return new VantError('ENTRY_NOT_MARKED', message, { hint });
}
