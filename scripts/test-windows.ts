// Runs the tests of what touches users' files on Windows' Node.js, under Wine. Arguments choose other tests.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, fail, project, run } from './run.ts';
import { assembleWindowsNode, canRunWindowsNode, windowsNode } from './windows-node.ts';

const GENERATED_PATHS = [
  'shared/messages/compiled',
  'electron/profiles/built-in.generated.ts',
  'electron/wrappers/known-keys.generated.ts',
];
const SUITES = [
  'electron/runtime/game-controller',
  'electron/runtime/play',
  'electron/store',
  'electron/games/linked-game',
  'electron/discovery',
];
/** These take long, and try rules that are the same on every system. */
const LEFT_OUT = [
  'store/promises',
  'store/kills',
  'store/chunks',
  'store/model',
  'store/budget',
  'store/divergence',
  'store/exchange',
  'store/compaction/compaction',
  'store/compaction/exports',
  'store/unwrap/unwrap',
  'store/parity/parity',
  'store/archive/delta',
  'discovery/registry-saves',
  'snapshot/losses',
  'snapshot/issues',
  'ludusavi/import',
  'ludusavi/import-settings',
  'ludusavi/split-titles',
  'grouping/related-files',
  'grouping/survey',
  'grouping/grouping',
];

if (!canRunWindowsNode) fail('Wine is assembled only on Debian for arm64. On Windows itself, run: npm run test:unit');
assembleWindowsNode();

// Vitest's bundler is a native addon, so the tests run in a copy that has Windows' packages. Those stay between runs.
const copy = join(
  cacheDirectory,
  `slotkeeper-windows-${createHash('sha256').update(project).digest('hex').slice(0, 8)}`,
);
const installed = join(copy, 'node_modules/.installed-lock');
const lock = readFileSync(join(project, 'package-lock.json'), 'utf8');
mkdirSync(copy, { recursive: true });
for (const name of readdirSync(copy)) if (name !== 'node_modules') rmSync(join(copy, name), { recursive: true });
const files = execFileSync('git', ['ls-files', '-coz', '--exclude-standard'], { cwd: project, encoding: 'utf8' });
run('npm', ['run', '--silent', 'build:messages']);
for (const path of GENERATED_PATHS) cpSync(join(project, path), join(copy, path), { recursive: true });
for (const file of files.split('\0').filter((path) => path && existsSync(join(project, path)))) {
  cpSync(join(project, file), join(copy, file));
}
if (!existsSync(installed) || readFileSync(installed, 'utf8') !== lock) {
  const flags = ['--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['ci', ...flags], { cwd: copy });
  writeFileSync(installed, lock);
}

const given = process.argv.slice(2);
// These run here, and start Windows' Node.js as the other computer.
const withWine = { env: { ...process.env, SLOTKEEPER_WINE: '1' } };
if (given.length === 0) run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', '.wine.test.ts'], withWine);
// Starting a process takes seconds there, so the test files share them.
const chosen = given.length ? given : [...SUITES, ...LEFT_OUT.map((name) => `--exclude=**/${name}.test.ts`)];
const options = ['--testTimeout=180000', '--hookTimeout=180000', '--no-isolate', ...chosen];
run('timeout', ['-s', 'KILL', '1500', windowsNode, 'node_modules/vitest/vitest.mjs', 'run', ...options], { cwd: copy });
