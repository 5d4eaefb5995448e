import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSaves } from '../../electron/index.ts';
import { buildTable } from '../../electron/tables/build.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { play } from './testing/play.ts';

test('the game can be won, and a later run finds the win, one reward and the setting', () => {
  const folder = createTempDirectory();
  const won = play(folder, 'talk', 'buy stew', 'talk', 'BUY Oil', 'climb', 'hints', 'save');
  expect(won).toMatch(
    /Brass key[^]*a ship turns[^]*Light the lamp: done[^]*Silver compass[^]*Autosaved[^]*Saved to slot 2/,
  );

  const later = play(folder, 'load 9', 'load 2', 'bag', 'new Again', 'bag', 'slots', 'quit', 'talk');
  expect(later).toMatch(/slot 2\.\nThe ship is safe[^]*2 gold[^]*slot 3\.\nNight falls[^]*15 gold\.\n3 {2}Again/);
  expect(later.match(/Silver compass/g)).toHaveLength(1);
  expect(later).not.toMatch(/Try:|says the keeper/);
});

test('a status changed from outside takes the game down the other branch', async () => {
  const folder = createTempDirectory();
  expect(play(folder, 'climb', 'save')).toContain('The door is locked');

  const saves = await openSaves(folder, { dataVersion: 1 });
  expect((await saves.loadConfig('state')).groups[0]).toMatchObject({ key: 'lighthouse' });
  const state = await saves.loadObject(0, 'state');
  state.statuses.lighthouse.door = 'open';
  await saves.saveObject(0, 'state', state);
  await saves.close();

  expect(play(folder, 'load 0', 'climb')).toContain('You climb the stairs');
});

test('a quicksave brings back the item in hand as the one in the bag, and it can be spent', () => {
  const folder = createTempDirectory();
  play(folder, 'buy stew', 'quicksave', 'buy oil', 'quicksave');
  const later = play(folder, 'quickload', 'bag', 'talk', 'slots');
  expect(later).toMatch(
    /Lamp oil, in hand[^]*She eats your stew[^]*autosave 1 {2}2 gold[^]*\n0 {2}quicksave {2}2 gold/,
  );
});

test('the packed items are those of the spreadsheet', async () => {
  const built = join(createTempDirectory(), 'items.table');
  await buildTable(join(import.meta.dirname, 'items.csv'), built);
  for (const ending of ['', '.d.ts']) {
    expect(readFileSync(join(import.meta.dirname, `items.table${ending}`))).toEqual(readFileSync(built + ending));
  }
});
