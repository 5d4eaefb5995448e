import { basename, join } from 'node:path';
import { parse } from 'vdf-parser';
import { linuxSteams } from '../../engines/save-locations.ts';
import { getDataDirectory, type Computer } from '../computer.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { keyOfName } from '../manifest-path.ts';
import { installSite, prefixSites, rootSite, systemDrive, userSite, type Site } from '../site.ts';
import { listGameSites, toOptionalString } from './launcher-game.ts';
import { parseShortcuts, type Shortcut } from './steam-shortcuts.ts';

type KeyValues = { [key: string]: string | KeyValues };

/** Steam's own data in `userdata`: client settings, screenshots, the cloud service, controller layouts, chat and notes. */
const CLIENT_APP_IDS = new Set(['0', '7', '760', '764', '241100', '744350', '2371090']);
const LINUX_BINARY = /\.(x86(_64)?|amd64|sh|so(\.\d+)*|AppImage)$/;
const ELF_MAGIC = '\x7fELF';
/** A bit of a manifest's `StateFlags`. */
const FULLY_INSTALLED = 4;

interface InstalledApp {
  id: string;
  title?: string;
  directory: string;
  library: string;
}

/** The value of the file's one top-level key, whose spelling varies. */
function parseKeyValues(text: string): KeyValues {
  return Object.values(parse<Record<string, KeyValues>>(text, { types: false, arrayify: false }))[0] ?? {};
}

/** Where Steam itself is installed. */
export async function findSteamDirectories(computer: Computer, folders: DirectoryCache): Promise<string[]> {
  const { platform, home } = computer;
  const [key] = (await computer.registry?.('HKCU\\Software\\Valve\\Steam')) ?? [];
  const candidates =
    platform === 'win32'
      ? [key?.get('steampath') ?? join(systemDrive(computer), 'Program Files (x86)/Steam')]
      : platform === 'darwin'
        ? [join(home, 'Library/Application Support/Steam')]
        : linuxSteams(home, getDataDirectory(computer));
  return [...new Set(candidates.filter((path) => folders.stat(path)).map((path) => folders.real(path)))];
}

export function listLibraries(steam: string, folders: DirectoryCache): string[] {
  const entries = ['steamapps', 'config'].flatMap((directory) =>
    Object.entries(folders.read(join(steam, directory, 'libraryfolders.vdf'), parseKeyValues) ?? {}),
  );
  // Before 2021, a library's number mapped directly to its path.
  const paths = entries.map(([key, value]) => /^\d+$/.test(key) && (typeof value === 'string' ? value : value.path));
  return [steam, ...paths.flatMap((path) => (typeof path === 'string' ? path.replaceAll('\\\\', '\\') : []))];
}

function listEntries(library: string, path: string, folders: DirectoryCache): string[] {
  return folders.children(folders.find(library, path));
}

export function listInstalledApps(library: string, folders: DirectoryCache): InstalledApp[] {
  const common = folders.find(library, 'steamapps/common');
  return listEntries(library, 'steamapps', folders).flatMap((file) => {
    const id = /^appmanifest_(\d+)\.acf$/.exec(basename(file))?.[1];
    const { installdir, name } = (id && folders.read(file, parseKeyValues)) || {};
    const directory = common && typeof installdir === 'string' && folders.child(common, installdir);
    return id && directory ? { id, title: toOptionalString(name), directory, library } : [];
  });
}

/** Steam writes the manifest when the download starts. */
export function isFullyInstalled(library: string, appId: number): boolean {
  const manifest = new DirectoryCache().read(join(library, 'steamapps', `appmanifest_${appId}.acf`), parseKeyValues);
  return (Number(manifest?.StateFlags) & FULLY_INSTALLED) !== 0;
}

function describeOwner(id: string, title: string | undefined): Pick<Site, 'title'> & { owner: string[] } {
  return { title, owner: [`steam:${id}`, ...(title ? [keyOfName(title)] : [])] };
}

function createProtonSite(prefix: string, folders: DirectoryCache): Site {
  const drive = join(prefix, 'pfx/drive_c');
  return userSite(drive, folders.find(drive, 'users/steamuser') ?? join(drive, 'users/steamuser'), 'Proton');
}

/** A native build may ship an `.exe` too, which Mono runs. */
function hasLinuxBinary(directory: string, folders: DirectoryCache): boolean {
  return folders
    .children(directory)
    .some(
      (path) => LINUX_BINARY.test(path) || (!basename(path).includes('.') && folders.readHead(path, 4) === ELF_MAGIC),
    );
}

function getPrefixPath(library: string, appId: string): string {
  return join(library, 'steamapps/compatdata', appId);
}

