import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import {
  createDirectoryWith,
  listSlotIds,
  link,
  listReasons,
  findSlot,
  world,
  writeFiles,
} from '../../games/linked-game/testing/games.ts';

const worlds = () => createDirectoryWith({ 'template.txt': world('Grass'), 'test0.txt': world('Stone', 'Lamp') });

test('a slot is made from the template or reset to it, and the template is no slot', async () => {
  const { game, text } = await link(worlds());
  expect(await game.hasTemplate()).toBe(true);
  expect(await game.createSlot('Island')).toBe('test1.txt');
  await game.reset('test0.txt');
  expect((await listSlotIds(game)).map(text)).toEqual([world('Grass'), world('Grass')]);
  expect(await listReasons(game, 'test0.txt')).toEqual(['reset', 'save']);
});

test('the thumbnail is a map, which follows the file', async () => {
  const { game, folder } = await link(worlds());
  expect((await findSlot(game, 'test0.txt')).hasThumbnail).toBe(true);
  const before = decode(await game.thumbnail('test0.txt')).data;
  writeFiles(folder, { 'test0.txt': world('Water', 'Water', 'Water', 'Sand') });
  expect(Buffer.compare(decode(await game.thumbnail('test0.txt')).data, before)).not.toBe(0);
});

test("a slot's folder lends its screenshot", async () => {
  const { game } = await link(createDirectoryWith({ 'one/Screenshot.png': 'picture', 'two/map.png': 'map' }));
  expect([String(await game.thumbnail('one')), await game.thumbnail('two')]).toEqual(['picture', undefined]);
});
