// Imports Ludusavi's backups and settings. Nothing of Ludusavi's or of a game's is changed.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { withLocation, SlotkeeperError, toProblem } from '../../../shared/errors.ts';
import type { LudusaviImport } from '../../../shared/ludusavi.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import type { Job } from '../../games/game.ts';
import { listGameFiles, snapshotAndCheck } from '../../games/health/overview.ts';
import { KeyBinder } from '../binding/bind-by-key.ts';
import { thisComputer, type Computer } from '../computer.ts';
import { AmbiguityDetector } from '../ambiguity.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { findSites } from '../launchers/index.ts';
import { Manifests } from '../manifests.ts';
import { markSeen } from '../protect.ts';
import { scanGames } from '../scan.ts';
import { readSettings, updateSettings } from '../settings.ts';
import { getExclusions, renderPath } from './config.ts';
import { importGame } from './import-game.ts';
import { findInstallations, openInstallation, type Installation } from './installation.ts';
import { readGameBackups } from './mapping.ts';
import { planGame, type LudusaviGame, type Surroundings } from './plan-game.ts';
import { splitTitles } from './split-titles.ts';

/** Most of a game's import is waiting for the disk. */
const CONCURRENCY = 8;
/** Their roots are the launchers' own settings, which a search reads anyway. */
const LAUNCHER_STORES = ['heroic', 'legendary', 'lutris', 'faugus'];

export interface LudusaviOptions extends Job {
  /** By default, every Ludusavi that is found. */
  directory?: string;
  computer?: Computer;
  getPassword?(game: string): string | undefined;
}

async function importSettings(
  catalog: Catalog,
  installation: Installation,
  computer: Computer,
  result: LudusaviImport,
) {
  const { config, configDirectory = '', missingDirectories, unmappedDirectories } = installation;
  const directories = new DirectoryCache();
  const knownRoots = (await findSites(computer, [], directories))
    .flatMap((site) => site.spots('<root>'))
    .map((spot) => directories.real(join(...spot)));
  const paths = [
    ...config.roots.filter(({ store }) => !LAUNCHER_STORES.includes(store)).map(({ path }) => path),
    ...config.customGames.flatMap(({ winePrefix, ignore }) => (ignore ? [] : winePrefix)),
  ];
  const roots = paths
    .filter((path) => path.trim())
    .flatMap((path) => {
      // The entries of a root are searched too, which is what a glob at its end asks for.
      const root = resolve(configDirectory, renderPath(path, computer.home).replace(/\/(\*|<game>)$/, ''));
      if (existsSync(root)) return knownRoots.includes(directories.real(root)) ? [] : root;
      result.notes.push(msg('{root} is not there, and was not searched.', { root: path }));
      return [];
    });
  const { ignoredPaths, toggledPaths } = getExclusions(config);
  const hasExclusions = ignoredPaths.length > 0 || Object.keys(toggledPaths).length > 0;
  updateSettings(catalog.home, (settings) => ({
    // An import of only a backup directory has no configuration, and retains the exclusions.
    ...(configDirectory && { pathExclusions: hasExclusions ? { ignoredPaths, toggledPaths } : undefined }),
    roots: [...new Set([...settings.roots, ...roots])],
    excluded: [...new Set([...settings.excluded, ...(config.backup?.ignoredGames ?? [])])],
  }));
  const manifestPath = join(configDirectory, 'manifest.yaml');
  const manifests = new Manifests(catalog.home);
  if (configDirectory && existsSync(manifestPath)) {
    await manifests.keepFile('ludusavi', manifestPath).catch((error: unknown) => {
      result.notes.push(toProblem(error).text);
    });
  }
  for (const { url, path = url } of config.manifest?.secondary.filter(({ enable }) => enable) ?? []) {
    // Slotkeeper has one additional manifest, and never replaces the user's.
    const file = path && path !== url ? resolve(configDirectory, renderPath(path, computer.home)) : undefined;
    const stamp = manifests.kept('file')?.header.stamp;
    if (file && (stamp === undefined || stamp.startsWith(`${file} `))) {
      await manifests.keepFile('file', file).catch((error: unknown) => result.notes.push(toProblem(error).text));
      continue;
    }
    result.notes.push(
      msg('The additional list of games {path} was not imported. The backups of its games were.', { path }),
    );
  }
  const { filter, toggledRegistry = {} } = config.backup ?? {};
  if (filter?.ignoredRegistry.length || Object.keys(toggledRegistry).length > 0) {
    result.notes.push(msg("Excluded registry keys are not imported: a game's key is guarded whole."));
  }
  for (const directory of missingDirectories) {
    result.errors.push(msg("Ludusavi's backup folder {directory} is not there.", { directory }));
  }
  for (const directory of unmappedDirectories) {
    result.errors.push(msg('{directory} has no mapping.yaml, so its backups cannot be read.', { directory }));
  }
}

