// The store beside conf (electron-store's engine), lowdb, and the least that a durable save can cost.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Conf from 'conf';
import { Low } from 'lowdb';
import { JSONFile } from 'lowdb/node';
import { openSaves } from '../electron/index.ts';
import { heading, median, race, report, createScratchDirectory, time } from './measure.ts';
import { BLOCKS, floor, makeWorld } from './world.ts';

const lowdbAt = (folder) => new Low(new JSONFile(join(folder, 'lowdb.json')), {});
const confAt = (folder) => new Conf({ cwd: folder, configName: 'conf' });

/** Each opens its files anew, so that nothing is cached but by the system. */
const loaders = {
  async ours(folder) {
    const saves = await openSaves(join(folder, 'store'));
    const world = await saves.loadObject(0, 'world');
    await saves.close();
    return world;
  },
  conf: async (folder) => confAt(folder).get('world'),
  async lowdb(folder) {
    const db = lowdbAt(folder);
    await db.read();
    return db.data.world;
  },
};

async function savers(folder, world) {
  const saves = await openSaves(join(folder, 'store'));
  const slot = await saves.createSlot();
  const [conf, db] = [confAt(folder), lowdbAt(folder)];
  const changed = () => Object.assign(world, { tick: world.tick + 1 });
  db.data = { world };
  return {
    ours: () => saves.saveObject(slot, 'world', changed()),
    floor: () => floor(folder, changed()),
    conf: () => conf.set('world', changed()),
    lowdb: () => (changed(), db.write()),
  };
}

/** The first save, load or listing of a process that has only imported its modules. */
function inFreshProcess(...task) {
  const run = () => Number(execFileSync(process.execPath, ['--import', 'tsx', import.meta.filename, ...task]));
  return median([run(), run(), run()]);
}

async function saveAndLoad(blocks) {
  const [folder, world] = [createScratchDirectory(), makeWorld(blocks)];
  heading(`Store: a world of ${blocks} blocks, ${(JSON.stringify(world).length / 1e6).toFixed(1)} MB as JSON`);
  const saved = await race(await savers(folder, world), { warmUp: 60, runs: blocks > BLOCKS ? 17 : 65 });
  const save = (peer, target) =>
    report('Durable save, history on', {
      ours: saved.ours.median,
      peer: saved[peer].median,
      peerName: peer,
      ...target,
    });
  save('conf', { timesAsFast: 3 });
  save('lowdb', { timesAsFast: 1.7 });
  save('floor', { atMost: 1.6 });

  const load = (name) => async () => {
    if ((await loaders[name](folder)).blocks.length !== blocks) throw new Error(`${name} loaded something else.`);
  };
  const loaded = await race(
    { ours: load('ours'), conf: load('conf'), lowdb: load('lowdb') },
    {
      warmUp: 10,
      runs: 21,
    },
  );
  for (const [peerName, timesAsFast] of Object.entries({ conf: 3, lowdb: 2 })) {
    report('Open and load, uncached', {
      ours: loaded.ours.median,
      peer: loaded[peerName].median,
      peerName,
      timesAsFast,
    });
  }

  for (const [task, argument] of Object.entries({ save: String(blocks), load: folder })) {
    const ours = inFreshProcess(task, 'ours', argument);
    for (const peerName of ['conf', 'lowdb']) {
      report(`First ${task} of a fresh process`, { ours, peer: inFreshProcess(task, peerName, argument), peerName });
    }
  }
}

function bytesOnDisk(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => statSync(join(folder, path)));
  return paths.reduce((sum, { blocks, size }) => sum + Math.max(blocks * 512, size), 0);
}

async function smallSaves() {
  const folder = createScratchDirectory();
  const saves = await openSaves(folder);
  const player = (round) => ({ round, notes: 'x'.repeat(2000) });
  const large = new Uint8Array(10_000_000).map((_, index) => index % 251);
  const [crowded, aged, unchanged] = [await saves.createSlot(), await saves.createSlot(), await saves.createSlot()];
  await saves.saveObject(crowded, 'large', large);
  for (let round = 0; round < 2000; round++) await saves.saveObject(aged, 'player', player(round));
  const fresh = [];
  for (let round = 0; round < 125; round++) fresh.push(await saves.createSlot());
  const into = (slotOf) => (round) => saves.saveObject(slotOf(round), 'player', player(round));
  for (const slot of fresh) await saves.saveObject(slot, 'player', player(-1));
  const times = await race(
    { fresh: into((round) => fresh[round]), crowded: into(() => crowded), aged: into(() => aged) },
    { warmUp: 60, runs: 65 },
  );
  const beside = { peer: times.fresh.median, peerName: 'a new slot', atMost: 2 };
  report('Save 2 KB into a slot that holds 10 MB', { ours: times.crowded.median, ...beside });
  report('Save 2 KB after 2,000 saves', { ours: times.aged.median, ...beside });

  for (let round = 0; round < 100; round++) await saves.saveObjects(unchanged, { large, player: player(round) });
  const ours = bytesOnDisk(join(folder, 'saveData', String(unchanged.id))) / 1e6;
  report('100 saves with 10 MB unchanged', {
    ours,
    peer: large.length / 1e6,
    peerName: 'one copy',
    unit: 'MB',
    atMost: 1.2,
  });
}

