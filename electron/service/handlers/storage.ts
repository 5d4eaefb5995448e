import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { storageOperations } from '../../../shared/ipc/storage.ts';
import { getStorageStatus } from '../../games/budget/enforce.ts';
import { updateStorageLimits } from '../../games/budget/limits.ts';
import { setStorePassword } from '../../games/store-game/store-game.ts';
import { repairGame } from '../../runtime/repair.ts';
import type { Context } from '../context.ts';

export const storageHandlers: Handlers<typeof storageOperations, Context> = {
  fitBudget: async ({ game, milestones }, context) => (await context.game(game)).storage.fitBudget({ milestones }),
  compactGame: async ({ game }, context) => (await context.game(game)).storage.compact(context.job),
  async repairGame({ game }, context) {
    const { catalog, job } = context;
    const listing = { catalog, entry: await catalog.get(game), password: context.passwordOf(game) };
    return repairGame(await context.game(game), listing, job);
  },
  getStorageStatus: (_, { catalog }) => getStorageStatus(catalog),
  async setStorageLimits({ maxBytes, minFreeBytes }, { catalog }) {
    await updateStorageLimits(catalog.home, { maxBytes, minFreeBytes });
  },
  dismissMeeting: async ({ game, slot }, context) => (await context.game(game)).dismissMeeting(slot),
  isEncrypted: async ({ game }, context) => (await context.game(game)).native?.isEncrypted() ?? null,
  changePassword: async ({ game, password }, context) =>
    setStorePassword(await context.game(game), password, context.job),
};
