import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { under } from '../../../engines/testing/saves.ts';
import { discoverGames, previewDirectory } from '../index.ts';
import { easySave, encrypted, readFiles, createDirectoryWith, LONG_AGO, mvFiles } from '../testing/games.ts';
import { copyUnitySlots, writeFiles } from '../testing/games.ts';
import { matchText } from '../../../../testing/texts.ts';

test("finds the saves in an RPG Maker game's own folder, and writes nothing", async () => {
  const outer = createDirectoryWith({ ...under('Lantern/www/save', mvFiles()), 'Lantern/Game.exe': '' });
  const before = readFiles(outer, { times: true });
  expect(await previewDirectory(join(outer, 'Lantern'), {})).toMatchObject({
    folder: join(outer, 'Lantern/www/save'),
    name: 'Lantern',
    layout: 'rpg-maker',
    slots: [{ id: 'file2.rpgsave', formats: [matchText('LZString › RPG Maker MV')] }, { id: 'file1.rpgsave' }],
    hasSettings: true,
    files: 4,
    tooLarge: false,
    steamCloud: false,
  });
  expect(readFiles(outer, { times: true })).toEqual(before);
});

test("goes up from Unity's saveData to the folder that also has the settings", async () => {
  const folder = copyUnitySlots();
  expect(await previewDirectory(join(folder, 'saveData'), {})).toMatchObject({ folder, layout: 'unity-slots' });
});

test('logs, caches and temporary files are no slots, but a log inside a slot is part of it', async () => {
  const names = ['Player.log', 'Unity/x/y', 'shader_cache/z', 'save.es3.tmp', 'steam_autocloud.vdf', 'one/quest.log'];
  const preview = await previewDirectory(createDirectoryWith(Object.fromEntries(names.map((name) => [name, 'x']))), {});
  expect(preview).toMatchObject({ slots: [{ id: 'one', size: 1 }], steamCloud: true });
  expect(preview.ignored.map(({ reason }) => reason)).toEqual(['log', 'cache', 'temporary', 'cache', 'system']);
});

test('says which password or shift is wanted', async () => {
  const locked = createDirectoryWith({ 'save.es3': encrypted(easySave({ gold: 1, hp: 2, mp: 3 }), 'right') });
  const states = [undefined, 'wrong', 'right'].map(
    async (password) => (await previewDirectory(locked, { password })).password,
  );
  expect(await Promise.all(states)).toEqual(['required', 'wrong', undefined]);

  const folder = createDirectoryWith({ 'record.sav': gzipSync('ltqi%25678%3F\n') });
  expect((await previewDirectory(folder, {})).needs).toEqual({ parameter: 'shift', file: join(folder, 'record.sav') });
  expect((await previewDirectory(folder, { shift: 5 })).needs).toBeUndefined();
});

test.skipIf(process.platform === 'win32')('questions a folder that is far too large', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const folder = createDirectoryWith(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) truncateSync(join(folder, name), 450 * 2 ** 20);
  expect(await previewDirectory(folder, {})).toMatchObject({ tooLarge: true, slots: [] });
});

test('refuses a missing path, and previews a file without its siblings', async () => {
  const directory = createDirectoryWith({ a: '', b: '' });
  await expect(previewDirectory(join(directory, 'missing'), {})).rejects.toMatchObject({ code: 'no-folder' });
  expect(await previewDirectory(join(directory, 'a'), {})).toMatchObject({ folder: directory, files: 1 });
});

test.each([
  ['linux', '.config/unity3d', '.local/share/godot/app_userdata'],
  [
    'linux',
    '.steam/steam/steamapps/compatdata/7/pfx/drive_c/users/steamuser/AppData/LocalLow',
    '.local/share/godot/app_userdata',
  ],
  ['win32', 'AppData/LocalLow', 'AppData/Roaming/Godot/app_userdata'],
  ['darwin', 'Library/Application Support', 'Library/Application Support/Godot/app_userdata'],
])(
  'on %s, offers the games with saves under %s, and finds them from their own folders',
  async (platform, unity, godot) => {
    const home = createDirectoryWith({
      ...under(unity, { 'Acme/Ducks/save.json': '{}', 'Acme/Ducks/Unity/a': '', 'Acme/Idle/Player.log': '' }),
      ...under('Games', { 'Ducks/Ducks.exe': '', 'Ducks/Ducks_Data/app.info': 'Acme\nDucks', 'M/moon_base.pck': '' }),
    });
    writeFiles(home, { [`${godot}/Moon Base/savegame.save`]: '{}' }, LONG_AGO + 1000);
    const computer = { platform, home, env: {} };
    const games = await discoverGames(computer);
    expect(games).toMatchObject([
      { name: 'Moon Base', engine: 'Godot' },
      { name: 'Ducks', company: 'Acme', engine: 'Unity', proton: unity.includes('pfx') },
    ]);
    expect((await previewDirectory(join(home, 'Games/M'), {}, computer)).folder).toBe(games[0].folder);
    expect((await previewDirectory(join(home, 'Games/Ducks'), {}, computer)).folder).toBe(games[1].folder);
  },
);
