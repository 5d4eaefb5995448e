import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ORPHAN_GRACE } from '../../../shared/saves/history/sweep.ts';
import { tempCopy, createTempDirectory } from '../../../testing/directories.ts';
import { rounds } from '../../../testing/rounds.ts';
import { openArchive } from '../archive/directory.ts';
import { computeDigest, Store } from '../index.ts';
import { intercepting, systemError } from '../testing/faults.ts';
import { readContents } from '../testing/files.ts';
import {
  createChange,
  createCompressedSave,
  createHistory,
  createSave,
  readAllVersions,
} from '../testing/histories.ts';
import { imagesDuring } from '../testing/kills.ts';
import { readObjectBytes, merge, newStore, noise, save, sizeOn } from '../testing/stores.ts';
import { MAX_RUN_LENGTH, MAX_SKIP_COUNT } from './encoder.ts';

/** Only every so many kills and faults are tried, unless SLOTKEEPER_EVERY_FAULT is set. */
const FAULT_STEP = process.env.SLOTKEEPER_EVERY_FAULT ? 1 : rounds(4, 9);
const KEEP_ALL = { latest: 1, hourly: 0, daily: 0, keepAll: true };
const KEEP_TWO = { latest: 2, hourly: 0, daily: 0 };

const readFormat = ({ root }) => JSON.parse(readFileSync(join(root, 'store.json'), 'utf8')).format;
const listRecords = async ({ root }) => (await openArchive(root)).files.flatMap(({ records }) => records);

async function measureChains(store) {
  const lengths = new Map();
  for (const { id, base } of (await openArchive(store.root)).listRecords())
    lengths.set(id, base ? lengths.get(base) + 1 : 0);
  return [...lengths.values()];
}

test('versions cost what changed in their content, also under compression, and read back exactly', async () => {
  const store = await createHistory(12);
  const versions = await readAllVersions(store);
  const { bytesBefore, bytesAfter } = await store.compact();
  expect(bytesAfter).toBe(sizeOn(store.root));
  expect(bytesAfter).toBeLessThan(bytesBefore / 4);
  expect(await readAllVersions(await Store.open(tempCopy(store.root)))).toEqual(versions);
  expect(await store.verify()).toMatchObject({ problems: [], notices: [], versions: 12 });
  expect(readFormat(store)).toBe(3);

  const archive = await openArchive(store.root);
  const findBase = (bytes) => archive.findRecord(computeDigest(bytes)).base;
  expect([createSave(12), createCompressedSave(12)].map(findBase)).toEqual([undefined, undefined]);
  expect(archive.getStoredSize(computeDigest(createCompressedSave(5)))).toBeLessThan(200);

  const contents = readContents(store.root);
  await store.compact();
  expect(readContents(store.root)).toEqual(contents);
});

test('autosaves that rotate through slots and file names share their bytes', async () => {
  const store = await newStore({ compress: true });
  const createAutosave = (index) => Buffer.concat([noise(25_000), Buffer.from([index]), noise(25_000, 'rest')]);
  for (let index = 0; index < 20; index++)
    await store.createSlot(save({ [`auto ${index}.sav`]: createAutosave(index) }));
  await store.compact();
  expect((await openArchive(store.root)).size).toBeLessThan(53_000);
  await store.deleteSlot('19');
  await store.emptyTrash();
  await store.compact();
  expect(await listRecords(store)).toHaveLength(19);
  expect(await readObjectBytes(store, '3', 'auto 3.sav')).toEqual(createAutosave(3));
});

test('two games that are played in turns are each stored against their own versions', async () => {
  const store = await newStore({ compress: true });
  for (let round = 1; round <= 4; round++) {
    for (const slot of ['0', '1']) {
      const change = save({ [`save${slot}.dat`]: createSave(round, 24_000, slot) });
      await (round === 1 ? store.createSlot(change) : store.commit(slot, change));
      await store.compact({ isIdle: true });
    }
  }
  expect((await listRecords(store)).filter(({ length }) => length > 300)).toHaveLength(2);
});

