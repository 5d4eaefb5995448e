// A running `wineserver` has the registry in memory, and overwrites the hive files every 30 seconds and when it exits.
// It keeps its prefix's directory open for as long as it runs, which also identifies it inside a sandbox.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';

function isServerOfPrefix(processId: string, prefix: { dev: bigint; ino: bigint }): boolean {
  try {
    if (!readFileSync(`/proc/${processId}/cmdline`, 'latin1').includes('wineserver')) return false;
    return readdirSync(`/proc/${processId}/fd`).some((descriptor) => {
      const stats = statSync(`/proc/${processId}/fd/${descriptor}`, { bigint: true, throwIfNoEntry: false });
      return stats?.dev === prefix.dev && stats.ino === prefix.ino;
    });
  } catch {
    // The process has exited, or is another user's. Wine refuses a prefix that its user does not own.
    return false;
  }
}

async function isPrefixRunning(prefixDirectory: string): Promise<boolean> {
  const prefix = statSync(prefixDirectory, { bigint: true, throwIfNoEntry: false });
  if (!prefix || process.platform === 'win32') return false;
  if (process.platform !== 'darwin')
    return readdirSync('/proc').some((name) => /^\d+$/.test(name) && isServerOfPrefix(name, prefix));
  // `lsof` exits with 1 if no process matches.
  const listing = promisify(execFile)('/usr/sbin/lsof', ['-t', '-a', '-c', 'wineserver', '--', prefixDirectory]);
  const { stdout = '' } = await listing.catch((error: { stdout?: string }) => error);
  return stdout.trim() !== '';
}

export async function assertPrefixStopped(prefixDirectory: string): Promise<void> {
  if (!(await isPrefixRunning(prefixDirectory))) return;
  throw new SlotkeeperError(
    'in-use',
    msg(
      'Wine is running in {prefixDirectory} and would overwrite its registry, so nothing was changed. Close every program there, wait a few seconds, then try again.',
      { prefixDirectory },
    ),
  );
}
