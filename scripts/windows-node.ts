// Finds Windows' Node.js under Wine, assembling it the first time.
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, run } from './run.ts';

const folder = join(cacheDirectory, 'slotkeeper-windows-node-20');

/** A program that takes Node.js's arguments. The top-level folder of its working folder is drive W:. */
export const windowsNode = join(folder, 'node');

export const canRunWindowsNode = process.arch !== 'x64' && existsSync('/etc/debian_version');

export function assembleWindowsNode(): void {
  if (!existsSync(windowsNode)) {
    console.error(`Assembling Windows' Node.js and Wine from Debian's and npm's packages in ${folder}…`);
    run('bash', ['scripts/assemble-windows.sh', folder]);
  }
  // Each start moves drive W:, also from under a run that is going on. So what lies in the cache has a drive that stays.
  const drive = join(folder, 'prefix/dosdevices/t:');
  if (!existsSync(drive)) symlinkSync(cacheDirectory, drive);
}