test.each([1000, 3])('chains stay short without more whole copies, compacting every %d saves', async (interval) => {
  const store = await newStore({ compress: true });
  await store.setRetention(KEEP_ALL);
  await store.createSlot(save({ world: createSave(1, 6000) }));
  for (let round = 2; round <= 56; round++) {
    await store.commit('0', save({ world: createSave(round, 6000) }));
    if (round % interval === 0) await store.compact({ isIdle: true });
  }
  await store.compact({ isIdle: true });
  const lengths = await measureChains(store);
  expect(lengths).toHaveLength(56);
  expect(lengths.filter((length) => length === 0)).toHaveLength(1);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(MAX_RUN_LENGTH + Math.min(3, MAX_SKIP_COUNT));
  for (const version of [1, 20, 40])
    expect(await readObjectBytes(store, '0', 'world', version)).toEqual(createSave(version, 6000));
});

test('a restored version becomes the whole copy, and pruned ones leave the archive', async () => {
  const store = await createHistory(6);
  await store.compact();
  await store.restore('0', 2);
  await store.setRetention(KEEP_TWO);
  const useBefore = await store.diskUse();
  await store.compact();
  expect((await store.history('0')).map(({ version }) => version)).toEqual([7, 6, 1]);
  expect(await listRecords(store)).toHaveLength(6);
  expect((await openArchive(store.root)).findRecord(computeDigest(createSave(2))).base).toBeUndefined();
  expect(await readObjectBytes(store, '0', 'map.z', 1)).toEqual(createCompressedSave(1));
  const { history, current } = await store.diskUse();
  expect(history).toBeLessThan(useBefore.history);
  expect(history + current).toBeGreaterThan(0.6 * sizeOn(store.root));
  expect((await store.verify()).problems).toEqual([]);
});

test('a slot of many files is archived with its pages, and takes further saves', async () => {
  const store = await newStore({ compress: true });
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`r.${index}.mca`, `region ${index}`]));
  await store.createSlot(save(files));
  for (const round of [1, 2]) {
    await store.commit('0', save({ 'r.7.mca': createSave(round) }));
    const versions = await readAllVersions(store);
    await store.compact();
    expect(readdirSync(join(store.root, 'saveData/0/packs'))).toEqual([]);
    expect(await readAllVersions(store)).toEqual(versions);
  }
});

test("a game's own store keeps format 2, and a compacted history refuses a password", async () => {
  const own = await createHistory(3, { compress: false });
  await own.compact();
  expect([readFormat(own), await openArchive(own.root)]).toEqual([2, undefined]);
  await own.setPassword('open sesame');
  expect(readdirSync(join(own.root, 'saveData/0/parity'))).toEqual([]);

  const linked = await createHistory(3);
  await linked.compact();
  await expect(linked.setPassword('open sesame')).rejects.toMatchObject({ code: 'unsupported' });
});

test('an object that a save starts to use while compaction removes it stays readable', async () => {
  const origin = await createHistory(3);
  await origin.compact();
  await origin.createSlot(save({ other: 'slot' }));
  await origin.deleteSlot('0');
  await origin.emptyTrash();
  const bytes = createSave(2);
  const object = { encoding: 'bytes', size: bytes.length, digest: computeDigest(bytes), stream: () => [bytes] };
  // Compaction is held at each of its pauses in turn while the save is made.
  for (let heldPause = 1, isHeld = true; isHeld; heldPause++) {
    const root = tempCopy(origin.root);
    const writer = await Store.open(root, { compress: true });
    const compactor = await Store.open(root, { compress: true, computer: origin.computer });
    let pauseCount = 0;
    compactor.platform.pause = async () => {
      if (++pauseCount === heldPause)
        await writer.commit('1', { reason: 'save', objects: new Map([['late', object]]) });
    };
    // The budget runs in this thread's queue of writes, where holding it would block the save.
    await compactor.compact({}, async () => {});
    isHeld = pauseCount >= heldPause;
    if (isHeld) expect(await readObjectBytes(await Store.open(tempCopy(root)), '1', 'late')).toEqual(bytes);
    else expect(await openArchive(root)).toBeUndefined();
  }
});

