import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY } from '../../shared/saves/history/retention.ts';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { Store } from '../store/index.ts';
import { setBackupPassword } from './index.ts';
import { sumBundleBytes, computer, listBundleFiles } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const listParityFiles = (backup) =>
  readdirSync(backup, { recursive: true }).flatMap((path) => (path.endsWith('.parity') ? join(backup, path) : []));

/** Six compressed saves that differ in a few bytes, backed up before and after compaction. */
async function createCompactedBackup() {
  const world = randomBytes(20_000).toString('hex');
  const pc = await computer(createTempDirectory(), {});
  const play = (day) => pc.play({ 'slot.sav': gzipSync(JSON.stringify({ days: 'x'.repeat(day * 7), world })) });
  for (let day = 1; day <= 6; day++) {
    play(day);
    await pc.sync();
  }
  const plainBytes = sumBundleBytes(pc.backup);
  const store = await Store.open(pc.catalog.getHistoryDirectory((await pc.entry()).id), { compress: true });
  await store.compact().finally(() => store.close());
  await pc.sync();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => new Date().getTime() + 2 * DAY);
  onTestFinished(() => clock.mockRestore());
  await pc.sync();
  return { pc, play, plainBytes };
}

/** Works on a copy, so that the backup gets no second computer's files. */
async function restoreCopy(backup, password) {
  const fresh = await computer(tempCopy(backup), {}, password);
  const { received, failed } = await fresh.sync({ apply: true });
  return { received, failed, files: fresh.files() };
}

test('a compacted history is backed up as deltas, which survive a bad sector anywhere', async () => {
  const { pc, play, plainBytes } = await createCompactedBackup();
  expect(sumBundleBytes(pc.backup)).toBeLessThan(plainBytes / 3);
  const file = listParityFiles(pc.backup)[0].slice(0, -'.parity'.length);
  play(7);
  await pc.sync();
  const bytes = readFileSync(file);
  for (const offset of [0, 8192, bytes.length - 4096]) {
    writeFileSync(file, Buffer.from(bytes).fill(0, offset, offset + 4096));
    expect(await restoreCopy(pc.backup)).toEqual({ received: 7, failed: 0, files: pc.files() });
  }
  await pc.sync();
  expect([listBundleFiles(pc.backup).includes(file), listParityFiles(pc.backup).length]).toEqual([false, 1]);
});

test('parity follows a change of password, and is replaced when it is damaged', async () => {
  const { pc } = await createCompactedBackup();
  await setBackupPassword(pc.catalog.home, 'tide');
  await pc.sync();
  const [parityFile, ...others] = listParityFiles(pc.backup);
  expect([basename(parityFile).split('-').length, others]).toEqual([4, []]);
  writeFileSync(parityFile, 'damaged');
  await pc.sync({ thorough: true });
  const file = parityFile.slice(0, -'.parity'.length);
  writeFileSync(file, readFileSync(file).fill(0, 5000, 6000));
  expect(await restoreCopy(pc.backup, 'tide')).toMatchObject({ received: 6, failed: 0 });
});

test('deltas give way to plain bundles while an earlier release uses the directory', async () => {
  const { pc, plainBytes } = await createCompactedBackup();
  const marker = join(pc.backup, 'slotkeeper-1-0123456789abcdef-0.backup');
  writeFileSync(marker, '');
  await pc.sync();
  expect(listParityFiles(pc.backup)).toEqual([]);
  expect(sumBundleBytes(pc.backup)).toBeGreaterThan(plainBytes / 2);
  rmSync(marker);
  expect(await restoreCopy(pc.backup)).toMatchObject({ received: 6, failed: 0 });
});

test('a check repairs a compacted history whose archive is damaged beyond its parity', async () => {
  const { pc } = await createCompactedBackup();
  const history = pc.catalog.getHistoryDirectory((await pc.entry()).id);
  const files = readdirSync(history, { recursive: true }).filter((path) => /^archives.[\da-f]/.test(path));
  expect(files).not.toEqual([]);
  for (const file of files.map((path) => join(history, path))) {
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.fill(0, 1000, bytes.length - 1000));
  }
  const { repaired, failed } = await pc.sync({ thorough: true });
  expect([repaired > 0, failed, (await pc.with((game) => game.verify())).problems]).toEqual([true, 0, []]);
});
