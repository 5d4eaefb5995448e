import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';

test('slots are made, named, ordered, filtered, copied, and deleted with Undo', async ({ user }) => {
  const { page } = user;
  await user.newGame('Slot work');
  await user.button('New slot').click();
  await expect(user.slots).toHaveText([/Slot 0.*just now/]);
  await expect(user.slots.locator('time')).toHaveAttribute('title', /\d:\d\d:\d\d/);
  await user.command('renameSlot');
  await user.answer('Beach');
  await user.command('duplicateSlot');
  await expect(user.slots).toHaveText([/Beach \(copy\)/, /Beach/]);

  await user.tab('Details');
  await page.getByLabel('Name', { exact: true }).fill('Attic');
  await page.getByLabel('Tags').fill('boss，act 2');
  await page.getByLabel('Note').fill('Before the moth');
  await user.willChoose(join(import.meta.dirname, '../build/icon.png'));
  await user.button('Choose an image…').click();
  await expect(user.slots.first()).toContainText(/Attic.*#boss · #act 2/);
  await expect(user.slots.first().locator('img')).toHaveJSProperty('complete', true);
  await user.screenshot('details');

  await page.keyboard.press('ControlOrMeta+n');
  await expect(user.slots).toHaveText([/Slot 2/, /Attic/, /Beach/]);
  await user.button('Order').click();
  await user.pick('Name');
  await expect(user.slots).toHaveText([/Attic/, /Beach/, /Slot 2/]);
  await user.button('Order').click();
  await user.pick('Last saved');
  await page.getByLabel('Filter slots').fill('MOTH');
  await expect(user.slots).toHaveText([/Attic/]);
  await page.getByLabel('Filter slots').fill('');

  await user.slots.first().click();
  await page.keyboard.press('Shift+End');
  await expect(page.getByText('3 slots selected')).toBeVisible();
  await page.keyboard.press('Delete');
  await expect(page.getByText('No slots yet')).toBeVisible();
  await expect(user.toasts).toContainText('Moved 3 slots to the trash');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(user.slots).toHaveCount(3);

  await user.slots.first().click();
  await user.command('deleteSlots');
  await user.go('Trash');
  await user.button('Empty the trash…').click();
  await user.submit();
  await expect(page.getByText('The trash is empty')).toBeVisible();
  await user.command('newSlot');
  await expect(user.slots).toHaveText([/Slot 3/, /Attic/, /Beach/]);
});

test('a game is renamed, removed and brought back, and its own folder is never deleted @extended', async ({
  user,
  game,
}) => {
  await game.slot('Kept', { hero: {} });
  await user.addStore(game.root);
  await user.button('Game actions').click();
  await user.pick('Rename…');
  await user.answer('Renamed game');
  const listed = user.page.getByRole('navigation').getByText('Renamed game');
  async function remove() {
    await user.button('Game actions').click();
    await user.pick('Remove from the list');
    await expect(listed).toBeHidden();
  }
  await remove();
  await user.button('Undo', user.toasts).click();
  await expect(user.slots).toHaveText([/Kept/]);
  await remove();
  await user.go('Removed games');
  await user.button('Delete for good', user.dialog.getByRole('group', { name: 'Renamed game' })).click();
  await user.submit();
  await expect(user.dialog).toContainText('None is left');
  await user.button('Close', user.dialog).click();
  expect(existsSync(join(game.root, 'saveData/0'))).toBe(true);
});

test('an exported slot and an exported game come into another game beside its slots @extended', async ({
  user,
  game,
  folder,
}) => {
  await game.slot('Good', { hero: { gold: 1 } });
  await game.slot('Broken', { hero: { gold: -1 } });
  await user.addStore(game.root);
  const [one, all] = [join(folder, 'one.slotkeeper'), join(folder, 'all.slotkeeper')];
  await user.willChoose(one);
  await user.command('exportSlots');
  await expect(user.toasts).toContainText('Exported one.slotkeeper');
  await user.willChoose(all);
  await user.button('Game actions').click();
  await user.pick('Export the game…');
  await expect(user.toasts).toContainText('Exported all.slotkeeper');

  await user.newGame('A friend');
  await user.import(one, all);
  await expect(user.dialog).toContainText('since its id is taken');
  await user.page.keyboard.press('Escape');
  await expect(user.slots).toHaveCount(3);
  await user.slots.filter({ hasText: 'Broken' }).first().click();
  await expect(user.value('gold')).toHaveText('-1');
});

test('Next pane takes the keyboard round the games, the slots and the editor @extended', async ({ user, game }) => {
  await game.slot('One', { hero: { gold: 1 } });
  await user.addStore(game.root);
  await expect(user.rows.first()).toBeVisible();
  await user.slots.first().click();
  for (const pane of ['[role=tabpanel] :focus', 'nav :focus', '.slot-list [role=listbox]:focus']) {
    await user.command('nextPane');
    await expect(user.page.locator(pane)).toHaveCount(1);
  }
});
