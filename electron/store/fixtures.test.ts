// Every release must open these files as they are. A new format gets fixtures of its own beside them.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { readExport, Store } from './index.ts';
import { readContents, listFiles, flipByte } from './testing/files.ts';
import { createCompressedSave, createSave } from './testing/histories.ts';
import { readObjectBytes, newStore, noise, prose, readObjectText } from './testing/stores.ts';

const world = 'world '.padEnd(6000, '.');
const details = { name: '第一章', note: 'Before the boss', tags: ['boss'], playTime: 95, dataVersion: 2 };
const player = {
  gold: 120n,
  born: new Date(0),
  bag: new Map([[1, new Set(['key'])]]),
  map: Uint16Array.of(1, 2),
  others: [null, undefined, true, -1.5, NaN, 2n ** 70n, '\uFEFF'.padEnd(30, 'x'), JSON.parse('{"__proto__":1}')],
  deep: Array.from({ length: 210 }).reduce((inner) => [inner], 'end'),
};

async function expectWhole(saves, [first, second]) {
  expect(await saves.getSlot(first)).toMatchObject(details);
  expect(await saves.loadObjects(first)).toEqual({ player, world });
  expect(await saves.loadThumbnail(first)).toEqual(Uint8Array.of(1, 2, 3));
  expect(await saves.loadObjects(second)).toEqual({ imported: { id: 9007199254740993n } });
  expect([await saves.loadSetting('volume'), await saves.loadConfig('title')]).toEqual([0.8, 'Harbour']);
  expect(await saves.loadObjects(await saves.createSlot())).toEqual({ player: { gold: 0n } });
  expect(await saves.verify()).toMatchObject({ problems: [], notices: [] });
}

describe.each([
  ['plain', { dataVersion: 2, migrations: { 2() {} } }],
  ['encrypted', { dataVersion: 2, migrations: { 2() {} }, password: 'open sesame' }],
  ['plain-2', { dataVersion: 2, migrations: { 2() {} } }],
  ['encrypted-2', { dataVersion: 2, migrations: { 2() {} }, password: 'open sesame' }],
])('%s', (name, options) => {
  const fixture = join(import.meta.dirname, 'fixtures', name);

  test('the store opens whole, with its history and trash, and takes a save', async () => {
    const saves = await openSaves(tempCopy(fixture), options);
    expect(await saves.history(0)).toMatchObject([{ version: 2, pinned: true, label: 'Boss' }, { version: 1 }]);
    expect(await saves.loadObjects(0, { version: 1 })).toEqual({});
    expect(await saves.listTrash()).toMatchObject([{ id: 2, name: 'Deleted' }]);
    await saves.undeleteSlot(2);
    await saves.saveObject(2, 'more', 1);
    expect(await saves.loadObjects(2)).toEqual({ player: { gold: 0n }, more: 1 });
    await expectWhole(saves, [0, 1]);
  });

  test('the export is imported whole', async () => {
    const saves = await openSaves(createTempDirectory(), options);
    await expectWhole(saves, await saves.importFrom(`${fixture}.slotkeeper`));
  });
});

test('reading a store of format 1 changes none of its files', async () => {
  const root = tempCopy(join(import.meta.dirname, 'fixtures/plain'));
  const [before, store] = [readContents(root), await Store.open(root)];
  await Promise.all([store.listSlots(), store.read('0'), store.history('0'), store.verify(), store.diskUse()]);
  await store.close();
  expect(readContents(root)).toEqual(before);
});

test.each([
  ['plain-2', undefined],
  ['encrypted-2', 'open sesame'],
])('%s has packs, pages and thinned ancestry, also in its export', async (name, password) => {
  const fixture = join(import.meta.dirname, 'fixtures', name);
  const imported = await newStore();
  const exported = (await readExport(`${fixture}.slotkeeper`, { password })).find(({ id }) => id === '3');
  await imported.importSlot(exported, { keepId: true });
  for (const store of [await Store.open(tempCopy(fixture), { password }), imported]) {
    const history = await store.history('3');
    expect(history).toMatchObject([{ version: 4, computer: { name: 'Harbour PC' } }, { version: 3 }, { version: 1 }]);
    expect((await store.ancestry('3')).isAncestor(history[1].parents[0], history[0].versionId)).toBe(true);
    expect([await readObjectText(store, '3', 'file 0'), await readObjectText(store, '3', 'file 39', 1)]).toEqual([
      'round 4',
      '39',
    ]);
    expect([await readObjectText(store, '3', 'text'), await readObjectBytes(store, '3', 'image')]).toEqual([
      String(prose(24_000)),
      noise(5000),
    ]);
  }
});

describe('plain-3', () => {
  const fixture = join(import.meta.dirname, 'fixtures/plain-3');

  async function expectRounds(store) {
    const history = await store.history('0');
    expect(history).toHaveLength(19);
    expect(history.filter(({ pinned }) => pinned)).toMatchObject([{ version: 2, label: 'Boss' }]);
    for (const { version } of history) {
      expect((await readObjectBytes(store, '0', 'world.dat', version)).equals(createSave(version))).toBe(true);
      expect((await readObjectBytes(store, '0', 'map.z', version)).equals(createCompressedSave(version))).toBe(true);
    }
    expect((await readObjectBytes(store, '1', 'copy.dat')).equals(createSave(20))).toBe(true);
  }

  test('the store opens whole, also with a flipped bit in its archive and its manifests, and takes a save', async () => {
    const root = tempCopy(fixture);
    for (const directory of ['archives', 'saveData/0/versions']) flipByte(listFiles(join(root, directory))[0]);
    const store = await Store.open(root);
    await expectRounds(store);
    expect(await store.repair()).toBe(2);
    expect(await store.restore('0', 1)).toBe(20);
    await store.compact();
    expect(await store.verify()).toMatchObject({ problems: [], notices: [] });
  });

  test('the export is imported whole', async () => {
    const store = await newStore();
    for (const slot of await readExport(`${fixture}.slotkeeper`)) await store.importSlot(slot, { keepId: true });
    await expectRounds(store);
  });
});
