// What a linked game's history costs beside restic. Both run as whole processes, in turns.
import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { Store } from '../electron/store/index.ts';
import { noise, save, sizeOn } from '../electron/store/testing/contents.ts';
import { buildCommand, createWorkspace } from './command.ts';
import { heading, median, race, report, createScratchDirectory, time } from './measure.ts';

const MB = 1e6;

let seed = 1;
const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;

/** Long ago, so that nobody waits for the game to finish writing. */
let clock = Date.now() / 1000 - 3600;
const rest = (file) => utimesSync(file, clock, (clock += 0.1));

async function besideRestic(work, game, rounds, change) {
  game.runRestic('init');
  const tools = {
    ours: () => game.runSlotkeeper('snapshot', game.saveDirectory),
    peer: () => game.runRestic('backup', game.saveDirectory),
  };
  const times = { ours: [], peer: [] };
  const sizes = () => [game.home, game.repository].map(sizeOn);
  let before;
  for (let round = 0; round < rounds; round++) {
    if (round) change();
    for (const [name, run] of Object.entries(tools)) times[name].push(await time(run));
    before ??= sizes();
  }
  const [ours, peer] = sizes().map((size, index) => (size - before[index]) / MB);
  const later = { ours: median(times.ours.slice(1)), peer: median(times.peer.slice(1)) };
  report(`${work}: first snapshot`, { ours: times.ours[0], peer: times.peer[0], peerName: 'restic' });
  report(`${work}: each later snapshot`, { ...later, peerName: 'restic', atMost: 1 });
  report(`${work}: growth in ${rounds - 1} saves`, { ours, peer, peerName: 'restic', unit: 'MB', atMost: 0.4 });
}

function textSave() {
  const kinds = ['sword', 'shield', 'potion', 'arrow', 'torch', 'rope', 'gem', 'scroll'];
  const item = () => ({
    id: random(1e9),
    kind: kinds[random(8)],
    x: random(4096),
    y: random(4096),
    count: random(99),
    worn: random(1000) / 10,
  });
  const items = Array.from({ length: 217_000 }, item);
  return () => {
    for (let count = 0; count < 200; count++) items[random(items.length)].count = random(1e4);
    for (let count = 0; count < 20; count++) items.splice(random(items.length), 0, item());
    return JSON.stringify({ items });
  };
}

function plantWorld(folder, files, size) {
  const world = join(folder, 'world');
  const fileAt = (index) => join(world, `${index % 50}`, `${index}.dat`);
  for (let index = 0; index < files; index++) {
    if (index < 50) mkdirSync(join(world, `${index}`), { recursive: true });
    writeFileSync(fileAt(index), noise(size, index));
    rest(fileAt(index));
  }
  function change(count, sectors) {
    for (let left = count; left > 0; left--) {
      const path = fileAt(random(files));
      const file = openSync(path, 'r+');
      for (let sector = 0; sector < sectors; sector++)
        writeSync(
          file,
          noise(Math.min(size, 4096), `${random(1e9)}`),
          0,
          undefined,
          4096 * random(Math.max(1, size >> 12)),
        );
      closeSync(file);
      rest(path);
    }
  }
  return { world, fileAt, change };
}

const parts = {
  async text() {
    const [game, next] = [createWorkspace(), textSave()];
    const file = join(game.saveDirectory, 'save.json');
    const change = () => (writeFileSync(file, next()), rest(file));
    change();
    await besideRestic('A 16 MB text save', game, 20, change);
  },

  async world() {
    const game = createWorkspace();
    const { change } = plantWorld(game.saveDirectory, 400, 500_000);
    await besideRestic('A 200 MB world', game, 8, () => change(5, 4));
    rmSync(game.root, { recursive: true });
  },

  memory() {
    const game = createWorkspace();
    const { world, fileAt } = plantWorld(game.saveDirectory, 2000, MB);
    const limit = { peer: 200, peerName: 'the limit', unit: 'MB', atMost: 1 };
    report('Peak memory to keep 2,000 files, 2 GB', {
      ours: game.runSlotkeeper('snapshot', game.saveDirectory),
      ...limit,
    });
    for (let index = 0; index < 2000; index++) {
      writeFileSync(fileAt(index), 'lost');
      rest(fileAt(index));
    }
    report('Peak memory to restore them', {
      ours: game.runSlotkeeper('restore', game.saveDirectory, 'world', '1'),
      ...limit,
    });
    const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');
    if (!existsSync(world) || digest(readFileSync(fileAt(1999))) !== digest(noise(MB, 1999)))
      throw new Error('The restore is wrong.');
    rmSync(game.root, { recursive: true });
  },

  files() {
    const game = createWorkspace();
    const { change } = plantWorld(game.saveDirectory, 20_000, 200);
    game.runSlotkeeper('link', game.saveDirectory);
    const before = sizeOn(game.home);
    change(1, 1);
    game.runSlotkeeper('snapshot', game.saveDirectory);
    report('One changed file among 20,000', {
      ours: (sizeOn(game.home) - before) / 1000,
      peer: 100,
      peerName: 'the limit',
      unit: 'KB',
      atMost: 1,
    });
  },

  async oldest() {
    const [root, bytes] = [createScratchDirectory(), Buffer.from(textSave()().slice(0, 2 * MB))];
    const store = await Store.open(root, { create: true, compress: true });
    await store.createSlot(save({ bytes }));
    for (let round = 1; round < 200; round++) {
      for (let count = 0; count < 25; count++) bytes[random(bytes.length)] = 48 + random(10);
      await store.commit('0', save({ bytes }));
    }
    await store.close();
    const read = (version) => async () => {
      const again = await Store.open(root);
      await again.read('0', { version });
      await again.close();
    };
    const { oldest, newest } = await race({ oldest: read(1), newest: read(200) });
    report('Read the oldest of 200 versions', {
      ours: oldest.median,
      peer: newest.median,
      peerName: 'the newest',
      atMost: 2,
    });
  },
};

buildCommand('restic');
heading('History');
// `tsx bench/history.ts PART…` runs some parts.
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
