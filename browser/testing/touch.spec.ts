// Every page of the app at 1280 × 800 by touch.
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { startTouch } from '../../e2e/touch.ts';
import { setBackupDirectory, snapshotChanged, syncGames } from '../../electron/backup/index.ts';
import { put } from '../../electron/discovery/testing/computer.ts';
import { Catalog } from '../../electron/games/catalog/catalog.ts';
import { test as base } from './window-fixture.ts';

const test = base.extend({
  async startApp({ startWindow }, provide) {
    await provide(async () => {
      const user = await startWindow();
      const touch = await startTouch(user.page, (name) => user.screenshot(name));
      await expect(user.page.locator('html')).toHaveAttribute('data-touch');
      return { user, touch };
    });
  },
});

test("a store's pages and a map work by touch", async ({ startApp, directory }) => {
  const { user, touch } = await startApp();
  await visitDemoGame(user, touch);
  await visitLinkedGame(user, touch, join(directory, 'Lantern'));
});

test('a conflict, a restore and a search work by touch', async ({ startApp, directory }) => {
  const saveFile = await createConflict(directory);
  const readLocation = () => JSON.parse(readFileSync(saveFile, 'utf8')).location;
  put(directory, {
    '.config/ludusavi/manifest.yaml': { Tidewater: { files: { '<xdgData>/Tidewater': {} } } },
    '.local/share/Tidewater/1.json': { gold: 1 },
  });
  const { user, touch } = await startApp();
  const [{ page }, { tap, checkPage }] = [user, touch];
  await checkPage('home', page.locator('.game-row'));

  await tap(getNavigationButton(user, 'Backup'));
  await checkPage('backup', user.button('Compare and choose…'));
  await tap(user.button('Compare and choose…'));
  await checkPage('conflict', user.changes);
  await tap(page.locator('[data-side=theirs]'));
  await tap(user.button('Use this save'));
  await expect(user.dialog).toBeHidden();
  expect(readLocation()).toBe('Tower');

  await tap(getNavigationButton(user, 'Expedition'));
  await tap(getNavigationButton(user, 'Timeline'));
  await tap(page.locator('.snapshot-row').filter({ hasText: 'Meadow' }).first());
  await checkPage('timeline', page.locator('.snapshot-row'));
  await tap(user.button('Put the game back to here'));
  await checkPage('restore', user.dialog.getByRole('listitem'));
  await tap(user.button('Put the game back'));
  await expect(user.dialog).toBeHidden();
  expect(readLocation()).toBe('Meadow');

  await tap(getNavigationButton(user, 'All games'));
  await tap(user.button('Find my games'));
  await checkPage('find', page.locator('.found-row'));
  await tap(user.button('Protect 1 game'));
  await expect(page.locator('.game-row').filter({ hasText: 'Tidewater' })).toBeVisible();

  await tap(getNavigationButton(user, 'Preferences'));
  await checkPage('preferences', user.dialog.getByText('Guard and sync in Game Mode'));
});

/** Two computers continue one save differently. Returns the file of the computer `deck`. */
async function createConflict(directory) {
  const backupDirectory = join(directory, 'backup');
  mkdirSync(backupDirectory);
  const getSaveFile = (name) => join(directory, `${name}-saves`, 'slot1.json');
  const catalogs = {};
  for (const name of ['pc', 'deck']) {
    mkdirSync(join(directory, `${name}-saves`));
    catalogs[name] = new Catalog(join(directory, name));
    await catalogs[name].add({ kind: 'linked', name: 'Expedition', folder: join(directory, `${name}-saves`) });
    await setBackupDirectory(catalogs[name], backupDirectory);
  }
  const steps = [['pc', 'Harbour'], ['deck'], ['pc', 'Tower'], ['deck', 'Meadow']];
  for (const [index, [name, location]] of steps.entries()) {
    if (location) {
      writeFileSync(getSaveFile(name), JSON.stringify({ location, level: index + 1 }));
      utimesSync(getSaveFile(name), new Date(), new Date(2024, 2, index + 1));
    }
    await snapshotChanged(catalogs[name]);
    await syncGames(catalogs[name], { apply: true });
  }
  return getSaveFile('deck');
}

