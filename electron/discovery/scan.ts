// Finds the games that have saves on this computer. It reads the disk, and asks nothing of the network.
import { setImmediate as breathe } from 'node:timers/promises';
import type { SearchResult } from '../../shared/discovery.ts';
import { withLocation, toProblem } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { NewSource } from '../../shared/sources.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import type { Job } from '../games/game.ts';
import { findByEngines, findMirrors } from './by-engines.ts';
import { thisComputer, type Computer } from './computer.ts';
import { AmbiguityDetector } from './ambiguity.ts';
import { findTitles } from './emulators/search.ts';
import { DirectoryCache, isWithin } from './directory-cache.ts';
import { measureMatches, toFound, type Found, type Measured } from './found.ts';
import { findSites } from './launchers/index.ts';
import { markListed } from './listed.ts';
import type { ManifestGame, ManifestIndex } from './manifest-index.ts';
import { gamesInFile, Manifests } from './manifests.ts';
import { findMatches, findOwners, findCandidateGames, type Match } from './match.ts';
import { Owners } from './owners.ts';
import { addRegistryResult, RegistrySearch } from './registry-saves.ts';
import { readSettings } from './settings.ts';
import type { Site } from './site.ts';
import { addUnityKeys } from './unity-keys.ts';
import { findUnlistedSaves } from './unlisted-saves.ts';

export interface ScanOptions extends Job {
  computer?: Computer;
  /** A file to use in place of the kept manifests. */
  manifest?: string;
}

/** What the sites hold of one title. */
export interface Candidate {
  game: ManifestGame;
  matches: Match[];
  /** The sites that are known to be this game's. */
  own: Site[];
  /** Those, and the shared sites that may have its saves. */
  searchedSites: Set<Site>;
}

/** A game's own `.ludusavi.yaml`. */
async function shippedWith({ install }: Site, folders: DirectoryCache): Promise<ManifestGame[]> {
  const file = install && `${install}/.ludusavi.yaml`;
  try {
    return file && folders.stat(file) ? [...(await gamesInFile(file)).keys()] : [];
  } catch (error) {
    folders.notes.push(toProblem(error).text);
    return [];
  }
}

/** Looks at every site. Gives the candidates by title, and the sites with those that they turned out to hold. */
async function matchSites(
  found: Site[],
  manifests: ManifestIndex[],
  folders: DirectoryCache,
  registry: RegistrySearch,
) {
  const candidates = new Map<string, Candidate>();
  const sites: Site[] = [];
  const shipped: [ManifestGame, Site][] = [];
  function look(site: Site, game: ManifestGame, owned: boolean): void {
    const candidate = candidates.get(game.title) ?? { game, matches: [], own: [], searchedSites: new Set() };
    candidate.matches.push(...findMatches(site, game, folders));
    candidate.searchedSites.add(site);
    if (owned) candidate.own.push(site);
    candidates.set(game.title, candidate);
  }
  for (const site of found) {
    // A game's own prefix is not searched for others, whose paths would only match by chance.
    const owners = findOwners(site, manifests);
    for (const game of owners) look(site, game, true);
    if (site.install) for (const game of await shippedWith(site, folders)) shipped.push([game, site]);
    const open = !site.owner ? [site] : owners.length === 0 ? (site.more?.() ?? []) : [];
    for (const inner of open) {
      const suspects = [...findCandidateGames(inner, manifests, folders), ...(await registry.findSuspects(inner))];
      for (const game of new Set(suspects)) look(inner, game, false);
      for (const game of findOwners(inner, manifests)) look(inner, game, true);
    }
    sites.push(...(open.length > 0 ? open : [site]));
  }
  for (const [game, home] of shipped) {
    const reachable = (site: Site) =>
      site === home || !site.owner || (!site.install && site.owner[0] === home.owner?.[0]);
    for (const site of sites.filter(reachable)) look(site, game, site === home);
  }
  return { candidates, sites };
}

/** Of titles with the same files, such as a game and its demo, the installed one is meant, or else the plainest. */
function markTwins(games: { found: Found; parts: Measured[]; installed: boolean }[]): void {
  const taken = new Set<string>();
  games.sort(
    (a, b) => +b.installed - +a.installed || b.found.files - a.found.files || a.found.name.length - b.found.name.length,
  );
  for (const { found, parts } of games) {
    const files = parts.flatMap((part) => [...part.files.keys()]);
    if (files.every((file) => taken.has(file))) found.doubt = 'same-files';
    for (const file of files) taken.add(file);
  }
}

