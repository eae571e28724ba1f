import { count, shorten } from '../../base/text.js';
import type { Scope } from '../../model/document/file-names.js';
import { withId } from '../../model/match/id-spelling.js';
import type { Held } from './stored.js';

export interface ForgottenInScope extends Held {
  brain: string;
  scope: Scope;
  /** The files of the folder that hold the text, in their contents or their names. */
  files: string[];
  /** The branches, tags, stash and remote-tracking refs that move. */
  refs: string[];
  /** How many objects that no ref leads to may hold it. */
  unreachable: number;
  /** Whether a remote is known to have it. */
  pushed: boolean;
}

export interface Forgotten {
  /** False where this only shows what would go. */
  done: boolean;
  /** Those that hold the text. */
  scopes: ForgottenInScope[];
  /** The text, or each wording that the entries have had. */
  wordings: string[];
  /** Where the text stays in this home, and why. */
  kept: string[];
  /** The copies that no command of Vant's can reach. */
  unreached: string[];
  /** The commands that take the forget to the remotes. */
  next: string[];
}

export const UNREACHED = {
  always: [
    "backups, other projects' homes, files that it was imported from, the agents' own transcripts, and your shell's history",
  ],
  pushed: [
    "the remote host's caches, forks and pull requests; ask the host to purge them",
    'plain git clones and clones of Vant 0.1.0, which keep the text and can push it back',
    'whoever has read it: a secret that was pushed must be revoked',
  ],
};

const SHOWN_CHARS = 300;

/** Every entry is listed, however many there are: this is all that a person sees before they go. */
export const describeWhatGoes = ({ entries, earlier, commits }: Held): string[] => [
  ...entries.flatMap(({ id, file, entry, becomes }) => [
    `  ${file}: ${withId(shorten(entry, SHOWN_CHARS), id)}`,
    `    ${becomes === null ? 'goes whole' : `becomes: ${shorten(becomes, SHOWN_CHARS)}`}`,
  ]),
  ...earlier.map((text) => `  only in history: ${shorten(text, SHOWN_CHARS)}`),
  ...(commits > 0 ? [`  in ${count(commits, 'commit')}`] : []),
];

export function describeForgotten({ done, scopes, kept, unreached, next }: Forgotten): string[] {
  const list = (heading: string, lines: string[]) =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  if (scopes.length === 0) {
    return ['no file or commit here holds that; if a teammate has just pushed it, sync first', ...list('but:', kept)];
  }
  const hasBrains = new Set(scopes.map(({ brain }) => brain)).size > 1;
  const inScope = (found: ForgottenInScope) => [
    `${done ? 'forgot' : 'would forget'} in the ${found.scope} scope${hasBrains && found.scope !== 'personal' ? ` of ${found.brain}` : ''}${found.pushed ? ', which has been pushed' : ''}:`,
    ...describeWhatGoes(found),
    ...(found.refs.length > 0
      ? [`  refs: ${found.refs.map((name) => name.replace(/^refs\/(heads\/|remotes\/)?/, '')).join(', ')}`]
      : []),
    ...(found.files.length > 0 ? [`  files: ${found.files.join(', ')}`] : []),
    ...(found.unreachable > 0 ? [`  up to ${count(found.unreachable, 'object')} that no branch leads to`] : []),
  ];
  const syncs = next.map((command) => `\`${command}\``).join(' and ');
  return [
    ...scopes.flatMap(inScope),
    ...list('it stays here:', kept),
    ...list('a forget cannot reach:', unreached),
    ...(done ? [] : ['nothing was changed; add --yes to destroy this for good']),
    ...(done && syncs ? [`next: run ${syncs} to replace the remote's history`] : []),
  ];
}
