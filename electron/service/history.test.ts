import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { createEditor, openSlot, startService } from './testing/service.ts';

const side = (version, slot = '0') => ({ slot, version });

test('one change of an old version is taken back, although its item has moved since', async () => {
  const { on, saves } = await openSlot({ bag: [{ id: 'rope', count: 1 }] });
  await saves.saveObject(0, 'bag', [{ id: 'rope', count: 5 }]);
  await saves.saveObject(0, 'bag', [
    { id: 'key', count: 5 },
    { id: 'rope', count: 5 },
  ]);
  const change = { from: side(2), to: side(3), index: 0 };
  await on('takeBack', change);
  await expect(on('takeBack', change)).rejects.toMatchObject({ code: 'no-change' });
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'bag')).toEqual([
    { id: 'key', count: 5 },
    { id: 'rope', count: 1 },
  ]);
});

test('two long texts are shown from where they differ', async () => {
  const { on, saves } = await openSlot({ diary: `${'a'.repeat(900)} rain` });
  await saves.saveObject(0, 'diary', `${'a'.repeat(900)} snow`);
  const [{ before, after }] = (await on('compare', { from: side(2), to: side(3), limit: 9 })).changes;
  expect([before.text.slice(-4), after.text.slice(-4)]).toEqual(['rain', 'snow']);
});

async function linked(files) {
  const { call } = startService();
  const folder = createTempDirectory();
  const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));
  for (const [name, value] of Object.entries(files)) write(name, value);
  const game = await call('linkDirectory', { file: folder, name: 'Game' });
  const editor = createEditor(call, { game, slot: 'a.json' });
  async function gameSaves(value) {
    write('a.json', value);
    await editor.on('followSlot');
  }
  return { ...editor, call, game, gameSaves, onDisk: () => JSON.parse(readFileSync(join(folder, 'a.json'), 'utf8')) };
}

test('two slots of one file each are compared by value, not by file name', async () => {
  const { on } = await linked({ 'a.json': { gold: 1, hp: 3 }, 'b.json': { gold: 2, hp: 3 } });
  const { changes } = await on('compare', { from: side(1, 'b.json'), to: side(1, 'a.json'), limit: 9 });
  expect(changes).toMatchObject([{ path: ['a.json', 'gold'], before: { text: '2' }, after: { text: '1' } }]);
});

test('edits that the game saved over are offered again, on top of its progress', async () => {
  const { on, set, edit, gameSaves, onDisk } = await linked({ 'a.json': { gold: 1, steps: 0, bag: ['rope', 'map'] } });
  await set('/a.json/gold', '900');
  await on('save', { choices: {} });
  await edit({ op: 'insert', pointer: '/a.json/bag/2', type: 0, text: 'key' });
  await on('save', { choices: {} });
  await gameSaves({ gold: 3, steps: 40, bag: ['rope', 'map'] });
  const { version, changes } = await on('overwrittenEdit');
  expect(changes).toHaveLength(2);
  expect(changes[0]).toMatchObject({ before: { text: '900' }, after: { text: '3' } });
  await on('reapplyEdit', { version });
  await on('save', { choices: {} });
  expect(onDisk()).toEqual({ gold: 900, steps: 40, bag: ['rope', 'map', 'key'] });
});

test('an edit that the game loaded and kept is not offered again, nor one that was dismissed', async () => {
  const { on, set, gameSaves } = await linked({ 'a.json': { gold: 1, steps: 0 } });
  await set('/a.json/gold', '900');
  await on('save', { choices: {} });
  await gameSaves({ gold: 900, steps: 10 });
  await gameSaves({ gold: 40, steps: 200 });
  expect(await on('overwrittenEdit')).toBeNull();

  await set('/a.json/gold', '900');
  await on('save', { choices: {} });
  await gameSaves({ gold: 40, steps: 3000 });
  await on('dismissOverwritten', { version: (await on('overwrittenEdit')).version });
  expect(await on('overwrittenEdit')).toBeNull();
});

test('a removal that the game kept is not made a second time', async () => {
  const { on, edit, gameSaves } = await linked({ 'a.json': { steps: 0, bag: ['rope', 'curse', 'map'] } });
  await edit({ op: 'remove', pointer: '/a.json/bag/1' });
  await on('save', { choices: {} });
  await gameSaves({ steps: 10, bag: ['rope', 'map'] });
  expect(await on('overwrittenEdit')).toBeNull();
});

test('an edit that the game loaded and played on from is not called overwritten', async () => {
  const block = (id, x) => ({ id, x, y: 0 });
  const { on, set, edit, gameSaves } = await linked({ 'a.json': { gold: 120, blocks: [block(1, 0), block(2, 1)] } });
  await set('/a.json/gold', '5000');
  await edit({ op: 'duplicate', pointer: '/a.json/blocks/1', to: '2' });
  await set('/a.json/blocks/2/x', '7');
  await on('save', { choices: {} });
  await gameSaves({ gold: 4950, blocks: [block(1, 0), block(2, 1), block(2, 9)] });
  expect(await on('overwrittenEdit')).toBeNull();
});

test('a new game in place of an edited save is a loss, and no overwritten edit', async () => {
  const { call, game, on, set, gameSaves } = await linked({ 'a.json': { gold: 1, log: 'long '.repeat(2000) } });
  await set('/a.json/gold', '900');
  await on('save', { choices: {} });
  await gameSaves({ gold: 0, log: 'long '.repeat(100) });
  const { issues } = (await call('freshOverviews', { game }))[game];
  expect([issues.map(({ kind }) => kind), await on('overwrittenEdit')]).toEqual([['shrunk'], null]);
});

test('an overwritten edit is a health issue despite other edits, unsaved or saved, until it is applied again', async () => {
  const { call, game, on, set, gameSaves, onDisk } = await linked({ 'a.json': { gold: 1, hp: 3, steps: 0 } });
  const listKinds = async () => (await call('freshOverviews', { game }))[game].issues.map(({ kind }) => kind);
  await set('/a.json/gold', '900');
  await on('save', { choices: {} });
  await set('/a.json/hp', '50');
  await gameSaves({ gold: 1, hp: 3, steps: 40 });
  const overwritten = { version: 2, changes: [{ before: { text: '900' }, after: { text: '1' } }] };
  expect([await on('overwrittenEdit'), await listKinds()]).toMatchObject([overwritten, ['overwritten']]);
  await on('save', { choices: {} });
  expect([await on('overwrittenEdit'), await listKinds()]).toMatchObject([overwritten, ['overwritten']]);

  await on('reapplyEdit', { version: 2 });
  await on('save', { choices: {} });
  expect([onDisk(), (await call('gameHealth', { game })).issues]).toEqual([{ gold: 900, hp: 50, steps: 40 }, []]);
  await gameSaves({ gold: 1, hp: 3, steps: 80 });
  await call('dismissIssues', { game, ids: (await call('freshOverviews', { game }))[game].issues.map(({ id }) => id) });
  expect([await on('overwrittenEdit'), await listKinds()]).toEqual([null, []]);
});
