import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toPointer } from '../../shared/values/pointer.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSlot } from './testing/service.ts';

const where = (rows, key) =>
  Object.fromEntries(rows.filter((row) => row[key]).map((row) => [toPointer(row.path), row[key]]));

test('marks and expanded branches stay with their items when a list is renumbered, and on undo', async () => {
  const { on, edit, set, rows } = await openSlot({ bag: [{ id: 'a' }, { id: 'b' }] });
  await on('setExpanded', { path: ['bag', '1'], expanded: true });
  await set('/bag/1/id', 'c');
  await edit({ op: 'duplicate', pointer: '/bag/0', to: '1' });
  expect(where(await rows(), 'expanded')).toEqual({ '/bag': true, '/bag/2': true });
  expect(where(await rows(), 'mark')).toEqual({
    '/bag': 'inside',
    '/bag/1': 'added',
    '/bag/2': 'inside',
    '/bag/2/id': 'changed',
  });
  await on('undo');
  expect(where(await rows(), 'expanded')).toEqual({ '/bag': true, '/bag/1': true });
  expect(where(await rows(), 'was')).toEqual({ '/bag/1/id': 'b' });
});

test('typing the value that is there is no edit', async () => {
  const { set } = await openSlot({ hero: { gold: 5 } });
  expect((await set('/hero/gold', ' 5 ')).undoable).toBe(0);
});

test('an edit made on another version than the open one is refused', async () => {
  const { on } = await openSlot({ hero: { gold: 5 } });
  const request = { op: 'set', path: ['hero', 'gold'], text: '6' };
  await expect(on('edit', { base: 1, request })).rejects.toMatchObject({ code: 'stale' });
});

test('an edit of a row from just before the game saved follows its item, and is refused if the value changed', async () => {
  const [sword, potion] = [
    { id: 'sword', count: 1 },
    { id: 'potion', count: 1 },
  ];
  const { on, saves } = await openSlot({ hero: { gold: 5, bag: [sword, potion] } });
  const { version: base } = await on('openSlot');
  await saves.saveObject(0, 'hero', { gold: 7, bag: [{ id: 'key', count: 1 }, sword, potion] });
  await on('followSlot');
  const set = (path, text) => on('edit', { base, request: { op: 'set', path: ['hero', ...path], text } });
  await expect(set(['gold'], '50')).rejects.toMatchObject({ code: 'stale' });
  await set(['bag', '1', 'count'], '9');
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'hero')).toMatchObject({ gold: 7, bag: [{ count: 1 }, sword, { count: 9 }] });
});

test('an edit that is sent just before its slot is closed is kept', async () => {
  const { on, saves } = await openSlot({ hero: { gold: 5 } });
  const { version: base } = await on('openSlot');
  const request = { op: 'set', path: ['hero', 'gold'], text: '6' };
  const [, closed] = await Promise.all([on('edit', { base, request }), on('closeSlot')]);
  expect(closed).toBe(false);
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'hero')).toEqual({ gold: 6 });
});

test("undoing the edit that is in conflict shows the game's newer save", async () => {
  const { on, set, rows, saves } = await openSlot({ hero: { gold: 5, hp: 1 } });
  await set('/hero/hp', '9');
  await set('/hero/gold', '50');
  await saves.saveObject(0, 'hero', { gold: 7, hp: 1 });
  expect((await on('followSlot')).conflicts).toHaveLength(1);
  expect(await on('undo')).toMatchObject({ conflicts: [], undoable: 1 });
  expect((await rows()).slice(1).map(({ value }) => value.text)).toEqual(['7', '9']);
});

test('a slot with unsaved edits stays open, and a discard can be taken back', async () => {
  const { on, set, saves } = await openSlot({ hero: { gold: 5, hp: 1 } });
  await set('/hero/gold', '6');
  await set('/hero/hp', '2');
  expect(await on('closeSlot')).toBe(false);
  expect((await on('discard')).undoable).toBe(0);
  expect((await on('redoAll')).undoable).toBe(2);
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'hero')).toEqual({ gold: 6, hp: 2 });
  expect(await on('closeSlot')).toBe(true);
});

test('an edit sent during a save is kept', async () => {
  const { on, set, saves } = await openSlot({ hero: { gold: 5, hp: 1 } });
  const { version } = await set('/hero/gold', '6');
  const request = { op: 'set', path: ['hero', 'hp'], text: '2' };
  const [, state] = await Promise.all([on('save', { choices: {} }), on('edit', { base: version + 1, request })]);
  expect(state.undoable).toBe(1);
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'hero')).toEqual({ gold: 6, hp: 2 });
});

test.each([
  ['mine', 50],
  ['theirs', 7],
])('in a conflict nothing is written until the choice, and "%s" keeps the other edits', async (choice, gold) => {
  const { on, set, saves } = await openSlot({ hero: { gold: 5, hp: 1, steps: 0 } });
  await set('/hero/gold', '50');
  await set('/hero/hp', '9');
  await saves.saveObject(0, 'hero', { gold: 7, hp: 1, steps: 3 });
  const { conflicts } = await on('save', { choices: {} });
  expect(conflicts).toMatchObject([{ pointer: '/hero/gold', mine: { text: '50' }, theirs: { text: '7' } }]);
  expect((await saves.loadObject(0, 'hero')).hp).toBe(1);
  await on('save', { choices: { '/hero/gold': choice } });
  expect(await saves.loadObject(0, 'hero')).toEqual({ gold, hp: 9, steps: 3 });
});

test('an exported object imports as the same typed values', async () => {
  const hero = { seed: 2n ** 70n, at: new Date(5), flags: new Map([[1, NaN]]), icon: new Uint8Array([1]) };
  const { on, call, game, saves } = await openSlot({ hero });
  const file = join(createTempDirectory(), 'hero.json');
  await on('exportValue', { path: ['hero'], file });
  expect(() => JSON.parse(readFileSync(file, 'utf8'))).not.toThrow();
  const [slot] = (await call('importFile', { game, file })).slots;
  expect(await saves.loadObject(Number(slot), 'hero')).toEqual(hero);
});
