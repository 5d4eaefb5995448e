import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Whether Steam Cloud may put an old file back. Auto-Cloud leaves its mark in the folder that it syncs, which may be
 * a little above or below the linked one; games that call Steam themselves save under `userdata/<user>/<app>/remote`.
 */
export function usesSteamCloud(folder: string): boolean {
  if (/[\\/]userdata[\\/]\d+[\\/]\d+([\\/]|$)/i.test(folder)) return true;
  const below = ['saveData', 'SaveData', 'save', 'saves', 'Saves'].map((name) => join(folder, name));
  return [folder, dirname(folder), dirname(dirname(folder)), ...below].some((place) =>
    existsSync(join(place, 'steam_autocloud.vdf')),
  );
}
