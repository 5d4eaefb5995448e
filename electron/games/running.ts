// Whether a game's program is running.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { listEmulatorIds } from '../../shared/emulators.ts';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Source } from '../../shared/sources.ts';
import { isLockHeld, withLock } from '../filesystem/lock.ts';
import { listProcesses, type RunningProcess } from '../filesystem/processes.ts';
import type { CatalogEntry } from './catalog/entry.ts';

/** In a game's directory. `slotkeeper run` holds its lock, which the system frees if that is killed. */
const RUN_LOCK_NAME = 'running';
const RUN_LOCK_TIMEOUT_MS = 60;
const MIN_NAME_LENGTH = 3;
/** Directories that contain programs of any kind. */
const GENERIC_NAMES = new Set(
  `app applications appdata bin binaries common contents data game games lib libexec local macos opt programfiles
  programfilesx86 programs save saves sbin share snap steam steamapps system32 usr win64 windows`.split(/\s+/),
);
/** The name keys of launchers and their services, which lie beside a game or its saves and outlive it. */
const LAUNCHER_NAME =
  /launcher|updater|crash(?:handler|report|pad)|^(?:steam(?:webhelper|service)?|upc|uplay\w*|ubisoftconnect)(?:exe)?$/;

/** The name keys of the programs through which Steam starts a game or its launcher. Proton is a Python script. */
const STEAM_WRAPPER_NAME =
  /^(?:reaper|steam(?:launchwrapper|runtime\w+)|(?:srt|pv)(?:bwrap|adverb|logger)|bwrap|pressurevessel\w+|gameoverlayui|gamescope\w*|xwayland|xaliaexe|wineserver|python3\d*|(?:ba|da)?sh)$/;

export type GameIdentity = Partial<Pick<CatalogEntry, 'name' | 'key' | 'steam'>>;

/** Never delays or fails `playing`. Of two runs of one game, the second takes the lock over. */
export async function markAsRunning(gameDirectory: string, playing: Promise<void>): Promise<void> {
  const controller = new AbortController();
  const locking = withLock(join(gameDirectory, RUN_LOCK_NAME), () => playing, controller.signal).catch(() => {});
  await playing.finally(() => controller.abort());
  await locking;
}

const toNameKey = (name: string) => name.toLowerCase().replaceAll(/\.app$|[^\p{L}\p{N}]/gu, '');
/** Wine's drive Z: is the root directory. */
const splitPath = (path: string) => path.toLowerCase().replace(/^z:/, '').split(/[\\/]/).filter(Boolean);
const startsWith = (names: readonly string[], prefix: readonly string[]) =>
  prefix.every((name, index) => names[index] === name);

/**
 * Every process that Steam starts for a game inherits its id: also its launcher, and the container, shells and Wine services
 * that last as long as that launcher. Under Wine, the last of `programPaths` is the Windows program.
 */
function isGameProgram(programPaths: readonly string[]): boolean {
  const names = splitPath(programPaths.at(-1) ?? '');
  const nameKey = toNameKey(names.at(-1) ?? '');
  const isWineService = names[0] === 'c:' && names[1] === 'windows';
  return !isWineService && !LAUNCHER_NAME.test(nameKey) && !STEAM_WRAPPER_NAME.test(nameKey);
}

/**
 * An install directory has the game's name, as launchers give it, or contains the program and the saves. `saveRoots` also
 * tell the Steam id of a game under Proton.
 */
export function isGameProcess(
  { programPaths, steamAppId }: RunningProcess,
  { name = '', key = '', steam }: GameIdentity,
  saveRoots: readonly string[],
): boolean {
  const roots = saveRoots.map(splitPath);
  const prefixIds = roots.map(
    (names) => names.includes('compatdata') && Number(names[names.indexOf('compatdata') + 1]),
  );
  if (steamAppId !== undefined && [steam, ...prefixIds].includes(steamAppId) && isGameProgram(programPaths))
    return true;
  const nameKeys = [name, key].map(toNameKey).filter((one) => one.length >= MIN_NAME_LENGTH && !GENERIC_NAMES.has(one));
  const home = splitPath(homedir());
  return programPaths.some((path) => {
    const directory = splitPath(path);
    if (LAUNCHER_NAME.test(toNameKey(directory.pop() ?? ''))) return false;
    const ownNames = directory
      .slice(startsWith(directory, home) ? home.length : 0)
      .filter((one) => !one.endsWith(':'))
      .map(toNameKey);
    const isShared = startsWith(home, directory) || ownNames.every((one) => GENERIC_NAMES.has(one));
    return (
      ownNames.some((one) => nameKeys.includes(one)) || (!isShared && roots.some((root) => startsWith(root, directory)))
    );
  });
}

/** The name of the process's program, if it starts with one of `emulatorIds`, as `duckstation-qt` does. */
export function findEmulatorProgram({ programPaths }: RunningProcess, emulatorIds: readonly string[]) {
  // That is KDE's file manager. The emulator is `dolphin-emu` there.
  const names = programPaths.filter((path) => !path.endsWith('/bin/dolphin')).map((path) => splitPath(path).at(-1));
  return names.find((name) => emulatorIds.some((id) => name?.startsWith(id)));
}

/** A system that refuses the list leaves the other signs. */
const listVisibleProcesses = () => listProcesses().catch(() => []);

/** An emulator reads a memory card once and writes all of it at each save, which would undo any change made since. */
export async function assertEmulatorStopped(cardSources: readonly Source[]): Promise<void> {
  const emulatorIds = listEmulatorIds(cardSources);
  if (emulatorIds.length === 0) return;
  const processes = await listVisibleProcesses();
  const program = processes.map((running) => findEmulatorProgram(running, emulatorIds)).find(Boolean);
  if (!program) return;
  throw new SlotkeeperError(
    'in-use',
    msg('{program} is running and would overwrite the memory card, so nothing was changed. Close it, then try again.', {
      program,
    }),
  );
}

export async function isGameRunning(gameDirectory: string, identity: GameIdentity, sources: readonly Source[]) {
  const lockDirectory = join(gameDirectory, RUN_LOCK_NAME);
  if (existsSync(lockDirectory) && (await isLockHeld(lockDirectory, RUN_LOCK_TIMEOUT_MS))) return true;
  const saveRoots = sources.flatMap(({ root }) => root || []);
  const emulatorIds = listEmulatorIds(sources);
  return (await listVisibleProcesses()).some(
    (running) => isGameProcess(running, identity, saveRoots) || findEmulatorProgram(running, emulatorIds),
  );
}
