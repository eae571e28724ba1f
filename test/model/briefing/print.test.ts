import { expect, test } from 'vitest';
import { composeBriefing } from '../../../src/model/briefing/compose.js';
import { entriesIn, printBriefing } from '../../../src/model/briefing/print.js';
import { Today } from '../../../src/model/briefing/today.js';
import { parseDocument } from '../../../src/model/document/parse.js';

test('a stored briefing takes notes and doubts, and makes room for them by leaving out its last choices', () => {
  const text = Array.from({ length: 200 }, (_, n) => `## Part ${n}\n\n- fact ${n}\n`).join('\n');
  const page = {
    name: 'lessons',
    scope: 'public',
    document: parseDocument('lessons.md', Buffer.from(text)),
    retired: new Map(),
  };
  const parts = { head: '# Memory\n', handovers: [], rejections: [], hits: [], sources: [{ page, title: 'lessons' }] };
  const stored = JSON.parse(JSON.stringify(composeBriefing(parts, 1000, new Today(Date.parse('2026-01-01')))));
  const plain = printBriefing(stored);

  const [{ id }] = entriesIn(stored);
  const notes = `${'The last sync failed. '.repeat(9)}\n`;
  const added = printBriefing(stored, { notes, doubts: new Map([[id, [{ kind: 'gone', name: 'a.ts' }]]]) });
  expect(added.text.length).toBeLessThan(1000);
  expect(added.text).toContain(`# Memory\n${notes}`);
  expect(added.text).toContain(`- fact 0 (doubt: a.ts is gone) [${id}]`);
  expect(added.text).toMatch(new RegExp(`${200 - added.shown} more entries did not fit.*search\\.$`, 's'));
  expect(added.text.match(/### Part/g)).toHaveLength(added.shown);
  const givenUp = plain.ids.filter((one) => !added.ids.includes(one));
  expect(givenUp.length).toBeGreaterThan(0);
  expect(added.next.slice(0, givenUp.length).sort()).toEqual(givenUp.sort());
});
