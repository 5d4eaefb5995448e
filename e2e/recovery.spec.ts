import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import lz from 'lz-string';
import { expect, test } from './fixtures.ts';

const banner = (user, text) => user.page.locator('.banner').filter({ hasText: text });
const packMv = (value) =>
  Buffer.from(lz.compress(JSON.stringify(value)), 'utf16le')
    .swap16()
    .toString('base64');

function savesIn(folder, files) {
  const saves = join(folder, 'Lantern');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(saves, path, '..'), { recursive: true });
    writeFileSync(join(saves, path), content);
  }
  return saves;
}

test('a slot that the game deletes comes back with one click, and history follows a moved folder', async ({
  user,
  folder,
}) => {
  const saves = savesIn(folder, { 'save1.json': '{"gold":1}', 'save2.json': '{"gold":2}' });
  await user.link(saves);
  await expect(user.slots).toHaveCount(2);
  rmSync(join(saves, 'save2.json'));
  await expect(banner(user, 'deleted “save2.json”')).toBeVisible();
  await user.screenshot('deleted-notice');
  await user.button('Bring back').click();
  await expect(user.slots).toHaveCount(2);
  expect(readFileSync(join(saves, 'save2.json'), 'utf8')).toBe('{"gold":2}');

  const moved = join(folder, 'Moved');
  renameSync(saves, moved);
  await expect(banner(user, 'The save folder is missing')).toBeVisible();
  await expect(user.slots).toContainText(['Missing', 'Missing']);
  await user.screenshot('missing-folder');
  await user.expectAccessible();
  await user.willChoose(moved);
  await user.button('Find the folder…').click();
  await user.button('Use this folder').click();
  await expect(banner(user, 'The save folder is missing')).toBeHidden();
  await user.slots.filter({ hasText: 'save2.json' }).click();
  await user.tab('History');
  await expect(user.versions).toHaveCount(2);
});

test('a lost index and deleted settings each have a button', { tag: '@extended' }, async ({ user, folder }) => {
  const index = packMv([null, { globalId: 'RPGMV', title: 'Lantern', playtime: '01:02:03', timestamp: 1e12 }]);
  const config = packMv({ bgmVolume: 80 });
  const saves = savesIn(folder, {
    'file1.rpgsave': packMv({ system: {}, party: { _gold: 1 } }),
    'global.rpgsave': index,
    'config.rpgsave': config,
  });
  await user.link(saves);
  await expect(user.row('party')).toBeVisible();
  for (const name of ['global.rpgsave', 'config.rpgsave']) rmSync(join(saves, name));
  await expect(banner(user, 'deleted the settings')).toBeVisible();
  await user.screenshot('lost-index');
  await user.button('Mend the list').click();
  await expect(banner(user, 'lacks 1 slot')).toBeHidden();
  await user.button('Bring back').click();
  await expect(user.page.locator('.banner')).toHaveCount(0);
  expect(['global.rpgsave', 'config.rpgsave'].map((name) => readFileSync(join(saves, name), 'utf8'))).toEqual([
    index,
    config,
  ]);
});

test(
  'a shrunk slot, and earlier versions of a deleted one, can be recovered',
  { tag: '@extended' },
  async ({ user, folder }) => {
    const long = JSON.stringify({ log: 'x'.repeat(5000) });
    const saves = savesIn(folder, { 'save1.json': long, 'Player.log': '' });
    const file = join(saves, 'save1.json');
    await user.link(saves);
    await expect(user.slots).toHaveCount(1);
    writeFileSync(file, '{"log":""}');
    await expect(banner(user, 'much of the content')).toBeVisible();
    await expect(banner(user, 'Version 1 is safe')).toBeVisible();
    await user.screenshot('shrunk');
    await user.button('Restore version 1').click();
    await expect.poll(() => readFileSync(file, 'utf8')).toBe(long);
    await expect(banner(user, 'much of the content')).toBeHidden();

    rmSync(file);
    await expect(banner(user, 'deleted “save1.json”')).toBeVisible();
    await user.go('Trash');
    await user.button('Earlier versions…').click();
    await user.dialog.getByRole('option').nth(1).click();
    await user.screenshot('earlier-versions');
    await user.expectAccessible();
    await user.submit();
    await expect(user.page.getByText('The trash is empty')).toBeVisible();
    expect(readFileSync(file, 'utf8')).toBe('{"log":""}');
  },
);

