import { basename } from 'node:path';
import { parseTitleKey } from '../../../shared/emulators.ts';
import { SlotkeeperError } from '../../../shared/errors.ts';
import type { gameOperations } from '../../../shared/ipc/games.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { TEMPLATE } from '../../../shared/model.ts';
import { createDemo } from '../../demo/index.ts';
import { getChineseName } from '../../engines/views.ts';
import { usesSteamCloud } from '../../games/linked-game/index.ts';
import { isStoreDirectory } from '../../store/index.ts';
import type { Context } from '../context.ts';
import { disambiguateNames } from '../duplicate-names.ts';
import { previewWith } from './link.ts';

function notAStore(file: string): SlotkeeperError {
  return new SlotkeeperError(
    'no-store',
    msg(
      '{file} is not a Slotkeeper store. Pick the folder that the game passes to openSaves, or use "Link a folder" for another engine\'s saves.',
      { file },
    ),
  );
}

export const gameHandlers: Handlers<typeof gameOperations, Context> = {
  async listGames(_, { catalog }) {
    const games = (await catalog.list()).map((entry) => {
      const { id, name, kind, parameters, removed, steam } = entry;
      return {
        id,
        name,
        chineseName: getChineseName(name),
        kind,
        parameters,
        removed,
        system: parseTitleKey(entry.key) && (entry.system ?? ''),
        steam,
        folder: catalog.getSaveDirectory(entry),
        external: kind === 'linked' || entry.folder !== undefined,
      };
    });
    return disambiguateNames(games);
  },

  createGame: async ({ name }, { catalog }) => (await catalog.create(name)).id,

  createDemo: ({ language }, { catalog }) => createDemo(catalog, language),

  async addStore({ file }, { catalog }) {
    if (isStoreDirectory(file)) return (await catalog.add({ kind: 'store', name: basename(file), folder: file })).id;
    throw notAStore(file);
  },

  async locateStore({ game, file }, { catalog, games }) {
    if (!isStoreDirectory(file)) throw notAStore(file);
    await catalog.relocate(game, file);
    await games.close(game);
  },

  renameGame: async ({ game, name }, { catalog }) => void (await catalog.update(game, { name })),

  async setGameRemoved({ game, removed }, { catalog, games }) {
    await catalog.update(game, { removed: removed ? Date.now() : undefined });
    if (removed) await games.close(game);
  },

  async purgeGame({ game }, { catalog, games }) {
    if (!(await catalog.get(game)).removed) {
      throw new SlotkeeperError('not-removed', msg('Remove the game first.'));
    }
    await games.close(game);
    await catalog.purge(game);
  },

  async gameInfo({ game: id }, context) {
    const game = await context.game(id);
    const hasTemplate = await game.hasTemplate();
    const entry = await context.catalog.get(id);
    return {
      kind: game.kind,
      identity: await game.native?.getIdentity(),
      hasTemplate,
      hadTemplate: hasTemplate || (await game.history(TEMPLATE)).length > 0,
      canCreateSlot: game.native !== undefined || hasTemplate,
      canSetTemplate: game.native !== undefined,
      canSetThumbnail: game.native !== undefined,
      steamCloud: (entry.sources ?? [{ root: entry.folder }]).some(({ root }) => root && usesSteamCloud(root)),
    };
  },

  async checkPassword({ game, password }, { catalog, games }) {
    const entry = await catalog.get(game);
    if (entry.kind === 'store') return void (await games.get(game, password));
    await previewWith(entry.sources ?? [], { ...entry.parameters, password, corrections: entry.corrections });
  },

  diskUse: async ({ game }, context) => (await context.game(game)).storage.diskUse(),
  getRetention: async ({ game }, context) => (await context.game(game)).storage.getRetention(),
  setRetention: async ({ game, retention }, context) => (await context.game(game)).storage.setRetention(retention),
  verifyGame: async ({ game }, context) => (await context.game(game)).verify(context.job),

  async exportSlots({ game, slots, history, file }, context) {
    const skipped: Text[] = [];
    await (
      await context.game(game)
    ).exportTo(file, slots, { ...context.job, history, onSkip: (note) => skipped.push(note) });
    return { skipped };
  },

  async importFile({ game, file, password, force }, context) {
    const skipped: Text[] = [];
    const options = { ...context.job, password, rejectsOtherGame: !force, onSkip: (note: Text) => skipped.push(note) };
    return { slots: await (await context.game(game)).importFrom(file, options), skipped };
  },
};
