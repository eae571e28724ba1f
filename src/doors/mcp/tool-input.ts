import { excerpt } from '../../model/check/secrets.js';
import { loadOperation } from '../../operations/index.js';
import type { AnyOperation } from '../../pipeline/define.js';
import type { FieldInfo } from '../../pipeline/fields.js';
import { unknownKey, wrongCall } from '../../pipeline/fields.js';
import { fromText } from '../from-text.js';
import type { Args, Tool } from './tools.js';

// From a tool's operations to its JSON schema, and from a call's arguments back to one operation's input.

/** A tool with more operations than this lets the caller name one, as its `action`. */
const hasActions = ({ operations }: Tool) => operations.length > 2;

const fieldIn = (tool: Tool, { input }: AnyOperation, key: string): FieldInfo | undefined =>
  input[tool.renames?.[key] ?? key];

/** Every field has one plain type, since some models' APIs refuse a union. */
export function schemaOf(tool: Tool, operations: AnyOperation[]) {
  const properties: Record<string, { type: string; description: string; enum?: readonly string[] }> = {};
  const required: string[] = [];
  for (const key of tool.fields) {
    const infos = operations.map((operation) => fieldIn(tool, operation, key));
    const { type, help, choices } = infos.find(Boolean) as FieldInfo;
    properties[key] = {
      type: type === 'scope' ? 'string' : type,
      description: help,
      ...(choices && { enum: choices }),
    };
    if (infos.every((info) => info && !info.optional) || (key === 'id' && hasActions(tool))) required.push(key);
  }
  if (hasActions(tool)) {
    properties.action = {
      type: 'string',
      enum: tool.operations,
      description: 'what to do; by default edit, or move if a file is given',
    };
  }
  return { type: 'object', properties, required };
}

/** The operation that a call is for, and its input. */
export async function resolveCall(tool: Tool, given: Args): Promise<[AnyOperation, input: Args]> {
  // Some models fill in every field, with `null` or an empty text for those that they mean to leave out.
  const filled = Object.entries(given).filter(([, value]) => value !== null && value !== '');
  const known = hasActions(tool) ? [...tool.fields, 'action'] : tool.fields;
  for (const [key] of filled) if (!known.includes(key)) throw unknownKey(key, known);
  const { action, ...args } = Object.fromEntries(filled);
  const name = tool.operations.find((one) => one === (action ?? tool.choose?.(args) ?? one));
  if (!name) throw wrongCall(`"${excerpt(String(action))}" is no action`, `give one of ${tool.operations.join(', ')}`);

  const operation = await loadOperation(name);
  const input = Object.fromEntries(Object.entries(tool.defaults ?? {}).filter(([key]) => key in operation.input));
  for (const [key, value] of Object.entries(args)) {
    const info = fieldIn(tool, operation, key);
    if (info) input[tool.renames?.[key] ?? key] = fromText(info, value);
    else if (String(value) !== 'false')
      throw wrongCall(`${name} takes no ${key}`, 'leave it out, or make a call for each change');
  }
  return [operation, input];
}
