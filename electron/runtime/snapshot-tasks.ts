// The half of a `GameController` that runs on the snapshot thread.
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { getListingFingerprint, updateOverview } from '../games/health/overview.ts';
import type { LinkedGame, Reported } from '../games/linked-game/index.ts';
import type { StagedState } from '../games/linked-game/scan/staging.ts';
import type { StagedCommits } from '../games/linked-game/staged-commits.ts';

export interface GameRequest {
  entry: CatalogEntry;
  password?: string;
  reported?: Reported;
}

interface Session {
  game: LinkedGame;
  commits: StagedCommits;
  reported: Reported;
}

export function createSnapshotTasks(catalog: Catalog) {
  const sessions = new Map<string, Session>();

  async function getSession({ entry, password, reported = {} }: GameRequest): Promise<Session> {
    let session = sessions.get(entry.id);
    if (!session) {
      const game = (await catalog.open(entry, password)) as LinkedGame;
      sessions.set(entry.id, (session = { game, reported, commits: game.createStagedCommits(reported) }));
    }
    return session;
  }

  async function closeSession({ entry }: GameRequest): Promise<void> {
    const session = sessions.get(entry.id);
    sessions.delete(entry.id);
    await session?.game.close();
  }

  /** With `fingerprint`, the next start need not open the game unless its files differ. */
  async function checkHealth({ entry }: GameRequest, fingerprint?: string): Promise<void> {
    const session = sessions.get(entry.id);
    if (!session) return;
    await updateOverview(catalog, entry.id, session.game, { reported: session.reported, fingerprint });
  }

  return {
    openSession: async (request: GameRequest) => (await getSession(request)).commits.prepare(),
    updateOverview: (request: GameRequest) => checkHealth(request),
    addParity: async ({ entry }: GameRequest, signal: AbortSignal) =>
      sessions.get(entry.id)?.game.storage.addParity(signal),
    closeSession,

    /** `isFinal` also updates the overview and closes the session. */
    async commitState(request: GameRequest & { state: StagedState; isFinal: boolean }, signal: AbortSignal) {
      const { state, isFinal } = request;
      const { commits, reported } = await getSession(request);
      try {
        const result = await commits.commit(state, signal);
        if (!isFinal || !state.listing) return { ...result, reported: undefined };
        // What could not be read may become readable with no change to its fingerprint.
        const isComplete = !result.error && result.pendingPaths.size === 0 && result.unreadableCount === 0;
        await checkHealth(request, isComplete ? getListingFingerprint(state.listing) : '');
        return { ...result, reported };
      } finally {
        if (isFinal) await closeSession(request);
      }
    },
  };
}
