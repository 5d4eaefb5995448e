import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listPs1Saves, replacePs1Saves } from '../../formats/consoles/ps1-card.ts';
import { createParamSfo, createPs1Card, createPs1Save } from '../../formats/consoles/testing/saves.ts';
import { noticeNewGames } from '../protect.ts';
import { put } from '../testing/computer.ts';
import { writeBackups } from './testing/backups.ts';
import { APRIL, MARCH, readTree, setUp } from './testing/set-up.ts';

const listNames = async (catalog) => (await catalog.list()).map(({ name }) => name).sort();
const toAbsolute = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [join(directory, path), content]));

test("splits an emulator's backups into titles, whose restores leave the others alone", async () => {
  const { home, backups, catalog, computer, run, open } = setUp({
    customGames: [{ name: 'RetroArch', files: ['~/.config/retroarch'] }],
  });
  const root = join(home, '.config/retroarch');
  const current = { 'retroarch.cfg': '', 'saves/Snes9x/Zelda.srm': 'z2', 'saves/Snes9x/New.srm': 'n' };
  put(root, current);
  const files = { 'retroarch.cfg': '#', 'saves/Snes9x/Zelda.srm': 'z1', 'saves/mGBA/Deleted.srm': 'd1' };
  writeBackups(backups, 'RetroArch', [{ when: MARCH, isZipped: true, files: toAbsolute(root, files) }]);
  expect((await run()).errors).toEqual([]);
  await noticeNewGames(catalog, { computer });
  expect(await listNames(catalog)).toEqual(['Deleted', 'New', 'RetroArch', 'Zelda']);
  const restore = async (name) => (await open(name)).timeline.restore({ time: Date.parse(MARCH) });
  await restore('RetroArch');
  expect(readTree(root)).toEqual({ ...current, 'retroarch.cfg': '#' });
  await restore('Zelda');
  await restore('Deleted');
  expect(readTree(root)).toEqual({ ...current, ...files });
  expect((await run()).games.map(({ backupCount }) => backupCount)).toEqual([0, 0, 0]);
});

test('splits a memory card, also into a title that it no longer contains', async () => {
  const { home, backups, catalog, run, open } = setUp();
  const path = '.local/share/duckstation/memcards/shared_card_1.mcd';
  const createCard = (names) =>
    createPs1Card(...Object.entries(names).map(([number, name]) => createPs1Save(`BASLUS-0000${number}A`, name)));
  const [oldCard, newCard] = [
    createCard({ 1: 'ONE OLD', 2: 'TWO OLD', 3: 'GONE' }),
    createCard({ 1: 'ONE', 2: 'TWO' }),
  ];
  const emptyCard = replacePs1Saves(createCard({ 1: 'ONE' }), 'SLUS-00001', []);
  put(home, { [path]: newCard, '.local/share/duckstation/settings.ini': '' });
  writeBackups(backups, 'DuckStation', [
    { when: MARCH, isZipped: true, files: { [join(home, path)]: oldCard } },
    { when: APRIL, files: { [join(home, path)]: newCard, [join(home, path.replace('_1', '_2'))]: emptyCard } },
  ]);
  expect((await run()).errors).toEqual([]);
  expect(await listNames(catalog)).toEqual(['GONE', 'ONE', 'TWO']);
  for (const name of ['ONE', 'GONE']) await (await open(name)).timeline.restore({ time: Date.parse(MARCH) });
  const listSaves = (card, number) => listPs1Saves(card, `SLUS-0000${number}`).map(({ bytes }) => Buffer.from(bytes));
  expect([1, 2, 3].map((number) => listSaves(readFileSync(join(home, path)), number))).toEqual([
    listSaves(oldCard, 1),
    listSaves(newCard, 2),
    listSaves(oldCard, 3),
  ]);
});

test('names a deleted PSP title by its backed-up PARAM.SFO', async () => {
  const { home, backups, catalog, run } = setUp();
  const files = { 'PARAM.SFO': createParamSfo({ TITLE: 'Harbour' }), 'DATA.BIN': 'a' };
  const directory = join(home, '.config/ppsspp/PSP/SAVEDATA/ULUS10041DATA');
  writeBackups(backups, 'PPSSPP', [{ when: MARCH, isZipped: true, files: toAbsolute(directory, files) }]);
  expect((await run()).errors).toEqual([]);
  expect(await listNames(catalog)).toEqual(['Harbour']);
});

test.skipIf(process.platform === 'win32')('gives backups from Windows to the titles of the emulator here', async () => {
  const { home, backups, catalog, run, open } = setUp();
  const root = join(home, '.config/retroarch');
  const current = { 'retroarch.cfg': '', 'saves/Snes9x/Zelda.srm': 'z2', 'saves/Snes9x/Mario.srm': 'm2' };
  put(root, current);
  const files = {
    'C:/RetroArch-Win64/saves/Snes9x/Zelda.srm': 'z1',
    'C:/RetroArch-Win64/saves/Snes9x/Mario.srm': 'm1',
  };
  writeBackups(backups, 'RetroArch', [{ when: MARCH, files }]);
  expect((await run()).errors).toEqual([]);
  expect(await listNames(catalog)).toEqual(['Mario', 'Zelda']);
  await (await open('Zelda')).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(root)).toEqual({ ...current, 'saves/Snes9x/Zelda.srm': 'z1' });
});
