import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { SETTINGS } from '../../shared/model.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { discoverGames, previewDirectory } from '../games/linked-game/index.ts';
import {
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  findSlot,
  writeFiles,
} from '../games/linked-game/testing/games.ts';
import {
  bedrockWorld,
  farm,
  godotPack,
  javaWorld,
  picture,
  renpySave,
  under,
  undertaleFiles,
} from './testing/saves.ts';

const objectsOf = async (game, id) => [...(await game.read(id)).objects.keys()].sort();

describe('Minecraft', () => {
  test('a world is one slot at any depth and under any name, and its copy is a world', async () => {
    const worlds = { ...under('Temp', javaWorld('Home')), ...under('old/a1b2=', bedrockWorld('Isle')) };
    const { game, folder } = await link(createDirectoryWith(worlds));
    expect(await listSlotIds(game)).toEqual(['Temp', 'old/a1b2=']);
    expect(await findSlot(game, 'Temp')).toMatchObject({ mainFile: 'level.dat', hasThumbnail: true });
    expect(await objectsOf(game, 'old/a1b2=')).toEqual(['db/000003.log', 'level.dat', 'levelname.txt']);
    expect(await game.duplicate('Temp', {})).toBe('Temp (1)');
    expect(readFiles(join(folder, 'Temp (1)'))).toEqual(readFiles(join(folder, 'Temp')));
  });

  test('a world that is linked by itself is one slot, which comes back from the trash', async () => {
    const { game, folder } = await link(createDirectoryWith(javaWorld('Home')));
    const original = readFiles(folder);
    expect(await listSlotIds(game)).toEqual(['level.dat']);
    await expect(game.duplicate('level.dat', {})).rejects.toThrow(/Link the folder above/);
    await game.undelete(await game.deleteSlot('level.dat'));
    expect(readFiles(folder)).toEqual(original);
  });

  test("another game's level.dat does not swallow the slots beside it", async () => {
    const { game } = await link(createDirectoryWith({ 'level.dat': '1', 'save1.dat': '2' }));
    expect(await listSlotIds(game)).toEqual(['level.dat', 'save1.dat']);
  });
});

test('a copy of a Stardew Valley farm renames its files, and keeps the number that the game saves it by', async () => {
  const { game } = await link(
    createDirectoryWith({ ...under('Saves', farm('Fern_123')), startup_preferences: '<a/>' }),
  );
  expect(await game.duplicate('Saves/Fern_123', {})).toBe('Saves/Fern2_123');
  expect(await objectsOf(game, 'Saves/Fern2_123')).toEqual(['Fern2_123', 'Fern2_123_old', 'SaveGameInfo']);
  expect((await findSlot(game, 'Saves/Fern2_123')).mainFile).toBe('Fern2_123');
  expect(await game.duplicate('Saves/Fern2_123', {})).toBe('Saves/Fern3_123');
  expect(await objectsOf(game, SETTINGS)).toEqual(['startup_preferences']);
});

