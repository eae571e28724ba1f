import { mostAlike } from '../../base/collect.js';
import { indent, oneLine, shorten } from '../../base/text.js';
import { fileNotFound } from '../../home/file-list.js';
import { type BrainIndex, cardOf } from '../../home/index/brain-index.js';
import { pathFor } from '../../home/view.js';
import { ALL_SCOPES, fileKey, fold, type Scope } from '../../model/document/file-names.js';
import { type Doubted, withDoubtWords } from '../../model/doubts/doubt.js';
import { statusWord } from '../../model/ledger/ledger.js';
import { withId } from '../../model/match/id-spelling.js';
import { shareOfSmaller } from '../../model/match/likeness.js';
import type { Card } from '../../model/search/card.js';
import { cardText, governingText, headingPath } from '../../model/search/card-text.js';
import { distinctHits } from '../../model/search/distinct.js';
import type { Ranking } from '../../model/search/rank.js';
import { IS } from '../../model/search/segment.js';
import { queryTerms } from '../../model/search/terms.js';
import { newerFirst } from '../../model/similar/newer-first.js';
import { defineOperation } from '../../pipeline/define.js';
import { field, optional } from '../../pipeline/fields.js';
import { withDoubts } from '../doubts/with-doubts.js';
import { type Found, findEntries } from './find-entries.js';
import { finderFor } from './finder.js';
import { openIndex } from './open-index.js';

export interface Hit extends Doubted<Card> {
  score: number;
  /** How many more entries say much the same, and are left out. */
  alike?: number;
}

export default defineOperation({
  summary: 'Find the entries that best fit some words or a question',
  input: {
    query: field.text('keywords, or a whole question'),
    all: field.flag('retired entries too, and every variant of an entry'),
    rejected: field.flag('add any rejected idea that is close, with the reason'),
    limit: field.count('at most this many (10)'),
    file: optional(field.file('only in this file, or in the files of this folder')),
    by: optional(field.string('agent', 'only what this agent wrote')),
    since: field.date('only what is from this time on: 2027-01-02, or 3d for three days ago'),
    until: field.date('only what is from up to this time'),
    at: field.at(),
    type: field.type(ALL_SCOPES),
  },
  access: { read: 'any', personal: true },

  async run({ brain }, { query, limit = 10, all = false, rejected, type, file, by, since, until }): Promise<Hit[]> {
    const whole = await openIndex(brain);
    const index = narrow(whole, type, file);
    const written = { agent: by, since, until };
    const isFiltered = (by ?? since ?? until) !== undefined;
    const accept = isFiltered ? await (await import('./written.js')).acceptingWritten(brain, written) : undefined;
    const find = await finderFor(brain, index, query, { retired: all ? 'all' : undefined, accept });
    const found = distinctHits(find, { query, limit, fold: !all });
    const warnings = rejected ? closeRejections(index, query) : [];
    const isNew = (warning: Found) =>
      !found.some(({ segment, slot }) => segment === warning.segment && slot === warning.slot);
    const hits = [...warnings.filter(isNew), ...found].map(async (one: Found & { alike?: number }) => ({
      ...(await index.wholeCard(one)),
      score: Math.round(one.score * 1000) / 1000,
      ...(one.alike && { alike: one.alike }),
    }));
    return newerFirst(await withDoubts(brain, await Promise.all(hits), { wait: false }), (hit) => [hit]);
  },

  describe: (hits, input) => (hits.length > 0 ? hits.map((hit) => describeHit(hit, input?.query)) : 'nothing found'),
});

function narrow(index: BrainIndex, type: Scope | undefined, name: string | undefined): BrainIndex {
  const inScope = type === undefined ? index : index.narrowed(({ scope }) => scope === type);
  if (name === undefined) return inScope;
  const paths = inScope.files.map(({ file }) => file.path);
  const key = fileKey(pathFor([...new Set(paths.map(fold))], name) ?? name);
  const narrowed = inScope.narrowed(({ path }) => fileKey(path) === key || fold(path).startsWith(`${fold(name)}/`));
  if (narrowed.files.length === 0) throw fileNotFound(name, [{ scope: type ?? 'private', paths }], type);
  return narrowed;
}

/** The rejected ideas that have at least half of the query's terms, or half of whose own terms the query has. */
function closeRejections(index: BrainIndex, query: string): Found[] {
  if (index.surveys.every(({ marks }) => marks.rejected === '')) return [];
  const terms = new Set(queryTerms(query));
  const accept: Ranking['accept'] = ({ flags }, slot) => ((flags[slot] as number) & IS.rejected) !== 0;
  const scored = findEntries(index, query, { limit: 30, retired: 'rejected', alone: true, accept }).map((found) => ({
    ...found,
    score: shareOfSmaller(terms, new Set(queryTerms(cardOf(found).entry))),
  }));
  return mostAlike(scored, ({ score }) => score, 0.5).slice(0, 3);
}

function describeHit(hit: Hit, query: string | undefined): string {
  const { id, file, line, source, status, under = [], date, reason, alike, doubts } = hit;
  const place = [
    `${file}${line ? `:${line}` : ''} (${source})`,
    status !== 'active' && statusWord(hit).toUpperCase(),
    date,
    headingPath(hit),
  ];
  const governing = under.map((text) => governingText(text, 200).replace(/(?<![:：]\W{0,2})$/, ' >'));
  return [
    withId(oneLine(place.filter(Boolean).join(' ')), id),
    withDoubtWords([...governing, indent(cardText(hit, 1000, query), 4)].join(' '), doubts),
    ...(reason ? [`reason: ${shorten(reason, 300)}`] : []),
    ...(alike ? [`and ${alike} more like it, which --all lists`] : []),
  ].join('\n    ');
}
