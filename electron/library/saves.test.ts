import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { createTempDirectory } from '../../testing/directories.ts';
import { DamageError, defineKey, openSaves } from '../index.ts';
import { intercepting } from '../store/testing/faults.ts';
import { listFiles, large } from '../store/testing/files.ts';

async function oneSlot() {
  const root = join(createTempDirectory(), 'not', 'yet', 'there');
  const saves = await openSaves(root);
  return { root, saves, slot: await saves.createSlot({ name: 'Chapter 1' }) };
}

test('objects, details and settings are there after opening again', async () => {
  const { root, saves, slot } = await oneSlot();
  expect(slot).toMatchObject({ id: 0, name: 'Chapter 1', created: expect.any(Date), updated: slot.created });
  await saves.saveObjects(slot, { player: { gold: 1n }, world: 2 }, { playTime: 61.5, thumbnail: Uint8Array.of(1, 2) });
  await saves.deleteObject(slot.id, 'world');
  await saves.updateSlot(slot, { note: 'before the boss', tags: ['boss'] });
  await saves.saveSetting('audio', { volume: 0.8 });
  await saves.close();

  const again = await openSaves(root);
  expect(await again.loadObjects(0)).toEqual({ player: { gold: 1n } });
  expect(await again.getSlot(0)).toMatchObject({
    name: 'Chapter 1',
    note: 'before the boss',
    tags: ['boss'],
    playTime: 61.5,
  });
  expect(await again.loadThumbnail(0)).toEqual(Uint8Array.of(1, 2));
  expect(await again.loadSetting('audio')).toEqual({ volume: 0.8 });
  await again.deleteSetting('audio');
  expect(await again.loadSetting('audio')).toBeUndefined();
  expect((await again.history(0)).map(({ reason, changed }) => [reason, ...changed])).toEqual([
    ['details'],
    ['save', 'world'],
    ['save', 'player', 'world'],
    ['create'],
  ]);
});

