import { LIMITS } from '../../src/base/limits.js';
import { COMMANDS } from '../../src/doors/cli/catalog.js';
import { GLOBAL_OPTIONS, optionsOf } from '../../src/doors/cli/options.js';
import { inOrderOfTasks, taskOf } from '../../src/doors/cli/tasks.js';
import { schemaOf } from '../../src/doors/mcp/tool-input.js';
import { TOOLS } from '../../src/doors/mcp/tools.js';
import { HOSTS } from '../../src/hosts/hosts.js';
import { PROFILES } from '../../src/hosts/profiles.js';
import { KINDS } from '../../src/model/history/commit-message.js';
import { loadOperation, OPERATIONS } from '../../src/operations/index.js';

// The parts of the reference that are made from the code. A page has each between `<!--generated:NAME-->` and `<!--end-->`.

const code = (text) => `\`${text}\``;
const codes = (texts) => texts.map(code).join(', ');
const list = (items) => items.map((item) => `- ${item}`).join('\n');
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
const optionLine = ([flags, help]) => `${code(flags)}: ${help}`;

/** An option that this many commands have, with one meaning, is explained once. */
const SHARED_BY = 3;

async function commands() {
  const shown = [];
  for (const command of inOrderOfTasks(COMMANDS).filter(({ hidden }) => !hidden)) {
    const operation = command.operation && (await loadOperation(command.operation));
    shown.push({ summary: operation?.summary, ...command, options: optionsOf(command, operation?.input ?? {}) });
  }
  const lines = shown.flatMap(({ options }) => options.map(optionLine));
  const isShared = (line) => lines.filter((other) => other === line).length >= SHARED_BY;

  const blocks = [
    ...['## Options of every command', list(GLOBAL_OPTIONS.map(optionLine))],
    ...['## Options of several commands', list([...new Set(lines.filter(isShared))].sort())],
  ];
  for (const { name, args, summary, options, isDefault, operation } of shown) {
    const [group] = name.split(' ');
    const heading = `## ${taskOf(group).replace(':', '')}`;
    if (!blocks.includes(heading)) blocks.push(heading);
    blocks.push(`### ${name}`);

    const first = shown.find((other) => other.operation === operation && other.summary === summary);
    if (first.name !== name) {
      blocks.push(`The same as ${code(`vant ${first.name}`)}.`);
      continue;
    }
    const shared = options.filter((option) => isShared(optionLine(option))).map(([flags]) => flags.split(' ')[0]);
    const usage = ['vant', isDefault ? name.replace(/ (.*)/, ' [$1]') : name, args].filter(Boolean).join(' ');
    blocks.push(`${code(usage)}: ${summary}.${shared.length > 0 ? ` Takes ${codes(shared)}.` : ''}`);
    blocks.push(list(options.map(optionLine).filter((line) => !isShared(line))));
  }
  return blocks.filter(Boolean).join('\n\n');
}

async function tools() {
  const blocks = [];
  for (const tool of TOOLS) {
    const { properties, required } = schemaOf(tool, await Promise.all(tool.operations.map(loadOperation)));
    const fields = Object.entries(properties).map(([name, { enum: choices }]) => {
      return `${code(required.includes(name) ? name : `${name}?`)}${choices ? ` (${choices.join(', ')})` : ''}`;
    });
    blocks.push(`## ${tool.name}`, tool.description, `Fields: ${fields.join(', ') || 'none'}.`);
  }
  return blocks.join('\n\n');
}

async function methods() {
  const items = [];
  for (const name of Object.keys(OPERATIONS)) {
    const { summary, input } = await loadOperation(name);
    const fields = Object.keys(input).join(', ');
    const call = code(`${name}(${fields && `{${fields}}`})`);
    const command = COMMANDS.find(({ operation }) => operation === name)?.name;
    items.push(command ? `[${call}](cli.md#${command.replace(' ', '-')})` : `${call}: ${summary}.`);
  }
  return list(items);
}

function hostFiles() {
  const filesIn = (places) => [...new Set(Object.values(places).map((paths) => [paths].flat()[0]))];
  const names = (places, start) => codes(filesIn(places).map((path) => start + path.replace(/^\.\//, '')));
  const rows = HOSTS.map((host) => {
    const { project = {}, user } = PROFILES[host];
    return [code(host), names(project, ''), names(user({ platform: 'linux', env: {} }), '~/')];
  });
  return table(['host', 'in the project', 'with `--user`, on Linux'], rows);
}

function limits() {
  const count = (key) => LIMITS[key].toLocaleString('en');
  const size = (key) => `${LIMITS[key] / 2 ** 20} MiB`;
  return list([
    `A file: ${size('fileBytes')}, and ${count('fileLines')} lines.`,
    `Markdown tokens in a file: ${count('markdownTokens')}. A list item is about five, and a table cell three.`,
    `The ledger: ${size('ledgerBytes')}.`,
    `An entry that is learned or named: ${count('entryChars')} characters.`,
    `A reason: ${count('reasonChars')} characters.`,
    `A file's name: ${count('nameChars')} characters, and ${count('nameBytes')} bytes for each part of a new path.`,
    `An agent's name: ${count('agentChars')} characters.`,
    `Nesting in markdown, JSON or YAML: ${count('nesting')} levels.`,
    `YAML or frontmatter, without Vant's stamps: ${size('yamlBytes')}, and ${count('yamlAliases')} aliases, which may expand it to ${size('fileBytes')}.`,
  ]);
}

export const GENERATED = { commands, tools, methods, 'host-files': hostFiles, limits, kinds: () => `${codes(KINDS)}.` };
