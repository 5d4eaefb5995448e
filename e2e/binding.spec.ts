import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setBackupDirectory, snapshotChanged, syncGames } from '../electron/backup/index.ts';
import { put } from '../electron/discovery/testing/computer.ts';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { describeSeparation } from '../shared/backup.ts';
import { formatText } from '../shared/messages/format.ts';
import { expect, test } from './fixtures.ts';

test(
  'a folder is checked before it is used, and a wrong pick is undone',
  { tag: '@extended' },
  async ({ user, folder }) => {
    put(folder, { 'Saves/0.json': { gold: 1 }, 'Saves/1.json': { gold: 2 }, 'Documents/taxes.txt': 'private' });
    await user.link(join(folder, 'Saves'));
    await expect(user.slots).toHaveCount(2);
    const dialog = user.page.getByRole('dialog').last();
    async function openFolders() {
      await user.page.locator('.game-line[data-open]').click({ button: 'right' });
      await user.pick('Change the folder…');
    }

    await openFolders();
    await user.willChoose(join(folder, 'Documents'));
    await user.button('Change…').click();
    await expect(dialog).toContainText('Other programs use');
    await expect(dialog).toContainText(join(folder, 'Documents', 'taxes.txt'));
    await expect(user.button('Use this folder')).toBeDisabled();
    await user.screenshot('wrong-folder');
    await user.expectAccessible();
    await dialog.getByText('Use it anyway').click();
    await user.button('Use this folder').click();
    await expect(user.slots).toContainText(['taxes.txt']);

    await openFolders();
    await expect(dialog).toContainText('Before the last change');
    await user.screenshot('save-folders');
    await user.button('Undo the last change').click();
    await expect(user.slots).toHaveCount(2);

    mkdirSync(join(folder, 'Celeste'));
    renameSync(join(folder, 'Saves'), join(folder, 'Celeste', 'Saves'));
    await user.willChoose(join(folder, 'Celeste'));
    await user.button('Find the folder…').click();
    await expect(dialog).toContainText(join(folder, 'Celeste', 'Saves', '0.json'));
    await user.screenshot('found-folder');
    await user.button('Use this folder').click();
    await expect(user.button('Find the folder…')).toBeHidden();
    await expect(user.slots).toHaveCount(2);

    // An emptied game directory may mean that the game has moved, so its save directory needs a confirmation.
    renameSync(join(folder, 'Celeste', 'Saves'), join(folder, 'Moved'));
    await user.button('Put the saves back there').click();
    await expect(dialog).toContainText('Does the game still use this folder?');
    expect(readdirSync(join(folder, 'Celeste'))).toEqual([]);
    await user.submit();
    await expect(user.toasts).toContainText('The saves are back');
    expect(readdirSync(join(folder, 'Celeste', 'Saves'))).toEqual(['0.json', '1.json']);
  },
);

test('a game is separated from another of its name', { tag: '@extended' }, async ({ start, folder }) => {
  const [backup, here, there] = ['Backup', 'Here', 'There'].map((name) => join(folder, name));
  const [pc, deck] = ['home', 'deck'].map((name) => new Catalog(join(folder, name)));
  const syncCatalog = (catalog) => snapshotChanged(catalog).then(() => syncGames(catalog, { apply: true }));
  for (const [catalog, saves] of [
    [deck, there],
    [pc, here],
  ]) {
    put(saves, { 'slot1.json': { gold: 1 } });
    await catalog.add({ kind: 'linked', name: 'Lantern', folder: saves });
    await setBackupDirectory(catalog, backup);
    await syncCatalog(catalog);
  }
  expect(await pc.list()).toHaveLength(1);

  const user = await start();
  await user.go('Lantern');
  await user.page.locator('.game-line[data-open]').click({ button: 'right' });
  await user.pick('Change the folder…');
  await user.button('Separate from other computers…').click();
  await user.screenshot('separate');
  await user.button('Separate').click();
  await expect(user.toasts).toContainText(formatText(describeSeparation()));

  put(here, { 'slot2.json': { gold: 2 } });
  await syncCatalog(pc);
  await syncCatalog(deck);
  expect(readdirSync(there)).toEqual(['slot1.json']);
  expect(await deck.list()).toMatchObject([{ name: 'Lantern' }, { name: 'Lantern', sources: [{ root: '' }] }]);
});