describe("Ren'Py", () => {
  const saves = () => ({ '1-1-LT1.save': renpySave('Chapter 2'), 'auto-1-LT1.save': renpySave(), persistent: 'seen' });

  test('slots have their name, play time and picture, and a copy takes a free place on a page', async () => {
    const others = { '_reload-2-LT1.save': renpySave(), 'navigation.json': '{}', '1-6-LT1.save': renpySave() };
    const { game } = await link(createDirectoryWith({ ...saves(), ...others }));
    expect(await listSlotIds(game)).toEqual(['1-1-LT1.save', '1-6-LT1.save', 'auto-1-LT1.save']);
    expect(await findSlot(game, '1-1-LT1.save')).toMatchObject({ name: '1-1 · Chapter 2', playTime: 75 });
    expect(Buffer.from(await game.thumbnail('1-1-LT1.save'))).toEqual(picture());
    expect(await objectsOf(game, SETTINGS)).toEqual(['persistent']);
    expect(await game.duplicate('1-1-LT1.save', {})).toBe('1-2-LT1.save');
    expect(await game.duplicate('auto-1-LT1.save', {})).toBe('1-3-LT1.save');
    expect((await findSlot(game, '1-2-LT1.save')).name).toBe('1-2 · Chapter 2');
  });

  test('a restore reaches every folder in which the game would find a newer save', async () => {
    const first = saves();
    const places = ['Kana/game/saves', '.renpy/kana-17', '.renpy/kana-17/sync'];
    const everywhere = (files) => Object.assign({}, ...places.map((place) => under(place, files)));
    const home = createDirectoryWith({ ...everywhere(first), '.renpy/other/persistent': 'else' });
    const original = readFiles(home);
    const { sources } = await previewDirectory(join(home, 'Kana'), {}, { platform: 'linux', home, env: {} });
    const { game } = await link(sources);
    expect(await listSlotIds(game)).toEqual(['1-1-LT1.save', 'auto-1-LT1.save']);
    writeFiles(home, everywhere({ '1-1-LT1.save': renpySave('Chapter 3') }), Date.now() - 5000);
    await game.restore('1-1-LT1.save', 1);
    expect(readFiles(home)).toEqual(original);
    await game.duplicate('1-1-LT1.save', {});
    expect(Object.keys(readFiles(home)).filter((path) => path.endsWith('/1-2-LT1.save'))).toHaveLength(3);
  });

  test.each([
    ['.renpy/kana-17', 'game/saves'],
    ['Kana/game/saves', '.renpy'],
  ])('from %s alone, a restored save is newer than the copy in %s, which is mentioned', async (place, other) => {
    const [first, played] = [saves(), Date.now() - 5000];
    const folder = join(createDirectoryWith(under(place, first)), place);
    const { game } = await link(folder);
    const original = readFiles(folder);
    writeFiles(folder, { '1-1-LT1.save': renpySave('Chapter 3') }, played);
    await game.restore('1-1-LT1.save', 1);
    expect(readFiles(folder)).toEqual(original);
    expect(statSync(join(folder, '1-1-LT1.save')).mtimeMs).toBeGreaterThan(played);
    expect(formatText((await game.checkHealth()).warning.text)).toContain(other);
  });

  test("linking the game's own folder later adds it to the game that was linked from the usual place", async () => {
    const home = createDirectoryWith({ ...under('.renpy/kana-17', saves()), ...under('Kana/game/saves', saves()) });
    const catalog = new Catalog(createTempDirectory());
    const first = await catalog.add({ kind: 'linked', name: 'Kana', folder: join(home, '.renpy/kana-17') });
    const { sources } = await previewDirectory(join(home, 'Kana'), {}, { platform: 'linux', home, env: {} });
    const both = await catalog.add({ kind: 'linked', name: 'Kana', sources });
    expect([both.id, both.sources.map(({ name }) => name)]).toEqual([first.id, ['', 'saves']]);
    const { game } = await link(both.sources);
    await game.deleteSlot('1-1-LT1.save');
    expect(Object.keys(readFiles(home)).filter((path) => path.includes('1-1-'))).toEqual([]);
    expect((await game.checkHealth()).warning).toBeUndefined();
  });
});

test('an Undertale save that lacks its last lines is damaged, and a whole one that is shorter is not', async () => {
  const save = (value) => `Frisk${`\r\n${value} `.repeat(548)}`;
  const folder = createDirectoryWith({ ...undertaleFiles(), file0: save(10) });
  const { game } = await link(folder);
  const found = (file0) => (writeFiles(folder, { file0 }), game.capture());
  expect(await found(save(1))).toMatchObject([{ kind: 'saved', version: 2 }]);
  expect(await found(save(2).slice(0, -2))).toMatchObject([{ kind: 'damaged', lastGood: 2 }]);
  expect(await found(save(3))).toMatchObject([{ kind: 'saved' }]);
});

test("Undertale's files are one save, and so are their copies", async () => {
  const { game } = await link(createDirectoryWith(undertaleFiles()));
  expect(await objectsOf(game, 'file0')).toEqual(['file0', 'file9', 'undertale.ini']);
  expect(await game.duplicate('file0', {})).toBe('file0 (copy)');
  expect(await objectsOf(game, 'file0 (copy)')).toEqual(['file0 (copy)', 'file9 (copy)', 'undertale (copy).ini']);
  expect(await listSlotIds(game)).toEqual(['file0', 'file0 (copy)']);
});

test.each([
  ['Save01.rvdata2', 'Save02.rvdata2'],
  ['Save16.rvdata2', 'Save01.rvdata2'],
  ['Save4.rxdata', 'Save1.rxdata'],
])("beside an RPG Maker game's program, %s is the only slot, and its copy is %s", async (save, copy) => {
  const installed = [
    'Game.exe',
    'Game.ini',
    'Readme.txt',
    'Data/Map001.rxdata',
    'Graphics/Faces/a.png',
    'System/a.dll',
  ];
  const folder = createDirectoryWith(Object.fromEntries([...installed, save].map((name) => [name, 'x'])));
  const { sources } = await previewDirectory(folder);
  for (const linked of [folder, sources]) expect(await listSlotIds((await link(linked)).game)).toEqual([save]);
  expect(await (await link(sources)).game.duplicate(save, {})).toBe(copy);
});

