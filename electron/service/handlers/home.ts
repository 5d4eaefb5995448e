import { SlotkeeperError } from '../../../shared/errors.ts';
import type { homeOperations } from '../../../shared/ipc/home.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { msg, prefixText } from '../../../shared/messages/text.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import { steamArtwork } from '../../discovery/artwork.ts';
import { thisComputer } from '../../discovery/computer.ts';
import { readTitleIcon } from '../../discovery/emulators/title-icon.ts';
import type { Found } from '../../discovery/found.ts';
import { Manifests } from '../../discovery/manifests.ts';
import { markSeen, protectGames, updateListedGames } from '../../discovery/protect.ts';
import { scanGames } from '../../discovery/scan.ts';
import { readSettings, updateSettings } from '../../discovery/settings.ts';
import { createFailedOverview, readOverview, updateOverview } from '../../games/health/overview.ts';
import type { Context } from '../context.ts';

/** The page chooses among these by key, and so names no path. */
const lastFound = new WeakMap<Catalog, Found[]>();

const listed = async (catalog: Catalog) => (await catalog.list()).filter(({ removed }) => !removed);

export const homeHandlers: Handlers<typeof homeOperations, Context> = {
  async keptOverviews(_, { catalog }) {
    const all = (await listed(catalog)).map(({ id }) => [id, readOverview(catalog, id)?.overview] as const);
    return Object.fromEntries(all.flatMap(([id, overview]) => (overview ? [[id, overview]] : [])));
  },

  async freshOverviews({ game: only }, context) {
    const { catalog, games } = context;
    const entries = (await listed(catalog)).filter(({ id, kind }) =>
      only ? id === only : kind === 'store' || games.isOpen(id),
    );
    const all = entries.map(async (entry) => {
      try {
        const game = await catalog.open(entry, context.passwordOf(entry.id));
        return [entry.id, await updateOverview(catalog, entry.id, game).finally(() => game.close())];
      } catch (error) {
        return [entry.id, createFailedOverview(catalog, entry.id, error)];
      }
    });
    return Object.fromEntries(await Promise.all(all));
  },

  artwork: async ({ steam }) => (await steamArtwork(steam)) ?? null,

  titleIcon: async ({ game }, { catalog }) => (await readTitleIcon(await catalog.get(game))) ?? null,

  async discoveryInfo(_, { catalog }) {
    const { download, roots, newGames } = readSettings(catalog.home);
    const inUse = await new Manifests(catalog.home).inUse(thisComputer());
    const manifests = Array.from(inUse, ([origin, { header }]) => ({ origin, games: header.games, time: header.time }));
    return { download, roots, newGames, manifests };
  },

  offeredGames: (_, { catalog }) => readSettings(catalog.home).offered,

  async searchGames(_, { catalog, job }) {
    const result = await scanGames(catalog, job);
    for (const { name, problem } of await updateListedGames(catalog, result.found)) {
      result.notes.push(prefixText(name, problem.text));
    }
    lastFound.set(catalog, result.found);
    markSeen(catalog.home, result.found);
    return { ...result, found: result.found.map(({ sources: _sources, ...shown }) => shown) };
  },

  protectGames({ keys }, { catalog, games, job }) {
    const wanted = new Set(keys);
    const chosen = lastFound.get(catalog)?.filter(({ key }) => wanted.has(key)) ?? [];
    if (chosen.length < wanted.size) {
      throw new SlotkeeperError('stale', msg('Search again first.'));
    }
    // A game that is open has to be opened again with its new sources.
    return protectGames(catalog, chosen, job).finally(() =>
      Promise.all(chosen.map(({ game }) => game && games.close(game))),
    );
  },

  setDiscovery: (changes, { catalog }) => updateSettings(catalog.home, () => changes),

  addRoot: ({ file }, { catalog }) =>
    updateSettings(catalog.home, ({ roots }) => ({ roots: [...new Set([...roots, file])] })),
  removeRoot: ({ root }, { catalog }) =>
    updateSettings(catalog.home, ({ roots }) => ({ roots: roots.filter((other) => other !== root) })),

  async setManifestFile({ file }, { catalog }) {
    const manifests = new Manifests(catalog.home);
    await (file ? manifests.keepFile('file', file) : manifests.forgetFile());
  },
};
