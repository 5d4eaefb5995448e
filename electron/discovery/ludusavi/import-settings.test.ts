import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { snapshotAndCheck } from '../../games/health/overview.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { protectGames } from '../protect.ts';
import { scanGames } from '../scan.ts';
import { readSettings } from '../settings.ts';
import { put } from '../testing/computer.ts';
import { writeBackups, writeConfig } from './testing/backups.ts';
import { REGISTRY_FILES, save } from './testing/saves.ts';
import { MARCH, readTree, setUp } from './testing/set-up.ts';

const isWindows = process.platform === 'win32';

test('brings roots, custom games, redirects and exclusions along', async () => {
  const { home, backups, saves, catalog, computer, run, open } = setUp({
    roots: [
      { store: 'other', path: '~/library' },
      { store: 'steam', path: '~/unplugged' },
    ],
    redirects: [{ kind: 'restore', source: 'D:/Old', target: '~/library' }],
    customGames: [
      { name: 'Rogue', files: ['~/library/Rogue/*.sav'] },
      { name: 'Single', files: ['<home>/library/single.dat'] },
      { name: 'Nest', files: ['~/nest'] },
      { name: 'Disabled', ignore: true, files: ['~/library'] },
    ],
    backup: { ignoredGames: ['Lantern'], filter: { ignoredPaths: ['~/nest/mods', '**/*.avi'] } },
  });
  put(home, { 'library/Rogue/a.sav': 'new', 'library/Rogue/art.pak': 'art', 'library/single.dat': 'one' });
  put(home, { 'nest/a.sav': 'a', 'nest/mods/m.dat': 'mod', 'nest/intro.avi': 'film' });
  put(saves, { '1.json': save(1) });
  writeBackups(backups, 'Rogue', [{ when: MARCH, files: { 'D:/Old/Rogue/a.sav': 'old' } }]);
  const { games, notes } = await run();
  expect(games.map(({ name }) => name)).toEqual(['Nest', 'Rogue', 'Single']);
  expect(notes).toEqual(['~/unplugged is not there, and was not searched.']);
  expect(readSettings(catalog.home).roots).toEqual([join(home, 'library')]);
  const listIds = async (name) => (await (await open(name)).listSlots()).map(({ id }) => id);
  expect([await listIds('Nest'), await listIds('Rogue'), await listIds('Single')]).toEqual([
    ['a.sav'],
    ['a.sav'],
    ['single.dat'],
  ]);
  await (await open('Rogue')).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(join(home, 'library/Rogue'))).toEqual({ 'a.sav': 'old', 'art.pak': 'art' });
  expect((await scanGames(catalog, { computer })).found).toContainEqual(
    expect.objectContaining({ name: 'Lantern', doubt: 'excluded' }),
  );
});

test('gives a guarded game the files that it includes, and extends it by the others', async () => {
  const { home, backups, catalog, open, run } = setUp();
  const root = join(home, '.local/share/Harbour');
  put(root, { 'slots/1.sav': 'new', 'stats.dat': 'new' });
  const sources = [{ root: join(root, 'slots'), include: ['*.sav'] }];
  await snapshotAndCheck(catalog, await catalog.add({ kind: 'linked', name: 'Harbour', sources }));
  const files = { [join(root, 'slots/1.sav')]: 'old', [join(root, 'stats.dat')]: 'old' };
  writeBackups(backups, 'Harbour', [{ when: MARCH, files }]);
  await run();
  const game = await open('Harbour');
  expect(await game.history('1.sav')).toHaveLength(2);
  await game.timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(root)).toEqual({ 'slots/1.sav': 'old', 'stats.dat': 'old' });
});

test('applies excluded paths to a game that is found after the import', async () => {
  const { saves, run, open, catalog, computer } = setUp({ backup: { filter: { ignoredPaths: ['**/*.avi'] } } });
  await run();
  put(saves, { '1.json': save(1), 'replay.avi': 'film' });
  await protectGames(catalog, (await scanGames(catalog, { computer })).found);
  expect((await (await open()).listSlots()).map(({ id }) => id)).toEqual(['1.json']);
});

test('narrows a guarded game by exclusions that were added after its first import, and reports no loss', async () => {
  const { home, backups, saves, at, run, open, listIssues } = setUp();
  const files = { '1.json': save(1), 'replay.avi': 'film', 'world/level.dat': 'a', 'world/map.avi': 'x'.repeat(9000) };
  put(saves, files);
  writeBackups(backups, 'Lantern', [{ when: MARCH, files: { [at('1.json')]: save(0) } }]);
  await run();
  await listIssues();
  const backup = { path: '~/backups', filter: { ignoredPaths: ['**/*.avi'] } };
  writeConfig(join(home, '.config/ludusavi'), { backup });
  expect((await run()).notes).toEqual([expect.stringContaining('no longer guarded')]);
  expect(await listIssues()).toEqual([]);
  const game = await open();
  expect((await game.listSlots()).map(({ id }) => id).sort()).toEqual(['1.json', 'world']);
  await game.timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toMatchObject({ 'replay.avi': 'film', 'world/map.avi': files['world/map.avi'] });
  expect((await run()).notes).toEqual([]);
});

test('searches with a secondary manifest that is a local file', async () => {
  const { home, run, catalog, computer } = setUp({ manifest: { secondary: [{ path: '~/extra.yaml' }] } });
  put(home, { 'extra.yaml': 'Harbour: {files: {<home>/hb: {}}}', 'hb/1.dat': 'a' });
  expect((await run()).notes).toEqual([]);
  expect((await scanGames(catalog, { computer })).found).toMatchObject([{ name: 'Harbour' }]);
});

test('finds a custom game below a directory that cannot be listed', async () => {
  const { home, run } = setUp({ customGames: [{ name: 'Rogue', files: ['~/users/ana/Rogue/*.sav'] }] });
  put(home, { 'users/ana/Rogue/a.sav': 'a' });
  // As with mode 0711, which does not restrict root.
  const { names } = DirectoryCache.prototype;
  const spy = vi.spyOn(DirectoryCache.prototype, 'names').mockImplementation(function (directory) {
    return directory.endsWith('users') ? [] : names.call(this, directory);
  });
  const result = await run().finally(() => spy.mockRestore());
  expect(result).toMatchObject({ games: [{ name: 'Rogue', hasSaves: true }], notes: [] });
});

test.skipIf(isWindows)("guards and restores a custom game's registry key in its prefix", async () => {
  const { home, backups, run, open } = setUp({
    customGames: [{ name: 'Rogue', registry: ['HKEY_CURRENT_USER/Software/Acme/Lantern'], winePrefix: ['~/bottle'] }],
  });
  const hive = 'WINE REGISTRY Version 2\n\n[Software\\\\Acme\\\\Lantern] 1\n"gold"=dword:00000009\n';
  put(home, { 'bottle/user.reg': hive, 'bottle/drive_c/users/ana/Documents/a': '' });
  writeBackups(backups, 'Rogue', [{ when: MARCH, registry: Object.entries(REGISTRY_FILES)[0] }]);
  expect(await run()).toMatchObject({ games: [{ hasSaves: true }], errors: [], notes: [] });
  await (await open('Rogue')).timeline.restore({ time: Date.parse(MARCH) });
  expect(readFileSync(join(home, 'bottle/user.reg'), 'utf8')).toContain('"gold"=dword:00000005');
});
