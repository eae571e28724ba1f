import { groupBy, perObject, remember } from '../base/memo.js';
import type { Hit } from '../git/history/rows.js';
import type { Brain } from '../home/brain.js';
import { redact } from '../model/check/secrets.js';
import type { Document } from '../model/document/document.js';
import { fileKey, type Scope } from '../model/document/file-names.js';
import { keyOf } from '../model/document/key.js';
import type { FoundEvent } from '../model/history/differences.js';
import { type EntryPlace, entryAt } from '../model/page/page.js';
import { textAfter, textBefore } from './threads.js';
import { type Detail, isArrival, type Summary, TOPICS } from './topics.js';
import { type LogEntry, logEntryOf, type Trail, trailOf } from './trail.js';

/** The commits by which an entry came to stand where it does. One that is in no commit yet has none. */
export interface Arrival {
  /** The one that brought it into its scope. */
  added?: LogEntry;
  /** The one that gave it its present words. */
  written?: LogEntry;
  /** The last one that added, reworded or moved it. */
  touched?: LogEntry;
}

/** An entry that is being traced back, with the file and the key that it had before the commits seen so far. */
interface Trace {
  file: string;
  key: string;
  text: string;
  arrival: Arrival;
}

/** Up to this many entries are looked up one by one. For more, it is quicker to read through all arrivals once. */
const FEW = 60;

/** Who brought each of these entries, and when. For one entry's whole story, see `Stories`. */
export async function arrivalsOf<Place extends EntryPlace>(brain: Brain, places: Iterable<Place>) {
  const arrivals = new Map<Place, Arrival>();
  for (const [scope, own] of groupBy(new Set(places), ({ page }) => page.scope)) {
    const trail = trailOf(brain, scope);
    const known = new Map<Document, Map<number, Arrival>>();
    for (const { document } of new Set(own.map(({ page }) => page)))
      known.set(document, await knownOf(trail, document));
    const traces = own.flatMap((place): Trace[] => {
      brain.context.progress?.(`finding who wrote the entries of ${place.page.name}`);
      const traced = known.get(place.page.document)?.get(place.index);
      const arrival = remember(arrivals, place, () => traced ?? {});
      const { key, text } = entryAt(place.page, place.index);
      return traced ? [] : [{ file: place.page.name, key, text, arrival }];
    });
    if (traces.length > FEW) await traceBack(trail.topic(TOPICS.arrivals), traces, scope);
    // History holds no secret, though an entry may.
    const left =
      traces.length > FEW ? traces.filter(({ arrival, text }) => !arrival.touched && redact(text) !== text) : traces;
    for (const trace of left) await traceAlone(trail, { ...trace, key: keyOf(redact(trace.text)) }, scope);
    for (const place of own) known.get(place.page.document)?.set(place.index, arrivals.get(place) as Arrival);
  }
  return arrivals;
}

const tracedIn = perObject((_: Document) => new Map<string | undefined, Map<number, Arrival>>());

/** What this process has traced of a file's entries, by their indexes. It holds until a commit touches the file. */
async function knownOf(trail: Trail, document: Document): Promise<Map<number, Arrival>> {
  const { value: latest } = await trail.topic(TOPICS.file(document.path)).next();
  return remember(tracedIn(document), latest?.oid, () => new Map());
}

const nameOf = ({ file, key }: Trace) => `${fileKey(file)}\n${key}`;

async function traceAlone(trail: Trail, trace: Trace, scope: Scope): Promise<void> {
  const tried = new Set<string>();
  while (!trace.arrival.added && !tried.has(nameOf(trace))) {
    tried.add(nameOf(trace));
    await traceBack(trail.topic(TOPICS.entry(trace.file, trace.key)), [trace], scope);
  }
}

/** `hits` are newest first. */
async function traceBack(hits: AsyncIterable<Hit<Summary, Detail>>, traces: Trace[], scope: Scope): Promise<void> {
  const waiting = groupBy(traces, nameOf);
  for await (const hit of hits) {
    const event = hit.detail.event as FoundEvent;
    const name = textAfter(event);
    const same = (isArrival(event) && waiting.get(name)) || [];
    // Entries with one key are told apart by their dates, and else by their order.
    const [trace] = same.splice(
      same.findLastIndex(({ text }) => text === event.entry),
      1,
    );
    if (!trace) continue;
    if (same.length === 0) waiting.delete(name);

    const { arrival } = trace;
    const commit = logEntryOf(hit, scope);
    if (!event.along) arrival.touched ??= commit;
    if (event.type !== 'moved') arrival.written ??= commit;
    if (event.type === 'added') arrival.added = commit;
    else {
      const text = event.was ?? event.entry;
      Object.assign(trace, { file: event.from ?? event.file, key: keyOf(text), text });
      remember(waiting, textBefore(event), (): Trace[] => []).push(trace);
    }
    if (waiting.size === 0) return;
  }
}
