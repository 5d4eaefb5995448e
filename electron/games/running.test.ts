import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from './catalog/catalog.ts';
import { createDirectoryWith } from './linked-game/testing/games.ts';
import { isGameProcess, markAsRunning } from './running.ts';

const IDENTITY = { name: 'Clair Obscur: Expedition 33', steam: 1903340 };

test.each([
  [true, { programPaths: ['D:\\Games\\Clair Obscur Expedition 33\\Binaries\\Win64\\a.exe'] }, '/saves'],
  [true, { programPaths: ['/Applications/Clair Obscur Expedition 33.app/Contents/MacOS/a'] }, '/saves'],
  [true, { programPaths: ['/usr/bin/wine'], steamAppId: 1903340 }, '/saves'],
  [true, { programPaths: ['/usr/bin/wine'], steamAppId: 7 }, '/steamapps/compatdata/7/pfx/saves'],
  [true, { programPaths: ['/usr/bin/wine', 'Z:\\mnt\\e33\\game.exe'] }, '/mnt/e33/www/save'],
  [false, { programPaths: ['/usr/bin/wine'], steamAppId: 7 }, '/saves'],
  [true, { programPaths: ['/proton/wine64-preloader', 'S:\\common\\E33\\game.exe'], steamAppId: 1903340 }, '/saves'],
  ...[
    ['/proton/wine64-preloader', 'S:\\common\\E33\\Paradox Launcher.exe'],
    ['/proton/wine64-preloader', 'C:\\windows\\system32\\services.exe'],
    ['/proton/bin/wineserver'],
    ['/steam/ubuntu12_32/reaper'],
    ['/pressure-vessel/libexec/srt-bwrap'],
    ['/pressure-vessel/libexec/pv-adverb'],
    ['/usr/bin/python3.9'],
    ['/usr/bin/dash'],
  ].map((programPaths) => [false, { programPaths, steamAppId: 1903340 }, '/saves']),
  [false, { programPaths: ['D:\\Clair Obscur Expedition 33\\Launcher\\GameLauncher.exe'] }, '/saves'],
  [false, { programPaths: ['D:\\Clair Obscur Expedition 33\\UnityCrashHandler64.exe'] }, '/saves'],
  [false, { programPaths: ['D:\\Ubisoft Game Launcher\\upc.exe'] }, 'D:\\Ubisoft Game Launcher\\savegames\\1'],
  [false, { programPaths: ['D:\\Valve\\Steam\\steam.exe'] }, 'D:\\Valve\\Steam\\userdata\\1'],
  [true, { programPaths: ['D:\\Launcher\\Clair Obscur Expedition 33\\SteamWorld.exe'] }, '/saves'],
  [false, { programPaths: ['/mnt/e3/game'] }, '/mnt/e33/save'],
  [false, { programPaths: [join(homedir(), 'tool')] }, join(homedir(), 'saves')],
  [false, { programPaths: ['C:\\tool.exe', ''] }, 'C:\\Saves'],
  [
    false,
    { programPaths: ['C:\\Program Files (x86)\\Steam\\steam.exe'] },
    'C:\\Program Files (x86)\\Steam\\userdata\\1',
  ],
])('it is %s that %j is the game whose saves are in %s', (expected, running, root) => {
  expect(isGameProcess(running, IDENTITY, [root])).toBe(expected);
});

async function openGame(files) {
  const [catalog, directory] = [new Catalog(createTempDirectory()), createDirectoryWith(files)];
  const entry = await catalog.add({ kind: 'linked', name: 'Lantern Keeper 9', folder: directory });
  const game = await catalog.open(entry);
  onTestFinished(() => game.close());
  await game.snapshot();
  return { timeline: game.timeline, directory, gameDirectory: catalog.getFilePath(entry.id, '') };
}

test('a game is running for as long as `run` has it', async () => {
  const { timeline, gameDirectory } = await openGame({ 'slot1.json': '{}' });
  let quit;
  const run = markAsRunning(gameDirectory, new Promise((resolve) => (quit = resolve)));
  await expect.poll(() => timeline.detectActivity()).toBe('running');
  quit();
  await run;
  expect(await timeline.detectActivity()).toBeUndefined();
});

test.runIf(process.platform === 'linux')('a game is running while a program in its install directory is', async () => {
  const { timeline } = await openGame({ 'slot1.json': '{}' });
  const installDirectory = join(createTempDirectory(), 'LanternKeeper9');
  mkdirSync(installDirectory);
  copyFileSync('/bin/cat', join(installDirectory, 'cat'));
  const child = spawn(join(installDirectory, 'cat'));
  await once(child, 'spawn');
  const activity = await timeline.detectActivity();
  child.stdin.end();
  await once(child, 'exit');
  expect([activity, await timeline.detectActivity()]).toEqual(['running', undefined]);
});

test('a lock file means a running game only while it is open', async () => {
  const { timeline, directory } = await openGame({ 'world/level.dat': 'a', 'world/session.lock': '' });
  expect(await timeline.detectActivity()).toBeUndefined();
  const descriptor = openSync(join(directory, 'world/session.lock'), 'r+');
  onTestFinished(() => closeSync(descriptor));
  expect(await timeline.detectActivity()).toBe('running');
});
