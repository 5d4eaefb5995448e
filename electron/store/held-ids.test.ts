import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toNode } from '../../shared/values/plain.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { Draft } from '../games/editing/draft.ts';
import { openStoreGame } from '../games/store-game/store-game.ts';
import { openSaves } from '../index.ts';
import { merge } from './testing/stores.ts';

/** The running game's slot is the younger of two with the id 0, so it is the one that moves. */
async function beforeClash() {
  const [root, elsewhere] = [createTempDirectory(), createTempDirectory()];
  const game = await openSaves(root);
  const other = await openSaves(merge(root, elsewhere));
  await other.saveObjects(await other.createSlot({ name: 'theirs' }), { hero: 'theirs', gold: 1 });
  await game.saveObjects(await game.createSlot({ name: 'mine' }), { hero: 'mine', gold: 1 });
  return { root, game, arrive: () => merge(elsewhere, root) };
}

async function clash() {
  const made = await beforeClash();
  made.arrive();
  return made;
}

async function heroes(saves) {
  const slots = await saves.listSlots({ by: 'id' });
  return Promise.all(slots.map(async ({ id, name }) => [id, name, await saves.loadObject(id, 'hero')]));
}

test.each([
  ['its own save', async () => {}],
  ['its own listing', ({ game }) => game.listSlots()],
  ['another program', async ({ root }) => (await openSaves(root)).listSlots()],
])('a running game keeps its slot under the id that it holds, when %s moves the slot', async (_, look) => {
  const { root, game } = await clash();
  await look({ root, game });
  await game.saveObject(0, 'hero', 'played on');
  expect(await heroes(game)).toEqual([
    [0, 'mine', 'played on'],
    [1, 'theirs', 'theirs'],
  ]);
  expect(await heroes(await openSaves(root))).toEqual([
    [0, 'theirs', 'theirs'],
    [1, 'mine', 'played on'],
  ]);
  expect((await game.verify()).problems).toEqual([]);
});

test('a running game deletes and brings back its own slot after a move', async () => {
  const { root, game } = await clash();
  await game.deleteSlot(0);
  expect(await heroes(await openSaves(root))).toEqual([[0, 'theirs', 'theirs']]);
  expect(await game.listTrash()).toMatchObject([{ id: 0, name: 'mine' }]);
  expect(await game.undeleteSlot(0)).toBe(0);
  expect([await game.loadObject(0, 'hero'), (await game.createSlot()).id]).toEqual(['mine', 2]);
});

test('a slot that was put in the place of a held one takes no save until the game has looked at it', async () => {
  const root = createTempDirectory();
  const game = await openSaves(root);
  for (const name of ['mine', 'other']) await game.saveObject(await game.createSlot({ name }), 'hero', name);
  rmSync(join(root, 'saveData/0'), { recursive: true });
  cpSync(join(root, 'saveData/1'), join(root, 'saveData/0'), { recursive: true });
  await expect(game.saveObject(0, 'hero', 'lost')).rejects.toMatchObject({ code: 'stale' });
  expect(await game.loadObject(0, 'hero')).toBe('other');
  await game.saveObject(0, 'hero', 'on');
  expect([await game.loadObject(0, 'hero'), await game.loadObject(1, 'hero')]).toEqual(['on', 'other']);
});

test("the app's unsaved edits are not carried over to the slot that took their id", async () => {
  const { root, arrive } = await beforeClash();
  const draft = await Draft.open(await openStoreGame(root, {}), '0');
  draft.apply({ op: 'set', path: ['gold'], value: toNode(99) });
  arrive();
  await expect(draft.save()).rejects.toThrow('is now slot 1');
  expect(await (await openSaves(root)).loadObject(0, 'gold')).toBe(1);
});
