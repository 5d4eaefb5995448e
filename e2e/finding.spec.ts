import { join } from 'node:path';
import { homeEnv, protonUser, put, STEAM } from '../electron/discovery/testing/computer.ts';
import { encodeShortcuts } from '../electron/discovery/testing/launcher-files.ts';
import { expect, test } from './fixtures.ts';

test.skip(process.platform !== 'linux', 'only Linux takes all of its places from the environment');

const SHORTCUT_ID = 3_000_000_001;

test(
  "a shortcut's LevelDB is one slot, and unlisted saves in its prefix are offered",
  { tag: '@extended' },
  async ({ start, folder }) => {
    const home = join(folder, 'player');
    put(home, {
      '.config/ludusavi/manifest.yaml': { Lantern: { files: { '<base>/Local Storage/leveldb/**/*.log': {} } } },
      '.config/faugus-launcher/games.json': '[{"title":',
      [`${STEAM}/userdata/11/config/shortcuts.vdf`]: encodeShortcuts({
        appid: SHORTCUT_ID,
        AppName: 'Lantern',
        StartDir: `"${join(home, 'install')}"`,
      }),
      'install/Local Storage/leveldb/CURRENT': 'MANIFEST-000001\n',
      'install/Local Storage/leveldb/MANIFEST-000001': 'tables',
      'install/Local Storage/leveldb/000003.log': 'gold=1',
      [`${protonUser(SHORTCUT_ID)}/Saved Games/Lamp/profile.json`]: { chapter: 3 },
    });
    const user = await start({ env: homeEnv(home) });
    const rows = user.page.locator('.found-row');
    await user.button('Find my games').click();
    await expect(rows).toContainText([/Lantern.*Steam/]);
    await user.page.getByText('Some places could not be read.').click();
    await expect(user.page.getByText(/faugus-launcher.games\.json/)).toBeVisible();

    await user.page.getByText('For you to decide').click();
    await expect(rows).toContainText([/Lantern.*does not name this folder.*Saved Games.Lamp/]);
    await rows.click();
    await user.screenshot('find-unlisted');
    await user.button('Protect 1 game').click();
    await user.page.locator('.game-row').filter({ hasText: 'Lantern' }).click();
    await expect(user.slots).toHaveCount(2);
    await user.slots.filter({ hasText: 'LevelDB' }).click();
    await expect(user.page.getByText('000003.log').first()).toBeVisible();
    await user.screenshot('leveldb');
  },
);
