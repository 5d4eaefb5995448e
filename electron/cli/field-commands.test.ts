import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { createDirectoryWith } from '../games/linked-game/testing/games.ts';
import { startService } from '../service/testing/service.ts';
import { builtProgram } from './testing/program.ts';

const { run, text, json, error } = builtProgram();

test('a guessed field is listed, read and set by its id', async () => {
  const directory = createDirectoryWith({ 'a.json': '{"funds": 5}', 'b.json': '{"gold": 1, "coins": 2}' });
  expect(await json('fields', directory, 'a.json')).toEqual([
    { id: 'money', pointer: '/a.json/funds', value: '5', source: 'guess' },
  ]);
  await text('set', directory, 'a.json', 'money', 70);
  expect(await json('get', directory, 'a.json', 'money')).toBe(70);
  expect(await error('get', directory, 'a.json', 'mony')).toContain('Its fields are money');
  expect(await error('set', directory, 'b.json', 'money', 9)).toContain('/b.json/gold, /b.json/coins');
});

test('a candidate in a text of unknown syntax is read and set by its pointer', async () => {
  const directory = createDirectoryWith({ 'a.txt': 'v2\nhero={ name="Ada" gold=5 }\n' });
  const [{ pointer }] = await json('fields', directory, 'a.txt');
  expect(await error('set', directory, 'a.txt', '/a.txt/(content)/hero/name', 'a"b')).toContain('cannot hold');
  await text('set', directory, 'a.txt', pointer, 70);
  expect(await json('get', directory, 'a.txt', '/a.txt/(content)/hero')).toEqual({ name: 'Ada', gold: 70 });
  expect(readFileSync(join(directory, 'a.txt'), 'utf8')).toBe('v2\nhero={ name="Ada" gold=70 }\n');
});

test('fields lists the plausible numbers where no key names money', async () => {
  expect(await json('fields', createDirectoryWith({ 'a.json': '{"day": 3, "ecu": 50}' }), 'a.json')).toEqual([
    { id: 'money', source: 'fallback', candidates: [{ pointer: '/a.json/ecu', value: '50' }] },
  ]);
});

test("the manual's profile is checked, installed, and then keeps copies and checksums right", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../docs/profiles.md'), 'utf8');
  const profileFile = join(createTempDirectory(), 'lantern.yaml');
  writeFileSync(profileFile, /```yaml\r?\n([^`]+)/.exec(manual)[1]);
  const save = Buffer.alloc(0x400);
  save.write('LANT');
  [save[0x20], save[0x220], save[4]] = [7, 7, 14];
  const directory = createDirectoryWith({ 'slot1.sav': save });
  expect(await json('profile', 'check', profileFile, directory)).toMatchObject([
    { isMatch: true, fields: [{ value: '7' }] },
  ]);
  const mismatch = await run(
    'profile',
    'check',
    profileFile,
    createDirectoryWith({ 'slot1.sav': Buffer.from(save).fill(8, 0x20, 0x21) }),
  );
  expect(mismatch).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/copy at.*differs[^]*checksum at offset 0x4/),
  });
  expect(await json('fields', directory, 'slot1.sav')).toEqual([]);

  await text('profile', 'add', profileFile);
  expect(await error('set', directory, 'slot1.sav', '/slot1.sav/0x20:uint24', 1_000_000)).toContain('at most 999999');
  await text('set', directory, 'slot1.sav', 'money', 0x010203);
  const written = readFileSync(join(directory, 'slot1.sav'));
  expect([written.readUIntLE(0x20, 3), written.readUIntLE(0x220, 3), written.readUInt16LE(4)]).toEqual([
    0x010203, 0x010203, 12,
  ]);
});

test("profile check tries the profile's grouping, and leaves the game's as it was", async () => {
  const directory = createDirectoryWith({ 'hero.json': '{"meat": 5}', 'atlas.xml': '<a><meat>5</meat></a>' });
  const profileFile = join(createTempDirectory(), 'grouped.yaml');
  const writeProfile = (path) =>
    writeFileSync(
      profileFile,
      `format: 1\nid: grouped\ngames: [Grouped]\nslots: { joined: [{ slot: hero.json, paths: [${path}] }] }\n` +
        'fields: { money: { file: hero.json, pointer: /meat }, total: { file: atlas.xml, pointer: /a/meat } }',
    );
  const slotsBefore = await json('list', directory);
  writeProfile('atlas.xml');
  expect(await json('profile', 'check', profileFile, directory)).toMatchObject([
    { slot: 'hero.json', fields: [{ id: 'money' }, { id: 'total' }] },
  ]);
  expect(await json('list', directory)).toEqual(slotsBefore);
  writeProfile('atlas.xml, missing.xml');
  expect(await run('profile', 'check', profileFile, directory)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('names missing.xml'),
  });
});

test('a damaged save has no fields, although its slot has an intact copy of the money', async () => {
  const farm = '<SaveGame><player><farmName>Fern</farmName><money>500</money></player></SaveGame>';
  const directory = createDirectoryWith({
    'Fern_1/Fern_1': farm,
    'Fern_1/Fern_1_old': farm,
    'Fern_1/SaveGameInfo': '<Farmer><money>500</money></Farmer>',
  });
  await text('set', directory, 'Fern_1', 'money', 600);
  writeFileSync(join(directory, 'Fern_1/Fern_1'), farm.slice(0, 60));
  expect(await error('fields', directory, 'Fern_1')).toContain('Fern_1');
  await error('set', directory, 'Fern_1', 'money', 700);
  expect(readFileSync(join(directory, 'Fern_1/SaveGameInfo'), 'utf8')).toContain('600');
  expect(await json('fields', directory, 'Fern_1', '--at', 1)).toMatchObject([{ value: '500' }]);
});

test("find knows the names in a game's linked table, as the window does", async () => {
  const directory = createDirectoryWith({ 'save.json': '{"bag": [{"itemId": 1001}, {"itemId": 7}]}' });
  const file = join(createTempDirectory(), 'items.csv');
  writeFileSync(file, 'id,name\n1001,Iron sword\n7,Rope\n');
  const { call, catalog, home, reading } = startService();
  const { id: game } = await catalog.add({ kind: 'linked', name: 'Lantern', sources: [{ root: directory }] });
  const table = await call('addTable', { game, file });
  await call('addLink', { game, link: { pattern: '/bag/*/itemId', by: 'value', table, column: 'name' } });
  await call('indexNames', { ...(await reading(game, table)), column: 'name' });
  const hits = await json('find', 'Lantern', 'save.json', 'iron sword', { SLOTKEEPER_HOME: home });
  expect(hits.map(({ pointer }) => pointer)).toEqual(['/save.json/bag/0/itemId']);
});
