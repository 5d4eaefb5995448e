import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectLabel } from '../../shared/slot-fields.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { createDirectoryWith } from '../games/linked-game/testing/games.ts';
import { createEditor, openSlot, startService } from './testing/service.ts';

async function linkGame(files, { name = 'Lantern', service = startService() } = {}) {
  const directory = createDirectoryWith(files);
  const { id: game } = await service.catalog.add({ kind: 'linked', name, sources: [{ root: directory }] });
  const openEditor = (slot) => withFieldCalls(createEditor(service.call, { game, slot }));
  return { ...service, service, game, directory, openEditor };
}

function withFieldCalls(editor) {
  const listFields = async () => (await editor.on('getSlotOverview')).fields;
  return {
    ...editor,
    listFields,
    getValues: async () => Object.fromEntries((await listFields()).map(({ id, value }) => [id, value])),
    setField: async (id, text) => editor.on('setField', { id, text, base: (await editor.on('openSlot')).version }),
    save: () => editor.on('save', { choices: {} }),
  };
}

function writeProfile(source) {
  const file = join(createTempDirectory(), 'profile.yaml');
  writeFileSync(file, source);
  return file;
}

const sumBytes = (bytes, start, end) => bytes.subarray(start, end).reduce((sum, byte) => sum + byte, 0);

test("a field is set with its copies as one step, and its range also holds for the value's row", async () => {
  const farm = '<SaveGame><player><farmName>Fern</farmName><money>500</money></player></SaveGame>';
  const files = {
    'Fern_1/Fern_1': farm,
    'Fern_1/Fern_1_old': farm,
    'Fern_1/SaveGameInfo': '<Farmer><money>500</money></Farmer>',
  };
  const { directory, openEditor } = await linkGame(files);
  const editor = openEditor('Fern_1');
  await expect(editor.setField('money', '9999999999')).rejects.toThrow('from 0 to 2147483647');
  await expect(editor.set('/Fern_1/SaveGame/player/money', '9999999999')).rejects.toThrow('from 0 to 2147483647');
  expect(await editor.setField('money', '900')).toMatchObject({ undoable: 1 });
  await editor.save();
  const hasNewMoney = (path) => readFileSync(join(directory, path), 'utf8').includes('<money>900<');
  expect(Object.keys(files).map(hasNewMoney)).toEqual([true, false, true]);
});

test('a 24-bit field is written to both blocks, and only a valid checksum is updated', async () => {
  const save = Buffer.alloc(0x8000);
  [save[0x2008], save[0x2d0f], save[0x23de], save[0x1f0d]] = [99, 127, 7, 0x55];
  save.writeUInt16LE(7, 0x2d0d);
  const { directory, openEditor } = await linkGame({ 'crystal.srm': save });
  const editor = openEditor('crystal.srm');
  await editor.setField('money', '999999');
  await editor.set('/crystal.srm/0x2100:uint8', '9');
  await editor.save();
  const written = readFileSync(join(directory, 'crystal.srm'));
  expect([written.readUIntBE(0x23dc, 3), written.readUIntBE(0x15dc, 3)]).toEqual([999_999, 999_999]);
  expect(written.readUInt16LE(0x2d0d)).toBe(sumBytes(written, 0x2009, 0x2b83));
  expect(written.readUInt16LE(0x1f0d)).toBe(0x55);
});

test('a BCD field is written digit by digit', async () => {
  const save = Buffer.alloc(0x8000);
  [save[0x2f2c], save[0x25f5], save[0x3523]] = [1, 0x42, ~0x43];
  const { directory, openEditor } = await linkGame({ 'yellow.sav': save });
  const editor = openEditor('yellow.sav');
  expect(await editor.getValues()).toMatchObject({ money: '42' });
  await expect(editor.setField('money', '1000000')).rejects.toThrow('999999');
  await editor.setField('money', '12345');
  await editor.save();
  const written = readFileSync(join(directory, 'yellow.sav'));
  expect(written.toString('hex', 0x25f3, 0x25f6)).toBe('012345');
  expect(written[0x3523]).toBe(~sumBytes(written, 0x2598, 0x3523) & 255);
});

