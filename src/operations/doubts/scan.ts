import { once } from '../../base/memo.js';
import { withProgress } from '../../base/progress.js';
import { count } from '../../base/text.js';
import { CodeRepository, CodeUnreadable } from '../../git/code/code-repository.js';
import { cutOffOf } from '../../git/code/head.js';
import type { Brain } from '../../home/brain.js';
import { assertNotCancelled } from '../../home/context.js';
import { allPages } from '../../home/pages.js';
import { projectCheckoutOf } from '../../home/project.js';
import { ALL_ITEMS, type View, viewsOf } from '../../home/view.js';
import type { Scope } from '../../model/document/file-names.js';
import { keyOfName } from '../../model/doubts/name.js';
import { activePlaces, textOf } from '../../model/doubts/places.js';
import { idAt } from '../../model/match/entry-id.js';
import type { EntryPlace } from '../../model/page/page.js';
import type { ShownEntry } from '../../model/page/shown-entry.js';
import type { Evidence, Findings } from './findings.js';
import { Inquiry, type Question } from './inquiry.js';
import { mentionsAt } from './mentions.js';
import { findingsFor, storeFindings } from './stored-findings.js';
import { type Code, WorkTree } from './work-tree.js';

export interface Scanned {
  view: View;
  places: EntryPlace[];
  findings: Findings;
}

/** Works on the project's checkout, if it has one with a commit. Where git cannot read it, the user is told why. */
export async function withCode<T>({ context }: Brain, work: (code: Code) => Promise<T>): Promise<T | undefined> {
  const root = projectCheckoutOf(context)?.root;
  if (root === undefined) return undefined;
  const git = new CodeRepository(root, context.env, context.signal);
  try {
    const head = await git.commitOf('HEAD');
    return head === undefined
      ? undefined
      : await work({ git, head, tree: new WorkTree(context.fs, root), progress: context.progress });
  } catch (error) {
    if (!(error instanceof CodeUnreadable)) throw error;
    assertNotCancelled(context);
    context.notify(`note: memory was not held against the code, which git could not read: ${error.message}`);
    return undefined;
  }
}

/** Holds the project's active entries against the code, and stores what it finds. Personal memory is about no one project. */
export async function scan(brain: Brain, code: Code): Promise<Scanned[]> {
  const began = Date.now();
  const generations = new Map(Object.values(brain.repositories).map((one) => [one, one.cache.generation]));
  const views = await viewsOf(brain, ALL_ITEMS);
  const pages = allPages(brain, views);
  const scanned: Scanned[] = [];
  for (const view of views.filter(({ scope }) => scope !== 'personal')) {
    const { scope, repository } = view;
    const places = pages.filter((page) => page.scope === scope).flatMap(activePlaces);
    const findings = await scanScope(brain, code, view, places, began);
    scanned.push({ view, places, findings });
    storeFindings(repository, findings, generations.get(repository) as string);
  }
  return scanned;
}

/** The evidence about these entries, by id, from a scan that is made now. */
export async function scannedEvidence(brain: Brain, entries: ShownEntry[]): Promise<Map<string, Evidence[]>> {
  const scanned = await withCode(brain, (code) => scan(brain, code));
  const evidenceOf = (id: string) =>
    scanned?.flatMap(({ findings }) => findings.entries[id] ?? []).flatMap(({ evidence }) => evidence ?? []) ?? [];
  return new Map(entries.map(({ id }) => [id, evidenceOf(id)]));
}

async function scanScope(brain: Brain, code: Code, view: View, places: EntryPlace[], began: number): Promise<Findings> {
  const { root } = code.tree;
  const earlier = findingsFor(view.repository, root)?.whole();
  // An entry may have been in the project's other scope before.
  const scopes = brain.context.grant.read.filter((scope: Scope) => scope !== 'personal');
  const stories = once(async () => new (await import('../../history/story.js')).Stories(brain, scopes));
  const entries: Findings['entries'] = {};
  const questions: Question[] = [];
  for (const place of places) {
    brain.context.progress?.(`finding what ${place.page.name} names in the code`);
    const id = idAt(place);
    entries[id] = await mentionsAt(brain, place, stories, earlier?.entries[id]);
    for (const mention of entries[id]) questions.push([mention, textOf(place)]);
  }

  // A shallow clone that has been deepened has more to tell.
  const cutOff = cutOffOf(brain.context.fs, root);
  const inquiry = new Inquiry(code, view.ledger, earlier?.cutOff === cutOff ? earlier : undefined);
  const answers = await withProgress('holding memory against the code', brain.context.progress, (onStep) => {
    onStep(count(questions.length, 'name'));
    return inquiry.answer(questions);
  });
  for (const [at, [mention]] of questions.entries()) {
    mention.evidence = answers[at];
    mention.witness = inquiry.witnesses.get(keyOfName(mention));
  }
  // Nothing noted the checkout of a hand-written entry. The first that is seen to have its name is the next best.
  const unseen = Object.entries(entries).flatMap(([id, mentions]) => (earlier?.entries[id] ? [] : mentions));
  for (const { learned, witness } of unseen) if (learned && witness) learned.head ??= code.head;
  const fileCount = questions.length > 0 ? (await code.git.files()).present.length : 0;
  const { pasts, ancestry } = inquiry;
  return {
    root,
    head: code.head,
    cutOff,
    began,
    fileCount,
    entries,
    pasts: [...pasts],
    ancestry: [...ancestry.used],
  };
}
