// The launchers of Ubisoft, EA and Amazon, which exist only on Windows and install games on any drive.
import { join } from 'node:path';
import { getLocalAppData, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { rootSite, type Site } from '../site.ts';
import { listGameSites } from './launcher-game.ts';
import { readSqliteRows } from './sqlite-rows.ts';

const UBISOFT_KEY = 'HKLM\\SOFTWARE\\WOW6432Node\\Ubisoft\\Launcher';
const UNINSTALL_KEYS = ['HKLM\\SOFTWARE', 'HKLM\\SOFTWARE\\WOW6432Node'].map(
  (software) => `${software}\\Microsoft\\Windows\\CurrentVersion\\Uninstall`,
);

/** The launcher's directory holds `savegames`. The keys below its own are those of the installed games. */
export async function listUbisoftSites({ home, registry }: Computer, folders: DirectoryCache): Promise<Site[]> {
  const keys = (await registry?.(UBISOFT_KEY)) ?? [];
  const [launcherDirectory, ...installDirectories] = keys.map((key) => key.get('installdir'));
  return [
    ...(launcherDirectory ? [rootSite(join(launcherDirectory, '.'), 'Ubisoft')] : []),
    ...installDirectories.flatMap((installDirectory) =>
      listGameSites({ installDirectory }, { name: 'Ubisoft', home }, folders),
    ),
  ];
}

/** The EA app encrypts its own list of installs, but each game has an uninstall entry. */
export async function listEaSites({ home, registry }: Computer, folders: DirectoryCache): Promise<Site[]> {
  const entries = (await Promise.all(UNINSTALL_KEYS.map((key) => registry?.(key) ?? []))).flat();
  return entries
    .filter((entry) => entry.get('publisher')?.startsWith('Electronic Arts'))
    .map((entry) => ({ title: entry.get('displayname'), installDirectory: entry.get('installlocation') }))
    .flatMap((game) => listGameSites(game, { name: 'EA', home }, folders));
}

export function listAmazonSites(computer: Computer, folders: DirectoryCache): Site[] {
  const database = join(getLocalAppData(computer), 'Amazon Games/Data/Games/Sql/GameInstallInfo.sqlite');
  return readSqliteRows(database, 'DbSet', folders)
    .map((row) => ({ title: row.ProductTitle, installDirectory: row.InstallDirectory }))
    .flatMap((game) => listGameSites(game, { name: 'Amazon', home: computer.home }, folders));
}
