import { once } from '../../base/memo.js';
import type { Brain } from '../../home/brain.js';
import { redact } from '../../model/check/secrets.js';
import { SCOPES } from '../../model/document/file-names.js';
import { wholeEntriesIn } from '../../model/document/outline.js';
import { type CodeSeen, shortHashOf } from '../../model/doubts/sighting.js';
import type { EntryEvent } from '../../model/history/commit-message.js';
import { type EntryPlace, textAt } from '../../model/page/page.js';
import type { Mention } from './findings.js';
import { mentionsAt } from './mentions.js';

/**
 * The events that publish the entry at `source`, each with what its author had seen of the code. A teammate lacks the
 * private history, and would otherwise take what went before the publication for gone when the entry was learned.
 */
export async function withSightings(brain: Brain, source: EntryPlace, events: EntryEvent[]): Promise<EntryEvent[]> {
  const { page } = source;
  const stories = once(async () => new (await import('../../history/story.js')).Stories(brain, [...SCOPES]));
  const seen = new Map<string, CodeSeen>();
  for (const index of wholeEntriesIn(page.document, source.index)) {
    const mentions = await mentionsAt(brain, { page, index }, stories);
    if (mentions.length > 0) seen.set(redact(textAt({ page, index })), firstSeen(mentions));
  }
  return events.map((event) => ({ ...event, code: seen.get(event.entry) }));
}

/** An imported entry was learned before any commit of the code. */
function firstSeen(mentions: Mention[]): CodeSeen {
  const [first] = mentions.map(({ learned }) => learned).sort((a, b) => (a?.time ?? 0) - (b?.time ?? 0));
  const lacks = mentions.filter(({ learned }) => learned?.lacked).map(({ name }) => shortHashOf(name));
  return { head: first?.head, lacks, at: new Date(first?.time ?? 0).toISOString() };
}
