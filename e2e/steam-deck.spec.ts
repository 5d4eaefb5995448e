import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasRclone, startWebdav } from '../electron/backup/remote/testing/webdav.ts';
import { put } from '../electron/discovery/testing/computer.ts';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { mockSystemctl } from '../electron/runtime/user-service/testing/systemctl.ts';
import { expect, test } from './fixtures.ts';
import { startTouch } from './touch.ts';

test.skip(process.platform !== 'linux' || !hasRclone);

// browser/testing/touch.spec.ts covers the other pages.
test('a cloud backup and the service are set up by touch alone @extended', async ({ start, folder }) => {
  const systemctl = mockSystemctl(folder);
  const webdav = await startWebdav(folder);
  try {
    put(folder, { 'Lantern/slot1.json': { gold: 1 } });
    await new Catalog(join(folder, 'home')).add({ kind: 'linked', name: 'Lantern', folder: join(folder, 'Lantern') });
    const user = await start({ env: { ...systemctl.env, HOME: folder, RCLONE_CONFIG: webdav.configFile } });
    await user.resize(1280, 800);
    const touch = await startTouch(user.page, (name) => user.screenshot(name));
    await expect(user.page.locator('html')).toHaveAttribute('data-touch');
    await setUpBackupAndService(user, touch, webdav, systemctl);
  } finally {
    await webdav.close();
  }
});

const getNavigationButton = ({ page }, name) => page.getByRole('navigation').getByRole('button', { name }).first();

async function setUpBackupAndService(user, { tap, checkPage }, webdav, systemctl) {
  const { page } = user;
  await tap(getNavigationButton(user, 'Backup'));
  await tap(user.button('Use a cloud service…'));
  await checkPage('remote', user.dialog.locator('[type=submit]:enabled'));
  webdav.mode = 'forbidden';
  await tap(user.button('Connect'));
  await expect(user.dialog.getByRole('alert')).toContainText('rclone:cloud:Slotkeeper cannot be reached');
  webdav.mode = 'online';
  await tap(user.button('Connect'));
  await tap(user.button('Go on without'));
  await checkPage('backup', page.getByText('Last backed up'));
  expect(readdirSync(join(webdav.root, 'Slotkeeper'), { recursive: true }).join()).toContain('.slkb');

  await tap(getNavigationButton(user, 'Preferences'));
  const serviceSwitch = user.dialog.getByText('Guard and sync in Game Mode');
  await tap(serviceSwitch);
  await expect.poll(systemctl.takeCalls).toContain('is-active');
  expect(readFileSync(systemctl.unitFile, 'utf8')).toContain('"--cli" "--" "watch"');
  await tap(serviceSwitch);
  await expect.poll(() => existsSync(systemctl.unitFile)).toBe(false);
}
