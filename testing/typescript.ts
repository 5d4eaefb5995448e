import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const project = resolve(import.meta.dirname, '..');

/** What the compiler says. Empty if it succeeds. */
export function tsc(cwd, ...flags) {
  const command = [join(project, 'node_modules/typescript/bin/tsc'), '--pretty', 'false', ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd, encoding: 'utf8' });
  return status === 0 ? '' : stdout + stderr || `tsc ended with ${status}`;
}

/** What it says, under a user's strict settings, of these files in `folder`. */
export function typeErrors(folder, files, options = {}) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: 'es2023',
    module: 'nodenext',
    types: ['node'],
    typeRoots: [join(project, 'node_modules/@types')],
    ...options,
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  return tsc(folder);
}
