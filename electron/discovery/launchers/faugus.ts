import { join } from 'node:path';
import { listApplicationDirectories, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { prefixSites, type Site } from '../site.ts';
import { listGameSites, listObjects, toOptionalString, type LauncherGame } from './launcher-game.ts';

const FLATPAK_ID = 'io.github.Faugus.faugus-launcher';

function parseGames(text: string): LauncherGame[] {
  return listObjects(JSON.parse(text)).map((game) => ({
    title: toOptionalString(game.title),
    executable: toOptionalString(game.path),
    prefix: toOptionalString(game.prefix),
  }));
}

/** `games.json` has moved from the config directory to the data directory, so either may hold it. */
export function listFaugusSites(computer: Computer, folders: DirectoryCache): Site[] {
  const launcher = { name: 'Faugus', home: computer.home, flatpakId: FLATPAK_ID };
  const games = listApplicationDirectories(computer, FLATPAK_ID).flatMap(
    (directory) => folders.read(join(directory, 'faugus-launcher/games.json'), parseGames) ?? [],
  );
  const defaultPrefixes = folders.children(join(computer.home, 'Faugus'));
  return [
    ...games.flatMap((game) => listGameSites(game, launcher, folders)),
    ...defaultPrefixes.flatMap((prefix) => prefixSites(prefix, folders, launcher.name)),
  ];
}
