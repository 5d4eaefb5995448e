import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openExport } from '../../../shared/saves/exports/read.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { openArchive } from '../archive/directory.ts';
import { nodePlatform, readExport, Store } from '../index.ts';
import { flipByte } from '../testing/files.ts';
import { createChange, createHistory, readAllVersions } from '../testing/histories.ts';
import { readObjectBytes, newStore, noise, save, toByteSource } from '../testing/stores.ts';

/** Of the first frame, after the signature. */
const FORMAT_OFFSET = 16;

const listVersionIds = async (store) => (await store.history('0')).map(({ versionId }) => versionId).reverse();

async function exportHistory(store) {
  const file = join(createTempDirectory(), 'game.slotkeeper');
  await store.exportTo(file, undefined, { history: true });
  return file;
}

test('an export with history gains from compaction, and is imported whole', async () => {
  const store = await createHistory(12);
  const sizeBefore = statSync(await exportHistory(store)).size;
  await store.compact();
  const file = await exportHistory(store);
  expect(statSync(file).size).toBeLessThan(sizeBefore / 4);
  const imported = await newStore({ compress: true });
  for (const slot of await readExport(file)) await imported.importSlot(slot);
  expect(await readAllVersions(imported)).toEqual(await readAllVersions(store));
});

test('an export of format 3 is refused where any byte is damaged, and where there is no decoder', async () => {
  const store = await createHistory(3);
  await store.compact();
  const file = await exportHistory(store);
  const intact = readFileSync(file);
  const withoutDecoder = { ...nodePlatform, openArchive: undefined };
  await expect(openExport(await toByteSource([intact]), withoutDecoder)).rejects.toMatchObject({ code: 'too-new' });
  for (let position = 0.002; position < 1; position += 0.037) {
    writeFileSync(file, intact);
    flipByte(file, position);
    await expect(readExport(file)).rejects.toMatchObject({ code: 'damaged' });
  }
});

test('only a bundle that asks for deltas has format 3', async () => {
  const store = await createHistory(8);
  await store.compact();
  const versions = (await listVersionIds(store)).filter((_, index) => index !== 4);
  const plain = await toByteSource(store.bundle('0', { versions }));
  const compact = await toByteSource(store.bundle('0', { versions, deltas: true }));
  const single = await toByteSource(store.exportStream(['0']));
  expect([plain, compact, single].map(({ bytes }) => bytes[FORMAT_OFFSET])).toEqual([2, 3, 2]);
  expect(compact.size).toBeLessThan(plain.size / 3);
  for (const source of [plain, compact]) {
    const receiver = await newStore({ compress: true });
    await receiver.receive(undefined, source);
    const received = await readAllVersions(receiver);
    expect(Object.keys(received).sort()).toEqual(versions.toSorted());
    expect(await readAllVersions(store)).toMatchObject(received);
  }
});

test('a bundle with deltas repairs a compacted history, and is salvaged past a damaged manifest', async () => {
  const store = await createHistory(4);
  await store.compact();
  const expected = await readAllVersions(store);
  const versions = await listVersionIds(store);
  const source = await toByteSource(store.bundle('0', { versions, deltas: true }));
  rmSync(join(store.root, 'archives'), { recursive: true });
  expect(await store.repairFromBundles('0', { openBundles: async () => [source] })).toEqual({
    repairedCount: 4,
    problems: [],
  });
  expect(await readAllVersions(store)).toEqual(expected);

  source.bytes[Buffer.from(source.bytes).indexOf(`"versionId":"${versions[1]}"`)] ^= 1;
  const receiver = await newStore({ compress: true });
  await receiver.salvage(undefined, [source], { versions, heads: versions });
  delete expected[versions[1]];
  expect(await readAllVersions(receiver)).toEqual(expected);
});

test.each([
  [false, true],
  [true, true],
  [true, false],
])(
  'a bundle leaves out what the receiver has (sender compacted: %s, receiver: %s)',
  async (isSenderCompacted, isReceiverCompacted) => {
    const sender = await newStore({ compress: true });
    const receiver = await newStore({ compress: true });
    await sender.createSlot(save({ world: noise(200_000), steady: noise(90_000, 'steady') }));
    const since = await listVersionIds(sender);
    await receiver.receive(undefined, await toByteSource(sender.bundle('0', { versions: since })));
    const world = Buffer.concat([noise(200_000), Buffer.from('more')]);
    await sender.commit('0', save({ world }));
    if (isSenderCompacted) await sender.compact();
    if (isReceiverCompacted) await receiver.compact();
    const versions = (await listVersionIds(sender)).slice(1);
    const source = await toByteSource(sender.bundle('0', { versions, since }));
    expect(source.size).toBeLessThan(40_000);
    await receiver.receive('0', source);
    expect((await readObjectBytes(receiver, '0', 'world', versions[0])).equals(world)).toBe(true);
  },
);

test('an export is whole although compaction replaces the archive files that it is reading', async () => {
  const store = await createHistory(6);
  await store.compact();
  await store.commit('0', createChange(7));
  const [{ records }] = (await openArchive(store.root)).files;
  const { readBody } = records[3];
  records[3].readBody = async () => {
    records[3].readBody = readBody;
    await (await Store.open(store.root, { compress: true })).compact();
    return readBody();
  };
  const imported = await newStore({ compress: true });
  for (const slot of await readExport(await exportHistory(store))) await imported.importSlot(slot);
  expect(await readAllVersions(imported)).toEqual(await readAllVersions(store));
});
