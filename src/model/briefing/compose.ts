import { printable } from '../../base/text.js';
import { excerpt } from '../check/secrets.js';
import type { EntryPlace } from '../page/page.js';
import { fillSections, type Section } from './fill.js';
import { rankPassages } from './ranking.js';
import { type Source, shelve } from './shelves.js';
import type { Today } from './today.js';

/** A hand-over note or a rejected idea. */
export interface Remark {
  id: string;
  text: string;
}

export interface Parts {
  /** The opening lines. */
  head: string;
  /** Newest first, as are the rejections. */
  handovers: Remark[];
  sources: Source[];
  /** The entries that bear on the task, best first. */
  hits: EntryPlace[];
  rejections: Remark[];
}

/** A briefing before it is printed. It is plain JSON, and holds for as long as the files are the same, and what `Today` said of their dates. */
export interface Composed {
  budget: number;
  head: string;
  handover: Remarks;
  sections: Section[];
  rejected: Remarks;
  howTo: string;
  /** The room for saying what did not fit. */
  forOmitted: number;
  /** The ids of the first entries that did not fit, best first. */
  next: string[];
}

interface Remarks {
  text: string;
  ids: string[];
  /** Those of the ids whose text was cut. */
  shortened: string[];
}

const HOW_TO = `
Each entry ends with its [ID]. Find more: vant search "QUESTION"
Learn a fact: vant learn FILE "TEXT" (private; --public for the team, --personal for all projects)
Correct one: vant memory edit ID "TEXT"
Retire one: vant mark ID resolved|deprecated|rejected "REASON"
Over MCP these are the tools search, learn, edit and mark.`;
const SHORT_HOW_TO = '\nSee vant learn, vant mark ID STATUS and vant search.';

/** Chooses what to tell in fewer than `budget` characters. The files get all the room that the other parts leave. */
export function composeBriefing(parts: Parts, budget: number, today: Today): Composed {
  const { head, handovers, sources, hits, rejections } = parts;
  const howTo = budget < 3000 ? SHORT_HOW_TO : HOW_TO;
  const room = budget - head.length - howTo.length - 1;
  const handover = remarks('Hand-over from the last sessions', handovers, room / 3);
  const rejected = remarks('Rejected: do not propose these again', rejections, room / 8);

  const left = room - handover.text.length - rejected.text.length;
  const forOmitted = Math.max(60, Math.min(600, Math.floor(left / 14)));
  const files = shelve(sources, today);
  const ranking = rankPassages(files, hits, left - forOmitted, today);
  return { budget, head, handover, rejected, howTo, forOmitted, ...fillSections(files, ranking, left - forOmitted) };
}

/** As many as fit in `most` characters. One that is too long is cut, if enough of it can be told. */
function remarks(title: string, all: Remark[], most: number): Remarks {
  const head = `\n## ${title}\n`;
  const told: Remarks = { text: '', ids: [], shortened: [] };
  for (const { id, text } of all) {
    const left = Math.floor(most - head.length - told.text.length) - 1;
    const fits = printable(text).length <= left;
    if (!fits && left <= 80) continue;
    told.text += fits ? `${printable(text)}\n` : `${excerpt(text, left - id.length - 3)} [${id}]\n`;
    told.ids.push(id);
    if (!fits) told.shortened.push(id);
  }
  return { ...told, text: told.text && head + told.text };
}
