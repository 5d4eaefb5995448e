// Builds the command, and runs it on a made-up computer. It reads /proc, and so needs Linux.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { homeEnv } from '../electron/discovery/testing/computer.ts';
import { DEBOUNCE_INTERVALS } from '../electron/filesystem/change-tracker.ts';
import { createScratchDirectory, time } from './measure.ts';

/** Six of the guard's rounds. */
const IDLE_MS = 60_000;

if (process.platform !== 'linux') {
  console.log('\nFinding and guarding were not timed: that needs Linux.');
  process.exit();
}

const [project, built] = [join(import.meta.dirname, '..'), createScratchDirectory()];
copyFileSync(join(project, 'package.json'), join(built, 'package.json'));
symlinkSync(join(project, 'node_modules'), join(built, 'node_modules'));
const options = ['-p', 'tsconfig.lib.json', '--noCheck', '--declaration', 'false', '--outDir', join(built, 'lib')];
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...options], { cwd: project });
execFileSync(process.execPath, ['--import', 'tsx', 'scripts/bundle-command.ts', join(built, 'lib')], { cwd: project });
const main = join(built, 'lib/electron/cli/main.js');

const envOf = ({ home, own }) => ({ ...process.env, ...homeEnv(home), SLOTKEEPER_HOME: own });
export const run = (computer, ...args) =>
  JSON.parse(execFileSync(process.execPath, [main, '--json', ...args], { env: envOf(computer), stdio: 'pipe' }));
export const row = (work, figure, target = '') => console.log(`| ${work} | ${figure} | | | ${target} |`);
export const verdict = (goal, met) => `${goal}: ${met ? 'met' : '**missed**'}`;

export async function startWatchProcess(computer) {
  const child = spawn(process.execPath, [main, 'watch', '--json'], { env: envOf(computer) });
  process.on('exit', () => child.kill());
  await once(child.stderr, 'data');
  const lines = createInterface(child.stdout);
  function usage() {
    const [user, system] = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    const memory = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] * 1024;
    return { at: performance.now(), busy: (Number(user) + Number(system)) * 10, memory };
  }
  async function save(file, round) {
    await sleep(300);
    const kept = once(lines, 'line');
    writeFileSync(file, JSON.stringify({ gold: round, log: 'x'.repeat(2000) }));
    return (await time(() => kept)) - DEBOUNCE_INTERVALS.debounce;
  }
  return { usage, save, stop: () => child.kill() };
}

/** Reports the memory and the CPU time of `guard` from the usage `before` until `IDLE_MS` have passed. */
export async function reportIdleUsage(guard, before) {
  await sleep(Math.max(0, before.at + IDLE_MS - performance.now()));
  const after = guard.usage();
  const share = (100 * (after.busy - before.busy)) / (after.at - before.at);
  row(
    'Guarding them, idle: resident memory',
    `${Math.round(after.memory / 1e6)} MB`,
    verdict('≤ 150 MB', after.memory <= 150e6),
  );
  row('Guarding them, idle: share of a core', `${share.toFixed(2)}%`, verdict('≤ 0.3%', share <= 0.3));
}
