// Decides which listed game a game of Ludusavi is, or how it is listed, and where its backed-up files belong.
import { existsSync } from 'node:fs';
import { msg, prefixText, type Text } from '../../../shared/messages/text.ts';
import {
  areSourcesEqual,
  foldCase,
  joinSourcePath,
  withSources,
  type NewSource,
  type Source,
} from '../../../shared/sources.ts';
import { describeRegistrySource } from '../../containers/registry.ts';
import { sha256 } from '../../filesystem/slot-file.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { doSourcesOverlap, reachesDirectory } from '../../games/catalog/directories.ts';
import { appendSources } from '../../games/catalog/merge-entry.ts';
import { withProfileSettings } from '../../games/catalog/profile-settings.ts';
import { SourcePaths, getRelativePath } from '../../games/linked-game/scan/source-paths.ts';
import { readInstalledProfiles } from '../../profiles/installed.ts';
import { listOwnSites } from '../binding/resolve-key.ts';
import type { Computer } from '../computer.ts';
import type { AmbiguityDetector } from '../ambiguity.ts';
import { mergeTitleSources } from '../emulators/title-sources.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import type { Found } from '../found.ts';
import type { ManifestIndex } from '../manifest-index.ts';
import { keyOfName } from '../manifest-path.ts';
import { isWideKey, listRedirectedKeys, toManifestKey } from '../registry-keys.ts';
import { findHive } from '../registry-saves.ts';
import { prefixSites, type Site } from '../site.ts';
import { assignSources, getInnerPaths, toSource } from './assign-sources.ts';
import { createRedirector, getExclusions, renderPath, type CustomGame, type LudusaviConfig } from './config.ts';
import { findCustomSources, listCustomPatterns, mergeByRoot } from './custom-games.ts';
import { createNamePatterns, deriveSources, type DerivedSource, type SavePattern } from './derive-sources.ts';
import { withExclusions } from './exclusions.ts';
import type { Backup, BackupFile, GameBackups } from './mapping.ts';
import { getKeyedPath } from './path-keys.ts';

/** What one search of this computer found, which serves every game. */
export interface Surroundings {
  catalog: Catalog;
  computer: Computer;
  entries: CatalogEntry[];
  found: Found[];
  manifests: ManifestIndex[];
  sites: [Site, ...Site[]];
  directories: DirectoryCache;
  ambiguityDetector: AmbiguityDetector;
}

export interface LudusaviGame extends GameBackups {
  config: LudusaviConfig;
  isExcluded: boolean;
  /** It is one title of an emulator. */
  title?: TitlePart;
  /** It is what remains of an emulator without its titles. */
  isRemainder?: boolean;
}

export interface TitlePart {
  found: Found;
  realPaths: ReadonlyMap<BackupFile, string>;
}

export interface GamePlan {
  /** With the sources that the import adds. */
  entry: CatalogEntry;
  /** As it is listed now. */
  existing?: CatalogEntry;
  getGamePath(file: BackupFile): string | undefined;
  /** The manifest's keys, unbound. */
  registrySources: NewSource[];
  notes: Text[];
}

/** An interrupted import leaves a history without an entry, which the next one continues under this id. */
const deriveGameId = (name: string) => sha256(`ludusavi\0${name}`).slice(0, 16);

function isSafe(
  { ambiguityDetector, sites: [site] }: Surroundings,
  { root, key = '', include = ['*'] }: NewSource,
): boolean {
  return include.every((glob) => !ambiguityDetector.ofPath({ root, key, site, include: [glob] }));
}

function findEntry({ entries }: Surroundings, name: string, found: Found[], sources: NewSource[]) {
  const linked = entries.filter(({ kind, isMerged }) => kind === 'linked' && !isMerged);
  const untitled = linked.filter(({ key, removed }) => key === undefined && !removed);
  const overlaps = (entry: CatalogEntry) =>
    entry.sources?.some((own) => sources.some((source) => doSourcesOverlap(own, source)));
  // A directory that contains several listed games is none of them.
  const overlapping = untitled.filter(overlaps);
  return (
    linked.find(({ key }) => key === name) ??
    linked.find(({ id }) => id === deriveGameId(name)) ??
    linked.find(({ id }) => found.some(({ game }) => game === id)) ??
    untitled.find((entry) => foldCase(entry.name) === foldCase(name)) ??
    (overlapping.length === 1 ? overlapping[0] : undefined)
  );
}

