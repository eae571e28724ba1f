import { VantError } from '../../base/errors.js';
import { shellWord, shorten } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { assertGranted } from '../../home/context.js';
import { filesStating } from '../../home/index/files-stating.js';
import { surveysOf } from '../../home/index/survey.js';
import { branchFor } from '../../home/personal.js';
import { ALL_ITEMS, type View, viewsOf } from '../../home/view.js';
import { excerpt } from '../../model/check/secrets.js';
import type { Scope } from '../../model/document/file-names.js';
import { splitOpening, untilOf, withUntil } from '../../model/document/until.js';
import { cleanText } from '../../model/edit/insert.js';
import { idAt } from '../../model/match/entry-id.js';
import { isEntryId, withId } from '../../model/match/id-spelling.js';
import { isSameFact } from '../../model/match/same-fact.js';
import { entryAt, textAt } from '../../model/page/page.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional, wrongCall } from '../../pipeline/fields.js';
import { rehearse } from '../../pipeline/rehearse.js';
import { lookAtCode } from '../doubts/look-at-code.js';
import { scanSoon } from '../doubts/scan-soon.js';
import { refuseBareItems } from '../marks/bare-items.js';
import { markCall } from '../marks/mark-call.js';
import type { Marked } from '../marks/marked.js';
import { joinMarked } from '../marks/marked.js';
import { markWithSuccessor } from '../marks/successor.js';
import { describeSimilar } from '../similar/describe-similar.js';
import { compareSoon } from '../similar/latest-comparison.js';
import { lapsesSooner } from '../similar/replace-calls.js';
import { type Similar, similarTo } from '../similar/similar-to.js';
import { findEntry } from './find.js';
import { parseUntil } from './last-date.js';
import { withPendingChange, writeEntries } from './pending-change.js';
import { describeChanged, describeOthers, describeReach } from './results.js';
import { type Lesson, type Saved, saveLesson } from './save-lesson.js';
import { setPin } from './set-pin.js';

export interface Learned extends Saved {
  replaced?: Marked;
  /** Up to three entries, active or retired, that the new one may repeat, replace or revive. */
  similar: Similar[];
  dryRun?: true;
}

export default defineOperation({
  summary: 'Remember one fact, as a dated entry of a private file',
  input: {
    file: field.file('identity, goals, lessons, errors, preferences, or another name'),
    text: field.text('the fact, with enough context to stand alone, and no secrets'),
    public: field.flag('share it with the team; by default it stays private'),
    personal: field.flag(
      "keep it for every project: the user's own preferences and habits, and nothing about this one",
    ),
    under: optional(field.text('put it under this heading, which is made if need be', 'heading')),
    top: field.flag('put it first, and not last'),
    pin: field.flag('give it room in a briefing before all else'),
    until: optional(
      field.string('date|span', 'for a fact that lapses: its last day, as 2027-03-01, or a span such as 7d'),
    ),
    replaces: optional(field.text('the id of an outdated entry to deprecate, or some words of one in this file', 'id')),
    line: field.count('pick the entry on this line, of several that replaces matches'),
    dryRun: field.dryRun(),
  },
  access: (input) => ({ write: scopeAskedFor(input), personal: true }),

  async run(
    { brain },
    { text: given, public: shared, personal, replaces, line, until, dryRun, ...where },
  ): Promise<Learned> {
    if (shared && personal) throw wrongCall('public and personal exclude each other', 'give one, or neither');
    if (line !== undefined && replaces === undefined)
      throw wrongCall('a line picks the entry to replace', 'add --replaces');
    const lesson: Lesson = {
      ...where,
      ...withLastDate(cleanText(given), until, brain.context.now),
      scope: scopeAskedFor({ public: shared, personal }),
    };
    if (replaces !== undefined) lesson.old = await findToReplace(brain, lesson, replaces, line);
    if (!dryRun) lesson.code = await lookAtCode(brain, lesson.scope, lesson.text);
    // Before the write, the index has this file ready, and a batch of writes shares it.
    const surveys = await surveysOf(brain);
    const similar = await similarTo(brain, surveys, lesson.text, lesson.old && idAt(lesson.old.place));
    // What a replaced entry held may be repeated in any file.
    const views = await viewsOf(
      brain,
      lesson.old ? ALL_ITEMS : filesStating(brain, surveys, [lesson.text], [lesson.file]),
    );
    const learned = await (dryRun ? rehearseLesson : learn)(brain, views, lesson);
    if (lesson.code) await scanSoon(brain);
    if (!dryRun && similar.some(({ status }) => status === 'active')) await compareSoon(brain, surveys);
    const retired = new Set(learned.replaced?.entries.map(({ id }) => id));
    const isOther = ({ id, entry }: Similar) => id !== learned.id && entry !== learned.was && !retired.has(id);
    return { ...learned, similar: similar.filter(isOther) };
  },

  describe(learned, { until }, door) {
    const { added, inOtherFile, replaced, nearFile, id, was, dryRun } = learned;
    const [old, ...held] = replaced?.entries ?? [];
    return [
      ...describeChanged(added ? (dryRun ? 'would learn in' : 'learned in') : 'already in', learned),
      ...(was ? [`  was: ${shorten(was, 200)}`] : []),
      ...(!added && !until && learned.until ? ['to keep it for good, learn it with until set to never'] : []),
      ...(inOtherFile ? ['if this is about something else, say what in the text, and learn it again'] : []),
      ...(old ? [`  ${dryRun ? 'would deprecate' : 'deprecated'}: ${withId(shorten(old.entry, 200), old.id)}`] : []),
      ...describeOthers('along with', held),
      ...(old && !dryRun && lapsesSooner(learned, old)
        ? [
            `that stays retired when the new entry lapses; if it will hold again, keep both: ${markCall(door, [old.id], 'active')}`,
          ]
        : []),
      ...(replaced && learned.scope !== 'personal' ? describeReach([replaced]) : []),
      ...(nearFile && !dryRun
        ? [
            `this is a new file, and there is also ${nearFile}: \`vant memory move ${id} ${shellWord(nearFile)}\` puts it there`,
          ]
        : []),
      ...describeSimilar(learned.similar, dryRun ? undefined : learned, door),
    ];
  },
});

