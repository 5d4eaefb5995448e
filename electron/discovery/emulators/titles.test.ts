import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { WHOLE_CARD_WARNING } from '../../../shared/emulators.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { copyInto, samples } from '../../../testing/samples.ts';
import { createComputer, syncAll } from '../../backup/testing/library.ts';
import { picture } from '../../engines/testing/saves.ts';
import { listPs1Saves, replacePs1Saves } from '../../formats/consoles/ps1-card.ts';
import * as made from '../../formats/consoles/testing/saves.ts';
import { previewDirectory } from '../../games/linked-game/index.ts';
import { DEBOUNCE_INTERVALS } from '../../filesystem/change-tracker.ts';
import { scanGames } from '../scan.ts';
import { markSeen } from '../protect.ts';
import { linkTitles, protectNewTitles } from './protect-titles.ts';
import { findTitlesIn } from './search.ts';
import { readTitleIcon } from './title-icon.ts';

DEBOUNCE_INTERVALS.debounce = DEBOUNCE_INTERVALS.suspect = 0;

const RETROARCH = '.config/retroarch';
const DUCKSTATION = '.local/share/duckstation';
const CARD = `${DUCKSTATION}/memcards/shared_card_1.mcd`;
const createSave = (number, name, options) => made.createPs1Save(`BASLUS-0000${number}A`, name, options);

/** For rules that are the same on every system, since Wine is slow. */
const posixTest = test.skipIf(process.platform === 'win32');

async function createPlayer(files, backup) {
  const pc = await createComputer(backup);
  pc.write(files);
  await pc.search();
  const listSlots = (name) => pc.withGame(name, (game) => game.listSlots());
  return {
    ...pc,
    listSlots,
    listNames: async () => (await pc.listGames()).map(({ name }) => name).sort(),
    readBytes: (path) => readFileSync(join(pc.home, path)),
    restoreFirst: async (name, slot) => {
      const id = slot ?? (await listSlots(name))[0].id;
      await pc.withGame(name, (game) => game.restore(id, 1));
    },
    async linkTitles(path) {
      const { titles } = await findTitlesIn(pc.catalog, join(pc.home, path), pc.computer);
      return linkTitles(pc.catalog, join(pc.home, path), titles);
    },
  };
}

test("restoring one RetroArch title leaves its core's other titles, and a state has its picture", async () => {
  const crystal = 'Pokémon {C} (USA) [!] (En,Fr) + 2';
  const pc = await createPlayer({
    [`${RETROARCH}/retroarch.cfg`]: '',
    [`${RETROARCH}/saves/Gambatte/${crystal}.srm`]: 'c1',
    [`${RETROARCH}/saves/Gambatte/${crystal}.rtc`]: 'clock',
    [`${RETROARCH}/saves/Gambatte/${crystal} II.srm`]: 'y1',
    [`${RETROARCH}/states/Gambatte/${crystal}.state1`]: 'state',
    [`${RETROARCH}/states/Gambatte/${crystal}.state1.png`]: picture(),
  });
  const slots = await pc.listSlots(crystal);
  expect(slots.map(({ name, hasThumbnail }) => [name, hasThumbnail]).sort()).toEqual([
    [`${crystal}.srm`, false],
    ['State 1', true],
  ]);
  const changed = { [`${crystal}.srm`]: 'c2', [`${crystal} II.srm`]: 'y2', 'Tetris.srm': 't' };
  for (const [name, content] of Object.entries(changed)) pc.write({ [`${RETROARCH}/saves/Gambatte/${name}`]: content });
  await pc.restoreFirst(crystal, `${crystal}.srm`);
  expect(pc.read(`${RETROARCH}/saves/Gambatte`)).toEqual({
    ...changed,
    [`${crystal}.srm`]: 'c1',
    [`${crystal}.rtc`]: 'clock',
  });

  await pc.withGame(crystal, async (game) => {
    await game.duplicate(slots.find(({ name }) => name === 'State 1').id, {});
    await expect(game.duplicate(`${crystal}.srm`, {})).rejects.toMatchObject({ code: 'no-free-slot' });
  });
  expect(readdirSync(join(pc.home, RETROARCH, 'states/Gambatte'))).toContain(`${crystal}.state2.png`);
});

posixTest('a state and a save in one directory are told apart, whatever number ends the name of the ROM', async () => {
  const pc = await createPlayer(
    Object.fromEntries(['nds', 'sav', 'ml1', 'ml1.sav'].map((extension) => [`roms/Lantern_2.${extension}`, 'a'])),
  );
  await pc.linkTitles('roms');
  const slots = await pc.listSlots('Lantern_2');
  expect(slots.map(({ name, size }) => [name, size]).sort()).toEqual([
    ['Lantern_2.sav', 1],
    ['State 1', 2],
  ]);
});

