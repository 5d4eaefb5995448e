// Rebinds the games that Steam has moved. It needs no search, so it runs before a game is opened and while it is guarded.
import { join } from 'node:path';
import { areSourcesEqual, type Source } from '../../../shared/sources.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { listFormerDirectories } from '../../games/catalog/move-source.ts';
import { parseLibraryPath } from '../../games/linked-game/scan/steam-library.ts';
import { thisComputer, type Computer } from '../computer.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { listAddedDirectories } from '../launchers/added-directories.ts';
import { findSteamDirectories, listLibraries } from '../launchers/steam.ts';
import { readSettings } from '../settings.ts';
import { isInstalledAt, listLibraryCopies, selectActiveCopy } from './steam-library.ts';

let systemSteamDirectories: Promise<string[]> | undefined;

/** Windows' registry is read by a child process, so this computer's answer is cached. */
function findSteams(computer: Computer, directories: DirectoryCache): Promise<string[]> {
  if (!computer.registry || computer.registry !== thisComputer().registry) {
    return findSteamDirectories(computer, directories);
  }
  return (systemSteamDirectories ??= findSteamDirectories(computer, directories));
}

function listRootsInLibraries(entries: CatalogEntry[]): string[] {
  return entries
    .flatMap(({ sources = [] }) => sources.map(({ root }) => root))
    .filter((root) => parseLibraryPath(root));
}

/** Empty unless one of `entries` has a source in a library. */
export async function listSteamLibraries(catalog: Catalog, entries: CatalogEntry[], computer: Computer) {
  return listRootsInLibraries(entries).length > 0 ? findSteamLibraries(catalog, computer) : new Set<string>();
}

/** The directories that `followSteamMoves` would search. This accesses only Steam's own. */
export async function listSteamSearchRoots(catalog: Catalog, entries: CatalogEntry[], computer = thisComputer()) {
  const roots = listRootsInLibraries(entries);
  if (roots.length === 0) return [];
  const directories = new DirectoryCache();
  const libraries = (await findSteams(computer, directories)).flatMap((steam) => listLibraries(steam, directories));
  return [...roots, ...libraries, ...readSettings(catalog.home).roots, join(computer.home, 'Games')];
}

/** The `steamapps` directories. */
export async function findSteamLibraries(catalog: Catalog, computer: Computer): Promise<Set<string>> {
  const directories = new DirectoryCache();
  const added = listAddedDirectories(computer, readSettings(catalog.home).roots, directories);
  const steams = [
    ...(await findSteams(computer, directories)),
    ...added.filter((directory) => directories.child(directory, 'steamapps')),
  ];
  const libraries = steams.flatMap((steam) => listLibraries(steam, directories));
  return new Set(
    libraries.map((path) => directories.real(directories.child(path, 'steamapps') ?? join(path, 'steamapps'))),
  );
}

/** The entry's sources, each bound to the copy that the game uses. A source for which `isFixed` holds stays. */
export async function selectActiveSources(
  entry: CatalogEntry,
  libraries: Set<string>,
  isFixed?: (source: Source) => boolean,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const source of entry.sources ?? []) {
    const copies = listLibraryCopies(source, libraries);
    sources.push(copies.length > 1 && !isFixed?.(source) ? await selectActiveCopy(copies, entry) : source);
  }
  return sources;
}

/** Returns `entries` as they are afterwards. */
export async function followSteamMoves(catalog: Catalog, entries: CatalogEntry[], computer = thisComputer()) {
  const libraries = await listSteamLibraries(catalog, entries, computer);
  const updatedEntries: CatalogEntry[] = [];
  for (const entry of entries) {
    // While the manifest is still in the bound library, the other copy may be incomplete.
    const sources = entry.removed
      ? entry.sources
      : await selectActiveSources(entry, libraries, ({ root }) => isInstalledAt(root, entry));
    // Release 1f154a5 may have listed both copies, whose histories `mergeSteamCopies` has to join.
    const isListedRoot = (source: Source) => entry.sources?.some(({ root }) => root === source.root);
    if (!sources || sources.every(isListedRoot)) {
      updatedEntries.push(entry);
      continue;
    }
    const createPatch = (current: CatalogEntry) =>
      areSourcesEqual(current.sources, entry.sources)
        ? { sources, formerDirectories: listFormerDirectories(current, sources) }
        : {};
    updatedEntries.push(await catalog.update(entry.id, createPatch));
  }
  return updatedEntries;
}