test('an ambiguous guess is not set until the user pins a value, which then holds for every slot', async () => {
  const { call, game, openEditor } = await linkGame({
    'save1.json': '{"gold": 1, "coins": 2, "where": "Harbour", "playTime": 90.5}',
    'save2.json': '{"gold": 3, "coins": 4, "where": "Cave"}',
  });
  const editor = openEditor('save1.json');
  await expect(editor.setField('money', '9')).rejects.toThrow('/save1.json/gold, /save1.json/coins');
  await editor.on('pinField', { path: ['save1.json', 'coins'], name: 'money' });
  await editor.on('pinField', { path: ['save1.json', 'where'], name: 'location' });
  await editor.on('pinField', { path: ['save1.json', 'gold'], name: '金块' });
  expect(await openEditor('save2.json').getValues()).toEqual({ money: '4', location: 'Cave', field1: '3' });
  expect((await call('listSlots', { game })).find(({ id }) => id === 'save1.json')).toMatchObject({
    location: 'Harbour',
    playTime: 90,
  });
  await call('unpinField', { game, id: 'money' });
  expect((await editor.listFields())[0].candidates).toHaveLength(2);
});

test("a store's slot has fields, which follow unsaved edits", async () => {
  const editor = withFieldCalls(await openSlot({ player: { gold: 5, level: 2 } }));
  await editor.set('/player/gold', '6');
  expect(await editor.getValues()).toEqual({ money: '6', level: '2' });
});

test("a saved profile gives another computer the game's key and fields, and reaches no other game", async () => {
  const key = 'a key of this game';
  const encrypted = Buffer.from('{"hero": {"meat": 77, "name": "Ada", "visited": ["Harbour", "Cave"]}}').map(
    (byte, index) => byte ^ key.charCodeAt(index % key.length),
  );
  const first = await linkGame({ 'slot1.sav': encrypted });
  await first.call('setParameters', { game: first.game, parameters: { cipherKey: key } });
  await first.openEditor('slot1.sav').on('pinField', { path: ['slot1.sav', 'hero', 'meat'], name: 'money' });
  const file = join(createTempDirectory(), 'lantern.yaml');
  expect(await first.call('exportProfile', { game: first.game, file })).toEqual({ hasKey: true });

  const second = await linkGame({ 'slot2.sav': encrypted }, { name: 'Renamed' });
  const other = await linkGame({ 'slot1.sav': '{"hero": {"meat": 1}}' }, { name: 'Other', service: second.service });
  expect(await second.openEditor('slot2.sav').getValues()).toEqual({});
  await second.call('importProfile', { game: second.game, file });
  const [field] = await second.openEditor('slot2.sav').listFields();
  expect([field.source, toPointer(field.path), field.value]).toEqual(['profile', '/slot2.sav/hero/meat', '77']);
  expect(await other.openEditor('slot1.sav').getValues()).toEqual({});
  expect((await second.catalog.get(other.game)).parameters).toBeUndefined();
});

test.each([
  ['format: 1\nid: [a', '3:1'],
  ['{"gold": 1}', 'is not a profile'],
  ['format: 2\nid: a\ngames: [A]', '/format'],
  ['format: 1\nid: ../a\ngames: [A]', '/id'],
  ['format: 1\nid: a\ngames: [A]\nfields: { money: { offset: 4 } }', '/fields/money'],
  ['format: 1\nid: a\ngames: [A]\nslots: { leftOut: [save] }', '/slots'],
  ['format: 1\nid: !!js/function "() => 1"', 'unknown tag'],
  [`# ${'x'.repeat(70_000)}`, '64 KB'],
])('invalid profile %# is refused with its position or cause', async (source, expected) => {
  const { call, game } = await linkGame({ 'save.json': '{}' });
  await expect(call('importProfile', { game, file: writeProfile(source) })).rejects.toThrow(expected);
});

test('a profile that matches only by file name reaches no other game', async () => {
  const own = await linkGame({ 'save.json': '{"meat": 1}' });
  const other = await linkGame({ 'save.json': '{"meat": 2}' }, { name: 'Other', service: own.service });
  const source =
    "format: 1\nid: a\ngames: [Lantern]\nmatch: { files: ['*'], has: ['/*'] }\nfields: { money: { pointer: /meat } }";
  await own.call('importProfile', { game: own.game, file: writeProfile(source) });
  expect(await own.openEditor('save.json').getValues()).toEqual({ money: '1' });
  expect(await other.openEditor('save.json').getValues()).toEqual({});
});

