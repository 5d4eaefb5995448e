import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IdleJobSchedule } from './background-jobs.ts';
import { Scheduler } from './scheduler.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('the earliest time applies, a task never overlaps itself, and an error stops nothing', async () => {
  const onError = vi.fn();
  const scheduler = new Scheduler(onError);
  const startTimes = [];
  const task = async () => {
    startTimes.push(performance.now());
    await new Promise((resolve) => setTimeout(resolve, 100));
    throw new Error('failed');
  };
  for (const delayMs of [500, 10, 900]) scheduler.schedule(task, delayMs);
  await vi.advanceTimersByTimeAsync(50);
  scheduler.schedule(task);
  await vi.advanceTimersByTimeAsync(2000);
  expect(startTimes).toHaveLength(2);
  expect(startTimes[1] - startTimes[0]).toBeGreaterThanOrEqual(100);
  expect(onError).toHaveBeenCalledTimes(2);
  scheduler.schedule(task, 10);
  await scheduler.cancel(task);
  expect(vi.getTimerCount()).toBe(0);
});

test('idle jobs wait until no game is saving, are aborted by a save, and run again', async () => {
  const calls = [];
  const call = (_, { entry }, signal) =>
    new Promise((resolve) => {
      calls.push({ game: entry.id, signal });
      setTimeout(resolve, 100);
    });
  const jobs = new IdleJobSchedule({
    catalog: { get: async (id) => ({ id, kind: 'linked' }), list: async () => [{ id: 'c' }] },
    scheduler: new Scheduler(expect.unreachable),
    settings: { paused: false, passwords: new Map() },
    createRunner: () => ({ call }),
  });
  async function setActive(game, isActive, durationMs) {
    jobs.setActive(game, isActive);
    await vi.advanceTimersByTimeAsync(durationMs);
    return calls.map(({ game: id, signal }) => (signal.aborted ? `${id} aborted` : id));
  }
  await setActive('a', true, 10);
  await setActive('b', true, 10);
  expect(await setActive('a', false, 1000)).toEqual([]);
  expect(await setActive('b', false, 10)).toEqual(['a']);
  expect(await setActive('b', true, 1000)).toEqual(['a aborted']);
  expect(await setActive('b', false, 1000)).toEqual(['a aborted', 'a', 'b']);
  await vi.advanceTimersByTimeAsync(10 * 60_000);
  expect(calls.at(-1).game).toBe('c');
});

test('idle jobs run to their end every ten minutes while a game never stops saving', async () => {
  const calls = [];
  const call = (_, { entry }, signal) =>
    new Promise((resolve) => {
      calls.push({ game: entry.id, signal });
      setTimeout(resolve, 5000);
    });
  const jobs = new IdleJobSchedule({
    catalog: { get: async (id) => ({ id, kind: 'linked' }), list: async () => [{ id: 'unplayed' }] },
    scheduler: new Scheduler(expect.unreachable),
    settings: { paused: false, passwords: new Map() },
    createRunner: () => ({ call }),
  });
  jobs.setActive('a', true);
  await vi.advanceTimersByTimeAsync(10 * 60_000 + 1000);
  jobs.setActive('b', true);
  jobs.setActive('b', false);
  await vi.advanceTimersByTimeAsync(11 * 60_000);
  expect(calls.map(({ game, signal }) => [game, signal.aborted])).toEqual(['a', 'a', 'b'].map((id) => [id, false]));
  await vi.advanceTimersByTimeAsync(6 * 3_600_000);
  expect(calls.map(({ game }) => game)).toContain('unplayed');
});
