// What is never written to the game's directory on another computer without the user's decision.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { computer, pairWith } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const save = (gold, slot = 'slot1') => ({ [`${slot}.json`]: JSON.stringify({ gold }) });
const listHolds = async (pc) => (await pc.listChanges()).map(({ hold }) => hold);
const listTrash = (pc) => pc.with(async (game) => (await game.listTrash()).map(({ slot }) => slot.id).sort());
const emptyTrash = (pc) => pc.with(async (game) => game.emptyTrash((await game.listTrash()).map(({ entry }) => entry)));

describe('autosaves that the game deleted', () => {
  async function rotateAutosaves() {
    const pair = await pairWith(save(1));
    for (const day of [1, 2, 3]) {
      rmSync(join(pair.pc.saves, `auto-2026-01-0${day - 1}.json`), { force: true });
      pair.pc.play(save(day, `auto-2026-01-0${day}`));
      await pair.pc.sync();
    }
    return pair;
  }

  test('go to the trash on the other computer, and can be brought back from there', async () => {
    const { pc, deck, settle } = await rotateAutosaves();
    await deck.sync();
    expect([deck.files(), await listTrash(deck)]).toEqual([
      pc.files(),
      ['auto-2026-01-01.json', 'auto-2026-01-02.json'],
    ]);
    expect([await settle(), deck.files()]).toEqual([[], pc.files()]);
    const before = pc.files();
    await deck.with(async (game) => game.undelete((await game.listTrash())[0].entry));
    expect([await settle(), Object.keys(deck.files()).length, pc.files()]).toEqual([[], 3, before]);
  });

  test('are not written on a new computer either, until the user brings one back', async () => {
    const { backup, pc } = await rotateAutosaves();
    const fresh = await computer(backup, {});
    await fresh.sync({ apply: true });
    expect(fresh.files()).toEqual(pc.files());
    await pc.with(async (game) => game.undelete((await game.listTrash())[0].entry));
    for (const one of [pc, fresh]) await one.sync({ thorough: true });
    expect([Object.keys(pc.files()).length, fresh.files()]).toEqual([3, pc.files()]);
  });

  test('stay away once the trash is emptied', async () => {
    const { pc, deck, settle } = await rotateAutosaves();
    await deck.sync();
    for (const one of [deck, pc]) await emptyTrash(one);
    expect([await settle(), await listTrash(pc), await listTrash(deck)]).toEqual([[], [], []]);
  });
});

test('a slot that is deleted for good between two syncs stays away, and one that is lost returns to the trash', async () => {
  const { pc } = await pairWith({ ...save(1), ...save(2, 'slot2') });
  await pc.with((game) => game.deleteSlot('slot1.json'));
  await emptyTrash(pc);
  await pc.sync();
  expect([await listTrash(pc), pc.files()]).toEqual([[], save(2, 'slot2')]);
  const entry = await pc.with((game) => game.deleteSlot('slot2.json'));
  rmSync(join(pc.catalog.getHistoryDirectory((await pc.entry()).id), 'trash', entry), { recursive: true });
  await pc.sync();
  expect(await listTrash(pc)).toEqual(['slot2.json']);
});

test('a new game that replaced a long one is held, although it has saved again since', async () => {
  const journal = (count) => ({ 'slot1.json': JSON.stringify(Array.from({ length: count }, (_, day) => ({ day }))) });
  const { pc, deck, settle } = await pairWith(journal(2000));
  for (const count of [10, 20]) {
    pc.play(journal(count));
    await pc.sync();
  }
  await settle();
  expect([await listHolds(deck), deck.files()]).toEqual([['suspect'], journal(2000)]);
  await deck.answer('theirs');
  pc.play(journal(30));
  expect([await settle(), deck.files()]).toEqual([[], journal(30)]);
});

test('ten saves that are overwritten at once stay held while the user answers one by one', async () => {
  const createNoise = () =>
    Object.fromEntries(Array.from('0123456789', (slot) => [`slot${slot}.dat`, randomBytes(500)]));
  const { pc, deck } = await pairWith(createNoise());
  const before = deck.files();
  pc.play(createNoise());
  for (const one of [pc, deck]) await one.sync({ apply: true });
  expect(await listHolds(deck)).toEqual(Array(10).fill('mass-change'));
  for (let count = 0; count < 7; count++) await deck.answer('mine');
  await deck.sync({ apply: true });
  expect([await listHolds(deck), deck.files()]).toEqual([Array(3).fill('mass-change'), before]);
});

test("Ren'Py's persistent is never applied automatically, and each computer is asked once", async () => {
  const slot = { '1-1-LT1.save': zipSync({ json: Buffer.from('{}') }) };
  const { pc, deck, settle } = await pairWith({ ...slot, persistent: 'signed on the PC' });
  expect([await listHolds(deck), Object.keys(deck.files())]).toEqual([['signed'], Object.keys(slot)]);
  deck.play({ persistent: 'signed on the Deck' });
  await settle();
  for (const one of [deck, pc]) {
    expect(await listHolds(one)).toEqual(['signed']);
    await one.answer('mine');
    await settle();
  }
  expect(await settle()).toEqual([]);
  expect([pc.files().persistent, deck.files().persistent]).toEqual(['signed on the PC', 'signed on the Deck']);
});

test('a resolved conflict asks no more on the other computer, but declining a newer save replaces nothing', async () => {
  const { pc, deck } = await pairWith(save(1));
  pc.play(save(2));
  deck.play(save(3));
  for (const one of [pc, deck, pc]) await one.sync();
  await pc.answer('mine');
  for (const one of [pc, deck]) await one.sync();
  expect([await deck.kinds(), deck.files()]).toEqual([[], save(2)]);
  pc.play(save(4));
  for (const one of [pc, deck]) await one.sync();
  await deck.answer('mine');
  for (const one of [deck, pc]) await one.sync();
  expect([await pc.kinds(), pc.files()]).toEqual([['newer slot1.json'], save(4)]);
});

test('each computer can keep its own settings after a conflict', async () => {
  const settings = (width) => ({ 'settings.json': JSON.stringify({ width }) });
  const { pc, deck } = await pairWith({ ...save(1), ...settings(1920) });
  pc.play(settings(3840));
  deck.play(settings(1280));
  for (const one of [pc, deck, pc]) await one.sync();
  await pc.answer('mine');
  for (const one of [pc, deck]) await one.sync();
  await deck.answer('mine');
  for (const one of [deck, pc, deck]) await one.sync();
  expect([await pc.kinds(), await deck.kinds()]).toEqual([[], []]);
  expect([pc.files(), deck.files()]).toMatchObject([settings(3840), settings(1280)]);
});
