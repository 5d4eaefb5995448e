import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { formatText } from '../../../../shared/messages/format.ts';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { rounds } from '../../../../testing/rounds.ts';
import { imagesDuring } from '../../../store/testing/kills.ts';
import { openLinkedGame } from '../index.ts';
import {
  easySave,
  edit,
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  LONG_AGO,
  mvEntry,
  mvFiles,
  mvSave,
  packMv,
  copyUnitySlots,
  unpackMv,
  writeFiles,
} from '../testing/games.ts';

const MINUTE_MS = 60_000;
const atMinute = (minute) => LONG_AGO + minute * MINUTE_MS;
const createSave = (gold) => JSON.stringify({ gold });
const listSnapshots = (game) => game.timeline.listSnapshots();
const getLatestId = async (game) => (await listSnapshots(game))[0].id;

async function save({ game, folder }, files, minute) {
  writeFiles(folder, files, atMinute(minute));
  await game.snapshot();
}

function removeSnapshotNotes(historyRoot) {
  rmSync(join(historyRoot, 'config/notes'), { recursive: true });
}

test('slots that changed together share a snapshot, and an unchanged game gets none', async () => {
  const linked = await link(createDirectoryWith({ 'slot1.json': createSave(1), 'slot2.json': createSave(2) }));
  writeFiles(linked.folder, { 'slot1.json': createSave(3) }, atMinute(4));
  await save(linked, { 'slot2.json': createSave(4) }, 5);
  await linked.game.snapshot();
  const toChanges = (version) => ['slot1.json', 'slot2.json'].map((slot) => ({ slot, version }));
  const snapshots = await listSnapshots(linked.game);
  for (const { changes } of snapshots) changes.sort((a, b) => a.slot.localeCompare(b.slot));
  expect(snapshots).toMatchObject([
    { time: atMinute(5), changes: toChanges(2), summary: { facts: { money: '4' } } },
    { time: LONG_AGO, changes: toChanges(1) },
  ]);
});

test('a restore replaces, returns and trashes slots with their index entries, leaves the settings, and is undone', async () => {
  const linked = await link(createDirectoryWith(mvFiles()));
  const { game, folder, text } = linked;
  const original = readFiles(folder, { times: true });
  const originalIndex = unpackMv(text('global.rpgsave'));
  await game.deleteSlot('file2.rpgsave');
  const index = packMv([null, mvEntry(atMinute(9), '02:00:00'), null, mvEntry(atMinute(9), '03:00:00')]);
  const settings = packMv({ bgmVolume: 5 });
  await save(
    linked,
    { 'file1.rpgsave': mvSave(7), 'file3.rpgsave': mvSave(8), 'global.rpgsave': index, 'config.rpgsave': settings },
    9,
  );
  const later = readFiles(folder);

  const preview = await game.timeline.previewRestore({ time: atMinute(1) });
  expect(preview.files).toEqual([
    { path: 'file1.rpgsave', action: 'replace' },
    { path: 'file2.rpgsave', action: 'create' },
    { path: 'file3.rpgsave', action: 'delete' },
    { path: 'global.rpgsave', action: 'replace' },
  ]);
  expect([preview.hasOtherSettings, readFiles(folder)]).toEqual([true, later]);

  const { undoSnapshot, warnings } = await game.timeline.restore({ time: atMinute(1) });
  expect(warnings).toEqual([]);
  const { 'file1.rpgsave': first, 'file2.rpgsave': second } = original;
  expect(readFiles(folder, { times: true })).toMatchObject({ 'file1.rpgsave': first, 'file2.rpgsave': second });
  expect(unpackMv(text('global.rpgsave'))).toEqual([...originalIndex, null]);
  expect(text('config.rpgsave')).toBe(settings);
  expect((await game.listTrash()).map(({ slot }) => slot.id)).toEqual(['file3.rpgsave']);
  expect(await game.history('file2.rpgsave')).toMatchObject([{ reason: 'restore', restoredFrom: 1 }, { version: 1 }]);
  expect(await game.snapshot()).toEqual([]);
  expect((await game.checkHealth()).issues).toEqual([]);

  await game.timeline.restore({ id: undoSnapshot });
  expect(readFiles(folder)).toEqual(later);
  await game.timeline.restore({ time: atMinute(1) }, { includesSettings: true });
  expect(text('config.rpgsave')).toBe(mvFiles()['config.rpgsave']);
});

