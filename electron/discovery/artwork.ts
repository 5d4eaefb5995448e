import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { thisComputer } from './computer.ts';
import { DirectoryCache } from './directory-cache.ts';
import { findSteamDirectories } from './launchers/steam.ts';

const NAMES = ['header.jpg', 'library_header.jpg'];
const MAX_BYTES = 4_000_000;

/** On Windows this asks the registry, so it is done once. */
let steams: Promise<string[]> | undefined;

/** The wide picture that Steam has on this computer for a game. Nothing is downloaded. */
export async function steamArtwork(id: number): Promise<Uint8Array | undefined> {
  const folders = new DirectoryCache();
  for (const steam of await (steams ??= findSteamDirectories(thisComputer(), folders))) {
    const cache = join(steam, 'appcache/librarycache');
    // Since 2025 each game has a folder, and some pictures one more inside it.
    const own = [join(cache, String(id)), ...folders.children(join(cache, String(id)))];
    const files = NAMES.flatMap((name) => [...own.map((folder) => join(folder, name)), join(cache, `${id}_${name}`)]);
    const file = files.find((path) => (folders.stat(path)?.size ?? Infinity) < MAX_BYTES);
    if (file) return readFile(file).catch(() => undefined);
  }
  return undefined;
}
