// The check that precedes every binding by the user. It changes nothing.
import { existsSync } from 'node:fs';
import { requiresForce, type BindingPlan, type PathList, type PlannedBinding } from '../../../shared/binding.ts';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { joinSourcePath, type NewSource, type Source } from '../../../shared/sources.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { assertDirectory, doSourcesOverlap, isSameBinding, resolveRealPath } from '../../games/catalog/directories.ts';
import { selectBest } from '../../games/catalog/file-match.ts';
import { readKnownPaths, type PathsBySource } from '../../games/catalog/known-paths.ts';
import { moveSource } from '../../games/catalog/move-source.ts';
import { locateSaves } from '../../games/linked-game/grouping/locate.ts';
import { listSources } from '../../games/linked-game/scan/listing.ts';
import { SourcePaths } from '../../games/linked-game/scan/source-paths.ts';
import { findStore } from '../../store/index.ts';
import { thisComputer, type Computer } from '../computer.ts';
import { findContainer } from './find-container.ts';
import { findRoot, readSelectedDirectory, type RootCandidate } from './find-root.ts';
import { createSharedDirectoryTest } from './shared-directory.ts';

const MAX_LISTED_PATHS = 20;
const LISTING_BOUNDS = { names: 30_000, bytes: Infinity };

export interface BindingOptions {
  /** The name of the source to bind. By default, whichever the directory matches. */
  source?: string;
  computer?: Computer;
}

export function applyBindings(sources: readonly Source[], bindings: readonly PlannedBinding[]): Source[] {
  return bindings.reduce((bound, { source, root }) => moveSource(bound, source, root), [...sources]);
}

function createWrongKindError(directory: string, { name }: CatalogEntry): SlotkeeperError {
  return new SlotkeeperError(
    'wrong-kind',
    msg('{chosen} does not hold the kind of saves that {name} has, so nothing was changed.', {
      chosen: directory,
      name,
    }),
  );
}

function createAlreadyLinkedError(folder: string, { name, id }: CatalogEntry): SlotkeeperError {
  return new SlotkeeperError(
    'already-linked',
    msg('{folder} is already linked, as {name} ({id}). Remove that game from the list first; its history stays.', {
      folder,
      name,
      id,
    }),
  );
}

/** Two games with the same files would take each other's writes for saves. Two titles may share files all the same. */
export function findOverlappingGame(entries: CatalogEntry[], game: Partial<CatalogEntry>, source: NewSource) {
  const others = entries.filter(({ id, removed, key }) => id !== game.id && !removed && !(key && game.key));
  return others.find(({ sources = [] }) => sources.some((other) => doSourcesOverlap(other, source)));
}

function assertNotLinked(entries: CatalogEntry[], entry: CatalogEntry, sources: Source[], source: Source): void {
  const isOwnDuplicate = sources.some(
    (other) => other !== source && other.role === source.role && isSameBinding(other, source),
  );
  if (isOwnDuplicate) {
    throw new SlotkeeperError(
      'already-linked',
      msg('{folder} already holds other saves of {name}, so nothing was changed.', {
        folder: source.root,
        name: entry.name,
      }),
    );
  }
  const other = findOverlappingGame(entries, entry, source);
  if (other) throw createAlreadyLinkedError(source.root, other);
}

/** Returns the store at or near `directory`, to which the store game `entry` can be relocated. */
export async function checkStoreDirectory(catalog: Catalog, entry: CatalogEntry, directory: string): Promise<string> {
  const store = findStore(directory);
  if (!store) throw createWrongKindError(directory, entry);
  const isOther = (other: CatalogEntry) => other.id !== entry.id && !other.removed && !other.sources;
  const other = (await catalog.list())
    .filter(isOther)
    .find((one) => catalog.getSaveDirectory(one) === resolveRealPath(store));
  if (other) throw createAlreadyLinkedError(store, other);
  return store;
}

function toPathList(paths: string[]): PathList {
  return { paths: paths.toSorted().slice(0, MAX_LISTED_PATHS), count: paths.length };
}

