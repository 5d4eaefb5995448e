// How each parser grows from 1 MB to 100 MB, and JSON against JSON.parse. The argument `json` runs only the latter.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { largeSaves } from '../electron/formats/testing/large-saves.ts';
import { diffNodes } from '../shared/values/diff.ts';
import { toNode } from '../shared/values/plain.ts';
import { searchNodes } from '../shared/values/search.ts';
import { open, ROWS, showRows } from './first-rows.ts';
import { heading, race, report, createScratchDirectory, time } from './measure.ts';

const MB = 1024 * 1024;
const SIZES = [1, 10, 100];

const readers = {
  ours: (bytes) => showRows(open(bytes).root),
  parse: (bytes) => JSON.parse(bytes.toString()),
};

/** In a process of its own and smallest first, since a peak cannot be reset. The file counts, and the runtime does not. */
async function measureHere(reader, files) {
  const before = process.memoryUsage.rss();
  const results = [];
  for (const file of files) {
    const bytes = readFileSync(file);
    const ms = await time(() => readers[reader](bytes));
    results.push({ ms, peak: (process.resourceUsage().maxRSS * 1024 - before) / MB });
  }
  console.log(JSON.stringify(results));
}

const fileOf = (folder, format, megabytes) => join(folder, `${format} ${megabytes}`);

function writeHere(folder, formats) {
  for (const megabytes of SIZES) {
    for (const format of formats) writeFileSync(fileOf(folder, format, megabytes), largeSaves[format](megabytes * MB));
  }
}

function inOwnProcess(...task) {
  return execFileSync(process.execPath, [...process.execArgv, import.meta.filename, ...task]).toString();
}

const setGold = (document, path) => document.apply({ op: 'set', path, value: toNode(950) });

async function againstParse(work, bytes, ours, atMost, options?) {
  const times = await race({ ours, parse: () => readers.parse(bytes) }, options ?? { warmUp: 1, runs: 5 });
  report(work, { ours: times.ours.median, peer: times.parse.median, peerName: 'JSON.parse', atMost });
}

async function jsonRatios(folder) {
  const bytes = readFileSync(fileOf(folder, 'JSON', 10));
  const document = open(bytes);
  const middle = ['items', '50000', 'id'];
  const edited = setGold(document, middle).bytes();
  await againstParse('First rows of 10 MB', bytes, () => readers.ours(bytes), 3);
  await againstParse('Search of it, one hit', bytes, () => searchNodes(document, 'Sword 70007'), 2);
  await againstParse('Search of it, a hit in every seventh item', bytes, () => searchNodes(document, 'potion'), 2);
  await againstParse('Search of it, a hit in every item', bytes, () => searchNodes(document, 'worn'), 2);
  await againstParse(
    'Diff after one edit, opening both',
    bytes,
    () => diffNodes(open(bytes).root, open(edited).root),
    2,
  );

  const ids = Array.from({ length: 400_000 }, (_, id) => `"item${id}":{"n":${id}}`);
  const keyed = Buffer.from(`{${ids}}`);
  await againstParse('First rows of one object with 400,000 keys', keyed, () => readers.ours(keyed), 3);

  const lists = [1_000_000, 1000].map(
    (length) => open(Buffer.from(JSON.stringify(Array(length).fill({ id: 7 })))).root,
  );
  const jump = (list) => () => {
    for (let page = 0; page < 200; page++) showRows(list, 1, (page * 7919 * ROWS) % (list.size - ROWS));
  };
  const jumps = await race({ long: jump(lists[0]), short: jump(lists[1]) });
  report('200 pages at random in a million items', {
    ours: jumps.long.median,
    peer: jumps.short.median,
    peerName: 'in 1,000',
    atMost: 2,
  });

  const huge = open(readFileSync(fileOf(folder, 'JSON', 100)));
  await againstParse('One edit of 100 MB', huge.bytes(), () => setGold(huge, middle), undefined, {
    warmUp: 0,
    runs: 1,
  });
}

const measure = (reader, files) => JSON.parse(inOwnProcess('measure', reader, ...files));

/** Returns the peak for 100 MB of each format. */
function growth(folder, formats) {
  console.log('\n### Opening each format: time and peak memory, by the size of the content\n');
  console.log('| Format | 1 MB | 10 MB | 100 MB |\n|---|---|---|---|');
  const peaks = {};
  for (const format of formats) {
    const files = SIZES.map((megabytes) => fileOf(folder, format, megabytes));
    const results = measure('ours', files);
    const cells = results.map(({ ms, peak }) => `${Math.round(ms)} ms, ${Math.round(peak)} MB`);
    console.log(`| ${format} | ${cells.join(' | ')} |`);
    peaks[format] = results.at(-1).peak;
  }
  return peaks;
}

const [task, subject, ...details] = process.argv.slice(2);
if (task === 'measure') await measureHere(subject, details);
else if (task === 'write') writeHere(subject, details);
else {
  const folder = createScratchDirectory();
  const formats = task === 'json' ? ['JSON'] : Object.keys(largeSaves);
  // Memory comes first, and the files are made elsewhere, because on Linux a child starts with its parent's peak.
  inOwnProcess('write', folder, ...formats);
  const ours = growth(folder, formats).JSON;
  const [{ peak: peer }] = measure('parse', [fileOf(folder, 'JSON', 100)]);
  heading('JSON saves');
  report('Peak memory for 100 MB', { ours, peer, peerName: 'JSON.parse', unit: 'MB', atMost: 3 });
  await jsonRatios(folder);
}
