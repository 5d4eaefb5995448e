// The game's logs, caches and stray backups, among the files that no engine took. A name alone never excludes one.
import { isWithin } from '../../../../shared/corrections.ts';
import { PICTURE, type IgnoredPath } from '../../../../shared/link.ts';
import { ARCHIVE_SUFFIX } from '../../../engines/rom-files.ts';
import {
  BACKUP,
  BACKUP_EXTENSION,
  getBackupOriginal,
  NUMBERED_BACKUP_DIRECTORY,
} from '../../../engines/generic/companions.ts';
import { isSettingsPath, resemblesSibling } from '../../../engines/generic/settings.ts';
import { engines } from '../../../engines/index.ts';
import type { KnownSlot } from '../../../engines/layout.ts';
import type { ListedFile, Listing } from '../../../engines/listing.ts';
import { getBaseName, splitPath, SAVES_DIRECTORY, slotRoot, splitExtension } from '../../../engines/paths.ts';
import { findArchivedRoms } from './archived-roms.ts';
import { findIgnoreReason, getIgnoreReason, type IgnoreReason, type IgnoreRules } from './ignored.ts';

/** These are progress in some games. */
const AMBIGUOUS_FILE_RULES: IgnoreRules = [
  ['log', /\.log$/i],
  ['cache', /\.cache$/i],
];
/** A player may give a world any of these names. */
const AMBIGUOUS_DIRECTORY_RULES: IgnoreRules = [
  ['log', /^((error)?logs?|crash(es)?|backtrace|sentry)$/i],
  ['cache', /(^|[ _-])(web)?caches?$/i],
  ['temporary', /^te?mp$/i],
  ['backup', /^(save[ _-]?)?backups?$/i],
  ['no-slot', /^screenshots$/i],
];
const ENGINE_DIRECTORY_RULES: IgnoreRules = engines.flatMap(({ ownFolders }) => ownFolders ?? []);
/** A hash, or a file of Chromium's disk cache. */
const CACHE_ENTRY = /^([\da-f_-]{16,}(\.\w+)?|data_\d|f_[\da-f]{6}|(the-real-)?index)$/i;

/** FAT's resolution. Files whose modification times fall in the same or adjacent steps were written by one save. */
const SAME_SAVE_MS = 2000;
/** A line with a timestamp or a severity. */
const DIAGNOSTIC_LINE =
  /^\W{0,2}(\d{2,4}[-./]\d\d[-./]\d\d|\d\d?:\d\d:\d\d|Log file open)|\b(INFO|DEBUG|TRACE|WARN(ING)?|ERROR)\b/m;

const saveStepsByFiles = new WeakMap<Listing['files'], Set<number>>();

export interface LeftoverEvidence {
  /** The slots in history. A file that one of them has stays, whatever its time is now. */
  known?: readonly KnownSlot[];
  getSlotRoot?: (path: string) => string;
  isNamedBySource?: (path: string) => boolean;
  /** The first bytes of a file, or undefined where it cannot be read. */
  readStart?: (file: ListedFile) => Buffer | undefined;
}

function matchesReason(reason: IgnoreReason, name: string, listSiblingStems: () => string[]): boolean {
  const isLeftoverName = BACKUP_EXTENSION.test(name) || findIgnoreReason(AMBIGUOUS_FILE_RULES, name);
  if (reason === 'program' || isLeftoverName || getIgnoreReason(name, 'file')) return true;
  if (reason === 'log') return /\.(txt|xml|html?)$/i.test(name);
  if (reason === 'no-slot') return PICTURE.test(name);
  if (reason !== 'backup') return CACHE_ENTRY.test(name);
  return /\.(zip|7z|gz)$/i.test(name) || listSiblingStems().some((stem) => name.startsWith(stem));
}

/** `paths` are the files in `directory` that no engine took. */
function getDirectoryReason(
  listing: Listing,
  directory: string,
  paths: string[],
  knownIds: ReadonlySet<string>,
): IgnoreReason | undefined {
  if (NUMBERED_BACKUP_DIRECTORY.test(getBaseName(directory))) return 'backup';
  const engineReason = findIgnoreReason(ENGINE_DIRECTORY_RULES, getBaseName(directory));
  const reason = findIgnoreReason(AMBIGUOUS_DIRECTORY_RULES, getBaseName(directory)) ?? engineReason;
  const { place } = splitPath(directory);
  // Among a game's worlds, one named `Temp` is a world.
  if (!reason || (reason !== 'backup' && SAVES_DIRECTORY.test(getBaseName(place.slice(0, -1))))) return undefined;
  const allPaths = [...listing.files.keys()];
  const hasEngineSave = allPaths.filter((path) => isWithin(path, directory)).length > paths.length;
  if (hasEngineSave || resemblesSibling(listing, directory, paths)) return undefined;
  const listSiblingStems = () =>
    [...allPaths, ...knownIds]
      .filter((path) => path !== directory && splitPath(path).place === place)
      .map((path) => splitExtension(getBaseName(path)).stem);
  const otherPaths = paths.filter((path) => !matchesReason(reason, getBaseName(path), listSiblingStems));
  if (otherPaths.some((path) => splitPath(path).place === `${directory}/`)) return undefined;
  if (engineReason || otherPaths.length === 0 || (reason !== 'cache' && reason !== 'temporary')) return reason;
  // A game may keep its current world in subdirectories of `temp`.
  const otherFiles = otherPaths.flatMap((path) => listing.files.get(path) ?? []);
  const isSaved = knownIds.has(directory) || isWrittenWithSave(otherFiles, listing);
  return isSaved ? undefined : reason;
}

