// Finding and guarding 2,000 emulated titles, through the built command.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportIdleUsage, row, run, startWatchProcess, verdict } from './guard-process.ts';
import { heading, median, race, report, createScratchDirectory, time } from './measure.ts';
import { plantTitles } from './planted-titles.ts';

const computer = { home: createScratchDirectory(), own: createScratchDirectory() };
plantTitles(computer.home);

heading('Finding and guarding 2,000 emulated titles');
const titleCount = run(computer, 'scan').length;
row('Titles found', titleCount, verdict('all', titleCount === 2000));
const { scan, start, find } = await race(
  {
    scan: () => run(computer, 'scan'),
    start: () => run(computer, 'games'),
    find: () => execFileSync('find', [computer.home, '-printf', '%s %T@ %p\n'], { stdio: 'ignore' }),
  },
  { warmUp: 1, runs: 7 },
);
const peerName = `\`find\` (${Math.round(find.median)} ms) and the command's start`;
report('A scan', { ours: scan.median, peer: find.median + start.median, peerName, atMost: 3 });
row('Protect them all', `${Math.round(await time(() => run(computer, 'scan', '--add')))} ms`);

const guard = await startWatchProcess(computer);
await sleep(20_000);
await reportIdleUsage(guard, guard.usage());
const file = join(computer.home, '.config/retroarch/saves/Cartridge 0 (USA).srm');
const times = [];
for (let round = 0; round < 11; round++) times.push(await guard.save(file, round));
row('From a save that has rested to its version', `${Math.round(median(times.slice(2)))} ms`);
guard.stop();
