// `npm run bench [-- SECTION... --rounds N --brain TEXT]`. docs/performance.md describes the method.
import fs from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { basicMemory } from './basic-memory.mjs';
import { cli } from './cli.mjs';
import { doubts } from './doubts.mjs';
import { flushes } from './flushes.mjs';
import { forget } from './forget.mjs';
import { history } from './history.mjs';
import { hooks } from './hooks.mjs';
import { library } from './library.mjs';
import { mcp } from './mcp.mjs';
import { meaning } from './meaning.mjs';
import { git } from './measure.mjs';
import { disk, other } from './other.mjs';
import { page } from './page.mjs';
import { installPeers } from './peers.mjs';
import { project } from './project.mjs';
import { QUALITY_OPTIONS, scoreQuality } from './quality/quality.mjs';
import { details, targets } from './report.mjs';
import { review } from './review.mjs';
import { publicOf, seedBrain } from './seed.mjs';
import { settled } from './settle.mjs';
import { team } from './team.mjs';

const quality = async ({ scratch, record }) =>
  record({ section: 'Quality', note: await scoreQuality(scratch, values) });
// Quality is last, since it may install a model.
const SECTIONS = {
  cli,
  hooks,
  project,
  library,
  flushes,
  mcp,
  history,
  team,
  doubts,
  review,
  meaning,
  page,
  forget,
  other,
  disk,
  'basic-memory': basicMemory,
  quality,
};
const SHAPES = {
  '100 entries': { entries: 100 },
  '1,000 entries': { entries: 1000 },
  '10,000 entries': { entries: 10_000 },
  '10,000 in one file': { entries: 10_000, files: 1 },
  '10,000 in 500 files': { entries: 10_000, files: 500 },
  '100,000 in 1,000 files': { entries: 100_000, files: 1000, marks: 500 },
  '10,000 of prose': { entries: 10_000, files: 50, prose: true },
  '10,000 marks': { entries: 12_000, marks: 10_000 },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '21' }, brain: { type: 'string', default: '' }, ...QUALITY_OPTIONS },
});
const chosen = positionals.length > 0 ? positionals : Object.keys(SECTIONS);
if (chosen.some((name) => !SECTIONS[name])) throw new Error(`the sections are ${Object.keys(SECTIONS).join(', ')}`);

const dir = fs.mkdtempSync(join(tmpdir(), 'vant-bench-'));
const userEnv = sealEnvironment();
const results = [];
let folders = 0;
let peers;
const seeded = new Map();
const bench = {
  userEnv,
  model: values.model,
  rounds: Number(values.rounds),
  /** A path that nothing has yet. */
  scratch: (name) => join(dir, `${folders++}-${name}`),
  peers: () => (peers ??= installPeers(join(dir, 'peers'), userEnv)),
  /** The largest brain is left out unless asked for, since it would double the run's time. */
  *brains({ withHuge = false, only } = {}) {
    for (const [size, shape] of Object.entries(SHAPES)) {
      if ((shape.entries >= 100_000 && !withHuge) || (only && !only.includes(size))) continue;
      if (size.startsWith(values.brain)) yield [size, copyOfSeeded(size, shape)];
    }
  },
  record(result) {
    results.push(result);
    console.error(`measured: ${[result.section, result.feature, result.size].filter(Boolean).join(', ')}`);
  },
};

try {
  for (const name of chosen) await runSection(name);
  const machine = `${cpus().length} × ${cpus()[0].model}, ${process.platform}, Node ${process.version}, ${git(dir, '--version')}`;
  console.log(`\n${details(results)}\n\n${targets(results)}\n\n${machine}`);
} finally {
  fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}

/** No setting of the user's reaches what is timed: NODE_EXTRA_CA_CERTS alone can triple Node's start. Gives the old ones. */
function sealEnvironment() {
  const old = { ...process.env };
  for (const name of Object.keys(old)) if (name !== 'PATH') delete process.env[name];
  Object.assign(process.env, { HOME: dir, GIT_CONFIG_NOSYSTEM: '1' });
  fs.writeFileSync(join(dir, '.gitconfig'), '[user]\nname = bench\nemail = bench@example.com\n');
  return old;
}

/** One that fails does not cost the others their results. */
async function runSection(name) {
  try {
    await SECTIONS[name](bench);
  } catch (error) {
    results.push({ section: name, note: `The section ${name} failed: ${error.stack}` });
    process.exitCode = 1;
  }
}

/** Each section gets a brain that no other has written to. */
function copyOfSeeded(size, shape) {
  if (!seeded.has(size)) seeded.set(size, settled(seedBrain(bench.scratch('seed'), shape)));
  const [original, home] = [seeded.get(size), bench.scratch('home')];
  fs.cpSync(original.home, home, { recursive: true });
  git(publicOf(home), 'update-index', '--refresh');
  return settled({ ...original, home });
}
