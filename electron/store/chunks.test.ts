import { readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { collectStream } from '../../shared/saves/bytes.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { computeDigest } from './index.ts';
import { cutEnd, listFiles, flipByte } from './testing/files.ts';
import { readObjectBytes, merge, newStore, noise, prose, save, sizeOn } from './testing/stores.ts';
import { matchText } from '../../testing/texts.ts';

const compress = true;
const packsOf = (store) => listFiles(join(store.root, 'saveData/0/packs'));
const inserted = (bytes, at, text) => Buffer.concat([bytes.subarray(0, at), Buffer.from(text), bytes.subarray(at)]);
const holds = async (store, name, version, bytes) =>
  computeDigest(await readObjectBytes(store, '0', name, version)) === computeDigest(bytes);

function* inSteps(bytes, step) {
  const buffer = Buffer.alloc(step);
  for (let at = 0; at < bytes.length; at += step) yield buffer.subarray(0, bytes.copy(buffer, 0, at));
}

test('an insertion costs a few pieces, however the bytes are handed over', async () => {
  const [store, world] = [await newStore({ compress }), noise(13_000_000)];
  await store.createSlot(save({ world }));
  const [before, next] = [sizeOn(store.root), inserted(world, 700_000, 'new')];
  const objects = new Map([['world', { encoding: 'bytes', size: 0, stream: () => inSteps(next, 70_001) }]]);
  await store.commit('0', { reason: 'save', objects });
  expect(sizeOn(store.root) - before).toBeLessThan(50_000);
  const [object] = (await store.describe('0')).objects;
  expect(object).toMatchObject({ size: next.length, digest: computeDigest(next) });
  expect(computeDigest(await collectStream(store.stream('0', object)))).toBe(object.digest);
  expect(await holds(store, 'world', 1, world)).toBe(true);
});

test.each([0, 1, 4097, 32_768, 262_145])('%d equal bytes come back as they went in', async (length) => {
  const [store, bytes] = [await newStore({ compress }), Buffer.alloc(length, 7)];
  await store.createSlot(save({ filler: noise(4096), bytes }));
  expect(await holds(store, 'bytes', 1, bytes)).toBe(true);
});

test('one changed file among thousands costs little, and the others are carried without being read', async () => {
  const store = await newStore({ compress });
  await store.createSlot(
    save(Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`region/${index}.dat`, `${index}`]))),
  );
  const [before, { objects }] = [sizeOn(store.root), await store.describe('0')];
  const stream = () => expect.unreachable();
  const change = save({ 'region/7.dat': 'changed' }, { replace: true });
  change.objects = new Map([...objects.map((object) => [object.name, { ...object, stream }]), ...change.objects]);
  await store.commit('0', change);
  expect(sizeOn(store.root) - before).toBeLessThan(25_000);
  expect((await store.history('0'))[0].changed).toEqual(['region/7.dat']);
  expect(String(Buffer.from(await collectStream(store.stream('0', objects.at(-1)))))).toBe('2999');
  const unknown = new Map([['x', { encoding: 'bytes', size: 1, digest: computeDigest('x') }]]);
  await expect(store.commit('0', { reason: 'save', objects: unknown })).rejects.toMatchObject({ code: 'not-kept' });
  expect(await store.commit('0', { ...change, skipUnchanged: true })).toBe(2);
});

test("a game's save is written whole, and earlier versions are packed once it is idle", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const [store, world] = [await newStore(), prose(400_000)];
  await store.createSlot(save({ world }));
  for (let round = 2; round <= 6; round++) await store.commit('0', save({ world: inserted(world, 1000, `${round}`) }));
  const blobs = () => listFiles(join(store.root, 'saveData/0/blobs'));
  expect(blobs()).toHaveLength(6);
  await vi.advanceTimersByTimeAsync(10_000);
  vi.useRealTimers();
  await expect.poll(() => blobs().length, { timeout: 30_000 }).toBe(1);
  await store.close();
  const again = await newStore({}, store.root);
  const use = await again.diskUse();
  expect(use.history).toBeLessThan(use.wholeCopies / 10);
  expect(await holds(again, 'world', 3, inserted(world, 1000, '3'))).toBe(true);
  await again.restore('0', 1);
  expect(await holds(again, 'world', undefined, world)).toBe(true);
});