/** One for each name, whichever directories its backups are in. */
function listGames(installations: readonly Installation[], { errors }: LudusaviImport): LudusaviGame[] {
  const games = new Map<string, LudusaviGame>();
  for (const { config, gameDirectories } of installations) {
    const createGame = (name: string): LudusaviGame => {
      return { name, config, backups: [], isExcluded: config.backup?.ignoredGames.includes(name) ?? false };
    };
    for (const directory of gameDirectories) {
      try {
        const { name, backups } = readGameBackups(directory);
        const game = games.get(name) ?? createGame(name);
        const byId = new Map([...backups, ...game.backups].map((backup) => [backup.id, backup]));
        if (byId.size > 0) games.set(name, { ...game, backups: [...byId.values()].sort((a, b) => a.time - b.time) });
      } catch (error) {
        errors.push(toProblem(error).text);
      }
    }
    for (const { name, ignore, alias } of config.customGames) {
      if (name && !ignore && !alias && !games.has(name)) games.set(name, createGame(name));
    }
  }
  return [...games.values()];
}

async function searchComputer(catalog: Catalog, computer: Computer, signal?: AbortSignal): Promise<Surroundings> {
  const { found } = await scanGames(catalog, { computer, signal });
  const directories = new DirectoryCache();
  const sites = await findSites(computer, readSettings(catalog.home).roots, directories);
  const manifests = [...(await new Manifests(catalog.home).inUse(computer)).values()];
  const ambiguityDetector = new AmbiguityDetector(sites, catalog.home, directories);
  return { catalog, computer, entries: await catalog.list(), found, manifests, sites, directories, ambiguityDetector };
}

/** Gives the games of other computers their directories on this one, where a key tells them. */
async function bindForeignGames(catalog: Catalog, computer: Computer, { games, errors }: LudusaviImport) {
  const binder = new KeyBinder(catalog, computer);
  for (const game of games.filter(({ backupCount }) => backupCount > 0)) {
    try {
      const entry = await catalog.get(game.id);
      if (entry.removed || entry.sources?.every(({ root }) => root)) continue;
      const bound = await binder.bindSources(entry);
      if (bound === entry) continue;
      await snapshotAndCheck(catalog, bound);
      game.hasSaves = (await listGameFiles(bound)).files.size > 0;
    } catch (error) {
      errors.push(withLocation(game.name, error).text);
    }
  }
}

/** Cancelling retains the games that are done, and a later import continues. */
export async function importLudusavi(catalog: Catalog, options: LudusaviOptions = {}): Promise<LudusaviImport> {
  const { directory, computer = thisComputer(), signal, onProgress, getPassword } = options;
  const installations = directory === undefined ? findInstallations(computer) : [openInstallation(directory, computer)];
  if (installations.length === 0) {
    throw new SlotkeeperError(
      'no-ludusavi',
      msg('Ludusavi was not found. Choose its folder, or the one that it backs up to.'),
    );
  }
  const result: LudusaviImport = { games: [], errors: [], notes: [], isCancelled: false };
  for (const installation of installations.toReversed()) await importSettings(catalog, installation, computer, result);
  const surroundings = await searchComputer(catalog, computer, signal);
  const { games, titleRoots } = await splitTitles(surroundings, listGames(installations, result));

  const getWeight = ({ backups }: LudusaviGame) => backups.length + 1;
  const progress = { done: 0, total: games.reduce((sum, game) => sum + getWeight(game), 0) };
  await pLimit(CONCURRENCY).map(games, async (game) => {
    if (signal?.aborted) return;
    try {
      const plan = await planGame(surroundings, game, titleRoots);
      result.notes.push(...plan.notes);
      const password = getPassword?.(plan.entry.id);
      const imported = await importGame(catalog, game, plan, { signal, password, report: result });
      if (imported) result.games.push(imported);
    } catch (error) {
      if (!signal?.aborted) result.errors.push(withLocation(game.name, error).text);
    }
    progress.done += getWeight(game);
    onProgress?.({ ...progress });
  });
  await bindForeignGames(catalog, computer, result);
  // From now on the guard searches too, and so finds a game's directory once it is installed again.
  markSeen(catalog.home, [], (offered) => offered);
  result.isCancelled = signal?.aborted ?? false;
  if (!result.isCancelled) updateSettings(catalog.home, () => ({ isLudusaviAnswered: true }));
  result.games.sort((a, b) => a.name.localeCompare(b.name));
  return result;
}
