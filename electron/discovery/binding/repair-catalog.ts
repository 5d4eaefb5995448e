// Follows games that Steam has moved, and joins histories of one game that were recorded under two sources or entries.
import { areSourcesEqual, type Source } from '../../../shared/sources.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { doSourcesOverlap } from '../../games/catalog/directories.ts';
import { listCurrentPaths } from '../../games/catalog/known-paths.ts';
import { appendSources } from '../../games/catalog/merge-entry.ts';
import { listFormerDirectories } from '../../games/catalog/move-source.ts';
import { createPathMapping } from '../../games/catalog/path-mapping.ts';
import { renameSources } from '../../games/catalog/rename-sources.ts';
import { snapshotAndCheck } from '../../games/health/overview.ts';
import { listSources } from '../../games/linked-game/scan/listing.ts';
import { SourcePaths } from '../../games/linked-game/scan/source-paths.ts';
import { thisComputer } from '../computer.ts';
import { listSteamLibraries, selectActiveSources } from './follow-steam.ts';
import { isSameSteamDirectory, selectActiveCopy } from './steam-library.ts';

/** Snapshots a game, so that its history has the current content of all its sources. */
async function captureGame(catalog: Catalog, entry: CatalogEntry): Promise<CatalogEntry> {
  await snapshotAndCheck(catalog, entry);
  return entry;
}

/** Makes one source of a directory that the game has in several Steam libraries. The oldest name stays. */
export async function mergeSteamCopies(catalog: Catalog, entry: CatalogEntry): Promise<CatalogEntry> {
  const { sources: oldSources = [] } = entry;
  const first = oldSources.find((source) => oldSources.some((other) => isSameSteamDirectory(source, other)));
  if (!first) return entry;
  const copies = oldSources.filter((source) => source === first || isSameSteamDirectory(first, source));
  const { root, include } = await selectActiveCopy(copies, entry);
  const rebound = oldSources.map((source) => (copies.includes(source) ? { ...source, root, include } : source));
  const sources = rebound.filter(({ name }) => name === first.name || !copies.some((copy) => copy.name === name));
  const formerDirectories = listFormerDirectories(entry, sources);
  await captureGame(catalog, entry);
  const mapPath = createPathMapping(rebound, sources);
  const merged = await renameSources(catalog, entry, { sources, mapPath, patch: { formerDirectories } });
  await captureGame(catalog, merged);
  return mergeSteamCopies(catalog, merged);
}

/** Rebinds the sources of a game that Steam has moved or reinstalled, even where it has not saved since. */
async function followSteamMove(catalog: Catalog, entry: CatalogEntry, libraries: Set<string>): Promise<CatalogEntry> {
  const sources = await selectActiveSources(entry, libraries);
  if (areSourcesEqual(sources, entry.sources)) return entry;
  await captureGame(catalog, entry);
  const formerDirectories = listFormerDirectories(entry, sources);
  return captureGame(catalog, await catalog.update(entry.id, { sources, formerDirectories }));
}

async function listAbsolutePaths(sources: Source[]): Promise<Set<string>> {
  const paths = new SourcePaths(sources);
  return new Set(Array.from((await listSources(paths)).files.keys(), (path) => paths.placeOf(path)));
}

/** Merges a game that the user linked into the one that a search listed with most of the same files. */
async function mergeDuplicate(catalog: Catalog, entry: CatalogEntry, duplicate: CatalogEntry): Promise<void> {
  const [ownSources, otherSources] = [entry.sources ?? [], duplicate.sources ?? []];
  const [ownPaths, otherPaths] = [await listAbsolutePaths(ownSources), await listAbsolutePaths(otherSources)];
  const sharedCount = [...otherPaths].filter((path) => ownPaths.has(path)).length;
  if (sharedCount === 0 || 2 * sharedCount < otherPaths.size) return;
  const extended = appendSources(ownSources, otherSources);
  const pathsBySource = await listCurrentPaths(extended);
  const isNeeded = (source: Source) =>
    ownSources.includes(source) || (sharedCount < otherPaths.size && pathsBySource.get(source.name)?.length);
  const sources = extended.filter(isNeeded);
  await captureGame(catalog, entry);
  const merged = await renameSources(catalog, entry, {
    sources,
    mapPath: createPathMapping(ownSources, sources),
    merged: { id: duplicate.id, mapPath: createPathMapping(otherSources, sources) },
    patch: { parameters: { ...duplicate.parameters, ...entry.parameters } },
  });
  await catalog.update(duplicate.id, { removed: Date.now(), isMerged: true });
  await captureGame(catalog, merged);
}

/** Returns the errors by game name. A game that fails is left as it was, and is tried again next time. */
export async function repairCatalog(catalog: Catalog, computer = thisComputer()): Promise<Map<string, unknown>> {
  const errors = new Map<string, unknown>();
  const entries = (await catalog.list()).filter(({ sources, removed }) => sources && !removed);
  const isDiscovered = ({ key, sources }: CatalogEntry) => key !== undefined || sources?.some((source) => source.key);
  const overlap = (a: CatalogEntry, b: CatalogEntry) =>
    a.sources?.some((source) => b.sources?.some((other) => doSourcesOverlap(source, other)));
  const libraries = await listSteamLibraries(catalog, entries, computer);
  const discovered = entries.filter(isDiscovered);
  for (const entry of entries) {
    try {
      const merged = await mergeSteamCopies(catalog, await catalog.get(entry.id));
      const repaired = await followSteamMove(catalog, merged, libraries);
      const [original, another] =
        isDiscovered(entry) || entry.isMerged ? [] : discovered.filter((one) => overlap(one, entry));
      if (original && !another) await mergeDuplicate(catalog, await catalog.get(original.id), repaired);
    } catch (error) {
      errors.set(entry.name, error);
    }
  }
  return errors;
}
