import { getChangeId, type Choice } from '../../shared/backup.ts';
import { createStaleError } from '../../shared/saves/errors.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { resolveChange } from './apply.ts';
import { Replica } from './replica.ts';
import { getActiveSettings, withBackupLock } from './settings.ts';
import { readState, writeState } from './state.ts';

/** Resolves the incoming changes with these `ids`. It needs no backup directory: the next sync sends the result. */
export function answerChanges(catalog: Catalog, game: string, ids: string[], choice: Choice, password?: string) {
  const { home } = catalog;
  return withBackupLock(home, async () => {
    const state = readState(home);
    const replica = await Replica.open(catalog, await catalog.get(game), getActiveSettings(home), password);
    try {
      // The choice applies to the save that was shown, and the game may have saved since.
      await (await replica.game()).files?.snapshot();
      for (const id of ids) {
        const gameState = state.games[game];
        const change = gameState?.changes.find((candidate) => getChangeId(candidate) === id);
        const local = replica.slots.find(({ key, trashed }) => key === change?.key && !trashed);
        if (!gameState || !change || !local) throw createStaleError(change?.slot ?? id);
        await replica.reload(local);
        await resolveChange(replica, local, change, choice);
        gameState.changes = gameState.changes.filter(({ key }) => key !== change.key);
        gameState.fingerprint = undefined;
      }
      await replica.updateOverview();
    } finally {
      await Promise.all([replica.close(), writeState(home, state)]);
    }
  });
}
