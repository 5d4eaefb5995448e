import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openLinkedGame } from '../electron/games/linked-game/index.ts';
import { Draft } from '../electron/games/editing/draft.ts';
import { toNode } from '../shared/values/plain.ts';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { Runtime } from '../electron/runtime/runtime.ts';
import { createTasks } from '../electron/runtime/tasks.ts';
import { heading, race, report, createScratchDirectory } from './measure.ts';

async function listing(work, count, content) {
  const root = createScratchDirectory();
  const [folder, history] = [join(root, 'saves'), join(root, 'history')];
  mkdirSync(folder);
  for (let slot = 0; slot < count; slot++) writeFileSync(join(folder, `save${slot}.json`), content);
  const first = await openLinkedGame(folder, history);
  await first.snapshot();
  await first.close();
  const { ours, peer } = await race(
    {
      async ours() {
        const game = await openLinkedGame(folder, history);
        await game.listSlots();
        await game.close();
      },
      peer: () => readdirSync(folder).forEach((name) => readFileSync(join(folder, name))),
    },
    { warmUp: 2, runs: 7 },
  );
  report(work, { ours: ours.median, peer: peer.median, peerName: 'reading each file' });
}

async function deleting(count) {
  const games = [];
  for (const size of [1000, 2 * count]) {
    const folder = createScratchDirectory();
    for (let slot = 0; slot < size; slot++) writeFileSync(join(folder, `save${slot}.json`), '{"gold":120}');
    games.push(await openLinkedGame(folder, join(createScratchDirectory(), 'history')));
    await games.at(-1).snapshot();
  }
  const deleteAndUndo = (game) => async () => {
    const entries = [];
    for (let slot = 0; slot < count; slot++) entries.push(await game.deleteSlot(`save${slot}.json`));
    for (const entry of entries) await game.undelete(entry);
  };
  const [many, few] = games.map(deleteAndUndo);
  const times = await race({ many, few }, { warmUp: 0, runs: 1 });
  const [ours, peer] = [times.many.median, times.few.median];
  report(`Delete ${count} of 1,000 slots, and undo it`, { ours, peer, peerName: `of ${2 * count}` });
  for (const game of games) await game.close();
}

/** An edit, and a save by the game as far as its version, among 1,000 slots and among 5. */
async function saving() {
  const contenders = { editing: {}, guarding: {} };
  const games = [];
  for (const count of [1000, 5]) {
    const folder = createScratchDirectory();
    for (let slot = 0; slot < count; slot++) writeFileSync(join(folder, `save${slot}.json`), '{"gold":-1}');
    const catalog = new Catalog(createScratchDirectory());
    const game = await catalog.open(await catalog.add({ kind: 'linked', name: 'Game', folder }));
    await game.snapshot();
    const draft = await Draft.open(game, 'save0.json');
    contenders.editing[count] = (round) => {
      draft.apply({ op: 'set', path: ['save0.json', 'gold'], value: toNode(round) });
      return draft.save();
    };
    let found;
    const tasks = createTasks(catalog);
    const call = async (name, args, signal) => structuredClone(await tasks[name](structuredClone(args), signal));
    // Without the debounce interval, which is the same for both and would hide the work.
    const runtime = new Runtime(catalog, ({ type }) => type === 'findings' && found(), {
      intervals: { debounce: 0 },
      createRunner: () => ({ call, retain: () => () => {}, close: async () => true }),
    });
    games.push(runtime, game);
    contenders.guarding[count] = async (round) => {
      if (round === 0) await runtime.refresh();
      writeFileSync(join(folder, 'save1.json'), `{"gold":${round}}`);
      await new Promise((resolve) => (found = resolve));
    };
  }
  for (const [work, both] of [
    ['Save an edit among 1,000 slots', contenders.editing],
    ["Keep the game's save among 1,000 slots", contenders.guarding],
  ]) {
    const times = await race(both, { warmUp: 5, runs: 31 });
    report(work, { ours: times[1000].median, peer: times[5].median, peerName: 'among 5', atMost: 2 });
  }
  for (const game of games) await game.close();
}

heading('Linked games');
await saving();
await listing('Open and list 2,000 slots', 2000, JSON.stringify({ gold: 120, log: 'x'.repeat(2000) }));
await listing('Open and list 2 slots of 100 MB', 2, JSON.stringify(Array(1e6).fill('x'.repeat(97))));
await deleting(50);
