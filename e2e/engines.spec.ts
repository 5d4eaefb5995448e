import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { javaWorld, picture, under } from '../electron/engines/testing/saves.ts';
import { expect, test } from './fixtures.ts';

function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

test('a world opens on its main file, shows its folders and its picture, and is copied as a world', async ({
  user,
  folder,
}) => {
  writeFiles(folder, { ...under('saves/Temp', javaWorld('Harbour')), 'options.txt': 'fov:1', 'logs/latest.log': '' });
  await user.preview(folder);
  await expect(user.dialog).toContainText(/Minecraft worlds.*1 slot/);
  await user.confirmLink(folder);
  await expect(user.slots.locator('img')).toHaveJSProperty('naturalWidth', 64);

  const file = (name) => user.page.getByRole('treeitem', { name });
  await expect(user.page.getByRole('treeitem', { selected: true })).toHaveText('level.dat');
  await user.screenshot('world');
  await file('icon.png').click();
  await expect(user.page.getByRole('figure')).toContainText('64 × 64');
  await user.screenshot('world-picture');
  await expect(file('player.json')).toBeHidden();
  await file('stats').click();
  await user.page.keyboard.press('ArrowDown');
  await user.set('jumps', '13');
  await expect(file('stats').getByLabel('Unsaved')).toBeVisible();
  await user.expectAccessible();
  await user.save();
  expect(readFileSync(join(folder, 'saves/Temp/stats/player.json'), 'utf8')).toBe('{"jumps": 13}');

  await user.command('duplicateSlot');
  await expect(user.slots.first()).toContainText('Temp (1)');
  expect(existsSync(join(folder, 'saves/Temp (1)/region/r.0.0.mca'))).toBe(true);
});

test('slots are corrected in the preview and later, and keep their history @extended', async ({ user, folder }) => {
  const saves = { 'hero1.json': '{"hp": 1}', 'map1.bin': 'a', 'hero2.json': '{"hp": 2}', 'map2.bin': 'b' };
  writeFiles(join(folder, 'Lantern'), {
    ...saves,
    'hero1.png': picture(),
    'quest.log': '12:00:00 Accepted',
    'notes.txt': 'x',
  });
  writeFiles(join(folder, 'Cloud'), { 'far.json': '{"hp": 3}' });
  const groups = user.page.locator('.group-list').getByRole('option');
  const group = (name) => groups.filter({ hasText: name });
  const act = (name) => user.button(name, user.dialog.locator('.groups > .buttons')).click();

  await user.preview(join(folder, 'Lantern'));
  await user.button('Slots and folders…').click();
  await group('hero1').click();
  await group('map1').click({ modifiers: ['ControlOrMeta'] });
  await act('Join');
  await expect(group('map')).toHaveCount(0);
  await user.screenshot('arrange');
  await group('notes').click();
  await act('Leave out');
  await expect(group('notes')).toHaveCount(0);
  await group('Left out').click();
  await user.button('Take in', user.dialog.getByRole('listitem').filter({ hasText: 'quest.log' })).click();
  await expect(group('quest.log')).toHaveCount(1);
  await user.expectAccessible();
  await user.submit();
  await expect(user.dialog).toContainText('3 slots');
  await user.confirmLink(folder);
  await expect(user.slots).toHaveCount(3);

  await user.slots.filter({ hasText: 'hero2' }).click();
  await user.set('hp', '20');
  await user.save();
  await user.page.locator('.game-line[data-open]').click({ button: 'right' });
  await user.pick('Slots and folders…');
  await group('hero2').click();
  await act('Split');
  await expect(group('map')).toHaveCount(2);
  await user.willChoose(join(folder, 'Cloud'));
  await user.button('Add a folder…').click();
  await expect(group('far.json')).toHaveCount(1);
  await user.screenshot('arrange-later');
  await user.submit();
  await expect(user.slots).toHaveCount(6);
  await user.slots.filter({ hasText: 'hero2' }).click();
  await user.tab('History');
  await user.versions.last().click();
  await user.button('Restore').click();
  await expect(user.toasts).toContainText('was restored');
  expect(readFileSync(join(folder, 'Lantern/hero2.json'), 'utf8')).toBe('{"hp": 2}');
});

test('the map shows the clicked block, keeps its height, and opens the player @extended', async ({ user, folder }) => {
  const at = (x, y, z) => `(${x}.0, ${y}.0, ${z}.0)%(0.0, 0.0, 0.0, 1.0)`;
  const span = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];
  const ground = span.flatMap((x) => span.map((z) => `Grass%${at(x, 0, z)}`));
  writeFiles(folder, { 'test0.txt': [at(0, 1, 0), ...ground, `Lamp%${at(3, 1, 3)}`].join('\n') });
  await user.link(folder);
  const [map, height] = [user.page.getByRole('application'), user.page.getByLabel('Height')];
  const selected = user.page.getByRole('row', { selected: true });

  await user.tab('Map');
  await height.press('Home');
  await expect(height).toHaveAttribute('aria-valuetext', '0');
  await map.press('ArrowRight');
  await map.press('Enter');
  await expect(selected).toContainText(/^71/);
  await expect(user.row('rotation')).toBeInViewport({ ratio: 1 });
  await user.tab('Map');
  await expect(height).toHaveAttribute('aria-valuetext', '0');
  await map.click();
  await expect(selected).toContainText(/^player/);
});
