import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samples, tempCopy } from '../../testing/directories.ts';
import { previewDirectory } from '../games/linked-game/index.ts';
import { createDirectoryWith, link, open } from '../games/linked-game/testing/games.ts';
import { bedrockWorld, farm, javaWorld, under, undertaleFiles } from './testing/saves.ts';

const shown = async (game) => (await game.listSlots()).map(({ name, playTime }) => [name, playTime]).sort();

test.each([
  ['Java', under('w', javaWorld('§6Home')), 'Home', 3600],
  ['Bedrock', under('a1=', bedrockWorld('Isle')), 'Isle', 60],
  ['Stardew Valley', farm('Fern_1'), 'Mara · Fern', 90],
  ['Undertale', undertaleFiles(), 'Frisk', 180],
  ['any save', { 'a.json': '{"save_name": "Cave", "playTime": "01:00:05"}' }, 'a.json · Cave', 3605],
  ['a save in unknown units', { 'a.json': '{"name": "Hero", "playTime": 5400}' }, 'a.json', undefined],
  ['a world that is cut short', { 'w/level.dat': javaWorld('Home')['level.dat'].subarray(0, 20) }, 'w', undefined],
])("%s shows the game's own name and play time", async (_, files, name, playTime) => {
  expect(await shown((await link(createDirectoryWith(files))).game)).toEqual([[name, playTime]]);
});

test('a world and its copy are told apart by their folders', async () => {
  const { game } = await link(
    createDirectoryWith({ ...under('Home', javaWorld('Home')), ...under('w', javaWorld('Isle')) }),
  );
  for (const id of ['Home', 'w']) await game.duplicate(id, {});
  expect((await shown(game)).map(([name]) => name).sort()).toEqual(['Home', 'Home (1)', 'Isle · w', 'Isle · w (1)']);
});

test.each([
  ['minecraft', ['1.18', 'Debug World 2']],
  ['minecraft/bedrock/adder', ["Andi's 8-bit full adder"]],
  ['renpy/kana', ['1-1', '1-2', 'auto-1']],
  ['xml/stardew-valley', ['Chantal · Hölzer']],
  ['xml/celeste', ['0.celeste · Madeline']],
  ['ini/undertale', ['Chara']],
  ['marshal/xp', ['Save1.rxdata']],
  ['marshal/vx-ace', ['Save01.rvdata2']],
  ['wrapped/hollow-knight', ['user1.dat', 'user3.dat']],
  ['wrapped/slay-the-spire', ['IRONCLAD.autosave · kotokz', 'WATCHER.autosave · kotokz']],
])(
  'the real %s has the slots of its load screen, each with a play time',
  { tags: 'real-saves' },
  async (path, names) => {
    const { sources } = await previewDirectory(tempCopy(join(samples, '../games', path)));
    expect(await shown((await open(sources)).game)).toEqual(names.map((name) => [name, expect.any(Number)]));
  },
);
