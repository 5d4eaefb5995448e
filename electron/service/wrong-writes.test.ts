import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { ownSave } from '../formats/own-binary/testing/saves.ts';
import { createEditor, openSlot, startService } from './testing/service.ts';

async function linkSave(slot, content) {
  const { call } = startService();
  const directory = createTempDirectory();
  const path = join(directory, slot);
  writeFileSync(path, content);
  const game = await call('linkDirectory', { file: directory, name: 'Game' });
  const editor = createEditor(call, { game, slot });
  async function saveFromGame(bytes) {
    writeFileSync(path, bytes);
    await editor.on('followSlot');
  }
  return {
    ...editor,
    saveFromGame,
    readSave: () => readFileSync(path),
    save: (choices = {}) => editor.on('save', { choices }),
  };
}

const GOLD = '/slot1.sav/0x1A4:int32';

test('keeping my value in a conflict writes to the offset that the value has moved to', async () => {
  const { set, save, saveFromGame, readSave } = await linkSave('slot1.sav', ownSave());
  await set(GOLD, '950');
  await saveFromGame(ownSave({ name: 'Ariadne', gold: 130 }));
  const [conflict] = (await save()).conflicts;
  expect(conflict.theirs.text).toBe('130');
  await save({ [conflict.id]: 'mine' });
  expect(readSave()).toEqual(ownSave({ name: 'Ariadne', gold: 950 }));
});

test('applying an overwritten edit again follows the moved value', async () => {
  const { on, set, save, saveFromGame, readSave } = await linkSave('slot1.sav', ownSave());
  await set(GOLD, '950');
  const { version } = await save();
  await saveFromGame(ownSave({ name: 'Ariadne' }));
  await on('reapplyEdit', { version });
  await save();
  expect(readSave()).toEqual(ownSave({ name: 'Ariadne', gold: 950 }));
});

test('taking back a change follows the moved value, or refuses if its offset is unknown', async () => {
  const { on, set, save, saveFromGame, readSave } = await linkSave('slot1.sav', ownSave());
  await set(GOLD, '950');
  const { version } = await save();
  const [from, to] = [version - 1, version].map((number) => ({ slot: 'slot1.sav', version: number }));
  await saveFromGame(ownSave({ name: 'Ariadne', gold: 960 }));
  await on('takeBack', { from, to, index: 0 });
  await save();
  expect(readSave()).toEqual(ownSave({ name: 'Ariadne' }));
  await saveFromGame(Buffer.concat([ownSave({ name: 'Al', gold: 960 }), Buffer.alloc(2)]));
  await expect(on('takeBack', { from, to, index: 0 })).rejects.toThrow('have moved');
});

test.each([
  ['save.json', '{"score":5,"seed":5000000000}', '/save.json'],
  ['save.xml', '<?xml version="1.0"?><s><score>5</score><seed>5000000000</seed></s>', '/save.xml/s'],
])('in %s, leaving the int32 range needs consent', async (slot, content, parent) => {
  const { on, set, save, readSave } = await linkSave(slot, content);
  for (const text of ['2147483648', '-2147483649']) {
    await expect(set(`${parent}/score`, text)).rejects.toMatchObject({ code: 'unsafe-integer' });
  }
  await set(`${parent}/seed`, '6000000000');
  const { version: base } = await set(`${parent}/score`, '2147483647');
  const request = { op: 'set', path: `${parent}/score`.split('/').slice(1), text: '9999999999' };
  await on('edit', { base, request, isForced: true });
  await save();
  expect(readSave().toString()).toBe(content.replace('5', '9999999999').replace('5000000000', '6000000000'));
});

test.each([
  ['save.json', '{"score":5,"speed":2.5}', '/save.json'],
  ['save.json', '{"score":"5","speed":"2.5"}', '/save.json'],
])('in %s with %s, a fraction in place of an integer needs consent', async (slot, content, parent) => {
  const { on, set, save, readSave } = await linkSave(slot, content);
  for (const text of ['1.5', '1e-3']) {
    await expect(set(`${parent}/score`, text)).rejects.toMatchObject({ code: 'unsafe-integer' });
  }
  const { version: base } = await set(`${parent}/speed`, '3.75');
  const request = { op: 'set', path: `${parent}/score`.split('/').slice(1), text: '1.5' };
  await on('edit', { base, request, isForced: true });
  await save();
  expect(readSave().toString()).toBe(content.replace('2.5', '3.75').replace('5', '1.5'));
});

test.each([
  ['save.xml', '<?xml version="1.0"?><s><score>5</score></s>', '/save.xml/s/score'],
  ['save.ini', '[s]\nscore=5\nlives=3\n', '/save.ini/s/score'],
])('in %s, an integer takes no fraction unasked', async (slot, content, pointer) => {
  const { set } = await linkSave(slot, content);
  await expect(set(pointer, '1.5')).rejects.toThrow('whole number');
});

test.each(['/hero/bag/0', '/hero/hand', '/hero/bag'])(
  'taking back the removal of %s shares the object again',
  async (pointer) => {
    const sword = { id: 'sword', damage: 3 };
    const { on, edit, saves } = await openSlot({ hero: { bag: [sword, { id: 'rope', damage: 0 }], hand: sword } });
    await edit({ op: 'remove', pointer });
    const { version } = await on('save', { choices: {} });
    const [from, to] = [version - 1, version].map((number) => ({ slot: '0', version: number }));
    const { changes } = await on('compare', { from, to, limit: 9 });
    await on('takeBack', { from, to, index: changes.findIndex(({ after }) => !after) });
    await on('save', { choices: {} });
    const hero = await saves.loadObject(0, 'hero');
    expect(hero.bag.map(({ id }) => id)).toEqual(['sword', 'rope']);
    expect(hero.bag[0]).toBe(hero.hand);
  },
);
