import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSlot, startService } from './testing/service.ts';

test('first start makes no game', async () => {
  expect(await startService().call('listGames')).toEqual([]);
});

test('only a removed game can be deleted for good, and a store from elsewhere stays on disk', async () => {
  const { call, game, saves, home } = await openSlot({ hero: 1 });
  await expect(call('purgeGame', { game })).rejects.toMatchObject({ code: 'not-removed' });
  await call('setGameRemoved', { game, removed: true });
  await call('purgeGame', { game });
  expect(existsSync(join(home, 'games', game))).toBe(false);
  expect(await saves.loadObject(0, 'hero')).toBe(1);
});

test('a folder that is no store is not made into one', async () => {
  const { call } = startService();
  await expect(call('addStore', { file: createTempDirectory() })).rejects.toMatchObject({ code: 'no-store' });
});

test('a folder that is linked again has its history back', async () => {
  const { call } = startService();
  const folder = createTempDirectory();
  writeFileSync(join(folder, 'a.json'), '{"gold":1}');
  const game = await call('linkDirectory', { file: folder, name: 'Game' });
  await call('setGameRemoved', { game, removed: true });
  writeFileSync(join(folder, 'a.json'), '{"gold":22}');
  expect(await call('linkDirectory', { file: folder, name: 'Game' })).toBe(game);
  expect(await call('history', { game, slot: 'a.json' })).toHaveLength(2);
});

test('cancelling the first snapshot leaves the folder unlinked', async () => {
  const { call } = startService();
  const before = await call('listGames');
  const folder = createTempDirectory();
  writeFileSync(join(folder, 'a.json'), '{}');
  const linking = call('linkDirectory', { file: folder, name: 'Game' }, { signal: AbortSignal.abort() });
  await expect(linking).rejects.toMatchObject({ code: 'cancelled' });
  expect(await call('listGames')).toEqual(before);
});

test('a game from a newer Slotkeeper is listed, refused by name and left as it is', async () => {
  const { call, home } = startService();
  const game = await call('createGame', { name: 'Future' });
  const file = join(home, 'games', game, 'game.json');
  const newer = readFileSync(file, 'utf8').replace('"format": 3', '"format": 4');
  writeFileSync(file, newer);
  expect(await call('listGames')).toMatchObject([{ id: game }]);
  await expect(call('renameGame', { game, name: 'Past' })).rejects.toThrow(/game\.json.*newer Slotkeeper/);
  expect(readFileSync(file, 'utf8')).toBe(newer);
});

test('deleting several slots says which went before the one that failed', async () => {
  const { call, game } = await openSlot({});
  const batch = await call('deleteSlots', { game, slots: ['0', '7'] });
  expect(batch).toMatchObject({ done: ['0'], problem: { code: 'slot-missing' } });
});
