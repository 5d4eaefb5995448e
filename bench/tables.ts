import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GCProfiler } from 'node:v8';
import Papa from 'papaparse';
import { inferSchema, initParser } from 'udsv';
import { loadCsv, openTable, packCsv } from '../shared/tables/index.ts';
import { heading, race, report, createScratchDirectory, time } from './measure.ts';

const LOOKUPS = 1_000_000;
const KINDS = ['weapon', 'armour', 'potion', 'scroll', 'food', 'material'];
const folder = createScratchDirectory();

function randomNumbers(seed) {
  return (below) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
}

/** Ids have gaps and every name is different, so that neither the index nor the shared strings are flattered. */
function writeFiles(size) {
  const random = randomNumbers(size);
  let id = 1000;
  const rows = Array.from({ length: size }, (_, index) => ({
    id: (id += 1 + random(20)),
    name: `Item number ${index}`,
    kind: KINDS[random(KINDS.length)],
    price: random(100_000),
    weight: random(10_000) / 100,
    level: 1 + random(99),
    attack: random(5000),
    rarity: random(6),
    stackable: random(2) === 1,
    icon: `icons/item_${random(2000)}.png`,
  }));
  const files = Object.fromEntries(['csv', 'json', 'table', 'byName'].map((kind) => [kind, join(folder, kind)]));
  const csv = [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');
  writeFileSync(files.csv, csv);
  writeFileSync(files.json, JSON.stringify(rows));
  writeFileSync(files.table, packCsv(csv));
  if (size <= 100_000) writeFileSync(files.byName, packCsv(csv, { key: 'name' }));
  const picks = Array.from({ length: LOOKUPS }, () => rows[random(size)]);
  return { files, ids: picks.map((row) => row.id) };
}

function toMap(rows, key = 'id') {
  const map = new Map();
  for (const row of rows) map.set(row[key], row);
  return map;
}

/** A game has many tables, which makes the code that they share slower than it is for one. */
function readOtherTables() {
  for (let count = 0; count < 8; count++) {
    const table = openTable(packCsv(`id,value${count}\n${count % 2 ? 'a' : 1},2`));
    for (let round = 0; round < 20_000; round++)
      if (table.get(count % 2 ? 'a' : 1)[`value${count}`] !== 2) throw new Error();
  }
}

/** What `open` leaves on the heap, and the collections that it sets off. A small figure needs copies to show. */
function memoryOf(open, copies) {
  gc();
  const profiler = new GCProfiler();
  profiler.start();
  open();
  const collections = profiler.stop().statistics.length;
  gc();
  gc();
  const before = process.memoryUsage().heapUsed;
  const kept = Array.from({ length: copies }, open);
  gc();
  return { kept: kept[0], collections, heap: (process.memoryUsage().heapUsed - before) / copies / 1e6 };
}

// Each contender has a loop of its own, so that the engine tunes it for that contender alone.
const summing = {
  table(table, keys) {
    let sum = 0;
    for (let at = 0; at < keys.length; at++) sum += table.get(keys[at]).price;
    return sum;
  },
  map(map, keys) {
    let sum = 0;
    for (let at = 0; at < keys.length; at++) sum += map.get(keys[at]).price;
    return sum;
  },
};

async function lookUp(work, table, map, keys) {
  if (summing.table(table, keys) !== summing.map(map, keys)) throw new Error('The table and the Map disagree.');
  const times = await race(
    { table: () => summing.table(table, keys), map: () => summing.map(map, keys) },
    { warmUp: 2, runs: 7 },
  );
  report(work, { ours: times.table.median, peer: times.map.median, peerName: 'Map', atMost: 3 });
}

async function measure(size, rounds) {
  heading(`Config tables: ${size.toLocaleString('en')} rows of 10 columns`);
  const { files, ids } = writeFiles(size);
  const openPacked = () => openTable(readFileSync(files.table));
  const openJson = () => toMap(JSON.parse(readFileSync(files.json, 'utf8')));
  const peerName = '`JSON.parse` plus a Map';

  // Collected before each turn, so that neither pays for the other's garbage.
  const opening = await race(
    { gc, table: () => openPacked().get(ids[0]).price, gcAgain: gc, json: () => openJson().get(ids[0]).price },
    rounds,
  );
  report('Read, open and look up one row', {
    ours: opening.table.median,
    peer: opening.json.median,
    peerName,
    timesAsFast: 20,
  });

  const [table, json] = [memoryOf(openPacked, 8), memoryOf(openJson, 1)];
  report('Heap after opening', { ours: table.heap, peer: json.heap, peerName, unit: 'MB', atMost: 1 / 20 });
  const buffer = statSync(files.table).size / 1e6;
  report("Heap plus the file's buffer", { ours: table.heap + buffer, peer: json.heap, peerName, unit: 'MB' });
  report('Garbage collections while opening', { ours: table.collections, peer: json.collections, peerName, unit: '' });

  await lookUp('A million lookups by an int key', table.kept, json.kept, ids);
  if (size > 100_000) return;
  // The Map's own strings, whose hashes the engine has kept: its best case.
  const names = ids.map((id) => json.kept.get(id).name);
  const byName = toMap(json.kept.values(), 'name');
  await lookUp('A million lookups by a string key', openTable(readFileSync(files.byName)), byName, names);
  await measureCsv(readFileSync(files.csv, 'utf8'), opening.table.median);
}

async function measureCsv(csv, packedTime) {
  const times = await race(
    {
      ours: () => toMap(loadCsv(csv)),
      papa: () => toMap(Papa.parse(csv, { header: true, dynamicTyping: true }).data),
      udsv: () => toMap(initParser(inferSchema(csv)).typedObjs(csv)),
    },
    { warmUp: 1, runs: 3 },
  );
  const papa = { peer: times.papa.median, peerName: 'Papa Parse' };
  report('Open the packed table, against parsing its CSV', {
    ours: packedTime,
    peer: times.udsv.median,
    peerName: 'uDSV',
  });
  report('`loadCsv`, which infers types and checks every cell', { ours: times.ours.median, ...papa });
  report('Pack the CSV', { ours: await time(() => packCsv(csv)), ...papa });
}

readOtherTables();
await measure(100_000, { warmUp: 2, runs: 9 });
await measure(1_000_000, { warmUp: 1, runs: 3 });
