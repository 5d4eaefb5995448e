import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_RETENTION } from '../../../shared/saves/history/retention.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { pairWith } from '../../backup/testing/computers.ts';
import * as diskSpaceModule from '../../filesystem/disk-space.ts';
import { noise } from '../../store/testing/contents.ts';
import { Catalog } from '../catalog/catalog.ts';
import { getOpenIssues, readHealthRecord } from '../health/record.ts';
import { LONG_AGO, writeFiles } from '../linked-game/testing/games.ts';
import { computeFairShare, enforceSharedLimits, getStorageStatus } from './enforce.ts';
import { getGameDirectory } from './histories.ts';
import { updateStorageLimits } from './limits.ts';

const MINUTE = 60_000;
const SAVE_BYTES = 20_000;

async function createGame(catalog, name) {
  const directory = createTempDirectory();
  const entry = await catalog.add({ kind: 'linked', name, sources: [{ root: directory }] });
  const game = await catalog.open(entry);
  onTestFinished(() => game.close());
  /** The game writes `fileName` at `minute` of play. */
  async function play(minute, fileName = 'world.sav') {
    writeFiles(directory, { [fileName]: noise(SAVE_BYTES, `${name} ${minute}`) }, LONG_AGO + minute * MINUTE);
    await game.snapshot();
  }
  return {
    game,
    directory,
    play,
    enforceBudget: (options = { milestones: false }) => game.storage.fitBudget(options),
    listIssues: () => listIssueKinds(getGameDirectory(catalog, entry.id)),
  };
}

const listIssueKinds = (directory) => getOpenIssues(readHealthRecord(directory)).map(({ kind }) => kind);

test('a budget that pruning cannot meet is a health issue until the user decides', async () => {
  const { game, play, enforceBudget, listIssues } = await createGame(new Catalog(createTempDirectory()), 'Farm');
  for (let minute = 0; minute < 6; minute++) await play(minute);
  await game.storage.setRetention({ ...DEFAULT_RETENTION, budget: 2 * SAVE_BYTES });
  await enforceBudget();
  expect([listIssues(), (await game.history('world.sav')).length]).toEqual([['budget'], 6]);
  await enforceBudget({ milestones: true });
  expect(listIssues()).toEqual([]);
});

describe('the limit for all games', () => {
  test('gives small histories all that they have, and the others equal shares', () => {
    expect(computeFairShare([100, 10, 70], 90)).toBe(40);
    expect(computeFairShare([10, 20], 30)).toBe(Infinity);
  });

  test('prunes the largest history, and is a health issue once only protected versions remain', async () => {
    const catalog = new Catalog(createTempDirectory());
    const [large, small] = [await createGame(catalog, 'Large'), await createGame(catalog, 'Small')];
    for (let index = 0; index < 15; index++) await large.play(10 * index);
    for (let index = 0; index < 6; index++) await small.play(10 * index);
    const countVersions = () =>
      Promise.all([large, small].map(async ({ game }) => (await game.history('world.sav')).length));

    await updateStorageLimits(catalog.home, { maxBytes: 14 * SAVE_BYTES });
    await enforceSharedLimits(catalog);
    const usages = await Promise.all([large, small].map(({ game }) => game.storage.diskUse()));
    expect(usages[0].history + usages[1].history).toBeLessThanOrEqual(14 * SAVE_BYTES);
    expect([(await countVersions())[1], listIssueKinds(catalog.home)]).toEqual([6, []]);
    const cachedStatus = await getStorageStatus(catalog);
    rmSync(join(catalog.home, 'history-sizes.json'));
    expect(cachedStatus.usedBytes).toBe((await getStorageStatus(catalog)).usedBytes);

    await updateStorageLimits(catalog.home, { maxBytes: 1 });
    await enforceSharedLimits(catalog);
    expect([await countVersions(), listIssueKinds(catalog.home)]).toEqual([[4, 4], ['budget']]);

    await updateStorageLimits(catalog.home, { maxBytes: undefined });
    expect(listIssueKinds(catalog.home)).toEqual([]);
  });

  test('is off while its file is corrupt', async () => {
    const catalog = new Catalog(createTempDirectory());
    expect((await getStorageStatus(catalog)).effective.maxBytes).toBe(20e9);
    writeFileSync(join(catalog.home, 'storage.json'), '{"format": 1, "maxBytes": 5000000');
    expect((await getStorageStatus(catalog)).effective.maxBytes).toBe(Number.MAX_SAFE_INTEGER);
  });
});