describe.each([{}, { password: 'open sesame' }])('with options %o', (options) => {
  const [first, second] = [prose(60_000, 1), prose(60_000, 2)];

  async function threeVersions() {
    const store = await newStore({ compress, ...options });
    await store.createSlot(save({ world: first }));
    const [older] = packsOf(store);
    await store.commit('0', save({ world: second }));
    await store.commit('0', save({ note: 'a' }));
    return { store, pack: packsOf(store).find((pack) => pack !== older) };
  }

  function rot(file) {
    const { mtime } = statSync(file);
    flipByte(file);
    utimesSync(file, mtime, mtime);
  }

  test.each([rot, cutEnd, rmSync])(
    'a harmed piece names the versions that it spoils, and a save repairs them (%o)',
    async (harm) => {
      const { store, pack } = await threeVersions();
      harm(pack);
      expect((await store.verify()).problems.map(({ version }) => version)).toEqual([3, 2]);
      expect((await (await newStore(options, store.root)).getSlot('0')).damage).toMatchObject({ lastIntact: 1 });
      await expect(store.read('0')).rejects.toMatchObject({ code: 'damaged', lastIntact: 1 });
      const objects = new Map([
        ['world', { encoding: 'bytes', size: second.length, digest: computeDigest(second), stream: () => [second] }],
      ]);
      await store.commit('0', { reason: 'save', objects });
      expect(await store.verify()).toMatchObject({ problems: [], notices: [] });
      expect(await holds(store, 'world', 2, second)).toBe(true);
    },
  );

  test('rot that nobody has noticed is not passed on to a new version', async () => {
    const { store, pack } = await threeVersions();
    rot(pack);
    await store.commit('0', save({ world: inserted(second, 5, 'x') }));
    expect(await holds(store, 'world', 4, inserted(second, 5, 'x'))).toBe(true);
  });

  test.each([0, 1])('damage to one copy of an index is reported, and spoils nothing (at %d)', async (place) => {
    const { store, pack } = await threeVersions();
    flipByte(pack, place);
    expect((await store.verify()).problems).toMatchObject([{ text: matchText(expect.stringContaining(pack)) }]);
    expect(await holds(store, 'world', 3, second)).toBe(true);
    await store.prune('0');
    expect((await store.verify()).problems).toEqual([]);
  });
});

test("an encrypted store shows no digest in a file or a name, and a slot's folder can be copied alone", async () => {
  const options = { compress, password: 'open sesame' };
  const [store, other, world] = [await newStore(options), await newStore(options), noise(4000)];
  await store.createSlot(save({ a: noise(4096, 1), world }));
  const id = computeDigest(world).slice(0, 32);
  for (const file of listFiles(store.root))
    expect(file + readFileSync(file, 'hex') + readFileSync(file, 'latin1')).not.toContain(id);
  merge(join(store.root, 'saveData/0'), join(other.root, 'saveData/0'));
  expect(await holds(other, 'world', 1, world)).toBe(true);
});

test('thinning frees pieces, and spares a pack that came ahead of its version', async () => {
  const [store, elsewhere] = [await newStore({ compress }), await newStore({ compress })];
  await store.setRetention({ latest: 1, hourly: 0, daily: 0 });
  const part = (seed) => noise(100_000, seed);
  await store.createSlot(save({ steady: part('first'), world: part(1) }));
  await store.commit('0', save({ steady: part('steady'), world: part(2) }));
  for (let round = 3; round <= 8; round++) await store.commit('0', save({ world: part(round) }));
  await elsewhere.createSlot(save({ world: part('early') }));
  merge(join(elsewhere.root, 'saveData/0/packs'), join(store.root, 'saveData/0/packs'));
  await store.prune('0');
  expect(Math.round(sizeOn(store.root) / 100_000)).toBe(5);
  expect(await holds(store, 'steady', 8, part('steady'))).toBe(true);
  expect((await store.verify()).problems).toEqual([]);
});