test(
  'versions from before a regrouping are reached from the slot that has their files',
  { tag: '@extended' },
  async ({ user, folder }) => {
    const saves = savesIn(folder, { 'hero.json': '{"gold":1}', 'map.json': '{"fog":1}' });
    await user.link(saves);
    await expect(user.slots).toHaveCount(2);
    const arrange = async (corrections) => {
      const { value } = await slotkeeper.call('listGames', {});
      await slotkeeper.call('arrangeGame', { game: value.at(-1).id, corrections });
    };
    await user.page.evaluate(arrange, {
      joined: [{ slot: 'hero.json', paths: ['map.json'] }],
      split: [],
      leftOut: [],
      takenIn: [],
    });
    writeFileSync(join(saves, 'map.json'), '{"fog":2}');
    await expect(user.slots).toHaveCount(1);
    await user.tab('History');
    await user.screenshot('regrouped');
    await user.button('Earlier versions…').click();
    await user.dialog.getByRole('option').last().click();
    await user.submit();
    await expect(user.toasts).toContainText('The earlier files were restored');
    expect(readFileSync(join(saves, 'map.json'), 'utf8')).toBe('{"fog":1}');
  },
);

test(
  'a loss outlasts a new game, and each kind leads from the home page to its repair',
  { tag: '@extended' },
  async ({ start, folder }) => {
    const user = await start();
    const createSave = (gold, days) =>
      packMv({ system: {}, party: { _gold: gold, _steps: 0 }, log: Array.from({ length: days }, (_, day) => day) });
    const files = {
      'file1.rpgsave': createSave(120, 400),
      'global.rpgsave': packMv([null, { globalId: 'RPGMV', title: 'Lantern', playtime: '01:02:03', timestamp: 1e12 }]),
      'config.rpgsave': packMv({ bgmVolume: 80 }),
    };
    const saves = savesIn(folder, files);
    const row = user.page.locator('.game-row');
    await user.link(saves);
    await expect(user.row('party')).toBeVisible();
    await user.go('All games');

    savesIn(folder, { 'config.rpgsave': '\0'.repeat(40), 'global.rpgsave': '\0'.repeat(40) });
    await expect(row).toContainText(/Damaged.*Not listed/);
    await expect(row.locator('.badge.danger')).toHaveText(['Damaged', 'Not listed']);
    await user.screenshot('home-issues');
    await user.button('Restore…').click();
    await expect(banner(user, 'This save is damaged')).toBeVisible();
    await user.screenshot('zeroed-settings');
    await user.button('Restore version 1').click();
    await user.button('Mend the list').click();
    await expect(user.page.locator('.banner')).toHaveCount(0);

    const address = await user.page.evaluate(async () => {
      const [{ id: game }] = (await slotkeeper.call('listGames', {})).value;
      const [{ id: slot }] = (await slotkeeper.call('listSlots', { game })).value;
      return { game, slot };
    });
    const getVersionCount = () =>
      user.page.evaluate(async (args) => (await slotkeeper.call('history', args)).value.length, address);
    const versionCount = await getVersionCount();
    await user.go('All games');
    savesIn(folder, { 'file1.rpgsave': files['file1.rpgsave'].slice(0, 400) });
    await expect(row).toContainText('Damaged');
    // The home page's own check can report the damage before the guard has made it a version.
    await expect.poll(getVersionCount).toBe(versionCount + 1);
    savesIn(folder, { 'file1.rpgsave': createSave(0, 1) });
    await expect(banner(user, 'the game has since saved over it')).toBeVisible();
    await user.button('Restore…').click();
    await user.expectAccessible();
    await user.screenshot('superseded-loss');
    await user.page.getByRole('button', { name: /^Restore version/ }).click();
    await expect(user.page.locator('.home-line .badge')).toBeHidden();
    for (const [name, content] of Object.entries(files)) expect(readFileSync(join(saves, name), 'utf8')).toBe(content);

    await user.search('_gold');
    await user.set('_gold', '9999');
    await user.save();
    await user.search('_steps');
    await user.set('_steps', '5');
    savesIn(folder, { 'file1.rpgsave': createSave(120, 401) });
    await expect(banner(user, /saved over your edit.*9999/)).toBeVisible();
    await expect(user.page.locator('.home-line .badge')).toBeVisible();
    await user.button('Dismiss').click();
    await expect(user.page.locator('.home-line .badge')).toBeHidden();
    await user.save();
  },
);