test('several slots of one shared file are restored together', async () => {
  const original = easySave({ gold_0: 1, level_0: 1, gold_1: 2, level_1: 2 });
  const linked = await link(createDirectoryWith({ 'SaveFile.es3': original }));
  await save(
    linked,
    { 'SaveFile.es3': easySave({ gold_0: 5, level_0: 1, gold_1: 6, level_1: 2, gold_2: 7, level_2: 3 }) },
    5,
  );
  await linked.game.timeline.restore({ time: atMinute(1) });
  expect(linked.text('SaveFile.es3')).toBe(original);
});

test('slots that are directories return with their index', async () => {
  const { game, folder } = await link(copyUnitySlots());
  const [original, id, slots] = [readFiles(folder), await getLatestId(game), await listSlotIds(game)];
  const listNotices = async () => Object.fromEntries((await game.listSlots()).map((slot) => [slot.id, slot.notices]));
  const originalNotices = await listNotices();
  for (const slot of slots) await game.deleteSlot(slot);
  await game.timeline.restore({ id });
  expect(await listSlotIds(game)).toEqual(slots);
  expect(Object.keys(readFiles(folder)).sort()).toEqual(Object.keys(original).sort());
  expect(await listNotices()).toEqual(originalNotices);
});

test('a history without snapshots gets them by time, with its pins and its deleted slots', async () => {
  const linked = await link(createDirectoryWith({ 'slot1.json': createSave(1) }));
  await save(linked, { 'slot2.json': createSave(2) }, 10);
  await save(linked, { 'slot1.json': createSave(3) }, 20);
  await linked.game.pin('slot1.json', 1, { pinned: true, label: 'Start' });
  await linked.game.deleteSlot('slot2.json');
  removeSnapshotNotes(linked.historyRoot);

  const game = await linked.reopen();
  await game.snapshot();
  expect(await listSnapshots(game)).toMatchObject([
    { changes: [{ slot: 'slot2.json', version: null }] },
    { time: atMinute(20), changes: [{ slot: 'slot1.json', version: 2 }], summary: { isEstimated: true } },
    { time: atMinute(10), changes: [{ slot: 'slot2.json', version: 1 }] },
    { time: LONG_AGO, mark: { pinned: true, label: 'Start' } },
  ]);
  await game.timeline.restore({ time: atMinute(15) });
  expect(readFiles(linked.folder)).toEqual({ 'slot1.json': createSave(1), 'slot2.json': createSave(2) });
});

test('edits that nothing watched get a snapshot each', async () => {
  const { game } = await link(createDirectoryWith({ 'slot1.json': createSave(1) }));
  for (const gold of ['2', '3']) await edit(game, 'slot1.json', '/slot1.json/gold', gold);
  await game.snapshot();
  expect((await listSnapshots(game)).map(({ changes }) => changes[0].version)).toEqual([3, 2, 1]);
});

test('a slot that was erased from the trash is named, and the rest of its snapshot is restored', async () => {
  const linked = await link(createDirectoryWith({ 'slot1.json': createSave(1), 'slot2.json': createSave(2) }));
  await linked.game.emptyTrash([await linked.game.deleteSlot('slot2.json')]);
  await save(linked, { 'slot1.json': createSave(3) }, 5);
  const { warnings } = await linked.game.timeline.restore({ time: LONG_AGO });
  expect(warnings.map((text) => formatText(text))).toEqual([
    'slot2.json was erased from the trash, and cannot come back.',
  ]);
  expect(readFiles(linked.folder)).toEqual({ 'slot1.json': createSave(1) });
});

