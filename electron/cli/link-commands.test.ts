import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeBackups } from '../discovery/ludusavi/testing/backups.ts';
import { homeEnv } from '../discovery/testing/computer.ts';
import { createDirectoryWith, mvFiles, writeFiles } from '../games/linked-game/testing/games.ts';
import { builtProgram } from './testing/program.ts';

const { run, text, json, error } = builtProgram();

test('a linked game is known by its name and id, and its history follows a move', async () => {
  const outer = createDirectoryWith({ 'Lantern/save.json': '{"gold":1}' });
  const [folder, moved] = ['Lantern', 'elsewhere'].map((name) => join(outer, name));
  const { id } = await json('link', folder, '--name', 'Night Lantern');
  expect(await json('games')).toEqual([{ id, name: 'Night Lantern', folders: [folder] }]);
  await json('set', 'night lantern', 'save.json', '/save.json/gold', 2);

  renameSync(folder, moved);
  expect(await run('snapshot', folder)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/missing.*link NEW-FOLDER --to/),
  });
  expect(await json('link', moved, '--to', folder)).toEqual({ id });
  await json('restore', id, 'save.json', 1);
  expect(readFileSync(join(moved, 'save.json'), 'utf8')).toBe('{"gold":1}');

  mkdirSync(folder);
  expect((await json('link', folder)).id).not.toBe(id);
  expect(await error('link', folder, '--to', id)).toContain('already linked');
  expect(await error('list', 'No such game')).toContain('not a folder, nor');
});

test('link --to refuses other files unless forced, and --dry-run only shows the paths', async () => {
  const outer = createDirectoryWith({
    'Saves/0.celeste': '<a/>',
    'Work/notes.txt': 'private',
    'Documents/a.txt': 'private',
  });
  const { id } = await json('link', join(outer, 'Saves'), '--name', 'Summit');
  const getFolders = async () => (await json('games')).find((game) => game.id === id).folders;
  const moved = join(outer, 'Moved', 'Saves');
  mkdirSync(join(outer, 'Moved'));
  renameSync(join(outer, 'Saves'), moved);
  expect(await error('link', join(outer, 'Work'), '--to', id)).toMatch(/do not look like the saves of Summit.*--force/);
  expect(await error('link', join(outer, 'Documents'))).toMatch(/Other programs use.*--force/);
  const shown = await text('link', join(outer, 'Moved'), '--to', id, '--dry-run');
  expect(shown.split('\n').slice(0, 2)).toEqual(
    ['Reads', 'Writes'].map((label) => `${label}: ${join(moved, '0.celeste')}`),
  );
  expect(await getFolders()).toEqual([join(outer, 'Saves')]);
  expect(await json('link', join(outer, 'Work'), '--to', id, '--force')).toEqual({ id });
  expect(await getFolders()).toEqual([join(outer, 'Work')]);
  await json('link', join(outer, 'Moved'), '--to', id);
  expect([await getFolders(), await json('list', id, '--trash')]).toEqual([[moved], []]);
});

test('unlink removes a game from the list, and linking it again continues its history', async () => {
  const folder = createDirectoryWith({ 'save.json': '[1]' });
  const { id } = await json('link', folder, '--name', 'Unlinked');
  expect(await json('unlink', 'Unlinked')).toEqual({ id });
  expect((await json('games')).map((game) => game.id)).not.toContain(id);
  expect(await error('unlink', 'No such game')).toContain('No known game');
  writeFiles(folder, { 'save.json': '[22]' });
  expect(await json('link', folder)).toEqual({ id });
  expect(await json('history', id, 'save.json')).toHaveLength(2);
});

test('link names the files that it leaves out', async () => {
  const folder = createDirectoryWith({
    'save.json': '{"gold":1}',
    'config.ini': 'a=2',
    'config.bak': 'a=1',
    'Player.log': '',
  });
  const lines = (await text('link', folder)).trimEnd().split('\n').slice(1);
  expect(lines).toEqual(['Left out (log): Player.log', 'Left out (backup): config.bak']);
});

