import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { computer } from '../backup/testing/computers.ts';
import { getOpenIssues, readHealthRecord } from '../games/health/record.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { listFiles, flipByte } from '../store/testing/files.ts';
import { createSave } from '../store/testing/histories.ts';
import { IDLE_JOBS } from './idle-jobs.ts';
import { repairGame } from './repair.ts';

DEBOUNCE_INTERVALS.debounce = 0;

/** Three versions in the history and the backup. The whole copy that all three need is damaged, and has no parity. */
async function createDamagedGame() {
  const pc = await computer(createTempDirectory(), {});
  for (const round of [1, 2, 3]) {
    pc.play({ 'slot.dat': createSave(round) });
    await pc.sync();
  }
  await pc.with((game) => game.storage.compact());
  const listing = { catalog: pc.catalog, entry: await pc.entry() };
  const history = pc.catalog.getHistoryDirectory(listing.entry.id);
  rmSync(join(history, 'parity'), { recursive: true });
  flipByte(listFiles(join(history, 'archives'))[0], 0.1);
  return { pc, listing, history };
}

async function runIdleJobs(listing) {
  for (const job of IDLE_JOBS) await job({ ...listing, signal: new AbortController().signal });
}

async function expectFirstVersion(pc) {
  await pc.with((game) => game.restore('slot.dat', 1));
  expect(pc.files()['slot.dat']).toBe(createSave(1).toString());
}

test('the live file repairs all versions that build on it, also while the backup is away', async () => {
  const { pc, listing } = await createDamagedGame();
  renameSync(pc.backup, join(createTempDirectory(), 'away'));
  const { problems, notices } = await pc.with((game) => repairGame(game, listing));
  expect(problems).toEqual([]);
  expect(notices.map((notice) => formatText(notice))).toEqual([
    expect.stringContaining('The backup could not be used'),
    '1 damaged item was repaired.',
  ]);
  await expectFirstVersion(pc);
});

test('idle time repairs from the backup what the live files no longer hold', async () => {
  const { pc, listing } = await createDamagedGame();
  pc.play({ 'slot.dat': createSave(9, 24_000, 'new game') });
  await runIdleJobs(listing);
  expect((await pc.with((game) => game.verify())).problems).toEqual([]);
  await expectFirstVersion(pc);
});

test('damage that no copy repairs is a health issue, until a repair succeeds', async () => {
  const { pc, listing } = await createDamagedGame();
  const away = join(createTempDirectory(), 'away');
  const gameDirectory = pc.catalog.getFilePath(listing.entry.id, '');
  const listKinds = () => getOpenIssues(readHealthRecord(gameDirectory)).map(({ kind }) => kind);
  renameSync(pc.backup, away);
  pc.play({ 'slot.dat': createSave(9, 24_000, 'new game') });
  await runIdleJobs(listing);
  expect(listKinds()).toContain('history');
  renameSync(away, pc.backup);
  expect((await pc.with((game) => repairGame(game, listing))).problems).toEqual([]);
  expect(listKinds()).not.toContain('history');
});