describe('autosaves with a new name each', () => {
  const getName = (index) => `autosave-2024-03-05-${1000 + index}.sav`;
  const listTrashIds = async (game) => (await game.listTrash()).map(({ slot }) => slot.id).sort();

  test('that the game deleted in rotation are pruned, except the first and a pin', async () => {
    const { game, directory, play, enforceBudget } = await createGame(new Catalog(createTempDirectory()), 'Colony');
    await game.storage.setRetention({ ...DEFAULT_RETENTION, budget: 1 });
    for (let index = 0; index < 10; index++) {
      if (index >= 2) rmSync(join(directory, getName(index - 2)));
      await play(4 * index, getName(index));
      if (index === 3) await game.pin(getName(3), 1, { pinned: true, label: '' });
    }
    await enforceBudget();
    // Save 7 is from the last ten minutes, and 2 is in the pinned snapshot. Deletions have today's date, so 1 ends a session.
    expect(await listTrashIds(game)).toEqual([0, 1, 2, 3, 7].map(getName));
    expect(readdirSync(directory).sort()).toEqual([8, 9].map(getName));
    expect([await game.snapshot(), (await game.verify()).problems]).toEqual([[], []]);
  });

  test('are pruned by the limit for all games', async () => {
    const catalog = new Catalog(createTempDirectory());
    const { game, directory, play } = await createGame(catalog, 'Colony');
    for (let index = 0; index < 10; index++) {
      if (index >= 2) rmSync(join(directory, getName(index - 2)));
      await play(4 * index, getName(index));
    }
    await updateStorageLimits(catalog.home, { maxBytes: 5 * SAVE_BYTES });
    await enforceSharedLimits(catalog);
    expect((await listTrashIds(game)).length).toBeLessThanOrEqual(4);
    expect([listIssueKinds(catalog.home), await game.snapshot()]).toEqual([[], []]);
  });

  test('that were pruned do not come back from the backup or from another computer', async () => {
    const { pc, deck, settle } = await pairWith({ [getName(0)]: noise(100), [getName(1)]: noise(100, 1) });
    await pc.with((game) => game.storage.setRetention({ ...DEFAULT_RETENTION, keepAll: true }));
    const startTime = Date.now() - 60 * MINUTE;
    for (let index = 2; index < 7; index++) {
      rmSync(join(pc.saves, getName(index - 2)));
      pc.play({ [getName(index)]: noise(100, index) }, startTime + 8 * index * MINUTE);
      await settle();
    }
    await pc.with(async (game) => {
      await game.storage.setRetention({ ...DEFAULT_RETENTION, budget: 1 });
      await game.storage.fitBudget({ milestones: false });
    });
    const trashIds = await pc.with(listTrashIds);
    expect(trashIds).not.toContain(getName(3));
    await settle();
    expect(await pc.with(listTrashIds)).toEqual(trashIds);
    expect(readdirSync(pc.saves).sort()).toEqual([5, 6].map(getName));
    // The other computer's game rotates its own files.
    expect(readdirSync(deck.saves).sort()).toEqual([0, 1, 2, 3, 4, 5, 6].map(getName));
  });

  test.each([
    ['most of them at once', [0, 1, 2, 3, 4]],
    ['one from the middle', [2]],
  ])('stay under any budget after a deletion of %s, which may be a loss', async (_, deletedIndexes) => {
    const { game, directory, play, enforceBudget } = await createGame(new Catalog(createTempDirectory()), 'Colony');
    await game.storage.setRetention({ ...DEFAULT_RETENTION, budget: 1 });
    for (let index = 0; index < 7; index++) await play(20 * index, getName(index));
    for (const index of deletedIndexes) rmSync(join(directory, getName(index)));
    await enforceBudget();
    await game.snapshot();
    await enforceBudget();
    expect(await listTrashIds(game)).toEqual(deletedIndexes.map(getName));
  });
});

test('a small history survives a disk that another program has filled', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { game, play } = await createGame(catalog, 'Farm');
  for (let index = 0; index < 8; index++) await play(10 * index);
  const diskSpace = vi.spyOn(diskSpaceModule, 'getDiskSpace').mockReturnValue({ freeBytes: 50e6, totalBytes: 1e12 });
  onTestFinished(() => diskSpace.mockRestore());
  await expect(play(80)).rejects.toMatchObject({ code: 'ENOSPC' });
  expect(await game.history('world.sav')).toHaveLength(8);
});

test('a floor above the free space refuses the version, reports that, and still allows a restore', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { game, play, listIssues } = await createGame(catalog, 'Farm');
  await play(0);
  await updateStorageLimits(catalog.home, { minFreeBytes: 1e15 });
  await expect(play(1)).rejects.toMatchObject({ code: 'ENOSPC', message: expect.stringContaining('save itself') });
  expect([listIssues(), (await game.history('world.sav')).length]).toEqual([['disk-space'], 1]);

  expect(await game.restore('world.sav', 1)).toBe(3);
  await updateStorageLimits(catalog.home, { minFreeBytes: 0 });
  await enforceSharedLimits(catalog);
  expect(listIssues()).toEqual([]);
});

test.each(['world.sav', 'autosave-#.sav'])(
  'a full disk prunes no version of %s from the last ten minutes of play, and takes saves again after those',
  async (pattern) => {
    const catalog = new Catalog(createTempDirectory());
    const { game, directory, play } = await createGame(catalog, 'Farm');
    const getName = (index) => pattern.replace('#', index);
    async function playInRotation(index) {
      if (getName(index) !== getName(0)) rmSync(join(directory, getName(index - 2)), { force: true });
      await play(index / 2, getName(index));
    }
    for (let index = 0; index < 18; index++) await playInRotation(index);
    const gamesDirectory = join(catalog.home, 'games');
    const totalBytes = diskSpaceModule.measureDirectory(gamesDirectory) + 12 * SAVE_BYTES;
    await updateStorageLimits(catalog.home, { minFreeBytes: 12 * SAVE_BYTES });
    const diskSpace = vi.spyOn(diskSpaceModule, 'getDiskSpace').mockImplementation(() => ({
      totalBytes,
      freeBytes: totalBytes - diskSpaceModule.measureDirectory(gamesDirectory),
    }));
    onTestFinished(() => diskSpace.mockRestore());
    const countVersions = () =>
      game.exclusively(async (store, heads) => {
        const histories = await Promise.all([...heads.values()].map(({ stored }) => store.history(stored.id)));
        return histories.flat().length;
      });

    await expect(playInRotation(18)).rejects.toMatchObject({ code: 'ENOSPC' });
    expect(await countVersions()).toBe(18);
    rmSync(join(directory, getName(18)));
    await playInRotation(40);
    expect((await game.history(getName(40)))[0].time).toBe(LONG_AGO + 20 * MINUTE);
    expect((await game.verify()).problems).toEqual([]);
  },
);
