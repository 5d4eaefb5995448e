// Each test copies the folder before every change to it, and opens the copies: that is what a kill would have left.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { computeDigest, Store } from './index.ts';
import { large } from './testing/files.ts';
import { imagesDuring } from './testing/kills.ts';
import { merge, newStore, prose, save, readObjectText } from './testing/stores.ts';

/** Every version's objects, and its pin, by id. */
async function versionsOf(store, slot = '0') {
  const versions = {};
  for (const { version, versionId, pinned } of await store.history(slot)) {
    const { objects } = await store.read(slot, { version });
    versions[versionId] = [pinned, ...Array.from(objects.values(), ({ bytes }) => computeDigest(bytes))];
  }
  return versions;
}

/** Nothing is changed, and nothing is missing that the finished work keeps. */
async function expectBetween(store, before, after) {
  const found = await versionsOf(store);
  expect({ ...before, ...after }).toMatchObject(found);
  expect(Object.keys(found)).toEqual(expect.arrayContaining(Object.keys(after).filter((id) => id in before)));
  expect((await store.verify()).problems).toEqual([]);
}

const format1 = (name = 'plain') => tempCopy(join(import.meta.dirname, 'fixtures', name));

test.each([true, false])('a kill while thinning and packing loses nothing (compress: %s)', async (compress) => {
  const store = await newStore({ compress });
  await store.setRetention({ latest: 2, hourly: 0, daily: 0 });
  await store.createSlot(save({ world: prose(20_000) }));
  for (let round = 2; round <= 5; round++)
    await store.commit('0', save({ [`part ${round >> 1}`]: prose(9000, round), world: prose(20_000, round >> 1) }));
  const before = await versionsOf(store);
  const images = await imagesDuring(store.root, () => store.prune('0'));
  const after = await versionsOf(store);
  expect(Object.keys(after)).toHaveLength(3);
  for (const image of images) {
    const killed = await Store.open(image);
    await expectBetween(killed, before, after);
    await killed.prune('0');
    expect(await versionsOf(killed)).toEqual(after);
  }
});

test('a kill while a store of format 1 takes its first save and is packed loses nothing', async () => {
  const store = await Store.open(format1(), { compress: true });
  const before = await versionsOf(store);
  const images = await imagesDuring(store.root, () =>
    store.commit('0', save({ world: large('new') })).then(() => store.prune('0')),
  );
  const after = await versionsOf(store);
  expect(after).toMatchObject(before);
  for (const image of images) {
    const killed = await Store.open(image);
    await expectBetween(killed, before, after);
    await killed.commit('0', save({ more: 'on' }));
  }
});

test('after a kill while the password changes, one password opens all, and the change is finished', async () => {
  const store = await Store.open(format1('encrypted'), { password: 'open sesame' });
  await store.commit('0', save({ world: large('new') }));
  await store.prune('0');
  const before = await versionsOf(store);
  const images = await imagesDuring(store.root, () => store.setPassword(undefined));
  for (const [index, image] of images.entries()) {
    const killed = await Store.open(image, index ? {} : { password: 'open sesame' });
    await expectBetween(await Store.open(image, killed.encrypted ? { password: 'open sesame' } : {}), before, before);
    expect(await killed.listTrash()).toMatchObject([{ slot: { name: 'Deleted' } }]);
  }
});

test('after a kill while two histories are sorted out, the last save loads and no slot is lost or doubled', async () => {
  const first = await newStore();
  await first.createSlot(save({ hero: 'start' }));
  const second = await newStore({}, merge(first.root, createTempDirectory()));
  for (const [store, name] of [
    [first, 'early'],
    [first, 'early too'],
    [second, 'late'],
  ])
    await store.commit('0', save({ hero: name }));
  for (const [store, name] of [
    [first, 'mine'],
    [second, 'theirs'],
  ])
    await store.createSlot(save({ hero: name }, { details: { name } }));
  merge(second.root, first.root);
  for (const image of await imagesDuring(first.root, () => first.listSlots())) {
    const killed = await Store.open(image);
    const slots = await killed.listSlots();
    expect(await Promise.all(slots.map(({ id }) => readObjectText(killed, id, 'hero')))).toEqual([
      'late',
      'mine',
      'theirs',
    ]);
    expect(await readObjectText(killed, '0', 'hero', slots[0].met)).toBe('early too');
    expect(await killed.history('0')).toHaveLength(4);
  }
});
