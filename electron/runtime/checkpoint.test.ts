import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { createPathMapping } from '../games/catalog/path-mapping.ts';
import { renameSources } from '../games/catalog/rename-sources.ts';
import { edit, createDirectoryWith, mvFiles, mvSave, packMv } from '../games/linked-game/testing/games.ts';
import { startRuntime } from './testing/runtime.ts';

const HOUR_MS = 3_600_000;

/** "Other" was played an hour ago, has a checkpoint, and has saved since. "Rogue" is being played, and has one too. */
async function setUpGames({ paused = false } = {}) {
  const catalog = new Catalog(createTempDirectory());
  const otherRoot = createDirectoryWith(mvFiles());
  const rogueRoot = join(createDirectoryWith({ 'rogue.exe': '', 'saves/run.json': '{"gold":0}' }), 'saves');
  const other = await catalog.add({ kind: 'linked', name: 'Other', folder: otherRoot });
  await catalog.add({ kind: 'linked', name: 'Rogue', folder: rogueRoot });
  const { runtime, events } = await startRuntime(catalog, { debounce: 20, suspect: 100 });
  await runtime.refresh({ paused });
  async function act(action) {
    await runtime.runCheckpointAction(action);
    return formatText(events.findLast(({ type }) => type === 'done').text);
  }
  const [otherFile, rogueFile] = [join(otherRoot, 'file1.rpgsave'), join(rogueRoot, 'run.json')];
  for (const gold of [1, 2]) {
    writeFileSync(otherFile, mvSave(gold));
    utimesSync(otherFile, new Date(), new Date(Date.now() - HOUR_MS + gold));
    if (gold === 1) expect(await act('checkpoint')).toBe('Made a checkpoint of Other.');
  }
  writeFileSync(rogueFile, '{"gold":1}');
  expect(await act('checkpoint')).toBe('Made a checkpoint of Rogue.');
  async function expectGoBack() {
    expect(await act('goBack')).toMatch(/^Rogue is back at its checkpoint/);
    expect([readFileSync(rogueFile, 'utf8'), readFileSync(otherFile, 'utf8')]).toEqual(['{"gold":1}', mvSave(2)]);
  }
  return { catalog, other, otherRoot, otherFile, rogueRoot, rogueFile, act, expectGoBack };
}

test.each([true, false])('going back acts on a game at the moment that it has saved (paused: %s)', async (paused) => {
  const { rogueFile, expectGoBack } = await setUpGames({ paused });
  writeFileSync(rogueFile, '{"gold":2}');
  await expectGoBack();
});

test('a game that only wrote its settings is not the one being played', async () => {
  const { rogueFile, otherRoot, expectGoBack } = await setUpGames();
  writeFileSync(rogueFile, '{"gold":2}');
  writeFileSync(join(otherRoot, 'config.rpgsave'), packMv({ bgmVolume: 10 }));
  await expectGoBack();
});

test('a game that was only edited is not the one being played', async () => {
  const { catalog, other, rogueFile, act } = await setUpGames();
  writeFileSync(rogueFile, '{"gold":2}');
  const game = await catalog.open(other);
  await edit(game, 'file1.rpgsave', '/file1.rpgsave/party/_gold', '900').finally(() => game.close());
  expect(await act('goBack')).toMatch(/^Rogue is back/);
});

test.each([
  ['its only save', ({ rogueFile }) => rmSync(rogueFile)],
  ['its save directory', ({ rogueRoot }) => rmSync(rogueRoot, { recursive: true })],
])('going back restores a game that deleted %s, and can be undone', async (_, deleteSave) => {
  const games = await setUpGames();
  deleteSave(games);
  await games.expectGoBack();
  expect(await games.act('undoGoBack')).toBe('Rogue is as it was before going back.');
  expect(existsSync(games.rogueFile)).toBe(false);
  await games.expectGoBack();
});

test('a failure names the game, and no other game is restored in its place', async () => {
  const { catalog, rogueFile, otherFile, act } = await setUpGames({ paused: true });
  const history = catalog.getHistoryDirectory((await catalog.find('Rogue')).id);
  rmSync(history, { recursive: true });
  writeFileSync(history, 'not a directory');
  writeFileSync(rogueFile, '{"gold":2}');
  expect(await act('goBack')).toMatch(/^Rogue: /);
  expect(readFileSync(otherFile, 'utf8')).toBe(mvSave(2));
});

test('a checkpoint in format 1 is gone back to, and a newer slot stays', async () => {
  const { catalog, rogueRoot, rogueFile, expectGoBack } = await setUpGames({ paused: true });
  const entry = await catalog.find('Rogue');
  const game = await catalog.open(entry);
  const [{ version }] = await game.history('run.json').finally(() => game.close());
  const checkpoint = { format: 1, slots: [['run.json', version]] };
  writeFileSync(catalog.getFilePath(entry.id, 'checkpoint.json'), JSON.stringify(checkpoint));
  writeFileSync(rogueFile, '{"gold":2}');
  writeFileSync(join(rogueRoot, 'other.json'), '{"gold":3}');
  await expectGoBack();
  expect(existsSync(join(rogueRoot, 'other.json'))).toBe(true);
});

test.each(['a snapshot', 'format 1', 'a merged game'])('a checkpoint survives renamed slot ids: %s', async (kind) => {
  const { catalog, rogueRoot, rogueFile, act, expectGoBack } = await setUpGames({ paused: true });
  const [entry, worldFile] = [await catalog.find('Rogue'), join(rogueRoot, 'world.json')];
  writeFileSync(worldFile, '{"day":1}');
  await act('checkpoint');
  if (kind === 'format 1') {
    const game = await catalog.open(entry);
    const slots = (await game.listSlots().finally(() => game.close())).map(({ id, version }) => [id, version]);
    writeFileSync(catalog.getFilePath(entry.id, 'checkpoint.json'), JSON.stringify({ format: 1, slots }));
  }
  writeFileSync(rogueFile, '{"gold":2}');
  writeFileSync(worldFile, '{"day":2}');
  const sources = entry.sources.map((source) => ({ ...source, name: 'saves' }));
  const mapPath = createPathMapping(entry.sources, sources);
  const merged = kind === 'a merged game' ? { id: '0'.repeat(16), mapPath } : undefined;
  expect((await renameSources(catalog, entry, { sources, mapPath, merged })).historyName).toBeDefined();
  await expectGoBack();
  expect(readFileSync(worldFile, 'utf8')).toBe('{"day":1}');
  await act('undoGoBack');
  expect([readFileSync(rogueFile, 'utf8'), readFileSync(worldFile, 'utf8')]).toEqual(['{"gold":2}', '{"day":2}']);
});
