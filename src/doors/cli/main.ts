import { CommanderError, Command as Program } from 'commander';
import { toVantError, VantError } from '../../base/errors.js';
import type { Fs } from '../../base/files.js';
import { remember } from '../../base/memo.js';
import { safeJson } from '../../base/text.js';
import type { Caller } from '../../home/context.js';
import { saveDerived } from '../../home/derived.js';
import { excerpt } from '../../model/check/secrets.js';
import { loadOperation } from '../../operations/index.js';
import type { AnyOperation } from '../../pipeline/define.js';
import { readEnvironment } from '../environment.js';
import { COMMANDS, commandsFor, GROUPS } from './catalog.js';
import type { Command, Given } from './command.js';
import { GLOBAL_OPTIONS, inputOf, optionsOf } from './options.js';
import { printResult } from './output.js';
import { inOrderOfTasks, taskOf } from './tasks.js';
import { put, say } from './terminal.js';

/** For an `import` of a whole module, the bundler would first copy each of its hundred names. */
const fs: Fs = require('node:fs');

/** An entry pasted with its bullet is text, and no option. This prefix, which no argument can hold, hides it. */
const TEXT = '\0';
const hide = (arg: string) => (/^-[^=]*\s/.test(arg) ? TEXT + arg : arg);
const reveal = <T>(value: T) => (typeof value === 'string' ? value.replace(TEXT, '') : value);

export interface Outcome {
  /** 0 for success, 1 for a refusal, 2 for a wrong call. */
  exitCode: number;
  isServing?: boolean;
}

export async function main(given: string[]): Promise<Outcome> {
  const argv = withHelpSpeltOut(given);
  let outcome: Outcome = { exitCode: 0 };
  const program = await buildProgram(argv, async (...call) => {
    outcome = await execute(...call);
  });
  try {
    await program.parseAsync(argv.map(hide), { from: 'user' });
    return outcome;
  } catch (thrown) {
    return { exitCode: report(thrown, argv) };
  }
}

/** commander's `help` looks at one word only, and for a mistyped command it prints the general help and no error. */
function withHelpSpeltOut(given: string[]): string[] {
  const argv = given[0] === 'help' && given.length > 1 ? [...given.slice(1), '--help'] : given;
  const [word = '-'] = argv;
  const isMistyped = word !== 'help' && !word.startsWith('-') && commandsFor(word) === COMMANDS;
  return isMistyped ? argv.filter((arg) => arg !== '--help' && arg !== '-h') : argv;
}

function report(thrown: unknown, argv: string[]): number {
  if (thrown instanceof CommanderError && /help|version/.test(thrown.code)) return thrown.exitCode === 0 ? 0 : 2;
  const error = thrown instanceof CommanderError ? usageError(thrown, argv) : toVantError(thrown);
  const json = argv.find((arg) => arg === '--json' || arg === '--') === '--json';
  say(2, json ? safeJson({ error }) : String(error));
  return error.code === 'INVALID_INPUT' ? 2 : 1;
}

function usageError({ code, message }: CommanderError, [word = '', nextWord = '']: string[]): VantError {
  const meant = commandsFor(word, nextWord).filter(({ name }) => name.split(' ')[0] === word);
  // commander hands a word that it does not know to the group's default command, and blames that one.
  if (meant.length > 1 && code === 'commander.excessArguments' && !nextWord.startsWith('-')) {
    return new VantError('INVALID_INPUT', `vant ${word} has no command ${excerpt(nextWord)}`, {
      hint: `give one of: ${meant.map(({ name }) => name.split(' ')[1]).join(', ')}`,
    });
  }
  const topic = meant.length === 0 ? [] : [meant.length === 1 ? meant[0]?.name : word];
  return new VantError('INVALID_INPUT', excerpt(message.replace(/^error: /, '').replaceAll(TEXT, ''), 300), {
    hint: `see \`${['vant', ...topic, '--help'].join(' ')}\`; put -- before a text that begins with a dash`,
  });
}

async function buildProgram(argv: string[], act: (...given: Parameters<typeof execute>) => Promise<void>) {
  const [word, nextWord] = argv;
  const commands = commandsFor(word, nextWord);
  // Options are slow to declare, and are needed only to parse one or to show a help.
  const needsOptions = commands.length > 1 || argv.some((arg) => arg.startsWith('-') || arg === 'help');
  const program = new Program('vant')
    .description('Memory for AI agents, kept as plain markdown in git')
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => put(1, text), writeErr: (text) => put(2, text), outputError: () => {} })
    .addHelpText('after', '\nExample:\n  vant setup claude');
  for (const [flags, help] of needsOptions ? GLOBAL_OPTIONS : []) program.option(flags, help);
  if (word === '--version' || word === '-V') return program.version(await version());

  const groups = new Map<string, Program>();
  for (const command of inOrderOfTasks(commands)) {
    const operation = command.operation && (await loadOperation(command.operation));
    const [first = '', second] = command.name.split(' ');
    const example = `\nExample:\n  ${command.example}`;
    const task = taskOf(first);
    if (task) program.commandsGroup(task);
    const group = () =>
      program
        .command(first)
        .description(GROUPS[first] ?? '')
        .addHelpText('after', example);
    const { isDefault, hidden } = command;
    const made = (second ? remember(groups, first, group) : program).command(second ?? first, { isDefault, hidden });
    if (command.args) made.arguments(command.args);
    for (const [flags, help] of needsOptions ? optionsOf(command, operation?.input ?? {}) : [])
      made.option(flags, help);
    made.description(command.summary ?? operation?.summary ?? '').addHelpText('after', example);
    made.action(() => {
      const options = Object.entries(made.optsWithGlobals()).map(([name, value]) => [name, reveal(value)]);
      return act(command, operation, made.args.map(reveal), Object.fromEntries(options));
    });
  }
  return program;
}

async function version(): Promise<string> {
  return (await import('../version.js')).version();
}

async function execute(
  command: Command,
  operation: AnyOperation | undefined,
  args: string[],
  options: Given,
): Promise<Outcome> {
  const { home, project, brain, agent, hook } = options as Record<string, string | undefined>;
  if (!operation) {
    await command.serve?.({ home, project, brain, agent }, options);
    return { exitCode: 0, isServing: true };
  }
  const input = inputOf(command, operation.input, args, options);
  const caller: Caller = {
    // An --agent that says whose work is meant must not lend the caller that agent's name or rights.
    ...readEnvironment({ home, project, brain, agent: input.agent === undefined ? agent : undefined }),
    fs,
    emit: () => {},
    notify: (message) => say(2, message),
    // A program that asks for JSON may parse what comes on stderr too.
    showProgress: options.json ? undefined : (line) => say(2, line),
  };
  const exitCode = await (command.perform ?? printResult)({
    caller,
    operation,
    input,
    json: options.json === true,
    hook,
  });
  saveDerived();
  return { exitCode };
}
