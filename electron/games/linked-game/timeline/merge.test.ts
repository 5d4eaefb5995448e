import { expect, test } from 'vitest';
import { encodeNotes } from '../../../../shared/saves/history/snapshot-log.ts';
import { Store } from '../../../store/index.ts';
import { imagesDuring } from '../../../store/testing/kills.ts';
import { createDirectoryWith, link, LONG_AGO } from '../testing/games.ts';
import { createPortableTimeline, joinPortableTimelines, parsePortableTimeline } from './portable.ts';

const DECK = { id: 'deck', name: 'Steam Deck' };
const HOUR_MS = 3_600_000;

/** One play session of another computer before the game's own snapshot, which pruning has left with gaps of an hour. */
async function createGames(snapshotCount) {
  const linked = await link(createDirectoryWith({ 'slot1.json': '{}' }));
  const [{ versionId }] = await linked.game.history('slot1.json');
  const snapshots = Array.from({ length: snapshotCount }, (_, index) => ({
    id: index.toString(16).padStart(16, '0'),
    time: LONG_AGO - (snapshotCount - index) * HOUR_MS,
    computer: DECK,
    slots: new Map([['slot1.json', versionId]]),
    summary: {
      reason: 'save',
      sequence: index + 1,
      clock: { played: index * HOUR_MS, sitting: 0, breaks: 0 },
      sources: [''],
    },
  }));
  return { ...linked, portable: createPortableTimeline(encodeNotes(snapshots)) };
}

test("another computer's snapshots retain its name and their play session", async () => {
  const { game, portable } = await createGames(3);
  await game.timeline.mergeTimelines([joinPortableTimelines([parsePortableTimeline(portable, 'file')])]);
  const { rows } = await game.timeline.listRows({}, 0, 99);
  expect(rows.flatMap(({ snapshotCount }) => snapshotCount ?? [])).toEqual([1, 3]);
  const [own, ...others] = rows.flatMap(({ entry }) => entry ?? []);
  expect([own.isLatest, others.map(({ computerName }) => computerName)]).toEqual([true, Array(3).fill(DECK.name)]);
  const snapshots = await game.timeline.listSnapshots();
  expect(snapshots.slice(0, 2).map(({ otherComputerName }) => otherComputerName)).toEqual([undefined, DECK.name]);
});

test('a save that both histories recorded is listed once, whichever slot each names it after', async () => {
  const { game } = await link(createDirectoryWith({ 'slot1.json': '[1]', 'slot2.json': '[2]' }));
  const log = await game.exclusively((store) => store.readSnapshotLog());
  const [own] = log.snapshots;
  const slots = log.getSlots(0);
  const summary = { ...own.summary, slot: [...slots.keys()].find((slot) => slot !== own.summary.slot) };
  const portable = createPortableTimeline(encodeNotes([{ ...own, id: 'f'.repeat(16), summary, slots }]));
  await game.timeline.mergeTimelines([joinPortableTimelines([portable])]);
  expect(await game.timeline.listSnapshots()).toMatchObject([{ id: own.id }]);
});

test('a malformed timeline is refused by its file name, and a newer one as too new', () => {
  const marks = [['../escape', { pinned: true, label: '' }]];
  expect(() => parsePortableTimeline({ format: 1, notes: [], marks }, 'a.slkb')).toThrow('a.slkb');
  expect(() => parsePortableTimeline({ format: 2 }, 'a.slkb')).toThrow(/newer Slotkeeper/);
});

// Windows cannot copy a directory whose lock file is held.
test.skipIf(process.platform === 'win32')(
  'a kill during a merge leaves the snapshots in order, and the own one last',
  async () => {
    const { game, historyRoot, portable } = await createGames(300);
    const ownId = await game.timeline.getLatestId();
    const images = await imagesDuring(historyRoot, async () => {
      // The newer notes arrive first, so the second merge rewrites them.
      for (const notes of [portable.notes.slice(1), portable.notes])
        await game.timeline.mergeTimelines([joinPortableTimelines([{ ...portable, notes }])]);
    });
    const counts = new Set();
    for (const root of [...images, historyRoot]) {
      const store = await Store.open(root);
      const { snapshots } = await store.readSnapshotLog().finally(() => store.close());
      const times = snapshots.map(({ time }) => time);
      expect([snapshots.at(-1).id, times]).toEqual([ownId, [...new Set(times)].sort((a, b) => a - b)]);
      counts.add(times.length);
    }
    expect([...counts]).toEqual(expect.arrayContaining([1, 301]));
  },
);
