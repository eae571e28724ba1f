import { attempt, VantError } from '../../base/errors.js';
import type { Progress } from '../../base/progress.js';
import { count } from '../../base/text.js';
import type { Brain } from '../../home/brain.js';
import { ALL_ITEMS, type View, viewOf } from '../../home/view.js';
import type { Document } from '../../model/document/document.js';
import { formatOf } from '../../model/document/file-names.js';
import { parseDocument } from '../../model/document/parse.js';
import { marksOfFile } from '../../model/ledger/ledger.js';
import { dropOldStamps } from '../../model/ledger/old-stamps.js';
import { adoptMarks, restamp } from '../../model/ledger/stamp.js';
import { write } from '../../pipeline/write.js';

export interface Conversion {
  /** How many old stamps became today's. */
  converted: number;
  /** Old stamps that no record bears out, each as `file:line`. They stay as text. */
  unmatched: string[];
}

/** Turns the flat layout's stamps into today's, in a commit of their own on the checked-out branch. */
export async function convertStamps(given: Brain): Promise<Conversion> {
  const brain = { ...given, context: { ...given.context, branch: undefined } };
  const view = await viewOf(brain, 'public', ALL_ITEMS);
  const found = attempt(() => convertIn(view, brain.context.progress));
  if (found instanceof VantError) {
    brain.context.notify(`old stamps were not looked at: ${found.message}`);
    return { converted: 0, unmatched: [] };
  }
  if (found.converted === 0) return { converted: 0, unmatched: found.unmatched };
  return write(brain, 'public', async (workspace) => {
    const { documents, ledger, converted, unmatched } = convertIn(
      await workspace.view(ALL_ITEMS),
      brain.context.progress,
    );
    const subject = `migrate ${count(converted, 'old stamp')}`;
    await workspace.saveDocuments(documents, ledger, { kind: 'migrate', subject, events: [] });
    return { converted, unmatched };
  });
}

function convertIn(view: View, progress?: Progress) {
  const result = { documents: [] as Document[], ledger: view.ledger, converted: 0, unmatched: [] as string[] };
  for (const [path, content] of view.snapshot.files) {
    if (formatOf(path) !== 'md' || content instanceof VantError) continue;
    progress?.(`looking for old stamps in ${path}`);
    let { bytes, dropped, left } = dropOldStamps(content, marksOfFile(view.ledger, path));
    if (dropped > 0) {
      const document = parseDocument(path, bytes);
      result.ledger = adoptMarks(document, result.ledger);
      const stamped = restamp(document, result.ledger);
      result.documents.push(stamped);
      result.converted += dropped;
      left = dropOldStamps(stamped.bytes, []).left;
    }
    result.unmatched.push(...left.map((line) => `${path}:${line}`));
  }
  return result;
}
