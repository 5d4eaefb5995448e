import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { samples, tempCopy, createTempDirectory } from '../../../testing/directories.ts';
import { createDirectoryWith, packMv, unpackMv } from '../../games/linked-game/testing/games.ts';
import { openSaves } from '../../index.ts';
import { createEditor } from '../testing/names.ts';
import { startService } from '../testing/service.ts';

describe('a linked table', () => {
  async function linked(player, ...links) {
    const [root, file] = [createTempDirectory(), join(createTempDirectory(), 'items.csv')];
    writeFileSync(file, 'id,name,price\n1001,Iron sword,5\n1002,Potion,x\n1001,Repeat,1\n100,Rope,1\n');
    const saves = await openSaves(root);
    const slot = await saves.createSlot({ name: 'One' });
    await saves.saveObject(slot, 'player', player);
    const window = startService();
    const game = await window.call('addStore', { file: root });
    const table = await window.call('addTable', { game, file });
    for (const [pattern, by] of links)
      await window.call('addLink', { game, link: { pattern, by, table, column: 'name' } });
    const index = async () => window.call('indexNames', { ...(await window.reading(game, table)), column: 'name' });
    await index();
    const editor = await createEditor(window, game, String(slot.id));
    const saved = () => editor.save().then(() => saves.loadObject(slot, 'player'));
    return { ...editor, call: window.call, file, index, saved, saves };
  }

  test('names ids in rows, search and diff, and marks those that it lacks', async () => {
    const bag = [{ itemId: 1001, count: 1002 }, { itemId: 7 }, { itemId: null }];
    const { search, find, set, changes, saved } = await linked({ bag }, ['/bag/*/itemId', 'value']);
    expect((await search('itemId')).map(({ value }) => value.name)).toEqual(['Iron sword', null, undefined]);
    expect(await find('iron SW')).toEqual(['/player/bag/0/itemId']);
    expect(await find('Potion')).toEqual([]);
    await set('/player/bag/0/itemId', '1002');
    await set('/player/bag/2/itemId', '100');
    expect((await changes())[0]).toMatchObject({ before: { name: 'Iron sword' }, after: { name: 'Potion' } });
    expect((await saved()).bag[2]).toEqual({ itemId: 100 });
  });

  test.each([
    [
      [4, 4],
      [4, 4, 9],
    ],
    [
      [4, 4, 9],
      [4, 4],
    ],
  ])('takes back the last item of a list whose positions are ids: %j to %j', async (before, after) => {
    const { call, address, saves, saved } = await linked({ counts: before }, ['/counts', 'key']);
    await saves.saveObject(0, 'player', { counts: after });
    await call('followSlot', address);
    await call('takeBack', { ...address, from: { slot: '0', version: 2 }, to: 'unsaved', index: 0 });
    expect(await saved()).toEqual({ counts: before });
  });

  test('names both sides of a conflict', async () => {
    const { set, save, saves } = await linked({ weapon: 100 }, ['/weapon', 'value']);
    await set('/player/weapon', '1001');
    await saves.saveObject(0, 'player', { weapon: 1002 });
    expect((await save()).conflicts).toMatchObject([
      { original: { name: 'Rope' }, mine: { name: 'Iron sword' }, theirs: { name: 'Potion' } },
    ]);
  });

  test('offers ids by name, the exact id first, and adds each in the type of its neighbours', async () => {
    const player = {
      bag: [{ itemId: 1001n, count: 3 }],
      seen: ['1001'],
      worn: new Set(),
      byNumber: new Map([[1001, 2]]),
      byText: new Map([['1001', true]]),
      plain: {},
    };
    const byValue = ['/player/bag/*/itemId', '/*/seen/*', '/worn/*'].map((pattern) => [pattern, 'value']);
    const byKey = ['/byNumber', '/byText', '/plain'].map((pattern) => [pattern, 'key']);
    const { choices, add, find, changes, saved } = await linked(player, ...byValue, ...byKey);
    expect(await find('sword')).toHaveLength(4);
    expect((await choices('/player/seen/0', '100')).choices.map(({ name }) => name)).toEqual([
      'Rope',
      'Iron sword',
      'Potion',
    ]);
    expect(await choices('/player/byText', 'iron')).toMatchObject({
      asks: 'flag',
      choices: [{ held: { text: 'true' } }],
    });
    expect(await choices('/player/bag/0/count')).toBeNull();
    for (const key of Object.keys(player)) await add(`/player/${key}`, '1002', key === 'byText' ? 'false' : '4');
    await expect(add('/player/byNumber', '1001', '9')).rejects.toThrow(/already/);
    expect((await changes())[0].after.text).toBe('itemId: 1002 · Potion, count: 3');
    expect(await saved()).toEqual({
      bag: [...player.bag, { itemId: 1002n, count: 3 }],
      seen: ['1001', '1002'],
      worn: new Set([1002]),
      byNumber: new Map([...player.byNumber, [1002, 4]]),
      byText: new Map([...player.byText, ['1002', false]]),
      plain: { 1002: 4 },
    });
  });

  test('never gives the names of an older file, and leaves the save editable when it gives none', async () => {
    const { file, index, find, set, saves, saved } = await linked({ held: 1001 }, ['/held', 'value']);
    writeFileSync(file, 'id,name\n1001,Rusty blade\n');
    expect(await find('Iron')).toEqual([]);
    await index();
    expect(await find('Rusty')).toEqual(['/player/held']);
    writeFileSync(file, 'id,title\n1001,Rusty blade\n');
    await expect(index()).rejects.toThrow(/items\.csv: There is no column "name"/);
    await saves.saveConfig('tables', 'nonsense');
    await set('/player/held', '5');
    expect(await saved()).toEqual({ held: 5 });
  });
});

