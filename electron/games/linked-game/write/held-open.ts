// A game that keeps its file open goes on writing to it after a rename has put another in its place.
import { execFile } from 'node:child_process';
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { hasCode, SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { O_EXLOCK } from '../../../filesystem/lock.ts';
import { toNativePath } from '../../../filesystem/file-names.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';

/** A game that is only in the middle of a save lets go within this time. */
const PATIENCE_MS = 1200;
const OPEN_FOR_WRITING = 0o200;

export class FileInUseError extends SlotkeeperError {
  constructor(readonly path: string) {
    super(
      'in-use',
      msg(
        '{path} is held open by the game or another program, so nothing was changed. Close the game, then try again.',
        { path },
      ),
    );
  }
}

/** Processes come and go, and those of other users are closed to us. */
function unlessRefused<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** A game in a container sees other paths, so a file is told by its name and its inode. */
function heldOnLinux(places: readonly string[]): string | undefined {
  const names = new Set(places.map((place) => basename(toNativePath(place).toString())));
  for (const id of unlessRefused(() => readdirSync('/proc'))?.filter((name) => /^\d+$/.test(name)) ?? []) {
    for (const descriptor of unlessRefused(() => readdirSync(`/proc/${id}/fd`)) ?? []) {
      const link = `/proc/${id}/fd/${descriptor}`;
      const held = unlessRefused(() => {
        if (!names.has(basename(readlinkSync(link))) || !(lstatSync(link).mode & OPEN_FOR_WRITING)) return undefined;
        const { ino, dev } = statSync(link);
        return places.find((place) => statIfPresent(place)?.ino === ino && statIfPresent(place)?.dev === dev);
      });
      if (held) return held;
    }
  }
  return undefined;
}

/** `lsof` prints each descriptor's access and then its name, and fails if any of the files is not open. */
async function heldOnMac(places: readonly string[]): Promise<string | undefined> {
  const listing = promisify(execFile)('/usr/sbin/lsof', ['-Fan', '--', ...places.slice(0, 500)], { timeout: 5000 });
  const { stdout = '' } = await listing.catch((error: { stdout?: string }) => error);
  return /^a[wu]\nn(.*)$/m.exec(stdout)?.[1];
}

/** Windows lets nobody have a file to themselves that anyone has open, and would refuse to rename over it. */
function heldOnWindows(places: readonly string[]): string | undefined {
  return places.find((place) => {
    try {
      closeSync(openSync(place, O_EXLOCK));
      return false;
    } catch (error) {
      return hasCode(error, 'EBUSY');
    }
  });
}

const heldHere = process.platform === 'win32' ? heldOnWindows : process.platform === 'darwin' ? heldOnMac : heldOnLinux;

/** The real path of one of these files that a program keeps open. */
export async function heldOpen(places: readonly string[]): Promise<string | undefined> {
  if (places.length === 0) return undefined;
  for (const start = performance.now(); ; await sleep(150)) {
    const held = await heldHere(places);
    if (!held || performance.now() - start > PATIENCE_MS) return held;
  }
}
