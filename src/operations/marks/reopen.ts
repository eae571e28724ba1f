import { ALL_SCOPES } from '../../model/document/file-names.js';
import { defineOperation } from '../../pipeline/define.js';
import { field } from '../../pipeline/fields.js';
import { entryFields } from '../entries/find.js';
import { describeMarked } from './marked.js';
import { reopenEntries } from './reopen-entries.js';

export default defineOperation({
  summary: 'Take the mark off an entry',
  input: { ...entryFields(), reason: field.reason('why, for whoever asks later'), type: field.type(ALL_SCOPES) },
  access: { write: 'any', personal: true },
  run: ({ brain }, { reason, ...name }) => reopenEntries(brain, [{ ...name, ownBrain: true }], reason),
  describe: describeMarked,
});
