// Choosing the backup directory, and setting its password.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { isRemoteLocation } from '../../shared/remotes.ts';
import { listDirectory } from '../filesystem/disk.ts';
import { resolveRealPath } from '../filesystem/real-path.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { getRelativePath } from '../games/linked-game/scan/source-paths.ts';
import { nodePlatform } from '../store/index.ts';
import { containsBackup, createPasswordRequiredError, createUnreachableError } from './backup-directory.ts';
import { isBackupName, isGameDirectoryName, listPasswordStates, openBackupDirectory } from './backup-directory.ts';
import type { PasswordState } from './backup-directory.ts';
import { Mirror, recordRemoteChanges } from './remote/mirror.ts';
import { RemoteDirectory } from './remote/remote-directory.ts';
import { resolveRemote } from './remote/remotes.ts';
import { createSecret, getLocation, removeUnusedMirrors } from './settings.ts';
import { getActiveSettings, readSettings, withBackupLock, writeSettings, type Settings } from './settings.ts';
import { readState, writeState } from './state.ts';

/** Each attempt costs one run of scrypt. */
const MAX_LOCK_ATTEMPTS = 8;
const SALT_DIGITS = 32;

async function deriveKey(password: string, salt = randomBytes(16).toString('hex')) {
  const derived = await nodePlatform.deriveKey(Buffer.from(password.normalize('NFC')), Buffer.from(salt, 'hex'));
  const bytes = Buffer.from(derived);
  return { lock: salt + bytes.toString('hex', 32), key: bytes.toString('hex', 0, 32) };
}

/** Returns the key of `lock`, or undefined if `password` does not match it. */
async function tryPassword(password: string, lock: string): Promise<string | undefined> {
  const derived = await deriveKey(password, lock.slice(0, SALT_DIGITS));
  return derived.lock === lock ? derived.key : undefined;
}

/** Once a password is set, plain files are no longer read, so every game in the directory must be listed here first. */
function assertAllGamesListed(home: string, target: { folder: string; remote?: string }, names: string[]): void {
  const listed = Object.values(readState(home).games).map(({ directory }) => directory);
  const unlisted = names.filter((name) => isGameDirectoryName(name) && !listed.includes(name));
  if (unlisted.every((name) => listDirectory(join(target.folder, name)).length === 0)) return;
  const text = msg(
    '{folder} has no password yet, and holds games that this computer has not taken. Set the password on the computer that wrote them, or sync once without one.',
    { folder: getLocation(target) },
  );
  throw new SlotkeeperError('not-synced', text);
}

async function assertOutsideSources(catalog: Catalog, directory: string): Promise<void> {
  const games = (await catalog.list()).filter(({ removed }) => !removed);
  const roots = [resolveRealPath(catalog.home), ...games.flatMap((entry) => catalog.listSaveDirectories(entry))];
  const outer = roots.find((root) => root && (root === directory || getRelativePath(root, directory)));
  if (!outer) return;
  const text = msg(
    'The backup folder cannot lie in {outer}, which is what it is to be a copy of. Choose a folder on another disk.',
    { outer },
  );
  throw new SlotkeeperError('backup-inside', text);
}

/** Choosing a directory replaces settings that are corrupt. */
function readPreviousSettings(home: string): Settings | undefined {
  try {
    return readSettings(home);
  } catch (error) {
    if (hasCode(error, 'damaged')) return undefined;
    throw error;
  }
}

/** Whether choosing `directory` would start a backup there that has no password. */
export function wouldStartUnencrypted(home: string, directory: string): boolean {
  return !readPreviousSettings(home)?.lock && !containsBackup(directory);
}

/** Throws unless `folder` contains a backup. The error names a backup directly above or below it. */
export function assertContainsBackup(folder: string): void {
  const isBackup = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() && containsBackup(path);
  if (isBackup(folder)) return;
  const nearby = [dirname(folder), ...listDirectory(folder).map((name) => join(folder, name))].find((path) => {
    try {
      return isBackup(path);
    } catch {
      // A drive's top level has system directories that cannot be listed.
      return false;
    }
  });
  throw createNoBackupError(folder, nearby);
}

function createNoBackupError(folder: string, nearby?: string): SlotkeeperError {
  const text = nearby
    ? msg('{folder} holds no backup, but {nearby} does. Choose that folder.', { folder, nearby })
    : msg(
        '{folder} holds no backup. Choose the folder that your other computer backs up to, or wait until your sync tool has copied it.',
        { folder },
      );
  return new SlotkeeperError('no-backup-found', text);
}

