import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { describeRegistrySource, registry } from '../containers/registry.ts';
import { createGameSections, createUserHive, GAME_KEY } from '../containers/testing/hives.ts';
import { protectGames } from '../discovery/protect.ts';
import { appManifest, protonUser, STEAM } from '../discovery/testing/computer.ts';
import { computerWith, saves } from '../discovery/testing/scanned.ts';
import { backupStatus, setBackupDirectory, snapshotChanged, syncGames } from './index.ts';

const HIVE = `${STEAM}/steamapps/compatdata/7/pfx/user.reg`;
const SAVE_FILE = `${protonUser(7)}/AppData/Roaming/Lantern/slot.json`;
const MANIFEST = { Lantern: { ...saves('<winAppData>/Lantern'), registry: { [GAME_KEY]: {} }, steam: { id: 7 } } };

async function createComputer(backupDirectory, files, { isProtected = true } = {}) {
  const { home, computer, catalog, scan } = computerWith(MANIFEST, {
    [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern'),
    [`${protonUser(7)}/AppData/Roaming/.keep`]: '',
    ...files,
  });
  if (isProtected) await protectGames(catalog, (await scan()).found);
  await setBackupDirectory(catalog, backupDirectory);
  const hive = join(home, HIVE);
  const syncAll = () => snapshotChanged(catalog).then(() => syncGames(catalog, { apply: true, asked: true, computer }));
  const readKey = async () => (await registry.readEntries(hive, GAME_KEY)).map(({ bytes }) => bytes);
  return { home, catalog, hive, syncAll, readKey };
}

test.each([
  ['only a key', {}, {}],
  ['a key and files', { [SAVE_FILE]: '{}' }, {}],
  ['a key, where the second computer has only files', {}, { [SAVE_FILE]: '{}' }],
])('%s: the key arrives in a prefix that lacks it, and comes back changed', async (_, firstFiles, secondFiles) => {
  const backupDirectory = createTempDirectory();
  const first = await createComputer(backupDirectory, { [HIVE]: createUserHive(), ...firstFiles });
  const second = await createComputer(backupDirectory, { [HIVE]: createUserHive('', 5), ...secondFiles });
  for (const { syncAll } of [first, second, first, second]) await syncAll();
  expect(await second.readKey()).toEqual(await first.readKey());
  expect(readFileSync(second.hive, 'utf8')).toContain('"level"=dword:00000005');

  writeFileSync(second.hive, createUserHive(createGameSections(900), 5));
  for (const { syncAll } of [second, first]) await syncAll();
  expect(readFileSync(first.hive, 'utf8')).toMatch(/"level"=dword:00000001[^]*"gold_h\d+"=dword:00000384/);
  expect(await first.catalog.list()).toHaveLength(1);
  expect((await backupStatus(first.catalog)).games).toEqual([]);
});

test("a backup alone never binds the system's keys", async () => {
  const backupDirectory = createTempDirectory();
  const first = await createComputer(backupDirectory, { [HIVE]: createUserHive() }, { isProtected: false });
  const sources = [{ ...describeRegistrySource('HKCU/Software/Wine'), root: first.hive }];
  await first.catalog.add({ kind: 'linked', name: 'Lantern', key: 'Lantern', steam: 7, sources });
  const emptyHive = 'WINE REGISTRY Version 2\n';
  const second = await createComputer(backupDirectory, { [HIVE]: emptyHive });
  for (const { syncAll } of [first, second]) await syncAll();
  expect(await second.catalog.list()).toMatchObject([{ sources: [{ root: '' }] }]);
  expect(readFileSync(second.hive, 'utf8')).toBe(emptyHive);
});
