import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGameSections, createUserHive } from '../electron/containers/testing/hives.ts';
import { appManifest, homeEnv, protonUser, put, STEAM } from '../electron/discovery/testing/computer.ts';
import { expect, test } from './fixtures.ts';

test.skip(process.platform !== 'linux', 'only Linux takes all of its search roots from the environment');

const HIVE = `${STEAM}/steamapps/compatdata/7/pfx/user.reg`;

test("a Proton game's key is found, guarded, edited and restored", { tag: '@extended' }, async ({ start, folder }) => {
  const home = join(folder, 'player');
  put(home, {
    '.config/ludusavi/manifest.yaml': {
      Lantern: {
        registry: { 'HKEY_CURRENT_USER/Software/Gull/Lantern': {}, 'HKEY_CURRENT_USER/Software/Wine': {} },
        steam: { id: 7 },
      },
    },
    [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern'),
    [`${protonUser(7)}/AppData/Roaming/.keep`]: '',
    [HIVE]: createUserHive(),
  });
  const readHive = () => readFileSync(join(home, HIVE), 'utf8');
  const user = await start({ env: homeEnv(home) });
  const rows = user.page.locator('.found-row');
  await user.button('Find my games').click();
  await expect(rows).toContainText([/Lantern.*HKEY_CURRENT_USER.Software.Gull.Lantern/]);
  await user.page.getByText('For you to decide').click();
  await expect(rows).toContainText([/registry key that other games.*Software.Wine/]);
  await user.screenshot('registry-wide-key');
  await user.button('Protect 1 game').click();
  await user.page.locator('.game-row').filter({ hasText: 'Lantern' }).click();
  await user.slots.first().click();
  await expect(user.value('speed')).toHaveText('0.1');

  put(home, { [HIVE]: createUserHive(createGameSections(7), 2) });
  await expect(user.value('gold')).toHaveText('7', { timeout: 60_000 });
  await user.set('gold', '500');
  await user.screenshot('registry-values');
  await user.save();
  expect(readHive()).toContain('"gold_h2087635173"=dword:000001f4');

  await user.tab('History');
  await user.versions.last().click();
  await user.screenshot('registry-history');
  await user.button('View this version').click();
  await user.button('Restore').click();
  await expect.poll(readHive, { timeout: 60_000 }).toContain('"gold_h2087635173"=dword:00000078');
  expect(readHive()).toContain('"level"=dword:00000002');
});
