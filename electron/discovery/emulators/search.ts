// The searches for emulated titles: of the whole computer, and of one directory that the user selected.
import type { Catalog } from '../../games/catalog/catalog.ts';
import { createSharedDirectoryTest } from '../binding/shared-directory.ts';
import { thisComputer, type Computer } from '../computer.ts';
import { DirectoryCache, isWithin } from '../directory-cache.ts';
import type { Found } from '../found.ts';
import { findSites } from '../launchers/index.ts';
import { readSettings } from '../settings.ts';
import { systemSite, type Site } from '../site.ts';
import { InstallationFinder, type Installation } from './installations.ts';
import { createTitleResults, listTitleItems, type LocatedItem } from './titles.ts';

/** A directory with more entries is no collection of links, as EmuDeck's `saves` is. */
const MAX_LINK_COUNT = 64;

/** `sites` start with the user's own, and lead to the copies that a launcher installed. */
export async function findInstallations(
  { home }: Catalog,
  computer: Computer,
  directories: DirectoryCache,
  sites?: [Site, ...Site[]],
): Promise<Installation[]> {
  const { roots, emulatorDirectories } = readSettings(home);
  const [system, ...otherSites] = sites ?? (await findSites(computer, roots, directories));
  const finder = new InstallationFinder(computer, system, directories);
  await finder.addDefaults();
  finder.addPortableCopies(otherSites.flatMap(({ install }) => install ?? []));
  for (const directory of [...roots, ...emulatorDirectories]) finder.addSelected(directory);
  return finder.installations;
}

export async function findTitles(
  catalog: Catalog,
  computer = thisComputer(),
  directories = new DirectoryCache(),
  sites?: [Site, ...Site[]],
): Promise<Found[]> {
  const items = listTitleItems(await findInstallations(catalog, computer, directories, sites), directories);
  return createTitleResults(items, items.length > 0 ? await catalog.list() : [], directories);
}

/** The titles in `directory`, each with all its sources, also those elsewhere. Empty for any other directory. */
export async function findTitlesIn(catalog: Catalog, directory: string, computer = thisComputer()) {
  const directories = new DirectoryCache();
  const root = directories.real(directory);
  const finder = new InstallationFinder(computer, await systemSite(computer), directories);
  await finder.addDefaults();
  finder.addSelected(root);
  const { installations } = finder;
  const items = listTitleItems(installations, directories);
  if (items.length === 0) return { titles: [], notes: [] };

  const listChildren = (path: string) =>
    directories.names(path).length > MAX_LINK_COUNT ? [] : directories.children(path);
  const descendants = listChildren(root).flatMap((child) => [child, ...listChildren(child)]);
  const linkTargets = descendants.map((path) => directories.real(path)).filter((path) => !isWithin(path, root));
  const isShared = await createSharedDirectoryTest(catalog.home, computer);
  const scopes = isShared(root) ? [] : [root, ...linkTargets.filter((target) => !isShared(target))];
  const isSelected = ({ installation, location, realPath }: LocatedItem) =>
    directories.real(location.directory) === root ||
    scopes.some((scope) => isWithin(realPath, scope) || isWithin(directories.real(installation.directory), scope));
  const getId = ({ item }: LocatedItem) => item.titleId.toLowerCase();
  const selectedIds = new Set(items.filter(isSelected).map(getId));
  const selectedItems = items.filter((located) => selectedIds.has(getId(located)));
  return { titles: createTitleResults(selectedItems, await catalog.list(), directories), notes: directories.notes };
}
