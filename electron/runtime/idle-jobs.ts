import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';

/** Runs on a low-priority thread. `signal` may abort when any game saves, and the job is then called again later. */
export type IdleJob = (context: {
  catalog: Catalog;
  entry: CatalogEntry;
  password: string | undefined;
  signal: AbortSignal;
}) => Promise<void>;

/** In the order that they run for each linked game. */
export const IDLE_JOBS: IdleJob[] = [
  // It applies the budget too.
  async ({ catalog, entry, password, signal }) => {
    const game = await catalog.open(entry, password);
    await game.storage.compact({ signal, isIdle: true }).finally(() => game.close());
  },
  async ({ signal, ...listing }) => (await import('./repair.ts')).scrubIfDue(listing, signal),
];
