// Finds Ludusavi's settings and backups.
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { assertDirectory } from '../../games/catalog/directories.ts';
import { listConfigDirectories, getLocalAppData, type Computer } from '../computer.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { readConfig, renderPath, type LudusaviConfig } from './config.ts';

export const MAPPING_NAME = 'mapping.yaml';
const CONFIG_NAME = 'config.yaml';
const DEFAULT_BACKUP_NAME = 'ludusavi-backup';
const FLATPAK_ID = 'com.github.mtkennerly.ludusavi';
/** Within the user's directory: where a portable copy is usually unpacked. */
const PORTABLE_PARENTS = ['', 'Desktop', 'Downloads', 'Documents', 'Applications', 'Games', 'scoop/persist'];

export interface Installation {
  /** Contains `config.yaml` and `manifest.yaml`. Undefined for backups without their Ludusavi. */
  configDirectory?: string;
  config: LudusaviConfig;
  backupDirectories: string[];
  /** Each contains a `mapping.yaml`. */
  gameDirectories: string[];
  /** Named by the config, but not there. */
  missingDirectories: string[];
  /** They contain backed-up files, but no `mapping.yaml`. */
  unmappedDirectories: string[];
}

function listLudusaviDirectories(computer: Computer, directories: DirectoryCache): string[] {
  const parents = PORTABLE_PARENTS.map((name) => join(computer.home, name));
  if (computer.platform === 'win32') parents.push(join(getLocalAppData(computer), 'Programs'));
  const named = parents.flatMap((parent) =>
    directories.names(parent).flatMap((name) => (/ludusavi/i.test(name) ? join(parent, name) : [])),
  );
  const onPath = computer.env.PATH?.split(computer.platform === 'win32' ? ';' : ':').filter(isAbsolute) ?? [];
  const portable = [...named, ...parents, ...onPath].filter((path) =>
    directories.stat(join(path, 'ludusavi.portable')),
  );
  const installed = listConfigDirectories(computer, FLATPAK_ID).map((parent) => join(parent, 'ludusavi'));
  const getModifiedTime = (path: string) => directories.stat(join(path, CONFIG_NAME))?.mtimeMs;
  return [...new Set([...portable, ...installed].map((path) => directories.real(path)))]
    .filter((path) => getModifiedTime(path) !== undefined)
    .sort((a, b) => (getModifiedTime(b) as number) - (getModifiedTime(a) as number));
}

function listGames(backupDirectories: string[], directories: DirectoryCache) {
  const children = backupDirectories.flatMap((directory) => directories.children(directory));
  const hasMapping = (path: string) => directories.stat(join(path, MAPPING_NAME)) !== undefined;
  const hasBackup = (path: string) => directories.names(path).some((name) => /^(drive|backup)-/.test(name));
  return {
    backupDirectories,
    gameDirectories: children.filter(hasMapping),
    unmappedDirectories: children.filter((path) => !hasMapping(path) && hasBackup(path)),
  };
}

function readInstallation(
  configDirectory: string | undefined,
  { home }: Computer,
  directories: DirectoryCache,
): Installation {
  const config = readConfig(configDirectory && join(configDirectory, CONFIG_NAME));
  const paths = [config.backup?.path, config.restore?.path].filter((path) => path !== undefined);
  const named = (paths.length > 0 ? paths : [`~/${DEFAULT_BACKUP_NAME}`]).map((path) =>
    resolve(configDirectory ?? home, renderPath(path, home)),
  );
  const existing = named.filter((path) => directories.stat(path)).map((path) => directories.real(path));
  const missingDirectories = [...new Set(named.filter((path) => !directories.stat(path)))];
  return { configDirectory, config, missingDirectories, ...listGames([...new Set(existing)], directories) };
}

/** Every Ludusavi of this user, the one that was used last first. Throws if a config is invalid. */
export function findInstallations(computer: Computer): Installation[] {
  const directories = new DirectoryCache();
  const configDirectories = listLudusaviDirectories(computer, directories);
  if (configDirectories.length > 0)
    return configDirectories.map((path) => readInstallation(path, computer, directories));
  // The backups outlast an uninstalled Ludusavi.
  return [readInstallation(undefined, computer, directories)].filter(({ gameDirectories }) => gameDirectories.length);
}

/** `directory` is Ludusavi's own, a directory of backups, or one game's within that. */
export function openInstallation(directory: string, computer: Computer): Installation {
  assertDirectory(directory);
  const directories = new DirectoryCache();
  const path = directories.real(resolve(directory));
  const isOneGame = directories.stat(join(path, MAPPING_NAME)) !== undefined;
  const games = isOneGame
    ? { backupDirectories: [dirname(path)], gameDirectories: [path], unmappedDirectories: [] }
    : listGames([path], directories);
  const hasConfig = directories.stat(join(path, CONFIG_NAME)) !== undefined;
  if (games.gameDirectories.length > 0) {
    const configDirectory = hasConfig ? path : listLudusaviDirectories(computer, directories)[0];
    return { ...readInstallation(configDirectory, computer, directories), ...games, missingDirectories: [] };
  }
  const installation = hasConfig ? readInstallation(path, computer, directories) : undefined;
  if (installation?.config.backup?.path ?? installation?.config.restore?.path) return installation;
  throw new SlotkeeperError(
    'no-ludusavi',
    msg(
      "{directory} has neither Ludusavi's config.yaml nor games with a mapping.yaml. Choose Ludusavi's folder, or the one that it backs up to.",
      { directory },
    ),
  );
}
