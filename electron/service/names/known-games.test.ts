import { describe, expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { bedrockWorld, farm, javaWorld, playerFile, under } from '../../engines/testing/saves.ts';
import { createDirectoryWith } from '../../games/linked-game/testing/games.ts';
import { createEditor } from '../testing/names.ts';
import { startService } from '../testing/service.ts';
import { matchText } from '../../../testing/texts.ts';

async function opened(files) {
  const window = startService();
  const game = await window.call('linkDirectory', { file: createDirectoryWith(files), name: 'Game' });
  const [{ id }] = await window.call('listSlots', { game });
  const editor = await createEditor(window, game, id);
  const { searches } = await window.call('describeNames', editor.address);
  return { ...editor, searches: searches.map((text) => formatText(text, 'zh')) };
}

describe('a Stardew Valley farm', () => {
  const files = Object.fromEntries(
    Object.entries(farm('Fern_1')).map(([name, xml]) => [
      name,
      xml.replace('</money>', '</money><stamina>9</stamina>'),
    ]),
  );

  test('offers no search for a value in a copy while its main file is truncated', async () => {
    const { searches } = await opened({ ...files, 'Fern_1/Fern_1': files['Fern_1/Fern_1'].slice(0, 60) });
    expect(searches).toEqual([]);
  });

  test('finds the money that the game loads, without a button beside its field, and says what its copies are', async () => {
    const { searches, find, search } = await opened(files);
    expect(searches).toEqual(['能量']);
    expect(await find('金币')).toEqual(['/Fern_1/SaveGame/player/money']);
    expect((await search('money')).map(({ path, names }) => [path[0], names[0] && formatText(names[0])])).toEqual([
      ['Fern_1', undefined],
      ['SaveGameInfo', 'only for the load screen'],
      ['Fern_1_old', "the game's own backup"],
    ]);
  });
});

describe('a Minecraft world', () => {
  const players = { 'playerdata/a.dat': playerFile(), 'playerdata/a.dat_old': playerFile() };

  test("offers its owner's game mode, by name in both languages", async () => {
    const mode = '/level.dat/Data/Player/playerGameType';
    const { searches, find, choices, set, changes } = await opened(under('W', { ...javaWorld('W'), ...players }));
    expect(searches).toEqual(['游戏模式']);
    for (const words of ['游戏模式', '创造', 'Creative']) expect(await find(words)).toEqual([mode]);
    expect((await choices(mode, '创造')).choices).toEqual([{ id: '1', name: matchText('创造模式', 'zh') }]);
    await set(mode, '1');
    expect(await changes()).toMatchObject([
      { before: { name: matchText('Survival') }, after: { name: matchText('Creative') } },
    ]);
  });

  test("offers each player's own file where the world holds no owner", async () => {
    const { find } = await opened(under('W', { ...javaWorld('W', 0, false), ...players }));
    expect(await find('游戏模式')).toEqual(['/playerdata~1a.dat/playerGameType']);
  });

  test("offers the world's mode in Bedrock, where a spectator is 6", async () => {
    const { find, choices } = await opened(under('W', bedrockWorld('W')));
    expect(await find('游戏模式')).toEqual(['/level.dat/GameType']);
    expect((await choices('/level.dat/GameType')).choices.map(({ id }) => id)).toEqual(['0', '1', '2', '6']);
  });
});
