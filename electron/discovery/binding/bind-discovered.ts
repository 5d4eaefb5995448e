// Applies what a search found to a game that is already listed.
import { existsSync } from 'node:fs';
import { areSourcesEqual, type NewSource, type Source } from '../../../shared/sources.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { listCurrentPaths, readKnownPaths } from '../../games/catalog/known-paths.ts';
import { appendSources } from '../../games/catalog/merge-entry.ts';
import { listFormerDirectories } from '../../games/catalog/move-source.ts';
import { renameSources } from '../../games/catalog/rename-sources.ts';
import { hasSameIdentity, listIdentities } from '../../games/catalog/source-identity.ts';
import { alignSources } from './align-sources.ts';
import { isSameSteamDirectory, selectActiveCopy } from './steam-library.ts';

/** Binds `source` where it was found, and retains its name and identity. */
function rebindSource(source: Source, found: NewSource): Source {
  // Until it is bound, a source has the patterns of another computer, which may run another system.
  const hasOwnPatterns = !isAwaitingBinding(source);
  const include = hasOwnPatterns
    ? source.include && found.include && [...source.include, ...found.include]
    : found.include;
  return {
    ...source,
    root: found.root,
    container: found.container,
    key: found.key ?? source.key,
    identities: listIdentities(source),
    include: include && [...new Set(include)],
    guessed: undefined,
  };
}

/** Rebinds the sources that have moved. Returns the found sources that are none of those. */
async function followMoves(entry: CatalogEntry, sources: Source[], foundSources: NewSource[]): Promise<NewSource[]> {
  const remaining: NewSource[] = [];
  for (const found of foundSources) {
    const isMoved = (source: Source) =>
      !existsSync(source.root) && (found.key ?? found.container) && hasSameIdentity(source, found);
    const source = sources.find((one) => isSameSteamDirectory(one, found)) ?? sources.find(isMoved);
    if (!source) remaining.push(found);
    else if (!source.root || (await selectActiveCopy([source, found], entry)) === found) {
      sources[sources.indexOf(source)] = rebindSource(source, found);
    }
  }
  return remaining;
}

/**
 * Each found source is the new location of a source that moved, the location of one that came from another computer,
 * or a new source. With `addsSources` false, new ones are ignored.
 */
export async function bindDiscovered(
  catalog: Catalog,
  entry: CatalogEntry,
  foundSources: NewSource[],
  { addsSources = true, isFromEngine = false } = {},
): Promise<CatalogEntry> {
  if (foundSources.length === 0) return entry;
  const listed = [...(entry.sources ?? [])];
  const remaining = await followMoves(entry, listed, foundSources);
  const local = appendSources(listed, remaining);
  const knownPaths = await readKnownPaths(catalog.getHistoryDirectory(entry.id), listed);
  const { sources, mapPath } = alignSources({
    local,
    localPaths: await listCurrentPaths(local),
    described: listed.map((source) => ({ ...source, samplePaths: knownPaths.get(source.name) ?? [] })),
    // A manifest knows better than an engine which of a directory's files are saves.
    shouldDrop: (_, isRedundant) => !addsSources || (isRedundant && isFromEngine && entry.key !== undefined),
  });
  if (areSourcesEqual(sources, entry.sources)) return entry;
  const formerDirectories = listFormerDirectories(entry, sources);
  return renameSources(catalog, entry, { sources, mapPath, patch: { formerDirectories } });
}