const getNavigationButton = ({ page }, name) => page.getByRole('navigation').getByRole('button', { name }).first();
const getTab = ({ page }, name) => page.getByRole('tab', { name, exact: true });
const getMenuItem = ({ page }, name) => page.getByRole('menu').getByText(name, { exact: true });

async function visitDemoGame(user, { tap, hold, swipeUp, checkPage }) {
  const { page } = user;
  await checkPage('welcome', page.locator('.welcome'));
  await tap(user.button('Try the demo game'));
  await checkPage('values', user.rows);

  await hold(user.slots.first().locator('strong'), () => expect(page.getByRole('tooltip')).toBeVisible());

  // The text comes from the on-screen keyboard.
  const number = user.value('gold');
  await tap(number);
  await page.locator('.inline-input > input').fill('x');
  await checkPage('typing', page.locator('.inline-input'));
  await tap(user.button('Cancel', page.locator('.inline-input')));
  await expect(page.locator('.inline-input, .save-bar')).toHaveCount(0);
  await tap(number);
  await page.locator('.inline-input > input').fill('4321');
  await tap(page.getByRole('heading', { level: 1 }));
  await checkPage('unsaved', page.locator('.save-bar'));
  await tap(page.locator('.save-bar .primary'));
  await expect(page.locator('.save-bar')).toBeHidden();

  const list = page.getByRole('treegrid');
  await swipeUp(list);
  await expect.poll(() => list.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(100);
  await expect(page.locator('.inline-input')).toBeHidden();

  await tap(getTab(user, 'History'));
  await checkPage('history', user.changes);
  await tap(user.changes.first().getByRole('gridcell').first());
  await expect(page.locator('.value-row[data-active]')).toContainText('4321');
  await tap(getTab(user, 'State'));
  await checkPage('state', page.getByRole('tabpanel').locator('.story-line'));
  await tap(getTab(user, 'Details'));
  await checkPage('details', page.locator('.facts'));

  await tap(user.slots.locator('.row-menu'));
  await checkPage('menu', page.getByRole('menu'));
  await tap(getMenuItem(user, 'Select several'));
  await expect(user.slots.first().locator('.lucide-circle-check')).toBeVisible();
  await tap(user.slots.nth(1));
  await checkPage('compare', user.changes);
  await tap(user.slots.locator('.row-menu'));
  await tap(getMenuItem(user, 'Move to trash'));
  for (const [name, landmark] of [
    ['Trash', page.getByRole('listbox', { name: 'Trash' })],
    ['Settings', user.rows],
    ['Template', user.rows],
    ['Story', page.locator('main .story-line')],
    ['Tables', page.getByRole('gridcell')],
    ['Storage', page.locator('.disk-bar')],
  ]) {
    await tap(getNavigationButton(user, name));
    await checkPage(name.toLowerCase(), landmark);
  }
}

async function visitLinkedGame(user, { tap, checkPage }, directory) {
  const { page } = user;
  mkdirSync(directory);
  const world = '(0.0, 1.0, 0.0)%(0.0, 0.0, 0.0, 1.0)\nLamp%(0.0, 0.0, 0.0)%(0.0, 0.0, 0.0, 1.0)%True';
  writeFileSync(join(directory, 'test0.txt'), world);
  await tap(user.button('Add a game'));
  await tap(getMenuItem(user, 'Link a folder…'));
  await checkPage('link', user.dialog);
  await tap(user.dialog.locator('.primary'));
  await checkPage('link-preview', user.dialog.locator('.facts'));
  await tap(user.dialog.locator('[type=submit]'));
  await tap(getTab(user, 'Map'));
  await checkPage('map', page.getByRole('application'));
  await tap(page.getByRole('application'));
  await expect(page.locator('.value-row[data-active]')).toContainText('player');
  await tap(getTab(user, 'Map'));
  await tap(user.button('Edit the block under the player'));
  await checkPage('map-block', user.rows.filter({ hasText: 'Lamp' }));
}
