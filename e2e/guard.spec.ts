import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { appManifest, homeEnv, protonUser, put, STEAM } from '../electron/discovery/testing/computer.ts';
import { isInstalled } from '../scripts/run.ts';
import { expect, test } from './fixtures.ts';
import { User } from './user.ts';

const TITLES =
  `Lantern Keeper, Harbour Lights, Ashfall, The Salt Road, Moth & Flame, Iron Orchard, Deep Signal, Paper Kingdoms,
  Night Ferry, 山海旅人, Winter Caravan, Tin Soldiers II`.split(/,\s+/);

const save = (gold) => JSON.stringify({ gold, log: Array.from({ length: 300 }, (_, day) => `day ${day}`) });

function picture(seed) {
  const data = Uint8Array.from(
    { length: 92 * 43 * 3 },
    (_, at) => 40 + ((seed * 53 * ((at % 3) + 1) + at / 120) % 150),
  );
  return encode({ width: 92, height: 43, channels: 3, data });
}

/** A made-up home folder with games, every second one under Proton, and a list that knows them. */
function plant(folder) {
  const home = join(folder, 'player');
  const manifest = { 'Too Wide': { files: { '<base>': {} } }, 'Not Played': { files: { '<xdgData>/Later': {} } } };
  put(home, { [`${STEAM}/steamapps/common/Too Wide/data.pak`]: 'program' });
  for (const [id, title] of TITLES.entries()) {
    const [place, root] =
      id % 2 ? ['<winAppData>', `${protonUser(id)}/AppData/Roaming`] : ['<xdgData>', '.local/share'];
    manifest[title] = { files: { [`${place}/${title}/saves`]: {} }, steam: { id } };
    for (let slot = 1; slot <= 2 + (id % 3); slot++)
      put(home, { [`${root}/${title}/saves/slot${slot}.json`]: save(100) });
    put(home, { [`${STEAM}/steamapps/appmanifest_${id}.acf`]: appManifest(id, title) });
    if (id % 4 < 3) put(home, { [`${STEAM}/appcache/librarycache/${id}/header.jpg`]: picture(id + 1) });
  }
  return { home, manifest, file: join(home, '.local/share/Lantern Keeper/saves/slot1.json') };
}

/** No test can click in the system's notifications or tray, so these are caught on their way there. */
async function watchDesktop({ app }) {
  await app.evaluate(({ Notification, Tray }) => {
    globalThis.notified = [];
    Notification.prototype.show = function () {
      notified.push(this);
    };
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      setContextMenu.call(this, (globalThis.trayMenu = menu));
    };
  });
  const notices = () => app.evaluate(() => notified.map(({ title, body }) => `${title}: ${body}`).join('\n'));
  return {
    notices,
    hears: (text) => expect.poll(notices).toContain(text),
    tray: (id) => app.evaluate((_, item) => void trayMenu.getMenuItemById(item).click(), id),
    trayNotice: () => app.evaluate(() => trayMenu.getMenuItemById('notice-0')?.label ?? ''),
    trayState: () => app.evaluate(() => trayMenu.getMenuItemById('state').label),
  };
}

async function closeWindow({ app, page }) {
  const closed = page.waitForEvent('close');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await closed;
}

async function reopen({ app, home, errors }, open) {
  const [page] = await Promise.all([app.waitForEvent('window'), open()]);
  return Object.assign(new User(app, page, home), { errors });
}

const overviewOf = (user, name) =>
  JSON.parse(readFileSync(join(user.home, 'games', user.ids[name], 'health.json'), 'utf8')).statistics;

test.skip(process.platform !== 'linux', 'only Linux takes all of its places from the environment');

