// The screens of a store, a story and a table. `player.spec.ts` goes through a player's.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toPseudoPattern } from '../scripts/messages/pseudo.ts';
import { formatPattern } from '../shared/messages/icu.ts';
import { expect, test } from './fixtures.ts';
import { findOverflow, findUnextractedText, inspector, looks } from './looks.ts';

for (const { language, theme } of looks('zh-dark')) {
  test(`a developer's screens are accessible and fit, in ${language} and ${theme} @extended`, async ({
    start,
    folder,
  }) => {
    const user = await start({ language });
    const { page } = user;
    const { t, check, checkDialog } = await inspector(user, { language, theme });
    const menus = await user.app.evaluate(({ Menu }) => Menu.getApplicationMenu().items.map(({ label }) => label));
    expect(menus).toContain(t('&File', '文件(&F)'));
    await checkDialog('preferences');
    await check('first-start', page.locator('.welcome'));
    await user.button(t('Try the demo game', '试用示例游戏')).click();
    await check('values', user.rows);

    await user.rows.locator('.value-number').first().click();
    await page.keyboard.type('x');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alert')).toBeVisible();
    await user.screenshot(`${language}-${theme}-invalid`);
    await page.locator('.inline-input > input').fill('4321');
    await page.keyboard.press('Enter');
    await user.rows.nth(1).click({ button: 'right' });
    await checkDialog('menu', page.getByRole('menu'));
    await user.search('4321');
    await check('search', page.locator('.save-bar'));
    await user.save();

    await user.tab(t('History', '历史'));
    await check('history', user.changes);
    if (process.env.SLOTKEEPER_SCREENSHOTS) {
      await user.resize(1920, 1080);
      await user.screenshot(`${language}-${theme}-history-full`);
      await user.resize(1000, 640);
    }
    await user.tab(t('State', '状态'));
    await check('state', page.getByRole('tabpanel').locator('.row'));
    await user.tab(t('Details', '详情'));
    await check('details', page.locator('.facts'));
    await user.slots.nth(1).click({ modifiers: ['ControlOrMeta'] });
    await check('compare', user.changes);
    await user.command('deleteSlots');
    await user.go(t('Trash', '回收站'));
    await check('trash', page.getByRole('option'));
    await user.go(t('Story', '剧情'));
    await check('story', page.locator('main .row'));
    await user.go(t('Tables', '配置表'));
    await check('tables', page.getByRole('gridcell'));
    await user.go(t('Storage', '存储'));
    await check('storage', page.locator('.disk-bar'));
    await user.command('shortcuts');
    await checkDialog('shortcuts');

    mkdirSync(join(folder, 'worlds'));
    writeFileSync(
      join(folder, 'worlds/test0.txt'),
      '(0.0, 1.0, 0.0)%(0.0, 0.0, 0.0, 1.0)\nLamp%(1.0, 0.0, 0.0)%(0.0, 0.0, 0.0, 1.0)%True',
    );
    await user.command('linkDirectory');
    await checkDialog('link');
    await user.preview(join(folder, 'worlds'));
    await check('link-preview', user.dialog);
    await user.confirmLink(folder);
    await user.tab(t('Map', '地图'));
    await check('map', page.getByRole('application'));
  });
}

test('the language changes at once, menus too @extended', async ({ user }) => {
  const fileMenu = () => user.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('newSlot').label);
  await user.command('preferences');
  for (const [language, ...expected] of [
    ['简体中文', '偏好设置', '游戏', '新建存档'],
    ['日本語', '環境設定', 'ゲーム', '新規スロット'],
    ['Русский', 'Настройки', 'Игры', 'Новый слот'],
    ['Español', 'Preferencias', 'Juegos', 'Nueva ranura'],
  ]) {
    await user.dialog.getByLabel('Language').selectOption(language);
    await expect(user.dialog.getByRole('heading', { level: 2 })).toHaveText(expected[0]);
    await expect(user.page.locator('nav h2')).toHaveText(expected[1]);
    expect(await fileMenu()).toBe(expected[2]);
    expect.soft(await findOverflow(user.page), language).toEqual([]);
  }
  await user.dialog.getByLabel('Language').selectOption('English');
  await user.button('Close', user.dialog).click();
  expect(await fileMenu()).toBe('New slot');
});

test('the pseudo-locale marks every message, and no panel overflows @extended', async ({ start }) => {
  const user = await start({ language: 'en-XA' });
  const { page } = user;
  await user.resize(1000, 640);
  async function expectWholeMessages(name) {
    await user.screenshot(`pseudo-${name}`);
    // Intl formats times, in the pseudo-locale as in English.
    expect.soft(await findUnextractedText(page, '.data, time'), name).toEqual([]);
    expect.soft(await findOverflow(page), name).toEqual([]);
  }
  await expect(page.getByRole('heading', { name: /^⟦.*⟧$/ }).first()).toBeVisible();
  await expectWholeMessages('welcome');
  await page.getByRole('button', { name: formatPattern(toPseudoPattern('Try the demo game'), {}, 'en') }).click();
  await expect(page.getByRole('tab').first()).toBeVisible();
  await expectWholeMessages('slots');
  await user.command('preferences');
  await expect(user.dialog).toBeVisible();
  await expectWholeMessages('preferences');
});
