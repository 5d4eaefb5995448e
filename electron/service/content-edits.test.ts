import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createDirectoryWith } from '../games/linked-game/testing/games.ts';
import { createEditor, startService } from './testing/service.ts';

/** Pins the money's candidate that has the value 500, and sets it to 9000 without saving. */
async function editMoney(content) {
  const { call, catalog } = startService();
  const directory = createDirectoryWith({ 'save.dat': content });
  const { id: game } = await catalog.add({ kind: 'linked', name: 'Lantern', sources: [{ root: directory }] });
  const { on } = createEditor(call, { game, slot: 'save.dat' });
  const { version: base } = await on('openSlot');
  const getMoney = async () => (await on('getSlotOverview')).fields.find(({ id }) => id === 'money');
  const guess = await getMoney();
  await on('pinField', {
    path: (guess.candidates ?? [guess]).find(({ value }) => value === '500').path,
    name: 'money',
  });
  await on('setField', { id: 'money', text: '9000', base });
  const file = join(directory, 'save.dat');
  return {
    on,
    getMoney,
    readSave: () => readFileSync(file, 'latin1'),
    save: (choices = {}) => on('save', { choices }),
    async saveInGame(saved) {
      writeFileSync(file, saved);
      await on('followSlot');
    },
  };
}

const SAVES = {
  'a line': (gold, day) => `#HERO\n${'note\n'.repeat(day)}hp=3;gold=${gold};day=${day}\n`,
  'a string': (gold, day) => JSON.stringify({ variables: `Variable={["day"]=${day}, ["gold"]=${gold}}; ` }),
  'zlib in base64': (gold, day) =>
    JSON.stringify({ data: deflateSync(JSON.stringify({ name: 'Ada the Bold', gold, day })).toString('base64') }),
};

test.each(Object.keys(SAVES))("an edit in %s is reapplied without reverting the game's progress", async (kind) => {
  const editor = await editMoney(SAVES[kind](500, 2));
  await editor.save();
  await editor.saveInGame(SAVES[kind](510, 3));
  await editor.on('reapplyEdit', { version: (await editor.on('overwrittenEdit')).version });
  await editor.save();
  expect(editor.readSave()).toBe(SAVES[kind](9000, 3));
});

test.each(Object.keys(SAVES))('an edit in %s that the game loaded is not reported as overwritten', async (kind) => {
  const editor = await editMoney(SAVES[kind](500, 2));
  await editor.save();
  await editor.saveInGame(SAVES[kind](8950, 3));
  expect(await editor.on('overwrittenEdit')).toBeNull();
});

test("a conflict that the edit wins retains the rest of the game's string", async () => {
  const editor = await editMoney(SAVES['a string'](500, 2));
  await editor.saveInGame(SAVES['a string'](510, 3));
  await editor.save({ '/save.dat/variables': 'mine' });
  expect(editor.readSave()).toBe(SAVES['a string'](9000, 3));
});

test('a byte range of a compressed payload is not taken back', async () => {
  const stream = deflateSync(JSON.stringify({ gold: 500, log: 'a'.repeat(300) }));
  const editor = await editMoney(Buffer.concat([Buffer.alloc(100, 1), stream]));
  await editor.save();
  const [to, from] = (await editor.on('history')).map(({ version }) => ({ slot: 'save.dat', version }));
  await expect(editor.on('takeBack', { from, to, index: 0 })).rejects.toThrow('would damage it');
});

const createParty = (...heroes) =>
  `#PARTY\nv2\n${heroes.map(([name, gold]) => `${name}=1;gold=${gold};`).join('')}end=1\n`;

test.each([
  ['follows it past a new record', ['Ada', 'Bo'], ['Zed', 'Ada', 'Bo'], true],
  ['does not apply if another record takes its position', ['Ada', 'Bo'], ['Ada', 'Zed'], false],
  ['does not apply if the name was unique', ['Bo'], ['Zed', 'Bo'], false],
])('a pin of a repeated name %s', async (_, names, laterNames, isApplied) => {
  const createSave = (heroNames) => createParty(...heroNames.map((name) => [name, name === 'Bo' ? 500 : 7]));
  const editor = await editMoney(createSave(names));
  await editor.save();
  await editor.saveInGame(createSave(laterNames));
  await editor.on('closeSlot');
  await editor.on('openSlot');
  expect(await editor.getMoney()).toMatchObject(isApplied ? { source: 'pin', value: '500' } : { source: 'guess' });
});
