import { join } from 'node:path';
import type { Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { keyOfName } from '../manifest-path.ts';
import { installSite, withBaseDirectories, type Site } from '../site.ts';
import { listGameSites } from './launcher-game.ts';

/** GOG's Linux installers put the game itself in `game/`, beside these. A few manifest paths start above it. */
const INSTALLER_FILES = ['start.sh', 'gameinfo'];

/** Applies to an install of any launcher. `gameinfo` starts with the game's title. */
export function withGogGameDirectory(site: Site, folders: DirectoryCache): Site {
  const { install, via, owner = [] } = site;
  if (!install || !folders.stat(join(install, 'game'))?.isDirectory()) return site;
  if (via !== 'GOG' && !INSTALLER_FILES.some((name) => folders.stat(join(install, name)))) return site;
  if (folders.names(install).some((name) => name.endsWith('.exe'))) return site;
  const gameDirectory = join(install, 'game');
  const title = folders.read(join(install, 'gameinfo'), (text) => text.split('\n')[0]?.trim()) || undefined;
  return {
    ...withBaseDirectories(site, [gameDirectory, install]),
    install: gameDirectory,
    owner: title ? [...owner, keyOfName(title)] : owner,
    title: site.title ?? title,
  };
}

export async function listGogSites({ home, registry }: Computer, folders: DirectoryCache): Promise<Site[]> {
  const keys = (await registry?.('HKLM\\SOFTWARE\\WOW6432Node\\GOG.com\\Games')) ?? [];
  const games = keys.map((key) => ({
    title: key.get('gamename'),
    keys: [`gog:${key.get('gameid')}`],
    installDirectory: key.get('path'),
  }));
  return [
    ...games.flatMap((game) => listGameSites(game, { name: 'GOG', home }, folders)),
    ...folders.children(join(home, 'GOG Games')).map((directory) => installSite(directory, 'GOG')),
  ];
}
