import fs, { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { flipByte, listFiles, large } from './testing/files.ts';

afterEach(() => vi.restoreAllMocks());

/** The clock is ahead, so that the directories' change times count as reliable in the listing that fills the cache. */
async function createListedStore() {
  const root = createTempDirectory();
  const saves = await openSaves(root);
  await saves.createSlot({ name: 'first', tags: ['boss'] });
  await saves.saveObject(0, 'world', large(1), { facts: { level: 1 } });
  const slotDirectory = join(root, 'saveData/0');
  const writtenAt = fs.statSync(join(slotDirectory, 'v')).ctimeMs;
  await vi.waitUntil(() => fs.statSync(createTempDirectory()).ctimeMs > writtenAt);
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 5000);
  // The second listing is the first that takes fingerprints.
  await saves.listSlots();
  return { root, saves, slotDirectory, listing: await saves.listSlots() };
}

test('a repeated listing is unaffected by changes to the slots that an earlier one returned', async () => {
  const { listing, saves } = await createListedStore();
  const expected = structuredClone(listing);
  listing[0].tags.push('changed');
  listing[0].facts.level = 2;
  expect(await saves.listSlots()).toEqual(expected);
});

test("a repeated listing shows another instance's save", async () => {
  const { root, saves } = await createListedStore();
  await (await openSaves(root)).saveObject(0, 'world', 2);
  expect(await saves.listSlots()).toMatchObject([{ version: 3 }]);
});

test.for([0, 0.25, 0.75])('a repeated listing detects a flipped bit at %s of the manifest', async (fraction) => {
  const { slotDirectory, saves } = await createListedStore();
  flipByte(listFiles(join(slotDirectory, 'v/2'))[0], fraction);
  expect(await saves.listSlots()).toMatchObject([{ damage: { code: 'damaged', lastIntact: 1 } }]);
});

test.for(['blobs', 'v/2'])('a repeated listing detects that the file in %s is missing', async (directory) => {
  const { slotDirectory, saves } = await createListedStore();
  rmSync(listFiles(join(slotDirectory, directory))[0]);
  expect(await saves.listSlots()).toMatchObject([{ damage: { code: 'damaged', lastIntact: 1 } }]);
});

test("a repeated listing reports a sync tool's conflict copy", async () => {
  const { slotDirectory, saves } = await createListedStore();
  cpSync(join(slotDirectory, 'v/2'), join(slotDirectory, 'v/2 (conflict)'), { recursive: true });
  expect((await saves.listSlots())[0].notices).toHaveLength(1);
});