test('saves, reads and two compactions may run at once', async () => {
  const store = await createHistory(3);
  await store.setRetention(KEEP_ALL);
  let isSaving = true;
  async function compactRepeatedly() {
    const compactor = await Store.open(store.root, { compress: true });
    while (isSaving) await compactor.compact();
  }
  async function saveAndRead() {
    for (let round = 4; round <= 12; round++) {
      await store.commit('0', createChange(round));
      expect(await readObjectBytes(store, '0', 'map.z', round - 2)).toEqual(createCompressedSave(round - 2));
      await store.platform.pause(40);
    }
  }
  await Promise.all([saveAndRead().finally(() => (isSaving = false)), compactRepeatedly(), compactRepeatedly()]);
  await store.compact();
  expect(await listRecords(store)).toHaveLength(24);
  expect(Object.keys(await readAllVersions(store))).toHaveLength(12);
  expect((await store.verify()).problems).toEqual([]);
});

test('two copies that were each saved to and compacted lose nothing when they are merged', async () => {
  const first = await createHistory(3);
  const second = await newStore({ compress: true }, merge(first.root, createTempDirectory()));
  await first.commit('0', createChange(4));
  await second.commit('0', createChange(5));
  const versions = { ...(await readAllVersions(first)), ...(await readAllVersions(second)) };
  for (const store of [first, second]) await store.compact();
  merge(second.root, first.root);
  await first.compact();
  expect(await readAllVersions(first)).toEqual(versions);
});

/** Compacted once, with more saves since, and with versions that are due to be pruned. */
async function createDueHistory() {
  const store = await createHistory(4);
  await store.compact();
  for (const round of [5, 6]) await store.commit('0', createChange(round));
  await store.setRetention(KEEP_TWO);
  return store;
}

async function expectRecoverable(root, before, after) {
  const store = await Store.open(root, { compress: true });
  const versions = await readAllVersions(store);
  expect(before).toMatchObject(versions);
  expect(versions).toMatchObject(after);
  expect((await store.verify()).problems).toEqual([]);
  await store.compact();
  expect(await readAllVersions(store)).toEqual(after);
}

const openFixture = (name) => Store.open(tempCopy(join(import.meta.dirname, '../fixtures', name)), { compress: true });

test.each([
  ['a later compaction', createDueHistory],
  ['the migration from format 1', () => openFixture('plain')],
  ['the migration from format 2', () => openFixture('plain-2')],
])('a kill during %s loses nothing', async (_, createStore) => {
  const store = await createStore();
  const before = await readAllVersions(store);
  const images = await imagesDuring(store.root, () => store.compact());
  const after = await readAllVersions(store);
  expect(before).toMatchObject(after);
  expect(readFormat(store)).toBe(3);
  for (const image of images.filter((_image, index) => index % FAULT_STEP === 0))
    await expectRecoverable(image, before, after);
});

test('a full disk at any write of a compaction loses nothing', async () => {
  const origin = await createDueHistory();
  const before = await readAllVersions(origin);
  const template = tempCopy(origin.root);
  await origin.compact();
  const after = await readAllVersions(origin);
  let failureCount = 0;
  for (
    let failingWrite = 1, writeCount = Infinity;
    writeCount >= failingWrite - FAULT_STEP;
    failingWrite += FAULT_STEP
  ) {
    const store = await Store.open(tempCopy(template), { compress: true });
    writeCount = 0;
    const failWrite = (name) => {
      if (/^(writeSync|sync)$/.test(name) && ++writeCount >= failingWrite) throw systemError('ENOSPC', name);
    };
    await intercepting(failWrite, () => store.compact()).catch(() => failureCount++);
    await expectRecoverable(store.root, before, after);
  }
  expect(failureCount).toBeGreaterThan(2);
});