/** An emulator that was found as an unlisted game gives way to its titles. A listed one is not extended by them. */
function withTitles(games: Found[], titles: Found[]): Found[] {
  const titleRoots = [...new Set(titles.flatMap(({ folders }) => folders))];
  const containsTitles = ({ root, include }: NewSource) => !include && titleRoots.some((one) => isWithin(one, root));
  const otherGames = games.flatMap((found) => {
    if (found.doubt || !found.sources.some(containsTitles)) return found;
    const sources = found.sources.filter((source) => !containsTitles(source));
    return found.game ? { ...found, sources, protected: sources.length === 0 } : [];
  });
  return [...otherGames, ...titles];
}

export async function scanGames(catalog: Catalog, options: ScanOptions = {}): Promise<SearchResult<Found>> {
  const { computer = thisComputer(), signal, onProgress } = options;
  const folders = new DirectoryCache();
  const kept = new Manifests(catalog.home);
  const manifests = options.manifest
    ? [await kept.keepFile('given', options.manifest)]
    : [...(await kept.inUse(computer, folders.notes)).values()];
  if (manifests.some(({ upToDateStamp }) => upToDateStamp === undefined)) {
    folders.notes.push(
      msg(
        'The list of games was read by an earlier Slotkeeper, and lacks registry saves. Download it or choose its file again.',
      ),
    );
  }
  const { roots, excluded, pathExclusions } = readSettings(catalog.home);
  const everywhere = await findSites(computer, roots, folders);
  const registry = new RegistrySearch(computer, manifests, folders);
  const { candidates, sites } = await matchSites(everywhere, manifests, folders, registry);
  const ambiguityDetector = new AmbiguityDetector(everywhere, catalog.home, folders);

  let found: Found[] = [];
  const sure: Parameters<typeof markTwins>[0] = [];
  const served = new Set<Site>();
  const shared = sites.filter(({ owner }) => !owner);
  let done = 0;
  for (const [title, { game, matches, own, searchedSites }] of candidates) {
    if (done % 64 === 0) await breathe(undefined, { signal });
    onProgress?.({ done: ++done, total: candidates.size });
    const reportError = (error: unknown): Measured[] => {
      folders.notes.push(withLocation(title, error).text);
      return [];
    };
    const measured = await measureMatches(matches, ambiguityDetector, folders).catch(reportError);
    // A game that is installed on Windows itself has no prefix, and uses the system's registry.
    const registryParts = await registry
      .measureKeys(game, new Set([...searchedSites, everywhere[0]]))
      .catch(reportError);
    const about = { title, steam: game.steam };
    const parts = measured.filter(({ doubt }) => !doubt);
    if (parts.length > 0) {
      parts.push(...(await findMirrors(parts, computer, [...own, ...shared], folders)));
      for (const site of own) served.add(site);
    }
    parts.push(...registryParts.filter(({ doubt }) => !doubt));
    if (parts.length > 0)
      sure.push({ found: { ...toFound(title, parts), ...about }, parts, installed: own.length > 0 });
    for (const part of [...measured, ...registryParts])
      if (part.doubt) found.push({ ...toFound(title, [part]), ...about });
  }
  markTwins(sure);
  // A manifest that names only a game's registry key says nothing against its files, which are still searched for.
  const isOnlyInRegistry = ({ sources }: Found) => sources.every(({ container }) => container);
  const sureGames = sure.map((game) => game.found);
  const manifestResults = sureGames.filter((game) => !isOnlyInRegistry(game));
  found.push(...manifestResults);
  const unserved = sites.filter((site) => !served.has(site));
  const owners = new Owners(everywhere, manifests);
  found.push(...(await findByEngines(computer, unserved, owners, found, folders)));
  const entries = await catalog.list();
  found.push(...(await findUnlistedSaves(everywhere, owners, found, entries, folders)));
  for (const game of sureGames.filter(isOnlyInRegistry)) addRegistryResult(found, game);
  await addUnityKeys(found, { sites, owners, registry, directories: folders, manifestResults });
  markListed(found, entries, ambiguityDetector);
  found = withTitles(found, await findTitles(catalog, computer, folders, everywhere));
  for (const one of found) if (!one.game && excluded.includes(one.name)) one.doubt ??= 'excluded';
  if (pathExclusions) {
    const { applyExclusions } = await import('./ludusavi/exclusions.ts');
    for (const one of found) applyExclusions(one, pathExclusions, computer.home);
  }
  return { found: found.sort((a, b) => b.updated - a.updated), notes: folders.notes, manifests: manifests.length };
}
