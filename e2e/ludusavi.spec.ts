import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeBackups, writeConfig } from '../electron/discovery/ludusavi/testing/backups.ts';
import { homeEnv, put } from '../electron/discovery/testing/computer.ts';
import { expect, test } from './fixtures.ts';

test.skip(process.platform !== 'linux', 'only Linux takes all of its places from the environment');

test(
  'first start imports from Ludusavi and restores an uninstalled game, and a file or a pattern is a game',
  { tag: '@extended' },
  async ({ start, folder }) => {
    const home = join(folder, 'player');
    const save = join(home, '.local/share/Lantern/saves/1.json');
    writeConfig(join(home, '.config/ludusavi'), { backup: { path: '~/backups' } });
    writeBackups(join(home, 'backups'), 'Lantern', [
      {
        when: '2025-03-01T10:00:00Z',
        files: { [save]: '{"gold":1}' },
        children: [{ when: '2025-04-01T10:00:00Z', isZipped: true, files: { [save]: '{"gold":2}' } }],
      },
    ]);
    put(home, { 'backups/Broken/mapping.yaml': 'name: [', 'Documents/rogue.sav': 'a', 'Documents/hack.sav': 'b' });
    put(home, { 'Documents/letter.txt': 'private' });
    const user = await start({ env: homeEnv(home) });
    const dialog = user.page.getByRole('dialog');
    await expect(user.page.getByText(/Ludusavi has backups of 2 games/)).toBeVisible();
    await user.screenshot('ludusavi-offer');
    await user.button('Import from Ludusavi').click();
    await expect(dialog).toContainText(/Imported 2 new backups of 1 game.*Broken.mapping\.yaml/);
    await user.screenshot('ludusavi-result');
    await user.button('Close', dialog).click();
    await expect(user.button('Import from Ludusavi')).toBeHidden();
    await user.screenshot('ludusavi-home');

    await user.page.locator('.game-row').filter({ hasText: 'Lantern' }).click();
    await expect(user.page.getByText(/may not be installed/)).toBeVisible();
    await user.screenshot('ludusavi-uninstalled');
    await user.button('Put the saves back there').click();
    await expect(user.page.getByText(/The saves are back/)).toBeVisible();
    expect(readFileSync(save, 'utf8')).toBe('{"gold":2}');

    await user.willChoose(join(home, 'Documents/rogue.sav'));
    await user.command('linkDirectory');
    await user.button('Choose a file…').click();
    await expect(dialog).toContainText('1 slot');
    await dialog.getByLabel('Only these files').fill('*.sav');
    await expect(dialog).toContainText('2 slots');
    await user.screenshot('link-pattern');
    await user.submit();
    await expect(user.slots).toHaveCount(2);
  },
);