test('an installed profile that cannot be read is reported, and the guesses stay', async () => {
  const { home, openEditor } = await linkGame({ 'save.json': '{"gold": 1}' });
  mkdirSync(join(home, 'profiles'));
  writeFileSync(join(home, 'profiles/broken.yaml'), 'format: 9');
  const { fields, profileErrors } = await openEditor('save.json').on('getSlotOverview');
  expect([fields.length, profileErrors.map(({ code }) => code)]).toEqual([1, ['invalid-profile']]);
});

test('a pin in one of several numbered files sets that file, and a backup cannot be pinned', async () => {
  const files = {
    'run/hero1.json': '{"meat": 1}',
    'run/hero2.json': '{"meat": 2}',
    'run/hero2.json.bak': '{"meat": 3}',
  };
  const { directory, openEditor } = await linkGame({ ...files, 'other/hero1.json': '{}', 'other/hero2.json': '{}' });
  const editor = openEditor('run');
  await editor.on('pinField', { path: ['hero2.json', 'meat'], name: 'money' });
  await editor.setField('money', '9');
  await editor.save();
  expect(Object.keys(files).map((path) => JSON.parse(readFileSync(join(directory, path), 'utf8')).meat)).toEqual([
    1, 9, 3,
  ]);
  await expect(editor.on('pinField', { path: ['hero2.json.bak', 'meat'], name: 'money' })).rejects.toThrow(
    'cannot be pinned',
  );
});

test.each([
  [
    'a named record',
    ['stats', '0', 'value'],
    (names) => ({ stats: names.map((name) => ({ name, value: name.length })) }),
  ],
  ['a pair', ['stats', '0', '1'], (names) => ({ stats: names.map((name) => [name, name.length]) })],
  ['a parallel list', ['values', '0'], (keys) => ({ keys, values: keys.map((name) => name.length) })],
  ['a line', ['0'], (names) => names.map((name) => `${name}: ${name.length}\n`).join('')],
])('a pin follows %s to another index', async (_, path, createContent) => {
  function createSave(...names) {
    const content = createContent(names);
    return typeof content === 'string' ? content : JSON.stringify(content);
  }
  const { openEditor } = await linkGame({
    'save1.sav': createSave('shells', 'hp'),
    'save2.sav': createSave('hp', 'shells'),
  });
  await openEditor('save1.sav').on('pinField', { path: ['save1.sav', ...path], name: 'money' });
  expect(await openEditor('save2.sav').getValues()).toEqual({ money: '6' });
});

test.each(['50,000', '50 000', '50\u202f000'])('whole money takes %j as 50000', async (text) => {
  const editor = (await linkGame({ 'save.json': '{"money": 5}' })).openEditor('save.json');
  await editor.setField('money', text);
  expect(await editor.getValues()).toEqual({ money: '50000' });
});

test.each(['lots', '19,46', '0,500', '1.500', '', '0x10'])('money that is stored as text refuses %j', async (text) => {
  const { openEditor } = await linkGame({ 'save.json': '{"gold": "5"}' });
  await expect(openEditor('save.json').setField('money', text)).rejects.toThrow('digits only');
});

test("a masked field is set in the newest copy of its block, under that block's checksum", async () => {
  const save = Buffer.alloc(0x20000, 0xff);
  const key = 0x89abcdef;
  for (const [index, id, counter] of [
    [0, 1, 4],
    [1, 0, 4],
    [15, 0, 5],
    [16, 1, 5],
    [17, 4, 5],
  ]) {
    const block = save.subarray(index * 0x1000, (index + 1) * 0x1000).fill(0);
    const word = id === 0 ? key : (key ^ counter) >>> 0;
    block.writeUInt32LE(word, { 0: 0xac, 1: 0x490, 4: 0xe08 }[id]);
    block.writeUInt16LE(id, 0xff4);
    block.writeUInt16LE(((word >>> 16) + word) & 0xffff, 0xff6);
    block.writeUInt32LE(0x08012025, 0xff8);
    block.writeUInt32LE(counter, 0xffc);
  }
  const { directory, openEditor } = await linkGame({ 'emerald.sav': save });
  const editor = openEditor('emerald.sav');
  expect(await editor.getValues()).toMatchObject({ money: '5' });
  await expect(editor.set('/emerald.sav/0x10490:uint32', '7')).rejects.toThrow('999999');
  await editor.setField('money', '999999');
  await editor.save();
  const word = (key ^ 999_999) >>> 0;
  save.writeUInt32LE(word, 0x10490);
  save.writeUInt16LE(((word >>> 16) + word) & 0xffff, 0x10ff6);
  expect(readFileSync(join(directory, 'emerald.sav')).equals(save)).toBe(true);
});

