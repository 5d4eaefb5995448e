import { SlotkeeperError } from '../../../../shared/errors.ts';
import type { FoundGame } from '../../../../shared/link.ts';
import { engines } from '../../../engines/index.ts';
import { findDirectories, listNames, thisComputer, type Computer } from '../../../engines/save-locations.ts';
import { listSources } from '../scan/listing.ts';
import { findLeftovers } from './leftovers.ts';
import { findOutermost } from '../../../engines/paths.ts';

const GLANCE = { names: 300, bytes: Infinity };

/** The time of the newest file that may be a save, if there is one. */
async function lastSavedIn(folder: string, { onReadError }: Computer): Promise<number | undefined> {
  if (listNames(folder, onReadError).length === 0) return undefined;
  const listing = await listSources(folder, { bounds: GLANCE }).catch(() => undefined);
  for (const { code, text } of listing?.unreadable.values() ?? [])
    onReadError?.(folder, new SlotkeeperError(code, text));
  const files = [...(listing?.files.values() ?? [])];
  const leftovers = new Set(listing && findLeftovers(listing, files).map(({ path }) => path));
  const times = files.filter(({ path }) => !findOutermost(leftovers, path)).map(({ modified }) => Math.round(modified));
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** The games with saves in the engines' usual places, last played first. A folder to `skip` is not looked into. */
export async function discoverGames(
  computer = thisComputer(),
  skip?: (folder: string) => boolean,
): Promise<FoundGame[]> {
  const games = new Map<string, FoundGame>();
  for (const { name: engine, places } of engines) {
    for (const found of places ? await findDirectories(places, computer) : []) {
      const updated =
        games.has(found.folder) || skip?.(found.folder) ? undefined : await lastSavedIn(found.folder, computer);
      if (updated !== undefined) games.set(found.folder, { ...found, engine, updated });
    }
  }
  return [...games.values()].sort((a, b) => b.updated - a.updated);
}
