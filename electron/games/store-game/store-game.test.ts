import { cpSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SETTINGS, TEMPLATE } from '../../../shared/model.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { openSaves } from '../../index.ts';
import { isStoreDirectory } from '../../store/index.ts';
import { large } from '../../store/testing/files.ts';
import { Draft } from '../editing/draft.ts';
import { openStoreGame } from './store-game.ts';

async function runningGame(options = {}) {
  const root = createTempDirectory();
  const saves = await openSaves(root, options);
  await saves.saveObjects(await saves.createSlot({ name: 'one' }), { player: { gold: 1, hp: 9 }, world: large('w') });
  const game = await openStoreGame(root, options);
  onTestFinished(() => game.close());
  return { root, saves, game };
}

async function drafted(game, slot, path, value, op = 'set') {
  const draft = await Draft.open(game, slot);
  draft.apply({ op, path, value: toNode(value) });
  return draft;
}

function fileWith(name, text) {
  const file = join(createTempDirectory(), name);
  writeFileSync(file, text);
  return file;
}

test("a store is told from another engine's folder of the same shape, and is only made when asked", async () => {
  const folder = createTempDirectory();
  mkdirSync(join(folder, 'saveData/0'), { recursive: true });
  writeFileSync(join(folder, 'store.json'), '{"format":2}');
  expect([isStoreDirectory(folder), isStoreDirectory((await runningGame()).root)]).toEqual([false, true]);
  await expect(openStoreGame(folder, {})).rejects.toMatchObject({ code: 'no-store' });
  await expect(openStoreGame(folder, { create: true })).rejects.toThrow('belongs to another program');
});

test("an edit lands beside the game's autosave, and keeps the data version", async () => {
  const { saves, game } = await runningGame({ dataVersion: 4, password: 'sesame' });
  const draft = await drafted(game, '0', ['player', 'gold'], 950);
  await saves.saveObject(0, 'player', { gold: 1, hp: 3 });
  await expect(game.write('0', draft.base, new Map())).rejects.toMatchObject({ code: 'stale' });
  await draft.save();
  expect(await saves.loadObject(0, 'player')).toEqual({ gold: 950, hp: 3 });
  expect((await game.history('0'))[0]).toMatchObject({ reason: 'edit', changed: ['player'], dataVersion: 4 });
  expect((await game.read(await game.createSlot('blank'))).dataVersion).toBe(4);
});

test('an imported JSON file keeps its text through an edit, and the library loads it unrounded', async () => {
  const { saves, game } = await runningGame();
  const text = '{"2": 1.0, "1": 9007199254740993, "__proto__": {"a": 1}, "gold": 5}\r\n';
  const [slot] = await game.importFrom(fileWith('My.Save.json', text));
  await (await drafted(game, slot, ['My.Save', 'gold'], 6)).save();
  const bytes = (await game.read(slot)).objects.get('My.Save').open().bytes();
  expect(Buffer.from(bytes).toString()).toBe(text.replace(': 5', ': 6'));
  expect((await saves.getSlot(1)).name).toBe('My.Save');
  expect(Object.entries(await saves.loadObject(1, 'My.Save'))).toEqual([
    ['1', 9007199254740993n],
    ['2', 1],
    ['__proto__', { a: 1 }],
    ['gold', 6],
  ]);
});

test('broken JSON is refused with its file, line and column, and makes no slot', async () => {
  const { game } = await runningGame();
  await expect(game.importFrom(fileWith('bad.json', '{\n "a": [1,\n }'))).rejects.toThrow(
    /bad\.json.*line 3, column 2/i,
  );
  await expect(game.importFrom(fileWith('empty.json', ''))).rejects.toThrow('empty.json');
  await expect(game.importFrom(createTempDirectory())).rejects.toThrow('not a file');
  expect(await game.listSlots()).toHaveLength(1);
});

test('edits to a slot whose folder was deleted can be kept as a new slot', async () => {
  const { root, saves, game } = await runningGame();
  const draft = await drafted(game, '0', ['player', 'gold'], 950);
  rmSync(join(root, 'saveData'), { recursive: true });
  await expect(draft.save()).rejects.toMatchObject({ code: 'slot-missing' });
  const slot = await draft.saveAsNew('rescued');
  expect(await saves.loadObjects(Number(slot))).toEqual({ player: { gold: 950, hp: 9 }, world: large('w') });
});

test('settings and the template are edited and restored like slots, and config is shared with the library', async () => {
  const { saves, game } = await runningGame();
  expect(await game.read(SETTINGS)).toMatchObject({ version: 0, objects: new Map() });
  await (await drafted(game, SETTINGS, ['audio'], 1, 'insert')).save();
  await saves.saveSetting('audio', 2);
  await game.restore(SETTINGS, 1);
  expect(await saves.loadSetting('audio')).toBe(1);

  expect(await game.hasTemplate()).toBe(false);
  await game.native.setTemplate('0');
  await (await drafted(game, TEMPLATE, ['player', 'gold'], 7)).save();
  await game.reset('0');
  for (const slot of [0, Number(await game.createSlot('new'))])
    expect(await saves.loadObject(slot, 'player')).toEqual({ gold: 7, hp: 9 });

  await game.storage.setRetention({ latest: 5, hourly: 1, daily: 2 });
  await saves.saveConfig('state', new Set([1]));
  expect([await game.storage.loadConfig('state'), await game.storage.getRetention()]).toEqual([
    new Set([1]),
    { latest: 5, hourly: 1, daily: 2 },
  ]);
});

test('disk use tells the current versions from history and trash', async () => {
  const { saves, game } = await runningGame();
  await saves.saveObject(0, 'world', large('x').repeat(10));
  await game.deleteSlot(await game.duplicate('0', { version: 2 }));
  const { current, history, trash } = await game.storage.diskUse();
  expect([current, history, trash].map((bytes) => Math.floor(bytes / 6000))).toEqual([10, 1, 1]);
});

/** File times advance in steps of several milliseconds, and two changes within a step have the same time. */
async function waitForFileSystemClock() {
  const file = join(createTempDirectory(), 'clock');
  function readClock() {
    writeFileSync(file, 'x');
    return statSync(file).mtimeMs;
  }
  await expect.poll(readClock, { interval: 2 }).toBeGreaterThan(readClock());
}

test("a watcher hears of a game's save, a sync tool's delivery and a deleted store, and is quiet otherwise", async () => {
  const { root, saves, game } = await runningGame();
  const [onChange, onError] = [vi.fn(), vi.fn()];
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const stop = game.storage.watch(onChange, onError);
  const callsAfter = async (change) => {
    onChange.mockClear();
    await waitForFileSystemClock();
    await change();
    vi.advanceTimersByTime(1000);
    return onChange.mock.calls.length;
  };
  expect(await callsAfter(() => game.listSlots())).toBe(0);
  expect(await callsAfter(() => Promise.all([saves.saveSetting('a', 1), saves.pin(0, 1)]))).toBe(1);
  expect(
    await callsAfter(() => cpSync(join(root, 'saveData/0/v/2'), join(root, 'saveData/0/v/3'), { recursive: true })),
  ).toBe(1);
  expect(await callsAfter(() => rmSync(root, { recursive: true }))).toBe(1);
  expect(await callsAfter(() => saves.createSlot())).toBe(1);
  await stop();
  expect(await callsAfter(() => saves.createSlot())).toBe(0);
  expect(onError).not.toHaveBeenCalled();
});
