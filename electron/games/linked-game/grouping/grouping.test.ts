import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as correct from '../../../../shared/corrections.ts';
import { SETTINGS } from '../../../../shared/model.ts';
import { javaWorld, picture, under } from '../../../engines/testing/saves.ts';
import { previewDirectory } from '../index.ts';
import {
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  LONG_AGO,
  mvFiles,
  findSlot,
  unpackMv,
  writeFiles,
} from '../testing/games.ts';

const named = (names) => createDirectoryWith(Object.fromEntries(names.map((name) => [name, `{"in": "${name}"}`])));

/** Each slot's parts by its id, and the reasons of what is left out. */
async function groupsIn(folder, corrections) {
  const { slots, settings, ignored } = await previewDirectory(folder, { corrections });
  const all = settings ? [...slots, settings] : slots;
  return {
    ...Object.fromEntries(all.map(({ id, parts }) => [id, parts.map(({ path }) => path).sort()])),
    ...Object.fromEntries(ignored.map(({ path, reason }) => [path, reason])),
  };
}

test.each([
  ['save.db', 'save.db-shm', 'save.db-wal'],
  ['game.sqlite', 'game.sqlite-journal'],
  ['slot1.sav', 'slot1.png', 'slot1.sav.meta', 'slot1_thumb.jpg'],
  ['slot1.sav', 'slot1.json'],
  ['save2.dat', 'meta2.json', 'screenshot_02.png'],
  ['quicksave.sfs', 'quicksave.loadmeta'],
  ['user1.dat', 'user1_1.5.78.11833.dat', 'user1_backup.dat'],
])('%s has its companions', async (...names) => {
  expect(await groupsIn(named(names))).toEqual({ [names[0]]: names.toSorted() });
});

test.each([
  ['save1.dat', 'save10.dat', 'save1_2.dat'],
  ['rom.state1', 'rom.state2', 'rom.srm'],
  ['game.auto', 'game.quick', 'game.1', 'game.2'],
  ['card.png', 'save.cfg', 'castle_old.sav', 'orphan.dat.old'],
])('%s and the files beside it are slots of their own', async (...names) => {
  expect(await groupsIn(named(names))).toEqual(Object.fromEntries(names.map((name) => [name, [name]])));
});

test("settings are settings, and the game's backups and its program are no slots", async () => {
  const settings = ['GameSettings.json', 'config/keys.ini', 'options.txt'];
  const others = ['a.dat', 'a.dat.bak', 'a.dat.bak2', 'a.dat_old', 'backups/a-0412.dat', 'Game.exe', 'logs/today.txt'];
  expect(await groupsIn(named([...settings, ...others, 'backups/all.zip', 'gone.bak', 'options.txt.old']))).toEqual({
    'a.dat': ['a.dat', 'a.dat.bak', 'a.dat.bak2', 'a.dat_old', 'backups/a-0412.dat'],
    [SETTINGS]: settings,
    'gone.bak': ['gone.bak'],
    'options.txt.old': 'backup',
    backups: ['backups/all.zip'],
    'Game.exe': 'program',
    logs: 'log',
  });
});

test('a folder of settings stays that beside a save with the name of one of its files', async () => {
  expect(await groupsIn(named(['config/2.json', 'saves/2.json']))).toEqual({
    [SETTINGS]: ['config/2.json'],
    'saves/2.json': ['saves/2.json'],
  });
});

test("a copy of two Ren'Py saves that were joined is one slot with both", async () => {
  const corrections = { ...correct.NO_CORRECTIONS, joined: [{ slot: '1-1-LT1.save', paths: ['1-3-LT1.save'] }] };
  const { game } = await link(named(['1-1-LT1.save', '1-3-LT1.save']), { corrections });
  const copy = await game.duplicate('1-1-LT1.save', {});
  expect([await listSlotIds(game), (await game.read(copy)).objects.size]).toEqual([['1-1-LT1.save', copy], 2]);
});

test("a backup inside a slot's folder is kept with it, and is never its damage", async () => {
  const first = { 'one/hero.json': '{"gold":1}', 'one/hero.json.bak': '{"gold":0}', 'stray/hero.json.bak': '{}' };
  const { game, folder } = await link(createDirectoryWith(first));
  expect(await listSlotIds(game)).toEqual(['one']);
  writeFiles(folder, { 'one/hero.json.bak': '{"go' }, Date.now() - 9000);
  expect(await game.snapshot()).toEqual(['one']);
  rmSync(join(folder, 'one/hero.json.bak'));
  await game.snapshot();
  expect((await game.history('one')).map(({ damage }) => damage)).toEqual([undefined, undefined, undefined]);
  expect((await game.checkHealth()).issues).toEqual([]);
  await game.restore('one', 1);
  expect(readFiles(folder)).toEqual(first);
  const entry = await game.deleteSlot('one');
  expect(Object.keys(readFiles(folder))).toEqual(['stray/hero.json.bak']);
  await game.undelete(entry);
  expect(readFiles(folder)).toEqual(first);

  renameSync(join(folder, 'one/hero.json'), join(folder, 'one/hero.json.bak'));
  expect(await game.capture()).toMatchObject([{ slot: 'one', kind: 'shrunk' }]);
});

