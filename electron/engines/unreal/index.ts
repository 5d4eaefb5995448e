import { basename, join } from 'node:path';
import type { Engine } from '../engine.ts';
import { findGameDirectory, isDirectory, listNames, type SaveLocation } from '../save-locations.ts';

const SAVES = 'Saved/SaveGames';

const places: SaveLocation[] = [
  { os: 'windows', path: `<winLocalAppData>/<game>/${SAVES}` },
  { os: 'mac', path: `<home>/Library/Application Support/Epic/<game>/${SAVES}` },
  { os: 'linux', path: `<xdgConfig>/Epic/<game>/${SAVES}` },
];

/** Each file in `SaveGames` is a slot, as in any folder, so Unreal needs no layout. */
export const unreal: Engine = {
  name: 'Unreal',
  places,
  async locate({ folder, names, computer }) {
    const own = join(folder, basename(folder) === 'Saved' ? 'SaveGames' : SAVES);
    if (isDirectory(own)) return { folder: own };
    // An installed game has the engine's folder beside that of its project, whose name the saves' folder takes.
    for (const name of names.includes('Engine') ? names.filter((one) => one !== 'Engine') : []) {
      if (!listNames(join(folder, name)).some((inner) => /^(Binaries|Content)$/.test(inner))) continue;
      const beside = join(folder, name, SAVES);
      const found = isDirectory(beside) ? { folder: beside } : await findGameDirectory(places, computer, { name });
      if (found) return found;
    }
    return undefined;
  },
  ownFolders: [['cache', /^(PersistentDownloadDir|ImGui|webcache_\d+)$/]],
};
