import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { Store } from './index.ts';
import { listFiles, flipByte, large } from './testing/files.ts';

async function sixVersions() {
  const root = createTempDirectory();
  const store = await Store.open(root, { create: true });
  await store.setRetention({ latest: 1, hourly: 0, daily: 0 });
  await store.createSlot({ reason: 'create' });
  for (let round = 2; round <= 6; round++) {
    const objects = new Map([['a', { encoding: 'bytes', bytes: Buffer.from(large(round)) }]]);
    await store.commit('0', { reason: 'save', objects });
  }
  const remaining = async () => (await store.prune('0'), (await store.history('0')).map(({ version }) => version));
  return { store, slot: join(root, 'saveData/0'), remaining };
}

test('thinning spares pinned versions until they are unpinned, and frees the blobs of the rest', async () => {
  const { store, slot, remaining } = await sixVersions();
  await store.pin('0', 3, { pinned: true, label: 'boss' });
  expect(await remaining()).toEqual([6, 3, 2, 1]);
  expect(listFiles(join(slot, 'blobs'))).toHaveLength(1);
  await store.pin('0', 3, { pinned: false, label: 'boss' });
  expect(await remaining()).toEqual([6, 2, 1]);
});

test('thinning spares the newest version that can be read', async () => {
  const { slot, remaining } = await sixVersions();
  for (const blob of listFiles(join(slot, 'blobs')))
    if (/[56] \.\.\./.test(readFileSync(blob, 'latin1'))) flipByte(blob);
  expect(await remaining()).toEqual([6, 4, 2, 1]);
});

test('thinning goes on past a manifest that is lost or cannot be read, and past empty folders', async () => {
  const { slot, remaining } = await sixVersions();
  writeFileSync(listFiles(join(slot, 'v/3'))[0], 'lost');
  rmSync(listFiles(join(slot, 'v/4'))[0]);
  mkdirSync(join(slot, 'old/1'), { recursive: true });
  expect(await remaining()).toEqual([6, 3, 2, 1]);
});

test('a retention that would keep nothing is refused', async () => {
  const { store } = await sixVersions();
  await expect(store.setRetention({ latest: 0, hourly: 0, daily: 0 })).rejects.toThrow('latest from 1');
});
