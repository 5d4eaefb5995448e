import { createCipheriv } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NO_CORRECTIONS } from '../../shared/corrections.ts';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { DEFAULT_RETENTION, nodePlatform } from '../store/index.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { readValue, writeFiles } from '../games/linked-game/testing/games.ts';
import { markAsRunning } from '../games/running.ts';
import { pictureOf } from './picture.ts';
import { computer, pairWith } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const hero = (gold, place, level) => ({ 'slot1.json': JSON.stringify({ gold, place, level }) });

describe('a save that was taken', () => {
  async function taken(first = hero(100, 'harbour', 1), second = hero(900, 'reef', 5)) {
    const both = await pairWith(first);
    both.pc.play(second);
    await both.settle();
    return both;
  }

  test('and played on goes back unasked', async () => {
    const { pc, deck, settle } = await taken();
    deck.play(hero(20, 'reef', 5));
    expect([await settle(), pc.files()]).toEqual([[], hero(20, 'reef', 5)]);
  });

  test.each([
    ['deck', 'theirs', hero(900, 'reef', 5)],
    ['deck', 'mine', hero(120, 'harbour', 1)],
    ['pc', 'mine', hero(900, 'reef', 5)],
    ['pc', 'theirs', hero(120, 'harbour', 1)],
  ])('and saved over by a running game is a conflict, which the %s settles with %s', async (who, choice, kept) => {
    const both = await taken();
    const { pc, deck, settle } = both;
    deck.play(hero(110, 'harbour', 1));
    await settle();
    deck.play(hero(120, 'harbour', 1));
    await settle();
    expect(await deck.listChanges()).toMatchObject([{ kind: 'conflict', overwritten: true }]);
    expect([await pc.kinds(), pc.files()]).toEqual([['conflict slot1.json'], hero(900, 'reef', 5)]);
    await both[who].answer(choice);
    expect([await settle(), pc.files(), deck.files()]).toEqual([[], kept, kept]);
  });

  test("is told from the one before by its bytes, in a game's own format", async () => {
    const file = (fill, last) => ({ 'slot1.dat': Buffer.alloc(4000, fill).fill(last, 3990) });
    const { deck, settle } = await taken(file(0x81, 1), file(0x92, 2));
    deck.play(file(0x81, 3));
    await settle();
    expect(await deck.listChanges()).toMatchObject([{ overwritten: true }]);
  });

  test.each([true, false])('as ciphertext is a conflict only if the game was running: %s', async (isRunning) => {
    const encrypt = (seed) => {
      const cipher = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16, seed));
      return { 'slot1.dat': cipher.update(Buffer.alloc(4000)) };
    };
    const { pc, deck, settle } = await pairWith(encrypt(1));
    pc.play(encrypt(2));
    const syncing = settle();
    if (isRunning) await markAsRunning(deck.catalog.getFilePath((await deck.entry()).id, ''), syncing);
    await syncing;
    deck.play(encrypt(3));
    await settle();
    expect(await deck.listChanges()).toMatchObject(isRunning ? [{ kind: 'conflict', overwritten: true }] : []);
    expect(readFileSync(join(pc.saves, 'slot1.dat'))).toEqual(encrypt(isRunning ? 2 : 3)['slot1.dat']);
  });
});

test("a game's config is merged part by part, and a part that both changed is asked about", async () => {
  const { pc, deck, settle } = await pairWith(hero(1));
  const set = (one, name, value) => one.with((game) => game.storage.saveConfig(name, value));
  const configOf = (one) =>
    one.with(async (game) => [
      await game.storage.loadConfig('state'),
      await game.storage.loadConfig('tables'),
      await game.storage.getRetention(),
    ]);
  const retention = { ...DEFAULT_RETENTION, keepAll: true };
  await set(pc, 'state', 'first');
  await set(deck, 'tables', 'items');
  await deck.with((game) => game.storage.setRetention(retention));
  expect(await settle()).toEqual([]);
  for (const one of [pc, deck]) expect(await configOf(one)).toEqual(['first', 'items', retention]);

  await set(pc, 'state', 'from the PC');
  await set(deck, 'state', 'from the Deck');
  await set(deck, 'tables', 'spells');
  await settle();
  for (const one of [pc, deck]) expect(await one.listChanges()).toMatchObject([{ kind: 'conflict', parts: ['state'] }]);
  await pc.answer('mine');
  expect(await settle()).toEqual([]);
  for (const one of [pc, deck]) expect(await configOf(one)).toEqual(['from the PC', 'spells', retention]);
});