describe('an RPG Maker game', () => {
  const engines = {
    'file1.rpgsave': [packMv, (bytes) => unpackMv(bytes.toString())],
    'file1.rmmzsave': [
      (value) => deflateSync(JSON.stringify(value), { level: 1 }).toString('latin1'),
      (bytes) => JSON.parse(inflateSync(Buffer.from(bytes.toString(), 'latin1'))),
    ],
  };
  const records = (...names) => JSON.stringify([null, ...names.map((name, at) => ({ id: at + 1, name }))]);
  const equips = [
    { _dataClass: 'weapon', _itemId: 1 },
    { _dataClass: 'armor', _itemId: 1 },
    { _dataClass: 'armor', _itemId: 0 },
  ];
  const content = {
    system: {},
    switches: { _data: [null, null] },
    variables: { _data: [] },
    actors: { _data: [null, { _hp: 9, _equips: equips }] },
    party: { _gold: 5, _actors: [1], _items: { 2: 3, 9: 1 }, _weapons: {}, _armors: {} },
  };
  const data = {
    'data/System.json': `\ufeff${JSON.stringify({ switches: ['', '城门', '', '宝箱'], variables: ['', '', '好感度'] })}`,
    'data/Items.json': records('药水', '高级药水'),
    'data/Weapons.json': records('铁剑'),
    'data/Armors.json': records('皮盾'),
    'data/Actors.json': records('哈罗德'),
  };

  async function open(saves, slot) {
    const window = startService();
    const { id } = await window.catalog.add({ kind: 'linked', name: 'RPG', folder: saves });
    const editor = await createEditor(window, id, slot);
    return { ...editor, call: window.call, describe: () => window.call('describeNames', editor.address) };
  }

  test.each(Object.keys(engines))('names what %s holds, and sets what it does not hold yet', async (slot) => {
    const [pack, unpack] = engines[slot];
    const saves = join(createDirectoryWith({ ...data, [`save/${slot}`]: pack(content) }), 'save');
    const { search, find, set, add, changes, save } = await open(saves, slot);
    const at = (...pointers) => pointers.map((pointer) => `/${slot}${pointer}`);
    for (const word of ['金币', 'GOLD']) expect(await find(word)).toEqual(at('/party/_gold'));
    expect(await find('哈罗德')).toEqual(at('/actors/_data/1', '/party/_actors/0'));
    expect(await find('皮盾')).toEqual(at('/party/_armors/1', '/actors/_data/1/_equips/1/_itemId'));
    expect((await search('_itemId')).map(({ value }) => value.name)).toEqual(['铁剑', '皮盾', undefined]);
    expect((await search('9')).at(-1).names.at(-1)).toBeNull();
    expect(await search('药水')).toMatchObject([
      { unset: 'absent', value: { text: '0' } },
      { unset: undefined, value: { text: '3' } },
    ]);
    expect((await search('开关')).slice(1)).toMatchObject([
      { unset: 'null', value: { text: 'false' } },
      { unset: 'absent' },
    ]);

    await set(...at('/party/_items/1'), '１０');
    await add(...at('/party/_items'), '2', '10');
    await set(...at('/switches/_data/1'), 'true');
    await set(...at('/switches/_data/3'), 'true');
    await set(...at('/variables/_data/2'), '-4');
    await expect(set(...at('/switches/_data/4000000000'), 'true')).rejects.toThrow(/no value/);
    await expect(add(...at('/party/_items'), '1', 'ten')).rejects.toThrow(/whole number/);
    expect((await changes()).map(({ names }) => names.at(-1))).toEqual(
      expect.arrayContaining(['药水', '宝箱', '好感度']),
    );
    await save();
    expect(unpack(readFileSync(join(saves, slot)))).toEqual({
      ...content,
      switches: { _data: [null, true, null, true] },
      variables: { _data: [null, null, -4] },
      party: { ...content.party, _items: { 1: 10, 2: 13, 9: 1 } },
    });
  });

  test('a switch without a name is no unknown id, also beyond those that the game lists', async () => {
    const slot = 'file1.rpgsave';
    const save = packMv({ ...content, switches: { _data: [null, true, true, true, null, true] } });
    const { search } = await open(join(createDirectoryWith({ ...data, [`save/${slot}`]: save }), 'save'), slot);
    expect((await search('true')).map(({ names }) => names.at(-1))).toEqual(['城门', undefined, '宝箱', undefined]);
  });

  test('compares switches by their ids, and takes one back without moving the others', async () => {
    const slot = 'file1.rpgsave';
    const withSwitches = (...states) => packMv({ ...content, switches: { _data: { '@c': 7, '@a': states } } });
    const files = {
      ...data,
      [`save/${slot}`]: withSwitches(null, true),
      'save/file2.rpgsave': withSwitches(null, null, null, null, null, true),
    };
    const saves = join(createDirectoryWith(files), 'save');
    const { call, address, set, changes, save } = await open(saves, slot);
    const saved = () => unpackMv(readFileSync(join(saves, slot), 'utf8')).switches._data;
    await set(`/${slot}/switches/_data/1`, 'false');
    await set(`/${slot}/switches/_data/3`, 'true');
    expect((await changes()).map(({ names, after }) => `${names.at(-1)} ${after.text}`)).toEqual([
      '城门 false',
      '宝箱 true',
    ]);
    await call('takeBack', { ...address, from: { slot, version: 1 }, to: 'unsaved', index: 0 });
    await call('takeBack', { ...address, from: { slot: 'file2.rpgsave', version: 0 }, to: 'unsaved', index: 2 });
    await save();
    expect(saved()).toEqual({ '@c': 7, '@a': [null, true, null, true, null, true] });
  });

  describe('a switch past the end of the list', () => {
    const slot = 'file1.rpgsave';
    async function withSwitchSet() {
      const file = join(createDirectoryWith({ ...data, [`save/${slot}`]: packMv(content) }), 'save', slot);
      const editor = await open(join(file, '..'), slot);
      await editor.set(`/${slot}/switches/_data/3`, 'true');
      return {
        ...editor,
        gameSaves: (..._data) => writeFileSync(file, packMv({ ...content, system: { saves: 2 }, switches: { _data } })),
        saved: () => unpackMv(readFileSync(file, 'utf8')).switches._data,
      };
    }

    test('is set beside those that the game has set meanwhile', async () => {
      const { gameSaves, save, saved } = await withSwitchSet();
      gameSaves(null, null, true, null, null, true);
      await save();
      expect(saved()).toEqual([null, null, true, true, null, true]);
    });

    test('conflicts if the game has set the same one', async () => {
      const { gameSaves, save, saved } = await withSwitchSet();
      gameSaves(null, null, null, false);
      expect((await save()).conflicts).toMatchObject([{ mine: { text: 'true' }, theirs: { text: 'false' } }]);
      expect(saved()).toEqual([null, null, null, false]);
    });

    test.each([
      [[null], [null, null, null, true]],
      [
        [null, true, null, null, true],
        [null, true, null, true, true],
      ],
    ])('is applied again after the game saved %j over it', async (played, again) => {
      const { call, address, gameSaves, save, saved } = await withSwitchSet();
      await save();
      gameSaves(...played);
      await call('followSlot', address);
      await call('reapplyEdit', { ...address, version: (await call('overwrittenEdit', address)).version });
      await save();
      expect(saved()).toEqual(again);
    });
  });

  test('keeps an edit on its switch when the game has meanwhile set others so that the list looks shifted', async () => {
    const withSwitches = (...states) => packMv({ ...content, switches: { _data: [null, ...states] } });
    const saves = join(createDirectoryWith({ ...data, 'save/file1.rpgsave': withSwitches(true, true, false) }), 'save');
    const { set, save } = await open(saves, 'file1.rpgsave');
    await set('/file1.rpgsave/switches/_data/3', 'true');
    writeFileSync(join(saves, 'file1.rpgsave'), withSwitches(false, true, false, true, false));
    await save();
    const { switches } = unpackMv(readFileSync(join(saves, 'file1.rpgsave'), 'utf8'));
    expect(switches._data).toEqual([null, false, true, true, true, false]);
  });

  test('says which data file it cannot read, and keeps the other names', async () => {
    const files = { ...data, 'data/Items.json': 'U2FsdGVk', 'save/file1.rpgsave': packMv(content) };
    const { describe: shortcuts, find } = await open(join(createDirectoryWith(files), 'save'), 'file1.rpgsave');
    const { problem, inventories } = await shortcuts();
    expect(formatText(problem.text)).toMatch(/Items\.json.*encrypted/);
    expect(inventories.map(({ title }) => formatText(title))).toEqual(['Weapons', 'Armour']);
    expect(await find('铁剑')).toHaveLength(2);
  });

  test("names a real game's ids, and finds gold without a data folder", { tags: 'real-saves' }, async () => {
    const ggj = await open(join(tempCopy(join(samples, 'rpgmaker-mv/ggj2022')), 'save'), 'file1.rpgsave');
    expect(await ggj.search('Good Deeds')).toMatchObject([{ value: { text: '4' } }]);
    expect(await ggj.search("Andrew's Wallet")).toMatchObject([{ value: { text: '1' } }]);
    const bare = await open(tempCopy(join(samples, 'rpgmaker-mz/quiteweird')), 'file1.rmmzsave');
    expect(await bare.find('金币')).toEqual(['/file1.rmmzsave/party/_gold']);
    expect(await bare.describe()).toEqual({ searches: [], inventories: [] });
  });
});
