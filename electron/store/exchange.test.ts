import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { readExport } from './index.ts';
import { listFiles, flipByte, large } from './testing/files.ts';
import { readObjectBytes, newStore, noise, save, sizeOn, toByteSource, readObjectText } from './testing/stores.ts';

const computer = (name) => ({ id: name, name });
const world = noise(300_000);
const changed = (round) =>
  Buffer.concat([world.subarray(0, 100_000), Buffer.from(`${round}`), world.subarray(100_000)]);
const currentId = async (store) => (await store.getSlot('0')).versionId;

describe.each([{ compress: true }, {}, { compress: true, password: 'open sesame' }])('with options %o', (options) => {
  async function twoComputers() {
    const [pc, deck] = [
      await newStore({ ...options, computer: computer('pc') }),
      await newStore({ ...options, computer: computer('deck') }),
    ];
    const { versionId: first } = await pc.createSlot(save({ world, hero: 'start' }));
    await deck.receive(undefined, await toByteSource(pc.bundle('0', { versions: [first] })));
    const send = async (from, since) =>
      toByteSource(from.bundle('0', { versions: [await currentId(from)], since: [since] }));
    return { pc, deck, first, send };
  }

  test('a version is sent at the cost of what it added, and becomes current only when it is adopted', async () => {
    const { pc, deck, first, send } = await twoComputers();
    expect((await deck.getSlot('0')).uid).toBe((await pc.getSlot('0')).uid);
    await deck.commit('0', save({ world: changed(1) }));
    const [bundle, [made]] = [await send(deck, first), await deck.history('0')];
    expect(bundle.size).toBeLessThan(40_000);
    expect(await pc.receive('0', bundle)).toEqual({ slot: '0', added: [made.versionId] });
    expect((await pc.receive('0', bundle)).added).toEqual([]);
    const { versionId, time } = made;
    expect(await pc.history('0')).toMatchObject([
      { versionId: first },
      { versionId, time, parents: [first], computer: { name: 'deck' }, aside: true },
    ]);
    await pc.adopt('0', versionId);
    expect((await pc.history('0')).map((version) => version.versionId)).toEqual([versionId, first]);
    expect((await readObjectBytes(pc, '0', 'world')).equals(changed(1))).toBe(true);
    expect((await pc.verify()).problems).toEqual([]);
  });

  test('where both saved, neither descends from the other until a version has both for parents', async () => {
    const { pc, deck, first, send } = await twoComputers();
    await Promise.all([pc.commit('0', save({ hero: 'on pc' })), deck.commit('0', save({ hero: 'on deck' }))]);
    const [mine, theirs] = [await currentId(pc), await currentId(deck)];
    await pc.receive('0', await send(deck, first));
    expect((await pc.ancestry('0')).tips).toEqual([mine, theirs]);
    await expect(pc.adopt('0', theirs)).rejects.toMatchObject({ code: 'stale' });
    expect(await readObjectText(pc, '0', 'hero')).toBe('on pc');
    await pc.commit('0', { reason: 'restore', merges: [theirs], base: mine });
    await deck.receive('0', await send(pc, theirs));
    await deck.adopt('0', await currentId(pc));
    expect((await deck.ancestry('0')).isAncestor(mine, await currentId(deck))).toBe(true);
  });

  test('a bundle that is cut, or ahead of what it builds on, adds nothing', async () => {
    const { pc, deck, send } = await twoComputers();
    await deck.commit('0', save({ more: noise(50_000, 2) }));
    const second = await currentId(deck);
    await deck.commit('0', save({ hero: 'third' }));
    const bundle = await send(deck, second);
    await expect(pc.receive('0', { ...bundle, size: bundle.size - 1 })).rejects.toMatchObject({ code: 'damaged' });
    await expect(pc.receive('0', bundle)).rejects.toMatchObject({ code: 'incomplete' });
    expect(await pc.history('0')).toHaveLength(1);
  });
});

test('ancestry is known after the versions between were thinned, also to a store that never had them', async () => {
  const [store, other] = [await newStore(), await newStore()];
  await store.setRetention({ latest: 1, hourly: 0, daily: 0 });
  const ids = [(await store.createSlot(save({ hero: 'first' }))).versionId];
  await other.receive(undefined, await toByteSource(store.bundle('0', { versions: ids })));
  for (let round = 2; round <= 12; round++) {
    // A version that this process did not write starts a new run, as does one with two parents.
    await store.commit('0', save({ hero: `round ${round}` }, { merges: [ids[0]] }));
    ids.push(await currentId(store));
    await store.prune('0');
  }
  expect(await store.history('0')).toHaveLength(2);
  await other.receive('0', await toByteSource(store.bundle('0', { versions: [ids.at(-1)], since: [ids[0]] })));
  for (const { isAncestor } of [await store.ancestry('0'), await other.ancestry('0')]) {
    expect(ids.flatMap((a) => ids.map((b) => isAncestor(a, b)))).toEqual(
      ids.flatMap((_, a) => ids.map((__, b) => a < b)),
    );
  }
});

test('an export holds history, pins, times and ids if asked, and otherwise names no computer', async () => {
  const [store, file] = [await newStore(), join(createTempDirectory(), 'export')];
  await store.createSlot(save({}));
  await store.createSlot(save({ world }, { facts: { level: 1 } }));
  for (const round of [2, 3]) await store.commit('1', save({ world: changed(round) }));
  await store.pin('1', 2, { pinned: true, label: 'boss' });
  const { created, updated } = await store.getSlot('1');

  await store.exportTo(file, ['1'], { history: true });
  expect(sizeOn(join(file, '..'))).toBeLessThan(world.length * 1.3);
  const target = await newStore();
  expect(await target.importSlot((await readExport(file))[0], { keepId: true })).toMatchObject({
    id: '1',
    created,
    updated,
    facts: { level: 1 },
  });
  expect(await target.history('1')).toEqual(await store.history('1'));
  expect((await readObjectBytes(target, '1', 'world', 2)).equals(changed(2))).toBe(true);

  await store.exportTo(file, ['1']);
  const [exported] = await readExport(file);
  expect(exported.info.computer).toBeUndefined();
  expect(await target.importSlot(exported, { keepId: true })).toMatchObject({ id: '2', version: 1, created, updated });
});

test('a damaged slot stops an export, unless the caller is told what is left out', async () => {
  const [store, file] = [await newStore(), join(createTempDirectory(), 'export')];
  for (const name of ['hurt', 'spared']) await store.createSlot(save({ hero: large(name) }));
  flipByte(listFiles(join(store.root, 'saveData/0/blobs'))[0]);
  await expect(store.exportTo(file)).rejects.toThrow('slot 0 is damaged');
  const skipped = [];
  await store.exportTo(file, undefined, { onSkip: (slot, { code }) => skipped.push([slot, code]) });
  expect([skipped, (await readExport(file)).map(({ id }) => id)]).toEqual([[['0', 'damaged']], ['1']]);
});
