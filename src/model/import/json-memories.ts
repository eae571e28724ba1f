import * as z from 'zod/mini';
import { attempt, VantError } from '../../base/errors.js';
import { groupBy } from '../../base/memo.js';
import { count, decode, indent, oneLine } from '../../base/text.js';
import { parseAnyJson, parseJson, validate } from '../../base/validate.js';
import { escapeOutsideCode } from '../markdown/escape.js';
import { entity, type Graph, graph, relation, type Section, sectionsOfGraph } from './graph.js';

// Other programs' memories, from JSON or JSON Lines into markdown.

const name = z.nullish(z.union([z.string(), z.number()]));
const mem0Memory = z.object({ memory: z.string(), user_id: name, agent_id: name });
const mem0Page = z.object({ results: z.array(mem0Memory) });
const beadsMemory = z.object({ key: z.string(), value: z.string() });
const graphLine = z.object({ type: z.enum(['entity', 'relation']) });

export interface Converted {
  markdown: string;
  /** What the file holds besides memories. */
  passedOver?: string;
}

export function jsonToMarkdown(bytes: Buffer, source: string): Converted {
  const about = complaint(source);
  const lines = decode(bytes).split(/\r\n?|\n/);
  // In JSON Lines, the first line is a whole record.
  const first = attempt(() => parseAnyJson(Buffer.from(lines.find((text) => text.trim()) ?? ''), about));
  if (['type', '_type', 'id', 'memory', '_schema'].some((key) => has(first, key))) return fromLines(lines, source);
  const whole = parseAnyJson(bytes, about);
  if (Array.isArray(whole)) return fromMem0(parseJson(z.array(mem0Memory), bytes, about));
  if (has(whole, 'results')) return fromMem0(parseJson(mem0Page, bytes, about).results);
  return fromGraph(parseJson(graph, bytes, about));
}

const has = (value: unknown, key: string) => Object.hasOwn(Object(value), key);

function fromLines(lines: string[], source: string): Converted {
  const records = lines.flatMap((text, index) => {
    const about = complaint(`${source}, line ${index + 1},`);
    return text.trim() === '' ? [] : [{ value: parseAnyJson(Buffer.from(text), about), about }];
  });
  const first = records[0]?.value;
  if (has(first, 'memory')) return fromMem0(records.map(({ value, about }) => validate(mem0Memory, value, about)));
  if (has(first, 'type')) {
    const found: Required<Graph> = { entities: [], relations: [] };
    for (const { value, about } of records) {
      if (validate(graphLine, value, about).type === 'entity') found.entities.push(validate(entity, value, about));
      else found.relations.push(validate(relation, value, about));
    }
    return fromGraph(found);
  }
  // An export of Beads has its issues and its memories in one file.
  const memories = records
    .filter(({ value }) => Object(value)._type === 'memory')
    .map(({ value, about }) => validate(beadsMemory, value, about));
  if (memories.length === 0) {
    throw new VantError('FILE_INVALID', `${source} holds no memories`, { hint: complaint(source).hint });
  }
  const sections = memories.map(({ key, value }) => ({ heading: key, items: [value] }));
  const others = records.length - memories.length;
  const passedOver = others > 0 ? `${count(others, 'line')} with no memory, such as issues` : undefined;
  return { markdown: markdownOf('Memories', sections), passedOver };
}

const fromGraph = (found: Graph) => ({ markdown: markdownOf('Knowledge graph', sectionsOfGraph(found)) });

/** A memory of mem0 often leaves out whom it is about, so each user or agent gets a heading. */
function fromMem0(memories: z.infer<typeof mem0Memory>[]): Converted {
  const sections = [...groupBy(memories, ({ user_id, agent_id }) => `${user_id ?? agent_id ?? ''}`)]
    .sort(([a], [b]) => Number(a !== '') - Number(b !== ''))
    .map(([heading, own]) => ({ heading, items: own.map(({ memory }) => memory) }));
  return { markdown: markdownOf('Memories', sections) };
}

function markdownOf(title: string, sections: Section[]): string {
  const parts = sections.map(({ heading, items }) => {
    const list = [...new Set(items)].filter((item) => item.trim()).map(listItem);
    const opening = heading ? `\n## ${escapeOutsideCode(oneLine(heading))}\n` : '';
    return `${opening}${list.length > 0 ? '\n' : ''}${list.join('')}`;
  });
  return `# ${title}\n${parts.join('')}`;
}

/** A text that opens as a heading, a list or a fence does is escaped, so that it stays one item. */
function listItem(text: string): string {
  const escaped = escapeOutsideCode(text.trim().replace(/\r\n?/g, '\n')).replace(/^(?=[-+*#>=~]+(\s|$)|```)/, '\\');
  return `- ${indent(escaped, 2)}\n`;
}

const complaint = (subject: string) => ({
  code: 'FILE_INVALID',
  subject,
  hint: 'Vant imports markdown, the memories of Beads and mem0, and the graph of @modelcontextprotocol/server-memory',
});
