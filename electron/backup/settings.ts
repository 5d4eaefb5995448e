// The backup settings of this computer, stored in the app's directory.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { DEFAULT_BACKUP_BUDGET } from '../../shared/backup.ts';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { REMOTE_PREFIX } from '../../shared/remotes.ts';
import { listDirectory } from '../filesystem/disk.ts';
import { withLock } from '../filesystem/lock.ts';
import { readStateFile, writeStateFile } from '../filesystem/state-file.ts';
import { computeDigest } from '../store/index.ts';
import { resolveIdentity, type ComputerIdentity } from './computer.ts';
import { resolveBackupIssues } from './health-issues.ts';

const FILE_NAME = 'backup.json';
const MIRRORS_DIRECTORY = 'remotes';

const settingsSchema = z.object({
  format: z.literal(1),
  /** The backup directory. Absent while the backup is turned off. */
  folder: z.string().optional(),
  /** `REMOTE:PATH` of the user's rclone. `folder` is then its local mirror. */
  remote: z.string().optional(),
  /** The device that the directory was on, which distinguishes an emptied directory from an unused mount point. */
  device: z.number().optional(),
  /** Random. This computer's id is derived from it. */
  secret: z.string(),
  computer: z.object({ id: z.string(), machine: z.string().optional(), inode: z.string() }).optional(),
  /** In bytes. */
  budget: z.number().default(DEFAULT_BACKUP_BUDGET),
  apply: z.boolean().default(false),
  /** Also writes each linked game's latest saves as plain files, unless there is a password. */
  plainFiles: z.boolean().optional(),
  /** Counts the password changes. */
  generation: z.int().default(0),
  /** The salt and check value of the current password. */
  lock: z.string().optional(),
  /** The user has chosen a directory or a password, and this computer's files there may still be plain. */
  reencrypting: z.boolean().optional(),
  /** By lock, in hex. The password itself is not stored. */
  keys: z.record(z.string(), z.string()).default({}),
});

export type Settings = z.infer<typeof settingsSchema>;

/** The settings of a backup that is turned on. */
export type ActiveSettings = Settings & { folder: string; computer: ComputerIdentity };

export function readSettings(home: string): Settings | undefined {
  const file = join(home, FILE_NAME);
  if (!existsSync(file)) return undefined;
  const settings = readStateFile(file, settingsSchema);
  if (settings) return settings;
  const reason = msg('This file is damaged, or from a newer Slotkeeper. Choose the backup folder again.');
  throw withLocation(file, new SlotkeeperError('damaged', reason));
}

export function getActiveSettings(home: string): ActiveSettings {
  const settings = readSettings(home);
  if (!settings?.folder) throw new SlotkeeperError('no-backup', msg('No backup folder is chosen yet.'));
  // The app's directory may have been moved or copied since `folder` was stored.
  const folder = settings.remote ? getMirrorFilesDirectory(home, settings.remote) : settings.folder;
  return { ...settings, folder, computer: resolveIdentity(home, settings.secret, settings.computer) };
}

/** The backup directory as the user names it. */
export function getLocation({ folder, remote }: { folder: string; remote?: string }): string {
  return remote ? REMOTE_PREFIX + remote : folder;
}

export function getMirrorDirectory(home: string, remote: string): string {
  return join(home, MIRRORS_DIRECTORY, computeDigest(remote).slice(0, 16));
}

export const getMirrorFilesDirectory = (home: string, remote: string) =>
  join(getMirrorDirectory(home, remote), 'files');

/** Removes the mirrors of all remotes but `remote`. The history has whatever they had not sent. */
export async function removeUnusedMirrors(home: string, remote?: string): Promise<void> {
  for (const name of listDirectory(join(home, MIRRORS_DIRECTORY))) {
    const directory = join(home, MIRRORS_DIRECTORY, name);
    if (remote && directory === getMirrorDirectory(home, remote)) continue;
    // On Windows, a transfer that is still running holds files open. The next call removes them.
    await rm(directory, { recursive: true, force: true }).catch(() => {});
  }
}

export function writeSettings(home: string, settings: z.input<typeof settingsSchema>): Promise<void> {
  return writeStateFile(join(home, FILE_NAME), settings, { mode: 0o600 });
}

/** Stores `settings.computer` if it changed, so that the id survives the next change of host name. */
export async function persistIdentity(home: string, settings: ActiveSettings): Promise<void> {
  const isStored = JSON.stringify(readSettings(home)?.computer) === JSON.stringify(settings.computer);
  if (!isStored) await writeSettings(home, settings);
}

/** Serializes access to the backup directory and the backup's state files across threads and processes. */
export function withBackupLock<Result>(home: string, work: () => Promise<Result>, signal?: AbortSignal) {
  return withLock(join(home, 'backup'), work, signal);
}

export const createSecret = () => randomBytes(16).toString('hex');

/** Also holds for a backup directory that is chosen later. */
export function enableAutomaticApply(home: string): Promise<void> {
  return withBackupLock(home, () =>
    writeSettings(home, { format: 1, secret: createSecret(), ...readSettings(home), apply: true }),
  );
}

/** `folder: undefined` turns the backup off, and leaves its files. */
export function changeSettings(
  home: string,
  changes: Partial<Pick<Settings, 'budget' | 'apply' | 'plainFiles' | 'folder'>>,
) {
  return withBackupLock(home, async () => {
    const settings = { ...getActiveSettings(home), ...changes };
    if (settings.folder) return writeSettings(home, settings);
    await writeSettings(home, { ...settings, remote: undefined });
    await resolveBackupIssues(home);
    await removeUnusedMirrors(home);
  });
}