test('a restore spares the files of a source that was added later, and an unplugged source makes no snapshot', async () => {
  const [first, second] = [
    createDirectoryWith({ 'slot1.json': createSave(1) }),
    createDirectoryWith({ 'world.json': createSave(2) }),
  ];
  const linked = await link(first);
  await save(linked, { 'slot1.json': createSave(3) }, 5);
  const game = await openLinkedGame(
    [
      { name: '', root: first },
      { name: 'worlds', root: second },
    ],
    linked.historyRoot,
  );
  onTestFinished(() => game.close());
  const { files, warnings } = await game.timeline.restore({ time: LONG_AGO });
  expect([files, warnings.length]).toEqual([[{ path: 'slot1.json', action: 'replace' }], 1]);
  expect(readFiles(second)).toEqual({ 'world.json': createSave(2) });

  const latestId = await getLatestId(game);
  rmSync(second, { recursive: true });
  await game.snapshot();
  expect(await getLatestId(game)).toBe(latestId);
});

test('a time before the first snapshot is refused, and the earliest is named', async () => {
  const { game } = await link(createDirectoryWith({ 'slot1.json': createSave(1) }));
  await expect(game.timeline.restore({ time: LONG_AGO - 1 })).rejects.toThrow(new Date(LONG_AGO).toISOString());
});

test('rows are grouped by day and play session, and can be filtered', async () => {
  const linked = await link(createDirectoryWith({ 'slot1.json': createSave(1) }));
  await save(linked, { 'slot2.json': JSON.stringify({ location: 'Old Mill' }) }, 10);
  await save(linked, { 'slot1.json': createSave(2) }, 3 * 24 * 60);
  const { timeline } = linked.game;
  const listKinds = async (filter) => (await timeline.listRows(filter, 0, 99)).rows.map(({ kind }) => kind).join(' ');
  expect(await listKinds({})).toBe('day session snapshot day session snapshot snapshot');
  expect(await listKinds({ slot: 'slot1.json' })).toBe('day session snapshot day session snapshot');
  expect((await timeline.listRows({ query: 'MILL' }, 2, 9)).rows).toMatchObject([{ entry: { time: atMinute(10) } }]);
  expect((await timeline.listRows({}, 4, 1)).rows).toEqual([
    { kind: 'session', startTime: LONG_AGO, endTime: atMinute(10), snapshotCount: 2 },
  ]);
  expect(await timeline.findDayRow({}, atMinute(24 * 60))).toBe(3);
});

test('a snapshot is extracted as a directory or a zip archive, with the index of its time', async () => {
  const linked = await link(createDirectoryWith(mvFiles()));
  const { game, folder } = linked;
  const index = packMv([null, mvEntry(atMinute(9), '02:00:00'), mvEntry(LONG_AGO - 5000, '00:10:00')]);
  await save(linked, { 'file1.rpgsave': mvSave(7), 'global.rpgsave': index }, 9);
  const [later, output] = [readFiles(folder), createTempDirectory()];
  await game.timeline.extractSnapshot({ time: LONG_AGO }, join(output, 'old'));
  expect(readFiles(join(output, 'old'))).toEqual(mvFiles());
  await game.timeline.extractSnapshot({ time: LONG_AGO }, join(output, 'old.zip'));
  const entries = Object.entries(unzipSync(readFileSync(join(output, 'old.zip'))));
  expect(Object.fromEntries(entries.map(([path, bytes]) => [path, Buffer.from(bytes).toString()]))).toEqual(mvFiles());
  expect(await game.timeline.extractVersion('file1.rpgsave', 2, join(output, 'one'))).toEqual(['file1.rpgsave']);
  expect(readFiles(join(output, 'one'))).toEqual({ 'file1.rpgsave': mvSave(7) });

  await expect(game.timeline.extractSnapshot({ time: Infinity }, join(output, 'old'))).rejects.toThrow(/exists/);
  await expect(game.timeline.extractSnapshot({ time: Infinity }, join(folder, 'copy'))).rejects.toThrow(/save folder/);
  expect([readFiles(join(output, 'old')), readFiles(folder)]).toEqual([mvFiles(), later]);
});

