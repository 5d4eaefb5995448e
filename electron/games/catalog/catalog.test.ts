import { readFileSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { bindGame } from '../../discovery/binding/index.ts';
import { Catalog } from './catalog.ts';
import { createDirectoryWith } from '../linked-game/testing/games.ts';

async function listed() {
  const [catalog, folder] = [new Catalog(createTempDirectory()), createDirectoryWith({ 'save.json': '[1]' })];
  const entry = await catalog.add({ kind: 'linked', name: 'Lantern', folder });
  const using = async (work) => {
    const game = await catalog.open(await catalog.get(entry.id));
    return work(game).finally(() => game.close());
  };
  await using((game) => game.snapshot());
  return { catalog, folder, entry, using, file: catalog.getFilePath(entry.id, 'game.json') };
}

test('an entry in format 1 gets its folder as its source, and is written back in format 3', async () => {
  const { catalog, folder, entry, file } = await listed();
  writeFileSync(file, JSON.stringify({ format: 1, kind: 'linked', name: 'Old', folder, added: 5 }));
  await catalog.update(entry.id, { name: 'New' });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    format: 3,
    kind: 'linked',
    name: 'New',
    added: 5,
    sources: [{ name: '', root: folder }],
  });
});

test('a zeroed entry is read from its copy', async () => {
  const { catalog, entry, file } = await listed();
  writeFileSync(file, Buffer.alloc(200));
  expect(await catalog.list()).toEqual([entry]);
});

test('without a copy, its history still opens, and the game asks for its folder', async () => {
  const { catalog, folder, entry, file, using } = await listed();
  writeFileSync(file, Buffer.alloc(200));
  rmSync(catalog.getFilePath(entry.id, 'game.copy.json'));
  expect(await using((game) => game.listSlots())).toMatchObject([{ id: 'save.json', missing: true }]);
  await expect(using((game) => game.restore('save.json', 1))).rejects.toMatchObject({ code: 'bad-name' });
  await bindGame(catalog, await catalog.get(entry.id), folder);
  expect(await using((game) => game.checkHealth())).toMatchObject({ missingSources: [], issues: [] });
});

test('games may share a root, and one that is added again gains only its new sources', async () => {
  const [catalog, root, other] = [new Catalog(createTempDirectory()), createTempDirectory(), createTempDirectory()];
  const add = (name, ...sources) => catalog.add({ kind: 'linked', name, key: name, sources });
  const [a, b] = [await add('A', { root, include: ['a*'] }), await add('B', { root, include: ['b*'] })];
  expect(a.id).not.toBe(b.id);
  expect(await add('A', { root, include: ['a*'] }, { root: other })).toMatchObject({
    id: a.id,
    sources: [a.sources[0], { root: other }],
  });
  await expect(catalog.find(root)).rejects.toMatchObject({ code: 'ambiguous-game' });
});

test('sources that lay inside a moved folder move with it', async () => {
  const [catalog, outer] = [
    new Catalog(createTempDirectory()),
    createDirectoryWith({ 'old/save': '', 'old/config/keys': '' }),
  ];
  const sources = [{ root: join(outer, 'old') }, { root: join(outer, 'old/config'), role: 'settings' }];
  const { id } = await catalog.add({ kind: 'linked', name: 'Lantern', sources });
  renameSync(join(outer, 'old'), join(outer, 'new'));
  expect(catalog.listSaveDirectories(await catalog.relocate(id, join(outer, 'new')))).toEqual([
    join(outer, 'new'),
    join(outer, 'new/config'),
  ]);
});

test('a watch on the list of games hears of a change to one entry', async () => {
  const { catalog, entry } = await listed();
  const heard = vi.fn();
  const watcher = watch(join(catalog.home, 'games'), heard);
  onTestFinished(() => watcher.close());
  await catalog.relocate(entry.id, createTempDirectory());
  await vi.waitFor(() => expect(heard).toHaveBeenCalled(), 10_000);
});

test('a batch lists the catalog once, and merges a game that it adds twice', async () => {
  const catalog = new Catalog(createTempDirectory());
  const directories = [createTempDirectory(), createTempDirectory()];
  const list = vi.spyOn(catalog, 'list');
  await catalog.addBatch(async (add) => {
    for (const folder of [...directories, directories[0]]) await add({ kind: 'linked', name: 'Game', folder });
  });
  expect(list).toHaveBeenCalledOnce();
  expect(await catalog.list()).toHaveLength(2);
});
