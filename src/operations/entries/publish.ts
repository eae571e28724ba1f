import { indent, shellWord } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { ALL_ITEMS, type View, viewsOf } from '../../home/view.js';
import type { Document } from '../../model/document/document.js';
import { splitDate } from '../../model/document/entry.js';
import { nameOf } from '../../model/document/file-names.js';
import { wholeEntriesIn, withHeld } from '../../model/document/outline.js';
import { asComment, withOnlyAsides } from '../../model/edit/asides.js';
import { blockOf } from '../../model/edit/insert.js';
import { inSameContext } from '../../model/edit/spot.js';
import type { EntryEvent } from '../../model/history/commit-message.js';
import { entryRetired } from '../../model/match/duplicates.js';
import { idAt } from '../../model/match/entry-id.js';
import type { EntryPlace } from '../../model/page/page.js';
import { entryAt, isLineOfRetiredParagraph, textAt } from '../../model/page/page.js';
import { activeText } from '../../model/page/render.js';
import { type ShownEntry, showEntry } from '../../model/page/shown-entry.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, wrongCall } from '../../pipeline/fields.js';
import { rehearse } from '../../pipeline/rehearse.js';
import { write } from '../../pipeline/write.js';
import { carryHeldChecks } from '../doubts/carry-checks.js';
import { withSightings } from '../doubts/carry-sightings.js';
import { copyOf, fittedTo, sameEntryIn, takeOut } from './carry.js';
import { entryFields, findEntry, idIn } from './find.js';
import { findById } from './find-by-id.js';
import { knownEntries } from './known.js';
import { assertTakesEntries, type PendingChange, withPendingChange, writeEntries } from './pending-change.js';
import type { Changed } from './results.js';
import { changed, describeChanged, describeOthers, eventsFor, subjectFor } from './results.js';

export interface Published extends Changed {
  /** False where the public file had it already. */
  added: boolean;
  /** All the text that became public: the entry, what it holds, and any headings that it needs. */
  published: string;
  /** The retired entries that it held. Their texts stay in the private file, as comments. */
  retired: ShownEntry[];
  dryRun: boolean;
}

export default defineOperation({
  summary: 'Move a private entry to the public file of the same name, and show all that goes',
  input: { ...entryFields(), dryRun: field.dryRun() },
  access: { read: 'private', write: 'both', personal: true },

  /** The public commit comes first, so a run that is cut short loses nothing, and a second run finishes it. */
  async run({ brain, context }, { dryRun = false, ...name }): Promise<Published> {
    await assertNotPersonal(brain, idIn(name));
    const found = await findEntry(brain, { ...name, type: 'private' });
    const { place: source } = found;
    const verdict = source.page.retired.get(source.index);
    if (verdict) throw entryRetired(textAt(source), verdict, idAt(source));
    assertTakesEntries(source.page);
    // This refuses, while nothing is public yet, an entry that cannot be taken out of its file.
    withoutPublished(source);

    const views = await viewsOf(brain, ALL_ITEMS);
    const add = withPendingChange((change) => addToPublic(change, views, source));
    const retired = retiredIn(source).map(showEntry);
    if (dryRun) return { ...(await rehearse(brain, 'public', context.branch, add)), commit: null, retired, dryRun };
    const published = await write(brain, 'public', add);
    await writeEntries(brain, 'private', (change) => dropFromPrivate(change, views, source));
    return { ...published, retired, dryRun };
  },

  describe(result) {
    const { added, published, retired, dryRun } = result;
    const [head = '', entry = ''] = describeChanged(
      added ? `${dryRun ? 'would publish' : 'published'} in` : 'already in',
      result,
    );
    return [
      head,
      entry,
      ...(added ? [`all that ${dryRun ? 'would go' : 'went'}:`, `    ${indent(published, 4)}`] : []),
      ...describeOthers(
        `the private file ${dryRun ? 'would keep' : 'keeps'}, in comments, the retired text of`,
        retired,
      ),
    ];
  },
});

/** To move it would take it from every other project, and to copy it would leave two entries to keep in step. */
async function assertNotPersonal(brain: Brain, id: string | undefined): Promise<void> {
  const found = id !== undefined && (await findById(brain, id, 'personal'));
  if (!found) return;
  throw wrongCall(
    `${found.id} is personal memory, which holds for every project and is never published`,
    `to tell this project's team the same, run \`vant learn ${shellWord(nameOf(found.file))} TEXT --public\``,
  );
}

/** Its comments and its retired parts stay behind. */
async function addToPublic(change: PendingChange, views: View[], source: EntryPlace) {
  const target = await change.open(source.page.document.path, views);
  const { block, spot, depth, subject } = inSameContext(source, blockOf(source.page, source.index), target);
  const published = [...(spot.newHeadings ?? []).map((heading) => `## ${heading}`), block].join('\n');
  await change.workspace.refuseSecrets({ 'the entry': published });

  const { text } = splitDate(activeText(source.page, source.index));
  const isHeading = entryAt(source.page, source.index).level;
  const known = isHeading ? [] : knownEntries(change, views, target, { text, under: subject });
  const copy = copyOf(source, [target, ...known.map(({ page }) => page)], subject);
  if (copy) return { ...changed(copy, null), added: false, published: '' };

  const { page, index } = change.insert(target, fittedTo(target, spot, block), spot);
  const place = { page, index: index + depth };
  await carryHeldChecks(change, source, place);
  change.events.push(...(await withSightings(change.workspace.brain, source, eventsFor('added', place))));
  const commit = (await change.commit({ kind: 'publish', subject: subjectFor('publish', place) })) as string;
  change.workspace.announce('memory:learned', { file: page.name, entry: text, scope: 'public', commit });
  return { ...changed(change.settled(place), commit), added: true, published };
}

async function dropFromPrivate(change: PendingChange, views: View[], source: EntryPlace): Promise<void> {
  const page = await change.open(source.page.document.path, views);
  const place = sameEntryIn(page, source);
  if (!place) return;
  takeOut(change, place, () => withoutPublished(place));
  const indexes = wholeEntriesIn(page.document, place.index);
  const wasRetired = (at: number) => page.retired.has(indexes[at] ?? -1);
  change.events.push(
    ...eventsFor('published', place).map(
      (event, at): EntryEvent => (wasRetired(at) ? { ...event, type: 'removed' } : event),
    ),
  );
  await change.commit({ kind: 'publish', subject: subjectFor('publish', place) });
}

/**
 * The private file without the entry. Its comments stay, and its retired parts become comments. To keep those as entries
 * would need a private copy of what holds them, and that would go stale when the public entry changes.
 */
function withoutPublished(source: EntryPlace): Document {
  const comments = retiredIn(source).map((place) => {
    const { text, code } = entryAt(place.page, place.index);
    return asComment([`not published, as ${showEntry(place).status}: ${text}`, code].filter(Boolean).join('\n'));
  });
  return withOnlyAsides(source.page.document, source.index, comments);
}

const retiredIn = ({ page, index }: EntryPlace): EntryPlace[] =>
  withHeld(page.document, index)
    .filter((at) => page.retired.has(at))
    .map((at) => ({ page, index: at }))
    .filter((place) => !isLineOfRetiredParagraph(place));
