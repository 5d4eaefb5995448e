// Ludusavi backs up an emulator as one game. This gives each of its titles its own part of those backups.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listEmulatorIdentities, parseTitleKey } from '../../../shared/emulators.ts';
import { foldCase, type NewSource } from '../../../shared/sources.ts';
import { PS1_CARD_SIZE } from '../../formats/consoles/ps1-card.ts';
import { reachesDirectory } from '../../games/catalog/directories.ts';
import { getIgnoreReason } from '../../games/linked-game/grouping/ignored.ts';
import { getRelativePath } from '../../games/linked-game/scan/source-paths.ts';
import type { Installation } from '../emulators/installations.ts';
import { findInstallations } from '../emulators/search.ts';
import { createTitleResults, listTitleItems } from '../emulators/titles.ts';
import type { Found } from '../found.ts';
import { createInclusionTest, isNativePath } from './assign-sources.ts';
import { BackedUpDirectories } from './backed-up-directories.ts';
import { withBackupReader } from './backup-reader.ts';
import { createRedirector, renderPath } from './config.ts';
import type { BackupFile } from './mapping.ts';
import type { LudusaviGame, Surroundings, TitlePart } from './plan-game.ts';

const CARD_NAME = /\.mc[dr]$/i;

type RealPaths = Map<BackupFile, string>;

/**
 * For a path from another system: the same path below the directory of the same name, such as `memcards`, of the
 * installed emulator that the path or the game's name mentions.
 */
function translateForeignPath(path: string, gameName: string, installations: Installation[]): string | undefined {
  const directories = installations
    .filter(({ emulator }) => foldCase(`${gameName}/${path}`).includes(foldCase(emulator.name)))
    .flatMap(({ locations }) => locations.map(({ directory }) => directory));
  const names = path.split('/');
  for (const [index, name] of names.slice(0, -1).entries()) {
    const directory = directories.find((one) => foldCase(basename(one)) === foldCase(name));
    if (directory) return join(directory, ...names.slice(index + 1));
  }
  return undefined;
}

/** Where each file belongs on this computer, if that is known. */
async function resolveFiles(surroundings: Surroundings, games: LudusaviGame[], directories: BackedUpDirectories) {
  const { catalog, computer, sites } = surroundings;
  const installations = await findInstallations(catalog, computer, surroundings.directories, sites);
  const home = renderPath(computer.home, '');
  const realPaths: RealPaths = new Map();
  for (const { name, config, backups } of games) {
    const redirect = createRedirector(config, home);
    for (const file of backups.flatMap(({ files }) => files)) {
      if (file.member === undefined) continue;
      const path = redirect(renderPath(file.originalPath, home));
      const localPath = isNativePath(path, computer) ? resolve(path) : translateForeignPath(path, name, installations);
      if (localPath) realPaths.set(file, directories.real(localPath));
    }
  }
  for (const [path, size] of new Map(Array.from(realPaths, ([file, realPath]) => [realPath, file.size ?? 0])))
    directories.addFile(path, size);
  return realPaths;
}

/** The titles on the disk, in the backups, and on any backed-up version of a memory card. */
async function findBackedUpTitles(surroundings: Surroundings, realPaths: RealPaths, directories: BackedUpDirectories) {
  const { catalog, computer, sites, entries } = surroundings;
  const installations = await findInstallations(catalog, computer, directories, sites);
  const items = listTitleItems(installations, directories);
  const locations = installations.flatMap((installation) =>
    installation.locations.map((location) => ({ installation, location })),
  );
  const cards = [...realPaths].filter(([{ size }, path]) => size === PS1_CARD_SIZE && CARD_NAME.test(path));
  const cardVersions = new Map(cards.toReversed().map(([file, path]) => [`${file.hash} ${path}`, { file, path }]));
  const cardPaths = new Set<string>();
  const results = await withBackupReader(catalog.home, undefined, async (reader) => {
    // The import of the game that gets a damaged file reports it.
    const readCopy = (file: BackupFile) =>
      reader.readFile({ ...file, member: file.member as string }).catch(() => undefined);
    for (const { file, path: realPath } of cardVersions.values()) {
      const copy = await readCopy(file);
      if (!copy) continue;
      directories.copyPaths.set(realPath, copy.copyPath);
      for (const { installation, location } of locations) {
        if (directories.real(location.directory) !== dirname(realPath)) continue;
        const cardItems = location.identify(basename(realPath));
        if (cardItems) cardPaths.add(realPath);
        for (const item of cardItems ?? []) {
          const name = item.readName?.();
          items.push({ item: { ...item, readName: () => name }, location, installation, realPath });
        }
      }
    }
    directories.copyPaths.clear();
    for (const [path, file] of new Map(Array.from(realPaths, (entry) => [entry[1], entry[0]]))) {
      // It has the name of a title whose saves were deleted.
      const copy = basename(path) === 'PARAM.SFO' && !existsSync(path) && (await readCopy(file));
      if (copy) directories.copyPaths.set(path, copy.copyPath);
    }
    return createTitleResults(items, entries, directories);
  });
  // An emulator that the user guards as one game stays one.
  const wholeSources = entries
    .filter(({ key, removed }) => !removed && !parseTitleKey(key))
    .flatMap(({ sources = [] }) => sources.filter(({ include, container }) => !include && !container));
  const isInWholeGame = ({ root }: NewSource) => wholeSources.some((source) => reachesDirectory(source, root));
  const titles = results.filter(({ game, sources }) => game || !sources.some(isInWholeGame));
  return { titles, cardPaths };
}

