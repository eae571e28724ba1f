import type { Scope } from '../../model/document/file-names.js';
import { ALL_SCOPES } from '../../model/document/file-names.js';
import { isEntryId } from '../../model/match/id-spelling.js';
import type { FieldInfo, Fields } from '../../pipeline/fields.js';
import { wrongCall } from '../../pipeline/fields.js';
import { fromText } from '../from-text.js';
import type { Command, Given } from './command.js';

// From an operation's fields to a command's options, and from what was typed back to the operation's input.

export const GLOBAL_OPTIONS: [flags: string, help: string][] = [
  ['--home <dir>', "the folder that holds models/ (VANT_HOME; by default this project's)"],
  ['--project <dir>', 'the project whose home to use (by default the working folder)'],
  ['--brain <name>', 'the brain (VANT_BRAIN; by default the top of the stack)'],
  ['--agent <name>', 'who is at work (VANT_AGENT_ID; by default "unknown")'],
  ['--json', 'print the result, or the error, as JSON'],
];

const argumentsOf = ({ args = '' }: Command) =>
  [...args.matchAll(/[<[]([\w|]+)(\.\.\.)?[>\]]/g)].map(([, name = '', dots]) => ({
    name,
    takesRest: dots !== undefined,
  }));

const flagOf = ({ flags }: Command, key: string) =>
  flags?.[key] ?? `--${key.replace(/_|(?=[A-Z])/g, '-').toLowerCase()}`;

/** The fields that are given by options of the command's own. `agent` comes from the global option of that name. */
function optionFields(command: Command, fields: Fields): [key: string, FieldInfo][] {
  const named = argumentsOf(command).flatMap(({ name }) => name.split('|'));
  const taken = [...named, ...Object.keys(command.fixed ?? {}), ...(command.omit ?? []), 'agent'];
  return Object.entries(fields).filter(([key]) => !taken.includes(key));
}

export function optionsOf(command: Command, fields: Fields): [flags: string, help: string][] {
  const options = optionFields(command, fields).flatMap(
    ([key, { type, value, help, choices = [] }]): [string, string][] => {
      if (type === 'scope') return choices.toReversed().map((scope) => [`--${scope}`, `the ${scope} scope alone`]);
      return [[flagOf(command, key) + (type === 'boolean' ? '' : ` <${value}>`), help]];
    },
  );
  return [
    ...options,
    ...(command.options ?? []),
    ...[command.negation, command.hook].filter((option) => option !== undefined),
  ];
}

/** `options` are as commander gives them: by their long flags, in camel case. */
export function inputOf(command: Command, fields: Fields, args: string[], options: Given): Given {
  const input: Given = { ...fromArguments(command, fields, args), ...command.fixed };
  for (const [key, info] of optionFields(command, fields)) {
    const name = flagOf(command, key)
      .replace(/.*--/, '')
      .replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
    const value = info.type === 'scope' ? scopeIn(options) : fromText(info, options[name]);
    if (value !== undefined) input[key] = value;
  }
  // Beside a commit, --agent is who undoes it. Otherwise, in a command that has this field, it is whose work is meant.
  if ('agent' in fields && input.commit === undefined && options.agent !== undefined) input.agent = options.agent;
  return command.complete?.(input) ?? input;
}

function fromArguments(command: Command, fields: Fields, args: string[]): Given {
  const expected = argumentsOf(command);
  if (expected[0]?.name === 'file|id') {
    const byId = isEntryId(args[0] ?? '');
    expected.splice(0, byId ? 2 : 1, { name: byId ? 'id' : 'file', takesRest: false });
  }
  if (args.length > expected.length && !expected.at(-1)?.takesRest) {
    throw wrongCall('an id names an entry by itself', 'leave out the words after it');
  }
  const input: Given = {};
  for (const [at, { name, takesRest }] of expected.slice(0, args.length).entries()) {
    const info = fields[name] as FieldInfo;
    const words = takesRest ? args.slice(at) : args.slice(at, at + 1);
    input[name] = info.type === 'list' ? words : fromText(info, words.join(' '));
  }
  return input;
}

function scopeIn(options: Given): Scope | undefined {
  const [scope, another] = ALL_SCOPES.filter((one) => options[one]);
  if (another) throw wrongCall(`--${another} and --${scope} exclude each other`, 'give one, or neither');
  return scope;
}
