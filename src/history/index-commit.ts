import { groupBy } from '../base/memo.js';
import type { Progress } from '../base/progress.js';
import type { Describe, Topic } from '../git/history/rows.js';
import type { Repository } from '../git/repository.js';
import { type Commit, subjectOf } from '../git/store/objects.js';
import { AGENT_EMAIL, isAsVantMadeIt } from '../git/write/commit-text.js';
import { redact } from '../model/check/secrets.js';
import { fileKey, type Scope } from '../model/document/file-names.js';
import { keyOf } from '../model/document/key.js';
import { type Change, type EntryEvent, readTrailers } from '../model/history/commit-message.js';
import type { FoundEvent } from '../model/history/differences.js';
import { leavesScope, takesIdAway } from '../model/history/entry-events.js';
import { type Delta, identityOfDelta } from '../model/ledger/ledger.js';
import { Comparer, differencesOf, type Effects } from './compare.js';
import type { Detail, Summary } from './topics.js';
import { isArrival, TOPICS } from './topics.js';

const SUBJECT_CHARS = 1000;

/** What a commit did. */
interface Facts extends Effects {
  files: string[];
  deltas: Delta[];
  /** The deltas that its trailers do not tell, and that were found in its ledger. */
  copied: Delta[];
}

/** How the index reads a commit of this repository. */
export function describerFor(repository: Repository, scope: Scope, progress?: Progress): Describe<Summary, Detail> {
  const comparer = new Comparer(repository, scope, undefined, progress);
  return async (commit) => {
    const change = readTrailers(commit.message);
    const facts = await factsOf(repository, commit, change, comparer);
    const paths = new Set(facts.files.map(fileKey));
    const marked = [...new Set(facts.events.map(({ file }) => file))].filter((file) => !paths.has(fileKey(file)));
    const { name, email } = commit.committer;
    const data: Summary = {
      date: change?.at ?? new Date(commit.author.timestamp * 1000).toISOString(),
      agent: redact(commit.author.name),
      committer: email === AGENT_EMAIL ? undefined : { name: redact(name), email: redact(email) },
      kind: commit.parent.length > 1 ? 'merge' : (change?.kind ?? 'commit'),
      subject: redact(subjectOf(commit)).slice(0, SUBJECT_CHARS),
      files: facts.files,
      marked: marked.length > 0 ? marked : undefined,
      undoes: change?.undoes,
      call: change?.call,
    };
    return {
      data,
      topics: [...commitTopics(data), ...entryTopics(facts, progress)],
      time: change && Date.parse(change.at),
    };
  };
}

/** What the commit with this id did to whole entries. */
export async function eventsOfCommit(
  repository: Repository,
  scope: Scope,
  oid: string,
  progress?: Progress,
): Promise<FoundEvent[]> {
  const commit = await (await repository.objects()).commit(oid);
  const { events } = await factsOf(
    repository,
    commit,
    readTrailers(commit.message),
    new Comparer(repository, scope, undefined, progress),
  );
  return events.filter(({ isLine }) => !isLine);
}

/**
 * Most of Vant's commits say in their trailers what they did. The others are compared with their parents. So is one
 * that takes an id away, since trailers hold no ids, and one that a person has amended or rebased, since its trailers
 * may no longer be true.
 */
async function factsOf(
  repository: Repository,
  commit: Commit,
  change: Change | undefined,
  comparer: Comparer,
): Promise<Facts> {
  const { files, events, deltas = [] } = change ?? {};
  const isTrusted = files && events && isAsVantMadeIt(commit) && commit.parent.length === 1;
  if (isTrusted && !events.some(takesIdAway)) return { files, events, deltas, copied: [], renames: [] };

  const differences = await differencesOf(repository, commit);
  const paths = differences.map(({ path }) => path);
  if (commit.parent.length > 1) {
    return { ...(await comparer.effectsOfMerge(commit)), files: paths, deltas: [], copied: [] };
  }
  const found = await comparer.effectsOf(commit, differences);
  const inLedger = isTrusted ? { events: [], deltas: [] } : await comparer.effectsInLedger(differences);
  const toldDeltas = new Set(deltas.map(identityOfDelta));
  const told = groupBy(events ?? [], signOf);
  const joined = [...found.events, ...inLedger.events].map((event) => {
    const own = told.get(signOf(event))?.shift();
    return own ? { ...event, ...own, along: undefined, signed: undefined } : event;
  });
  return {
    files: paths,
    events: isTrusted ? [...joined, ...[...told.values()].flat()] : joined,
    renames: found.renames,
    deltas,
    copied: inLedger.deltas.filter((delta) => !toldDeltas.has(identityOfDelta(delta))),
  };
}

/** How an event that only a trailer can name looks in the files. */
const SEEN_AS: Record<string, string> = { published: 'removed', unpublished: 'removed', evicted: 'reopened' };

const signOf = ({ type, file, entry }: EntryEvent) => `${SEEN_AS[type] ?? type}\n${file}\n${redact(entry)}`;

function commitTopics({ agent, kind, date, files, marked = [], undoes = [] }: Summary): Topic<Detail>[] {
  const topics = [
    TOPICS.agent(agent),
    TOPICS.kind(kind),
    TOPICS.instant(date),
    ...new Set([...files, ...marked].map(TOPICS.file)),
    ...undoes.map(TOPICS.undoing),
  ];
  return topics.map((topic) => [topic]);
}

function entryTopics({ events, deltas, copied, renames }: Facts, progress?: Progress): Topic<Detail>[] {
  const topics: Topic<Detail>[] = [];
  for (const delta of copied) topics.push([TOPICS.deltas(delta.file), { delta, copied: true }]);
  for (const delta of deltas) topics.push([TOPICS.deltas(delta.file), { delta }]);
  for (const rename of renames) {
    for (const topic of new Set([rename.from, rename.to].map(TOPICS.renames))) topics.push([topic, { rename }]);
  }
  for (const event of events) {
    const { file, from = file, entry, was = entry, id, wasId = id, isLine } = event;
    progress?.(`the entries of ${file}`);
    const [before, after] = [TOPICS.entry(from, keyOf(was)), TOPICS.entry(file, keyOf(entry))];
    for (const topic of new Set([before, after])) topics.push([topic, { event }]);
    if (isArrival(event)) topics.push([TOPICS.arrivals, { event }]);
    if (!takesIdAway(event)) continue;
    if (wasId) topics.push([TOPICS.formerId(wasId), { event }]);
    if (!isLine && (leavesScope(event) || before !== after))
      topics.push([TOPICS.gone(from), { event, gone: keyOf(was) }]);
  }
  return topics;
}