const unrealGame = { 'Engine/Binaries/a.dll': '', 'Harbour/Content/a.pak': '', 'Harbour.exe': '' };
const custom = { name: 'Moon', use_custom_user_dir: true, custom_user_dir_name: 'Acme/Moon' };
const program = Buffer.alloc(333, 'MZ');
const SUPPORT = 'Library/Application Support';

describe.each([
  ['an Unreal game', 'win32', unrealGame, 'AppData/Local/Harbour/Saved/SaveGames'],
  ["Unreal's data folder", 'linux', { 'Saved/Logs/a.log': '' }, 'Game/Saved/SaveGames'],
  ['Stardew Valley', 'win32', { 'Stardew Valley.exe': '' }, 'AppData/Roaming/StardewValley/Saves'],
  ['Undertale', 'win32', { 'UNDERTALE.exe': '' }, 'AppData/Local/UNDERTALE'],
  ["Minecraft's folder", 'linux', { 'options.txt': '', 'saves/A/level.dat': '' }, 'Game/saves'],
  ["a Ren'Py script", 'linux', { 'game/options.rpy': 'define config.save_directory = "k-1"' }, '.renpy/k-1'],
  [
    'a Godot project',
    'linux',
    { 'project.godot': 'config/name="M"\nconfig/use_custom_user_dir=true' },
    '.local/share/M',
  ],
  ...[1, 2, 3].flatMap((format) => [
    [
      `a pack ${format}`,
      'linux',
      { 'a.pck': godotPack(format, { name: 'M: 2' }) },
      '.local/share/godot/app_userdata/M- 2',
    ],
    [
      `a pack ${format} in a program`,
      'win32',
      { 'a.exe': godotPack(format, custom, program) },
      'AppData/Roaming/Acme/Moon',
    ],
  ]),
  ['a Godot app', 'darwin', { 'M.app/Contents/Resources/M.pck': godotPack(2, custom) }, `${SUPPORT}/Acme/Moon`],
  ['a Unity app', 'darwin', { 'D.app/Contents/Resources/Data/app.info': 'Acme\nD' }, `${SUPPORT}/unity.Acme.D`],
])('from %s', (_, platform, files, saves) => {
  test(`the saves are found on ${platform}`, async () => {
    const home = createDirectoryWith({ ...under('Game', files), [`${saves}/persistent`]: '1' });
    const bundle = Object.keys(files)[0].match(/^\w+\.app/) ?? [];
    for (const picked of ['', ...bundle]) {
      const preview = await previewDirectory(join(home, 'Game', picked), {}, { platform, home, env: {} });
      expect(preview.folder).toBe(join(home, saves));
    }
  });
});

test('a program is never offered as a slot, and a pack cannot lead out of the usual place', async () => {
  const escaping = godotPack(2, { ...custom, custom_user_dir_name: '../..' });
  const game = createDirectoryWith({
    'M.app/Contents/MacOS/M': '',
    'M.app/Contents/Resources/M.pck': escaping,
    'cut.pck': 'GDPC',
  });
  const computer = { platform: 'darwin', home: writeFiles(createTempDirectory(), { [`${SUPPORT}/x`]: '' }), env: {} };
  expect(await previewDirectory(game, {}, computer)).toMatchObject({ folder: game, slots: [] });
  await expect(previewDirectory(join(game, 'M.app'), {}, computer)).rejects.toMatchObject({ code: 'no-saves' });
});

test('one world or farm leads to the folder of them all', async () => {
  const home = createDirectoryWith({ ...under('saves/A', javaWorld('A')), ...under('x/Saves', farm('Fern_1')) });
  expect((await previewDirectory(join(home, 'saves/A'))).folder).toBe(join(home, 'saves'));
  expect((await previewDirectory(join(home, 'x/Saves/Fern_1'))).folder).toBe(join(home, 'x/Saves'));
});

test("each engine's games are offered from its usual place, in a prefix too", async () => {
  const saves = [
    '.minecraft/saves/A/level.dat',
    '.renpy/kana-17/persistent',
    '.renpy/tokens/security_keys.txt',
    '.config/StardewValley/Saves/F_1/SaveGameInfo',
    'user/AppData/Local/UNDERTALE/file0',
    'user/AppData/Local/Harbour/Saved/SaveGames/a.sav',
  ];
  const home = createDirectoryWith(Object.fromEntries(saves.map((path) => [path, '1'])));
  const games = await discoverGames({ platform: 'linux', home, env: {}, prefixes: [join(home, 'user')] });
  expect(games.map(({ name, engine, proton }) => [name, engine, proton]).sort()).toEqual([
    ['Harbour', 'Unreal', true],
    ['Minecraft', 'Minecraft', false],
    ['Stardew Valley', 'Stardew Valley', false],
    ['Undertale', 'Undertale', true],
    ['kana-17', "Ren'Py", false],
  ]);
});