/** Restores each snapshot, and expects the files that were there when it was taken. Returns how many there are. */
async function expectExactSnapshots(game, folder, expectedFiles) {
  const ids = (await listSnapshots(game)).map(({ id }) => id).filter((id) => expectedFiles.has(id));
  // A restore adds versions, which would prune the snapshots that are still to be checked.
  await game.storage.setRetention({ latest: 1, hourly: 0, daily: 0, keepAll: true });
  for (const id of ids) {
    await game.timeline.restore({ id });
    expect(readFiles(folder)).toEqual(expectedFiles.get(id));
  }
  return ids.length;
}

test('pruning three autosaves in rotation retains whole snapshots, and a pinned one', async () => {
  const linked = await link(createDirectoryWith({ 'auto0.json': createSave(0) }));
  const { game, folder } = linked;
  const expectedFiles = new Map();
  let pinnedId;
  for (let step = 1; step <= 18; step++) {
    await save(linked, { [`auto${step % 3}.json`]: createSave(step) }, step);
    expectedFiles.set(await getLatestId(game), readFiles(folder));
    if (step === 7) pinnedId = await game.timeline.pinCurrent('Boss');
  }
  await game.storage.setRetention({ latest: 2, hourly: 0, daily: 0 });
  await game.storage.compact();
  expect((await game.history('auto0.json')).length).toBeLessThan(7);
  expect((await listSnapshots(game)).map(({ id }) => id)).toContain(pinnedId);
  const retainedCount = await expectExactSnapshots(game, folder, expectedFiles);
  expect(retainedCount).toBeGreaterThanOrEqual(3);
  expect(retainedCount).toBeLessThan(18);
});

test("a snapshot's pin shows in its slots' histories until no snapshot has it", async () => {
  const linked = await link(createDirectoryWith({ 'slot1.json': createSave(1), 'slot2.json': createSave(2) }));
  await save(linked, { 'slot1.json': createSave(3) }, 5);
  const { game } = linked;
  const ids = (await listSnapshots(game)).map(({ id }) => id);
  const listPins = async (slot) => (await game.history(slot)).map(({ pinned }) => pinned);
  for (const id of ids) await game.timeline.markSnapshot(id, { pinned: true, label: 'Boss' });
  await game.timeline.markSnapshot(ids[0], { pinned: false, label: '' });
  expect([await listPins('slot1.json'), await listPins('slot2.json')]).toEqual([[false, true], [true]]);
  await game.timeline.markSnapshot(ids[1], { pinned: false, label: '' });
  expect([await listPins('slot1.json'), await listPins('slot2.json')]).toEqual([[false, false], [false]]);
});

const PATHS = ['slot1.json', 'slot2.json', 'slot3.json', 'world1/level.json', 'world1/map.json', 'world2/level.json'];
const stepArbitrary = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      written: fc.subarray(PATHS, { minLength: 1, maxLength: 3 }),
      deleted: fc.subarray(PATHS, { maxLength: 2 }),
    }),
  },
  fc.record({ trashedIndex: fc.nat() }),
  fc.record({ restoredIndex: fc.nat() }),
);

