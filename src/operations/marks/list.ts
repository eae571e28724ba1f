import { NO_FILES, pathFor, viewsOf } from '../../home/view.js';
import { ALL_SCOPES, fileKey } from '../../model/document/file-names.js';
import { fileKeyOf, STATUSES } from '../../model/ledger/ledger.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional } from '../../pipeline/fields.js';
import type { Resolution } from './resolution.js';
import { describeResolution, resolutionOf } from './resolution.js';

export default defineOperation({
  summary: 'List the marks of both scopes',
  input: {
    status: optional(
      field.choice([...STATUSES, 'all'], 'status', 'those with this status; active gives the expired ones'),
    ),
    file: optional(field.file('those of this file')),
    at: field.at(),
    type: field.type(ALL_SCOPES),
  },
  access: { read: 'any' },

  async run({ brain }, { status = 'all', file, type }): Promise<Resolution[]> {
    const { now } = brain.context;
    return (await viewsOf(brain, NO_FILES, type)).flatMap(({ scope, ledger, paths }) => {
      const keys = file ? [fileKey(file), fileKey(pathFor(paths, file) ?? file)] : undefined;
      return ledger.resolutions
        .filter((mark) => !keys || keys.includes(fileKeyOf(mark)))
        .map((mark) => resolutionOf(mark, scope, now))
        .filter((mark) => status === 'all' || mark.status === status || (status === 'active' && mark.expired));
    });
  },

  describe: (records) => (records.length > 0 ? records.map(describeResolution) : 'no marks'),
});
