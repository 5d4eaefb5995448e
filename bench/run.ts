// npm run bench [-- NAME...]: each benchmark runs in a process of its own.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { join } from 'node:path';

const all = [
  'store',
  'library',
  'history',
  'real-saves',
  'formats',
  'text-formats',
  'binary-formats',
  'linked',
  'timeline',
  'ludusavi',
  'guard',
  'emulators',
  'sync',
  'state',
  'tables',
  'window',
  'scaling',
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;

console.log(`Node.js ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores`);
for (const name of chosen) {
  if (!all.includes(name)) throw new Error(`There is no benchmark "${name}". Choose from: ${all.join(', ')}.`);
  const script = join(import.meta.dirname, `${name}.ts`);
  const { status } = spawnSync(process.execPath, ['--expose-gc', '--import', 'tsx', script], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
