import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { Journal } from './journal.ts';
import { recoverJournal, replaceFiles } from './replace-files.ts';
import { SaveDirectory } from '../scan/save-directory.ts';
import { createSlotFile } from '../../../filesystem/slot-file.ts';
import { readFiles, createDirectoryWith } from '../testing/games.ts';
import { failure, intercept } from '../testing/obstacles.ts';

const CHANGES = [
  { path: 'slot/gone' },
  { path: 'slot/new/c', file: createSlotFile(Buffer.from('C')) },
  { path: 'slot/a', file: createSlotFile(Buffer.from('A')) },
  { path: 'index', file: createSlotFile(Buffer.from('I')) },
];
const DONE = { 'slot/a': 'A', 'slot/new/c': 'C', index: 'I' };

const listed = () =>
  new SaveDirectory(createDirectoryWith({ 'slot/a': 'a', 'slot/gone': 'g', index: 'i' }), {}).relisted();
const replace = (folder, record = async () => {}) =>
  replaceFiles(folder, CHANGES, new Journal(createTempDirectory()), record);

test.each([1, 2, 3, 4])('a failure of rename %i leaves every file as it was', async (failing) => {
  const folder = await listed();
  const before = readFiles(folder.root, { times: true });
  intercept('renameSync', (call) => {
    if (call === failing) throw failure('EIO');
  });
  await expect(replace(folder)).rejects.toMatchObject({ code: 'EIO' });
  expect(readFiles(folder.root, { times: true })).toEqual(before);
});

test('a passing lock is waited out, and a disk without hard links works too', async () => {
  const folder = await listed();
  intercept('renameSync', (call) => {
    if (call % 3) throw failure('EPERM');
  });
  intercept('linkSync', (call) => {
    if (call > 1) throw failure('EPERM');
  });
  await replace(folder);
  expect(readFiles(folder.root)).toEqual(DONE);
});

test('a file that the game wrote after the listing is left, and so are the others', async () => {
  const folder = await listed();
  fs.writeFileSync(join(folder.root, 'index'), 'the game');
  await expect(replace(folder)).rejects.toMatchObject({
    code: 'file-changed',
  });
  expect(readFiles(folder.root)).toEqual({ 'slot/a': 'a', 'slot/gone': 'g', index: 'the game' });
});

test.skipIf(process.platform === 'win32')('what the game writes at the very moment of the rename is kept', async () => {
  const folder = await listed();
  intercept('renameSync', (call) => call === 3 && fs.writeFileSync(join(folder.root, 'slot/a'), 'the game'));
  await expect(replace(folder)).rejects.toMatchObject({
    code: 'file-changed',
  });
  expect(readFiles(folder.root)).toEqual({ 'slot/a': 'the game', 'slot/gone': 'g', index: 'i' });
});

test('a failure to keep the old copy is tried again, so that the write can still be taken back', async () => {
  const folder = await listed();
  const before = readFiles(folder.root, { times: true });
  for (const name of ['linkSync', 'copyFileSync']) {
    intercept(name, (call) => {
      if (call === 1) throw failure('EBUSY');
    });
  }
  intercept('renameSync', (_, __, to) => {
    if (to.endsWith('index')) throw failure('EIO');
  });
  await expect(replace(folder)).rejects.toMatchObject({ code: 'EIO' });
  expect(readFiles(folder.root, { times: true })).toEqual(before);
});

test('files that cannot be put back are reported as that, and put back at the next chance', async () => {
  const folder = await listed();
  const before = readFiles(folder.root, { times: true });
  const journal = new Journal(createTempDirectory());
  let broken = false;
  intercept('renameSync', () => {
    if (broken) throw failure('EIO');
  });
  const record = () => Promise.reject(((broken = true), failure('ENOSPC')));
  await expect(replaceFiles(folder, CHANGES, journal, record)).rejects.toMatchObject({ code: 'half-written' });
  broken = false;
  await recoverJournal(folder.paths, journal);
  expect(readFiles(folder.root, { times: true })).toEqual(before);
});
