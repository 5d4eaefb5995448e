import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { Store } from './index.ts';
import { listFiles, flipByte, large } from './testing/files.ts';
import { newStore, noise, save, readObjectText } from './testing/stores.ts';

const secret = Buffer.concat([noise(20_000), Buffer.from('secret')]);
const leaks = (root) =>
  listFiles(root).filter((file) => /secret|"name"|Boss|"deleted"|world \.\./.test(readFileSync(file, 'latin1')));

/** Versions of both formats, blobs, packs, pins, a trash and settings. */
async function everyKindOfFile() {
  const store = await newStore({}, tempCopy(join(import.meta.dirname, 'fixtures/plain')));
  await store.commit('0', save({ hero: secret }));
  await store.commit('0', save({ hero: large('secret') }));
  await store.pin('0', 3, { pinned: true, label: 'secret' });
  await store.prune('0');
  return store;
}

const stateOf = async (store) => [
  await store.history('0'),
  await store.listTrash(),
  await store.listSlots(),
  await store.verify(),
];

test('a password is set, changed and removed in place, with all history and no plain copy left', async () => {
  const store = await everyKindOfFile();
  const [before, identity] = [await stateOf(store), await store.identity()];
  expect(leaks(store.root).length).toBeGreaterThan(10);
  let former;
  for (const password of ['first', 'second', undefined]) {
    await store.setPassword(password);
    if (password) expect(leaks(store.root)).toEqual([]);
    const code = former ? (password ? 'wrong-password' : 'not-encrypted') : 'password-required';
    await expect(Store.open(store.root, { password: former })).rejects.toMatchObject({ code });
    expect(await stateOf(await Store.open(store.root, { password }))).toEqual(before);
    expect([await readObjectText(store, '0', 'hero'), await store.identity()]).toEqual([large('secret'), identity]);
    former = password;
  }
});

test('a damaged file is sealed too, and stays damaged', async () => {
  const store = await everyKindOfFile();
  flipByte(listFiles(join(store.root, 'saveData/0/blobs'))[0]);
  writeFileSync(listFiles(join(store.root, 'saveData/1/v'))[0], 'secret');
  const spoilt = async () => (await store.verify()).problems.map(({ slot, version }) => [slot, version]);
  const before = await spoilt();
  await store.setPassword('first');
  expect([leaks(store.root), await spoilt()]).toEqual([[], before]);
});

test('a conflict copy, which would stay plain, stops the change before it begins', async () => {
  const store = await everyKindOfFile();
  writeFileSync(join(store.root, 'saveData/0/v/4 (conflicted copy)'), 'secret');
  await expect(store.setPassword('first')).rejects.toThrow('4 (conflicted copy)');
  expect((await Store.open(store.root)).encrypted).toBe(false);
});

test('a game that still has the store open writes nothing under the old protection', async () => {
  const game = await everyKindOfFile();
  await (await Store.open(game.root)).setPassword('first');
  for (const use of [
    () => game.commit('0', save({ a: 'secret' })),
    () => game.createSlot(save({ a: 'secret' })),
    () => game.read('0'),
  ]) {
    await expect(use()).rejects.toMatchObject({ code: 'store-replaced' });
  }
  expect(leaks(game.root)).toEqual([]);
});

test('a remade store has another identity, and a moved one is not made again by a tool', async () => {
  const game = await newStore({}, join(createTempDirectory(), 'saves'));
  const { versionId: base } = await game.createSlot(save({ run: 'first' }));
  const tool = await Store.open(game.root);
  const identity = await tool.identity();
  rmSync(game.root, { recursive: true });
  await (await newStore({}, game.root)).createSlot(save({ run: 'second' }));
  expect(await tool.identity()).not.toBeOneOf([identity, '']);
  await expect(tool.commit('0', save({ run: 'edit' }, { base }))).rejects.toMatchObject({ code: 'stale' });
  renameSync(game.root, `${game.root} moved`);
  await expect(tool.createSlot(save({}))).rejects.toMatchObject({ code: 'no-store' });
  expect(existsSync(game.root)).toBe(false);
});
