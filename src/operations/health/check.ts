import { resolve } from 'node:path';
import { VantError } from '../../base/errors.js';
import { inspect } from '../../base/files.js';
import { count, shortId } from '../../base/text.js';
import { repositoryAt } from '../../home/brain.js';
import type { Context } from '../../home/context.js';
import { searchHome } from '../../home/find.js';
import { View } from '../../home/view.js';
import { ALL_SCOPES, LEDGER_PATH } from '../../model/document/file-names.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional, wrongCall } from '../../pipeline/fields.js';
import type { Report } from './report.js';
import { reportOn, wholeViews } from './report.js';

export default defineOperation({
  summary: 'Check frontmatter, the ledger, stamps and secrets: of the brain, or of a clone of one in a folder',
  input: {
    dir: optional(field.string('dir', 'a clone of a public brain, outside any home; it is only read')),
    fix: field.flag('mend what has one right answer, as a commit'),
    allow: optional(
      field.string(
        'fingerprint',
        'declare that a finding is no secret, in the scope named; by default, privately, and publicly only if it is in a public file',
      ),
    ),
    type: field.type(ALL_SCOPES),
  },
  access: ({ fix, allow }) => ({ read: 'any', write: fix || allow ? 'any' : undefined, personal: true }),

  async run(call, { dir = cloneHere(call.context), fix, allow, type }): Promise<Report> {
    const { context } = call;
    if (allow !== undefined && !/^[0-9a-f]{12}$/.test(allow)) {
      throw wrongCall('allow must be a fingerprint', 'give the 12 characters that the finding gave');
    }
    if (dir !== undefined) {
      if (!fix && !allow && (type ?? 'public') === 'public')
        return reportOn(context, [await viewOfClone(context, resolve(context.cwd, dir))], []);
      throw wrongCall('a folder outside a home is public, and can only be checked', 'mend it in a home, and sync');
    }
    const commits =
      fix || allow ? await (await import('./fix-files.js')).fixFiles(call.brain, { fix, allow, type }) : [];
    return reportOn(context, await wholeViews(call.brain, type), commits);
  },

  describe: describeReport,
});

function describeReport({ commits, findings }: Report): string[] {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const totals = `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}`;
  return [
    ...commits.map(({ scope, commit, files }) => `changed ${files.join(', ')} (${scope}), commit ${shortId(commit)}`),
    ...findings.map(
      ({ scope, file, line, severity, code, message, hint }) =>
        `${file}:${line} (${scope}): ${severity}[${code}]: ${message}\n  hint: ${hint}`,
    ),
    findings.length === 0 ? 'no faults found' : totals,
  ];
}

const cloneHere = (context: Context) =>
  searchHome(context) === undefined && inspect(context.fs, resolve(context.cwd, LEDGER_PATH)) ? '.' : undefined;

async function viewOfClone({ fs }: Context, dir: string): Promise<View> {
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new VantError('FILE_NOT_FOUND', `${dir} is not a folder`, { hint: 'name the folder of a clone of a brain' });
  }
  const repository = repositoryAt(fs, dir, 'public');
  return new View('public', repository, await repository.read(undefined, (paths) => paths));
}
