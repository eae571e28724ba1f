import { VantError } from '../../../base/errors.js';
import { shortId } from '../../../base/text.js';
import { comparePositions } from '../../../git/history/rows.js';
import { eventsOfCommit } from '../../../history/index-commit.js';
import { joinNewestFirst } from '../../../history/newest-first.js';
import { TOPICS } from '../../../history/topics.js';
import { type LogEntry, logEntryOf, type Trail, trailOf } from '../../../history/trail.js';
import type { Brain } from '../../../home/brain.js';
import { excerpt } from '../../../model/check/secrets.js';
import { fileKey } from '../../../model/document/file-names.js';
import { keyOf } from '../../../model/document/key.js';
import type { EntryEvent } from '../../../model/history/commit-message.js';
import type { FoundEvent } from '../../../model/history/differences.js';
import { takesIdAway } from '../../../model/history/entry-events.js';

/** Something that another commit did to an entry that the change touched. */
export interface Dependent {
  change: LogEntry;
  event?: FoundEvent;
}

const MOST_LISTED = 10;
const MOST_ENTRIES_TRACED = 200;

/** Asks history what else rests on one change. The files alone cannot tell whose work an entry is. */
export class Dependents {
  private readonly trail: Trail;

  private constructor(
    private readonly brain: Brain,
    private readonly change: LogEntry,
    /** The commits that are being taken back, this one among them. */
    private readonly chosen: ReadonlySet<string>,
    /** For each file of the change, the paths that it has had since, oldest first. */
    private readonly paths: string[][],
    readonly events: FoundEvent[],
  ) {
    this.trail = trailOf(brain, change.scope);
  }

  static async of(brain: Brain, change: LogEntry, chosen: ReadonlySet<string>, paths: string[][]): Promise<Dependents> {
    const events = await eventsOfCommit(
      brain.repositories[change.scope],
      change.scope,
      change.commit,
      brain.context.progress,
    );
    return new Dependents(brain, change, chosen, paths, events);
  }

  /** Whether the change did nothing but add this event's entry, with any items that it holds. */
  isOnly(added: FoundEvent): boolean {
    const { events, change } = this;
    const isLesson = change.kind === 'learn' && events.every(({ type }) => type === 'added');
    return added === events[0] && (events.length === 1 || isLesson);
  }

  /** The names that a file of the change has had since, newest first. */
  namesOf(file: string): string[] {
    return this.paths.find(([first = '']) => fileKey(first) === fileKey(file))?.toReversed() ?? [file];
  }

  /** Whether a later event moved the entry of one of the change's events to another file. */
  hasLeftFile({ file }: EntryEvent, later: FoundEvent): boolean {
    return later.type === 'moved' && !this.namesOf(file).some((name) => fileKey(name) === fileKey(later.file));
  }

  /** Another commit that added the same text, on another branch or after this one was deleted. */
  async sameAddition(added: EntryEvent): Promise<Dependent | undefined> {
    const { later, earlier } = await this.around(added);
    const last = [...later.filter(({ change }) => change.kind !== 'undo'), ...earlier].find(movesText);
    return last?.event?.type === 'added' ? last : undefined;
  }

  /** The last later commit that added the entry, or changed its words or its place. */
  async fateOf(added: EntryEvent): Promise<Dependent | undefined> {
    return (await this.around(added)).later.find(movesText);
  }

  /** The later commit that made the entry private, under whatever wording and in whatever file it had by then. */
  async unpublishing(event: FoundEvent): Promise<Dependent | undefined> {
    const seen = new Set<string>();
    let fate = await this.fateOf(event);
    while (fate?.event?.wasId && !seen.has(fate.change.commit)) {
      seen.add(fate.change.commit);
      fate = await this.fateOf(fate.event);
    }
    return fate?.event?.type === 'unpublished' ? fate : undefined;
  }

  /** The later commits that touched the same entries or, failing those, these files. */
  async laterWork(files: string[]): Promise<Dependent[]> {
    const found: Dependent[] = [];
    for (const event of this.events.slice(0, MOST_ENTRIES_TRACED)) found.push(...(await this.around(event)).later);
    if (found.length > 0) return found;
    for (const file of files) found.push(...(await this.laterIn(file)));
    return found;
  }

  /** The refusal. With no commit to blame, it is an edit in `files` that nobody has committed. */
  error(dependents: Dependent[], files: string[] = []): VantError {
    const { commit, subject } = this.change;
    const message = `later work depends on ${shortId(commit)} (${excerpt(subject)}); nothing was changed`;
    if (dependents.length === 0) {
      return new VantError('UNDO_BLOCKED', message, {
        hint: 'take that edit back, or change the file by hand',
        details: files.map((file) => `${file} has changed since, perhaps by an edit that is in no commit`),
      });
    }
    const leaveOut = this.chosen.size > 2 ? ', or leave this change out with --since and --until' : '';
    return new VantError('UNDO_BLOCKED', message, {
      hint: `undo that work first${leaveOut}; or mark the entry instead`,
      details: [...new Set(dependents.map(describe))].slice(0, MOST_LISTED),
    });
  }

  /** What else happened to the event's entry, on either side of the change. Each list is newest first. */
  private async around({ file, entry }: EntryEvent): Promise<Record<'later' | 'earlier', Dependent[]>> {
    const { scope, commit } = this.change;
    this.brain.context.progress?.(`looking for later work on ${file}`);
    const found = { later: [] as Dependent[], earlier: [] as Dependent[] };
    const names = [...new Set(this.namesOf(file).map(fileKey))];
    const hitsIn = (name: string) => this.trail.topic(TOPICS.entry(name, keyOf(entry)));
    let side = found.later;
    for await (const [hit, name] of joinNewestFirst(names, hitsIn, comparePositions)) {
      const { event } = hit.detail;
      // A rename is no work on the entry. One that took two commits shows first as an addition under the new name.
      const isRename = event?.along || (event?.type === 'added' && hit.data.kind === 'edit' && name !== fileKey(file));
      if (hit.oid === commit) side = found.earlier;
      else if (!isRename && !event?.isLine && (side === found.earlier || !this.chosen.has(hit.oid))) {
        side.push({ change: logEntryOf(hit, scope), event });
      }
    }
    return found;
  }

  private async laterIn(file: string): Promise<Dependent[]> {
    const { scope, commit, date } = this.change;
    const found: Dependent[] = [];
    for await (const row of this.trail.topic(TOPICS.file(file))) {
      if (row.oid === commit || row.time < Date.parse(date) || found.length === MOST_LISTED) break;
      if (row.data.kind !== 'merge' && !this.chosen.has(row.oid)) found.push({ change: logEntryOf(row, scope) });
    }
    return found;
  }
}

const movesText = ({ event }: Dependent) => event !== undefined && (event.type === 'added' || takesIdAway(event));

function describe({ change: { commit, agent, subject }, event }: Dependent): string {
  const what = event ? `${event.type} "${excerpt(event.entry)}"` : excerpt(subject);
  return `${shortId(commit)} by ${excerpt(agent)}: ${what}`;
}
