import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the contenders in turns, so that a busy moment slows all of them. Gives each one's first and median time. */
export async function race(contenders, { warmUp = 3, runs = 15 } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < warmUp + runs; round++) {
    for (const [name, work] of Object.entries(contenders)) times[name].push(await time(() => work(round)));
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, { first: all[0], median: median(all.slice(warmUp)) }]),
  );
}

const figure = (value) => String(Number(value.toPrecision(3)));

/** Prints one row of a Markdown table: `ours` as a multiple of `peer`, against `atMost` or `timesAsFast`. */
export function report(work, { ours, peer, peerName, unit = 'ms', atMost, timesAsFast }) {
  const ratio = timesAsFast ? peer / ours : ours / peer;
  const met = timesAsFast ? ratio >= timesAsFast : ratio <= atMost;
  const goal = timesAsFast ? `≥ ${timesAsFast}× as fast` : `≤ ${figure(atMost ?? 0)}×`;
  const target = (timesAsFast ?? atMost) ? `${goal}: ${met ? 'met' : '**missed**'}` : '';
  const result = `${figure(ratio)}×${timesAsFast ? ' as fast' : ''}`;
  console.log(`| ${work} | ${figure(ours)} ${unit} | ${peerName} ${figure(peer)} ${unit} | ${result} | ${target} |`);
}

export function heading(title) {
  console.log(`\n### ${title}\n\n| Work | Slotkeeper | Peer | Ratio | Target |\n|---|---|---|---|---|`);
}

const scratchFolders = [];
process.on('exit', () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

export function createScratchDirectory() {
  const folder = mkdtempSync(join(tmpdir(), 'slotkeeper-bench-'));
  scratchFolders.push(folder);
  return folder;
}
