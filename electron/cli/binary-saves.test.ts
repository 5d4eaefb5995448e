import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { lacks } from '../formats/binary/testing/oracle.ts';
import { ownSave } from '../formats/own-binary/testing/saves.ts';
import { builtProgram } from './testing/program.ts';
import { javaWorld, under } from '../engines/testing/saves.ts';
import { writeFiles } from '../games/linked-game/testing/games.ts';

const { run, text, json, error } = builtProgram();

test('find searches every slot and the keys of objects, and set needs consent to leave the int32 range', async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'save1.json'), '{"note":"funds","score":5,"funds":{"bank":1}}');
  writeFileSync(join(directory, 'save2.json'), '{"geo":19463}');
  const hits = await json('find', directory, 'funds');
  expect(hits.map(({ slot, pointer }) => [slot, pointer]).sort(([a], [b]) => a.localeCompare(b))).toEqual([
    ['save1.json', '/save1.json/funds'],
    ['save1.json', '/save1.json/note'],
    ['save2.json', '/save2.json/geo'],
  ]);
  expect(await json('find', directory, 'save2.json', '19,463')).toMatchObject([{ value: '19463' }]);
  const edit = ['set', directory, 'save1.json', '/save1.json/score', '9999999999'];
  expect(await error(...edit)).toContain('--force');
  await json(...edit, '--force');
  expect(readFileSync(join(directory, 'save1.json'), 'utf8')).toContain('"score":9999999999');
});

test("a number in a game's own format is seen to change, narrowed down and set", async () => {
  const folder = createTempDirectory();
  const file = join(folder, 'slot1.sav');
  for (const gold of [80, 120]) {
    writeFileSync(file, ownSave({ gold }));
    await text('snapshot', folder);
  }
  const pointer = '/slot1.sav/0x1A4:int32';
  expect(await json('diff', folder, 'slot1.sav', 1)).toEqual([{ pointer, before: 80, after: 120 }]);
  expect(await json('find', folder, 'slot1.sav', 120)).toHaveLength(2);
  expect(await json('find', folder, 'slot1.sav', 120, '--was', 80)).toEqual([{ pointer, type: 'int32', value: '120' }]);
  expect((await run('set', folder, 'slot1.sav', pointer, 950)).stderr).toContain('may check its file');
  expect(readFileSync(file)).toEqual(ownSave({ gold: 950 }));
});

test('a value that was typed by its look takes another type when that is named', async () => {
  const folder = createTempDirectory();
  const file = join(folder, 'save.xml');
  writeFileSync(file, '<a><speed>1</speed><door>7</door><int>3</int></a>');
  const set = (key, ...rest) => ['set', folder, 'save.xml', `/save.xml/a/${key}`, ...rest];
  expect(await error(...set('speed', 1.5))).toContain('--type takes: string, number, boolean');
  await text(...set('speed', 1.5, '--type', 'number'));
  await text(...set('door', 'B7', '--type', 'string'));
  expect(await error(...set('int', 1.5, '--type', 'number'))).toContain('--type takes: int.');
  expect(readFileSync(file, 'utf8')).toBe('<a><speed>1.5</speed><door>B7</door><int>3</int></a>');
});

test.skipIf(lacks('sqlite3'))('a database is read with its -wal, and edited only without one', async () => {
  const [folder, playing] = [createTempDirectory(), join(createTempDirectory(), 'save.db')];
  const file = join(folder, 'save.db');
  const sqlite3 = (path, input) => execFileSync('sqlite3', [path], { input, encoding: 'utf8' }).trim();
  sqlite3(playing, 'PRAGMA journal_mode = WAL; CREATE TABLE hero (gold); INSERT INTO hero VALUES (1);');
  copyFileSync(playing, file);
  for (const gold of [2, 3]) {
    sqlite3(playing, `UPDATE hero SET gold = ${gold}; SELECT writefile('${file}-wal', readfile('${playing}-wal'));`);
    await text('snapshot', folder);
  }
  const pointer = '/save.db/hero/0/gold';
  expect(await json('diff', folder, 'save.db', 1)).toContainEqual({ pointer, before: 2, after: 3 });
  expect(await error('set', folder, 'save.db', pointer, 9)).toContain('save.db-wal');
  expect(await error('import', folder, file)).toContain('would be left behind');
  expect(sqlite3(file, 'SELECT gold FROM hero')).toBe('3');
  await text('set', folder, 'save.db', pointer, 9);
  expect(sqlite3(file, 'SELECT gold FROM hero')).toBe('9');
});

test("set takes an enum's name", async () => {
  const directory = createTempDirectory();
  writeFiles(directory, under('World', javaWorld('World')));
  await json('set', directory, 'World', '/level.dat/Data/Player/playerGameType', 'creative');
  expect(await json('get', directory, 'World', '/level.dat/Data/Player/playerGameType')).toBe(1);
  expect(await error('set', directory, 'World', '/level.dat/Data/Player/playerGameType', 'Peaceful')).toContain(
    'does not fit',
  );
});