describe.each(['Geocache', 'Unity', 'Temp', 'Cache', 'Logs', 'Backup', 'Crash'])('a world named %s', (name) => {
  test.each([
    ['alone', [`${name}/world.dat`]],
    ['with only subfolders, like its neighbour', [`${name}/map/0.bin`, 'Home/map/0.bin']],
    ['in a saves folder', [`saves/${name}/world.dat`]],
  ])('is a slot %s', async (_, names) => {
    const { slots, ignored } = await previewDirectory(named(names));
    expect([slots.length, ignored]).toEqual([names.length, []]);
  });
});

test("the slots below an account's or a profile's folder are slots", async () => {
  const paths = ['Saved/SaveGames/76561198000000001/a.sav', 'Saved/SaveGames/76561198000000001/b.sav'];
  const folder = named([
    ...paths,
    'Saved/Logs/Game.log',
    'Saved/Crashes/UECC-1/x.xml',
    'Saved/Config/Windows/Input.ini',
  ]);
  expect(await listSlotIds((await link(folder)).game)).toEqual(paths);
});

test("a restore takes away the database's newer journal", async () => {
  const { game, folder } = await link(createDirectoryWith({ 'save.db': 'one' }));
  writeFiles(folder, { 'save.db-wal': 'newer', 'save.db-shm': 'index' });
  expect(await game.snapshot()).toEqual(['save.db']);
  await game.restore('save.db', 1);
  expect(readFiles(folder)).toEqual({ 'save.db': 'one' });
});

test('a copy renames its companions, and replaces none that lies about', async () => {
  const { game, folder } = await link(named(['s1.dat', 's1.png', 'meta1.json', 's2.png']));
  expect(await game.duplicate('s1.dat', {})).toBe('s3.dat');
  expect(readFiles(folder)).toMatchObject({ 's2.png': '{"in": "s2.png"}', 's3.png': '{"in": "s1.png"}' });
  expect((await groupsIn(folder))['s3.dat']).toEqual(['meta3.json', 's3.dat', 's3.png']);
});

test("a copy never becomes another slot's companion, and a folder's namesake follows its name", async () => {
  const { game, folder } = await link(named(['s1.json', 's2.dat', 'w1/w1.sav', 'w1/map.bin']));
  expect([await game.duplicate('s1.json', {}), await game.duplicate('w1', {})]).toEqual(['s3.json', 'w2']);
  expect(Object.keys(readFiles(join(folder, 'w2'))).sort()).toEqual(['map.bin', 'w2.sav']);
});

test('a slot shows its picture, opens on its save, and keeps its id while the save is missing', async () => {
  const { game, folder } = await link(createDirectoryWith({ 'a.png': picture(), 'a.sav': '{}' }));
  expect(await findSlot(game, 'a.sav')).toMatchObject({ mainFile: 'a.sav', hasThumbnail: true });
  expect(Buffer.from(await game.thumbnail('a.sav'))).toEqual(picture());
  rmSync(join(folder, 'a.sav'));
  expect(await listSlotIds(game)).toEqual(['a.sav']);
  await game.restore('a.sav', 1);
  expect(readFiles(folder)['a.sav']).toBe('{}');
});

