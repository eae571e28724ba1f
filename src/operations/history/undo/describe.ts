import { count, indent, shortId } from '../../../base/text.js';
import { describeCommit } from '../../../history/list-commits.js';
import type { LogEntry } from '../../../history/trail.js';
import { withId } from '../../../model/match/id-spelling.js';
import { describeEntry } from '../../../model/page/shown-entry.js';
import { describeReach } from '../../entries/results.js';
import type { Undone } from './result.js';

const MOST_LISTED = 30;

export function describeUndone({ undone, kept, entries, published, pushed, files, commits, dryRun }: Undone): string[] {
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  const changes = (list: LogEntry[]) => list.map(describeCommit);
  const paths = files.map(({ scope, path }) => `${path} (${scope})`).join(', ');
  return [
    ...(undone.length === 0 ? ['nothing to undo: no such change still stands'] : []),
    ...section(`${dryRun ? 'would undo' : 'undid'} ${count(undone.length, 'change')}`, changes(undone)),
    ...section(`left ${count(kept.length, 'entry', 'entries')} that someone else added too`, changes(kept)),
    ...section(`${dryRun ? 'would change' : 'changed'} ${count(entries.length, 'entry', 'entries')}`, [
      ...entries.slice(0, MOST_LISTED).map((entry) => `${entry.change}: ${describeEntry(entry)}`),
      ...(entries.length > MOST_LISTED ? [`and ${entries.length - MOST_LISTED} more, which --json lists`] : []),
    ]),
    // These are printed whole, however many there are, so that no text becomes public unseen.
    ...section(
      dryRun ? 'would be public again' : 'public again',
      published.map(({ file, entry, id }) => `${file}: ${withId(indent(entry, 4), id)}`),
    ),
    ...(pushed ? [ALREADY_PUSHED] : []),
    ...(dryRun && paths ? [`would change ${paths}`] : []),
    ...commits.map(({ scope, commit, files }) => `commit ${shortId(commit)} (${scope}): ${files.join(', ')}`),
    ...describeReach(files),
  ];
}

const ALREADY_PUSHED =
  'the undone text has already left this machine: the next sync takes it out of the shared files, and not out of history; `vant forget ID` or `vant forget --text TEXT` does that';
