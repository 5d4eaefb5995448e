// One file's way into a game's folder or out of it, and back. The calls are synchronous, to leave the game next to no
// time between the last look and the rename.
import { chmodSync, copyFileSync, linkSync, mkdirSync, renameSync, rmSync, utimesSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../../../shared/errors.ts';
import { toNativePath } from '../../../filesystem/file-names.ts';
import { fileChanged } from '../scan/save-directory.ts';
import { getFingerprint, statIfPresent } from '../../../filesystem/fingerprint.ts';
import { FileInUseError } from './held-open.ts';
import type { Look, Swap } from './journal.ts';
import { removeEmptyDirectories } from './empty-directories.ts';

const LOCKED_ATTEMPTS = 8;
const WRITABLE = 0o200;

/** Node.js cuts a time to microseconds, which without the half would turn .123 into .122999. */
export const toSeconds = (milliseconds: number) => (milliseconds + 0.0005) / 1000;

export function getFileIdentity(file: Stats | undefined): Look | undefined {
  return file && { size: file.size, modified: file.mtimeMs };
}

/** Without a look, whether the file is absent. */
export function looksLike(place: string, look: Look | undefined): boolean {
  const now = getFileIdentity(statIfPresent(place));
  return now && look ? now.size === look.size && Math.abs(now.modified - look.modified) < 0.002 : now === look;
}

/** Windows does not rename over a read-only file. */
function renameOver(from: string, to: string, { old }: Swap): void {
  const mode = process.platform === 'win32' ? statIfPresent(to)?.mode : undefined;
  if (mode === undefined || mode & WRITABLE) return renameSync(toNativePath(from), toNativePath(to));
  chmodSync(to, mode | WRITABLE);
  try {
    renameSync(from, to);
  } catch (error) {
    chmodSync(to, mode);
    throw error;
  }
  if (statIfPresent(old)) chmodSync(old, mode);
}

/** A second name for the old file also catches what a game that has it open still writes. */
function keepOld({ target, old }: Swap, { atime, mtimeMs }: Stats): void {
  try {
    linkSync(toNativePath(target), toNativePath(old));
  } catch {
    copyFileSync(toNativePath(target), toNativePath(old));
    utimesSync(toNativePath(old), atime, toSeconds(mtimeMs));
  }
}

/** On Windows a virus scanner or an indexer holds a file for a moment, and a game for as long as it likes. */
async function retryLocked(path: string, attempt: () => void): Promise<void> {
  for (let count = 1; ; count++) {
    try {
      return attempt();
    } catch (error) {
      if (!hasCode(error, 'EPERM', 'EBUSY', 'EACCES')) throw error;
      if (count === LOCKED_ATTEMPTS)
        throw process.platform === 'win32' && !hasCode(error, 'EACCES') ? new FileInUseError(path) : error;
    }
    await sleep(5 * 2 ** count);
  }
}

/** `stamp` is what the target had when it was listed. Throws `file-changed` if it no longer does. */
export function carryOut(swap: Swap, stamp: string | undefined): Promise<void> {
  const { path, target, fresh, old, before, after } = swap;
  let isOldKept = false;
  return retryLocked(path, () => {
    const now = statIfPresent(target);
    if ((now && getFingerprint(now)) !== stamp) throw fileChanged(path);
    try {
      if (!after) return renameSync(toNativePath(target), toNativePath(old));
      if (!now) mkdirSync(toNativePath(dirname(target)), { recursive: true });
      else if (!isOldKept) keepOld(swap, now);
      isOldKept = true;
      renameOver(fresh, target, swap);
    } catch (error) {
      // Linking counts as a change of the file.
      const linked = statIfPresent(target);
      if (linked && looksLike(target, before)) stamp = getFingerprint(linked);
      throw error;
    }
  });
}

/** Not so for a file that the game has written since. */
export function isSwapped({ target, fresh, old, before, after, makesWay }: Swap): boolean {
  const isOldKept = statIfPresent(old, { followLink: false }) !== undefined;
  return (makesWay || looksLike(target, after)) && !statIfPresent(fresh) && (!before || isOldKept);
}

export async function rollBackSwaps(swaps: readonly Swap[]): Promise<void> {
  for (const swap of swaps.toReversed()) {
    const { path, target, fresh, old, before } = swap;
    await retryLocked(path, () => {
      if (!isSwapped(swap) || (swap.makesWay && statIfPresent(target))) return;
      if (before) return renameOver(old, target, swap);
      rmSync(toNativePath(target));
      removeEmptyDirectories(dirname(target), dirname(fresh));
    });
  }
}