async function learn(brain: Brain, views: View[], lesson: Lesson): Promise<Omit<Learned, 'similar'>> {
  const { old, scope, text } = lesson;
  let [saved, replaced] = await writeEntries(brain, scope, (change) => saveLesson(change, views, lesson));

  // Each scope is a repository of its own, so an entry that one of another scope replaces takes a commit of its own.
  if (old && !replaced) {
    const marking = { status: 'deprecated', reason: `replaced by a ${saved.scope} entry` } as const;
    [replaced] = await markWithSuccessor(brain, [[old, old.place.page.scope]], marking, { text, scope: saved.scope });
  }
  if (lesson.pin && !saved.pinned) saved = { ...saved, ...(await setPin(brain, saved.id, true)) };
  return replaced ? { ...saved, replaced: joinMarked([replaced]) } : saved;
}

async function rehearseLesson(brain: Brain, views: View[], lesson: Lesson): Promise<Omit<Learned, 'similar'>> {
  const save = withPendingChange((change) => saveLesson(change, views, lesson));
  const [saved, replaced] = await rehearse(brain, lesson.scope, branchFor(brain.context, lesson.scope), save);
  return { ...saved, commit: null, ...(replaced && { replaced: { ...replaced, commit: '' } }), dryRun: true };
}

/** A last date that is typed into the text counts as one that is given beside it. */
function withLastDate(text: string, given: string | undefined, now: number): Pick<Lesson, 'text' | 'until'> {
  const written = given ?? untilOf(splitOpening(text)[0])?.written;
  if (written === undefined) return { text };
  const until = parseUntil(written, now);
  return { text: withUntil(text, until === 'never' ? undefined : until), until };
}

function scopeAskedFor(input: { public?: boolean; personal?: boolean }): Scope {
  return input.public ? 'public' : input.personal ? 'personal' : 'private';
}

async function findToReplace(brain: Brain, { file, text, scope }: Lesson, replaces: string, line?: number) {
  const name = isEntryId(replaces) ? { id: replaces, line } : { file, entry: replaces, line };
  const old = await findEntry(brain, name, { skipHeadings: true });
  const { place } = old;
  const [oldText, id] = [textAt(place), idAt(place)];
  if (entryAt(place.page, place.index).level) {
    throw wrongCall(
      `"${excerpt(oldText)}" is a heading, and a fact replaces no whole section`,
      `name one entry under it, or retire them all with \`vant mark ${id} deprecated\``,
    );
  }
  if (place.page.scope === 'public' && scope !== 'public') {
    throw new VantError('PUBLIC_REQUIRED', `"${excerpt(oldText)}" is a public entry`, {
      hint: 'add --public (public: true) to replace it for everyone; its record will hold the new text',
    });
  }
  if (place.page.scope === 'personal' && scope === 'private') {
    throw wrongCall(
      `"${excerpt(oldText)}" is a personal entry, which every project is given`,
      'add --personal (personal: true) to replace it in all of them; a fact about this project alone needs no --replaces',
    );
  }
  if (isSameFact(oldText, text)) {
    throw wrongCall(
      'an entry cannot replace itself',
      `to change only its spelling or punctuation, run \`vant memory edit ${id} TEXT\``,
    );
  }
  refuseBareItems([old]);
  assertGranted(brain.context, 'write', place.page.scope);
  return old;
}
