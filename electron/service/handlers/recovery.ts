import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { recoveryOperations } from '../../../shared/ipc/recovery.ts';
import { msg } from '../../../shared/messages/text.ts';
import { getGameHealth } from '../../games/health/check.ts';
import { getHealthDirectory } from '../../games/health/overview.ts';
import { dismissIssues, getOpenIssues, readHealthRecord } from '../../games/health/record.ts';
import { isLinked, type LinkedGame } from '../../games/linked-game/index.ts';
import { createConfirmedRoot } from '../../games/linked-game/scan/absent-root.ts';
import type { Context } from '../context.ts';

export async function getLinkedGame(id: string, context: Context): Promise<LinkedGame> {
  const game = await context.game(id);
  if (isLinked(game)) return game;
  throw new SlotkeeperError('wrong-kind', msg('This is not a linked game.'));
}

export const recoveryHandlers: Handlers<typeof recoveryOperations, Context> = {
  gameHealth: async ({ game }, context) =>
    getGameHealth(getHealthDirectory(context.catalog, game), await context.game(game)),
  computerIssues: (_, { catalog }) => getOpenIssues(readHealthRecord(getHealthDirectory(catalog))),

  async dismissIssues({ game, ids }, { catalog }) {
    const entry = game === undefined ? undefined : await catalog.get(game);
    await dismissIssues(getHealthDirectory(catalog, entry?.id), ids);
  },

  async createSourceRoot({ game, source: sourceName }, { catalog }) {
    const source = (await catalog.get(game)).sources?.find(({ name }) => name === sourceName);
    if (source?.root) await createConfirmedRoot(source);
  },

  async relistSlots({ game: id, slots }, context) {
    const game = await getLinkedGame(id, context);
    for (const [index, slot] of slots.entries()) {
      context.job.signal?.throwIfAborted();
      await game.relist(slot);
      context.job.onProgress?.({ done: index + 1, total: slots.length });
    }
  },

  restoreFiles: async ({ game, former, version, into }, context) =>
    (await getLinkedGame(game, context)).restoreFiles(former, version, into),
};
