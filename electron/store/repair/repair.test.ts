import fs, { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { Keyring } from '../../../shared/saves/keyring.ts';
import { tempCopy } from '../../../testing/directories.ts';
import { computeDigest, nodePlatform, Store } from '../index.ts';
import { systemError } from '../testing/faults.ts';
import { readContents, listFiles, flipByte } from '../testing/files.ts';
import {
  createChange,
  createCompressedSave,
  createHistory,
  createSave,
  readAllVersions,
} from '../testing/histories.ts';
import { imagesDuring } from '../testing/kills.ts';
import { readObjectBytes, newStore, noise, save } from '../testing/stores.ts';

const SECTOR_BYTES = 4096;

/** Like decay, it leaves the file's length and time. */
function overwriteRange(file, start, length) {
  const { mtime, size } = statSync(file);
  const bytes = readFileSync(file);
  bytes.set(noise(Math.min(length, size - start), 'decay'), start);
  writeFileSync(file, bytes);
  utimesSync(file, mtime, mtime);
}

const listSectors = (root) =>
  listFiles(root).flatMap((file) =>
    Array.from({ length: Math.ceil(statSync(file).size / SECTOR_BYTES) }, (_, index) => [file, index * SECTOR_BYTES]),
  );

async function createCompactedHistory(options) {
  const store = await createHistory(4, options);
  await store.pin('0', 2, { pinned: true, label: 'Boss' });
  await store.createSlot(createChange(5));
  await store.deleteSlot('1');
  await store.compact();
  await store.close();
  return store.root;
}

test('any one bad sector of a compacted history costs nothing, is reported, and is repaired', async () => {
  const root = await createCompactedHistory();
  const versions = await readAllVersions(await Store.open(tempCopy(root)));
  const contents = readContents(root);
  const sectors = listSectors(root);
  expect(sectors.length).toBeGreaterThan(14);
  for (const [file, start] of sectors) {
    overwriteRange(file, start, SECTOR_BYTES);
    const store = await Store.open(root, { compress: true });
    expect(await readAllVersions(store), file).toEqual(versions);
    expect(formatText((await store.verify()).problems[0].text)).toContain(file);
    expect(await store.repair()).toBe(1);
    expect((await store.verify()).problems).toEqual([]);
    await store.close();
    // A marker that is written again has lost its random id.
    if (file.endsWith('store.json')) writeFileSync(file, contents[file], 'hex');
    expect(readContents(root)).toEqual(contents);
  }
});

test.each([{}, { password: 'open sesame' }])(
  "any one bad sector of a game's own store is repaired (%o)",
  async (options) => {
    const root = await createCompactedHistory({ ...options, compress: false });
    const store = await Store.open(root, options);
    const contents = readContents(root);
    const sectors = listSectors(root).filter(([file], index) => !file.endsWith('store.json') && index % 3 === 0);
    for (const [file, start] of sectors) {
      overwriteRange(file, start, SECTOR_BYTES);
      expect(await store.repair(), file).toBe(1);
      expect(readContents(root)).toEqual(contents);
    }
    expect((await store.verify()).problems).toEqual([]);
  },
);

test('a sector that the disk cannot read costs nothing', async () => {
  const root = await createCompactedHistory();
  const versions = await readAllVersions(await Store.open(tempCopy(root)));
  const { readSync } = fs;
  for (const [file, start] of listSectors(root).filter(
    ([path]) => !/parity|store\.json/.test(path.slice(root.length)),
  )) {
    const { ino } = statSync(file, { bigint: true });
    const spy = vi.spyOn(fs, 'readSync').mockImplementation((descriptor, buffer, offset, length, position) => {
      const isHit = (position ?? 0) < start + SECTOR_BYTES && (position ?? 0) + length > start;
      if (isHit && fs.fstatSync(descriptor, { bigint: true }).ino === ino) throw systemError('EIO', 'read');
      return readSync(descriptor, buffer, offset, length, position);
    });
    const store = await Store.open(root, { compress: true });
    expect(await readAllVersions(store).finally(() => spy.mockRestore()), file).toEqual(versions);
    await store.close();
  }
});

test.each([0, 0.5, 1])('a bad sector in a pack is read through its parity (at %d)', async (position) => {
  // The password keeps the objects in packs, where those too large for the archive stay.
  const store = await newStore({ compress: true, password: 'open sesame' });
  await store.createSlot(save({ world: noise(60_000) }));
  await store.compact();
  const [pack] = listFiles(join(store.root, 'saveData/0/packs'));
  overwriteRange(pack, Math.floor((statSync(pack).size - SECTOR_BYTES) * position), SECTOR_BYTES);
  expect((await readObjectBytes(store, '0', 'world')).equals(noise(60_000))).toBe(true);
});

test('parity never turns a changed pin back', async () => {
  const store = await Store.open(await createCompactedHistory(), { compress: true });
  await store.pin('0', 3, { pinned: false, label: 'Before' });
  await store.compact();
  await store.pin('0', 3, { pinned: true, label: 'After' });
  await store.repair();
  expect((await store.history('0'))[1]).toMatchObject({ pinned: true, label: 'After' });
  await store.pin('0', 3, { pinned: false, label: 'Before' });
  await store.compact();
  await store.pin('0', 3, { pinned: true, label: 'After' });
  const { versionId } = (await store.history('0'))[1];
  flipByte(join(store.root, 'saveData/0/notes', `mark-${versionId}`));
  await store.repair();
  expect((await store.history('0'))[1].pinned).toBe(true);
});

test('notes of the timeline, which this release does not write, survive compaction and are repaired', async () => {
  const root = await createCompactedHistory();
  const frame = await (await Keyring.open(nodePlatform, root)).frame({ format: 1, snapshots: [] });
  const note = join(root, 'config/notes/snapshots-0123456789abcdef');
  mkdirSync(dirname(note), { recursive: true });
  writeFileSync(note, frame);
  const store = await Store.open(root, { compress: true });
  await store.compact();
  flipByte(note);
  expect(await store.repair()).toBe(1);
  expect(readFileSync(note)).toEqual(Buffer.from(frame));
});

function findIn(...candidates) {
  return async ({ digest }) => {
    const bytes = candidates.find((candidate) => computeDigest(candidate) === digest);
    return bytes && (() => [bytes]);
  };
}

/** The whole copy of one file, on which all its deltas depend, is damaged and has no parity. */
async function createRuinedHistory() {
  const store = await createHistory(4);
  await store.compact();
  const versions = await readAllVersions(store);
  rmSync(join(store.root, 'parity'), { recursive: true });
  overwriteRange(listFiles(join(store.root, 'archives'))[0], 100, 1);
  return { store, versions };
}

test('damage beyond parity is named, survives compaction, and is repaired from the live files', async () => {
  const { store, versions } = await createRuinedHistory();
  await expect(store.read('0', { version: 2 })).rejects.toMatchObject({ code: 'damaged' });
  expect((await (await Store.open(tempCopy(store.root))).getSlot('0')).damage).toMatchObject({ code: 'damaged' });
  expect((await store.verify()).problems.flatMap(({ version }) => version ?? [])).toEqual([4, 3, 2, 1]);
  await store.compact();
  expect(await store.repair({ findObject: async () => () => [Buffer.from('other bytes')] })).toBe(0);
  expect(await store.repair({ findObject: findIn(createSave(4), createCompressedSave(4)) })).toBe(1);
  expect(await readAllVersions(store)).toEqual(versions);
  expect((await store.verify()).problems).toEqual([]);
});

test('a flipped bit in a chunk that is not compacted yet is repaired from the live file', async () => {
  const store = await newStore({ compress: true });
  await store.createSlot(save({ world: noise(60_000) }));
  const [pack] = listFiles(join(store.root, 'saveData/0/packs'));
  const live = Buffer.concat([noise(60_000), Buffer.from('more')]);
  await store.commit('0', save({ world: live }));
  overwriteRange(pack, 2000, 1);
  expect((await store.verify()).problems).toHaveLength(2);
  await store.repair({ findObject: findIn(live) });
  expect((await store.verify()).problems).toEqual([]);
});

test('a kill during a repair leaves what the next repair finishes', async () => {
  const { store, versions } = await createRuinedHistory();
  overwriteRange(listFiles(join(store.root, 'saveData/0/versions'))[0], 0, SECTOR_BYTES);
  const findObject = findIn(createSave(4), createCompressedSave(4));
  for (const image of await imagesDuring(store.root, () => store.repair({ findObject }))) {
    const killed = await Store.open(image, { compress: true });
    await killed.repair({ findObject });
    expect(await readAllVersions(killed)).toEqual(versions);
    expect((await killed.verify()).problems).toEqual([]);
  }
});

test('objects are kept while the manifests that name them cannot be read', async () => {
  const store = await createHistory(4);
  await store.compact();
  const versions = await readAllVersions(store);
  const [pack] = listFiles(join(store.root, 'saveData/0/versions'));
  const intact = readFileSync(pack);
  rmSync(join(store.root, 'saveData/0/parity'), { recursive: true });
  flipByte(pack);
  await store.compact();
  await store.repair();
  expect((await store.verify()).problems.map(({ text }) => formatText(text))).toEqual([
    expect.stringContaining('Versions 1 to 3'),
    expect.stringContaining(pack),
  ]);
  writeFileSync(pack, intact);
  expect(await readAllVersions(store)).toEqual(versions);
});
