import { join } from 'node:path';
import { msg } from '../../../shared/messages/text.ts';
import { getDataDirectory, getLocalAppData, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { homeSite, installSite, installsOnDrive, prefixSites, systemDrive, systemSite, type Site } from '../site.ts';
import { withVirtualStore } from '../virtual-store.ts';
import { listAddedDirectories } from './added-directories.ts';
import { listEpicSites } from './epic.ts';
import { listFaugusSites } from './faugus.ts';
import { listGogSites, withGogGameDirectory } from './gog.ts';
import { listHeroicSites } from './heroic.ts';
import { listLutrisSites } from './lutris.ts';
import { findSteamDirectories, listSteamSites } from './steam.ts';
import { listAmazonSites, listEaSites, listUbisoftSites } from './windows-stores.ts';

type ListSites = (computer: Computer, folders: DirectoryCache) => Site[] | Promise<Site[]>;

/** A Flatpak or Snap, and any game that it starts, has a home directory of its own. */
function listSandboxSites({ home }: Computer, folders: DirectoryCache): Site[] {
  const flatpaks = folders.children(join(home, '.var/app')).map((app) => ({
    ...homeSite(app, { '<xdgConfig>': join(app, 'config'), '<xdgData>': join(app, 'data') }),
    via: 'Flatpak',
  }));
  return [...flatpaks, { ...homeSite(join(home, 'snap/steam/common')), via: 'Steam' }];
}

function listWineSites(computer: Computer, folders: DirectoryCache): Site[] {
  const { home, env } = computer;
  const parents = [
    join(getDataDirectory(computer), 'wineprefixes'),
    join(getDataDirectory(computer), 'bottles/bottles'),
    join(home, '.var/app/com.usebottles.bottles/data/bottles/bottles'),
    join(home, 'Library/Application Support/CrossOver/Bottles'),
  ];
  const prefixes = [join(home, '.wine'), env.WINEPREFIX ?? [], ...parents.map((parent) => folders.children(parent))];
  return prefixes.flat().flatMap((prefix) => prefixSites(prefix, folders, 'Wine'));
}

const listSystemDriveSites: ListSites = (computer, folders) => installsOnDrive(systemDrive(computer), folders);

const ON_EVERY_PLATFORM: ListSites[] = [listHeroicSites, listLutrisSites, listGogSites, listEpicSites];
const ON_WINDOWS: ListSites[] = [listUbisoftSites, listEaSites, listAmazonSites, listSystemDriveSites];
const ON_UNIX: ListSites[] = [listFaugusSites, listSandboxSites, listWineSites];

/** A prefix or a Windows disk, another home directory, or an installed game. */
function listSitesAt(directory: string, folders: DirectoryCache): Site[] {
  const inPrefix = prefixSites(directory, folders, 'Wine');
  if (inPrefix.length > 0) return [...inPrefix, installSite(directory)];
  const isHome = ['AppData', '.config', '.local', 'Library'].some((name) => folders.child(directory, name));
  return isHome ? [homeSite(directory), installSite(directory)] : [installSite(directory)];
}

/** Several launchers may lead to one prefix, which is searched once. */
function removeRepeatedPrefixes(sites: Site[]): Site[] {
  const firstByUser = new Map(sites.toReversed().flatMap((site) => (site.owner ? [] : [[site.user, site] as const])));
  return sites.filter((site) => site.owner || !site.user || firstByUser.get(site.user) === site);
}

/** Every site to search. The first is the user's own directory. `roots` are directories that the user added, of any kind. */
export async function findSites(
  computer: Computer,
  roots: string[],
  folders: DirectoryCache,
): Promise<[Site, ...Site[]]> {
  const isWindows = computer.platform === 'win32';
  const launchers = [...ON_EVERY_PLATFORM, ...(isWindows ? ON_WINDOWS : ON_UNIX)];
  const [system, steams, ...launcherSites] = await Promise.all([
    systemSite(computer),
    findSteamDirectories(computer, folders),
    ...launchers.map((listSites) => listSites(computer, folders)),
  ]);
  for (const root of roots.filter((directory) => !folders.stat(directory))) {
    folders.notes.push(msg('{root} is not there, and was not searched.', { root }));
  }
  const added = listAddedDirectories(computer, roots, folders);
  const libraries = added.filter((directory) => folders.child(directory, 'steamapps'));
  const sites = removeRepeatedPrefixes([
    ...listSteamSites([...steams, ...libraries], computer, folders),
    ...launcherSites.flat(),
    ...added.flatMap((directory) => listSitesAt(directory, folders)),
  ]).map((site) => withGogGameDirectory(site, folders));
  const virtualStore = join(getLocalAppData(computer), 'VirtualStore');
  if (!isWindows || folders.names(virtualStore).length === 0) return [system, ...sites];
  const virtualize = (site: Site) => withVirtualStore(site, systemDrive(computer), virtualStore, folders);
  return [virtualize(system), ...sites.map(virtualize)];
}
