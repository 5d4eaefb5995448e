import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { setBackupDirectory, snapshotChanged, syncGames } from '../electron/backup/index.ts';
import { put } from '../electron/discovery/testing/computer.ts';
import { readExport } from '../electron/store/index.ts';
import { expect, test } from './fixtures.ts';

const picture = readFileSync(join(import.meta.dirname, '../build/icon.png'));

test('a game comes back on a new computer, and a conflict is shown and settled @extended', async ({
  start,
  folder,
}) => {
  test.setTimeout(420_000);
  const [backup, here, there] = ['Backup', 'Here', 'There'].map((name) => join(folder, name));
  const hero = (gold, place) => ({ 'slot1.json': { gold, place, level: 7 } });
  const goldIn = (saves, slot = 1) => JSON.parse(readFileSync(join(saves, `slot${slot}.json`), 'utf8')).gold;
  put(there, { ...hero(120, 'harbour'), 'slot1.png': picture });
  put(folder, { 'Here/Thumbs.db': '' });
  const deck = new Catalog(join(folder, 'deck'));
  await deck.add({ kind: 'linked', name: 'Lantern', folder: there });
  await setBackupDirectory(deck, backup);
  const syncDeck = () => snapshotChanged(deck).then(() => syncGames(deck, { apply: true }));
  await syncDeck();

  const user = await start();
  const { page } = user;
  await user.willChoose(backup);
  await user.button('Open a backup').click();
  await expect(page.getByRole('heading', { name: '1 game without a folder on this computer' })).toBeVisible();
  await user.willChoose(here);
  await user.button('Choose the folder…').click();
  await user.button('Use this folder').click();
  await user.button('Put in place').click();
  await expect.poll(() => existsSync(join(here, 'slot1.json')) && goldIn(here)).toBe(120);
  await expect(user.button('Put in place')).toBeHidden();

  put(here, hero(300, 'forest'));
  put(there, hero(950, 'lighthouse'));
  await syncDeck();
  await user.button('Sync now').click();
  await expect(user.button('Compare and choose…')).toBeVisible();
  await user.screenshot('backup');
  await user.expectAccessible();
  await user.go('All games');
  await expect(page.getByText('Last backed up')).toBeVisible();
  await user.screenshot('backup-home');
  await user.go('Lantern');
  await user.set('gold', '310');
  await user.button('Compare and choose…').click();
  await expect(user.dialog).toContainText('Save before choosing?');
  await user.submit();
  await expect(user.dialog.locator('.change-row')).toHaveText([/gold.*310.*950/, /place.*forest.*lighthouse/]);
  await expect(user.dialog.locator('img')).toHaveCount(2);
  await expect(user.dialog.locator('.incoming-side')).toContainText([/Level 7.*Money 310/, /Level 7.*Money 950/]);
  await user.dialog.getByText('The other computer', { exact: true }).click();
  await user.screenshot('conflict');
  await user.expectAccessible();
  expect(goldIn(here)).toBe(310);
  await user.submit();
  await expect(user.value('gold')).toHaveText('950');
  expect(goldIn(here)).toBe(950);

  await user.willChoose(join(folder, 'slot.slotkeeper'));
  await user.slots.first().click({ button: 'right' });
  await user.pick('Export with history…');
  await expect(user.toasts).toContainText('Exported');
  expect((await readExport(join(folder, 'slot.slotkeeper')))[0].history.versions).toHaveLength(5);

  // The guard carries the next save by itself, and the other computer is not asked again.
  put(here, hero(1000, 'lighthouse'));
  await expect.poll(() => syncDeck().then(() => goldIn(there)), { timeout: 90_000 }).toBe(1000);

  await user.go('Backup');
  await user.button('Set a password…').click();
  await user.dialog.getByLabel('Once more').fill('tide');
  await user.answer('tide');
  await expect(user.toasts).toContainText('The password is set.');
  await expect(syncDeck()).rejects.toMatchObject({ code: 'backup-password' });
  await setBackupDirectory(deck, backup, 'tide');
  put(there, hero(1200, 'cliff'));
  await syncDeck();
  await user.button('Sync now').click();
  await expect(user.button('Use it')).toBeVisible();
  renameSync(backup, join(folder, 'Unplugged'));
  await user.button('Sync now').click();
  await expect(page.locator('.backup-line')).toContainText('cannot be reached');

  await page.evaluate(() => window.slotkeeper.call('setPreferences', { language: 'zh', theme: 'dark' }));
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.reload();
  await page.getByRole('navigation').getByRole('button', { name: '备份' }).click();
  await expect(user.button('使用')).toBeVisible();
  await user.screenshot('backup-zh');
  await user.button('比较…').click();
  await expect(user.dialog.locator('.change-row')).toHaveCount(2);
  await user.screenshot('offer-zh');
  await user.submit();
  await expect.poll(() => goldIn(here)).toBe(1200);

  // Three good saves are taken with one click, and a ruined one is not among them.
  renameSync(join(folder, 'Unplugged'), backup);
  for (const gold of [1, 2]) {
    put(there, { 'slot2.json': { gold }, 'slot3.json': { gold }, 'slot4.json': { gold } });
    if (gold === 2) put(there, { 'slot1.json': '{"gol' });
    await syncDeck();
    await user.button('立即同步').click();
    await expect.poll(() => existsSync(join(here, 'slot4.json'))).toBe(true);
  }
  await expect(user.button('全部使用')).toBeVisible();
  await user.go('Lantern');
  await expect(user.button('全部显示')).toBeVisible();
  await user.screenshot('offers-zh');
  await user.button('全部使用').click();
  await expect.poll(() => [1, 2, 3, 4].map((slot) => goldIn(here, slot))).toEqual([1200, 2, 2, 2]);
  await expect(page.getByText('已损坏，或像是用新游戏')).toBeVisible();
  await expect(user.button('使用')).toBeHidden();
});

