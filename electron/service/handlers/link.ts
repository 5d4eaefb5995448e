import { SlotkeeperError } from '../../../shared/errors.ts';
import type { linkOperations } from '../../../shared/ipc/link.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { LinkPreview } from '../../../shared/link.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Source } from '../../../shared/sources.ts';
import { linkDirectory } from '../../discovery/binding/index.ts';
import { linkTitles } from '../../discovery/emulators/protect-titles.ts';
import { findTitlesIn } from '../../discovery/emulators/search.ts';
import { previewDirectory } from '../../games/linked-game/index.ts';
import type { SaveDirectoryOptions } from '../../games/linked-game/scan/save-directory.ts';
import { createPatternSource } from '../../games/linked-game/grouping/pattern-source.ts';
import { locateSources, previewSources } from '../../games/linked-game/grouping/preview.ts';
import { isStoreDirectory } from '../../store/index.ts';
import type { Context } from '../context.ts';
import { arrangeSources, withLinkTarget } from './arrange.ts';

/** Throws for a password that does not open the folder's files. */
export async function previewWith(sources: Source[], options: SaveDirectoryOptions): Promise<LinkPreview> {
  const preview = await previewSources(sources, options);
  if (preview.password !== 'wrong') return preview;
  throw new SlotkeeperError('wrong-password', msg("This password does not open the game's files."));
}

export const linkHandlers: Handlers<typeof linkOperations, Context> = {
  previewLink: async ({ file }, { catalog }) =>
    !createPatternSource(file) && isStoreDirectory(file)
      ? 'store'
      : withLinkTarget(catalog, await previewDirectory(file, {})),

  async previewTitles({ file }, { catalog }) {
    const { titles, notes } = await findTitlesIn(catalog, file);
    return { titles: titles.map(({ sources: _sources, ...title }) => title), notes };
  },

  async linkTitles({ file }, { catalog, games, job }) {
    const { titles } = await findTitlesIn(catalog, file);
    // An open game has to be opened again with its new sources.
    return linkTitles(catalog, file, titles, job).finally(() =>
      Promise.all(titles.map(({ game }) => game && games.close(game))),
    );
  },

  async linkDirectory(
    { file, name, password, parameters, corrections, force, ...arrangement },
    { catalog, games, job },
  ) {
    const sources = arrangeSources(await locateSources(file), arrangement);
    await previewWith(sources, { ...parameters, password, corrections });
    const before = await catalog.list();
    const entry = await linkDirectory(catalog, { name, sources, parameters, corrections }, { force });
    await games.close(entry.id);
    try {
      const game = await catalog.open(entry, password);
      try {
        await game.files?.snapshot(job);
      } finally {
        await game.close();
      }
      return entry.id;
    } catch (error) {
      // The history stays, since the command line may have kept some of it.
      const known = before.find(({ id }) => id === entry.id);
      await (known ? catalog.put(known) : catalog.unlist(entry.id));
      throw error;
    }
  },
};