test('corrections travel both ways, and so does taking one back', async () => {
  const { pc, deck, settle } = await pairWith({ 'hero.json': '[1]', 'world.json': '[2]', 'notes.json': '[3]' });
  const correct = async (one, changes) => {
    const { id, corrections = NO_CORRECTIONS } = await one.entry();
    await one.catalog.update(id, { corrections: { ...corrections, ...changes } });
    await one.with((game) => game.snapshot());
  };
  const joined = [{ slot: 'hero.json', paths: ['world.json'] }];
  await correct(pc, { joined });
  await correct(deck, { leftOut: ['notes.json'] });
  pc.play({ 'world.json': '[4]' });
  expect([await settle(), deck.files()]).toEqual([[], pc.files()]);
  for (const one of [pc, deck])
    expect((await one.entry()).corrections).toMatchObject({ joined, leftOut: ['notes.json'] });
  await correct(pc, { leftOut: [] });
  expect([await settle(), (await deck.entry()).corrections]).toEqual([[], { ...NO_CORRECTIONS, joined }]);
});

test("both sides of a Ren'Py conflict have the picture from inside the save", async () => {
  const save = (picture) => ({
    '1-1-LT1.save': zipSync({ 'screenshot.png': Buffer.from(picture), json: Buffer.from('{}') }),
  });
  const { pc, deck, settle } = await pairWith(save('harbour'));
  pc.play(save('reef'));
  deck.play(save('cliff'));
  await settle();
  const [[{ key, mine, theirs }], entry] = [await pc.listChanges(), await pc.entry()];
  const pictures = await Promise.all([mine, theirs].map((one) => pictureOf(pc.catalog, entry, key, one.versionId)));
  expect(pictures.map((bytes) => String(Buffer.from(bytes)))).toEqual(['reef', 'cliff']);
});

test("a Ren'Py save keeps its time on a new computer, and outdoes the game's other copy where it replaces one", async () => {
  const [backup, name] = [createTempDirectory(), '1-1-LT1.save'];
  const [pc, deck] = [await computer(backup), await computer(backup)];
  const [there, here] = [pc, deck].map(() => join(createTempDirectory(), '.renpy/Novel'));
  const play = (chapter, time) => writeFiles(there, { [name]: zipSync({ json: Buffer.from(`[${chapter}]`) }) }, time);
  for (const folder of [there, here]) mkdirSync(folder, { recursive: true });
  play(1, Date.UTC(2020, 0, 1));
  await pc.catalog.add({ kind: 'linked', name: 'Novel', folder: there });
  await deck.catalog.add({ kind: 'linked', name: 'Novel', folder: here });
  for (const one of [pc, deck]) await one.sync({ apply: true });
  expect(statSync(join(here, name)).mtimeMs).toBe(Date.UTC(2020, 0, 1));
  play(2, Date.UTC(2021, 0, 1));
  for (const one of [pc, deck]) await one.sync({ apply: true });
  expect(statSync(join(here, name)).mtimeMs).toBeGreaterThan(Date.UTC(2022, 0, 1));
});

test.each([1, 3])('a store that a sync tool carries too does not go back, %i saves on', async (count) => {
  const machine = vi.spyOn(nodePlatform, 'computer', 'get');
  onTestFinished(() => machine.mockRestore());
  const on = (name) => machine.mockReturnValue({ id: name.repeat(16), name });
  const [backup, root] = [createTempDirectory(), join(createTempDirectory(), 'Voyage')];
  async function play(place) {
    const saves = await openSaves(root);
    await saves.saveObject((await saves.listSlots())[0]?.id ?? (await saves.createSlot()), 'hero', { place });
    await saves.close();
  }
  on('a');
  await play('harbour');
  const [pc, deck, copy] = [await computer(backup), await computer(backup), tempCopy(root)];
  await pc.catalog.add({ kind: 'store', name: 'Voyage', folder: root });
  await deck.catalog.add({ kind: 'store', name: 'Voyage', folder: copy });
  for (let save = 1; save <= count; save++) await play(`reef ${save}`);
  await pc.sync();
  on('b');
  await deck.sync();
  expect(await deck.kinds()).toEqual(['newer 0']);
  on('a');
  // One tool merges the two folders, and another makes this one like the other.
  for (const clear of [false, true]) {
    if (clear) rmSync(root, { recursive: true });
    cpSync(copy, root, { recursive: true });
    expect(await pc.with((game) => readValue(game, '0', '/hero/place'))).toBe(`reef ${count}`);
    await pc.sync();
    expect((await pc.status()).games).toEqual([]);
  }
});
