// From the places that an engine declares to the folders on this computer.
import { readdirSync, statSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

export interface Computer {
  platform: NodeJS.Platform;
  home: string;
  env: Record<string, string | undefined>;
  /** The user's folder in each Wine or Proton prefix. By default, those of Steam's libraries. */
  prefixes?: string[];
  /** Called for a directory among the engines' places that exists and cannot be listed. */
  onReadError?(directory: string, error: unknown): void;
}

export interface SaveLocation {
  os: 'windows' | 'mac' | 'linux';
  /** Starts with one of Ludusavi's placeholders. `<company>`, `<game>` and `*` each match within one name. */
  path: string;
  /** Where the path holds no `<game>`. */
  name?: string;
  /** For a place that other programs use too. */
  confirm?(found: LocatedDirectory): boolean;
}

export interface LocatedDirectory {
  folder: string;
  name: string;
  company?: string;
  /** In a Wine or Proton prefix. */
  proton: boolean;
}

export function thisComputer(): Computer {
  return { platform: process.platform, home: homedir(), env: process.env };
}

/** None where the folder is missing or closed to us: looking around must not fail on another program's data. */
export function listNames(folder: string, onReadError?: Computer['onReadError']): string[] {
  try {
    return isDirectory(folder) ? readdirSync(folder).sort() : [];
  } catch (error) {
    onReadError?.(folder, error);
    return [];
  }
}

/** Synchronous and without an exception, since hundreds of prefixes are asked for places that most of them lack. */
export function isDirectory(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

/** Empty where the file cannot be read. */
export const readTextOrEmpty = (path: string) => readFile(path, 'utf8').catch(() => '');

/** Where Steam may be installed: by itself, as a Flatpak or as a Snap. */
export function linuxSteams(home: string, data: string): string[] {
  return [
    join(data, 'Steam'),
    join(home, '.local/share/Steam'),
    join(home, '.steam/steam'),
    join(home, '.var/app/com.valvesoftware.Steam/.local/share/Steam'),
    join(home, '.var/app/com.valvesoftware.Steam/data/Steam'),
    join(home, 'snap/steam/common/.local/share/Steam'),
  ];
}

/** The user's folder in each game's Proton prefix, in every Steam library. */
async function steamPrefixes(home: string, data: string): Promise<string[]> {
  const libraries = new Set<string>();
  for (const steam of linuxSteams(home, data)) {
    const list = await readTextOrEmpty(join(steam, 'steamapps/libraryfolders.vdf'));
    const others = [...list.matchAll(/"path"\s+"([^"]+)"/g)].map((match) => match[1] as string);
    for (const library of [steam, ...others]) libraries.add(await realpath(library).catch(() => library));
  }
  const users: string[] = [];
  for (const library of libraries) {
    const prefixes = join(library, 'steamapps/compatdata');
    for (const app of listNames(prefixes)) users.push(join(prefixes, app, 'pfx/drive_c/users/steamuser'));
  }
  return users;
}

interface System {
  os: SaveLocation['os'];
  proton: boolean;
  bases: Record<string, string>;
}

function windows(home: string, env: Computer['env'], proton: boolean): System {
  const roaming = env.APPDATA || join(home, 'AppData', 'Roaming');
  const local = env.LOCALAPPDATA || join(home, 'AppData', 'Local');
  return { os: 'windows', proton, bases: { '<home>': home, '<winAppData>': roaming, '<winLocalAppData>': local } };
}

async function findSystems({ platform, home, env, prefixes }: Computer): Promise<System[]> {
  if (platform === 'win32') return [windows(home, env, false)];
  const data = env.XDG_DATA_HOME || join(home, '.local/share');
  const bases = { '<home>': home, '<xdgData>': data, '<xdgConfig>': env.XDG_CONFIG_HOME || join(home, '.config') };
  const users = prefixes ?? (platform === 'darwin' ? [] : await steamPrefixes(home, data));
  const own: System = { os: platform === 'darwin' ? 'mac' : 'linux', proton: false, bases };
  return [own, ...users.map((user) => windows(user, {}, true))];
}

/** A place's path, or a part of it, as a regular expression with the groups `company` and `name`. */
export function toPattern(path: string): string {
  return path
    .replaceAll(/[.+?^${}()|[\]\\]/g, '\\$&')
    .replaceAll('*', '[^/]*')
    .replace('<company>', '(?<company>[^/]+?)')
    .replace('<game>', '(?<name>[^/]+)');
}

function descend(found: LocatedDirectory, segment: string, onReadError: Computer['onReadError']): LocatedDirectory[] {
  if (!/[<*]/.test(segment)) return [{ ...found, folder: join(found.folder, segment) }];
  const names = listNames(found.folder, onReadError);
  if (names.length === 0) return [];
  const pattern = new RegExp(`^${toPattern(segment)}$`, 'i');
  return names.flatMap((name) => {
    const match = pattern.exec(name);
    return match ? [{ ...found, ...match.groups, folder: join(found.folder, name) }] : [];
  });
}

/** The folders that exist at these places, on the computer itself and in its prefixes. */
export async function findDirectories(
  places: readonly SaveLocation[],
  computer: Computer,
): Promise<LocatedDirectory[]> {
  const folders: LocatedDirectory[] = [];
  for (const { os, proton, bases } of await findSystems(computer)) {
    // macOS closes a dozen of its own directories in Application Support to every program.
    const onReadError = os === 'mac' ? undefined : computer.onReadError;
    for (const place of places.filter((one) => one.os === os)) {
      const [base = '', ...segments] = place.path.split('/');
      let level: LocatedDirectory[] = [{ folder: bases[base] as string, name: place.name ?? '', proton }];
      for (const segment of segments) level = level.flatMap((one) => descend(one, segment, onReadError));
      for (const found of level) {
        if (isDirectory(found.folder) && place.confirm?.(found) !== false) folders.push(found);
      }
    }
  }
  return folders;
}

export const letters = (text = '') => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

/**
 * One game's folder at these places. Names are compared by their letters, since engines replace what a path cannot
 * hold. Of a native and a Proton one, it is the one that changed last.
 */
export async function findGameDirectory(
  places: readonly SaveLocation[],
  computer: Computer,
  game?: { name: string; company?: string },
): Promise<{ folder: string } | undefined> {
  const isGame = ({ name, company }: LocatedDirectory) =>
    !game || (letters(name) === letters(game.name) && letters(company) === letters(game.company));
  const found = (await findDirectories(places, computer)).filter(isGame);
  const times = await Promise.all(found.map(async ({ folder }) => (await stat(folder)).mtimeMs));
  const newest = found[times.indexOf(Math.max(...times))];
  return newest && { folder: newest.folder };
}