test('a lost backup file is named, a mass change waits, and a computer is retired @extended', async ({
  start,
  folder,
}) => {
  test.setTimeout(300_000);
  const [backup, here, there] = ['Backup', 'Here', 'There'].map((name) => join(folder, name));
  const createSaves = (gold) => Object.fromEntries([1, 2, 3, 4, 5].map((slot) => [`slot${slot}.json`, { gold }]));
  const listBundles = () => readdirSync(backup, { recursive: true }).filter((path) => path.endsWith('.slkb'));
  put(there, { 'slot1.json': { gold: 0 } });
  put(folder, { 'Here/Thumbs.db': '' });
  const deck = new Catalog(join(folder, 'deck'));
  await deck.add({ kind: 'linked', name: 'Lantern', folder: there });
  await setBackupDirectory(deck, backup);
  const syncDeck = (options) => snapshotChanged(deck).then(() => syncGames(deck, options));
  await syncDeck();
  const lostFile = listBundles().find((path) => !/-(game|timeline)-/.test(path));
  put(there, createSaves(1));
  await syncDeck();
  rmSync(join(backup, lostFile));

  const user = await start();
  const { page } = user;
  await user.willChoose(folder);
  await user.button('Open a backup').click();
  await expect(user.toasts).toContainText(`holds no backup, but ${backup} does`);
  await user.willChoose(backup);
  await user.button('Open a backup').click();
  await expect(user.toasts).toContainText('1 game could not be synced.');
  await expect(page.getByText('could not be recovered')).toBeVisible();
  await user.screenshot('backup-incomplete');
  await syncDeck({ thorough: true });
  await user.willChoose(here);
  await user.button('Choose the folder…').click();
  await user.button('Use this folder').click();
  await user.button('Put in place').click();
  await expect(user.button('Put in place')).toBeHidden();
  await expect(page.getByText('could not be recovered')).toBeHidden();

  put(there, createSaves(2));
  await syncDeck();
  await user.button('Sync now').click();
  await expect(page.getByText('5 saves changed at once')).toBeVisible();
  await user.screenshot('backup-mass-change');
  await user.button("Keep this computer's").click();
  await expect(page.getByText('changed at once')).toHaveCount(0);
  expect(JSON.parse(readFileSync(join(here, 'slot5.json'), 'utf8'))).toEqual({ gold: 1 });
  await user.button('Retire').scrollIntoViewIfNeeded();
  await user.screenshot('backup-computers');
  await user.expectAccessible();
  await user.button('Retire').click();
  await expect(user.toasts).toContainText('is retired');
  await expect(user.button('Retire')).toBeHidden();

  put(here, { 'steam_autocloud.vdf': '' });
  await user.go('Lantern');
  await user.slots.first().click({ button: 'right' });
  await user.pick('Duplicate');
  await expect(user.toasts).toContainText('Steam may not list');
});
