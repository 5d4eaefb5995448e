import { basename, join } from 'node:path';
import { listConfigDirectories, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { prefixSites, type Site } from '../site.ts';
import { listGameSites, toObject, toOptionalString, type JsonObject, type LauncherGame } from './launcher-game.ts';

const FLATPAK_ID = 'com.heroicgameslauncher.hgl';

/** Each file with the field that holds its games. A game's entries are merged, and the earlier file wins. */
const GAME_LISTS: { path: string; field?: string; hasGogIds?: true }[] = [
  { path: 'heroic/legendaryConfig/legendary/installed.json' },
  { path: 'legendary/installed.json' },
  { path: 'heroic/gog_store/installed.json', field: 'installed', hasGogIds: true },
  { path: 'heroic/zoom_store/installed.json', field: 'installed' },
  { path: 'heroic/nile_config/nile/installed.json' },
  { path: 'heroic/sideload_apps/library.json', field: 'games' },
  // The libraries have the titles, also of games that were uninstalled and left a prefix.
  { path: 'heroic/store_cache/legendary_library.json', field: 'library' },
  { path: 'heroic/store_cache/gog_library.json', field: 'games', hasGogIds: true },
  { path: 'heroic/gog_store/library.json', field: 'games', hasGogIds: true },
  { path: 'heroic/store_cache/nile_library.json', field: 'library' },
];

interface HeroicGame extends LauncherGame {
  platform?: string;
}

function toGame(entry: JsonObject): HeroicGame {
  const install = toObject(entry.install);
  return {
    title: toOptionalString(entry.title),
    // Only a sideloaded game's `folder_name` is a path.
    installDirectory: toOptionalString(
      entry.install_path ?? entry.path ?? (entry.runner === 'sideload' ? entry.folder_name : install.install_path),
    ),
    executable: toOptionalString(install.executable),
    platform: toOptionalString(entry.platform ?? install.platform),
  };
}

/** By Heroic's `appName`. */
function readGames(configDirectory: string, folders: DirectoryCache): Map<string, HeroicGame> {
  const games = new Map<string, HeroicGame>();
  for (const { path, field, hasGogIds } of GAME_LISTS) {
    const content: unknown = folders.read(join(configDirectory, path), JSON.parse);
    for (const [key, value] of Object.entries(toObject(field ? toObject(content)[field] : content))) {
      const entry = toObject(value);
      const appName = toOptionalString(entry.app_name ?? entry.appName ?? entry.id) ?? key;
      const known = Object.entries(games.get(appName) ?? {}).filter(([, detail]) => detail !== undefined);
      games.set(appName, { ...toGame(entry), keys: hasGogIds && [`gog:${appName}`], ...Object.fromEntries(known) });
    }
  }
  return games;
}

function getPrefix(settings: JsonObject, home: string): string | undefined {
  const bottle = toOptionalString(settings.wineCrossoverBottle);
  if (bottle && toObject(settings.wineVersion).type === 'crossover') {
    return join(home, 'Library/Application Support/CrossOver/Bottles', bottle);
  }
  return toOptionalString(settings.winePrefix);
}

export function listHeroicSites(computer: Computer, folders: DirectoryCache): Site[] {
  const { home } = computer;
  const launcher = { name: 'Heroic', home, flatpakId: FLATPAK_ID };
  const sites: Site[] = [];
  for (const configDirectory of listConfigDirectories(computer, FLATPAK_ID)) {
    const games = readGames(configDirectory, folders);
    for (const file of folders.children(join(configDirectory, 'heroic/GamesConfig'))) {
      if (!file.endsWith('.json')) continue;
      const appName = basename(file, '.json');
      const prefix = getPrefix(toObject(toObject(folders.read(file, JSON.parse))[appName]), home);
      const game = games.get(appName) ?? {};
      // A native game's settings name a prefix too, in which it never runs.
      const isNative = /^(linux|osx|mac)$/i.test(game.platform ?? '');
      if (isNative) sites.push(...listGameSites({ prefix }, launcher, folders));
      else games.set(appName, { ...game, prefix });
    }
    for (const game of games.values()) sites.push(...listGameSites(game, launcher, folders));
  }
  // A prefix stays here when its game is uninstalled.
  const prefixes = ['Games/Heroic/Prefixes', 'Games/Heroic/Prefixes/default'].flatMap((path) =>
    folders.children(join(home, path)),
  );
  return [...sites, ...prefixes.flatMap((prefix) => prefixSites(prefix, folders, launcher.name))];
}
