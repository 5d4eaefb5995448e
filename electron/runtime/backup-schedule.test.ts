import { afterEach, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { writeSettings } from '../backup/settings.ts';
import { BackupSchedule } from './background-jobs.ts';
import { Scheduler } from './scheduler.ts';

afterEach(() => void vi.useRealTimers());

test('a slow backup is polled less often, but soon after a suspend or a failure', async () => {
  const home = createTempDirectory();
  await writeSettings(home, { format: 1, secret: '', folder: home });
  vi.useFakeTimers();
  const result = { games: [], problem: undefined };
  const call = vi.fn(() => new Promise((resolve) => setTimeout(() => resolve(result), 20_000)));
  const schedule = new BackupSchedule({
    catalog: { home },
    scheduler: new Scheduler(expect.unreachable),
    settings: { paused: false, passwords: new Map() },
    emit() {},
    createRunner: () => ({ call, close: async () => true }),
  });
  async function countSyncsDuring(seconds) {
    call.mockClear();
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return call.mock.calls.length;
  }
  expect(await countSyncsDuring(200)).toBe(1);
  expect(await countSyncsDuring(70)).toBe(1);
  vi.setSystemTime(Date.now() + 3_600_000);
  result.problem = { code: 'backup-missing' };
  expect(await countSyncsDuring(30)).toBe(1);
  expect(await countSyncsDuring(50)).toBe(1);
  await Promise.all([schedule.close(), vi.advanceTimersByTimeAsync(20_000)]);
  expect(await countSyncsDuring(600)).toBe(0);
});