/** The files that the sources named in `names` read, and where they write `knownPaths`. */
export async function listBoundPaths(sources: Source[], names: string[], knownPaths: PathsBySource) {
  const paths = new SourcePaths(sources);
  const { files } = await listSources(paths, { bounds: LISTING_BOUNDS });
  const read = [...files.values()].filter(({ source }) => names.includes(source)).map(({ path }) => path);
  const written = names.flatMap((name) => knownPaths.get(name)?.map((inner) => joinSourcePath({ name }, inner)) ?? []);
  const toAbsolute = (path: string) => paths.placeOf(path);
  return { read: toPathList(read.map(toAbsolute)), written: toPathList(written.map(toAbsolute)) };
}

/**
 * Finds the best root for one source of the linked game `entry`, at, above or below `directory`. The game's other
 * sources that have no directory are bound too if they are found there.
 */
export async function planBinding(
  catalog: Catalog,
  entry: CatalogEntry,
  directory: string,
  { source: sourceName, computer = thisComputer() }: BindingOptions = {},
): Promise<BindingPlan> {
  assertDirectory(directory);
  const { sources = [] } = entry;
  if (!entry.sources || findStore(directory)) throw createWrongKindError(directory, entry);
  const knownPaths = await readKnownPaths(catalog.getHistoryDirectory(entry.id), sources);
  const isShared = await createSharedDirectoryTest(catalog.home, computer);
  const selectedPath = resolveRealPath(directory);
  const locatedPath = resolveRealPath((await locateSaves(directory, computer)).folder);
  const searched = [await readSelectedDirectory(selectedPath, false)];
  if (locatedPath !== selectedPath) searched.unshift(await readSelectedDirectory(locatedPath, true));

  const directoryCandidates = sources
    .filter(({ container }) => !container)
    .map((source) => {
      const roots = searched.map((selected) => ({
        ...findRoot(source, knownPaths.get(source.name) ?? [], selected, isShared),
        selected,
      }));
      const best = selectBest(roots, ({ verdict, selected, score }) => [
        verdict === 'match',
        verdict === 'empty' && selected.isLocated,
        ...score,
      ]) as RootCandidate;
      return { ...best, source, isMissing: !existsSync(source.root) };
    });
  const candidates = [...directoryCandidates];
  for (const source of sources.filter(({ container }) => container)) {
    const found = await findContainer(source, selectedPath);
    if (found) candidates.push({ ...found, source, isMissing: !existsSync(source.root) });
  }
  // No directory contradicts a source without known files, so such a source is bound only by name or as a last resort.
  const checkable = candidates.filter(({ source }) => knownPaths.get(source.name)?.length);
  const named = candidates.filter(({ source }) => source.name === sourceName);
  const primary = selectBest(
    sourceName !== undefined ? named : checkable.length > 0 ? checkable : candidates,
    ({ source, verdict, isMissing, score }) => [
      verdict === 'match',
      !requiresForce(verdict) && !source.role,
      isMissing,
      ...(verdict === 'match' ? score : []),
    ],
  );
  if (!primary && sources.some(({ name }) => name === (sourceName ?? name)))
    throw createWrongKindError(directory, entry);
  if (!primary) throw new SlotkeeperError('stale', msg('This folder is no longer part of the game.'));

  const bindings: PlannedBinding[] = [{ source: primary.source.name, root: primary.root }];
  for (const { source, root, verdict, isMissing } of requiresForce(primary.verdict) ? [] : candidates) {
    const isFound = verdict === 'match' || (verdict === 'empty' && !searched.some(({ path }) => path === root));
    const isFree = !bindings.some((binding) => binding.source === source.name || binding.root === root);
    const isBoundElsewhere = sources.some((other) => other.root === root);
    if (isMissing && isFound && isFree && !isBoundElsewhere) bindings.push({ source: source.name, root });
  }
  const bound = applyBindings(sources, bindings);
  const changed = bound.filter(
    ({ name, root }, index) => name === primary.source.name || root !== sources[index]?.root,
  );
  const entries = await catalog.list();
  // A shared directory contains other games as a matter of course, and the verdict says more than that would.
  if (primary.verdict !== 'shared') for (const source of changed) assertNotLinked(entries, entry, bound, source);
  const names = changed.map(({ name }) => name);
  return {
    bindings: changed.map(({ name, root }) => ({ source: name, root })),
    verdict: primary.verdict,
    ...(await listBoundPaths(bound, names, knownPaths)),
  };
}
