import type { bindingOperations } from '../../../shared/ipc/binding.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { bindGame, getBindingInfo, planBinding, undoBinding } from '../../discovery/binding/index.ts';
import type { Context } from '../context.ts';

/** Snapshots the game in the directories that it leaves, and again in those that it gets. */
async function changeBinding(game: string, context: Context, change: () => Promise<unknown>): Promise<void> {
  // An unreadable directory must not prevent the user from choosing another.
  await (await context.game(game)).files?.snapshot(context.job).catch(() => context.job.signal?.throwIfAborted());
  await context.games.close(game);
  await change();
  await (await context.game(game)).files?.snapshot(context.job);
}

export const bindingHandlers: Handlers<typeof bindingOperations, Context> = {
  getBindingInfo: async ({ game }, { catalog }) => getBindingInfo(await catalog.get(game)),

  planBinding: async ({ game, source, file }, { catalog }) =>
    planBinding(catalog, await catalog.get(game), file, { source }),

  bindGame({ game, file, ...options }, context) {
    const { catalog } = context;
    return changeBinding(game, context, async () => bindGame(catalog, await catalog.get(game), file, options));
  },

  undoBinding: ({ game }, context) => changeBinding(game, context, () => undoBinding(context.catalog, game)),
};
