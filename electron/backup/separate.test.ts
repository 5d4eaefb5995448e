import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { Store } from '../store/index.ts';
import { separateGame } from './index.ts';
import { computer, pairWith } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

test('a separated game exchanges no saves, stays backed up, and is still found by its name', async () => {
  const { pc, deck, settle } = await pairWith({ 'a.json': '[1]' });
  const { id } = await deck.entry();
  expect(await separateGame(deck.catalog, id)).toMatchObject({ sent: 1, failed: 0 });
  pc.play({ 'b.json': '[2]' });
  deck.play({ 'c.json': '[3]' });
  await deck.with((game) => game.deleteSlot('a.json'));
  await settle();
  expect([pc.files(), deck.files()]).toEqual([{ 'a.json': '[1]', 'b.json': '[2]' }, { 'c.json': '[3]' }]);
  for (const { catalog, entry } of [pc, deck]) {
    expect(await catalog.list()).toMatchObject([{ name: 'Lantern' }, { name: 'Lantern', sources: [{ root: '' }] }]);
    expect(await catalog.find('Lantern')).toEqual(await entry());
  }
});

test('a game that no other computer has is not separated', async () => {
  const { pc } = await pairWith({ 'a.json': '[1]' });
  const { id } = await pc.entry();
  await separateGame(pc.catalog, id);
  await expect(separateGame(pc.catalog, id)).rejects.toThrow('No other computer');
});

async function listSnapshotIds({ catalog, entry }) {
  const store = await Store.open(catalog.getHistoryDirectory((await entry()).id));
  const { snapshots } = await store.readSnapshotLog().finally(() => store.close());
  return snapshots.map(({ id }) => id);
}

/** Both computers have a game with the same name, file name pattern and keys. */
async function createNamesakes(commonFiles = {}) {
  const backup = createTempDirectory();
  const pc = await computer(backup, { ...commonFiles, 'slot1.json': '{"gold":1}', 'slot2.json': '{"gold":2}' });
  const deck = await computer(backup, { ...commonFiles, 'slot3.json': '{"gold":3}' });
  const syncBoth = async () => {
    for (const one of [pc, deck, pc, deck]) await one.sync();
  };
  await syncBoth();
  const listNames = () => [pc, deck].map((one) => Object.keys(one.files()).sort().join(' '));
  return { pc, deck, syncBoth, listNames };
}

test('games that only have the same name and structure exchange no file, also after a separation', async () => {
  const { pc, deck, syncBoth, listNames } = await createNamesakes({ 'settings.json': '{"volume":1}' });
  const expectedNames = ['settings.json slot1.json slot2.json', 'settings.json slot3.json'];
  expect(listNames()).toEqual(expectedNames);
  expect(await deck.listChanges()).toMatchObject([{ hold: 'unconfirmed' }, { hold: 'unconfirmed' }]);
  await separateGame(deck.catalog, (await deck.entry()).id);
  await syncBoth();
  expect(listNames()).toEqual(expectedNames);
  expect(await listSnapshotIds(deck)).not.toContain((await listSnapshotIds(pc))[0]);
  const { id } = await deck.entry();
  expect((await deck.status()).games.find(({ game }) => game === id)).toBeUndefined();
});

test.each(['an accepted save', 'an identical save'])('%s confirms that two games are the same', async (evidence) => {
  const { pc, deck, syncBoth, listNames } = await createNamesakes(
    evidence === 'an identical save' ? { 'slot4.json': '{"gold":4}' } : {},
  );
  if (evidence === 'an accepted save') await deck.answer('theirs');
  await syncBoth();
  for (const names of listNames()) expect(names).toContain('slot1.json slot2.json slot3.json');
  expect(await listSnapshotIds(deck)).toContain((await listSnapshotIds(pc))[0]);
});

test('a slot that awaits the confirmation is no loss, until it was written and then deleted', async () => {
  const { deck, syncBoth } = await createNamesakes();
  const listLosses = () => deck.with(async (game) => (await game.checkHealth()).issues.map(({ slot }) => slot));
  expect(await listLosses()).toEqual([]);
  await deck.answer('theirs');
  await syncBoth();
  // Deleting only one would look like an autosave's rotation.
  for (const name of ['slot1.json', 'slot2.json']) rmSync(join(deck.saves, name));
  expect((await listLosses()).sort()).toEqual(['slot1.json', 'slot2.json']);
});

test('keeping the local save of a conflict confirms that two games are the same', async () => {
  const backup = createTempDirectory();
  const pc = await computer(backup, { 'slot1.json': '{"gold":1}', 'slot2.json': '{"gold":2}' });
  const deck = await computer(backup, { 'slot1.json': '{"gold":3}' });
  for (const one of [pc, deck]) await one.sync();
  await deck.answer(
    'mine',
    (await deck.listChanges()).find(({ kind }) => kind === 'conflict'),
  );
  for (const one of [deck, pc, deck]) await one.sync();
  for (const one of [pc, deck]) expect(one.files()).toEqual({ 'slot1.json': '{"gold":3}', 'slot2.json': '{"gold":2}' });
});
