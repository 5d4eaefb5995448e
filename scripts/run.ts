import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const project = resolve(import.meta.dirname, '..');

export const cacheDirectory = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the project's folder, and ends this script with its status if it fails. */
export function run(program: string, args: string[], options?: SpawnSyncOptions): void {
  const { status, error } = spawnSync(program, args, { cwd: project, stdio: 'inherit', ...options });
  if (error) fail(`${program} could not be started: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** The script behind a package's command. Node.js starts it on every system, where `npx` needs a shell on Windows. */
export function resolveCommand(name: string, command = name): string {
  const folder = join(project, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { bin: Record<string, string> };
  return join(folder, bin[command] as string);
}

export function isInstalled(program: string): boolean {
  return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
