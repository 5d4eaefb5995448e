import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { readContents } from '../store/testing/files.ts';

const migrations = {
  2(objects) {
    objects.hero.gold *= 100;
  },
  3: ({ hero, ...others }) => ({ ...others, player: hero }),
};
const migrated = { player: { gold: 100 }, map: 'cave' };

async function oldStore() {
  const root = createTempDirectory();
  const old = await openSaves(root, { dataVersion: 1 });
  await old.saveTemplate({ hero: { gold: 1 }, map: 'cave' });
  await old.createSlot();
  return { root, old, saves: await openSaves(root, { dataVersion: 3, migrations }) };
}

test('a load migrates in order, in memory only', async () => {
  const { root, saves } = await oldStore();
  const before = readContents(root);
  expect(await saves.loadObject(0, 'player')).toEqual({ gold: 100 });
  expect(await saves.loadObject(0, 'hero')).toBeUndefined();
  expect(await saves.loadObjects(0)).toEqual(migrated);
  expect(readContents(root)).toEqual(before);
});

test('the first write migrates every object in one version and pins the one before', async () => {
  const { saves } = await oldStore();
  await saves.saveObject(0, 'map', 'town');
  await saves.saveObject(0, 'day', 2);
  expect(await saves.loadObjects(0)).toEqual({ ...migrated, map: 'town', day: 2 });
  expect(await saves.history(0)).toMatchObject([
    { reason: 'save', dataVersion: 3, pinned: false },
    { reason: 'migrate', dataVersion: 3, pinned: false },
    { reason: 'create', dataVersion: 1, pinned: true },
  ]);
});

test("restores, templates, copies and imports keep their source's data version", async () => {
  const { saves } = await oldStore();
  const file = join(createTempDirectory(), 'old.slotkeeper');
  await saves.exportTo(file, [0]);
  await saves.saveObject(0, 'map', 'town');
  await saves.restore(0, 1);
  await Promise.all([saves.createSlot(), saves.duplicateSlot(0), saves.importFrom(file)]);
  const slots = await saves.listSlots();
  expect(slots.map(({ dataVersion }) => dataVersion)).toEqual([1, 1, 1, 1]);
  for (const slot of slots) expect(await saves.loadObjects(slot)).toEqual(migrated);
});

test('a save from a newer game is refused and left untouched', async () => {
  const { root, old, saves } = await oldStore();
  await saves.saveObject(0, 'map', 'town');
  const before = readContents(root);
  const attempts = [
    old.loadObject(0, 'none'),
    old.saveObject(0, 'a', 1),
    old.restore(0, 1),
    old.resetSlot(0),
    old.updateSlot(0, {}),
  ];
  expect((await Promise.allSettled(attempts)).map(({ reason }) => reason?.code)).toEqual(Array(5).fill('too-new'));
  expect(readContents(root)).toEqual(before);
});

test('an export from a newer game is refused whole, so that its template cannot block new slots', async () => {
  const { saves } = await oldStore();
  const [file, root] = [join(createTempDirectory(), 'new.slotkeeper'), createTempDirectory()];
  await saves.saveTemplate(migrated);
  await saves.exportTo(file);
  const old = await openSaves(root, { dataVersion: 1 });
  await expect(old.importFrom(file)).rejects.toMatchObject({ code: 'too-new', message: expect.stringContaining(file) });
  expect(await old.createSlot()).toMatchObject({ id: 0, size: 0 });
});

test.each([
  ['is missing', { 3() {} }, 'no migration to 2'],
  ['throws', { 2: (objects) => objects.absent.gold }, 'migration to data version 2 failed'],
  ['returns one object by accident', { 2: (objects) => (objects.pet = {}) }, 'returned one value'],
])('a migration that %s is an error, and changes nothing', async (_, steps, message) => {
  const { root } = await oldStore();
  const saves = await openSaves(root, { migrations: steps });
  const before = readContents(root);
  await expect(saves.loadObjects(0)).rejects.toThrow(message);
  await expect(saves.saveObject(0, 'a', 1)).rejects.toThrow(message);
  expect(readContents(root)).toEqual(before);
});

test('saves from before the game had a data version count as version 1', async () => {
  const root = createTempDirectory();
  const first = await openSaves(root);
  await first.saveObjects(await first.createSlot(), { hero: { gold: 1 }, map: 'cave' });
  expect(await (await openSaves(root, { migrations })).loadObjects(0)).toEqual(migrated);
});
