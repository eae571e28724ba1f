import { fileNamesIn } from '../../home/file-list.js';
import { NO_FILES, viewsOf } from '../../home/view.js';
import { ALL_SCOPES } from '../../model/document/file-names.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';

export default defineOperation({
  summary: "List the names of the brain's files",
  input: { at: field.at(), type: field.type(ALL_SCOPES) },
  access: { read: 'any', personal: true },
  run: async ({ brain }, { type }): Promise<string[]> => fileNamesIn(await viewsOf(brain, NO_FILES, type)).sort(),
  describe: (names) => (names.length > 0 ? names : 'no files'),
});
