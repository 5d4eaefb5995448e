// A site is somewhere that a manifest's places have a meaning: a user's folder, a Wine prefix, an installed game.
import { basename, join } from 'node:path';
import type { Computer } from './computer.ts';
import type { DirectoryCache } from './directory-cache.ts';
import { IN_HOME, keyOfName, ON_DRIVE, type Placeholder } from './manifest-path.ts';

/** A folder, and a path below it whose letter case may be any. */
export type SearchRoot = readonly [folder: string, path: string];

export interface Site {
  /** The launcher or layer that it belongs to, as the user knows it. */
  via?: string;
  /** The spots of a place, the usual one first. */
  spots(place: Placeholder): SearchRoot[];
  /** Keys that name the site's one game, the surest first. */
  owner?: string[];
  /** What the launcher calls the owner. */
  title?: string;
  /** The installed game's folder. */
  install?: string;
  /** Steam Cloud keeps the owner's files here, under this id. A game may have several. */
  cloudAppId?: string;
  /** The user's folder in a prefix. */
  user?: string;
  /** The owner runs in a launcher's default prefix, as any other game may. */
  isSharedPrefix?: boolean;
  /** Windows' programs run here, so there is a registry. */
  windows?: boolean;
  /** What else to look at if no manifest knows the owner. */
  more?: () => Site[];
}

const UBISOFT = 'Program Files (x86)/Ubisoft/Ubisoft Game Launcher';
/** As Windows XP named them, and older prefixes still do. */
const FORMER: Partial<Record<Placeholder, string>> = {
  '<winAppData>': 'Application Data',
  '<winLocalAppData>': 'Local Settings/Application Data',
  '<winDocuments>': 'My Documents',
};

function inHome(home: string, place: Placeholder): SearchRoot[] {
  if (place === '<home>') return [[home, '']];
  return place in IN_HOME ? [[home, IN_HOME[place as keyof typeof IN_HOME]]] : [];
}

function onDrive(drive: string, place: Placeholder): SearchRoot[] {
  if (place === '<winDrive>' || place === '<root>') return [[drive, place === '<root>' ? UBISOFT : '']];
  return place in ON_DRIVE ? [[drive, ON_DRIVE[place as keyof typeof ON_DRIVE]]] : [];
}

/** `moved` has the places that the system keeps elsewhere. Some games ask it, and others use the usual path. */
export function homeSite(
  home: string,
  moved: Partial<Record<Placeholder, string | undefined>> = {},
  drive?: string,
): Site {
  return {
    windows: drive !== undefined,
    spots: (place) => [
      ...(moved[place] ? [[moved[place], ''] as const] : []),
      ...inHome(home, place),
      ...(drive ? onDrive(drive, place) : []),
    ],
  };
}

export function userSite(drive: string, user: string, via?: string): Site {
  function spots(place: Placeholder): SearchRoot[] {
    const former = FORMER[place];
    return [...inHome(user, place), ...(former ? [[user, former] as const] : []), ...onDrive(drive, place)];
  }
  return { via, user, windows: true, spots };
}

/** `keys` are surer than the folder's name. */
export function installSite(folder: string, via?: string, keys: string[] = []): Site {
  const spots = (place: Placeholder): SearchRoot[] => (place === '<base>' ? [[folder, '']] : []);
  return { via, install: folder, owner: [...keys, keyOfName(basename(folder))], spots };
}

/** For an install whose manifest paths may start in any of `directories`, the likeliest first. */
export function withBaseDirectories(site: Site, directories: string[]): Site {
  const spots = Array.from(new Set(directories), (directory): SearchRoot => [directory, '']);
  return { ...site, spots: (place) => (place === '<base>' ? spots : []) };
}

export function rootSite(root: string, via?: string): Site {
  return { via, spots: (place) => (place === '<root>' ? [[root, '']] : []) };
}

const INSTALL_FOLDERS = [
  ['GOG Games', 'GOG'],
  ['Program Files (x86)/GOG Galaxy/Games', 'GOG'],
  ['Program Files/Epic Games', 'Epic'],
  ['Program Files (x86)/Epic Games', 'Epic'],
  ['Program Files/EA Games', 'EA'],
  ['Program Files (x86)/EA Games', 'EA'],
  ['Program Files (x86)/Origin Games', 'EA'],
  ['Amazon Games/Library', 'Amazon'],
  [`${UBISOFT}/games`, 'Ubisoft'],
  ['Games', undefined],
] as const;

export function installsOnDrive(drive: string, folders: DirectoryCache, via?: string): Site[] {
  return INSTALL_FOLDERS.flatMap(([path, store]) =>
    folders.children(folders.find(drive, path)).map((folder) => installSite(folder, via ?? store)),
  );
}

/** The users and installed games of a Wine prefix, or of another Windows' disk. None for any other folder. */
export function prefixSites(prefix: string, folders: DirectoryCache, via?: string): Site[] {
  const drive = folders.find(prefix, 'pfx/drive_c') ?? folders.child(prefix, 'drive_c') ?? prefix;
  const users = folders.children(folders.child(drive, 'users')).filter((user) => !/^public$/i.test(basename(user)));
  if (users.length === 0) return [];
  return [...users.map((user) => userSite(drive, user, via)), ...installsOnDrive(drive, folders, via)];
}

const SHELL_FOLDERS = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Explorer\\User Shell Folders';
const SAVED_GAMES = '{4c5c32ff-bb9d-43b0-b5b4-2d72e54eaaa4}';

export function systemDrive({ env }: Computer): string {
  return join(env.SystemDrive ?? 'C:', '/');
}

/** The user's own folder, with its places where the system says they are. */
export async function systemSite(computer: Computer): Promise<Site> {
  const { platform, home, env } = computer;
  if (platform === 'darwin') {
    const support = join(home, 'Library/Application Support');
    return homeSite(home, { '<xdgConfig>': support, '<xdgData>': support });
  }
  if (platform !== 'win32')
    return homeSite(home, { '<xdgConfig>': env.XDG_CONFIG_HOME, '<xdgData>': env.XDG_DATA_HOME });
  const [shell] = (await computer.registry?.(SHELL_FOLDERS)) ?? [];
  const moved = {
    '<winDocuments>': shell?.get('personal'),
    '<winSavedGames>': shell?.get(SAVED_GAMES),
    '<winAppData>': env.APPDATA,
    '<winLocalAppData>': env.LOCALAPPDATA,
    '<winPublic>': env.PUBLIC,
    '<winProgramData>': env.ProgramData,
  };
  return homeSite(home, moved, systemDrive(computer));
}
