import { join } from 'node:path';
import { getLocalAppData, listApplicationDirectories, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { systemDrive, type Site } from '../site.ts';
import { listGameSites, toObject, toOptionalString, type LauncherGame } from './launcher-game.ts';

/** Names the data directory and the Flatpak of the launcher's second version. */
const APPLICATION_ID = 'com.epicgames.eglv2';

function parseItem(text: string): LauncherGame {
  const item = toObject(JSON.parse(text));
  return { title: toOptionalString(item.DisplayName), installDirectory: toOptionalString(item.InstallLocation) };
}

function listVersion1Games(computer: Computer, folders: DirectoryCache): LauncherGame[] {
  const dataDirectory =
    computer.platform === 'win32'
      ? (computer.env.ProgramData ?? join(systemDrive(computer), 'ProgramData'))
      : join(computer.home, 'Library/Application Support');
  const files = folders.children(join(dataDirectory, 'Epic/EpicGamesLauncher/Data/Manifests'));
  return files.flatMap((file) => (file.endsWith('.item') && folders.read(file, parseItem)) || []);
}

/** `installations.jsonl` is an append-only log, so the last complete record of an item is its state. */
function listVersion2Games(directory: string, folders: DirectoryCache): LauncherGame[] {
  const file = join(directory, 'installations.jsonl');
  const lines = folders.read(file, (text) => text.split('\n').filter((line) => line.trim()));
  if (!lines) return [];
  const catalog = toObject(toObject(folders.read(join(directory, 'cache/prod/catalog-cache.json'), JSON.parse)).items);
  const games = new Map<string, LauncherGame>();
  for (const line of lines) {
    const record = toObject(folders.attempt(file, () => JSON.parse(line)));
    const [itemId, artifactId] = [toOptionalString(record.itemId), toOptionalString(record.artifactId)];
    if (!itemId || record.complete === false || record.deleted === true) continue;
    games.set(itemId, {
      title: toOptionalString(toObject(toObject(catalog[itemId]).item).title),
      installDirectory: toOptionalString(record.dir),
      prefix: artifactId && join(directory, 'compat/compatdata', artifactId),
    });
  }
  return [...games.values()];
}

export function listEpicSites(computer: Computer, folders: DirectoryCache): Site[] {
  const parents =
    computer.platform === 'win32' ? [getLocalAppData(computer)] : listApplicationDirectories(computer, APPLICATION_ID);
  const games = [
    ...listVersion1Games(computer, folders),
    ...parents.flatMap((parent) => listVersion2Games(join(parent, APPLICATION_ID), folders)),
  ];
  const launcher = { name: 'Epic', home: computer.home, flatpakId: APPLICATION_ID };
  return games.flatMap((game) => listGameSites(game, launcher, folders));
}
