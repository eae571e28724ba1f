import type { Brain } from '../../home/brain.js';
import { openForgets } from '../../home/forgets.js';
import { hasTeamFile } from '../../home/team/team-file.js';
import { entriesIn, type Printed, printBriefing } from '../../model/briefing/print.js';
import { excerpt } from '../../model/check/secrets.js';
import { privateLagNotes } from '../../pipeline/auto-sync/private-lag.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional } from '../../pipeline/fields.js';
import { withDoubts } from '../doubts/with-doubts.js';
import { composedBriefing, DEFAULT_BUDGET } from './stored-briefing.js';
import type { Trust } from './trust.js';

export interface Briefing extends Printed {
  brain: string;
  trust: Trust;
}

const SMALLEST_BUDGET = 200;

export default defineOperation({
  summary: 'Give the briefing for a new session: what earlier ones learned that is still true',
  input: {
    budget: field.count('at most this many characters (9000)', SMALLEST_BUDGET),
    for: optional(field.text('put first what bears on this task', 'task')),
    stack: field.flag('add the brains below'),
    at: field.at(),
  },
  access: { read: 'any', personal: true },
  autoSync: 'receive-first',

  async run({ brain, context }, { budget = DEFAULT_BUDGET, for: task, stack }): Promise<Briefing> {
    const composed = await composedBriefing(brain, { budget, task, stack });
    const doubted = await withDoubts(brain, entriesIn(composed), { waitIfUnscanned: true });
    const printed = printBriefing(composed, {
      notes: await syncLines(brain, privateLagNotes.get(context), budget),
      doubts: new Map(doubted.map(({ id, doubts }) => [id, doubts])),
    });
    return { ...printed, brain: brain.name, trust: composed.trust };
  },

  describe: ({ text }) => text,
});

/** What the agent must know of the syncs with the team and with the user's own remote, in a third of the briefing at most. */
async function syncLines(brain: Brain, privateLag: string | undefined, budget: number): Promise<string> {
  if (brain.past) return '';
  const hasTeam = brain.context.grant.read.includes('public') && hasTeamFile(brain.context);
  const notes = hasTeam ? await (await import('../team/notes.js')).teamNotes(brain) : [];
  if (privateLag) notes.push(privateLag);
  for (const { message, hint } of openForgets(brain)) notes.push(`Tell the user to ${hint}: ${message}.`);
  return notes.map((note) => `${excerpt(note, Math.floor(budget / 3 / notes.length))}\n`).join('');
}
