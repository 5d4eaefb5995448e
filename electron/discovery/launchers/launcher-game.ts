// What launchers record about a game, and the sites that follow from it.
import { basename, dirname, isAbsolute, join, normalize, relative } from 'node:path';
import { isWithin, type DirectoryCache } from '../directory-cache.ts';
import { keyOfName } from '../manifest-path.ts';
import { installSite, prefixSites, withBaseDirectories, type Site } from '../site.ts';

/** Paths are as the launcher stores them. */
export interface LauncherGame {
  title?: string;
  /** Manifest keys that are more reliable than the title, such as `gog:12`. */
  keys?: string[];
  installDirectory?: string;
  executable?: string;
  prefix?: string;
}

export interface Launcher {
  name: string;
  home: string;
  flatpakId?: string;
}

export type JsonObject = Record<string, unknown>;

const WINDOWS_EXECUTABLE = /\.(exe|bat|lnk)$/i;
/** Where executables lie below an install directory. Unreal's are in `<project>/Binaries/Win64`. */
const BINARY_DIRECTORIES = /([\\/][^\\/]+[\\/]Binaries[\\/]Win(32|64)|([\\/](bin\d*|binaries|x64|x86|win(32|64)))+)$/i;
const SYSTEM_PREFIX = /^\/usr(\/local)?$/;
/** The default prefixes of Wine, Heroic and Faugus, in which any game may run. */
const SHARED_PREFIX = /^(\.wine|default|shared)$/;

export function toObject(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null ? (value as JsonObject) : {};
}

/** The items of an array, or the values of an object. */
export function listObjects(value: unknown): JsonObject[] {
  return Object.values(toObject(value)).map(toObject);
}

/** Launchers store an unset field as an empty string or as null. */
export function toOptionalString(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() ? value : undefined;
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^(~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, () => home);
}

/** Undefined for a relative path. A Flatpak without access to the home directory has its own mounted in its place. */
function resolveStoredPath(stored: string | undefined, { home, flatpakId }: Launcher, folders: DirectoryCache) {
  const path = normalize(expandHome(stored ?? '', home));
  if (!isAbsolute(path)) return undefined;
  if (!flatpakId || !isWithin(path, home) || folders.stat(path)) return join(path, '.');
  const sandboxed = join(home, '.var/app', flatpakId, relative(home, path));
  return folders.stat(sandboxed) ? sandboxed : path;
}

/** As Lutris does: the nearest ancestor that is a prefix, or that has one named `prefix` or `pfx`. */
function findPrefixAbove(executable: string, folders: DirectoryCache): string | undefined {
  for (let directory = dirname(executable); directory !== dirname(directory); directory = dirname(directory)) {
    const candidates = ['', 'prefix', 'pfx'].map((name) => join(directory, name));
    const prefix = candidates.find((candidate) => folders.stat(join(candidate, 'drive_c')));
    if (prefix) return prefix;
  }
  return undefined;
}

/** Other games may run in the same prefix, so it is also searched without an owner. */
export function listGameSites(game: LauncherGame, launcher: Launcher, folders: DirectoryCache): Site[] {
  const { title } = game;
  const keys = [...(game.keys ?? []), ...(title ? [keyOfName(title)] : [])];
  const executable = resolveStoredPath(game.executable, launcher, folders);
  const directory = resolveStoredPath(game.installDirectory, launcher, folders) ?? (executable && dirname(executable));
  const isWindowsGame = executable !== undefined && WINDOWS_EXECUTABLE.test(executable);
  const prefix =
    resolveStoredPath(game.prefix, launcher, folders) ??
    (isWindowsGame ? findPrefixAbove(executable, folders) : undefined);

  const sites: Site[] = [];
  const installDirectory = directory?.replace(BINARY_DIRECTORIES, '');
  // A shortcut to a script or to another launcher starts in the home directory, or in /usr/bin.
  if (
    directory &&
    installDirectory &&
    !isWithin(launcher.home, installDirectory) &&
    !SYSTEM_PREFIX.test(installDirectory)
  ) {
    const site = withBaseDirectories(installSite(installDirectory, launcher.name, keys), [installDirectory, directory]);
    sites.push({ ...site, title });
  }
  const owner = sites[0]?.owner ?? keys;
  for (const site of prefix ? prefixSites(prefix, folders, launcher.name) : []) {
    sites.push(site);
    if (!site.user || owner.length === 0) continue;
    sites.push({ ...site, owner, title, isSharedPrefix: SHARED_PREFIX.test(basename(prefix ?? '')) });
  }
  return sites;
}