test('says to close a game that writes its index from memory, where a slot comes or goes', async () => {
  const folder = createDirectoryWith(mvFiles());
  const warned = { status: 0, stderr: expect.stringMatching(/Close the game before .* global.rpgsave/) };
  expect(await run('delete', folder, 'file1.rpgsave')).toMatchObject(warned);
  expect(await run('undelete', folder, 'file1.rpgsave')).toMatchObject(warned);
  expect(await run('restore', folder, 'file1.rpgsave', 1)).toMatchObject({ status: 0, stderr: '' });
});

test('a snapshot names a slot that the game has deleted', async () => {
  const folder = createDirectoryWith({ 'a.json': '[1]', 'b.json': '[2]' });
  await json('snapshot', folder);
  rmSync(join(folder, 'b.json'));
  expect(await run('snapshot', folder)).toEqual({
    status: 0,
    stdout: 'No version was kept.\n',
    stderr: '“b.json” was deleted.\n',
  });
});

test('a history that only the command line kept outlasts growth past the limit, and a move', async () => {
  const outer = createDirectoryWith({ 'saves/save.json': '[1]' });
  const [folder, moved] = ['saves', 'moved'].map((name) => join(outer, name));
  await json('snapshot', folder);
  writeFiles(folder, { 'save.json': '[2]' });
  for (let name = 0; name <= 30_000; name++) writeFileSync(join(folder, `${name}.tmp`), '');
  expect(await json('history', folder, 'save.json')).toHaveLength(2);
  renameSync(folder, moved);
  const { id } = await json('link', moved, '--to', folder);
  expect(await json('history', id, 'save.json')).toHaveLength(2);
}, 180_000);

test('a file or a pattern is a game, and the files beside it are left alone', async () => {
  const directory = createDirectoryWith({ 'rogue (1).sav': 'a', 'one.hack': 'b', 'letter.txt': 'c' });
  const listIds = async (game) => (await json('list', game)).map(({ id }) => id).sort();
  await json('link', join(directory, 'rogue (1).sav'));
  const { id } = await json('link', join(directory, '*.hack'));
  writeFiles(directory, { 'two.hack': 'd' });
  expect(await listIds('rogue (1)')).toEqual(['rogue (1).sav']);
  expect(await listIds(id)).toEqual(['one.hack', 'two.hack']);
  expect(await json('link', join(directory, '*.hack'))).toEqual({ id });
  expect(await error('link', join(directory, 'misspelt/*.hack'))).toContain('not a folder');
});

test('import-ludusavi reports the versions that it adds, and fails for a directory without backups', async () => {
  const [home, backups] = [createDirectoryWith({}), createDirectoryWith({})];
  writeBackups(backups, 'Harbour', [{ when: '2025-03-01T10:00:00Z', files: { 'C:/Games/Harbour/1.sav': 'a' } }]);
  const env = homeEnv(home);
  expect(await json('import-ludusavi', backups, env)).toEqual({ games: [{ name: 'Harbour', versionCount: 1 }] });
  expect(await json('import-ludusavi', backups, env)).toEqual({ games: [{ name: 'Harbour', versionCount: 0 }] });
  expect(await error('import-ludusavi', env)).toContain('Ludusavi was not found');
  expect(await error('import-ludusavi', home, env)).toContain('neither');
});

test("link makes a game of each title in an emulator's directory, or one with --whole", async () => {
  const directory = createDirectoryWith({ 'saves/Gambatte/Crystal.srm': 'a', 'saves/Gambatte/Yellow.srm': 'b' });
  const [saves, env] = [join(directory, 'saves'), homeEnv(directory)];
  const expected = ['Crystal', 'Yellow'].map((name) => ({ name, system: 'Game Boy' }));
  expect(await json('link', saves, '--dry-run', env)).toMatchObject({ id: null, games: expected });
  const { id, games } = await json('link', saves, env);
  expect(games).toMatchObject([{ ...expected[0], id }, expected[1]]);
  expect(await json('list', 'Yellow')).toMatchObject([{ id: 'Yellow.srm' }]);
  const whole = await json('link', createDirectoryWith({ 'A.srm': 'a', 'B.srm': 'b' }), '--whole', env);
  expect(await json('list', whole.id)).toHaveLength(2);
});