test("linking mGBA's ROM directory makes a game of each title, without ROMs, and later titles follow", async () => {
  const pc = await createPlayer({
    'roms/Lantern.gba': 'rom',
    'roms/Lantern.sav': 'a',
    'roms/Lantern.ss1': picture(),
    'roms/Ember.gb': 'rom',
    'roms/Ember.sav': 'b',
    'roms/gba_bios.bin': 'bios',
    'other/save.sav': 'not emulated',
    'other/r.0.0.mcr': 'region',
  });
  expect((await findTitlesIn(pc.catalog, join(pc.home, 'other'), pc.computer)).titles).toEqual([]);
  const { games } = await pc.linkTitles('roms');
  expect((await pc.linkTitles('roms')).games.sort()).toEqual(games.sort());
  expect((await pc.listGames()).map(({ name, system }) => [name, system]).sort()).toEqual([
    ['Ember', 'Game Boy'],
    ['Lantern', 'Game Boy Advance'],
  ]);
  expect((await pc.listSlots('Lantern')).map(({ size }) => size).sort()).toEqual([1, picture().length]);

  pc.write({ 'roms/Comet.gba': 'rom', 'roms/Comet.sav': 'c' });
  expect(await protectNewTitles(pc.catalog, pc)).toEqual(['Comet']);
  const { slots } = await previewDirectory(join(pc.home, 'roms'));
  expect(slots.flatMap(({ parts }) => parts).filter(({ path }) => !/\.(sav|ss1)$/.test(path))).toEqual([]);
});

posixTest('a new title is protected, unless the user removed it or left it unselected', async () => {
  const pc = await createPlayer({ [`${RETROARCH}/retroarch.cfg`]: '', [`${RETROARCH}/saves/A.srm`]: 'a' });
  pc.write({ [`${RETROARCH}/saves/Unselected.srm`]: 'b' });
  markSeen(pc.catalog.home, (await scanGames(pc.catalog, pc)).found);
  pc.write({ [`${RETROARCH}/saves/New.srm`]: 'c', [`${RETROARCH}/states/A.state`]: 'd' });
  expect(await protectNewTitles(pc.catalog, pc)).toEqual(['New']);
  expect(await pc.listSlots('A')).toHaveLength(2);
  await pc.catalog.update((await pc.catalog.find('New')).id, { removed: Date.now() });
  expect(await protectNewTitles(pc.catalog, pc)).toEqual([]);
  expect(await pc.listNames()).toEqual(['A']);
});

test('a title follows its saves to the directory that the emulator now names', async () => {
  const pc = await createPlayer({ [`${RETROARCH}/retroarch.cfg`]: '', [`${RETROARCH}/saves/A.srm`]: 'a1' });
  renameSync(join(pc.home, RETROARCH, 'saves'), join(pc.home, 'moved'));
  pc.write({ [`${RETROARCH}/retroarch.cfg`]: 'savefile_directory = "~/moved"', 'moved/A.srm': 'a2' });
  await pc.search();
  await pc.restoreFirst('A');
  expect([await pc.listNames(), pc.read('moved')]).toEqual([['A'], { 'A.srm': 'a1' }]);
});

test('on a shared PlayStation card, restoring one title leaves the others', async () => {
  const first = createSave(1, 'Lantern', { blockCount: 2, fill: 1 });
  const pc = await createPlayer({
    [`${DUCKSTATION}/settings.ini`]: '',
    [CARD]: made.createPs1Card(first, createSave(2, 'Ember save')),
    [`${DUCKSTATION}/savestates/SLUS-00002_1.sav`]: made.createDuckStationState('Ember'),
  });
  expect(await pc.listNames()).toEqual(['Ember', 'Lantern']);
  for (const { id } of await pc.listSlots('Ember')) {
    expect(await pc.withGame('Ember', (game) => game.thumbnail(id))).toBeDefined();
  }
  expect(await readTitleIcon(await pc.catalog.find('Lantern'))).toBeDefined();

  const others = [createSave(3, 'Comet', { fill: 3 }), createSave(2, 'Ember save', { blockCount: 3, fill: 2 })];
  pc.write({ [CARD]: made.createPs1Card(others[0], createSave(1, 'Lantern', { fill: 9 }), others[1]) });
  await pc.restoreFirst('Lantern');
  const saves = [1, 3, 2].flatMap((number) => listPs1Saves(pc.readBytes(CARD), `SLUS-0000${number}`));
  expect(saves.map(({ bytes }, index) => bytes.equals([first, ...others][index].bytes))).toEqual([true, true, true]);
});