test('one click protects the games, and with the window closed a ruined save is caught and its good version offered', async ({
  start,
  folder,
}) => {
  const { home, manifest, file } = plant(folder);
  let requests = 0;
  const server = createServer((_, response) => response.end(JSON.stringify(manifest))).on('request', () => requests++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  let user = await start({ env: homeEnv(home, `http://127.0.0.1:${server.address().port}/manifest.yaml`) });
  const desktop = await watchDesktop(user);
  await user.screenshot('welcome');
  await user.button('Find my games').click();
  await expect(user.page.getByText('No game was found')).toBeVisible();
  await user.screenshot('find-offer');
  expect(requests).toBe(0);
  await user.button('Download the list').click();
  await expect(user.page.locator('.found-row').first()).toContainText('KB');
  await user.screenshot('find');
  await user.button('Protect 12 games').click();
  await expect(user.page.getByRole('heading', { name: 'Guarding 12 games' })).toBeVisible();
  await expect(user.page.locator('.game-row img').first()).toBeVisible();
  await expect(user.page.locator('.game-line')).toHaveCount(0);
  await user.screenshot('home');
  const { value: games } = await user.page.evaluate(() => slotkeeper.call('listGames', {}));
  user.ids = Object.fromEntries(games.map(({ name, id }) => [name, id]));

  await closeWindow(user);
  await desktop.hears('Guarding 12 games: Slotkeeper keeps running');
  await expect
    .poll(() => user.app.evaluate(({ app }) => app.getAppMetrics().map(({ type }) => type)))
    .not.toContain('Tab');
  writeFileSync(file, save(950));
  await expect(() => expect(overviewOf(user, 'Lantern Keeper').versions).toBe(3)).toPass();
  writeFileSync(file, save(951).slice(0, 2000));
  await desktop.hears('Lantern Keeper: “slot1.json” is damaged. The earlier version is safe');

  user = await reopen(user, () => user.app.evaluate(() => void notified.at(-1).emit('click')));
  await expect(user.button('Restore version 2')).toBeVisible();
  await user.screenshot('recover');
  await user.go('All games');
  await expect(user.page.locator('.game-row').first()).toContainText(/Lantern Keeper.*Damaged/);
  await user.screenshot('home-damaged');
  await expect.poll(desktop.trayNotice).toContain('Lantern Keeper: Damage was found in “slot1.json”');
  await user.button('Restore…').click();
  await user.button('Restore version 2').click();
  await expect.poll(() => readFileSync(file, 'utf8')).toBe(save(950));
  await expect(user.page.locator('.home-line .badge')).toBeHidden();
  await expect.poll(desktop.trayNotice).toBe('');
  await closeWindow(user);
  expect((await desktop.notices()).match(/keeps running/g)).toHaveLength(1);
  expect(requests).toBe(1);
});

test('in Chinese, the home page searches, sorts and stars, and the tray, hotkeys, login and new games work @extended', async ({
  start,
  folder,
}) => {
  const { home, manifest, file } = plant(folder);
  put(home, { '.config/ludusavi/manifest.yaml': manifest });
  let user = await start({ env: homeEnv(home), language: 'zh' });
  const { page } = user;
  const desktop = await watchDesktop(user);
  await user.expectAccessible();
  await user.button('查找我的游戏').click();
  await page.getByRole('radio', { name: /由你决定/ }).click();
  await expect(page.locator('.found-row')).toHaveText([/Too Wide.*已安装的游戏本体/]);
  await user.expectAccessible();
  await user.button('查找位置…').click();
  await expect(user.dialog).toContainText('Ludusavi 的副本');
  await user.screenshot('places-zh');
  await user.button('关闭', user.dialog).click();
  await user.button('保护 12 个游戏').click();

  await user.button('登录时启动').click();
  const autostart = join(home, '.config/autostart/slotkeeper.desktop');
  await expect.poll(() => existsSync(autostart) && readFileSync(autostart, 'utf8')).toContain('"--background"');
  const rows = page.locator('.game-row');
  await user.button('名称').click();
  await expect(rows.filter({ hasText: /^[A-Z]/ }).first()).toContainText('Ashfall');
  await page.getByRole('searchbox').fill('keeper lan');
  await expect(rows).toHaveText([/Lantern Keeper/]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Space');
  await expect(page.locator('.game-line').first()).toHaveText('Lantern Keeper');
  await page.getByRole('searchbox').fill('');
  await user.expectAccessible();
  await page.evaluate(() => slotkeeper.call('setPreferences', { theme: 'dark' }));
  await user.resize(900, 560);
  await user.screenshot('home-zh-small');

  await desktop.tray('pause');
  await expect(rows.first()).toContainText('未受守护');
  expect(await desktop.trayState()).toBe('守护已暂停');
  writeFileSync(file, save(200));
  await user.button('继续').click();
  await expect(rows.filter({ hasText: 'Lantern Keeper' }).getByRole('gridcell').nth(3)).toHaveText('3');

  await user.command('preferences');
  // The other tests' apps share this display, and one of them may hold the usual keys.
  await user.dialog.getByLabel('回到检查点', { exact: true }).press('Control+Alt+J');
  for (const [keys, reason] of [
    ['Control+C', '其他程序需要使用 Ctrl+C'],
    ['Control+Alt+J', '另一个热键已在使用'],
  ]) {
    await user.dialog.getByLabel('创建检查点').press(keys);
    await expect(user.dialog).toContainText(reason);
    await expect(user.dialog.getByLabel('创建检查点')).toHaveValue('Alt+Shift+F5');
  }
  await user.dialog.getByLabel('创建检查点').press('Control+Alt+K');
  await expect(user.dialog.getByLabel('创建检查点')).toHaveValue('Ctrl+Alt+K');
  await user.screenshot('preferences-zh');
  await user.button('关闭', user.dialog).click();
  await closeWindow(user);
  await desktop.hears('仍在运行');
  const press = (keys, id) => (isInstalled('xdotool') ? execFileSync('xdotool', ['key', keys]) : desktop.tray(id));
  await press('ctrl+alt+k', 'checkpoint');
  await desktop.hears('已为 Lantern Keeper 创建检查点');
  await user.app.evaluate(() => void notified.at(-1).emit('failed', {}, 'The app is not signed'));
  expect(await user.app.evaluate(() => trayMenu.getMenuItemById('notice-0').label)).toContain('创建检查点');
  rmSync(file);
  await desktop.hears('已被删除');
  await press('ctrl+alt+j', 'goBack');
  await desktop.hears('已回到检查点');
  expect(readFileSync(file, 'utf8')).toBe(save(200));

  put(home, { '.local/share/Later/1.json': save(1) });
  user = await reopen(user, () => desktop.tray('open'));
  await desktop.hears('发现了新游戏: Not Played');
  await user.go('所有游戏');
  await user.button('保护…').click();
  await user.button('保护 1 个游戏').click();
  await expect.poll(desktop.trayState).toBe('正在守护 13 个游戏');
});