/** Whether some backup has a file under each source, with the same name and other bytes. */
function createDistinctionTest(backups: readonly Backup[], redirect: (path: string) => string) {
  return (a: DerivedSource, b: DerivedSource) =>
    backups.some(({ files }) => {
      const hashes = new Map(files.map(({ originalPath, hash }) => [redirect(originalPath), hash]));
      const [hashesOfA, hashesOfB] = [a, b].map(({ paths }) => paths.flatMap((path) => hashes.get(path) ?? []).sort());
      return Boolean(hashesOfA?.length && hashesOfB?.length) && String(hashesOfA) !== String(hashesOfB);
    });
}

/** Adds a note to `notes` for each path or key that makes no source. */
function listCustomSources(surroundings: Surroundings, custom: CustomGame, steam: number | undefined, notes: Text[]) {
  const { computer, sites, directories, manifests } = surroundings;
  const { name } = custom;
  const home = renderPath(computer.home, '');
  function selectSources(pattern: string, sources: NewSource[], isAcceptable: (source: NewSource) => boolean) {
    const accepted = sources.filter(isAcceptable);
    const note =
      sources.length === 0
        ? msg('Nothing on this computer matches {pattern}.', { pattern })
        : msg('{pattern} is not guarded, since it would take in files that are no saves.', { pattern });
    if (sources.length === 0 || accepted.length < sources.length) notes.push(prefixText(name, note));
    return accepted;
  }
  const fileSources = listCustomPatterns(custom, home).flatMap((pattern) => {
    const sources = findCustomSources(custom, pattern, { sites, directories, home });
    return selectSources(pattern, sources, (source) => isSafe(surroundings, source));
  });
  const prefixes = custom.winePrefix.flatMap((path) =>
    path.trim() ? prefixSites(renderPath(path, home), directories) : [],
  );
  const registrySites = [...prefixes, ...listOwnSites(sites, { name, steam }), sites[0]];
  const keySources = custom.registry.flatMap((pattern) => {
    const keyPath = toManifestKey(pattern) ?? '';
    const root = keyPath && registrySites.map((site) => findHive(site, keyPath, computer, directories)).find(Boolean);
    const sources = root ? [{ ...describeRegistrySource(keyPath), root }] : [];
    return selectSources(pattern, sources, () => !isWideKey(keyPath, name, manifests));
  });
  return [...mergeByRoot(fileSources), ...keySources];
}

function planTitle({ entries }: Surroundings, { found, realPaths }: TitlePart): GamePlan {
  const { name, key, system, game } = found;
  const existing = entries.find(({ id }) => id === game);
  const foundSources = found.sources.map((source) => ({ ...source, guessed: !existsSync(source.root) || undefined }));
  const sources = existing ? mergeTitleSources(existing.sources ?? [], foundSources) : withSources([], foundSources);
  const entry: CatalogEntry = existing ?? {
    id: deriveGameId(key),
    kind: 'linked',
    name,
    key,
    system,
    added: Date.now(),
  };
  const sourcePaths = new SourcePaths(sources);
  function getGamePath(file: BackupFile): string | undefined {
    const paths = sources.flatMap((source) => {
      const inner = source.root ? getRelativePath(source.root, realPaths.get(file) as string) : undefined;
      return inner === undefined ? [] : joinSourcePath(source, inner);
    });
    return paths.find((path) => sourcePaths.covers(path)) ?? paths[0];
  }
  return { entry: { ...entry, sources }, existing, getGamePath, registrySources: [], notes: [] };
}