test("Ruby's money is not masked by the Battle Tower record that stands where Emerald has its key", async () => {
  const save = Buffer.alloc(0x20000);
  for (const id of [0, 1, 4]) {
    save.writeUInt16LE(id, id * 0x1000 + 0xff4);
    save.writeUInt32LE(0x08012025, id * 0x1000 + 0xff8);
  }
  save.writeUInt32LE(0x00050201, 0xac);
  save.writeUInt32LE(3000, 0x1490);
  const { openEditor } = await linkGame({ 'ruby.sav': save });
  expect(await openEditor('ruby.sav').getValues()).toMatchObject({ money: '3000' });
});

test("a declared chain opens a binary save that detection cannot, and only its own game's", async () => {
  const encode = (gold) => {
    const content = Buffer.alloc(64);
    content.writeUInt32LE(gold, 8);
    return Buffer.from(content.map((byte, index) => byte ^ [0x9a, 0x02, 0xf1][index % 3])).toString('base64');
  };
  const own = await linkGame({ 'slot1.sav': encode(7) });
  const other = await linkGame({ 'slot1.sav': encode(7) }, { name: 'Other', service: own.service });
  const file = writeProfile(
    "format: 1\nid: a\ngames: [Lantern]\nmatch: { files: ['*.sav'], values: { '/0x0:uint32': [0] } }\n" +
      "wrappers: [base64, { id: xor, key: '0x9a02f1' }]\nfields: { money: { offset: 8, encoding: uint32 } }",
  );
  await own.call('importProfile', { game: own.game, file });
  const editor = own.openEditor('slot1.sav');
  expect(await editor.getValues()).toEqual({ money: '7' });
  await editor.setField('money', '70000');
  await editor.save();
  expect(readFileSync(join(own.directory, 'slot1.sav'), 'utf8')).toBe(encode(70_000));
  expect(await other.openEditor('slot1.sav').getValues()).toEqual({});
});

test("a corrected profile replaces its predecessor's key, and removing it can be undone", async () => {
  const { call, game, catalog, openEditor } = await linkGame({ 'save.json': '{"meat": 1}' });
  const getKey = async () => (await catalog.get(game)).parameters?.cipherKey;
  for (const key of ['wrong', 'right']) {
    const source = `format: 1\nid: a\ngames: [Lantern]\nkey: { value: ${key} }\nfields: { money: { pointer: /meat } }`;
    await call('importProfile', { game, file: writeProfile(source) });
  }
  expect([await getKey(), await call('listProfiles', { game })]).toEqual(['right', [{ id: 'a', games: ['Lantern'] }]]);
  await call('removeProfile', { id: 'a' });
  expect([await getKey(), await openEditor('save.json').getValues()]).toEqual([undefined, {}]);
  await expect(call('restoreProfile', { id: '../a' })).rejects.toThrow('no installed profile');
  await call('restoreProfile', { id: 'a' });
  expect([await getKey(), await openEditor('save.json').getValues()]).toEqual(['right', { money: '1' }]);
});

test("a Kerbal save's funds are found by their scenario's name, and an edit changes only that value", async () => {
  const save = readFileSync(join(import.meta.dirname, '../formats/config-node/fixtures/persistent.sfs'), 'utf8');
  const { directory, openEditor } = await linkGame({ 'persistent.sfs': save });
  const editor = openEditor('persistent.sfs');
  expect(await editor.getValues()).toEqual({ money: '25000.5', science: '7.5' });
  await expect(editor.set('/persistent.sfs/GAME/Title', 'a // b')).rejects.toThrow('braces');
  await editor.setField('money', '9.25');
  await editor.save();
  expect(readFileSync(join(directory, 'persistent.sfs'), 'utf8')).toBe(save.replace('25000.5', '9.25'));
});

