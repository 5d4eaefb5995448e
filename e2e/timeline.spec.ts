import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setBackupDirectory } from '../electron/backup/index.ts';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { markAsRunning } from '../electron/games/running.ts';
import { put } from '../electron/discovery/testing/computer.ts';
import { expect, test } from './fixtures.ts';
import { inspector } from './looks.ts';

/** Day of March 2024, hour, minute, slot, location. The 5th is a Tuesday. */
const SAVES = [
  [4, 20, 15, 1, 'Harbour'],
  [5, 19, 0, 1, 'Spring Meadows'],
  [5, 19, 25, 2, 'Level_FlyingWaters'],
  [5, 19, 50, 1, 'Ancient Sanctuary'],
  [7, 21, 5, 3, 'Stone Wave Cliffs'],
];

async function playGame(directory) {
  const root = join(directory, 'saves');
  put(root, { 'slot1.json': '' });
  const catalog = new Catalog(join(directory, 'home'));
  const entry = await catalog.add({ kind: 'linked', name: 'Expedition', folder: root });
  const game = await catalog.open(entry);
  for (const [index, [day, hour, minute, slot, location]] of SAVES.entries()) {
    const name = `slot${slot}.json`;
    put(root, { [name]: { location, level: index + 1, gold: 100 * index, playTimeSeconds: 1500 * (index + 1) } });
    utimesSync(join(root, name), new Date(), new Date(2024, 2, day, hour, minute));
    await game.snapshot();
  }
  await game.close();
  return { root, catalog, entry };
}

test(
  "Tuesday evening's saves are back in four clicks from the home page",
  { tag: '@extended' },
  async ({ start, folder }) => {
    const { root } = await playGame(folder);
    const listLocations = () =>
      [1, 2, 3]
        .map((slot) => join(root, `slot${slot}.json`))
        .filter(existsSync)
        .map((file) => JSON.parse(readFileSync(file, 'utf8')).location);

    const user = await start();
    const { page } = user;
    await user.go('All games');
    const recentGame = page.getByRole('group', { name: 'Played lately' }).getByRole('button', { name: /Expedition/ });
    await expect(recentGame).toBeVisible();
    await user.screenshot('timeline-home');
    const rows = page.locator('.snapshot-row');

    await recentGame.click();
    await expect(page.getByRole('heading', { name: 'Tuesday, March 5, 2024' })).toBeVisible();
    await expect(page.getByText(/^Tuesday 7:00.PM to 7:50.PM, 3 saves$/)).toBeVisible();
    await rows.filter({ hasText: 'Flying Waters' }).click();
    await user.screenshot('timeline');
    put(root, { 'slot3.json': { location: 'Stone Wave Cliffs', level: 5, gold: 450, playTimeSeconds: 7600 } });
    await expect(rows.filter({ hasText: 'Money 450' })).toBeVisible({ timeout: 30_000 });
    await expect(page.locator('.snapshot-row[aria-selected=true]')).toContainText('Flying Waters');
    await user.button('Put the game back to here').click();
    await expect(user.dialog.getByRole('listitem')).toHaveText([/slot1.*Changes/, /slot3.*Goes to the trash/]);
    await user.screenshot('timeline-preview');
    await user.button('Put the game back').click();
    await expect(user.toasts).toContainText('The game is back at');
    expect(listLocations()).toEqual(['Spring Meadows', 'Level_FlyingWaters']);

    await user.button('Undo', user.toasts).click();
    await expect.poll(listLocations).toEqual(['Ancient Sanctuary', 'Level_FlyingWaters', 'Stone Wave Cliffs']);
    await expect(rows.filter({ hasText: 'Restore ·' })).toHaveCount(2);
    await page.getByLabel('Jump to a date').fill('2024-03-04');
    await expect(page.locator('.timeline-day[data-active]')).toHaveText('Monday, March 4, 2024');
    await expect(rows.last()).toBeInViewport();

    await user.go('Slots');
    await user.slots.filter({ hasText: 'slot1' }).click();
    await user.tab('History');
    await page.locator('.timeline .virtual').press('End');
    await expect(user.versions.last()).toContainText(/Harbour.*8:15.PM.*Level 1 · Money 0 · 25 min/);
    await expect(page.locator('.timeline .list-heading').last()).toHaveText('Monday, March 4, 2024');
    await page.keyboard.press('ArrowUp');
    await expect(user.versions.filter({ hasText: 'Spring Meadows' }).last()).toHaveAttribute('aria-selected', 'true');
    await user.screenshot('timeline-history');
  },
);

test('in the smallest window, in Chinese and dark, the pages fit', { tag: '@extended' }, async ({ start, folder }) => {
  const { catalog, entry } = await playGame(folder);
  const user = await start({ language: 'zh' });
  const { page } = user;
  const { check, checkDialog } = await inspector(user, { language: 'zh', theme: 'dark' });
  await page.keyboard.press('Escape');
  await user.resize(900, 560);
  await user.slots.filter({ hasText: 'slot1' }).click();
  await user.tab('历史');
  await check('timeline-history', user.changes);
  const overflowingRows = await user.slots.evaluateAll((rows) =>
    rows
      .filter((row) => [...row.querySelectorAll('.line')].some((line) => line.scrollWidth > line.clientWidth + 1))
      .map((row) => row.textContent),
  );
  expect(overflowingRows).toEqual([]);

  await user.go('时间线');
  await page.locator('.snapshot-row').filter({ hasText: 'Ancient Sanctuary' }).click();
  await check('timeline', user.button('将游戏恢复到此处'));
  let quitGame;
  const run = markAsRunning(catalog.getFilePath(entry.id, ''), new Promise((resolve) => (quitGame = resolve)));
  await user.button('将游戏恢复到此处').click();
  await checkDialog('timeline-preview', user.dialog.getByText('游戏正在运行')).finally(quitGame);
  await run;
});

test(
  'plain files go out as a zip and to the backup, and come in as a folder',
  { tag: '@extended' },
  async ({ start, folder }) => {
    const { root, catalog } = await playGame(folder);
    const backup = join(folder, 'backup');
    mkdirSync(backup);
    await setBackupDirectory(catalog, backup);
    put(folder, { 'racing/slot8.json': { laps: 3 }, 'friend/slot9.json': { location: 'Tower', level: 9, gold: 9 } });
    const user = await start();
    const { page } = user;
    const rows = page.locator('.snapshot-row');
    await user.go('Timeline');
    await page.getByRole('searchbox', { name: 'Search places and names' }).fill('harbour');
    await expect(rows).toHaveText([/Harbour/]);
    await user.willChoose(join(folder, 'harbour.zip'));
    await rows.click({ button: 'right' });
    await user.pick('Save as a zip file…');
    await expect(user.toasts).toContainText('Exported harbour.zip.');

    await user.willChoose(join(folder, 'racing'));
    await user.button('Import a folder…').click();
    await expect(user.dialog).toContainText('Is racing from this game?');
    await user.button('Cancel', user.dialog).click();
    await user.willChoose(join(folder, 'friend'));
    await user.button('Import a folder…').click();
    await expect(user.toasts).toContainText('Imported 1 slot.');
    expect(readdirSync(root).sort()).toEqual(['slot1.json', 'slot2.json', 'slot3.json', 'slot9.json']);

    await user.go('Backup');
    await page.getByLabel("Also keep each game's latest saves as plain files").check();
    const listCopies = () =>
      readdirSync(backup, { recursive: true }).filter((path) => /[\da-f]{16}.slot\d\.json$/.test(path));
    await expect.poll(listCopies, { timeout: 30_000 }).toHaveLength(4);
  },
);
