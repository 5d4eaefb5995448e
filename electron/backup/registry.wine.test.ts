// Runs on Linux. Windows' Node.js gets a Wine prefix with a registry of its own, which is the oracle for hive files too.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { windowsNode } from '../../scripts/windows-node.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { registry } from '../containers/registry.ts';
import { createGameSections, createUserHive, GAME_KEY } from '../containers/testing/hives.ts';
import { protectGames } from '../discovery/protect.ts';
import { appManifest, protonUser, put, STEAM } from '../discovery/testing/computer.ts';
import { computerWith } from '../discovery/testing/scanned.ts';
import { setBackupDirectory, snapshotChanged, syncGames } from './index.ts';
import { bundlePlayer } from './testing/bundle-player.ts';

const MANIFEST = { Lantern: { registry: { [GAME_KEY]: {} }, steam: { id: 7 } } };
const PROTON_HIVE = `${STEAM}/steamapps/compatdata/7/pfx/user.reg`;
const WAIT_OPTIONS = { timeout: 120_000, interval: 200 };
const OTHER_KEY = 'HKEY_CURRENT_USER\\Software\\Tern\\Lantern';

/** Shares the installed prefix's drive, and copies its registry. */
function createWineInstall() {
  const [original, directory] = [dirname(windowsNode), createTempDirectory()];
  mkdirSync(join(directory, 'prefix/dosdevices'), { recursive: true });
  for (const name of [
    'node',
    'emulate',
    'prefix/.update-timestamp',
    'prefix/system.reg',
    'prefix/user.reg',
    'prefix/userdef.reg',
  ])
    copyFileSync(join(original, name), join(directory, name));
  for (const name of ['sysroot', 'qemu-x86_64', 'prefix/drive_c'])
    symlinkSync(join(original, name), join(directory, name));
  symlinkSync('../drive_c', join(directory, 'prefix/dosdevices/c:'));
  symlinkSync('/', join(directory, 'prefix/dosdevices/z:'));
  return { node: join(directory, 'node'), hive: join(directory, 'prefix/user.reg') };
}

const readKey = async (hive, keyPath = GAME_KEY) =>
  Buffer.from((await registry.readEntries(hive, keyPath))[0].bytes).toString('utf16le');

test("a key goes from Proton to Windows' registry and back", { timeout: 600_000 }, async () => {
  const wine = createWineInstall();
  const directory = mkdtempSync(join(dirname(windowsNode), 'prefix/drive_c/slotkeeper-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  bundlePlayer('windows-registry-player.ts', join(directory, 'player.mjs'));
  put(directory, { 'windows/AppData/Roaming/ludusavi/manifest.yaml': MANIFEST });

  // Wine's `reg export` may truncate these, so they are proven through its hive file alone.
  const exportableSections = createGameSections().replace(/^"(nul|odd|\w+_h\d+)".*\n/gm, '');
  const deck = computerWith(MANIFEST, {
    [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern'),
    [`${protonUser(7)}/AppData/Roaming/.keep`]: '',
    [PROTON_HIVE]: createUserHive(exportableSections),
    'all/user.reg': createUserHive().replaceAll('Gull', 'Tern'),
  });
  const { catalog, computer } = deck;
  const syncDeck = () =>
    snapshotChanged(catalog).then(() => syncGames(catalog, { apply: true, asked: true, computer }));
  await protectGames(catalog, (await deck.scan()).found);
  await setBackupDirectory(catalog, join(directory, 'backup'));
  await syncDeck();
  const protonHive = join(deck.home, PROTON_HIVE);
  const original = await readKey(protonHive);
  const allTypesHive = join(deck.home, 'all/user.reg');
  await registry.writeEntries(wine.hive, OTHER_KEY, await registry.readEntries(allTypesHive, OTHER_KEY));

  const windowsDirectory = `C:/${basename(directory)}`;
  const playing = promisify(execFile)(wine.node, [`${windowsDirectory}/player.mjs`, windowsDirectory]);
  const assertRunning = () => expect(registry.assertWritable(wine.hive)).rejects.toMatchObject({ code: 'in-use' });
  const [{ stdout }] = await Promise.all([playing, vi.waitFor(assertRunning, WAIT_OPTIONS)]);
  expect(JSON.parse(stdout.trim().split('\n').at(-1))).toMatchObject({
    applied: 1,
    found: [{ name: 'Lantern', protected: true }],
    floatReadError: expect.stringContaining('exactly under Wine'),
  });
  // The server saves the registry when it exits.
  await vi.waitFor(() => registry.assertWritable(wine.hive), WAIT_OPTIONS);

  const expected = original.replace('"lines', '"chapter"="灯塔"\r\n"lines');
  expect(await readKey(wine.hive)).toBe(expected);
  expect(readFileSync(wine.hive, 'utf8')).toContain('"neighbour"="stays"');
  expect(readFileSync(wine.hive, 'utf8')).toMatch(/Slotkeeper\\\\Replaced[^]*"path"="overwritten"/);
  expect(await readKey(wine.hive, OTHER_KEY)).toBe(await readKey(allTypesHive, OTHER_KEY));
  await syncDeck();
  expect(await readKey(protonHive)).toBe(expected);
});