describe('a correction', () => {
  const { NO_CORRECTIONS } = correct;
  const slotIn = async (folder, id, corrections) =>
    (await previewDirectory(folder, { corrections })).slots.find((slot) => slot.id === id);
  const joining = async (folder, host, other) => correct.joinSlots(NO_CORRECTIONS, host, [await slotIn(folder, other)]);

  test('joins files, also those of the other numbers and of a copy, until it is split again', async () => {
    const folder = named(['hero1.dat', 'map1/a.bin', 'hero2.dat', 'map2/a.bin']);
    const before = await groupsIn(folder);
    const corrections = await joining(folder, 'hero1.dat', 'map1');
    expect(await groupsIn(folder, corrections)).toEqual({
      'hero1.dat': ['hero1.dat', 'map1'],
      'hero2.dat': ['hero2.dat', 'map2'],
    });
    expect(
      await groupsIn(folder, correct.splitSlot(corrections, await slotIn(folder, 'hero2.dat', corrections))),
    ).toEqual(before);

    const { game } = await link(folder, { corrections });
    expect(await game.duplicate('hero1.dat', {})).toBe('hero3.dat');
    expect(readFiles(folder)['map3/a.bin']).toContain('map1');
    expect(await listSlotIds(game)).toEqual(['hero1.dat', 'hero2.dat', 'hero3.dat']);
  });

  test.each([
    ['player.dat', 'player (copy).dat'],
    ['player1.dat', 'player2.dat'],
  ])('joins a file without a number to %s, which are restored and copied together', async (host, copy) => {
    const folder = named([host, 'world.bin']);
    const original = readFiles(folder);
    const { game } = await link(folder, { corrections: await joining(folder, host, 'world.bin') });
    writeFiles(folder, { [host]: '{}', 'world.bin': '[]' }, Date.now() - 5000);
    await game.restore(host, 1);
    expect(readFiles(folder)).toEqual(original);
    expect(await game.duplicate(host, {})).toBe(copy);
    expect([await listSlotIds(game), Object.keys(readFiles(folder)).length]).toEqual([[host, copy].sort(), 4]);
  });

  test('joins a picture from a folder of pictures, where the copy gets its own', async () => {
    const folder = named(['s1.dat', 's2.dat', 'thumbs/1.png', 'thumbs/2.png']);
    const apart = correct.splitSlot(NO_CORRECTIONS, await slotIn(folder, 'thumbs'));
    const corrections = correct.joinSlots(apart, 's1.dat', [await slotIn(folder, 'thumbs/1.png', apart)]);
    const { game, text } = await link(folder, { corrections });
    expect(await game.duplicate('s2.dat', {})).toBe('s3.dat');
    expect([await listSlotIds(game), text('thumbs/3.png')]).toEqual([
      ['s1.dat', 's2.dat', 's3.dat'],
      text('thumbs/2.png'),
    ]);
  });

  test("gives a copy no number whose folder is another slot's", async () => {
    const folder = named(['s1.json', 'w1/a', 'w2/b']);
    const { game } = await link(folder, { corrections: await joining(folder, 's1.json', 'w1') });
    expect(await game.duplicate('s1.json', {})).toBe('s3.json');
  });

  test('does not let imported settings replace what is a slot here', async () => {
    const there = named(['a.sav', 'keys.bin']);
    const file = join(createDirectoryWith({}), 'all.slotkeeper');
    await (await link(there, { corrections: await joining(there, SETTINGS, 'keys.bin') })).game.exportTo(file);
    const { game, text } = await link(createDirectoryWith({ 'keys.bin': 'mine' }));
    expect([await game.importFrom(file), text('keys.bin')]).toEqual([['a.sav'], 'mine']);
  });

  test("leaves a joined slot in the game's index", async () => {
    const folder = createDirectoryWith({ ...mvFiles(), 'extra1.json': '{}' });
    const { game, text } = await link(folder, { corrections: await joining(folder, 'file1.rpgsave', 'extra1.json') });
    expect(await game.duplicate('file1.rpgsave', {})).toBe('file3.rpgsave');
    expect([unpackMv(text('global.rpgsave'))[3].title, text('extra3.json')]).toEqual(['Lantern', '{}']);
  });

  test("splits a folder, a file's companions, and an engine's slot", async () => {
    const folder = named(['data/a.sav', 'data/a.png', 'data/b/x', 'c.sav', 'c.png']);
    writeFiles(folder, under('World', javaWorld('World')));
    const { slots } = await previewDirectory(folder);
    const groups = await groupsIn(folder, slots.reduce(correct.splitSlot, NO_CORRECTIONS));
    expect(groups).toMatchObject({
      'data/a.sav': ['data/a.png', 'data/a.sav'],
      'data/b': ['data/b/x'],
      'c.sav': ['c.sav'],
      'c.png': ['c.png'],
      'World/region': ['World/region/r.0.0.mca'],
    });
  });

  test('leaves out and takes in, and a restore spares what is left out', async () => {
    const folder = named(['w/a.dat', 'w/huge.bin']);
    writeFiles(folder, { 'quest.log': '{"in": "quest.log"}', 'cache/x/y': 'y' }, LONG_AGO - 60_000);
    const taken = ['quest.log', 'cache'].reduce(correct.includePath, NO_CORRECTIONS);
    const corrections = correct.leaveOut(taken, ['w/huge.bin']);
    expect(await groupsIn(folder, corrections)).toEqual({
      w: ['w/a.dat'],
      'quest.log': ['quest.log'],
      cache: ['cache/x'],
      'w/huge.bin': 'chosen',
    });
    const { game, text } = await link(folder, { corrections });
    writeFiles(folder, { 'w/a.dat': '{}', 'w/huge.bin': 'newer', 'quest.log': '{}' }, Date.now() - 5000);
    for (const id of ['w', 'quest.log']) await game.restore(id, 1);
    expect([text('w/a.dat'), text('w/huge.bin'), text('quest.log')]).toEqual([
      '{"in": "w/a.dat"}',
      'newer',
      '{"in": "quest.log"}',
    ]);
    const undone = correct.includePath(correct.leaveOut(corrections, ['quest.log', 'cache']), 'w/huge.bin');
    expect(undone).toEqual(NO_CORRECTIONS);
  });

  test('makes settings of a slot, and a slot of settings', async () => {
    const folder = named(['keys.bin', 'config.json']);
    const corrections = correct.asSlot(await joining(folder, SETTINGS, 'keys.bin'), 'config.json');
    expect(await groupsIn(folder, corrections)).toEqual({ [SETTINGS]: ['keys.bin'], 'config.json': ['config.json'] });
  });
});
