import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createGameSections, createUserHive, GAME_KEY } from '../containers/testing/hives.ts';
import { edit, listSlotIds, readValue } from '../games/linked-game/testing/games.ts';
import { bindGame } from './binding/bind-game.ts';
import { Manifests } from './manifests.ts';
import { markSeen, noticeNewGames, protectGames } from './protect.ts';
import { appManifest, protonUser, put, STEAM } from './testing/computer.ts';
import { computerWith, saves } from './testing/scanned.ts';

const PREFIX = `${STEAM}/steamapps/compatdata/7/pfx`;
const keys = (...paths) => ({ registry: Object.fromEntries(paths.map((path) => [path, { tags: ['save'] }])) });
const LANTERN = { ...keys('HKEY_CURRENT_USER/SOFTWARE/Gull/Lantern'), steam: { id: 7 } };
const PROTON_FILES = {
  [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern'),
  [`${protonUser(7)}/AppData/Roaming/.keep`]: '',
  [`${PREFIX}/user.reg`]: createUserHive(),
};
const listSelectors = ({ sources }) => sources.map(({ container }) => container?.selector);

async function protectLantern(manifest = { Lantern: LANTERN }, files = {}) {
  const { home, catalog, scan, computer } = computerWith(manifest, { ...PROTON_FILES, ...files });
  expect(await protectGames(catalog, (await scan()).found)).toMatchObject({ failed: [] });
  const [entry] = await catalog.list();
  const game = await catalog.open(entry);
  onTestFinished(() => game.close());
  await game.snapshot();
  return { home, catalog, computer, scan, entry, game, hive: join(home, PREFIX, 'user.reg') };
}

test("finds, edits and restores a game's key in its Proton prefix, and leaves other keys", async () => {
  const { game, hive, scan } = await protectLantern();
  expect((await scan()).found).toMatchObject([{ name: 'Lantern', protected: true, updated: 1_700_000_000_000 }]);
  expect(await listSlotIds(game)).toEqual(['Lantern.reg']);
  await edit(game, 'Lantern.reg', '/Lantern.reg/gold', '500');
  expect(readFileSync(hive, 'utf8')).toMatch(/"gold_h\d+"=dword:000001f4/);

  writeFileSync(hive, createUserHive(createGameSections(7), 2));
  await game.restore('Lantern.reg', 1);
  expect(await readValue(game, 'Lantern.reg', '/Lantern.reg/gold')).toBe('120');
  expect(await readValue(game, 'Lantern.reg', '/Lantern.reg/gold', 3)).toBe('7');
  expect(readFileSync(hive, 'utf8')).toContain('"level"=dword:00000002');
  await expect(game.duplicate('Lantern.reg', {})).rejects.toThrow('no room for a second slot');
});

test.runIf(process.platform === 'linux')('writes nothing while the prefix is running', async () => {
  const { game, hive } = await protectLantern();
  const later = createUserHive(createGameSections(7));
  writeFileSync(hive, later);
  const prefixDescriptor = openSync(dirname(hive), 'r');
  const server = spawn('sleep', ['60'], {
    argv0: 'wineserver',
    stdio: ['ignore', 'ignore', 'ignore', prefixDescriptor],
  });
  closeSync(prefixDescriptor);
  onTestFinished(() => void server.kill());
  await once(server, 'spawn');
  await expect(game.restore('Lantern.reg', 1)).rejects.toMatchObject({ code: 'in-use' });
  expect(readFileSync(hive, 'utf8')).toBe(later);
  server.kill();
  await once(server, 'exit');
  await game.restore('Lantern.reg', 1);
  expect(await readValue(game, 'Lantern.reg', '/Lantern.reg/gold')).toBe('120');
});

test('finds games by their keys in a shared prefix, also redirected ones, and questions wide keys', async () => {
  const { scan } = computerWith(
    {
      Lantern: keys('HKEY_CURRENT_USER/Software/Gull/Lantern'),
      'Gull Pack': keys('HKEY_CURRENT_USER/Software/Gull'),
      Absent: keys('HKEY_CURRENT_USER/Software/Gull/Absent'),
      System: keys('HKEY_CURRENT_USER/Software/Wine'),
      Old: keys('HKEY_LOCAL_MACHINE/SOFTWARE/Tern/Old'),
    },
    {
      '.wine/drive_c/users/ada/AppData/.keep': '',
      '.wine/user.reg': createUserHive(),
      '.wine/system.reg': 'WINE REGISTRY Version 2\n\n[Software\\\\Wow6432Node\\\\Tern\\\\Old] 5\n"a"="b"\n',
    },
  );
  const { found } = await scan();
  expect(Object.fromEntries(found.map((game) => [game.name, game.doubt ?? listSelectors(game)]))).toEqual({
    Lantern: [GAME_KEY],
    'Gull Pack': 'shared-key',
    System: 'shared-key',
    Old: ['HKEY_LOCAL_MACHINE\\Software\\Wow6432Node\\Tern\\Old'],
  });
});

test('two games in one hive have their own histories, and a deleted key is put back', async () => {
  const { home, catalog, scan } = computerWith(
    { Lantern: keys(GAME_KEY), 'Lantern 2': keys(`${GAME_KEY} 2`) },
    { '.wine/drive_c/users/ada/AppData/.keep': '', '.wine/user.reg': createUserHive() },
  );
  await protectGames(catalog, (await scan()).found);
  const entries = (await catalog.list()).toSorted((a, b) => a.name.length - b.name.length);
  expect(entries.map(listSelectors)).toEqual([[GAME_KEY], [`${GAME_KEY} 2`]]);
  expect((await scan()).found.map(({ game }) => game)).toEqual(entries.map(({ id }) => id));

  put(home, { '.wine/user.reg': createUserHive('', 2) });
  const game = await catalog.open(entries[0]);
  onTestFinished(() => game.close());
  await game.files.capture();
  const { issues, missingSources } = await game.files.checkHealth();
  expect(issues).toMatchObject([{ kind: 'missing' }]);
  await game.undelete(missingSources[0].entries[0]);
  expect(readFileSync(join(home, '.wine/user.reg'), 'utf8')).toMatch(
    /"level"=dword:00000002[^]*"gold_h\d+"=dword:00000078/,
  );
});

test("a game's files and its key are one game, also where the manifest names only the key", async () => {
  const files = { ...PROTON_FILES, [`${protonUser(7)}/AppData/LocalLow/Gull/Lantern/slot1.json`]: '{}' };
  for (const paths of [{}, saves('<home>/AppData/LocalLow/Gull/Lantern')]) {
    const { found } = await computerWith({ Lantern: { ...LANTERN, ...paths } }, files).scan();
    expect(found.map(listSelectors)).toEqual([[undefined, 'HKEY_CURRENT_USER\\SOFTWARE\\Gull\\Lantern']]);
  }
});

const SHARED_USER = '.wine/drive_c/users/ada';
const UNRELATED = { Other: saves('<home>/x') };
const listGames = ({ found }) => found.map((game) => [game.name, game.doubt ?? listSelectors(game)]);

test.each([
  ['names its key', { Lantern: keys(GAME_KEY) }, [undefined, GAME_KEY]],
  ['names it in HKEY_USERS', { Lantern: keys('HKEY_USERS/[USER ID]/Software/Gull/Lantern') }, [undefined, GAME_KEY]],
  ['lacks it', UNRELATED, [undefined, GAME_KEY]],
  ['names only its files', { Lantern: saves('<home>/AppData/LocalLow/Gull/Lantern') }, [undefined]],
])('a Unity game in a shared prefix is one game if the manifest %s', async (_, manifest, expected) => {
  const { scan } = computerWith(manifest, {
    [`${SHARED_USER}/AppData/LocalLow/Gull/Lantern/slot1.json`]: '{}',
    '.wine/user.reg': createUserHive(),
  });
  const result = await scan();
  expect(listGames(result)).toEqual([['Lantern', expected]]);
  expect(result.found[0].title).toBe('Lantern' in manifest ? 'Lantern' : undefined);
});

test("unlisted PlayerPrefs are a game's only once they have more than Unity's own values", async () => {
  const engineSections = `[Software\\\\Gull\\\\Lantern] 5\n"Screenmanager Resolution Width_h182942802"=dword:00000780\n\n`;
  const { home, catalog, scan } = computerWith(UNRELATED, {
    ...PROTON_FILES,
    [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern Deluxe'),
    [`${STEAM}/steamapps/common/Lantern Deluxe/game.exe`]: '',
    [`${PREFIX}/user.reg`]: createUserHive(engineSections),
  });
  expect(listGames(await scan())).toEqual([]);
  put(home, { [`${PREFIX}/user.reg`]: createUserHive() });
  const result = await scan();
  expect(listGames(result)).toEqual([['Lantern Deluxe', [GAME_KEY]]]);
  await protectGames(catalog, result.found);

  put(home, { [`${protonUser(7)}/AppData/LocalLow/Gull/Lantern/slot1.json`]: '{}' });
  await protectGames(catalog, (await scan()).found);
  expect((await catalog.list()).map(listSelectors)).toEqual([[GAME_KEY, undefined]]);
});

test('a game that was protected without its key gains it at the next search', async () => {
  const { home, catalog, scan, computer } = computerWith(UNRELATED, {
    [`${SHARED_USER}/AppData/LocalLow/Gull/Lantern/slot1.json`]: '{}',
  });
  const { found } = await scan();
  await protectGames(catalog, found);
  markSeen(catalog.home, found);
  put(home, { '.wine/user.reg': createUserHive() });
  await noticeNewGames(catalog, { computer });
  expect((await catalog.list()).map(listSelectors)).toEqual([[undefined, GAME_KEY]]);
});

test("an imported .reg file goes to its key, whatever its name, and another game's is refused", async () => {
  const manifest = { Lantern: { ...LANTERN, ...saves('<winAppData>/Lantern') } };
  const { home, game, hive } = await protectLantern(manifest, {
    [`${protonUser(7)}/AppData/Roaming/Lantern/slot.json`]: '{}',
    'friend.reg': `REGEDIT4\n[${GAME_KEY}]\n"level"=dword:00000009\n`,
    'other.reg': `REGEDIT4\n[${GAME_KEY} 2]\n"level"=dword:00000009\n`,
  });
  await expect(game.importFrom(join(home, 'other.reg'), {})).rejects.toMatchObject({ code: 'wrong-kind' });
  await expect(game.importFrom(join(home, 'friend.reg'), {})).rejects.toThrow('delete that first');
  await game.deleteSlot('registry:Lantern.reg');
  await game.importFrom(join(home, 'friend.reg'), {});
  expect(await listSlotIds(game)).toEqual(['registry:Lantern.reg', 'slot.json']);
  expect(readFileSync(hive, 'utf8')).toMatch(/Lantern\] \d+\n#time=\w+\n"level"=dword:00000009\n/);
});

test('the whole game goes back to a time, also with an accepted wide key around its own', async () => {
  const manifest = { Lantern: { ...LANTERN, ...keys('HKCU/Software/Gull', GAME_KEY) }, Other: keys(`${GAME_KEY} 3`) };
  const { game, entry, hive } = await protectLantern(manifest);
  expect(listSelectors(entry)).toEqual([GAME_KEY, 'HKEY_CURRENT_USER\\Software\\Gull']);
  const time = Date.now();
  writeFileSync(hive, createUserHive(createGameSections(7), 2));
  await game.files.timeline.restore({ time });
  expect(readFileSync(hive, 'utf8')).toContain('"level"=dword:00000001');
  expect(readFileSync(hive, 'utf8')).toMatch(/"gold_h\d+"=dword:00000078/);
});

test('a key is bound to the hive of a selected prefix, and never to a directory', async () => {
  const { home, catalog, entry, computer } = await protectLantern();
  put(home, { 'moved/pfx/user.reg': createUserHive(), 'other/save.json': '{}' });
  await expect(bindGame(catalog, entry, join(home, 'other'), { computer, force: true })).rejects.toThrow('nothing was');
  const { sources } = await bindGame(catalog, entry, join(home, 'moved'), { computer });
  expect(sources).toMatchObject([{ root: join(home, 'moved/pfx/user.reg') }]);
});

test('the index of a selected manifest from before registry keys is rebuilt', async () => {
  const { home, catalog, scan } = computerWith(
    { Other: saves('<home>/x') },
    { ...PROTON_FILES, 'my list.yaml': { Lantern: LANTERN } },
  );
  const { text } = await new Manifests(catalog.home).keepFile('file', join(home, 'my list.yaml'));
  const earlierText = text
    .replace('"readerRevision":3', '"readerRevision":2')
    .replace('registrySaves', 'unknownMember');
  writeFileSync(join(catalog.home, 'manifests/file.index'), earlierText);
  expect(await scan()).toMatchObject({ found: [{ name: 'Lantern' }], notes: [] });
});