test.each([
  ['Gold', 'zh', 'Gold'],
  [{ en: 'Gold', 'pt-BR': 'Ouro' }, 'pt', 'Ouro'],
  [{ de: 'Geld', en: 'Gold' }, 'ja', 'Gold'],
  [{ de: 'Geld' }, 'ja', 'Geld'],
])('the label %j in %s is %s', (label, language, expected) => {
  expect(selectLabel(label, language)).toBe(expected);
});

test('the number in a line such as "Gold: 5" is a field, and the rest of the line stays', async () => {
  const { directory, openEditor } = await linkGame({ 'save.txt': 'Name: Ada\r\nGold *:* 5;\r\nGold spent: 9\r\n' });
  const editor = openEditor('save.txt');
  await expect(editor.setField('money', '9999999999')).rejects.toThrow('32-bit');
  await editor.setField('money', '70');
  await editor.on('pinField', { path: ['save.txt', '1'], name: 'money' });
  await editor.setField('money', '800');
  await editor.save();
  expect(readFileSync(join(directory, 'save.txt'), 'utf8')).toBe('Name: Ada\r\nGold *:* 800;\r\nGold spent: 9\r\n');
});

test.each([
  ['save.txt', 'Name: Ada\nGold: 5\n'],
  ['save.json', '{"gold": 5}'],
  ['text.json', '{"gold": "5"}'],
  ['save.ini', '[player]\ngold=5\n'],
])('an integer in %s stays an int32 in plain digits', async (name, content) => {
  const editor = (await linkGame({ [name]: content })).openEditor(name);
  await expect(editor.setField('money', '9999999999')).rejects.toThrow('32-bit');
  for (const text of ['1e6', '1.5']) await expect(editor.setField('money', text)).rejects.toThrow('digits only');
});

test('money that has a fraction takes another', async () => {
  const editor = (await linkGame({ 'save.json': '{"gold": 5.25}' })).openEditor('save.json');
  await editor.setField('money', '1.5');
  expect(await editor.listFields()).toMatchObject([{ value: '1.5' }]);
  await expect(editor.setField('money', '1,500')).rejects.toThrow('does not fit');
  await editor.setField('money', '1,000,000');
  expect(await editor.listFields()).toMatchObject([{ value: '1000000.0' }]);
});

test.each(['1,000,000', ' 1 000 000 ', '1.000.000', '1，000，000'])('a custom numeric field reads %j', async (text) => {
  const editor = (await linkGame({ 'save.json': '{"shells": 5, "motto": "7"}' })).openEditor('save.json');
  for (const name of ['shells', 'motto']) {
    await editor.on('pinField', { path: ['save.json', name], name });
    await editor.setField(name, text);
  }
  expect(await editor.getValues()).toMatchObject({ shells: '1000000', motto: text });
});

test('a pin of the second of two lines with one label follows that line', async () => {
  const { directory, openEditor } = await linkGame({
    'save1.txt': 'Gold: 1\nGold: 2\nEnergy: 3\n',
    'save2.txt': 'Gold: 1\nEnergy: 3\nGold: 2\n',
  });
  await openEditor('save1.txt').on('pinField', { path: ['save1.txt', '1'], name: 'money' });
  const editor = openEditor('save2.txt');
  await editor.setField('money', '70');
  await editor.save();
  expect(readFileSync(join(directory, 'save2.txt'), 'utf8')).toBe('Gold: 1\nEnergy: 3\nGold: 70\n');
});

test('a pin of an XML element among others follows the element of its kind', async () => {
  const createXml = (kinds) =>
    `<save>${kinds.map((kind) => `<stock><type value="${kind}"/><amount value="5"/></stock>`).join('')}<day>1</day></save>`;
  const { directory, openEditor } = await linkGame({
    'save1.xml': createXml(['Coins', 'Iron']),
    'save2.xml': createXml(['Iron', 'Coins']),
  });
  const [{ candidates }] = await openEditor('save1.xml').listFields();
  await openEditor('save1.xml').on('pinField', { path: candidates[0].path, name: 'money' });
  const editor = openEditor('save2.xml');
  await editor.setField('money', '70');
  await editor.save();
  const expected = createXml(['Iron', 'Coins']).replace('"Coins"/><amount value="5', '"Coins"/><amount value="70');
  expect(readFileSync(join(directory, 'save2.xml'), 'utf8')).toBe(expected);
});

