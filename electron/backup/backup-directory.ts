// The top level of the backup directory: one marker file for each computer, and one directory for each game.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { newerFormat } from '../../shared/saves/errors.ts';
import { listDirectory } from '../filesystem/disk.ts';
import { readBundleHeader } from './bundle-file.ts';
import { removeFile, syncDirectory, writeBackupFile } from './file-io.ts';
import { getLocation, type ActiveSettings, type Settings } from './settings.ts';

/** An empty file: `slotkeeper-<format>-<computer>-<generation>[-<lock>].backup`. */
const MARKER_NAME = /^slotkeeper-(\d+)-([\da-f]{16})-(\d{1,9})(?:-([\da-f]{64}))?\.backup$/;
const FORMAT = 1;
/** An empty file, by which a computer declares that it reads bundles of deltas. Release 1f154a5 ignores it. */
export const formatCapabilityName = (computer: string) => `slotkeeper-${computer}.reads-3`;
const GAME_DIRECTORY_NAME = /^[\da-f]{16}$/;

export interface PasswordState {
  generation: number;
  lock?: string;
}

export interface Marker extends PasswordState {
  name: string;
  computer: string;
}

export const isGameDirectoryName = (name: string): boolean => GAME_DIRECTORY_NAME.test(name);

export const isBackupName = (name: string): boolean => MARKER_NAME.test(name) || isGameDirectoryName(name);

export const containsBackup = (directory: string): boolean => listDirectory(directory).some(isBackupName);

/** The marker with the newest password comes first. */
function parseMarkers(directory: string, names: string[]): Marker[] {
  const markers = names.flatMap((name) => {
    const [, format, computer, generation, lock] = MARKER_NAME.exec(name) ?? [];
    if (Number(format) > FORMAT) throw newerFormat(join(directory, name));
    return computer ? [{ name, computer, generation: Number(generation), lock }] : [];
  });
  return markers.sort((a, b) => b.generation - a.generation || ((a.lock ?? '') < (b.lock ?? '') ? 1 : -1));
}

/** Newest first. If no marker has arrived, the bundle files tell a new computer that the directory has a password. */
export async function listPasswordStates(directory: string, names: string[], settings?: Settings) {
  const markers: PasswordState[] = parseMarkers(directory, names);
  if (markers.length > 0 || settings?.generation) return markers;
  for (const gameDirectory of names.filter(isGameDirectoryName).map((name) => join(directory, name))) {
    const name = listDirectory(gameDirectory).findLast((candidate) => candidate.endsWith('.slkb'));
    const header = name ? await readBundleHeader(join(gameDirectory, name)).catch(() => undefined) : undefined;
    if (header?.lock) return [{ generation: 1, lock: header.lock }];
  }
  return [];
}

export function createUnreachableError(folder: string): SlotkeeperError {
  const text = msg(
    'The backup folder {folder} cannot be reached. Connect its disk or share. Your saves are still kept on this computer.',
    { folder },
  );
  return new SlotkeeperError('backup-missing', text);
}

export function createPasswordRequiredError(folder: string): SlotkeeperError {
  const text = msg('The backup folder {folder} has a password. Nothing is copied until you enter it.', { folder });
  return new SlotkeeperError('backup-password', text);
}

/** Of two passwords of one generation, the greater lock wins. */
function isOutdated(own: PasswordState, newest: PasswordState | undefined): boolean {
  if (!newest?.lock || newest.lock === own.lock) return false;
  return newest.generation === own.generation ? newest.lock > (own.lock ?? '') : newest.generation > own.generation;
}

export interface BackupListing {
  /** The names of the games' directories. */
  directories: string[];
  /** The markers of the other computers. */
  markers: Marker[];
  /** Every computer that has a marker reads bundles of deltas. */
  allowsDeltas: boolean;
}

/** Throws unless this computer may write to the backup directory. Updates this computer's marker. */
export async function openBackupDirectory(settings: ActiveSettings): Promise<BackupListing> {
  const { folder: directory, generation, lock, computer } = settings;
  let names: string[];
  try {
    names = readdirSync(directory);
  } catch (error) {
    throw hasCode(error, 'ENOENT', 'ENOTDIR') ? createUnreachableError(directory) : error;
  }
  const markers = parseMarkers(directory, names);
  const isUnmounted = !settings.remote && markers.length === 0 && statSync(directory).dev !== settings.device;
  if (isUnmounted) throw createUnreachableError(directory);
  const [newest] = await listPasswordStates(directory, names, settings);
  if (isOutdated(settings, newest)) throw createPasswordRequiredError(getLocation(settings));
  const ownName = `slotkeeper-${FORMAT}-${computer.id}-${generation}${lock ? `-${lock}` : ''}.backup`;
  // A marker without its capability file would make the other computers rewrite their bundles.
  const missingNames = [formatCapabilityName(computer.id), ownName].filter((name) => !names.includes(name));
  for (const name of missingNames) await writeBackupFile(join(directory, name), computer.id, new Uint8Array(), []);
  if (missingNames.length > 0) await syncDirectory(directory);
  for (const marker of markers) {
    if (marker.computer === computer.id && marker.name !== ownName) await removeFile(join(directory, marker.name));
  }
  const otherMarkers = markers.filter((marker) => marker.computer !== computer.id);
  return {
    directories: names.filter(isGameDirectoryName),
    markers: otherMarkers,
    allowsDeltas: otherMarkers.every((marker) => names.includes(formatCapabilityName(marker.computer))),
  };
}
