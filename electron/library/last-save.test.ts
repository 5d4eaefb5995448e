import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { encodeValues } from '../../shared/saves/encoding/values.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { Store } from '../store/index.ts';
import { readContents } from '../store/testing/files.ts';

let library;

beforeAll(async () => {
  const entryPoints = [join(import.meta.dirname, '../index.ts')];
  const options = { bundle: true, platform: 'node', format: 'cjs', write: false, logLevel: 'error' };
  library = (await build({ entryPoints, ...options })).outputFiles[0].text;
});

afterEach(() => vi.restoreAllMocks());

/** Runs `code` in a process that has opened a new store, with a slot "game" of 1 gold. */
function runGame(code, options = {}) {
  const directory = createTempDirectory();
  const root = join(directory, 'saves');
  writeFileSync(join(directory, 'library.cjs'), library);
  const program = `
    require('./library.cjs').openSaves('saves', ${JSON.stringify(options)}).then(async (saves) => {
      await saves.saveObjects('game', { gold: 1, map: 'cave' });
      ${code}
    });`;
  return { root, ...spawnSync(process.execPath, ['-e', program], { cwd: directory, encoding: 'utf8' }) };
}

const SAVE = "saves.saveObjects('game', { gold: 2 })";
const SAVE_AT_EXIT = `process.on('exit', () => ${SAVE})`;
const listJournal = (root) => readdirSync(join(root, 'journal'));
const spyOnWarnings = () => vi.spyOn(console, 'warn').mockImplementation(() => {});

test.each([
  ['in an exit handler', SAVE_AT_EXIT],
  ['in an exit handler after an uncaught error', `${SAVE_AT_EXIT}; throw new Error()`],
  ['before process.exit()', `${SAVE}; process.exit()`],
])('a save %s is completed by the next opening, once', async (_, code) => {
  const { root, stderr } = runGame(code);
  expect(stderr).toContain('ended during a save');
  await openSaves(root);
  const saves = await openSaves(root);
  expect(await saves.loadObjects('game')).toEqual({ gold: 2, map: 'cave' });
  expect([(await saves.history('game')).length, listJournal(root)]).toEqual([2, []]);
});

test.skipIf(process.platform === 'win32').each([
  ['that no handler takes', `${SAVE}; process.kill(process.pid, 'SIGINT')`],
  [
    'whose handler saves and raises it again',
    `setTimeout(() => {}, 60_000);
     process.once('SIGINT', () => { ${SAVE}; process.kill(process.pid, 'SIGINT') });
     process.kill(process.pid, 'SIGINT')`,
  ],
])('a save survives a SIGINT %s, which still ends the process', async (_, code) => {
  const { root, signal } = runGame(code);
  expect([signal, await (await openSaves(root)).loadObject('game', 'gold')]).toEqual(['SIGINT', 2]);
});

test('no signal listener and no journal entry outlasts a save', async () => {
  const countBefore = process.listenerCount('SIGINT');
  const root = createTempDirectory();
  await (await openSaves(root)).saveObjects('game', { gold: 1 });
  await vi.waitFor(() => expect(process.listenerCount('SIGINT')).toBe(countBefore));
  expect(readdirSync(root)).not.toContain('journal');
});

test('several last saves keep their order, their details and their encryption', async () => {
  const options = { password: 'secret' };
  const { root } = runGame(
    `process.on('exit', () => {
      for (const gold of [2, 3]) saves.saveObjects(0, { gold }, { playTime: gold, thumbnail: Uint8Array.of(gold) });
      saves.autosave({ place: 'Harbour' }, { keep: 2 });
      saves.saveSetting('volume', 0.5);
    })`,
    options,
  );
  const entries = listJournal(root).map((name) => readFileSync(join(root, 'journal', name), 'latin1'));
  expect([entries.length, /Harbour|volume|gold/.test(entries.join())]).toEqual([4, false]);
  const saves = await openSaves(root, options);
  expect([await saves.loadObject(0, 'gold'), (await saves.getSlot(0)).playTime]).toEqual([3, 3]);
  expect([await saves.loadThumbnail(0), await saves.loadSetting('volume')]).toEqual([Uint8Array.of(3), 0.5]);
  expect(await saves.loadObjects('autosave 1')).toEqual({ place: 'Harbour' });
});

test.each([
  ['before the exit', (save) => `${save}; process.exit()`],
  ['in an exit handler', (save) => `process.on('exit', () => ${save}); process.exit()`],
])('a last save %s has its unread Blob', async (_, createScript) => {
  const { root } = runGame(createScript(`saves.saveObjects('game', { gold: 2 }, { thumbnail: new Blob(['x']) })`));
  expect(await (await openSaves(root)).loadThumbnail('game')).toEqual(new TextEncoder().encode('x'));
});

test('a last save is kept without a Blob that cannot be read at once, with a warning', async () => {
  const warn = spyOnWarnings();
  const { root } = runGame(`
    const thumbnail = await (await import('node:fs')).openAsBlob(process.execPath);
    saves.saveObjects('game', { gold: 2 }, { thumbnail });
    process.exit()`);
  expect(await (await openSaves(root)).loadObject('game', 'gold')).toBe(2);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('no thumbnail'));
});

test('a write that cannot be journaled is reported from an exit handler too', () => {
  expect(runGame("process.on('exit', () => saves.createSlot())").stderr).toContain('may be lost');
});

test('a last save is migrated by the next release, and left alone by an older one', async () => {
  const warn = spyOnWarnings();
  const { root } = runGame(SAVE_AT_EXIT, { dataVersion: 1 });
  const before = readContents(root);
  await openSaves(root);
  expect([readContents(root), warn.mock.calls.length]).toEqual([before, 1]);
  const saves = await openSaves(root, { migrations: { 2: (objects) => void (objects.gold *= 100) } });
  expect(await saves.loadObject('game', 'gold')).toBe(200);
});

test('a last save does not overwrite what another program has saved since', async () => {
  spyOnWarnings();
  const { root } = runGame(SAVE_AT_EXIT);
  const store = await Store.open(root);
  await store.commit('0', { reason: 'edit', objects: encodeValues([['gold', 50]]) });
  const saves = await openSaves(root);
  expect(await saves.loadObject('game', 'gold')).toBe(50);
  expect(await saves.loadObjects('game (unfinished save)')).toEqual({ gold: 2 });
});

test('a damaged entry is reported and retained, and the store opens', async () => {
  const warn = spyOnWarnings();
  const { root } = runGame(SAVE_AT_EXIT);
  const path = join(root, 'journal', listJournal(root)[0]);
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  expect(await (await openSaves(root)).loadObject('game', 'gold')).toBe(1);
  expect([warn.mock.calls, listJournal(root).length]).toEqual([[[expect.stringContaining('checksum')]], 1]);
});
