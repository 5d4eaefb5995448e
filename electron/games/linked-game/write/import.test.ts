import { readFileSync, writeFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../../../shared/model.ts';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { Store } from '../../../store/index.ts';
import { readFiles, createDirectoryWith, link, mvFiles, mvSave, open, packMv, findSlot } from '../testing/games.ts';
import { LONG_AGO, copyUnitySlots, readValue, writeFiles } from '../testing/games.ts';

async function exportOf(game, slots) {
  const file = join(createTempDirectory(), 'export');
  await game.exportTo(file, slots);
  return file;
}

const fileWith = (name, content) => join(createDirectoryWith({ [name]: content }), name);

test('a whole game moves to an empty folder with its index, settings, details and config', async () => {
  const from = await link(createDirectoryWith(mvFiles()));
  await from.game.setDetails('file2.rpgsave', { note: 'Cave' });
  await from.game.storage.saveConfig('links', [1]);
  const { game, folder } = await open(createTempDirectory());
  expect(await game.importFrom(await exportOf(from.game))).toEqual(['file1.rpgsave', 'file2.rpgsave']);
  expect(readFiles(folder)).toEqual(readFiles(from.folder));
  expect(await findSlot(game, 'file2.rpgsave')).toMatchObject({ note: 'Cave', playTime: 600 });
  expect(await game.storage.loadConfig('links')).toEqual([1]);
});

test('an import replaces neither slots nor settings', async () => {
  const file = await exportOf((await open(createDirectoryWith(mvFiles()))).game);
  const { game, text } = await open(
    createDirectoryWith({ ...mvFiles(), 'file1.rpgsave': mvSave(7), 'config.rpgsave': packMv({ bgmVolume: 5 }) }),
  );
  expect(await game.importFrom(file)).toEqual(['file3.rpgsave', 'file4.rpgsave']);
  expect(['file1.rpgsave', 'file3.rpgsave'].map(text)).toEqual([mvSave(7), mvSave(120)]);
  expect(await readValue(game, SETTINGS, '/config.rpgsave/bgmVolume')).toBe('5');
});

test('a save file becomes a slot beside its like, under a name that is free in any letter case', async () => {
  const { game, text } = await link(createDirectoryWith({ 'saves/Slot1.json': '[1]' }));
  expect(await game.importFrom(fileWith('slot1.json', '[2]'))).toEqual(['saves/slot2.json']);
  expect(['saves/Slot1.json', 'saves/slot2.json'].map(text)).toEqual(['[1]', '[2]']);
});

test('what the game could not load is refused, and nothing is written', async () => {
  const { game, folder } = await link(createDirectoryWith({ 'save.json': '[1]' }));
  const own = await exportOf(game, ['save.json']);
  writeFileSync(own, readFileSync(own).subarray(0, -1));
  for (const [file, message] of [
    [fileWith('other.json', '{"a":\n['), /other\.json.*line 2/s],
    [fileWith('photo.png', '\x89PNG'), /no save of the kind/],
    [await exportOf((await open(copyUnitySlots())).game, ['0']), /no save of the kind/],
    [own, /export/],
  ]) {
    await expect(game.importFrom(file)).rejects.toThrow(message);
  }
  expect(readFiles(folder)).toEqual({ 'save.json': '[1]' });
});

test("MV's slots are refused by a game made with MZ", async () => {
  const { game } = await open(createDirectoryWith({ 'config.rmmzsave': 'x' }));
  const exported = await exportOf((await open(createDirectoryWith(mvFiles()))).game, ['file1.rpgsave']);
  for (const file of [exported, fileWith('file1.rpgsave', mvSave(1))]) {
    await expect(game.importFrom(file)).rejects.toMatchObject({ code: 'wrong-kind' });
  }
});

test.each([
  ['slot', '../other/x', {}, 'bad-name'],
  ['..', 'x', {}, 'bad-name'],
  ['slot', 'x', { format: 3 }, 'too-new'],
])('an export of %s with %s and %j is refused', async (id, object, more, code) => {
  const store = await Store.open(createTempDirectory(), { create: true });
  const meta = { format: 1, id, layout: 'folders', name: id, paths: [], content: '', updated: 0, ...more };
  const objects = new Map([[object, { encoding: 'bytes', bytes: Buffer.from('!') }]]);
  await store.createSlot({ reason: 'save', meta, objects });
  const outer = createDirectoryWith({ 'game/other/x': 'x' });
  const { game } = await open(join(outer, 'game'));
  await expect(game.importFrom(await exportOf(store))).rejects.toMatchObject({ code });
  expect(readFiles(outer)).toEqual({ 'game/other/x': 'x' });
});

test.each(['plain', 'plain.zip'])(
  'the extracted %s is imported, and a slot with a free id retains it',
  async (name) => {
    const source = await link(createDirectoryWith({ ...mvFiles(), 'file7.rpgsave': mvSave(7) }));
    const path = join(createTempDirectory(), name);
    await source.game.timeline.extractSnapshot({ time: Infinity }, path);
    const { game, text } = await link(createDirectoryWith({ 'file1.rpgsave': mvSave(1) }));
    await game.importFrom(path, { rejectsOtherGame: true });
    expect([1, 2, 3, 7].map((number) => text(`file${number}.rpgsave`))).toEqual([1, 40, 120, 7].map(mvSave));
  },
);

test('an export of a whole game with its history has the timeline, also where a slot gets another id', async () => {
  const source = await link(createDirectoryWith({ 'slot1.json': '{"gold":1}', 'slot2.json': '{"gold":2}' }));
  for (const minute of [1, 2]) {
    writeFiles(source.folder, { 'slot1.json': `{"gold":1${minute}}` }, LONG_AGO + minute * 60_000 - 20_000);
    writeFiles(source.folder, { 'slot2.json': `{"gold":2${minute}}` }, LONG_AGO + minute * 60_000);
    await source.game.snapshot();
  }
  const { id } = (await source.game.timeline.listSnapshots())[1];
  await source.game.timeline.markSnapshot(id, { pinned: true, label: 'Boss' });
  const file = join(createTempDirectory(), 'export');
  await source.game.exportTo(file, undefined, { history: true });

  const empty = await open(createTempDirectory());
  await empty.game.importFrom(file);
  const snapshots = (await empty.game.timeline.listSnapshots()).filter(({ summary }) => summary.reason === 'save');
  expect(snapshots.map(({ time, mark, summary }) => [time - LONG_AGO, mark?.label, summary.isEstimated])).toEqual([
    [120_000, undefined, undefined],
    [60_000, 'Boss', undefined],
    [0, undefined, undefined],
  ]);
  await empty.game.timeline.restore({ id });
  expect(readFiles(empty.folder)).toEqual({ 'slot1.json': '{"gold":11}', 'slot2.json': '{"gold":21}' });

  const played = await link(createDirectoryWith({ 'slot1.json': '{"gold":0}' }));
  await played.game.importFrom(file);
  await played.game.timeline.restore({ id });
  const expected = { 'slot1.json': '{"gold":0}', 'slot2.json': '{"gold":21}', 'slot3.json': '{"gold":11}' };
  expect(readFiles(played.folder)).toEqual(expected);
});

test('an export has the deleted slots of its snapshots, which arrive in the trash', async () => {
  const files = { 'auto1.json': '{"gold":1}', 'slot1.json': '{"gold":2}', 'slot2.json': '{"gold":3}' };
  const source = await link(createDirectoryWith(files));
  const id = await source.game.timeline.getLatestId();
  rmSync(join(source.folder, 'auto1.json'));
  writeFiles(source.folder, { 'slot1.json': '{"gold":4}' }, LONG_AGO + 60_000);
  await source.game.snapshot();
  await source.game.deleteSlot('slot2.json');
  await source.game.snapshot();
  const file = join(createTempDirectory(), 'export');
  await source.game.exportTo(file, undefined, { history: true });

  const empty = await open(createTempDirectory());
  await empty.game.importFrom(file);
  expect(readFiles(empty.folder)).toEqual({ 'slot1.json': '{"gold":4}' });
  await empty.game.timeline.restore({ id });
  expect(readFiles(empty.folder)).toEqual(files);

  const played = await link(writeFiles(createTempDirectory(), { 'auto1.json': '{"gold":0}' }, LONG_AGO + 3_600_000));
  for (const _ of [1, 2]) await played.game.importFrom(file);
  expect(await played.game.listTrash()).toHaveLength(2);
  await played.game.timeline.restore({ id });
  expect(readFiles(played.folder)).toMatchObject({ ...files, 'auto1.json': '{"gold":0}' });
});

test("imported snapshots retain their names, and each has the game's own slot", async () => {
  const source = await link(createDirectoryWith({ 'slot1.json': '{"gold":1}' }));
  const id = await source.game.timeline.pinCurrent('⚑');
  await source.game.timeline.markSnapshot(id, { pinned: true, label: 'Start' });
  await source.game.exclusively((store) => store.pin('0', 1, { pinned: true, label: '⚑' }));
  writeFiles(source.folder, { 'slot1.json': '{"gold":2}' }, LONG_AGO + 60_000);
  await source.game.snapshot();
  const file = join(createTempDirectory(), 'export');
  await source.game.exportTo(file, undefined, { history: true });

  const { game } = await open(writeFiles(createTempDirectory(), { 'own.json': '{"gold":0}' }, LONG_AGO + 3_600_000));
  await game.importFrom(file);
  const snapshots = await game.timeline.listSnapshots();
  expect(snapshots.map(({ mark }) => mark?.label)).toEqual([undefined, undefined, undefined, 'Start']);
  expect(snapshots.flatMap(({ changes }) => changes)).not.toContainEqual({ slot: 'own.json', version: null });
});

test("a zip archive of an extracted directory is imported with its files' times, unless its bytes are corrupt", async () => {
  const { game, folder } = await link(createDirectoryWith({ 'slot1.json': '{"gold":1}' }));
  const entries = { 'Lantern 2024-03-05/slot2.json': Buffer.from('{"gold":2}') };
  const zip = Buffer.from(zipSync(entries, { mtime: LONG_AGO, level: 0 }));
  const [id] = await game.importFrom(fileWith('a.zip', zip));
  expect([id, (await findSlot(game, id)).updated]).toEqual(['slot2.json', LONG_AGO - (LONG_AGO % 2000)]);
  zip.write('3', zip.indexOf('2}'));
  await expect(game.importFrom(fileWith('b.zip', zip))).rejects.toMatchObject({ code: 'damaged' });
  expect(Object.keys(readFiles(folder)).sort()).toEqual(['slot1.json', 'slot2.json']);
});

test('an imported save is listed by its own time', async () => {
  const { game } = await link(createDirectoryWith({ 'slot1.json': '{"gold":1}' }));
  const [id] = await game.importFrom(fileWith('slot2.json', '{"gold":2}'), { rejectsOtherGame: true });
  expect((await findSlot(game, id)).updated).toBe(LONG_AGO);
});

test("a save that shares no key or no extension with the game's own is questioned", async () => {
  const { game, folder } = await link(createDirectoryWith({ 'slot1.json': '{"gold":1}' }));
  const file = fileWith('slot2.json', '{"laps":3}');
  for (const path of [file, createDirectoryWith({ 'race.dat': 'laps' })]) {
    await expect(game.importFrom(path, { rejectsOtherGame: true })).rejects.toMatchObject({ code: 'other-game' });
  }
  expect(Object.keys(readFiles(folder))).toEqual(['slot1.json']);
  expect(await game.importFrom(file)).toEqual(['slot2.json']);
});

test('a zip archive with a path outside itself, or one that is truncated, is refused', async () => {
  const { game, folder } = await link(createDirectoryWith({ 'slot1.json': '{"gold":1}' }));
  const content = Buffer.from(JSON.stringify({ gold: Array.from({ length: 500 }, (_, index) => index) }));
  await expect(game.importFrom(fileWith('a.zip', zipSync({ '../slot2.json': content })))).rejects.toThrow(
    /no valid path/,
  );
  await expect(game.importFrom(fileWith('b.zip', zipSync({ 'slot2.json': content }).subarray(0, 200)))).rejects.toThrow(
    /b\.zip/,
  );
  expect(Object.keys(readFiles(folder))).toEqual(['slot1.json']);
});
