import { attempt, VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import { committerOf } from '../../git/write/committer.js';
import type { Arrival } from '../../history/arrivals.js';
import { brainAtTime } from '../../history/brain-at-time.js';
import { trailOf } from '../../history/trail.js';
import type { Brain } from '../../home/brain.js';
import { projectCheckoutOf } from '../../home/project.js';
import { ALL_ITEMS, type View, viewOf } from '../../home/view.js';
import type { Entry } from '../../model/document/entry.js';
import { splitDate } from '../../model/document/entry.js';
import { isItem, type Scope } from '../../model/document/file-names.js';
import { parseDocument } from '../../model/document/parse.js';
import { lastCheckOf } from '../../model/doubts/checks.js';
import { authorName } from '../../model/history/commit-message.js';
import { idAt } from '../../model/match/entry-id.js';
import { type EntryPlace, entryAt } from '../../model/page/page.js';
import type { Marker } from './marker.js';

/** The entries whose words their scope did not have at the marker. One that has only been moved is not new. */
export async function notThereAt(brain: Brain, places: EntryPlace[], marker: Marker): Promise<EntryPlace[]> {
  const seen = new Set(marker.uncommitted);
  const found: EntryPlace[][] = [];
  for (const [scope, own] of groupBy(places, ({ page }) => page.scope)) {
    const old = textsIn(await viewAt(brain, scope, marker), own);
    found.push(own.filter((place) => !old(place) && !(seen.size > 0 && seen.has(idAt(place)))));
  }
  return found.flat();
}

/** Where history has been rewritten since, as by `vant forget`, the marker's time stands in for its commit. */
async function viewAt(brain: Brain, scope: Scope, { at, tips }: Marker): Promise<View> {
  const tip = tips[scope];
  const isKnown = tip && !(await trailOf(brain, scope).withId(tip).next()).done;
  const past = isKnown ? { public: tip, private: tip, personal: tip } : (await brainAtTime(brain, at)).past;
  return viewOf({ ...brain, past }, scope, ALL_ITEMS);
}

/** Whether an older version of a scope had an entry's text. A file that is the same as today is not parsed. */
function textsIn(old: View, places: EntryPlace[]): (place: EntryPlace) => boolean {
  const today = new Map(places.map(({ page }) => [page.document.path, page.document]));
  const unchanged = new Set<string>();
  const texts = new Set<string>();
  for (const [path, bytes] of old.snapshot.files) {
    if (!isItem(path) || !(bytes instanceof Buffer)) continue;
    if (today.get(path)?.bytes.equals(bytes)) unchanged.add(path);
    else {
      const document = attempt(() => parseDocument(path, bytes, today.get(path)));
      if (!(document instanceof VantError)) for (const entry of document.entries) texts.add(wordsOf(entry));
    }
  }
  return ({ page, index }) => unchanged.has(page.document.path) || texts.has(wordsOf(entryAt(page, index)));
}

const wordsOf = ({ text, code = '' }: Entry) => `${text}\n${code}`;

/** These need someone to have read the entry. */
const REVISIONS = ['edit', 'move', 'publish', 'unpublish'];

/** Whether the entry as it is has been kept, or was revised under this person's own name, as the page does. */
export function isSeenBy(brain: Brain, views: View[]): (place: EntryPlace, arrival: Arrival) => boolean {
  const { context, repositories } = brain;
  const ledgers = views.map(({ ledger }) => ledger);
  const project = projectCheckoutOf(context);
  const names = new Map(views.map(({ scope }) => [scope, committerOf(repositories[scope], context.env, project).name]));
  return ({ page, index }, { touched, written }) => {
    const isOwn = touched?.agent === authorName(names.get(page.scope) ?? '') && touched.agent !== 'unknown';
    if (isOwn && touched.committer && REVISIONS.includes(touched.kind)) return true;
    const checked = lastCheckOf(ledgers, splitDate(entryAt(page, index).text).text);
    return checked !== undefined && checked >= Date.parse(written?.date ?? '1970');
  };
}