/** `wouldStartUnencrypted` for `rclone:REMOTE:PATH`. With `mustExist`, it throws unless that contains a backup. */
export async function wouldStartRemoteUnencrypted(
  home: string,
  location: string,
  mustExist?: boolean,
  signal?: AbortSignal,
) {
  const { fileSizes, directories } = await new RemoteDirectory(await resolveRemote(location, signal), signal).list();
  const hasBackup = [...fileSizes.keys(), ...directories].some(isBackupName);
  if (mustExist && !hasBackup) throw createNoBackupError(location);
  return !readPreviousSettings(home)?.lock && !hasBackup;
}

/** Returns the keys, by lock, that `password` opens. Two computers may each have set the same password. */
async function unlockDirectory(folder: string, states: PasswordState[], password?: string) {
  if (!password) throw createPasswordRequiredError(folder);
  const keys: Settings['keys'] = {};
  const locks = [...new Set(states.flatMap(({ lock }) => lock ?? []))].slice(0, MAX_LOCK_ATTEMPTS);
  for (const lock of locks) {
    const key = await tryPassword(password, lock);
    if (key) keys[lock] = key;
  }
  if (keys[locks[0] as string]) return keys;
  throw new SlotkeeperError('wrong-password', msg('The password for {folder} is wrong.', { folder }));
}

/** Creates one level if necessary, and returns the real path. */
async function prepareDirectory(catalog: Catalog, path: string, previous?: Settings): Promise<string> {
  const exists = existsSync(path);
  if (!exists && (!existsSync(dirname(path)) || path === previous?.folder)) throw createUnreachableError(path);
  const directory = exists ? resolveRealPath(path) : join(resolveRealPath(dirname(path)), basename(path));
  await assertOutsideSources(catalog, directory);
  if (!exists) mkdirSync(directory);
  return directory;
}

/**
 * `password` opens a directory that has one. A directory without one gets `newPassword` before anything is copied
 * there, or else the password of the directory that it replaces. `location` is a path or `rclone:REMOTE:PATH`.
 */
export async function setBackupDirectory(
  catalog: Catalog,
  location: string,
  password?: string,
  newPassword = password,
  signal?: AbortSignal,
) {
  const { home } = catalog;
  const remote = isRemoteLocation(location) ? await resolveRemote(location, signal) : undefined;
  const mirror = remote ? new Mirror(home, remote, signal) : undefined;
  await mirror?.pull();
  return withBackupLock(home, async () => {
    const previous = readPreviousSettings(home);
    const folder = mirror?.filesDirectory ?? (await prepareDirectory(catalog, resolve(location), previous));
    const names = readdirSync(folder);
    const states = await listPasswordStates(folder, names, previous);
    const [newest] = states;
    const keys = { ...previous?.keys };
    if (newest?.lock && !keys[newest.lock])
      Object.assign(keys, await unlockDirectory(getLocation({ folder, remote }), states, password));
    let { generation = 0, lock } = newest?.lock ? newest : (previous ?? {});
    if (newPassword && !newest?.lock && !(lock && (await tryPassword(newPassword, lock)))) {
      assertAllGamesListed(home, { folder, remote }, names);
      const derived = await deriveKey(newPassword);
      generation = Math.max(generation, newest?.generation ?? 0) + 1;
      lock = derived.lock;
      keys[lock] = derived.key;
    }
    const isNewDirectory = folder !== previous?.folder;
    const reencrypting = generation > 0 && (isNewDirectory || previous.reencrypting || lock !== previous.lock);
    const secret = previous?.secret ?? createSecret();
    const device = statSync(folder).dev;
    await writeSettings(home, {
      ...previous,
      format: 1,
      secret,
      folder,
      remote,
      device,
      generation,
      lock,
      keys,
      reencrypting,
    });
    if (!isNewDirectory) return;
    await removeUnusedMirrors(home, remote);
    const state = readState(home);
    for (const game of Object.values(state.games)) Object.assign(game, { ownBytes: 0, computers: [] });
    await writeState(home, {
      ...state,
      transferProblem: undefined,
      lastTransferred: undefined,
      lastWorked: undefined,
      lastFullPass: undefined,
      mergedComputers: undefined,
    });
  });
}

/** The next sync rewrites this computer's files. The other computers stop until they are given the password. */
export async function setBackupPassword(
  home: string,
  password: string | undefined,
  signal?: AbortSignal,
): Promise<void> {
  const { remote } = getActiveSettings(home);
  if (remote) await new Mirror(home, remote, signal).pull();
  return withBackupLock(home, async () => {
    const settings = getActiveSettings(home);
    const { directories, markers } = await recordRemoteChanges(home, settings, () => openBackupDirectory(settings));
    if (password && !settings.lock) assertAllGamesListed(home, settings, directories);
    const derived = password ? await deriveKey(password) : undefined;
    const keys = derived ? { ...settings.keys, [derived.lock]: derived.key } : settings.keys;
    const generation = Math.max(settings.generation, markers[0]?.generation ?? 0) + 1;
    await writeSettings(home, { ...settings, generation, lock: derived?.lock, keys, reencrypting: true });
  });
}
