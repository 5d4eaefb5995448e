// When the setting `apply` also covers a game's first files on this computer. In Game Mode, nobody can consent to them,
// so installing the game does. They may then go only into its own Proton prefix, which no other program reads.
import { basename, dirname } from 'node:path';
import type { Source } from '../../shared/sources.ts';
import { findSteamLibraries } from '../discovery/binding/follow-steam.ts';
import { thisComputer } from '../discovery/computer.ts';
import { isFullyInstalled } from '../discovery/launchers/steam.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { parseLibraryPath } from '../games/linked-game/scan/steam-library.ts';
import { isGameRunning } from '../games/running.ts';
import type { MatchContext } from './identity/agree.ts';

/** During its download, a native game looks like one for Proton. */
export async function filterInstalledGames({ catalog, options }: MatchContext, entries: CatalogEntry[]) {
  const computer = options.computer ?? thisComputer();
  if (entries.length === 0 || computer.platform !== 'linux') return [];
  const libraries = [...(await findSteamLibraries(catalog, computer))];
  return entries.filter(({ steam }) => steam && libraries.some((path) => isFullyInstalled(dirname(path), steam)));
}

/** A running game has already found no saves, and would write a new game over the files. */
export async function acceptsFirstFiles({ catalog }: MatchContext, entry: CatalogEntry): Promise<boolean> {
  const sources = entry.sources?.filter(({ root }) => root) ?? [];
  const isInOwnPrefix = ({ root }: Source) => {
    const parsed = parseLibraryPath(root);
    return parsed?.isPrefix && basename(parsed.gameDirectory) === String(entry.steam);
  };
  return sources.every(isInOwnPrefix) && !(await isGameRunning(catalog.getFilePath(entry.id, ''), entry, sources));
}
