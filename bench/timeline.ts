import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openLinkedGame } from '../electron/games/linked-game/index.ts';
import { heading, race, report, createScratchDirectory } from './measure.ts';

/** As the window asks for them. */
const [FIRST_ROW_COUNT, PAGE_SIZE] = [40, 100];

async function createGame(slotCount) {
  const [directory, historyRoot] = [createScratchDirectory(), join(createScratchDirectory(), 'history')];
  for (let slot = 0; slot < slotCount; slot++) writeFileSync(join(directory, `save${slot}.json`), '{"gold":0}');
  const game = await openLinkedGame(directory, historyRoot);
  await game.snapshot();
  return { game, directory, reopen: () => openLinkedGame(directory, historyRoot) };
}

/** Listing reads no version, so the snapshots need none. There are 40 in each play session. */
function* generateSnapshots(count) {
  for (let index = 1; index < count; index++) {
    const id = index.toString(16).padStart(16, '0');
    const clock = { played: index * 60_000, sitting: Math.floor(index / 40), breaks: 0 };
    const facts = { location: `Area ${index}`, level: '12', playTime: index * 60 };
    const summary = {
      reason: 'save',
      slot: 'save0.json',
      name: 'save0',
      facts,
      sequence: index + 1,
      clock,
      sources: [''],
    };
    const time = Date.UTC(2024, 0, 1 + clock.sitting, 19, index % 40);
    yield { id, time, summary, slots: new Map([['save0.json', `${id}-0`]]) };
  }
}

async function measureListing() {
  const [opening, scrolling, games] = [{}, {}, []];
  for (const count of [20_000, 100]) {
    const { game, reopen } = await createGame(1);
    await game.exclusively((store) => store.appendSnapshots(generateSnapshots(count)));
    games.push(game);
    opening[count] = async () => {
      const reopened = await reopen();
      await reopened.timeline.listFirstRows(FIRST_ROW_COUNT);
      await reopened.close();
    };
    scrolling[count] = (round) => game.timeline.listRows({}, (round * 7 * PAGE_SIZE) % count, PAGE_SIZE);
  }
  for (const [work, contenders] of [
    ['Open a game and list the first rows of 20,000 snapshots', opening],
    ['List another page of 20,000 snapshots', scrolling],
  ]) {
    const times = await race(contenders);
    report(work, { ours: times[20_000].median, peer: times[100].median, peerName: 'of 100', atMost: 2 });
  }
  for (const game of games) await game.close();
}

async function measureRestore() {
  const { game, directory } = await createGame(1000);
  const slots = ['save1.json', 'save2.json', 'save3.json'];
  const [first] = await game.timeline.listSnapshots();
  for (const slot of slots) writeFileSync(join(directory, slot), '{"gold":1}');
  await game.snapshot();
  // Each contender undoes the other's work.
  const { whole, single } = await race(
    {
      whole: () => game.timeline.restore({ id: first.id }),
      async single() {
        for (const slot of slots) await game.restore(slot, 2);
      },
    },
    { warmUp: 1, runs: 5 },
  );
  report('Restore a game of 1,000 slots in which three differ', {
    ours: whole.median,
    peer: single.median,
    peerName: 'those three',
    atMost: 2,
  });
  await game.close();
}

heading('The timeline');
await measureListing();
await measureRestore();
