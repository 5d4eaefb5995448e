import type { BackupStatus, GameBackup } from '../../shared/backup.ts';
import { needsDirectory } from '../discovery/binding/locate-source.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { getLocation, readSettings } from './settings.ts';
import { getUsage, listOtherComputers, readState, type GameState } from './state.ts';

/** Returns undefined if the game needs no attention. */
function getGameBackup(catalog: Catalog, entry: CatalogEntry, state: GameState): GameBackup | undefined {
  const { id, kind, name, sources = [] } = entry;
  const { changes, waiting, problem } = state;
  const unplaced =
    state.external && !entry.folder ? '' : sources.find((source) => needsDirectory(source, sources))?.name;
  if (changes.length === 0 && waiting === 0 && !problem && unplaced === undefined) return undefined;
  return { game: id, kind, name, folder: catalog.getSaveDirectory(entry), changes, waiting, problem, unplaced };
}

/** Reports the result of the last sync, without accessing the backup directory. Null while none is chosen. */
export async function backupStatus(catalog: Catalog): Promise<BackupStatus | null> {
  const settings = readSettings(catalog.home);
  if (!settings?.folder) return null;
  const state = readState(catalog.home);
  const games = (await catalog.list()).flatMap((entry) => {
    const gameState = state.games[entry.id];
    return (gameState && !entry.removed && getGameBackup(catalog, entry, gameState)) || [];
  });
  return {
    folder: getLocation({ ...settings, folder: settings.folder }),
    budget: settings.budget,
    apply: settings.apply,
    plainFiles: settings.plainFiles,
    encrypted: settings.lock !== undefined,
    unprotected: state.unprotected,
    thinned: Object.values(state.games).some(({ isPruned }) => isPruned),
    used: getUsage(state).totalBytes,
    lastWorked: settings.remote ? state.lastTransferred : state.lastWorked,
    problem: state.transferProblem ?? state.problem,
    computers: listOtherComputers(state),
    games,
  };
}
