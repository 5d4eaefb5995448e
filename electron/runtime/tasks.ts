// All work that may parse, compress or block. A `TaskThread` runs it, so arguments and results are plain data.
import { toProblem } from '../../shared/errors.ts';
import type { CheckpointAction } from '../../shared/guard.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { runCheckpointAction } from './checkpoint.ts';
import { IDLE_JOBS } from './idle-jobs.ts';
import { createSnapshotTasks } from './snapshot-tasks.ts';

type Passwords = ReadonlyMap<string, string>;

export type Tasks = ReturnType<typeof createTasks>;

export function createTasks(catalog: Catalog) {
  async function protectNewTitles(_: undefined, signal: AbortSignal) {
    return (await import('../discovery/emulators/protect-titles.ts')).protectNewTitles(catalog, { signal });
  }

  return {
    ...createSnapshotTasks(catalog),

    runCheckpointAction: ({ action, passwords }: { action: CheckpointAction; passwords: Passwords }) =>
      runCheckpointAction(catalog, action, passwords),

    async syncBackup(
      { passwords, ...options }: { passwords: Passwords; only?: string; apply?: boolean; asked?: boolean },
      signal: AbortSignal,
    ) {
      const { backupStatus, syncGames } = await import('../backup/index.ts');
      const passwordOf = (game: string) => passwords.get(game);
      const failure = await syncGames(catalog, { ...options, signal, passwordOf }).then(() => undefined, toProblem);
      const { games = [], problem, unprotected } = (await backupStatus(catalog)) ?? {};
      return { games, problem: problem ?? failure ?? unprotected };
    },

    async downloadManifest(_: undefined, signal: AbortSignal) {
      await (await import('../discovery/download.ts')).refreshManifest(catalog.home, { signal });
    },

    async indexManifest({ file, etag }: { file: string; etag: string }) {
      const { Manifests } = await import('../discovery/manifests.ts');
      await new Manifests(catalog.home).keepDownload(file, etag);
    },

    async findNewGames(_: undefined, signal: AbortSignal) {
      const titleNames = await protectNewTitles(undefined, signal);
      const games = await (await import('../discovery/protect.ts')).noticeNewGames(catalog, { signal });
      return { ...games, protected: [...titleNames, ...games.protected] };
    },

    protectNewTitles,

    async runIdleJobs({ entry, password }: { entry: CatalogEntry; password?: string }, signal: AbortSignal) {
      for (const job of IDLE_JOBS) await job({ catalog, entry, password, signal });
    },
  };
}
