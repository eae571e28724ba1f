import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CODE } from '../../support/doubts.js';
import { idIn } from '../../support/in-process.js';
import { connect } from '../../support/mcp.js';
import { eventually, ProjectTeam } from '../../support/project-team.js';

const scansEnded = (person) =>
  eventually(() =>
    expect(person.exec('ps', ['-A', '-ww', '-o', 'args=']).stdout).not.toContain(
      `in-background --project ${person.home}`,
    ),
  );

test('three changes reach the next session as doubts, an agent settles them over MCP, and a new clone has none', async () => {
  const team = new ProjectTeam();
  const ann = await team.found();
  for (const [path, text] of Object.entries(CODE)) ann.write(join(ann.home, path), text);
  ann.pushCode();
  const base = ann.git(['rev-parse', 'HEAD'], ann.home);
  const agent = await connect(ann);
  const learn = (text) => agent.ok('learn', { file: 'lessons', text, public: true });
  await learn('The connection pool is opened in src/db.ts');
  await learn('Fixtures were first made by `npm run db:seed`');
  await learn('Use yarn to install the dependencies of this project');
  await learn('Use pnpm to install the dependencies of this project');
  await scansEnded(ann);

  ann.git(['mv', 'src/db.ts', 'src/pool.ts'], ann.home);
  ann.write(join(ann.home, 'package.json'), '{}');
  ann.pushCode();
  const briefing = await eventually(async () => {
    const text = await ann.hook('SessionStart');
    expect(text.match(/\(doubt: /g)).toHaveLength(3);
    return text;
  });
  expect(briefing).toMatch(/src\/db\.ts is now src\/pool\.ts since \w{7}[\s\S]*db:seed is gone since/);
  expect(await agent.ok('search', { query: 'connection pool' })).toContain('is now src/pool.ts');

  const newcomer = team.clone();
  expect(await newcomer.hook('SessionStart')).toContain('src/db.ts is now src/pool.ts');

  const ci = team.clone();
  expect((await ci.refusal('stale')).code).toBe('HOME_NOT_FOUND');
  await ci.run('sync');
  const failed = ci.vant(['stale', '--json', '--base', base]);
  expect([failed.status, JSON.parse(failed.stdout).length]).toEqual([1, 2]);
  expect(ci.vant(['stale', '--base', 'HEAD']).status).toBe(0);

  await agent.ok('edit', {
    id: idIn(briefing, 'connection pool'),
    text: 'The connection pool is opened in src/pool.ts',
  });
  expect(await agent.ok('mark', { id: idIn(briefing, 'Fixtures'), status: 'active' })).toContain('still true');
  await agent.ok('mark', { id: idIn(briefing, 'Use yarn'), status: 'deprecated', by: idIn(briefing, 'Use pnpm') });
  await scansEnded(ann);

  const bob = team.clone();
  await bob.run('sync');
  expect(bob.json(['stale'])).toEqual([]);
  expect(await bob.run('wake')).not.toMatch(/doubt|yarn/);
  for (const person of [newcomer, ci, bob]) await scansEnded(person);
});
