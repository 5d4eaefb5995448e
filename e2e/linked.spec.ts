import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIXTURE_PASSWORD } from '../electron/formats/testing/saves.ts';
import { makeMvGame, readMv, writeMv } from '../testing/rpg-maker.ts';
import { copyInto } from '../testing/samples.ts';
import { homeEnv } from '../electron/discovery/testing/computer.ts';
import { expect, test } from './fixtures.ts';

const fixture = (path) => join(import.meta.dirname, '../electron/formats', path);

/** Saves as the game would, from what it had loaded. */
function playMv(file, loaded, party) {
  writeMv(file, { ...loaded, party: { ...loaded.party, ...party } });
}

test("an RPG Maker save is edited and restored to its bytes, and the game's own saves are never lost", async ({
  user,
  folder,
}) => {
  const root = makeMvGame(folder);
  const file = join(root, 'save/file2.rpgsave');
  const [original, loaded] = [readFileSync(file), readMv(file)];
  await user.preview(root);
  await expect(user.dialog).toContainText(/RPG Maker saves.*3 slots/);
  await user.screenshot('link-preview');
  await user.confirmLink(root);
  await user.page.getByLabel('Filter slots').fill('file2');
  await expect(user.slots).toHaveCount(1);

  await user.search('gold');
  await user.set('_gold', '9999');
  await user.save();
  expect(readMv(file).party._gold).toBe(9999);
  await user.tab('History');
  await expect(user.changes).toHaveText([new RegExp(`_gold.*${loaded.party._gold}→9999`)]);
  await user.versions.last().click();
  await user.button('Restore').click();
  await expect(user.toasts).toContainText('was restored');
  expect(readFileSync(file).equals(original)).toBe(true);

  await user.tab('Values');
  await expect(user.value('_gold')).toHaveText(String(loaded.party._gold));
  await user.set('_gold', '777');
  playMv(file, loaded, { _steps: 4321 });
  await user.save();
  expect(readMv(file).party).toMatchObject({ _gold: 777, _steps: 4321 });

  playMv(file, loaded, { _steps: 4400 });
  await expect(user.page.getByText(/The game saved over your edit.*777/)).toBeVisible();
  await user.screenshot('overwritten');
  await user.button('Apply it again').click();
  await user.save();
  expect(readMv(file).party).toMatchObject({ _gold: 777, _steps: 4400 });

  rmSync(file);
  await user.go('Trash');
  await expect(user.page.getByRole('option')).toContainText('Deleted by the game');
  await user.button('Bring back').click();
  await expect(user.toasts).toContainText('Brought back');
  expect(readMv(file).party).toMatchObject({ _gold: 777, _steps: 4400 });
});

test('a block world has a map whose blocks open in the editor, and a template @extended', async ({ user, folder }) => {
  const block = (id, x, y, z, on = '') => `${id}%(${x}.0, ${y}.0, ${z}.0)%(0.0, 0.0, 0.0, 1.0)${on}`;
  const ground = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => block('Grass', x, 0, z)));
  const template = ['(1.0, 1.0, 1.0)%(0.0, 0.0, 0.0, 1.0)', ...ground].join('\n');
  writeFileSync(join(folder, 'template.txt'), template);
  writeFileSync(join(folder, 'test0.txt'), `${template}\n${block('Lamp', 0, 1, 0, '%True')}`);
  await user.drop(folder);
  await expect(user.dialog).toContainText('Block worlds');
  await user.confirmLink(folder);
  await expect(user.slots.locator('img')).toHaveJSProperty('naturalWidth', 256);

  await user.tab('Map');
  const [map, selected] = [user.page.getByRole('application'), user.page.getByRole('row', { selected: true })];
  await map.hover();
  await expect(user.page.getByText('Lamp (0, 1, 0)')).toBeVisible();
  await user.screenshot('map');
  await user.page.getByLabel('Height').press('Home');
  await expect(user.page.getByText('Grass (0, 0, 0)')).toBeVisible();
  await user.page.getByLabel('Height').press('End');
  await expect(user.page.getByText('Lamp (0, 1, 0)')).toBeVisible();
  await map.click();
  await expect(selected).toContainText(/^9/);
  await user.value('on').click();
  await user.save();
  expect(readFileSync(join(folder, 'test0.txt'), 'utf8')).toBe(`${template}\n${block('Lamp', 0, 1, 0, '%False')}`);

  await user.button('Slot actions').click();
  await user.pick('Reset to the template');
  await expect(user.toasts).toContainText('was reset');
  await user.command('newSlot');
  await expect(user.slots).toHaveCount(2);
  for (const name of ['test0.txt', 'test1.txt']) expect(readFileSync(join(folder, name), 'utf8')).toBe(template);
});

