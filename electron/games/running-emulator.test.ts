import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { createComputer } from '../backup/testing/library.ts';
import { createPs1Card, createPs1Save } from '../formats/consoles/testing/saves.ts';
import { snapshotAndCheck } from './health/overview.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { findEmulatorProgram } from './running.ts';

DEBOUNCE_INTERVALS.debounce = DEBOUNCE_INTERVALS.suspect = 0;

const createCard = (fill) => createPs1Card(createPs1Save('BASLUS-00001A', 'Lantern', { fill }));

test.each([
  ['/tmp/.mount_a/usr/bin/duckstation-qt', 'duckstation-qt'],
  ['C:\\Dolphin-x64\\Dolphin.exe', 'dolphin.exe'],
  ['/usr/bin/dolphin', undefined],
  ['/opt/duckstation/updater', undefined],
])('the emulator in %s is %s', (path, expected) => {
  expect(findEmulatorProgram({ programPaths: [path] }, ['duckstation', 'dolphin'])).toBe(expected);
});

test.runIf(process.platform === 'linux').each([
  ['card:a.mcd', 'a.mcd', { container: { kind: 'ps1-card', selector: 'SLUS-00001' } }],
  ['whole-card', '', { include: ['a.mcd'] }],
])('a restore to a source with the role %s is refused until its emulator exits', async (role, path, selection) => {
  const pc = await createComputer();
  const readCard = () => readFileSync(join(pc.home, 'a.mcd'));
  pc.write({ 'a.mcd': createCard(1) });
  // No other test may find its emulator running.
  const emulatorId = `lumen${process.pid}`;
  const sources = [{ ...selection, root: join(pc.home, path), identities: [`emulator:${emulatorId}:${role}`] }];
  await snapshotAndCheck(pc.catalog, await pc.catalog.add({ kind: 'linked', name: 'Lantern', sources }));
  pc.write({ 'a.mcd': createCard(2) });
  const program = join(createTempDirectory(), `${emulatorId}-qt`);
  copyFileSync('/bin/cat', program);
  const emulator = spawn(program);
  onTestFinished(() => void emulator.kill());
  await once(emulator, 'spawn');

  await pc.withGame('Lantern', async (game) => {
    const [{ id }] = await game.listSlots();
    await expect(game.restore(id, 1)).rejects.toThrow(`${emulatorId}-qt is running`);
    expect(await game.timeline.detectActivity()).toBe('running');
    expect(readCard().equals(createCard(2))).toBe(true);
    emulator.kill();
    await once(emulator, 'exit');
    await game.restore(id, 1);
  });
  expect(readCard().equals(createCard(1))).toBe(true);
});
