import { isAbsolute, join, parse } from 'node:path';
import { listApplicationDirectories, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { keyOfName } from '../manifest-path.ts';
import type { Site } from '../site.ts';
import {
  expandHome,
  listGameSites,
  toObject,
  toOptionalString,
  type JsonObject,
  type LauncherGame,
} from './launcher-game.ts';
import { readSqliteRows, type Row } from './sqlite-rows.ts';

const FLATPAK_ID = 'net.lutris.Lutris';

/** The rows of `pga.db`, by the name of each game's config file. `pga_path` in `lutris.conf` moves the database. */
function readDatabaseRows(directories: string[], folders: DirectoryCache): Map<string, Row> {
  const parseDatabasePath = (text: string) => /^pga_path\s*=\s*(\S.*?)\s*$/m.exec(text)?.[1];
  const files = directories.flatMap((directory) => [
    join(directory, 'pga.db'),
    folders.read(join(directory, 'lutris.conf'), parseDatabasePath) ?? [],
  ]);
  const rows = files.flat().flatMap((file) => readSqliteRows(file, 'games', folders));
  return new Map(rows.map((row) => [row.configpath ?? row.slug ?? '', row]));
}

/** The config file overrules the database, which Lutris does not update when the user changes a path. */
function toGame(configName: string, config: JsonObject, row: Row, home: string, folders: DirectoryCache): LauncherGame {
  const settings = toObject(config.game);
  const slug = row.slug ?? toOptionalString(config.game_slug) ?? configName.replace(/-\d+$/, '');
  // An installer script makes a Wine game's `directory` its prefix.
  const isPrefix = row.directory !== undefined && folders.stat(join(row.directory, 'drive_c')) !== undefined;
  const prefix = toOptionalString(settings.prefix) ?? (isPrefix ? row.directory : undefined);
  const storedExecutable = expandHome(toOptionalString(settings.exe) ?? '', home);
  const isRelative = storedExecutable !== '' && !isAbsolute(storedExecutable);
  const executable = isRelative ? join(row.directory ?? prefix ?? home, storedExecutable) : storedExecutable;
  return {
    title: row.name ?? toOptionalString(config.name),
    keys: [`lutris:${slug}`, keyOfName(slug)],
    installDirectory: toOptionalString(settings.working_dir) ?? (executable || isPrefix ? undefined : row.directory),
    executable,
    prefix,
  };
}

export async function listLutrisSites(computer: Computer, folders: DirectoryCache): Promise<Site[]> {
  const { home } = computer;
  const directories = listApplicationDirectories(computer, FLATPAK_ID).map((directory) => join(directory, 'lutris'));
  const rows = readDatabaseRows(directories, folders);
  const configs = new Map<string, JsonObject>();
  for (const file of directories.flatMap((directory) => folders.children(join(directory, 'games')))) {
    if (!/\.ya?ml$/.test(file)) continue;
    const { load } = await import('js-yaml');
    configs.set(parse(file).name, toObject(folders.read(file, load)));
  }
  return [...new Set([...rows.keys(), ...configs.keys()])].flatMap((configName) => {
    const game = toGame(configName, configs.get(configName) ?? {}, rows.get(configName) ?? {}, home, folders);
    return listGameSites(game, { name: 'Lutris', home, flatpakId: FLATPAK_ID }, folders);
  });
}