test('restoring any retained snapshot gives exactly the files that were there', async () => {
  const property = fc.asyncProperty(
    fc.array(stepArbitrary, { minLength: 6, maxLength: 10 }),
    fc.boolean(),
    async (steps, isPruned) => {
      const linked = await link(createDirectoryWith({ 'slot9.json': createSave(0) }));
      const { game, folder } = linked;
      const expectedFiles = new Map([[await getLatestId(game), readFiles(folder)]]);
      for (const [index, { written, deleted = [], trashedIndex, restoredIndex }] of steps.entries()) {
        const [slots, ids] = [(await listSlotIds(game)).filter((id) => id !== 'slot9.json'), [...expectedFiles.keys()]];
        for (const path of deleted) rmSync(join(folder, path), { force: true });
        if (written)
          writeFiles(
            folder,
            Object.fromEntries(written.map((path) => [path, createSave(path + index)])),
            atMinute(index + 1),
          );
        if (trashedIndex !== undefined && slots.length > 0) await game.deleteSlot(slots[trashedIndex % slots.length]);
        if (restoredIndex !== undefined) await game.timeline.restore({ id: ids[restoredIndex % ids.length] });
        await game.snapshot();
        expectedFiles.set(await getLatestId(game), readFiles(folder));
      }
      if (isPruned) {
        await game.storage.setRetention({ latest: 1, hourly: 0, daily: 0, budget: 1 });
        await game.storage.compact();
      }
      expect(await expectExactSnapshots(game, folder, expectedFiles)).toBeGreaterThan(isPruned ? 0 : 1);
    },
  );
  await fc.assert(property, { numRuns: rounds(5, 1), endOnFailure: true });
});

// Windows cannot copy a directory whose lock file is held.
test.skipIf(process.platform === 'win32')(
  'a kill at any point of a capture, a pruning or a restore leaves whole snapshots and one whole state',
  async () => {
    const root = createTempDirectory();
    const [folder, historyRoot] = [join(root, 'saves'), join(root, 'history')];
    writeFiles(folder, { 'slot1.json': createSave(1), 'slot2.json': createSave(2) });
    const game = await openLinkedGame(folder, historyRoot);
    const states = [];
    async function captureState() {
      states.push(readFiles(folder));
      await game.snapshot();
    }
    await captureState();
    writeFiles(folder, { 'slot1.json': createSave(3), 'slot2.json': createSave(4) }, atMinute(1));
    await captureState();
    await game.storage.setRetention({ latest: 1, hourly: 0, daily: 0 });
    writeFiles(folder, { 'slot1.json': createSave(5), 'slot2.json': createSave(6) }, atMinute(2));
    await captureState();
    rmSync(join(folder, 'slot2.json'));
    writeFiles(folder, { 'slot1.json': createSave(7), 'slot3.json': createSave(8) }, atMinute(3));
    const images = await imagesDuring(root, async () => {
      // The game's files are replaced through named imports of `node:fs`.
      syncBuiltinESMExports();
      await captureState();
      await game.storage.compact();
      await game.timeline.restore({ time: LONG_AGO });
    }).finally(syncBuiltinESMExports);
    await game.close();

    const [sampledImages] = fc.sample(fc.shuffledSubarray(images, { minLength: 10, maxLength: 10 }), 1);
    const imagesDuringSwaps = images.filter((image) => existsSync(join(image, 'history/writing.json')));
    expect(imagesDuringSwaps.length).toBeGreaterThan(2);
    // The journal has absolute paths, so each image is opened where it was taken.
    for (const image of new Set([...sampledImages, ...imagesDuringSwaps])) {
      rmSync(root, { recursive: true });
      cpSync(image, root, { recursive: true, preserveTimestamps: true });
      const reopened = await openLinkedGame(folder, historyRoot);
      await reopened.snapshot();
      expect(states).toContainEqual(readFiles(folder));
      await reopened.storage.setRetention({ latest: 1, hourly: 0, daily: 0, keepAll: true });
      for (const { id } of await listSnapshots(reopened)) {
        await reopened.timeline.restore({ id });
        expect(states).toContainEqual(readFiles(folder));
      }
      expect(readFiles(folder)).toEqual(states[0]);
      await reopened.close();
    }
  },
  120_000,
);