test('a compaction that is cancelled keeps its work', async () => {
  const store = await createHistory(8);
  const versions = await readAllVersions(store);
  const controller = new AbortController();
  const onProgress = ({ done }) => done === 5 && controller.abort(new Error('Cancelled.'));
  await expect(store.compact({ signal: controller.signal, onProgress })).rejects.toThrow('Cancelled.');
  expect(await listRecords(store)).toHaveLength(5);
  await store.compact({ isIdle: true });
  expect([(await listRecords(store)).length, await readAllVersions(store)]).toEqual([16, versions]);
});

/** Each acts on the store and on the model, in which a slot is the list of the rounds that its versions hold. */
const modelSteps = {
  async save(store, slot, round) {
    await store.commit(slot.id, createChange(round));
    slot.rounds.push(round);
  },
  async restore(store, slot, pick) {
    const history = await store.history(slot.id);
    const { version } = history[pick % history.length];
    await store.restore(slot.id, version);
    slot.rounds.push(slot.rounds[version - 1]);
  },
  async duplicate(store, slot, _, slots) {
    const { id } = await store.createSlot({ reason: 'duplicate' }, { slot: slot.id });
    slots.push({ id, rounds: slot.rounds.slice(-1) });
  },
  async compactInTrash(store, slot) {
    const entry = await store.deleteSlot(slot.id);
    await store.compact();
    await store.undelete(entry);
  },
  async erase(store, slot, _, slots) {
    if (slots.length === 1) return;
    await store.emptyTrash([await store.deleteSlot(slot.id)]);
    slots.splice(slots.indexOf(slot), 1);
  },
  prune: (store, slot) => store.prune(slot.id),
  compact: (store) => store.compact({ isIdle: true }),
};

test('after any steps, every version that remains is what a simple model says', async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(modelSteps), 'save', 'save', 'compact'), fc.nat(9), fc.nat(9));
  const property = fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 20 }), async (steps) => {
    const store = await createHistory(1);
    await store.setRetention(KEEP_TWO);
    const slots = [{ id: '0', rounds: [1] }];
    for (const [name, slotPick, pick] of steps) {
      await modelSteps[name](store, slots[slotPick % slots.length], pick, slots);
      for (const slot of slots) {
        const versions = (await store.history(slot.id)).map(({ version }) => version);
        expect(versions).toEqual(expect.arrayContaining([1, slot.rounds.length]));
        for (const version of versions) {
          const bytes = await readObjectBytes(store, slot.id, 'map.z', version);
          expect(bytes.equals(createCompressedSave(slot.rounds[version - 1]))).toBe(true);
        }
      }
    }
    expect((await store.verify()).problems).toEqual([]);
  });
  await fc.assert(property, { numRuns: rounds(3, 1) });
});

test('a version pack that a sync tool delivers late finds its objects, and a lasting gap stops no compaction', async () => {
  const store = await createHistory(6);
  await store.compact();
  const versions = await readAllVersions(store);
  const [directory, delayed] = [join(store.root, 'saveData', '0', 'versions'), join(createTempDirectory(), 'versions')];
  renameSync(directory, delayed);
  await store.compact();
  await store.fitBudget({ maxBytes: 0 });
  renameSync(delayed, directory);
  expect(await readAllVersions(store)).toEqual(versions);

  renameSync(directory, delayed);
  vi.setSystemTime(Date.now() + ORPHAN_GRACE);
  onTestFinished(() => void vi.useRealTimers());
  await store.compact();
  expect(await listRecords(store)).toHaveLength(2);
});

test('a save to a compacted store whose marker is lost writes format 3 again', async () => {
  const store = await createHistory(3);
  await store.compact();
  rmSync(join(store.root, 'store.json'));
  await (await Store.open(store.root)).commit('0', createChange(4));
  expect(readFormat(store)).toBe(3);
});
