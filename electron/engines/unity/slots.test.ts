import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../../shared/model.ts';
import { oracles, createTempDirectory } from '../../../testing/directories.ts';
import {
  edit,
  readFiles,
  createDirectoryWith,
  link,
  newestFirst,
  findSlot,
  copyUnitySlots,
  readValue,
} from '../../games/linked-game/testing/games.ts';
import { writeFiles } from '../../games/linked-game/testing/games.ts';

const INDEX = 'saveData/SaveManagerData';
const hasMono = spawnSync('mcs', ['--version']).status === 0;

test('slots are ordered by the index, and the settings are apart', async () => {
  const { game } = await link(copyUnitySlots());
  expect(await newestFirst(game)).toEqual(['3', '0', '2']);
  await edit(game, '2', '/PlayerData/hp', '1');
  expect(await newestFirst(game)).toEqual(['2', '3', '0']);
  expect(await readValue(game, SETTINGS, '/GameSetting/width')).toBe('1920');
});

test.skipIf(!hasMono)(
  '.NET loads the index after a delete, a copy, an undelete and its loss',
  { tags: 'real-saves' },
  async () => {
    const program = join(createTempDirectory(), 'Assembly-CSharp.exe');
    execFileSync('mcs', [`-out:${program}`, join(oracles, 'UnitySlots.cs')]);
    const { game, folder } = await link(copyUnitySlots());
    const load = (path) => execFileSync('mono', [program, 'read', join(folder, path)], { encoding: 'utf8' });
    const index = () => [...load(INDEX).matchAll(/=(?:2024-03-)?(\d+)/g)].map(([, number]) => Number(number));
    // The counter, then each slot's id and day.
    expect(index()).toEqual([4, 0, 10, 2, 7, 3, 12]);

    const [two, three] = [await game.deleteSlot('2'), await game.deleteSlot('3')];
    expect(index()).toEqual([4, 0, 10]);
    expect(await game.duplicate('0', {})).toBe('4');
    expect([await game.undelete(three), await game.undelete(two)]).toEqual(['3', '2']);
    expect(index()).toEqual([5, 0, 10, 2, 7, 3, 12, 4, 10]);
    await edit(game, '4', '/PlayerData/hp', '9');
    expect(load('saveData/4/PlayerData')).toContain('/hp=9\n');

    rmSync(join(folder, INDEX));
    await game.restore('2', 1);
    expect(index()).toEqual([5, 2, 7]);
  },
);

test('an index in JSON is kept in step, and its counter never falls', async () => {
  const item = (id) => ({ saveID: id, lastSaveTimeString: `2024/3/${id + 1} 8:00:00` });
  const indexOf = (currID, ...ids) => JSON.stringify({ currID, saveItemList: ids.map(item) });
  const path = 'saveData/SaveMangerData';
  const { game, folder, text } = await link(
    createDirectoryWith({ [path]: indexOf(2, 0, 1), 'saveData/0/Hero': '[0]', 'saveData/1/Hero': '[1]' }),
  );
  expect((await findSlot(game, '1')).updated).toBe(new Date(2024, 2, 2, 8).getTime());
  rmSync(join(folder, 'saveData/1'), { recursive: true });
  writeFiles(folder, { [path]: indexOf(9, 0) });
  await game.undelete((await game.listTrash())[0].entry);
  expect(readFiles(folder)).toEqual({ [path]: indexOf(9, 0, 1), 'saveData/0/Hero': '[0]', 'saveData/1/Hero': '[1]' });
  await game.deleteSlot(await game.duplicate('1', {}));
  expect(text(path)).toBe(indexOf(10, 0, 1));
});
