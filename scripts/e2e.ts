// Builds the app and runs the end-to-end tests. Arguments other than --all and --rest go to Playwright.
import { resolve } from 'node:path';
import { resolveCommand, fail, hasDisplay, isInstalled, project, run } from './run.ts';
import { announceRuntime } from './runtime.ts';

const missing = hasDisplay() ? [] : ['xvfb-run', 'xauth'].filter((program) => !isInstalled(program));
if (missing.length > 0) {
  fail(`There is no display, and a virtual one needs ${missing.join(' and ')}: sudo apt-get install xvfb xauth`);
}
const emulated = announceRuntime().assembled !== undefined && process.arch !== 'x64';
const given = process.argv.slice(2);
const isRest = given.includes('--rest');
// Where nothing is emulated, the usual run leaves no rest.
if (isRest && !emulated) process.exit(0);
const selection = isRest ? ['--grep', '@extended'] : given.filter((arg) => arg !== '--all');
if (emulated && given.length === 0) {
  selection.push('--grep-invert', '@extended');
  console.error('Electron is emulated here, so the tests tagged @extended are left out. "-- --rest" runs those.');
}

const outDir = process.env.SLOTKEEPER_OUT ? ['--outDir', resolve(project, process.env.SLOTKEEPER_OUT)] : [];
run(process.execPath, ['--import', 'tsx', 'scripts/messages/main.ts']);
run(process.execPath, [resolveCommand('electron-vite'), 'build', '--logLevel', 'warn', ...outDir]);

const playwright = [resolveCommand('@playwright/test', 'playwright'), 'test', ...selection];
if (hasDisplay()) run(process.execPath, playwright);
else run('xvfb-run', ['-a', '-s', '-screen 0 1920x1200x24', process.execPath, ...playwright]);
