// The histories of all linked games, including those that only the command line has kept.
import { join } from 'node:path';
import type { BudgetOptions } from '../../../shared/saves/history/budget.ts';
import type { SaveSeries } from '../../../shared/saves/history/rotation.ts';
import { listDirectory, statPath } from '../../filesystem/disk.ts';
import { Store } from '../../store/index.ts';
import { History } from '../linked-game/snapshot/history.ts';
import { listRotatedSeries } from '../linked-game/snapshot/rotation.ts';
import { SizeCache } from './size-cache.ts';

/** The part of the catalog that locates histories. */
export interface HistoryLocator {
  readonly home: string;
  getHistoryDirectory(gameId: string): string;
}

export interface HistoryLocation {
  gameId: string;
  root: string;
  /** An upper bound on the history's size, found without opening it. */
  directoryBytes: number;
}

export function getGameDirectory({ home }: Pick<HistoryLocator, 'home'>, gameId: string): string {
  return join(home, 'games', gameId);
}

export function listGameIds({ home }: HistoryLocator): string[] {
  return listDirectory(join(home, 'games')).filter((name) => statPath(join(home, 'games', name))?.isDirectory());
}

/** Nothing for a game whose entry cannot be read, which that game's own checks report. */
function locateHistory(locator: HistoryLocator, gameId: string, sizes: SizeCache): HistoryLocation | [] {
  try {
    const root = locator.getHistoryDirectory(gameId);
    const directoryBytes = sizes.measureStore(root);
    return directoryBytes === undefined ? [] : { gameId, root, directoryBytes };
  } catch {
    return [];
  }
}

/** Largest first. */
export function listHistories(locator: HistoryLocator): HistoryLocation[] {
  const sizes = new SizeCache(locator.home);
  const locations = listGameIds(locator).flatMap((gameId) => locateHistory(locator, gameId, sizes));
  sizes.persist();
  return locations.sort((a, b) => b.directoryBytes - a.directoryBytes);
}

/** Undefined if the history cannot be opened or changed. That game's own checks report why. */
async function tryWithHistory<Result>(
  { root }: HistoryLocation,
  work: (store: Store, rotatedSeries: SaveSeries[]) => Promise<Result>,
): Promise<Result | undefined> {
  const store = await Store.open(root, { compress: true }).catch(() => undefined);
  try {
    return store && (await work(store, await listRotatedSeries(new History(store))));
  } catch {
    return undefined;
  } finally {
    await store?.close();
  }
}

/** Autosaves that the game has deleted in rotation count as history. */
export function measureHistory(location: HistoryLocation) {
  return tryWithHistory(location, (store, rotatedSeries) =>
    store.diskUse(new Set(rotatedSeries.flat().flatMap(({ id, isDeleted }) => (isDeleted ? id : [])))),
  );
}

export function pruneHistory(location: HistoryLocation, options: BudgetOptions) {
  return tryWithHistory(location, (store, rotatedSeries) => store.fitBudget({ ...options, rotatedSeries }));
}
