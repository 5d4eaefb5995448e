import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { computer, listBundleFiles, pairWith } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

test('saves that arrive from another computer get snapshots by their times', async () => {
  const { pc, deck, settle } = await pairWith({ 'slot1.json': '{"gold":1}' });
  const times = [2, 3].map((gold) => Date.UTC(2025, 5, gold));
  for (const [index, time] of times.entries()) {
    pc.play({ 'slot1.json': `{"gold":${index + 2}}` }, time);
    await pc.with((game) => game.snapshot());
  }
  await settle();
  expect(deck.files()).toEqual({ 'slot1.json': '{"gold":3}' });
  await deck.with((game) => game.timeline.restore({ time: times[0] }));
  expect(deck.files()).toEqual({ 'slot1.json': '{"gold":2}' });
});

const atMinute = (minute) => Date.UTC(2025, 5, 3, 19, minute);
const createSaves = (gold) => ({ 'slot1.json': `{"gold":${gold}}`, 'slot2.json': `{"gold":${gold + 100}}` });
const listEntries = (machine) =>
  machine.with(async ({ timeline }) => (await timeline.listRows({}, 0, 99)).rows.flatMap(({ entry }) => entry ?? []));
const listMoments = async (machine) =>
  (await listEntries(machine)).map(({ time, label, isEstimated }) => ({ time, label, isEstimated }));

/** The two files are half a minute apart, so that their times alone would make two snapshots of them. */
async function saveBothSlots(machine, gold, minute) {
  const [first, second] = Object.entries(createSaves(gold));
  machine.play(Object.fromEntries([first]), atMinute(minute) - 30_000);
  machine.play(Object.fromEntries([second]), atMinute(minute));
  await machine.with((game) => game.snapshot());
}

test('a second computer gets the observed snapshots and their pins, and further syncs change nothing', async () => {
  const { pc, deck, backup, settle } = await pairWith(createSaves(1));
  for (const gold of [2, 3, 4]) await saveBothSlots(pc, gold, gold);
  const { id } = (await listEntries(pc))[1];
  await pc.with((game) => game.timeline.markSnapshot(id, { pinned: true, label: 'Boss' }));
  const expected = await listMoments(pc);
  await settle();
  expect([await listMoments(pc), await listMoments(deck)]).toEqual([expected, expected]);

  await deck.with((game) => game.timeline.markSnapshot(id, { pinned: false, label: '' }));
  await saveBothSlots(deck, 5, 90);
  await settle();
  const moments = await listMoments(pc);
  expect(moments.map(({ time, label }) => [time, label]).slice(0, 4)).toEqual(
    [90, 4, 3, 2].map((minute) => [atMinute(minute), '']),
  );
  expect(await listMoments(deck)).toEqual(moments);
  await settle();
  const files = listBundleFiles(backup);
  await settle();
  expect(listBundleFiles(backup)).toEqual(files);

  await deck.with((game) => game.timeline.restore({ time: atMinute(3) - 1 }));
  expect(deck.files()).toEqual(createSaves(2));
});

test('the snapshots of a computer that played meanwhile are inserted by their times', async () => {
  const { pc, deck } = await pairWith(createSaves(1));
  await saveBothSlots(pc, 2, 2);
  await saveBothSlots(deck, 3, 50);
  await saveBothSlots(pc, 4, 100);
  for (const machine of [deck, pc, deck]) await machine.sync();
  const listTimes = async (machine) => (await listEntries(machine)).map(({ time }) => time).slice(0, -1);
  expect(await listTimes(pc)).toEqual([100, 50, 2].map(atMinute));
  expect(await listTimes(deck)).toEqual([100, 50, 2].map(atMinute));
  expect(await listEntries(deck)).toMatchObject([{ isPending: true, isLatest: false }, { isLatest: true }, {}, {}]);
  await pc.with((game) => game.timeline.restore({ time: atMinute(50) }));
  expect(pc.files()).toEqual(createSaves(3));
});

test('later snapshots are listed and can be restored before their saves are taken', async () => {
  const { pc, deck, settle } = await pairWith(createSaves(1));
  for (const gold of [2, 3]) await saveBothSlots(pc, gold, gold);
  for (const machine of [pc, deck]) await machine.sync();
  const [newest, older] = await listEntries(deck);
  expect([newest, older]).toMatchObject([3, 2].map((minute) => ({ time: atMinute(minute), isPending: true })));
  expect(deck.files()).toEqual(createSaves(1));
  const { undoSnapshot } = await deck.with((game) => game.timeline.restore({ id: older.id }));
  expect(deck.files()).toEqual(createSaves(2));
  await deck.with((game) => game.timeline.restore({ id: undoSnapshot }));
  expect(deck.files()).toEqual(createSaves(1));
  await deck.with((game) => game.timeline.restore({ id: newest.id }));
  expect([await settle(), pc.files(), deck.files()]).toEqual([[], createSaves(3), createSaves(3)]);
  const entries = await listEntries(deck);
  expect(entries.filter(({ id, isPending }) => id === older.id || isPending)).toMatchObject([{ isPending: undefined }]);
});

test('a snapshot that was pruned returns when another computer pins it', async () => {
  const { pc, deck, settle } = await pairWith(createSaves(1));
  for (const gold of [2, 3, 4, 5]) await saveBothSlots(pc, gold, gold);
  await settle();
  const { id } = (await listEntries(pc))[2];
  const listIds = async () => (await listEntries(deck)).map((entry) => entry.id);
  await deck.with((game) =>
    game.storage.setRetention({ latest: 1, hourly: 0, daily: 0 }).then(() => game.storage.compact()),
  );
  expect(await listIds()).not.toContain(id);
  await pc.with((game) => game.timeline.markSnapshot(id, { pinned: true, label: 'Boss' }));
  await settle();
  expect(await listIds()).toContain(id);
  await deck.with((game) => game.timeline.restore({ id }));
  expect(deck.files()).toEqual(createSaves(3));
});

test('a corrupt file of snapshots holds up no save, and its writer replaces it', async () => {
  const backup = createTempDirectory();
  const pc = await computer(backup, createSaves(1));
  await saveBothSlots(pc, 2, 2);
  await pc.sync();
  const [file] = listBundleFiles(backup).filter((path) => path.includes('-timeline-'));
  writeFileSync(file, readFileSync(file).subarray(0, 60));
  const deck = await computer(backup, {});
  await deck.sync({ apply: true });
  await pc.sync();
  await deck.sync({ apply: true });
  expect(listBundleFiles(backup)).not.toContain(file);
  expect([deck.files(), (await listMoments(deck))[0].time]).toEqual([createSaves(2), atMinute(2)]);
});