/** A backup stays with its save. It is left out where that is an engine's or a settings file. Without a save, it is all that remains. */
function isStrayBackup(path: string, listing: Listing, saves: ReadonlySet<string>, knownIds: ReadonlySet<string>) {
  const original = getBackupOriginal(path);
  if (original === undefined || saves.has(original)) return false;
  const isOriginal = (other: string) =>
    other !== path && (other === original || splitExtension(other).stem === original);
  return knownIds.has(original) || [...listing.files.keys()].some(isOriginal);
}

/** Whether one of `files` was. Also true where `listing` has no other save, since `files` may then be the only one. */
function isWrittenWithSave(files: ListedFile[], listing: Listing): boolean {
  const isAmbiguous = (path: string) =>
    findIgnoreReason(AMBIGUOUS_FILE_RULES, path) ??
    findIgnoreReason(AMBIGUOUS_DIRECTORY_RULES, getBaseName(slotRoot(path)));
  const getStep = ({ modified }: ListedFile) => Math.floor(modified / SAME_SAVE_MS);
  const saveSteps =
    saveStepsByFiles.get(listing.files) ??
    new Set([...listing.files.values()].filter(({ path }) => !isAmbiguous(path)).map(getStep));
  saveStepsByFiles.set(listing.files, saveSteps);
  return (
    saveSteps.size === 0 || files.some((file) => [-1, 0, 1].some((offset) => saveSteps.has(getStep(file) + offset)))
  );
}

export function findLeftovers(listing: Listing, files: readonly ListedFile[], evidence: LeftoverEvidence = {}) {
  const { known = [], getSlotRoot = slotRoot, isNamedBySource, readStart } = evidence;
  const knownIds = new Set(known.map(({ id }) => id));
  const knownPaths = new Set(known.flatMap(({ paths }) => paths));
  const newFiles = files.filter(({ path }) => !knownPaths.has(path) || !ARCHIVE_SUFFIX.test(path));
  const roms = new Set(
    findArchivedRoms(newFiles, (file) => readStart?.(file)).filter(({ path }) => !isNamedBySource?.(path)),
  );
  const looseFiles: ListedFile[] = [];
  const pathsByDirectory = new Map<string, string[]>();
  for (const file of files) {
    if (roms.has(file)) continue;
    const root = getSlotRoot(file.path);
    if (root === file.path) looseFiles.push(file);
    else if (!pathsByDirectory.get(root)?.push(file.path)) pathsByDirectory.set(root, [file.path]);
  }

  const leftovers = Array.from(roms, ({ path }): IgnoredPath => ({ path, reason: 'program' }));
  for (const [directory, paths] of pathsByDirectory) {
    const reason = getDirectoryReason(listing, directory, paths, knownIds);
    const hasOnlyBackups = !knownIds.has(directory) && paths.every((path) => BACKUP_EXTENSION.test(path));
    if ((!reason && !hasOnlyBackups) || paths.some((path) => isNamedBySource?.(path))) continue;
    if (reason) leftovers.push({ path: directory, reason });
    else for (const path of paths) leftovers.push({ path, reason: 'backup' });
  }

  const isCandidate = (path: string) => BACKUP.test(path) || findIgnoreReason(AMBIGUOUS_FILE_RULES, path) !== undefined;
  const candidates = looseFiles.filter(({ path }) => isCandidate(path) && !isNamedBySource?.(path));
  if (candidates.length === 0) return leftovers;
  const savePaths = looseFiles
    .map(({ path }) => path)
    .filter((path) => !isCandidate(path) && !isSettingsPath(path, getSlotRoot));
  const saves = new Set(savePaths.flatMap((path) => [path, splitExtension(path).stem]));
  for (const file of candidates) {
    const { path } = file;
    const reason = findIgnoreReason(AMBIGUOUS_FILE_RULES, path);
    if (knownPaths.has(path)) continue;
    if (!reason) {
      if (isStrayBackup(path, listing, saves, knownIds)) leftovers.push({ path, reason: 'backup' });
      continue;
    }
    const isSaved = saves.has(splitExtension(path).stem) || isWrittenWithSave([file], listing);
    const start = file.size > 0 && isSaved ? readStart?.(file)?.toString() : undefined;
    if (start === undefined || DIAGNOSTIC_LINE.test(start)) leftovers.push({ path, reason });
  }
  return leftovers;
}
