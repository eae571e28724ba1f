import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser, NO_BROWSER } from '../../../scripts/chromium.mjs';
import { openPage, PageWorld, soon } from '../../support/page.js';

// The tests of all screens are in this one file, so that they share a browser.

if (NO_BROWSER) process.stderr.write(`Skipped: the tests of \`vant ui\` in a browser, since ${NO_BROWSER}.\n`);

const STAGING = 'The staging database is reset every night at two.';
const STAGING_AGAIN = 'The staging database is reset every night at two, by a cron job.';
const POOL = 'Connections are pooled in `src/db.ts`.';

/** A world with something in each list of the review. */
async function untidyWorld() {
  const world = await PageWorld.started();
  await world.learn('claude', STAGING, { public: true });
  await world.learn('codex', STAGING_AGAIN);
  await world.learn('gemini', POOL);
  world.git(['mv', 'src/db.ts', 'src/pool.ts'], world.code);
  world.commitAll(world.code);
  return world;
}

describe.skipIf(NO_BROWSER)('the page', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  test('new entries are kept, edited, retired and published by the keyboard alone, with undo', async () => {
    const world = await PageWorld.started();
    for (const text of ['Ship on Fridays', 'Tabs are banned', 'Lint before a pusj', 'Caches are cold']) {
      await world.learn('claude', text);
    }
    const { page, rows, press, dialog, sees } = await openPage(browser, world);
    const left = (...texts) => soon(rows).toEqual(texts);
    await left('Caches are cold', 'Lint before a pusj', 'Tabs are banned', 'Ship on Fridays');

    await press('a');
    await left('Lint before a pusj', 'Tabs are banned', 'Ship on Fridays');
    await press('e');
    await dialog.getByLabel('Text').fill('Lint before a push');
    await press('Control+Enter');
    await left('Tabs are banned', 'Ship on Fridays');
    await dialog.waitFor({ state: 'detached' });
    await press('j', 'r');
    await page.keyboard.type('Never again\n');
    await left('Tabs are banned');
    await dialog.waitFor({ state: 'detached' });
    await press('p');
    await sees(/^- \d{4}-\d\d-\d\d: Tabs are banned$/, dialog);
    await press('Control+Enter');
    await sees('Published 1 entry');
    expect(await world.listed()).toEqual([
      'public/lessons: Tabs are banned',
      'private/lessons: Ship on Fridays (deprecated)',
      'private/lessons: Lint before a push',
      'private/lessons: Caches are cold',
    ]);

    await dialog.waitFor({ state: 'detached' });
    await press('u');
    await sees('Undone: Published');
    await press('Control+z');
    await sees('Undone: Retired');
    expect((await world.listed()).slice(0, 2)).toEqual([
      'private/lessons: Ship on Fridays',
      'private/lessons: Tabs are banned',
    ]);
  });

  test('doubts and duplicates are settled, and finishing leaves what came meanwhile', async () => {
    const world = await untidyWorld();
    const { page, row, rows, button, dialog, confirm, sees } = await openPage(browser, world);
    await sees('was renamed', row('Connections'));
    await page.getByRole('button', { name: /^Doubts/ }).click();
    await sees('src/db.ts was renamed to src/pool.ts', row('Connections'));
    await button('Still true', row('Connections')).click();
    await sees('No doubts');

    await page.getByRole('button', { name: /^Near-duplicates/ }).click();
    await button('Keep only this', page.locator('.version', { hasText: 'cron' })).click();
    await sees('Your team cannot see the entry that you keep', dialog);
    await confirm('Cancel');
    await button('Keep only this', page.locator('.version', { hasText: 'Public' })).click();
    await sees('Merged 2 entries into 1');
    expect(await world.listed()).toContain(`private/lessons: ${STAGING_AGAIN} (deprecated)`);

    await page.getByRole('button', { name: /^New/ }).click();
    await button('Finish review').click();
    await world.learn('claude', 'Came during the review');
    await confirm('Finish');
    await soon(rows).toEqual(['Came during the review']);
  });

  test('many entries are changed at once, and one undo takes it back', async () => {
    const world = await PageWorld.started();
    const { home } = await world.by('reader', 'home');
    world.write(join(home, 'models/private/vant/notes.md'), '- Alpha\n  - Inside alpha\n- Beta\n- Gamma\n');
    const before = await world.listed();
    const { page, row, button, dialog, confirm, sees } = await openPage(browser, world, 'memory');
    await row('Alpha').first().getByRole('checkbox').click();
    await row('Beta')
      .getByRole('checkbox')
      .click({ modifiers: ['Shift'] });
    await sees('3 selected');
    await button('Move', page.getByRole('region', { name: 'Selection' })).click();
    await dialog.getByLabel('File').fill('greek');
    await confirm('Move');
    expect((await world.listed()).sort()).toEqual([
      'private/greek: Alpha',
      'private/greek: Beta',
      'private/greek: Inside alpha',
      'private/notes: Gamma',
    ]);
    await button('Undo').click();
    await sees('Undone: Moved 2 entries to greek');
    expect(await world.listed()).toEqual(before);
  });

  test('an entry is added, found, pinned, reworded and unpublished, and its story tells all that', async () => {
    const world = await PageWorld.started();
    await world.learn('claude', 'I like short answers', { personal: true });
    const { page, rows, panel, button, dialog, confirm, sees } = await openPage(browser, world, 'memory');
    await sees('Only you, in every project', page.getByRole('main'));
    await button('Add an entry').click();
    await dialog.getByLabel('Text').fill('Builds use npm');
    await dialog.getByLabel('The whole team').check();
    await confirm('Add for the team');
    await page.getByLabel('Search memory').fill('buil');
    await soon(rows).toEqual(['Builds use npm']);

    await button('Pin', panel).click();
    await button('Unpin', panel).waitFor();
    await button('Edit', panel).click();
    await dialog.getByLabel('Text').fill('Builds use pnpm');
    await confirm('Save');
    await soon(() => panel.locator('del, ins').allInnerTexts()).toEqual(['npm', 'pnpm']);
    await button('Unpublish', panel).click();
    await sees('Only you, in this project', panel);

    // This undo would share the text again, so it asks first.
    await button('Undo').click();
    await sees('The whole team will be able to read 1 entry again', dialog);
    expect(await world.listed()).toContain('private/lessons: Builds use pnpm');
  });

  test('it shows what agents write meanwhile, and does not overwrite that', async () => {
    const world = await PageWorld.started();
    const id = await world.learn('claude', 'The port is 3000');
    const { row, rows, press, dialog, button, confirm, sees } = await openPage(browser, world, 'memory');
    await row('3000').waitFor();
    await press('e');
    await dialog.getByLabel('Text').fill('The port is 3000, or PORT');
    await world.by('codex', 'edit', { id, text: 'The port is 4000' });
    await soon(rows).toEqual(['The port is 4000']);

    await button('Save', dialog).click();
    await sees('Someone changed this after it was shown to you', dialog);
    await sees('What they changed', dialog);
    expect(await world.listed()).toEqual(['private/lessons: The port is 4000']);
    expect(await dialog.getByLabel('Text').inputValue()).toBe('The port is 3000, or PORT');
    await dialog.getByLabel('Text').fill('The port is 4000, or PORT');
    await confirm('Save');
    expect(await world.listed()).toEqual(['private/lessons: The port is 4000, or PORT']);
  });

  test('a key hits no other row when an agent has changed the highlighted one', async () => {
    const world = await PageWorld.started();
    await world.learn('claude', 'Tabs are banned');
    const id = await world.learn('claude', 'The port is 3000');
    await world.learn('claude', 'Caches are cold');
    const { page, row, rows, press, sees } = await openPage(browser, world);
    await row('3000').click();
    await world.by('codex', 'edit', { id, text: 'The port is 4000' });
    await soon(rows).toEqual(['The port is 4000', 'Caches are cold', 'Tabs are banned']);
    expect(await page.locator('.row[aria-current=true]').count()).toBe(0);
    await press('Delete', 'j', 'j', 'i');
    await sees('Pinned 1 entry');
    expect(await world.listed()).toHaveLength(3);
  });

  test("nor when the rows are read again before the page has heard of the agent's change", async () => {
    const world = await PageWorld.started();
    await world.learn('claude', 'Tabs are banned');
    const id = await world.learn('claude', 'The port is 3000');
    const { page, row, rows } = await openPage(browser, world);
    await row('3000').click();
    const json = await (await page.waitForResponse(/revision/)).json();
    await page.route(/revision/, (route) => route.fulfill({ json }));
    await world.by('codex', 'edit', { id, text: 'The port is 4000' });
    await page.evaluate('dispatchEvent(new Event("focus"))');
    await soon(rows).toEqual(['The port is 4000', 'Tabs are banned']);
    expect(await page.locator('.row[aria-current=true]').count()).toBe(0);
  });

  test.each([
    ['Publish', 'public/lessons: Release steps'],
    ['Retire', 'private/lessons: Release steps (deprecated)'],
    ['Move', 'private/ops: Release steps'],
  ])('%s shows what an agent changed meanwhile, and can then be confirmed', async (action, outcome) => {
    const world = await PageWorld.started();
    const id = await world.learn('claude', 'Release stops');
    const { row, panel, dialog, button, confirm, sees } = await openPage(browser, world, 'memory');
    await row('Release').click();
    await button(action, panel).click();
    await sees('Release stops', dialog);
    if (action === 'Move') await dialog.getByLabel('File').fill('ops');
    await world.by('codex', 'edit', { id, text: 'Release steps' });
    await button(action, dialog).click();
    await sees('Release steps', dialog.locator('.quoted'));
    expect(await world.listed()).toEqual(['private/lessons: Release steps']);
    await confirm(action);
    expect(await world.listed()).toEqual([outcome]);
  });

  test("one change, and an agent's span, are previewed and undone", async () => {
    const world = await PageWorld.started();
    await world.learn('claude', 'Good fact');
    await world.learn('gemini', 'Doubtful fact');
    for (const text of ['Bad guess', 'Worse hunch']) await world.learn('codex', text);
    const { page, row, panel, button, dialog, confirm, sees } = await openPage(browser, world, 'activity');
    await row('Doubtful').click();
    await sees('Added in lessons', panel);
    await button('Undo this change').click();
    await sees('is taken out', dialog);
    await confirm('Undo');

    await button('codex 2').click();
    await soon(() => page.locator('.row').count()).toBe(2);
    await button("Undo an agent's work").click();
    await sees('Worse hunch', dialog);
    await confirm('Undo 2 changes');
    expect(await world.listed()).toEqual(['private/lessons: Good fact']);
  });

  test('the briefing is exactly what wake gives, with what is left out and what a prompt recalls', async () => {
    const world = await PageWorld.started();
    const { home } = await world.by('reader', 'home');
    const word = (n) => (n * 7919).toString(36);
    const lines = Array.from({ length: 150 }, (_, n) => [1, 2, 3, 4, 5, 6, 7, 8].map((k) => word(n * 9 + k + 999)));
    world.write(
      join(home, 'models/private/vant/notes.md'),
      lines.map((line) => `- Use ${line.join(' with ')}.\n`).join(''),
    );
    await world.learn('claude', STAGING);
    const { page, button, sees } = await openPage(browser, world, 'briefing');
    const sheet = () => page.locator('.sheet').textContent();
    expect(await sheet()).toBe((await world.by('claude', 'wake')).text);

    await page.getByRole('button', { name: /^Left out/ }).click();
    const first = page.locator('.row').first();
    const text = await first.locator('.entry-text').innerText();
    expect((await world.by('claude', 'wake')).text).not.toContain(text);
    await button('Pin', first).click();
    await sees('Pinned 1 entry');
    expect((await world.by('claude', 'wake')).text).toContain(text);

    const prompt = 'When is the staging database reset?';
    await button('For a prompt').click();
    await page.getByLabel('A prompt').fill(prompt);
    await soon(sheet).toContain(STAGING);
    expect(await sheet()).toBe((await world.by('claude', 'recall', { prompt })).text);
  });

  test('the sync is shown and run, a name is forgotten, and another project is picked', async () => {
    const world = await PageWorld.started();
    const remote = world.at('team.git');
    world.git(['init', '-q', '--bare', remote], world.root);
    await world.by('Person', 'sync', { url: remote });
    await world.learn('claude', 'Invoices for Quillfeather go out monthly', { public: true });
    await world.start(world.repository('blog'));
    await world.call(world.at('blog'), 'learn', { file: 'notes', text: 'Posts are in markdown' });
    const { page, rows, button, dialog, confirm, sees } = await openPage(browser, world, 'memory');
    const pushed = () => world.git(['log', '--all', '--patch'], remote);

    await sees('1 change to send');
    await button('Sync now').click();
    await sees('Synced just now');
    expect(pushed()).toContain('Quillfeather');

    await button('Forget a text').click();
    await page.keyboard.type('Quillfeather\n');
    await sees('the remote has it', dialog);
    expect(await button('Forget', dialog).isDisabled()).toBe(true);
    await dialog.getByLabel('cannot be undone').check();
    await confirm('Forget');
    await button('Sync now').click();
    await soon(pushed).not.toContain('Quillfeather');
    await soon(() => page.content()).not.toContain('Quillfeather');

    await page.getByLabel('Project').selectOption({ label: 'blog' });
    await soon(rows).toEqual(['Posts are in markdown']);
  });

  test("an entry's text runs no script and fetches nothing", async () => {
    const asked = [];
    const other = createServer((request, response) => asked.push(request.url) && response.end());
    await once(other.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => other.close());
    const url = `http://127.0.0.1:${other.address().port}`;
    const world = await PageWorld.started();
    const { home } = await world.by('reader', 'home');
    const texts = [
      `Picture ![a chart](${url}/chart.png) and <img src="${url}/tag.png" onerror="document.title='ran'">`,
      `Script <script>document.title='ran'</script> [press](javascript:document.title='ran') [docs](${url}/docs)`,
    ];
    world.write(join(home, 'models/public/vant/notes.md'), texts.map((text) => `- ${text}\n`).join(''));
    const { page, row, panel, sees } = await openPage(browser, world, 'memory');
    await row('Picture').click();
    await sees('a chart', panel);
    await sees('<script>', row('Script'));
    expect(await page.locator('main :is(img, script), aside :is(img, script)').count()).toBe(0);
    expect(await page.locator('.row a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([`${url}/docs`]);
    expect([await page.title(), asked]).toEqual(['Memory · Vant', []]);
  });

  test('a folder with no memory, and a server that has stopped, each give the next step', async () => {
    const world = new PageWorld();
    const { server, button, sees } = await openPage(browser, world);
    await button('Start a memory here').click();
    await sees('Nothing needs you');
    await server.stop();
    await sees('Run vant ui again');
  });

  test.each([
    ['light', 1280],
    ['dark', 400],
  ])('axe finds nothing, and nothing is wider than the window: %s, %i pixels', async (colorScheme, width) => {
    const { page, row, press, dialog, panel, barriers, sees } = await openPage(browser, await untidyWorld());
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const overflowing = `[...document.querySelectorAll('html, .screen-body, .screen-head, .dialog-body')]
      .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)`;
    const check = async (shown) => {
      await shown;
      expect([await barriers(), await page.evaluate(overflowing)]).toEqual([[], []]);
    };
    await row('Connections').waitFor();
    await check(press('x').then(() => sees('1 selected')));
    await check(press(']').then(() => sees('renamed')));
    await check(press(']').then(() => sees('Suggested')));
    await press('2');
    await page.locator('.in-file').first().click();
    await check(sees('Added', panel));
    await check(press('r').then(() => dialog.waitFor()));
    await press('Escape');
    await dialog.waitFor({ state: 'detached' });
    await check(press('3').then(() => page.locator('.chart').waitFor()));
    await check(press('4').then(() => page.locator('.sheet').waitFor()));
  });
});
