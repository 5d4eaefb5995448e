import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SETTINGS } from '../../shared/model.ts';
import { renpySave } from '../engines/testing/saves.ts';
import { markSeen, noticeNewGames, protectGames } from './protect.ts';
import { readSettings, updateSettings } from './settings.ts';
import { appManifest, protonUser, put, STEAM } from './testing/computer.ts';
import { computerWith, saves } from './testing/scanned.ts';

const manifest = {
  Lantern: {
    files: { '<xdgData>/Lantern': { tags: ['save'] }, '<xdgConfig>/Lantern/a.json': { tags: ['config'] } },
  },
  Harbour: saves('<xdgData>/Harbour', '<xdgData>/Harbour2'),
};
const files = { '.local/share/Lantern/1.json': '{}', '.config/Lantern/a.json': '{}', '.config/Lantern/other': 'x' };

test("a game's paths become its sources, and config entries its settings", async () => {
  const { catalog, scan } = computerWith(manifest, files);
  const { games } = await protectGames(catalog, (await scan()).found);
  const game = await catalog.open(await catalog.get(games[0]));
  onTestFinished(() => game.close());
  expect(await game.listSlots()).toMatchObject([{ id: '1.json', version: 1 }]);
  expect([...(await game.read(SETTINGS)).objects.keys()]).toEqual([expect.stringContaining('a.json')]);
  expect((await scan()).found).toMatchObject([{ name: 'Lantern', protected: true }]);
});

test('a folder that was linked by hand is not listed twice, and a removed game is not brought back unasked', async () => {
  const { home, catalog, scan, doubts } = computerWith(manifest, files);
  const { id } = await catalog.add({ kind: 'linked', name: 'Mine', folder: join(home, '.local/share/Lantern') });
  await protectGames(catalog, (await scan()).found);
  expect(await catalog.list()).toMatchObject([{ id, name: 'Mine', key: 'Lantern', sources: [{ name: '' }, {}] }]);
  await catalog.update(id, { removed: 1 });
  expect(await doubts()).toEqual({ Lantern: 'removed' });
});

test('two titles that share a folder are two games', async () => {
  const { scan, catalog } = computerWith(
    {
      Lantern: saves('<home>/Gull/shared-profile', '<home>/Gull/a'),
      Harbour: saves('<home>/Gull/shared-profile', '<home>/Gull/b'),
    },
    { 'Gull/a/1.sav': 'x', 'Gull/b/1.sav': 'x', 'Gull/shared-profile/1.sav': 'x' },
  );
  await protectGames(catalog, (await scan()).found);
  const listed = (await catalog.list()).map(({ name, key, sources }) => `${name} ${key} ${sources.length}`);
  expect(listed.sort()).toEqual(['Harbour Harbour 2', 'Lantern Lantern 2']);
});

test('cancelling lists no game without its first version', async () => {
  const many = Array.from({ length: 12 }, (_, n) => `G${n}`);
  const { catalog, scan } = computerWith(
    Object.fromEntries(many.map((name) => [name, saves(`<xdgData>/${name}`)])),
    Object.fromEntries(many.map((name) => [`.local/share/${name}/1.json`, '{}'])),
  );
  const stopping = new AbortController();
  const job = { signal: stopping.signal, onProgress: () => stopping.abort() };
  const { games, cancelled } = await protectGames(catalog, (await scan()).found, job);
  expect([cancelled, games.length > 0, games.length < 12]).toEqual([true, true, true]);
  expect((await catalog.list()).map(({ id }) => id).sort()).toEqual(games.sort());
});

test.each(['offer', 'protect', 'ignore'])('a game that comes later is treated as chosen: %s', async (newGames) => {
  const { home, computer, catalog, scan } = computerWith(manifest, files);
  updateSettings(catalog.home, () => ({ newGames }));
  const none = { offered: [], protected: [] };
  expect(await noticeNewGames(catalog, { computer })).toEqual(none);
  markSeen(catalog.home, (await scan()).found);
  put(home, { '.local/share/Harbour/1.json': '{}' });
  const news = { offer: { offered: ['Harbour'] }, protect: { protected: ['Harbour'] } }[newGames];
  expect(await noticeNewGames(catalog, { computer })).toEqual({ ...none, ...news });
  expect(await noticeNewGames(catalog, { computer })).toEqual(none);
  expect(readSettings(catalog.home).offered).toEqual(news?.offered ?? []);
  expect((await catalog.list()).map(({ name }) => name)).toEqual(news?.protected ?? []);
});

test("a listed game's new folder is protected, but not one that the user took off", async () => {
  const { home, computer, catalog, scan } = computerWith(manifest, { '.local/share/Harbour/1.json': '{}' });
  const { found } = await scan();
  markSeen(catalog.home, found);
  const [id] = (await protectGames(catalog, found)).games;
  put(home, { '.local/share/Harbour2/2.json': '{}' });
  const sources = async () => (await noticeNewGames(catalog, { computer }), (await catalog.get(id)).sources.length);
  expect(await sources()).toBe(2);
  await catalog.update(id, (entry) => ({ sources: entry.sources.slice(0, 1) }));
  expect(await sources()).toBe(1);
});

test.each([
  ['<home>/.renpy/kana-17/*.save', '.renpy/kana-17'],
  ['<base>/game/saves', '.renpy/kana-17'],
  ['<winAppData>/RenPy/kana-17', `${protonUser(7)}/AppData/Roaming/RenPy/kana-17`],
  ['<base>/game/saves/*.save', `${protonUser(7)}/AppData/Roaming/RenPy/kana-17`],
])("a Ren'Py slot is deleted in both of its folders where the list has only %s", async (path, usual) => {
  const [slot, save] = ['1-1-LT1.save', renpySave()];
  const copies = [`${usual}/${slot}`, `${STEAM}/steamapps/common/Kana/game/saves/${slot}`];
  const { home, catalog, scan } = computerWith(
    { Kana: { ...saves(path), steam: { id: 7 } } },
    {
      ...Object.fromEntries(copies.map((copy) => [copy, save])),
      [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Kana'),
    },
  );
  const { games } = await protectGames(catalog, (await scan()).found);
  expect((await scan()).found).toMatchObject([{ name: 'Kana', protected: true }]);
  const entry = await catalog.get(games[0]);
  const usualKey = usual.startsWith('.renpy') ? '<home>/.renpy/kana-17' : '<winAppData>/RenPy/kana-17';
  expect(entry.sources.map(({ key }) => key).sort()).toEqual(['<base>/game/saves', usualKey]);
  const game = await catalog.open(entry);
  onTestFinished(() => game.close());
  expect(await game.listSlots()).toMatchObject([{ id: slot }]);
  await game.deleteSlot(slot);
  expect(copies.filter((copy) => existsSync(join(home, copy)))).toEqual([]);
});