/** `titleRoots` are the directories and memory cards of emulated titles, which no other game may include. */
export async function planGame(
  surroundings: Surroundings,
  game: LudusaviGame,
  titleRoots: string[],
): Promise<GamePlan> {
  if (game.title) return planTitle(surroundings, game.title);
  const { name, backups, config, isRemainder } = game;
  const { catalog, computer, manifests } = surroundings;
  const home = renderPath(computer.home, '');
  const notes: Text[] = [];
  const custom = config.customGames.find((other) => other.name === name && !other.ignore && !other.alias);
  const listing = manifests.flatMap((index) => index.find(keyOfName(name))).find(({ title }) => title === name);
  const isOverridden = custom?.integration === 'override';
  const found = surroundings.found.filter(({ title, doubt }) => title === name && (!doubt || doubt === 'excluded'));

  const customPatterns = custom ? listCustomPatterns(custom, home) : [];
  const customSources = custom ? listCustomSources(surroundings, custom, listing?.steam, notes) : [];
  const patterns: SavePattern[] = [
    ...[...customPatterns, ...(listing?.saves ?? [])].map((pattern) => ({ pattern })),
    ...(listing?.settings ?? []).map((pattern) => ({ pattern, role: 'settings' as const })),
    { pattern: '<root>/userdata/<storeUserId>/<storeUserId>/remote' },
  ];
  const redirectRendered = createRedirector(config, home);
  const redirect = (path: string) => redirectRendered(renderPath(path, home));
  // Newest first, so that a game that has moved is bound where it was last.
  const files = backups.toReversed().flatMap((backup) => backup.files.filter(({ member }) => member !== undefined));
  const paths = new Set(Array.from(new Set(files.map(({ originalPath }) => originalPath)), redirect));
  const options = {
    computer,
    areDistinct: createDistinctionTest(backups, redirect),
    isSafe: (source: NewSource) => isSafe(surroundings, source),
  };
  const containsTitles = (source: NewSource) =>
    (isRemainder || !source.include) && !source.container && titleRoots.some((root) => reachesDirectory(source, root));
  const keyedPaths = Array.from(paths, (path) => getKeyedPath(path, home));
  const derivedSources = deriveSources(keyedPaths, patterns, name).map((derived) =>
    containsTitles(toSource(derived, options))
      ? { ...derived, include: createNamePatterns(getInnerPaths(derived)) }
      : derived,
  );
  const foundSources = [...customSources, ...(isOverridden ? [] : found.flatMap(({ sources }) => sources))];
  const localSources = foundSources.filter((source) => !containsTitles(source));
  if (isRemainder || localSources.length < foundSources.length) {
    const note = msg('Each of this emulator’s titles is a game of its own.');
    notes.push(prefixText(name, note));
  }
  const ownSources = derivedSources.map((derived) => toSource(derived, options));
  const existing = findEntry(surroundings, name, found, [...localSources, ...ownSources]);
  const known = existing?.sources ?? [];
  const uncovered = localSources.filter((source) => !known.some((own) => doSourcesOverlap(own, source)));
  const assignment = await assignSources(appendSources(known, uncovered), derivedSources, options);
  const { sources, gamePaths, unrelatedRoots } = assignment;
  for (const directory of unrelatedRoots) {
    const note = msg(
      'Only its backups say that it uses {directory}. Those files are in its history, and are restored once you choose their folder.',
      { directory },
    );
    notes.push(prefixText(name, note));
  }

  const exclusions = getExclusions(config);
  const isKnown = ({ name: sourceName }: Source) => known.some((own) => own.name === sourceName);
  const finalSources = sources.map((source) => {
    const narrowed = withExclusions(source, exclusions, name, home);
    // An exclusion of a whole directory does not overrule the user's decision to guard it.
    return isKnown(source) && narrowed.exclude?.includes('**') ? source : narrowed;
  });
  if (!areSourcesEqual(sources.filter(isKnown), finalSources.filter(isKnown))) {
    const note = msg(
      'The files that Ludusavi excludes are no longer guarded. Their earlier versions stay in the history.',
    );
    notes.push(prefixText(name, note));
  }
  const alias = config.customGames.find((other) => other.alias === name && other.preferAlias && !other.ignore);
  const newEntry: CatalogEntry = {
    id: deriveGameId(name),
    kind: 'linked',
    name: alias?.name || name,
    key: listing || !custom ? name : undefined,
    steam: listing?.steam,
    sources: finalSources,
    added: Date.now(),
  };
  const entry = existing
    ? { ...existing, sources: finalSources }
    : withProfileSettings(newEntry, readInstalledProfiles(catalog.home).profiles);
  const describeKeys = (keyPaths: string[] = [], role?: 'settings') =>
    keyPaths.flatMap(listRedirectedKeys).map((keyPath) => ({ ...describeRegistrySource(keyPath), role }));
  const registrySources = [
    ...describeKeys(listing?.registrySaves),
    ...describeKeys(listing?.registrySettings, 'settings'),
  ];
  return {
    entry,
    existing,
    notes,
    registrySources,
    getGamePath: ({ originalPath }) => gamePaths.get(redirect(originalPath)),
  };
}