test('an absent object or slot is undefined, and using an unknown slot or version throws', async () => {
  const { root, saves } = await oneSlot();
  expect([await saves.loadObject(0, 'toString'), await saves.getSlot(7), await saves.getSlot(-1)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  for (const slot of [7, undefined]) {
    await expect(saves.loadObject(slot, 'a')).rejects.toMatchObject({ code: 'slot-missing' });
    await expect(saves.saveObject(slot, 'a', 1)).rejects.toMatchObject({ code: 'slot-missing' });
    await expect(saves.deleteSlot(slot)).rejects.toMatchObject({ code: 'slot-missing' });
  }
  for (const version of [0, 9])
    await expect(saves.restore(0, version)).rejects.toMatchObject({ code: 'version-missing' });
  await expect(saves.pin(0, 9)).rejects.toMatchObject({ code: 'version-missing' });
  expect(readdirSync(join(root, 'saveData'))).toEqual(['0']);
});

test('saves take their value at the call and land in order, and a load or close waits for them', async () => {
  const { root, saves, slot } = await oneSlot();
  const other = await openSaves(root);
  const player = { gold: 0 };
  for (player.gold = 1; player.gold <= 10; player.gold++)
    void [saves, other][player.gold % 2].saveObject(slot, 'player', player);
  expect(await saves.loadObject(slot, 'player')).toEqual({ gold: 10 });
  expect(await saves.loadObject(slot, 'player', { version: 4 })).toEqual({ gold: 3 });
  void saves.saveObject(slot, 'player', 'last');
  await saves.close();
  expect(existsSync(join(root, 'saveData/0/v/12'))).toBe(true);
  await expect(saves.saveObject(slot, 'player', 1)).rejects.toMatchObject({ code: 'closed' });
});

test('if one object cannot be stored, none is', async () => {
  const { saves, slot } = await oneSlot();
  await expect(saves.saveObjects(slot, { a: 1, b: { act() {} } })).rejects.toThrow('/b/act');
  expect(await saves.loadObjects(slot)).toEqual({});
});

test('a second load reads no blob, gives a value of its own, and sees what another writer saved', async () => {
  const { root, saves, slot } = await oneSlot();
  await saves.saveObject(slot, 'world', [large('one')]);
  (await saves.loadObject(slot, 'world')).push('changed');
  const read = [];
  const record = (name, path) => /^(readFile|open)/.test(name) && read.push(path);
  expect(await intercepting(record, () => saves.loadObject(slot, 'world'))).toEqual([large('one')]);
  expect(read).toEqual([expect.stringMatching(/v.2.[\da-f-]+$/)]);
  await (await openSaves(root)).saveObject(slot, 'world', 'two');
  expect(await saves.loadObject(slot, 'world')).toBe('two');
});

test('a save neither reads nor copies the large objects that it does not change', async () => {
  const { root, saves, slot } = await oneSlot();
  await saves.saveObject(slot, 'world', large('world'));
  await saves.saveObject(slot, 'world', large('world'));
  const touched = [];
  await intercepting(
    (_, path) => touched.push(path),
    () => saves.saveObject(slot, 'player', 1),
  );
  expect(touched.filter((path) => path.includes('blobs'))).toEqual([]);
  expect(listFiles(join(root, 'saveData/0/blobs'))).toHaveLength(1);
});

test('slots are listed by time, id or any key, in either direction, with ties by id', async () => {
  const saves = await openSaves(createTempDirectory());
  await Promise.all(['b', 'a', 'b', 'c'].map((name) => saves.createSlot({ name })));
  await saves.saveObject(1, 'a', 1, { playTime: 5 });
  await saves.updateSlot(0, { note: 'details do not count as an update' });
  const ids = async (options) => (await saves.listSlots(options)).map(({ id }) => id).join('');
  expect(await ids()).toBe('1320');
  expect(await ids({ by: 'updated', order: 'asc' })).toBe('0231');
  expect(await ids({ by: 'created' })).toBe('3210');
  expect(await ids({ by: 'id' })).toBe('0123');
  expect(await ids({ by: ({ name }) => name })).toBe('1023');
  expect(await ids({ by: ({ name }) => name, order: 'desc' })).toBe('3201');
  expect(await ids({ by: ({ playTime }) => playTime })).toBe('1023');
  await expect(ids({ by: 'size' })).rejects.toThrow("by must be 'updated'");
});

test('an id is never used again, even after the trash is emptied', async () => {
  const { root, saves, slot } = await oneSlot();
  await saves.deleteSlot(slot);
  expect(await saves.listTrash()).toMatchObject([{ id: 0, name: 'Chapter 1', deleted: expect.any(Date) }]);
  await saves.emptyTrash();
  await expect(saves.undeleteSlot(0)).rejects.toThrow('not in the trash');
  expect((await (await openSaves(root)).createSlot()).id).toBe(1);
});

test("a slot's folder can be copied into another store, and undelete then replaces nothing", async () => {
  const [from, to] = [await oneSlot(), await oneSlot()];
  await from.saves.saveObject(0, 'world', large('copied'));
  await to.saves.deleteSlot(0);
  for (const id of ['0', '1'])
    cpSync(join(from.root, 'saveData/0'), join(to.root, 'saveData', id), { recursive: true });
  expect(await to.saves.undeleteSlot(0)).toBe(2);
  expect(await to.saves.loadObjects(0)).toEqual({ world: large('copied') });
  expect(await to.saves.loadObjects(2)).toEqual({});
});

test('deleted folders come back with the next new slot or setting, and a deleted slot does not', async () => {
  const { root, saves, slot } = await oneSlot();
  rmSync(root, { recursive: true });
  await expect(saves.saveObject(slot, 'a', 1)).rejects.toThrow('There is no slot 0');
  expect([await saves.listSlots(), await saves.loadSetting('a'), existsSync(root)]).toEqual([[], undefined, false]);
  await saves.saveSetting('a', 1);
  rmSync(root, { recursive: true });
  await saves.createSlot();
  expect(await (await openSaves(root)).listSlots()).toMatchObject([{ id: 1 }]);
});

test('new slots start from the template, and a reset can be undone', async () => {
  const { saves, slot } = await oneSlot();
  await expect(saves.resetSlot(slot)).rejects.toMatchObject({ code: 'no-template' });
  await saves.saveTemplate({ dropped: 1 });
  await saves.saveTemplate({ gold: 10 });
  expect(await saves.loadObjects(await saves.createSlot())).toEqual({ gold: 10 });
  await saves.saveObjects(slot, { gold: 99, pet: 'cat' }, { playTime: 5 });
  await saves.resetSlot(slot);
  expect(await saves.loadObjects(slot)).toEqual({ gold: 10 });
  expect(await saves.getSlot(slot)).toMatchObject({ name: 'Chapter 1', playTime: undefined });
  await saves.restore(slot, 2);
  expect(await saves.loadObjects(slot)).toEqual({ gold: 99, pet: 'cat' });
});

test('a key validates at save and load, and revives its class', async () => {
  class Player {
    gold = 5;
  }
  const { saves, slot } = await oneSlot();
  const revive = (data) => Object.assign(new Player(), data);
  const player = defineKey('player', { validate: z.object({ gold: z.int() }), revive });
  const level = defineKey('level', { validate: (value) => value > 0 });
  await saves.saveObjects(slot, [
    [player, new Player()],
    [level, 1],
  ]);
  expect(await saves.loadObject(slot, player)).toStrictEqual(new Player());
  await expect(saves.saveObject(slot, level, 0)).rejects.toThrow('"level" fails');
  await saves.saveObject(slot, 'player', { gold: 'much' });
  await expect(saves.loadObject(slot, player)).rejects.toThrow(/"player" fails.*gold/s);
});

test('arguments of the wrong type are refused by name', async () => {
  const { saves, slot } = await oneSlot();
  await expect(saves.createSlot('Chapter 2')).rejects.toThrow('options must be');
  await expect(saves.createSlot({ tags: 'boss' })).rejects.toThrow('tags must be');
  await expect(saves.saveObject(slot, class Player {}, 1)).rejects.toThrow('name must be');
  await expect(saves.saveObject(slot, 'a', 1, { playTime: NaN })).rejects.toThrow('playTime must be');
  await expect(saves.saveObjects(slot, [{}, {}])).rejects.toThrow('objects must be');
  await expect(openSaves(createTempDirectory(), { password: '' })).rejects.toThrow('password must be');
});

test('a slot that lost its name does not pass for no save, and holds up no other slot and no save', async () => {
  const { root, saves } = await oneSlot();
  await saves.saveObject('quicksave', 'gold', 900);
  const version = join(root, 'saveData/1/v/1');
  for (const file of readdirSync(version)) writeFileSync(join(version, file), '');

  await expect(saves.loadObject('quicksave', 'gold', { default: 0 })).rejects.toThrow(/slot 1 .*may be "quicksave"/);
  await expect(saves.loadObjects('quicksave', { default: { gold: 0 } })).rejects.toThrow(DamageError);
  await expect(saves.getSlot('quicksave')).rejects.toThrow(DamageError);
  expect(await saves.loadObject('Chapter 1', 'gold', { default: 0 })).toBe(0);

  await saves.saveObject('quicksave', 'gold', 5);
  expect(await saves.loadObject('quicksave', 'gold')).toBe(5);
  await saves.deleteSlot(1);
  expect(await saves.loadObject('Slot 2', 'gold', { default: 0 })).toBe(0);
});