test.each([
  ['a GCI folder', '.local/share/dolphin-emu/GC/USA/Card A', ['01-GLNE-a.gci', '01-GEME-a.gci'], 'GLNE'],
  [
    "a Wii's memory",
    '.local/share/dolphin-emu/Wii/title',
    ['00010000/524c4e45/data/a', '00010000/52454d45/data/a'],
    'RLNE',
  ],
  ['a PCSX2 folder card', '.config/PCSX2/memcards/A.ps2', ['BASLUS-20001A/a', 'BESLES-20002A/a'], 'SLUS-20001'],
  ['a memory stick', '.config/ppsspp/PSP/SAVEDATA', ['ULUS10001A/a', 'ULUS10002A/a'], 'ULUS10001'],
])('in %s, restoring one title leaves the others', async (_, directory, paths, name) => {
  const createFiles = (content) => Object.fromEntries(paths.map((path) => [`${directory}/${path}`, content]));
  const pc = await createPlayer({
    '.config/PCSX2/inis/PCSX2.ini': '',
    '.config/PCSX2/memcards/A.ps2/_pcsx2_superblock': 'header',
    '.local/share/dolphin-emu/Wii/title/00010000/524c4e45/content/game.app': 'program',
    ...createFiles('1'),
  });
  expect((await pc.listSlots(name)).map(({ size }) => size)).toEqual([1]);
  pc.write(createFiles('2'));
  await pc.restoreFirst(name);
  expect(paths.map((path) => String(pc.readBytes(`${directory}/${path}`)))).toEqual(['1', '2']);
});

posixTest('a card image says beforehand that it goes back whole, and a PCSX2 state has its screenshot', async () => {
  const pc = await createPlayer({
    '.config/PCSX2/inis/PCSX2.ini': '',
    '.config/PCSX2/memcards/Mcd001.ps2': 'image',
    '.config/PCSX2/sstates/SLUS-20001 (0A1B2C3D).01.p2s': zipSync({ 'Screenshot.png': picture() }),
  });
  expect(await pc.listSlots('Mcd001.ps2')).toMatchObject([{ notices: [WHOLE_CARD_WARNING] }]);
  expect(await pc.withGame('Mcd001.ps2', (game) => game.files.caution('Mcd001.ps2'))).toEqual(WHOLE_CARD_WARNING);
  const preview = await pc.withGame('Mcd001.ps2', (game) => game.timeline.previewRestore({ time: Date.now() }, {}));
  expect(preview.isWholeCard).toBe(true);
  expect(await pc.listSlots('SLUS-20001')).toMatchObject([{ name: 'State 1' }]);
  expect(Buffer.from(await readTitleIcon(await pc.catalog.find('SLUS-20001')))).toEqual(picture());
});

describe.runIf(process.platform === 'linux')('on a second computer', () => {
  const FLATPAK = '.var/app/org.libretro.RetroArch/config/retroarch';
  const UNSORTED = 'sort_savefiles_enable = "false"\nsort_savestates_enable = "false"';

  test('a title is the same game in another directory, whether or not it was played there', async () => {
    const backup = createTempDirectory();
    const pc = await createPlayer(
      {
        [`${RETROARCH}/retroarch.cfg`]: '',
        [`${RETROARCH}/saves/Gambatte/Both.srm`]: 'same',
        [`${RETROARCH}/saves/Gambatte/Unplayed.srm`]: 'u',
        [`${RETROARCH}/states/Gambatte/Both.state1`]: 'state 1',
      },
      backup,
    );
    const deck = await createPlayer(
      { [`${FLATPAK}/retroarch.cfg`]: UNSORTED, [`${FLATPAK}/states/Both.state2`]: 'state 2' },
      backup,
    );
    await syncAll([pc, deck]);
    expect([await deck.listNames(), await deck.listProblems()]).toEqual([['Both', 'Unplayed'], []]);
    expect((await deck.catalog.find('Unplayed')).system).toBe('Game Boy');
    expect(deck.read(`${FLATPAK}/saves`)).toEqual({ 'Both.srm': 'same', 'Unplayed.srm': 'u' });
    deck.write({ [`${FLATPAK}/saves/Both.srm`]: 'later' });
    await syncAll([deck, pc]);
    expect(pc.read(`${RETROARCH}/saves/Gambatte`)).toEqual({ 'Both.srm': 'later', 'Unplayed.srm': 'u' });
    expect(pc.read(`${RETROARCH}/states/Gambatte`)).toEqual({ 'Both.state1': 'state 1', 'Both.state2': 'state 2' });
  });

  test("a title is written to its core's directory, unless another core runs that system there", async () => {
    const backup = createTempDirectory();
    const createWith = (...paths) =>
      createPlayer(
        Object.fromEntries(['../retroarch.cfg', ...paths].map((path) => [`${RETROARCH}/saves/${path}`, 'a'])),
        backup,
      );
    const pc = await createWith('Gambatte/Lantern.srm', 'Snes9x/Ember.srm');
    const deck = await createWith('bsnes/Comet.srm');
    await syncAll([pc, deck]);
    expect(deck.read(`${RETROARCH}/saves`)).toEqual({ 'Gambatte/Lantern.srm': 'a', 'bsnes/Comet.srm': 'a' });
  });

  test("a title's part of a card joins the titles on that computer's card", async () => {
    const backup = createTempDirectory();
    const saves = [createSave(1, 'Lantern', { fill: 1 }), createSave(2, 'Ember', { fill: 2 })];
    const computers = [];
    for (const save of saves) {
      computers.push(
        await createPlayer({ [`${DUCKSTATION}/settings.ini`]: '', [CARD]: made.createPs1Card(save) }, backup),
      );
    }
    await syncAll(computers);
    for (const { readBytes } of computers) {
      const actual = [1, 2].flatMap((number) => listPs1Saves(readBytes(CARD), `SLUS-0000${number}`));
      expect(actual.map(({ bytes }, index) => bytes.equals(saves[index].bytes))).toEqual([true, true]);
    }
  });
});

