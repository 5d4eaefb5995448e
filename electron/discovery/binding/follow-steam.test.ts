import { cpSync, existsSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Catalog } from '../../games/catalog/catalog.ts';
import { snapshotAndCheck } from '../../games/health/overview.ts';
import { readFiles } from '../../games/linked-game/testing/games.ts';
import { startRuntime } from '../../runtime/testing/runtime.ts';
import { OpenGames } from '../../service/open-games.ts';
import { updateSettings } from '../settings.ts';
import { appManifest, homeEnv, put } from '../testing/computer.ts';
import { followSteamMoves } from './follow-steam.ts';

const MANIFEST = 'appmanifest_7.acf';
afterEach(() => vi.unstubAllEnvs());

/** A game that was linked in one library, and whose files Steam has copied to another. */
async function createCopiedGame(savePath = 'common/Lantern/save') {
  const [home, catalog] = [createTempDirectory(), new Catalog(createTempDirectory())];
  for (const [name, value] of Object.entries(homeEnv(home))) vi.stubEnv(name, value);
  const [oldLibrary, newLibrary] = ['old', 'new'].map((name) => join(home, name, 'steamapps'));
  put(oldLibrary, { [MANIFEST]: appManifest(7, 'Lantern'), [`${savePath}/slot1.json`]: '[1]' });
  updateSettings(catalog.home, () => ({ roots: [home] }));
  const entry = await catalog.add({ kind: 'linked', name: 'Lantern', folder: join(oldLibrary, savePath) });
  await snapshotAndCheck(catalog, entry);
  cpSync(join(oldLibrary, savePath), join(newLibrary, savePath), { recursive: true, preserveTimestamps: true });
  return {
    catalog,
    entry,
    oldLibrary,
    oldDirectory: join(oldLibrary, savePath),
    newDirectory: join(newLibrary, savePath),
    finishMove: () => renameSync(join(oldLibrary, MANIFEST), join(newLibrary, MANIFEST)),
    followMove: async () => catalog.getSaveDirectory((await followSteamMoves(catalog, await catalog.list()))[0]),
  };
}

test.each(['common/Lantern/save', 'compatdata/7/pfx/save'])('%s is followed once its manifest moves', async (path) => {
  const { oldDirectory, newDirectory, finishMove, followMove } = await createCopiedGame(path);
  expect(await followMove()).toBe(oldDirectory);
  finishMove();
  expect([await followMove(), await followMove()]).toEqual([newDirectory, newDirectory]);
});

test.each([
  ['a copy whose times were rounded down is followed', 1.5, 'newDirectory'],
  ['a prefix that was written after its copy stays bound', 60, 'oldDirectory'],
])('%s', async (_, ageSeconds, expected) => {
  const game = await createCopiedGame('compatdata/7/pfx/save');
  const time = Date.now() / 1000;
  utimesSync(join(game.oldDirectory, 'slot1.json'), time, time);
  utimesSync(join(game.newDirectory, 'slot1.json'), time, time - ageSeconds);
  game.finishMove();
  expect(await game.followMove()).toBe(game[expected]);
});

test('the runtime captures the moved game without a search', async () => {
  const { catalog, newDirectory, finishMove } = await createCopiedGame();
  const { runtime, waitForFinding } = await startRuntime(catalog);
  finishMove();
  put(newDirectory, { 'slot1.json': '[22]' });
  await runtime.refresh();
  await waitForFinding({ slot: 'slot1.json', version: 2 });
});

test('a game that is open in the window restores to the new library', async () => {
  const { catalog, entry, oldDirectory, newDirectory, finishMove } = await createCopiedGame();
  const games = new OpenGames(catalog);
  await games.get(entry.id, undefined);
  finishMove();
  for (const directory of [oldDirectory, newDirectory]) put(directory, { 'slot1.json': '[22]' });
  await (await games.get(entry.id, undefined)).restore('slot1.json', 1);
  await games.closeAll();
  expect([readFiles(oldDirectory), readFiles(newDirectory)]).toEqual([
    { 'slot1.json': '[22]' },
    { 'slot1.json': '[1]' },
  ]);
});

test('an unplugged library is neither recreated nor replaced by a copy without a manifest', async () => {
  const { catalog, entry, oldLibrary, oldDirectory, followMove } = await createCopiedGame();
  rmSync(oldLibrary, { recursive: true });
  expect(await followMove()).toBe(oldDirectory);
  const game = await catalog.open(entry);
  await expect(game.restore('slot1.json', 1).finally(() => game.close())).rejects.toThrow('Install the game');
  expect(existsSync(oldLibrary)).toBe(false);
});
