import { count } from '../../base/text.js';
import { Ancestry, boundaryOf } from '../../git/history/ancestry.js';
import type { Objects } from '../../git/store/objects.js';
import { fileKey, LEDGER_PATH } from '../../model/document/file-names.js';
import { keyOf } from '../../model/document/key.js';
import { authorName, commitMessage, type EntryEvent, readTrailers } from '../../model/history/commit-message.js';
import { fileKeyOf, printLedger } from '../../model/ledger/ledger.js';
import { restamp } from '../../model/ledger/stamp.js';
import { withoutTexts } from '../../model/merge/scrub.js';
import { storyOf } from '../../model/merge/story.js';
import type { Workspace } from '../../pipeline/workspace.js';
import { eventsOf, madePrivateBy } from './events.js';
import { documentsAt, type HistoryText, ledgerAt, textsOnlyInHistory } from './history-texts.js';
import { summarize } from './received.js';

/**
 * Puts one commit, with the files as they are now, in the place of unpushed `commits`: all of them, or as many as it
 * takes to keep back an unpublished text that the remote lacks. Gives how many texts thereby stay on this machine.
 */
export async function squash(
  workspace: Workspace,
  pushed: string[],
  commits: string[],
  which: 'all' | 'unpublished',
): Promise<number> {
  const { draft, brain } = workspace;
  const { objects } = draft;
  const texts = await textsOnlyInHistory(objects, commits);
  const unpublished = await madePrivateBy(objects, commits);
  if (which === 'unpublished' && !texts.some(({ key }) => unpublished.has(key))) return 0;
  // Any text that no file has may be an earlier wording, written by hand, of the unpublished one.
  const from = which === 'all' ? 0 : commits.indexOf(texts[0]?.commit ?? '');
  if (commits.length === 0) return 0;

  const squashed = commits.slice(from);
  const heldBack = texts.filter(({ key }) => which === 'all' || unpublished.has(key));
  const authors = new Set((await summarize(objects, squashed)).map(({ author }) => author));
  const ancestry = await Ancestry.of(draft.repository);
  const parents = await ancestry.mergeBases([draft.tip as string], [...pushed, ...commits.slice(0, from)]);
  // Their subjects are left out: those hold the very text that is being kept back.
  const [subject, body] = [`squash ${count(squashed.length, 'commit')}`, `By ${[...authors].join(', ')}.`];
  const { agent, now: time } = brain.context;
  // The trailer names no files, so history reads all else that the commit did from its tree.
  const told = [...(await withCodeSeen(objects, squashed)), ...(await unpublishedOfRemote(objects, squashed, texts))];
  const events = told.length > 0 ? told : undefined;
  const message = commitMessage(subject, body, { kind: 'squash', at: new Date(time).toISOString(), events });
  const files = await withoutTraces(objects, commits, heldBack);
  await draft.commit(files, { author: authorName(agent), message, time, parents });
  return heldBack.length;
}

/** The ledger, and the lists of marks in frontmatter, without these texts. What the remote has is left as it is. */
async function withoutTraces(objects: Objects, commits: string[], texts: HistoryText[]): Promise<Map<string, Buffer>> {
  if (texts.length === 0) return new Map();
  const tip = commits.at(-1) as string;
  const onRemote = new Set<string>();
  for (const commit of await boundaryOf(objects, commits)) {
    const { resolutions, deltas } = await ledgerAt(objects, commit);
    for (const item of [...resolutions, ...deltas]) onRemote.add(JSON.stringify(item));
  }
  const isOnRemote = (item: object) => onRemote.has(JSON.stringify(item));
  const ledger = await ledgerAt(objects, tip);
  const marked = ledger.resolutions.filter((mark) => !isOnRemote(mark)).map(fileKeyOf);
  const documents = await documentsAt(objects, tip, new Set([...marked, ...texts.map(({ file }) => fileKey(file))]));
  const clean = withoutTexts(ledger, new Set(texts.map(({ key }) => key)), documents, isOnRemote);
  if (JSON.stringify(clean) === JSON.stringify(ledger)) return new Map();
  const restamped = documents.flatMap((document) => {
    const { path, bytes } = restamp(document, clean);
    return bytes.equals(document.bytes) ? [] : [[path, bytes] as const];
  });
  return new Map([...restamped, [LEDGER_PATH, printLedger(clean)]]);
}

/** A teammate's merge must still learn which of the remote's entries were unpublished. Each is named as it is there. */
async function unpublishedOfRemote(objects: Objects, commits: string[], unpushed: HistoryText[]) {
  const events = await eventsOf(objects, commits);
  const { unpublished } = storyOf([events]);
  const isShared = (text: string) => unpublished.has(keyOf(text)) && !unpushed.some(({ key }) => key === keyOf(text));
  return events.flatMap(({ type, file, entry, was = entry }) =>
    (type === 'unpublished' || was !== entry) && isShared(was)
      ? [{ type: 'unpublished' as const, file, entry: was }]
      : [],
  );
}

/** What the authors of the entries that are still there had seen of the code. A teammate's doubts rest on it. */
async function withCodeSeen(objects: Objects, commits: string[]): Promise<EntryEvent[]> {
  const added: EntryEvent[] = [];
  for (const oid of commits) {
    const { at, events = [] } = readTrailers((await objects.commit(oid)).message) ?? {};
    for (const { type, file, entry, code } of events)
      if (type === 'added' && code) added.push({ type, file, entry, code: { at, ...code } });
  }
  const documents = await documentsAt(
    objects,
    commits.at(-1) as string,
    new Set(added.map(({ file }) => fileKey(file))),
  );
  const present = new Set(
    documents.flatMap(({ path, entries }) => entries.map(({ text }) => `${fileKey(path)}\n${text}`)),
  );
  return added.filter(({ file, entry }) => present.has(`${fileKey(file)}\n${entry}`));
}