test('a save whose stream fails leaves nothing behind', async () => {
  const store = await newStore({ compress }, createTempDirectory());
  await store.createSlot(save({ world: 'small' }));
  const before = sizeOn(store.root);
  function* stream() {
    yield noise(5_000_000);
    throw new Error('The game took the file away.');
  }
  const objects = new Map([['world', { encoding: 'bytes', size: 9e6, stream }]]);
  await expect(store.commit('0', { reason: 'save', objects })).rejects.toThrow('took the file away');
  expect(sizeOn(store.root)).toBe(before);
});

test('the budget thins evenly and says so, and takes what stays for good only when asked', async () => {
  const store = await newStore({ compress });
  await store.setRetention({ latest: 20, hourly: 48, daily: 90, budget: 600_000 });
  const numbers = async () => (await store.history('0')).map(({ version }) => version);
  const at = (round) => ({ time: 1e12 + round * 360_000 + Math.floor(round / 10) * 1e7 });
  await store.createSlot(save({ world: noise(40_000, 1) }, at(1)));
  for (let round = 2; round <= 32; round++) {
    await store.commit('0', save({ world: noise(40_000, round) }, at(round)));
    if (round === 5) await store.pin('0', 5, { pinned: true, label: '' });
  }
  await store.compact();
  const use = await store.diskUse();
  expect(use.history).toBeLessThan(use.budget * 1.1);
  expect(use.squeezed).toBeGreaterThan(0);
  expect(await numbers()).toEqual(expect.arrayContaining([1, 5, 9, 19, 29, 31, 32]));
  expect((await numbers()).length).toBeGreaterThan(11);

  await store.setRetention({ latest: 20, hourly: 48, daily: 90, budget: 1 });
  await store.fitBudget();
  expect(await numbers()).toEqual([32, 31, 30, 29, 19, 9, 5, 1]);
  await store.fitBudget({ milestones: true });
  expect(await numbers()).toEqual([32, 5]);
  expect((await store.verify()).problems).toEqual([]);
});

describe('a game’s whole objects', () => {
  async function packed() {
    const store = await newStore();
    await store.createSlot(save({ world: noise(30_000, 1) }));
    await store.commit('0', save({ world: noise(30_000, 2) }));
    await store.prune('0');
    return store;
  }

  test('repair a lost pack once the store is idle', async () => {
    const store = await packed();
    rmSync(packsOf(store)[0]);
    await store.commit('0', save({ world: noise(30_000, 1) }));
    await vi.waitFor(async () => expect((await store.verify()).problems).toEqual([]), {
      timeout: 30_000,
      interval: 500,
    });
  });

  test('are not given up for a pack that decayed unseen', async () => {
    const store = await packed();
    const [pack] = packsOf(store);
    const { mtime } = statSync(pack);
    flipByte(pack);
    utimesSync(pack, mtime, mtime);
    await store.commit('0', save({ world: noise(30_000, 1) }));
    await store.commit('0', save({ world: noise(30_000, 3) }));
    await store.prune('0');
    expect(await holds(store, 'world', 3, noise(30_000, 1))).toBe(true);
  });
});

test('a small file that equals a piece of a huge one spoils neither', async () => {
  const [store, small] = [await newStore({ compress }), Buffer.alloc(128 * 1024)];
  const size = 2 ** 28 + 2 * small.length;
  const huge = { encoding: 'bytes', size, stream: () => Array(size / small.length).fill(small) };
  await store.createSlot({ reason: 'save', objects: new Map([...save({ small }).objects, ['huge', huge]]) });
  let read = 0;
  for await (const part of store.stream('0', (await store.describe('0')).objects[1])) read += part.length;
  expect(read).toBe(size);
}, 120_000);
