import { describe, expect, test } from 'vitest';
import { MAX_ARCHIVED_BYTES, measureArchivableBytes } from '../../shared/saves/history/archivable.ts';
import { PRUNABLE_CLASSES } from '../../shared/saves/history/budget.ts';
import { DEFAULT_RETENTION } from '../../shared/saves/history/retention.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { Store } from './index.ts';
import { noise, save } from './testing/contents.ts';
import { createSave } from './testing/histories.ts';

const [MINUTE, DAY] = [60_000, 86_400_000];
const START_TIME = 1e12;
const SAVE_BYTES = 10_000;

/** `saves` are pairs of a slot index and a time. No two share a byte. */
async function createStore(saves, budget) {
  const store = await Store.open(createTempDirectory(), { create: true, compress: true });
  await store.setRetention({ ...DEFAULT_RETENTION, budget });
  let slotCount = 0;
  for (const [index, [slotIndex, time]] of saves.entries()) {
    const change = save({ world: noise(SAVE_BYTES, index) }, { time: START_TIME + time });
    if (slotIndex < slotCount) await store.commit(String(slotIndex), change);
    else await store.createSlot(change);
    slotCount = Math.max(slotCount, slotIndex + 1);
  }
  return store;
}

async function listSaveTimes(store) {
  const histories = await Promise.all((await store.listSlots()).map(({ id }) => store.history(id)));
  return histories.flatMap((history) => history.map(({ time }) => time - START_TIME)).sort((a, b) => a - b);
}

const createList = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));

describe('with more ends of play sessions than the budget holds', () => {
  const sessionEnds = createList(12, (day) => day * DAY + 20 * MINUTE);
  const oldTimes = sessionEnds.flatMap((time) => [time - 20 * MINUTE, time]);
  const recentTimes = createList(15, (index) => 12 * DAY + 20 * MINUTE + index * 28_000);
  const saves = [...oldTimes, 12 * DAY, ...recentTimes].map((time) => [0, time]);

  test('the last ten minutes of play stay, and so do the ends', async () => {
    const store = await createStore(saves, 5 * SAVE_BYTES);
    const { historyBytes, budgetBytes } = await store.fitBudget();
    expect(await listSaveTimes(store)).toEqual([0, ...sessionEnds, ...recentTimes]);
    expect(historyBytes).toBeGreaterThan(budgetBytes);
  });

  test('a full disk takes ends of sessions, and never a recent version, the first, a pin or the one to restore', async () => {
    const store = await createStore(saves);
    await store.pin('0', 4, { pinned: true, label: '' });
    const options = {
      versionClasses: PRUNABLE_CLASSES.fullDisk,
      retainedVersionIds: new Set([(await store.describe('0', { version: 6 })).versionId]),
    };
    await store.fitBudget({ ...options, maxBytes: 24 * SAVE_BYTES });
    const times = await listSaveTimes(store);
    expect(times.slice(-15)).toEqual(recentTimes);
    expect(times.length).toBeLessThanOrEqual(25);
    await store.fitBudget({ ...options, maxBytes: 0 });
    expect(await listSaveTimes(store)).toEqual([0, sessionEnds[1], sessionEnds[2], ...recentTimes]);
    await store.fitBudget({ ...options, maxBytes: 0, versionClasses: PRUNABLE_CLASSES.noRoomToSave });
    expect(await listSaveTimes(store)).toEqual([0, sessionEnds[1], sessionEnds[2], recentTimes.at(-1)]);
    expect((await store.verify()).problems).toEqual([]);
  });
});

test('three slots in rotation, each saved every 45 minutes, are one play session to the budget', async () => {
  const saves = createList(30, (index) => [index % 3, index * 15 * MINUTE]);
  const store = await createStore(saves);
  const { historyBytes } = await store.fitBudget({ maxBytes: 15 * SAVE_BYTES });
  expect(historyBytes).toBeLessThanOrEqual(15 * SAVE_BYTES);
  expect((await listSaveTimes(store)).slice(-9)).toEqual(saves.slice(-9).map(([, time]) => time));
});

test('neither a save nor a limit prunes versions that fit as deltas', async () => {
  const store = await createStore([], 30_000);
  const times = createList(18, (index) => index * 6 * MINUTE);
  for (const [index, time] of times.entries()) {
    const change = save({ world: createSave(index) }, { time: START_TIME + time });
    await (index === 0 ? store.createSlot(change) : store.commit('0', change));
  }
  expect((await store.diskUse()).history).toBeGreaterThan(60_000);
  expect((await store.fitBudget()).historyBytes).toBeLessThan(30_000);
  expect(await listSaveTimes(store)).toEqual(times);
});

test('only the chunks of objects that are too large for deltas count at a save', async () => {
  const store = await createStore([]);
  const large = Buffer.concat([noise(100_000, 1), Buffer.alloc(MAX_ARCHIVED_BYTES)]);
  await store.createSlot(save({ large, small: noise(50_000, 2) }));
  const byteCount = await measureArchivableBytes(store.context);
  expect([byteCount > 50_000, byteCount < 60_000]).toEqual([true, true]);
});

describe('saves that the game names anew and deletes', () => {
  const times = createList(60, (index) => index * 15_000);
  const saves = times.map((time, index) => [index, time]);
  const rotatedSeries = [times.map((_, index) => ({ id: String(index), isDeleted: index < 57 }))];

  test('are pruned by age as the versions of one slot are, except a pin', async () => {
    const store = await createStore(saves);
    await store.pin('1', 1, { pinned: true, label: '' });
    await store.fitBudget({ rotatedSeries });
    const remaining = await listSaveTimes(store);
    expect(remaining.slice(0, 5)).toEqual([0, 15_000, 75_000, 135_000, 195_000]);
    expect(remaining.slice(-41)).toEqual(times.slice(-41));
    expect(await store.listPrunedSlotUids()).toHaveLength(60 - remaining.length);
    expect(await store.listTrash()).toEqual([]);
  });

  test('count as history under a budget', async () => {
    const store = await createStore(saves, 1);
    await store.fitBudget({ rotatedSeries });
    expect(await listSaveTimes(store)).toEqual([0, ...times.slice(-41)]);
  });

  test('all stay where every version is kept', async () => {
    const store = await createStore(saves);
    await store.setRetention({ ...DEFAULT_RETENTION, keepAll: true, budget: 1 });
    await store.fitBudget({ rotatedSeries });
    expect(await listSaveTimes(store)).toEqual(times);
  });
});