test('a value of a .NET save keeps its type @extended', async ({ user, folder }) => {
  await user.link(copyInto(folder, fixture('../games/linked-game/fixtures/unity-slots')));
  await expect(user.slots).toHaveCount(3);
  await user.search('hp');
  await user.type('hp', '1.5');
  await expect(user.page.getByRole('alert')).toContainText('from -2147483648 to 2147483647');
  await user.page.keyboard.press('Escape');
  await user.search('');
  await user.screenshot('unity');
});

test('encrypted, shifted and unknown files each say what they need @extended', async ({ user, folder }) => {
  copyFileSync(fixture('es3/fixtures/gzip-encrypted.es3'), join(folder, 'secret.sav'));
  copyFileSync(fixture('shifted/fixtures/record-shift-7.sav'), join(folder, 'record.sav'));
  writeFileSync(join(folder, 'other.sav'), Buffer.from('\0\u0001SAVE\u00ff', 'latin1'));
  writeFileSync(join(folder, 'Player.log'), 'started');
  writeFileSync(join(folder, 'steam_autocloud.vdf'), '');
  await user.preview(folder);
  await expect(user.dialog).toContainText(/Player\.log \(log\).*Steam Cloud/);
  const preview = user.dialog.getByRole('region', { name: 'Preview' });
  await expect(preview).not.toBeEmpty();
  const scrambled = await preview.textContent();
  await user.dialog.getByLabel('Shift').fill('7');
  await expect(preview).not.toHaveText(scrambled);
  const [line] = (await preview.textContent()).split('\n');
  await user.screenshot('link-options');
  await user.confirmLink(folder);

  await user.slots.filter({ hasText: 'record' }).click();
  await expect(user.value('0')).toHaveText(line);
  await user.slots.filter({ hasText: 'other' }).click();
  await expect(user.page.getByRole('tabpanel')).toContainText(/no format that Slotkeeper knows.*00 01 53 41 56 45 ff/);
  await expect(user.page.locator('.hex')).toBeHidden();
  await user.page.getByText('Show the bytes').click();
  await expect(user.page.locator('.hex')).toBeVisible();
  await user.screenshot('bytes');
  await user.slots.filter({ hasText: 'secret' }).click();
  await user.button('Enter the password…').click();
  await user.answer(FIXTURE_PASSWORD);
  await expect(user.rows.nth(1)).toBeVisible();
});

test('a game in its usual place is offered, and what it saved while the app was closed is caught @extended', async ({
  start,
  folder,
}) => {
  test.skip(process.platform !== 'linux', 'only Linux takes the usual places from the environment');
  const saves = join(folder, 'config/unity3d/Harbour Games/Lantern');
  mkdirSync(saves, { recursive: true });
  writeFileSync(join(saves, 'save.json'), '{"gold": 1}');
  const env = { ...homeEnv(join(folder, 'player')), XDG_CONFIG_HOME: join(folder, 'config') };
  let user = await start({ env });
  await user.button('Find my games').click();
  await expect(user.page.locator('.found-row')).toContainText([/Lantern/]);
  await user.button('Protect 1 game').click();
  await expect(user.page.locator('.game-row')).toContainText([/Lantern/]);
  await user.app.close();

  writeFileSync(join(saves, 'save.json'), '{"gold": 2}');
  user = await start({ env });
  // Without a look at the game, its save becomes a version.
  const [{ id: game }] = (await user.page.evaluate(() => slotkeeper.call('listGames', {}))).value;
  const history = () => user.page.evaluate((id) => slotkeeper.call('history', { game: id, slot: 'save.json' }), game);
  await expect.poll(async () => (await history()).value.length).toBe(2);
  await user.go('Lantern');
  await user.tab('History');
  await expect(user.changes).toHaveText([/gold1→2/]);
});
