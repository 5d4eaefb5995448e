// What a player feels of the library: a process's first save, saves with classes, and saves in a browser.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Low } from 'lowdb';
import { JSONFile } from 'lowdb/node';
import { openSaves } from '../electron/index.ts';
import { heading, median, race, report, createScratchDirectory, time } from './measure.ts';
import { BLOCKS, floor, makeWorld } from './world.ts';

const openers = {
  async ours(folder, world) {
    const saves = await openSaves(folder);
    // The slot is from an earlier run, so this process has written nothing yet.
    return () => saves.saveObject(0, 'world', world);
  },
  async lowdb(folder, world) {
    const db = new Low(new JSONFile(join(folder, 'lowdb.json')), { world });
    return () => db.write();
  },
};

/** A 1 ms timer stands for the game's frames in the second between opening and saving. */
async function firstSave(contender, folder) {
  const world = makeWorld(BLOCKS);
  world.tick = process.pid;
  const save = await openers[contender](folder, world);
  globalThis.gc();
  let [last, stall] = [performance.now(), 0];
  const frames = setInterval(() => ([last, stall] = [performance.now(), Math.max(stall, performance.now() - last)]), 1);
  await sleep(1000);
  clearInterval(frames);
  console.log(JSON.stringify({ stall, took: await time(save) }));
}

async function firstSaves() {
  const folder = createScratchDirectory();
  await (await openSaves(folder)).saveObject('game', 'world', makeWorld(BLOCKS));
  const runs = { ours: [], lowdb: [] };
  for (let round = 0; round < 7; round++) {
    for (const [name, all] of Object.entries(runs)) {
      all.push(
        JSON.parse(execFileSync(process.execPath, [...process.execArgv, import.meta.filename, 'child', name, folder])),
      );
    }
  }
  const of = (key) => ({
    ours: median(runs.ours.map((run) => run[key])),
    peer: median(runs.lowdb.map((run) => run[key])),
  });
  report("A fresh process's first 1 MB save, a second after opening", { ...of('took'), peerName: 'lowdb', atMost: 1 });
  report('The longest gap of a 1 ms timer in that second', { ...of('stall'), peerName: 'lowdb, idle' });
}

async function laterSaves() {
  class Block {}
  const [folder, world, graph] = [createScratchDirectory(), makeWorld(BLOCKS), makeWorld(BLOCKS)];
  world.player.on = world.blocks[7];
  graph.blocks = graph.blocks.map((block) => Object.assign(new Block(), block, { world: graph }));
  const saves = await openSaves(join(folder, 'store'), { classes: { Block } });
  const [plain, classes] = [await saves.createSlot(), await saves.createSlot()];
  const changed = (value) => Object.assign(value, { tick: value.tick + 1 });
  const rounds = { warmUp: 60, runs: 65 };
  const times = await race(
    {
      plain: () => saves.saveObject(plain, 'world', changed(world)),
      floor: () => floor(folder, changed(world)),
      classes: () => saves.saveObject(classes, 'world', changed(graph)),
    },
    rounds,
  );
  // Apart from the saves, since whichever came next would pay for collecting the loaded worlds.
  const loads = await race(
    { load: () => saves.loadObject(classes, 'world'), clone: () => structuredClone(graph) },
    rounds,
  );
  const beside = { peer: times.floor.median, peerName: 'the floor' };
  report('Later saves, with shared objects tracked', { ours: times.plain.median, ...beside, atMost: 1.5 });
  report('The same as 12,000 instances that point back at their world', { ours: times.classes.median, ...beside });
  report('Loading those', { ours: loads.load.median, peer: loads.clone.median, peerName: 'structuredClone' });
  await saves.close();
}

/** Each record has two small containers, which the pass before cbor-x checks one by one. */
async function transformSaves() {
  const createEntity = (_, id) => ({ id, pos: { x: id * 0.37, y: id % 64, z: id / 3 }, rot: [0, 0.7, 0, 0.7] });
  const [directory, world] = [
    createScratchDirectory(),
    { tick: 0, entities: Array.from({ length: BLOCKS }, createEntity) },
  ];
  const saves = await openSaves(join(directory, 'store'));
  const slot = await saves.createSlot();
  const database = new Low(new JSONFile(join(directory, 'lowdb.json')), { world });
  await sleep(1000);
  const times = await race(
    {
      ours: () => saves.saveObject(slot, 'world', Object.assign(world, { tick: world.tick + 1 })),
      floor: () => floor(directory, world),
      lowdb: () => database.write(),
    },
    { warmUp: 60, runs: 65 },
  );
  const [work, ours] = ['12,000 records of small arrays and objects', times.ours.median];
  report(work, { ours, peer: times.floor.median, peerName: 'the floor', atMost: 1.8 });
  report(work, { ours, peer: times.lowdb.median, peerName: 'lowdb', timesAsFast: 2 });
  await saves.close();
}

const page = `
import { set } from 'idb-keyval';
import { openDB, unwrap } from 'idb';
import { openSaves } from './browser/index.ts';

const world = (${makeWorld})(${BLOCKS});
const saves = await openSaves('bench');
const slot = await saves.createSlot();
const database = unwrap(await openDB('peer', 1, { upgrade: (made) => made.createObjectStore('keyval') }));
const strict = (mode, use) => Promise.resolve(use(database.transaction('keyval', mode, { durability: 'strict' }).objectStore('keyval')));
const savers = { ours: () => saves.saveObject(slot, 'world', world), peer: () => set('world', world, strict) };

/** Messages to itself show how long the page is blocked. They take a core, so time is measured without them. */
globalThis.measure = async (name, watched) => {
  const { port1, port2 } = new MessageChannel();
  let [last, block] = [performance.now(), 0];
  port1.onmessage = () => {
    [last, block] = [performance.now(), Math.max(block, performance.now() - last)];
    port2.postMessage(0);
  };
  if (watched) port2.postMessage(0);
  world.tick++;
  const start = performance.now();
  await savers[name]();
  port1.close();
  return watched ? block : performance.now() - start;
};`;

async function inChromium() {
  const { bundle, launchChromium, pageWith, serve } = await import('../browser/testing/chromium.ts');
  const [site, browser] = [
    await serve(pageWith(await bundle(`const __name = (it) => it;${page}`))),
    await launchChromium(createScratchDirectory()),
  ];
  try {
    const tab = await browser.newPage();
    await tab.goto(site.url);
    await tab.waitForFunction(() => 'measure' in globalThis);
    await sleep(1000);
    for (const watched of [false, true]) {
      const runs = { ours: [], peer: [] };
      for (let round = 0; round < 33; round++) {
        for (const [name, all] of Object.entries(runs))
          all.push(await tab.evaluate((given) => globalThis.measure(...given), [name, watched]));
      }
      const times = { ours: median(runs.ours), peer: median(runs.peer), peerName: "idb-keyval's set, as durable" };
      if (watched) report('The longest block of the page meanwhile', { ...times, atMost: 1 });
      else report('Saving 1 MB in Chromium, with history', { ...times, atMost: 1.5 });
    }
  } finally {
    await browser.close();
    site.close();
  }
}

// `tsx --expose-gc bench/library.ts PART` runs one part.
const parts = { first: firstSaves, later: laterSaves, transforms: transformSaves, browser: inChromium };
const [task, ...given] = process.argv.slice(2);
if (task === 'child') await firstSave(...given);
else {
  heading('Library');
  for (const part of task ? [parts[task]] : Object.values(parts)) await part();
}