const FEW = 1000;

async function slotsToList(count) {
  const folder = createScratchDirectory();
  const saves = await openSaves(join(folder, 'store'));
  const slot = await saves.createSlot({ name: 'Chapter 1', tags: ['boss'] });
  await saves.saveObjects(slot, { player: makeWorld(2), world: makeWorld(200) });
  const at = (id, path = '') => join(folder, 'store', 'saveData', String(id), path);
  // `cpSync` would look at every file several times.
  const paths = readdirSync(at(0), { recursive: true }).filter((path) => path !== 'tmp');
  const parts = paths.map((path) => ({ path, stats: statSync(at(0, path)) }));
  const contents = parts.map(({ path, stats }) => stats.isFile() && readFileSync(at(0, path)));
  for (let id = 1; id < count; id++) {
    mkdirSync(at(id));
    for (const [index, { path, stats }] of parts.entries()) {
      if (stats.isDirectory()) mkdirSync(at(id, path));
      else writeFileSync(at(id, path), contents[index]);
      if (stats.isFile() && path.startsWith('blobs')) utimesSync(at(id, path), stats.mtime, stats.mtime);
    }
  }
  for (let id = 0; id < Math.min(count, FEW); id++) {
    mkdirSync(join(folder, 'plain', String(id)), { recursive: true });
    writeFileSync(join(folder, 'plain', String(id), 'slot.json'), JSON.stringify(slot));
  }
  return folder;
}

const listers = {
  async ours(directory, count = FEW) {
    const saves = await openSaves(join(directory, 'store'));
    const slots = await saves.listSlots();
    if (slots.length !== count || slots.some(({ damage }) => damage)) throw new Error('The listing is wrong.');
    return saves;
  },
  plain: (directory) =>
    readdirSync(join(directory, 'plain')).map((id) => readFileSync(join(directory, 'plain', id, 'slot.json'))),
};

async function listing() {
  const [few, uncached, many] = [await slotsToList(FEW), await slotsToList(FEW), await slotsToList(10_000)];
  const times = await race(
    {
      repeated: () => listers.ours(few),
      plain: () => listers.plain(few),
      // Closing a store drops the process's cache of its listing.
      uncached: async () => (await listers.ours(uncached)).close(),
      many: () => listers.ours(many, 10_000),
    },
    { warmUp: 3, runs: 11 },
  );
  const peerName = 'one small file from each folder, read synchronously';
  const target = { peer: times.plain.median, peerName, atMost: 4 };
  report('List 1,000 slots, repeated', { ours: times.repeated.median, ...target });
  report('List 1,000 slots, uncached', { ours: times.uncached.median, ...target });
  const [ours, peer] = ['ours', 'plain'].map((name) => inFreshProcess('first-list', name, few));
  report('List 1,000 slots, first in a fresh process', { ours, peer, peerName });
  const fewSlots = { peer: times.repeated.median, peerName: '1,000 slots', atMost: 12 };
  report('List 10,000 slots, repeated', { ours: times.many.median, ...fewSlots });
}

const parts = {
  world: () => saveAndLoad(BLOCKS),
  large: () => saveAndLoad(BLOCKS * 10),
  small: () => (heading('Store: what a save costs'), smallSaves()),
  list: () => (heading('Store: listing'), listing()),
};

// `tsx bench/store.ts PART` runs one part.
const [task, contender, argument] = process.argv.slice(2);
if (task === 'load') console.log(await time(() => loaders[contender](argument)));
else if (task === 'first-list') console.log(await time(() => listers[contender](argument)));
else if (task === 'save')
  console.log(await time((await savers(createScratchDirectory(), makeWorld(Number(argument))))[contender]));
else for (const part of task ? [parts[task]] : Object.values(parts)) await part();