posixTest('a corrupt card is no new game, and once removed is rebuilt from the history of its title', async () => {
  const save = createSave(1, 'Lantern');
  const pc = await createPlayer({ [`${DUCKSTATION}/settings.ini`]: '', [CARD]: made.createPs1Card(save) });
  pc.write({ [CARD]: Buffer.alloc(131_072) });
  expect(await protectNewTitles(pc.catalog, pc)).toEqual([]);
  rmSync(join(pc.home, CARD));
  await pc.restoreFirst('Lantern');
  expect(pc.readBytes(CARD).equals(replacePs1Saves(undefined, 'SLUS-00001', [save]))).toBe(true);
});

posixTest("a title's own state or card save is imported, and another title's is refused", async () => {
  const pc = await createPlayer({
    [`${DUCKSTATION}/settings.ini`]: '',
    [CARD]: made.createPs1Card(createSave(1, 'Lantern')),
  });
  pc.write({ [`${DUCKSTATION}/savestates/SLUS-00001_1.sav`]: 'first' });
  await pc.search();
  const importFile = ({ name, bytes }) => {
    pc.write({ [`downloads/${name}`]: bytes });
    return pc.withGame('Lantern', (game) => game.importFrom(join(pc.home, 'downloads', name)));
  };
  await importFile({ name: 'SLUS-00001_1.sav', bytes: 'second' });
  await importFile(made.createPs1Save('BASLUS-00001B', 'Other save'));
  await expect(importFile(createSave(2, 'Ember'))).rejects.toThrow(/not a PlayStation save of the title/);
  await expect(importFile({ name: 'SLUS-00002_1.sav', bytes: 'other' })).rejects.toThrow(/nothing was imported/);
  expect(pc.read(`${DUCKSTATION}/savestates`)).toEqual({ 'SLUS-00001_1.sav': 'first', 'SLUS-00001_2.sav': 'second' });
  expect(listPs1Saves(pc.readBytes(CARD), 'SLUS-00001')).toHaveLength(2);
});

posixTest.each([
  ['ULUS10001', 'ULUS10001A', '.config/ppsspp/PSP/SAVEDATA/ULUS10001A/DATA.BIN', Buffer.from('a')],
  ['Lantern', 'BASLUS-00001A.mcs', CARD, made.createPs1Card(createSave(1, 'Lantern', { fill: 1 }))],
])('the extracted saves of %s are imported again', async (name, slot, path, bytes) => {
  const pc = await createPlayer({ [`${DUCKSTATION}/settings.ini`]: '', [path]: bytes });
  const extracted = join(pc.home, 'extracted');
  await pc.withGame(name, async (game) => {
    await game.timeline.extractSnapshot({ time: Infinity }, extracted, {});
    await game.deleteSlot(slot);
    await game.importFrom(extracted);
  });
  expect(pc.readBytes(path).equals(bytes)).toBe(true);
});

test("a player's real cartridge saves are three games", { tags: 'real-saves' }, async () => {
  const pc = await createPlayer({});
  copyInto(pc.home, join(samples, '../collection/cartridges'));
  await pc.linkTitles('cartridges');
  expect(await pc.listNames()).toEqual(['Chrono Trigger', 'Pokemon - Crystal Version', 'Pokemon - Yellow Version']);
});
