import { entryOf, question, sentence } from './seed.mjs';

/** An entry that the seed left unmarked. Rounds go through them in turn. */
export const activeEntry = (brain, round) => entryOf(brain, brain.marks + (round % (brain.entries - brain.marks)));

/** A text that no brain has yet. */
export const newText = (round) => `${sentence(1e6 + round)} By ${process.pid} at ${process.hrtime.bigint()}.`;

/**
 * What is timed, through each door that has it. `input` gives a round's input to the library's `operation`; `cli` and
 * `mcp` turn that into a command's arguments and a tool call. After one that `unsettles` the index, the next waits for it.
 */
export const FEATURES = {
  'is-active': {
    operation: 'standing',
    input: activeEntry,
    cli: ({ file, entry }) => ['resolution', 'is-active', file, entry],
  },
  list: { operation: 'list', input: () => ({}), cli: () => ['resolution', 'list'] },
  'brain read': {
    operation: 'read',
    input: () => ({ name: 'lessons' }),
    cli: ({ name }) => ['brain', 'read', name],
    mcp: ({ name }) => ['read', { file: name }],
  },
  wake: { operation: 'wake', input: () => ({}), cli: () => ['wake'], mcp: () => ['wake', {}] },
  search: {
    operation: 'search',
    input: (brain, round) => ({ query: question((round * 37) % brain.entries, brain) }),
    cli: ({ query }) => ['search', query],
    mcp: (input) => ['search', input],
  },
  resolve: {
    operation: 'mark',
    unsettles: true,
    input: (brain, round) => ({ ...activeEntry(brain, round), status: 'resolved', reason: 'Done' }),
    cli: ({ file, entry, reason }) => ['resolution', 'resolve', file, entry, reason],
    mcp: (input) => ['mark', input],
  },
  learn: {
    operation: 'learn',
    unsettles: true,
    input: (_, round) => ({ file: 'lessons', text: newText(round), public: true }),
    cli: ({ file, text }) => ['memory', 'learn', file, text, '--public'],
    mcp: (input) => ['learn', input],
  },
  why: {
    operation: 'why',
    input: (brain) => activeEntry(brain, 0),
    cli: ({ file, entry }) => ['why', file, entry],
    mcp: (input) => ['why', input],
  },
  sleep: {
    operation: 'sleep',
    input: (_, round) => ({ note: newText(round) }),
    cli: ({ note }) => ['sleep', note],
    mcp: (input) => ['sleep', input],
  },
};
