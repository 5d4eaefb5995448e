// A player's first day, from finding the games to a backup, with a look at each screen on the way.
import { createCipheriv } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import nbt from 'prismarine-nbt';
import { farm, javaWorld, under } from '../electron/engines/testing/saves.ts';
import { homeEnv, put } from '../electron/discovery/testing/computer.ts';
import { expect, test } from './fixtures.ts';
import { inspector, looks } from './looks.ts';

test.skip(process.platform !== 'linux', 'only Linux takes all of its places from the environment');

function plant(home) {
  const cipher = createCipheriv('aes-128-ecb', 'sixteen letters!', null);
  const lantern = '.config/unity3d/Harbour/Lantern';
  put(home, {
    ...under('.config/StardewValley/Saves', farm('Fern_1')),
    ...under('.minecraft/saves/Harbour', javaWorld('Harbour')),
    [`${lantern}/slot1.sav`]: Buffer.concat([cipher.update('{"gold":1}'.padEnd(500)), cipher.final()]),
    [`${lantern}/slot2.sav`]: '{"gold":2}',
  });
  return {
    farmFile: join(home, '.config/StardewValley/Saves/Fern_1/Fern_1'),
    level: join(home, '.minecraft/saves/Harbour/level.dat'),
    lantern: join(home, lantern),
  };
}

for (const look of looks('zh-light')) {
  test(`a player gives a farmer money and a world creative mode, undoes both, and meets each mishap, in ${look.language} and ${look.theme} @extended`, async ({
    start,
    folder,
  }) => {
    test.setTimeout(600_000);
    const home = join(folder, 'player');
    const { farmFile, level, lantern } = plant(home);
    const originals = [farmFile, level].map((file) => readFileSync(file));
    const user = await start({ language: look.language, env: homeEnv(home) });
    const { page } = user;
    const { t, check, checkDialog } = await inspector(user, look);
    const press = (en, zh) => user.button(t(en, zh)).click();
    const banner = (en, zh) => page.locator('.banner').filter({ hasText: t(en, zh) });
    async function goBack(changeCount) {
      await user.tab(t('History', '历史'));
      await expect(user.changes).toHaveCount(changeCount);
      await user.versions.last().click();
      await press('Restore', '恢复');
      await expect(user.versions).toHaveCount(3);
    }
    await page.keyboard.press('Escape');

    await press('Find my games', '查找我的游戏');
    await check('find', page.locator('.found-row'));
    await press('Protect 3 games', '保护 3 个游戏');
    await check('home', page.locator('.game-row'));

    await page.getByRole('searchbox').fill(t('stardew', '星露谷'));
    await expect(page.locator('.game-row')).toHaveCount(1);
    await page.locator('.game-row').click();
    await page.locator('.field-card[data-field=money]').getByRole('button', { name: /500/ }).click();
    await page.locator('.inline-input > input').fill('99999');
    await page.keyboard.press('Enter');
    await check('farm', page.locator('.save-bar'));
    await user.save();
    expect(readFileSync(farmFile, 'utf8')).toBe(String(originals[0]).replace('>500<', '>99999<'));
    // The field also sets the load menu's copy in SaveGameInfo.
    await goBack(2);

    await user.go('Minecraft');
    await check('world', page.getByRole('treeitem'));
    await press('Game mode', '游戏模式');
    await user.value('playerGameType').click();
    await user.dialog.getByRole('option', { name: t('Creative', '创造模式') }).click();
    await user.screenshot(`${look.language}-${look.theme}-mode`);
    await user.submit();
    await user.save();
    expect(nbt.simplify((await nbt.parse(readFileSync(level))).parsed).Data.Player.playerGameType).toBe(1);
    await goBack(1);
    expect([farmFile, level].map((file) => readFileSync(file))).toEqual(originals);

    await user.go('Stardew Valley');
    truncateSync(farmFile, 60);
    await check('damaged', user.button(t('Restore version 3', '恢复版本 3')));
    await press('Restore version 3', '恢复版本 3');
    await expect.poll(() => readFileSync(farmFile)).toEqual(originals[0]);

    await user.go('Lantern');
    await user.slots.filter({ hasText: 'slot1' }).click();
    await press('Enter a key…', '输入密钥…');
    await checkDialog('key');
    await page.locator('.game-line[data-open]').click({ button: 'right' });
    await user.pick(t('Slots and folders…', '存档与文件夹…'));
    await checkDialog('arrange', page.locator('.group-list').getByRole('option'));
    rmSync(join(lantern, 'slot2.sav'));
    await check('deleted', user.button(t('Bring back', '找回')));
    renameSync(lantern, `${lantern}-moved`);
    await check('missing', banner('folder is missing', '找不到存档文件夹'));

    await user.go(t('Backup', '备份'));
    await check('backup-empty', page.locator('.empty'));
    mkdirSync(join(folder, 'Backup'));
    await user.willChoose(join(folder, 'Backup'));
    await press('Choose a backup folder…', '选择备份文件夹…');
    await check('backup-begin', user.dialog);
    await press('Go on without', '不设密码');
    await check('backup', page.locator('.backup-line[data-tone=good]'));
  });
}