test('money that is assigned inside a line is a choice, and only its digits change', async () => {
  const { directory, openEditor } = await linkGame({ 'save.txt': "#PLAYER\n{'hp': 5, 'cash': 5, 'day': 5}\n" });
  const editor = openEditor('save.txt');
  expect(await editor.listFields()).toMatchObject([{ id: 'money', candidates: [{ value: '5' }] }]);
  await editor.on('pinField', { path: ['save.txt', '1'], name: 'money' });
  await expect(editor.setField('money', '9999999999')).rejects.toThrow('32-bit');
  await editor.setField('money', '70');
  await editor.save();
  expect(readFileSync(join(directory, 'save.txt'), 'utf8')).toBe("#PLAYER\n{'hp': 5, 'cash': 70, 'day': 5}\n");
});

test('an edit that widens a number in a binary file is saved, and is not applied to a newer save', async () => {
  const createSave = (day, gold) =>
    Buffer.from([0x82, 0xa3, ...Buffer.from('day'), day, 0xa9, ...Buffer.from('ownedGold'), ...gold]);
  const { directory, openEditor } = await linkGame({ 'save.dat': createSave(1, [5]) });
  const [editor, file] = [openEditor('save.dat'), join(directory, 'save.dat')];
  const [{ candidates }] = await editor.listFields();
  await editor.on('pinField', { path: candidates[0].path, name: 'money' });
  await editor.setField('money', '500');
  await editor.save();
  expect(readFileSync(file)).toEqual(createSave(1, [0xcd, 1, 0xf4]));
  await editor.setField('money', '7');
  writeFileSync(file, createSave(2, [0xcd, 1, 0xf4]));
  expect((await editor.save()).conflicts).toHaveLength(1);
  expect(readFileSync(file)).toEqual(createSave(2, [0xcd, 1, 0xf4]));
});

test('where no key names money, plausible numbers are listed, and a pick becomes the field', async () => {
  const save = { id: 77, day: 12, posX: 40, hp: 90, debt: -5, settings: { zoom: 30 }, seals: 2, player: { ecu: 350 } };
  const { openEditor } = await linkGame({ 'save.json': JSON.stringify(save) });
  const editor = openEditor('save.json');
  expect(await editor.on('getSlotOverview')).toMatchObject({ fields: [], hasFallbackMoney: true });
  await expect(editor.setField('money', '1')).rejects.toThrow('no field');
  const candidates = await editor.on('listFallbackMoney');
  expect(candidates.map(({ path }) => toPointer(path))).toEqual(['/save.json/player/ecu', '/save.json/seals']);
  await editor.on('pinField', { path: candidates[0].path, name: 'money' });
  await editor.setField('money', '900');
  expect(await editor.on('getSlotOverview')).toMatchObject({ fields: [{ value: '900' }], hasFallbackMoney: false });
});

test('the fallback list has twelve numbers, led by the one that rose and fell', async () => {
  const counters = Object.fromEntries([...'abcdefghijklm'].map((key) => [key, 5000]));
  const { openEditor } = await linkGame({ 'save.json': JSON.stringify({ ...counters, ecu: 5 }) });
  const editor = openEditor('save.json');
  for (const [steps, ecu] of [
    ['6000', '9'],
    ['7000', '3'],
  ]) {
    await editor.set('/save.json/i', steps);
    await editor.set('/save.json/ecu', ecu);
    await editor.save();
  }
  const candidates = await editor.on('listFallbackMoney');
  expect(candidates.map(({ path }) => path.at(-1))).toEqual(['ecu', ...'iabcdefghjk']);
});

test.each([
  { level: 3, lives: 2, x: 40, doorOpen: 1 },
  { gold: 5, ecu: 9 },
])('%j has no fallback list', async (save) => {
  const { openEditor } = await linkGame({ 'save.json': JSON.stringify(save) });
  expect((await openEditor('save.json').on('getSlotOverview')).hasFallbackMoney).toBe(false);
});
