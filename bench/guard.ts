// Finding and guarding 300 games, through the built command.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportIdleUsage, row, run, startWatchProcess, verdict } from './guard-process.ts';
import { heading, median, race, report, createScratchDirectory, time } from './measure.ts';
import { manifest, manifestOfRealSize, plantedComputer } from './planted.ts';

async function scanning(computer) {
  const fresh = { home: computer.home, own: createScratchDirectory() };
  const large = manifestOfRealSize();
  for (const [file, name] of [
    [manifest, 'the sample manifest'],
    [large, 'a manifest of the real size'],
  ]) {
    const first = await time(() => run(fresh, 'scan', '--manifest', file));
    row(`The first scan, with ${name} (${(statSync(file).size / 1e6).toFixed(1)} MB)`, `${Math.round(first)} ms`);
    const { scan, start, find } = await race(
      {
        scan: () => run(fresh, 'scan', '--manifest', file),
        start: () => run(fresh, 'games'),
        find: () => execFileSync('find', [computer.home, '-printf', '%s %T@ %p\n'], { stdio: 'ignore' }),
      },
      { warmUp: 1, runs: 7 },
    );
    const peerName = `\`find\` (${Math.round(find.median)} ms) and the command's start`;
    report('A scan after that', { ours: scan.median, peer: find.median + start.median, peerName, atMost: 3 });
    report('The same, less the start', {
      ours: scan.median - start.median,
      peer: find.median,
      peerName: '`find`',
      atMost: 3,
    });
  }
}

heading('Finding and guarding 300 games');
const [many, one] = [plantedComputer(300), plantedComputer(1)];
const found = run(many, 'scan', '--manifest', manifest);
const names = new Set(found.map(({ name }) => name));
const hits = [...many.planted.keys()].filter((name) => names.has(name)).length;
const files = [...many.planted.values()].flat();
const strays = found.filter(
  ({ folders }) => !files.some((file) => file.toLowerCase().startsWith(folders[0].toLowerCase())),
).length;
row(
  'Games found',
  `${hits} of ${many.planted.size}, and ${strays} without files`,
  verdict('all, and none', hits === 300 && strays === 0),
);
row('Protect them all', `${Math.round(await time(() => run(many, 'scan', '--add', '--manifest', manifest)))} ms`);
run(one, 'scan', '--add', '--manifest', manifest);

const guard = await startWatchProcess(many);
await sleep(5000);
const before = guard.usage();
await scanning(many);
await reportIdleUsage(guard, before);

const alone = await startWatchProcess(one);
const [[file], [other]] = [many, one].map(({ planted }) => [...planted.values()][0]);
const times = [];
for (let round = 0; round < 11; round++) times.push([await guard.save(file, round), await alone.save(other, round)]);
const [ours, peer] = [0, 1].map((side) => median(times.slice(2).map((pair) => pair[side])));
report('From a save that has rested to its version', { ours, peer, peerName: 'with one game', atMost: 1.5 });
for (const running of [guard, alone]) running.stop();