/** A Steam Deck keeps the prefixes of the games on its card in Steam's own library, as the existing ones show. */
function findPrefixLibrary(
  library: string,
  steam: string,
  apps: InstalledApp[],
  prefixes: ReadonlySet<string>,
): string {
  const ownApps = apps.filter((app) => app.library === library);
  const countPrefixes = (parent: string) => ownApps.filter(({ id }) => prefixes.has(getPrefixPath(parent, id))).length;
  return countPrefixes(steam) > countPrefixes(library) ? steam : library;
}

/** Proton creates the prefix at the game's first start, and keeps the files that it finds there, as Steam Cloud requires. */
function createFutureProtonSite(prefix: string, folders: DirectoryCache): Site {
  const site = createProtonSite(prefix, folders);
  return { ...site, spots: (place) => (place.startsWith('<win') ? site.spots(place) : []) };
}

function listShortcuts(steam: string, folders: DirectoryCache): Shortcut[] {
  return listEntries(steam, 'userdata', folders).flatMap(
    (account) => folders.readBytes(join(account, 'config/shortcuts.vdf'), parseShortcuts) ?? [],
  );
}

/** The installed games, shortcuts, Proton prefixes and Steam Cloud directories of these Steams or libraries. */
export function listSteamSites(steams: string[], computer: Computer, folders: DirectoryCache): Site[] {
  const steamByLibrary = new Map<string, string>();
  for (const steam of steams) {
    for (const library of listLibraries(steam, folders).map((path) => folders.real(path))) {
      if (!steamByLibrary.has(library)) steamByLibrary.set(library, folders.real(steam));
    }
  }
  const libraries = [...steamByLibrary.keys()];
  const apps = libraries.flatMap((library) => listInstalledApps(library, folders));
  const shortcuts = libraries.flatMap((library) => listShortcuts(library, folders));
  const titles = new Map([
    ...apps.map(({ id, title }) => [id, title] as const),
    ...shortcuts.map(({ appId, title }) => [String(appId), title] as const),
  ]);
  const installDirectories = new Set(apps.map(({ directory }) => directory));
  const prefixes = libraries.flatMap((library) => listEntries(library, 'steamapps/compatdata', folders));

  const sites: Site[] = [];
  for (const library of libraries) {
    const root = rootSite(library, 'Steam');
    const accounts = listEntries(library, 'userdata', folders);
    const cloudIds = accounts.flatMap((account) => folders.names(account)).filter((name) => /^\d+$/.test(name));
    // An installed game has a site here before it has saved.
    const ids = new Set(accounts.length > 0 ? [...cloudIds, ...apps.map(({ id }) => id)] : []);
    sites.push(root);
    for (const id of ids) {
      if (!CLIENT_APP_IDS.has(id)) sites.push({ ...root, ...describeOwner(id, titles.get(id)), cloudAppId: id });
    }
    // Uninstalling leaves the saves in the game's directory.
    for (const directory of listEntries(library, 'steamapps/common', folders)) {
      if (!installDirectories.has(directory)) sites.push(installSite(directory, 'Steam'));
    }
  }
  const prefixIds = new Set(prefixes.map((prefix) => basename(prefix)));
  const prefixLibraries = new Map(
    Array.from(steamByLibrary, ([library, steam]) => [
      library,
      findPrefixLibrary(library, steam, apps, new Set(prefixes)),
    ]),
  );
  for (const app of apps) {
    const { title, owner } = describeOwner(app.id, app.title);
    sites.push({ ...installSite(app.directory, 'Steam', owner), title });
    if (computer.platform !== 'linux' || prefixIds.has(app.id) || hasLinuxBinary(app.directory, folders)) continue;
    const prefix = getPrefixPath(prefixLibraries.get(app.library) ?? app.library, app.id);
    sites.push({ ...createFutureProtonSite(prefix, folders), title, owner });
  }
  const shortcutIds = new Set(shortcuts.map(({ appId }) => String(appId)));
  for (const prefix of prefixes) {
    const id = basename(prefix);
    const listOpenSites = () => prefixSites(prefix, folders, 'Proton');
    const site = { ...createProtonSite(prefix, folders), ...describeOwner(id, titles.get(id)) };
    // A shortcut may start an installer or another launcher, which brings more games into its prefix.
    if (shortcutIds.has(id)) sites.push(site, ...listOpenSites());
    else sites.push({ ...site, more: listOpenSites });
  }
  const launcher = { name: 'Steam', home: computer.home };
  return [...sites, ...shortcuts.flatMap((shortcut) => listGameSites(shortcut, launcher, folders))];
}
