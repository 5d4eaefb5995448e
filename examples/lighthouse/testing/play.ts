import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';

const examples = resolve(import.meta.dirname, '../..');

/** Starts the game on a save folder, types the commands, and returns all that it printed. */
export function play(folder, ...commands) {
  return execFileSync(process.execPath, ['--import', 'tsx', 'lighthouse/main.ts', folder], {
    cwd: examples,
    env: { ...process.env, TSX_TSCONFIG_PATH: join(examples, 'tsconfig.json') },
    input: commands.join('\n'),
    encoding: 'utf8',
    timeout: 50_000,
  });
}
