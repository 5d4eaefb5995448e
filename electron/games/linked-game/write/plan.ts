// From the changes that a slot needs to the swaps that make them. Nothing here writes.
import { randomBytes } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { foldCase } from '../../../../shared/sources.ts';
import { createRefusalError } from '../scan/unreadable-files.ts';
import { toNativePath, getRealPath, decodePath } from '../../../filesystem/file-names.ts';
import type { ListedFile } from '../scan/listing.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { getFingerprint, statIfPresent } from '../../../filesystem/fingerprint.ts';
import { digestChunks, type SlotFile } from '../../../filesystem/slot-file.ts';
import type { Swap } from './journal.ts';
import { readChunks } from '../../../filesystem/read-chunks.ts';
import { getFileIdentity } from './swap.ts';

/** Without a file, the path is emptied. */
export interface Replacement {
  path: string;
  file?: SlotFile;
  isIndex?: boolean;
}

export interface Step {
  swap: Swap;
  /** Of the target, as it was listed. */
  stamp?: string;
  file?: SlotFile;
  mode?: number;
  /** A link to make in place of the file, since its target still has the file's bytes. */
  link?: string;
}

export interface Plan {
  steps: Step[];
  /** Files that have the wanted bytes and only need this time. */
  retimed: [path: string, modified: number][];
}

const WRITABLE = 0o200;

export function inTheWay(other: string): SlotkeeperError {
  return new SlotkeeperError(
    'in-the-way',
    msg('{other} is in the way, and is no part of this slot. Nothing was changed. Move it, then try again.', { other }),
  );
}

/** The temporary files wait in the nearest folder that is there, so that nothing is made before the swaps. */
function swapAt(path: string, target: string, more: Partial<Swap> = {}): Swap {
  let folder = dirname(target);
  while (!statIfPresent(folder)?.isDirectory() && folder !== dirname(folder)) folder = dirname(folder);
  const temporary = () => join(folder, `.slotkeeper-${randomBytes(6).toString('hex')}.tmp`);
  return { path, target, fresh: temporary(), old: temporary(), ...more };
}

const lookOfListed = (file?: ListedFile) => file && { size: file.size, modified: file.modified };

/** What could not be seen is never replaced, nor written into. A link whose target is gone hides nothing. */
function assertSeen({ listing, paths }: SaveDirectory, path: string): void {
  for (const step of [...paths.foldersAbove(path), path]) {
    const problem = listing.unreadable.get(step);
    if (problem && !(step === path && problem.code === 'broken-link')) throw createRefusalError(problem);
  }
}

/** A save that is a link into a synced folder stays one. */
function targetOf(place: string): string {
  if (statIfPresent(place)?.isFile()) return getRealPath(place);
  if (statIfPresent(place) || !statIfPresent(place, { followLink: false })) return place;
  const target = resolve(getRealPath(dirname(place)), decodePath(readlinkSync(toNativePath(place), 'buffer')));
  return statIfPresent(dirname(target)) ? target : place;
}

async function linkFor(place: string, { link, size, digest }: SlotFile): Promise<string | undefined> {
  if (link === undefined || statIfPresent(place, { followLink: false }) || !statIfPresent(dirname(place)))
    return undefined;
  const target = resolve(getRealPath(dirname(place)), link);
  if (statIfPresent(target)?.size !== size) return undefined;
  return (await digestChunks(readChunks(target)).catch(() => undefined)) === digest ? link : undefined;
}

/** Takes away a folder that stands where a file belongs, or a file where a folder does. All of it must be `removed`. */
function wayFor(folder: SaveDirectory, path: string, removed: Set<string>): Step | undefined {
  const { listing, paths } = folder;
  const blocker = listing.folders.has(path) ? path : paths.foldersAbove(path).find((above) => listing.files.has(above));
  if (blocker === undefined) return undefined;
  const isInside = (other: string) => other === blocker || other.startsWith(`${blocker}/`);
  const held = [...listing.files.keys(), ...listing.unreadable.keys(), ...listing.ignored.map((one) => one.path)];
  const foreign = held.find((other) => isInside(other) && !removed.has(other));
  if (foreign !== undefined) throw inTheWay(foreign);
  const target = paths.placeOf(blocker);
  const now = statIfPresent(target);
  const swap = swapAt(blocker, target, { before: getFileIdentity(now), makesWay: true });
  return { swap, stamp: listing.files.get(blocker)?.stamp ?? (now && getFingerprint(now)) };
}

/** Wine finds a name in any letter case on a disk that does not, so a second spelling would hide one of the files. */
function assertNoCaseVariant(
  { listing, paths }: SaveDirectory,
  changes: readonly Replacement[],
  removed: Set<string>,
): void {
  const isNewInPrefix = ({ path, file }: Replacement) =>
    file && !listing.files.has(path) && /[\\/]drive_c[\\/]/.test(paths.placeOf(path));
  const newPaths = new Set(changes.filter(isNewInPrefix).map(({ path }) => foldCase(path)));
  if (newPaths.size === 0) return;
  const variant = [...listing.files.keys()].find((path) => !removed.has(path) && newPaths.has(foldCase(path)));
  if (variant !== undefined) throw inTheWay(variant);
}

export async function planReplacements(folder: SaveDirectory, changes: readonly Replacement[]): Promise<Plan> {
  const { listing, paths } = folder;
  const removed = new Set(changes.flatMap(({ path, file }) => (file ? [] : path)));
  assertNoCaseVariant(folder, changes, removed);
  const ways = new Map<string, Step>();
  for (const { path, file } of changes) {
    assertSeen(folder, path);
    const way = file && wayFor(folder, path, removed);
    if (way) ways.set(way.swap.path, way);
  }

  const result: Plan = { steps: [...ways.values()], retimed: [] };
  for (const { path, file, isIndex } of changes) {
    const listed = listing.files.get(path);
    const place = paths.placeOf(path);
    const [stamp, before] = [listed?.stamp, lookOfListed(listed)];
    if (!file) {
      const goesAnyway = [...paths.foldersAbove(path), path].some((step) => ways.has(step));
      if (listed && !goesAnyway) result.steps.push({ swap: swapAt(path, place, { isIndex, before }), stamp });
    } else if (listed?.size === file.size && (await folder.digest(listed)) === file.digest) {
      if (file.modified !== undefined && file.modified !== listed.modified) result.retimed.push([path, file.modified]);
    } else {
      // Whether the game may save is the user's choice of today, and no part of a version.
      const mode = listed?.mode ?? (file.mode === undefined ? undefined : file.mode | WRITABLE);
      const swap = swapAt(path, targetOf(place), { isIndex, before });
      result.steps.push({ swap, stamp, file, mode, link: await linkFor(place, file) });
    }
  }
  return result;
}