/** Returns the function from a real path to the titles that it belongs to: one, or all those of a memory card. */
function indexTitles(titles: Found[]): (path: string) => Found[] {
  const byRoot = new Map<string, { title: Found; isIncluded(inner: string): boolean }[]>();
  for (const title of titles) {
    for (const source of title.sources) {
      const isIncluded = source.container ? (inner: string) => inner === '' : createInclusionTest(source);
      if (!byRoot.has(source.root)) byRoot.set(source.root, []);
      byRoot.get(source.root)?.push({ title, isIncluded });
    }
  }
  return (path) => {
    for (let root = path; dirname(root) !== root; root = dirname(root)) {
      const inner = (byRoot.has(root) && getRelativePath(root, path)) || '';
      const owners = byRoot.get(root)?.filter(({ isIncluded }) => isIncluded(inner)) ?? [];
      if (owners.length > 0) return owners.slice(0, inner ? 1 : undefined).map(({ title }) => title);
    }
    return [];
  };
}

const listEmulatorIds = ({ sources }: Found) =>
  sources.flatMap(listEmulatorIdentities).map((identity) => identity.split(':')[1]);

/** `games` without the files of emulated titles, then those titles. `titleRoots` are the sources of all titles. */
export async function splitTitles(surroundings: Surroundings, games: LudusaviGame[]) {
  const directories = new BackedUpDirectories();
  const realPaths = await resolveFiles(surroundings, games, directories);
  const { titles, cardPaths } = await findBackedUpTitles(surroundings, realPaths, directories);
  const findOwners = indexTitles(titles);
  const ownersByPath = new Map(Array.from(new Set(realPaths.values()), (path) => [path, findOwners(path)]));
  const getOwners = (file: BackupFile) => ownersByPath.get(realPaths.get(file) ?? '') ?? [];

  const titleGames = new Map<Found, LudusaviGame>();
  function getTitleGame(found: Found, { config, isExcluded }: LudusaviGame): LudusaviGame {
    const title: TitlePart = { found, realPaths };
    const game = titleGames.get(found) ?? { name: found.name, config, backups: [], isExcluded, title };
    titleGames.set(found, game);
    game.isExcluded &&= isExcluded;
    return game;
  }
  const remainders = games.map((game): LudusaviGame => {
    if (!game.backups.some(({ files }) => files.some((file) => getOwners(file).length > 0))) return game;
    const emulatorIds = new Set<string | undefined>();
    for (const { files, registry: _registry, ...backup } of game.backups) {
      const filesByTitle = new Map<Found, BackupFile[]>();
      for (const file of files)
        for (const found of getOwners(file)) if (!filesByTitle.get(found)?.push(file)) filesByTitle.set(found, [file]);
      for (const [found, ownFiles] of filesByTitle) {
        getTitleGame(found, game).backups.push({ ...backup, files: ownFiles });
        for (const id of listEmulatorIds(found)) emulatorIds.add(id);
      }
    }
    // Ludusavi's next backup would have included the titles that were first saved since its last one.
    for (const found of game.isExcluded ? [] : titles)
      if (!found.game && listEmulatorIds(found).some((id) => emulatorIds.has(id))) getTitleGame(found, game);
    // Restoring a card that had no title would delete those that were saved to it since.
    const isRemaining = (file: BackupFile) =>
      getOwners(file).length === 0 &&
      !cardPaths.has(realPaths.get(file) ?? '') &&
      !getIgnoreReason(file.originalPath, 'file');
    const backups = game.backups
      .map((backup) => ({ ...backup, files: backup.files.filter(isRemaining) }))
      .filter(({ files, registry }) => files.length > 0 || registry);
    return { ...game, backups, isRemainder: true };
  });
  for (const { backups } of titleGames.values()) backups.sort((a, b) => a.time - b.time);
  const titleRoots = [...new Set(titles.flatMap(({ sources }) => sources.map(({ root }) => root)))];
  return { games: [...remainders, ...titleGames.values()], titleRoots };
}
