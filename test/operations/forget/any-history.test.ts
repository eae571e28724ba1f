import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectGone, expectSound, textsOf } from '../../support/forget.js';
import { propertyRuns, Team } from '../../support/team.js';

const ACTIONS = [
  'learn',
  'learn',
  'mark',
  'reopen',
  'edit',
  'extend',
  'move',
  'remove',
  'replace',
  'undo',
  'sync',
  'sync',
];
const SPELLINGS = ['Zyxel Corp', 'zyxel-corp', `${'long '.repeat(15)}ZYXEL Corp`, 'tea', 'rain'];

const PEOPLE = '## Alice\n\n- Is on leave.\n- Knows [Zyxel](https://example.com) Corp\n\n## Bea\n\n- Is on leave.\n';

const step = fc.record({
  who: fc.nat(1),
  action: fc.constantFrom(...ACTIONS),
  words: fc.constantFrom(...SPELLINGS),
  pick: fc.nat(20),
});

/** A step that Vant refuses, such as an undo that later work depends on, is as good as any other. */
async function take(member, { action, words, pick }, serial) {
  const entries = (await member.call('entries', { all: true })).filter(({ isHeading }) => !isHeading);
  const { id, entry } = entries[pick % entries.length] ?? {};
  const text = `${words} fact ${serial}`;
  const [name, input] = {
    learn: ['learn', { file: 'lessons', text, public: true }],
    mark: ['mark', { id, status: 'deprecated', reason: text }],
    reopen: ['reopen', { id }],
    edit: ['edit', { id, text }],
    extend: ['edit', { id, text: `${entry} and ${serial}` }],
    move: ['move', { id, file: pick % 2 ? 'goals' : 'zyxel corp' }],
    remove: ['remove', { id }],
    replace: ['learn', { file: 'lessons', text, replaces: id, public: true }],
    undo: ['undo', { commit: 'HEAD' }],
    sync: ['sync', {}],
  }[action];
  await member
    .call(name, input)
    .catch((error) => expect(error.code, error.message).not.toMatch(/UNEXPECTED|INVALID_INPUT/));
}

test('whatever two people have done and synced, the other clone comes to the same history by itself', {
  timeout: 900_000,
}, async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 16, maxLength: 24 }),
    fc.option(fc.nat(20), { freq: 2 }),
    async (steps, pick) => {
      const team = new Team();
      const ann = await team.founder({
        'lessons.md': '# Lessons\n\n- one\n- Zyxel Corp pays late\n',
        'people.md': PEOPLE,
      });
      const bob = await team.joiner();
      for (const [serial, one] of steps.entries()) await take([ann, bob][one.who], one, serial);
      const entries = await ann.call('entries', { all: true });
      const id = pick === null ? undefined : entries[pick % entries.length]?.id;
      const isOther = (text) => !/zyxel|forgotten/i.test(text);
      const before = (await textsOf(ann)).filter(isOther);
      await ann.call('forget', { ...(id ? { id } : { text: 'Zyxel Corp' }), yes: true });
      if (!id) expect((await textsOf(ann)).filter(isOther).sort()).toEqual(before.sort());
      await expectSound(team.world, ann);
      for (const member of [ann, bob, ann]) await member.sync();
      expect(ann.tip()).toBe(bob.tip());
      await expectSound(team.world, bob);
      if (!id) expectGone(team.world, [team.world.root], /zyxel/i);
    },
  );
  await fc.assert(property, propertyRuns(2));
});
