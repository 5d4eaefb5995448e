// Resolves the key of a source from another computer to a directory on this one.
import { dirname, join, sep } from 'node:path';
import type { NewSource } from '../../../shared/sources.ts';
import { findDirectories, letters } from '../../engines/save-locations.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { thisComputer, type Computer } from '../computer.ts';
import { AmbiguityDetector } from '../ambiguity.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { getDefaultLocation } from '../keys.ts';
import { findSites } from '../launchers/index.ts';
import { IN_HOME, keyOfName, splitPath, toManifestPath } from '../manifest-path.ts';
import { readSettings } from '../settings.ts';
import type { Site, SearchRoot } from '../site.ts';
import { haveDifferentAccounts, isSteamId, listAccountIds } from './accounts.ts';
import { getKeyFamily } from './locate-source.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'mac' };

export interface ResolvedKey {
  root: string;
  /** An engine stores saves there, so the directory does not rest on the key alone. */
  isEngineDirectory: boolean;
}

/** Spells the part of the path that exists as the disk does. */
function joinIgnoringCase([directory, path]: SearchRoot, names: string[], directories: DirectoryCache): string {
  const segments = [...path.split('/'), ...names].filter(Boolean);
  const joinName = (parent: string, name: string) => directories.child(parent, name) ?? join(parent, name);
  return directories.real(segments.reduce(joinName, directories.real(directory)));
}

/** Where the key's engine has created this game's directory here, on whichever system the key was written. */
async function listEngineDirectories(key: string, sites: Site[], computer: Computer, directories: DirectoryCache) {
  const usual = getDefaultLocation(key);
  if (!usual) return [];
  const prefixes = sites.flatMap(({ user }) => user ?? []);
  return (await findDirectories(usual.engine.places ?? [], { ...computer, prefixes }))
    .filter(({ name, company }) => letters(name) === letters(usual.name) && letters(company) === letters(usual.company))
    .map(({ folder }) => joinIgnoringCase([folder, ''], usual.below, directories));
}

/** Whether `root` is the missing directory of an account, on a computer where only other accounts play. */
function isOtherAccount(root: string, names: string[], sites: Site[], directories: DirectoryCache): boolean {
  const index = names.findIndex((name) => listAccountIds([name]).length > 0);
  const name = names[index];
  const accountDirectory = root
    .split(sep)
    .slice(0, index + 1 - names.length || undefined)
    .join(sep);
  if (name === undefined || directories.stat(accountDirectory)) return false;
  const getPattern = (text: string) => text.replaceAll(/[\da-f]{16,}|\d{5,}/gi, '#');
  const siblings = directories
    .names(dirname(accountDirectory))
    .filter((other) => getPattern(other) === getPattern(name));
  const steamAccounts = (isSteamId(name) || names[index - 1] === 'userdata' ? sites : [])
    .flatMap((site) => site.spots('<root>'))
    .flatMap((spot) => directories.names(join(...spot, 'userdata')))
    .filter((other) => listAccountIds([other]).length > 0);
  const accounts = steamAccounts.length > 0 ? steamAccounts : siblings;
  return accounts.length > 0 && accounts.every((other) => haveDifferentAccounts([other], [name]));
}

/** The game's own prefixes and installs. */
export function listOwnSites(sites: Site[], game: Pick<CatalogEntry, 'key' | 'steam' | 'name'>): Site[] {
  const ownerIds = [`steam:${game.steam}`, keyOfName(game.key ?? game.name)];
  return sites.filter(({ owner }) => owner?.some((id) => ownerIds.includes(id)));
}

/**
 * Prefers an existing directory, and then the game's own prefix or install. Undefined where this computer has no such
 * location, or where the key, which is untrusted, names one that a search would not accept unasked.
 */
export async function resolveKey(
  catalog: Catalog,
  game: Pick<CatalogEntry, 'key' | 'steam' | 'name'>,
  { key: providedKey = '', include }: Pick<NewSource, 'key' | 'include'>,
  computer = thisComputer(),
): Promise<ResolvedKey | undefined> {
  const key = toManifestPath(providedKey.replace('<winSavedGames>', '<home>/Saved Games'), { game: '' });
  if (!key || /[:*]|\/\.\.(\/|$)/.test(key)) return undefined;
  const directories = new DirectoryCache();
  const sites = await findSites(computer, readSettings(catalog.home).roots, directories);
  const [systemSite] = sites;
  const { place, names } = splitPath(key);
  const ownSites = listOwnSites(sites, game);
  const system = SYSTEMS[computer.platform] ?? 'linux';
  const nativeDefault = getDefaultLocation(key, system);
  // On macOS another directory stands in for XDG's, but not for a game that uses `~/.config` there too.
  const isLiteralConfig = place === '<xdgConfig>' && nativeDefault?.path.startsWith('<home>');
  const listSpots = (site: Site): SearchRoot[] =>
    isLiteralConfig && site === systemSite ? [[computer.home, IN_HOME[place]]] : site.spots(place);
  const candidates = [...ownSites, ...sites.filter(({ owner }) => !owner)].flatMap((site) =>
    listSpots(site).map((spot) => ({ site, root: joinIgnoringCase(spot, names, directories) })),
  );
  const engineDirectories = await listEngineDirectories(key, sites, computer, directories);

  const family = getKeyFamily(key);
  const isUnixKey = family === 'linux' || family === 'mac';
  const fitsSystem = place.startsWith('<win')
    ? system === 'windows'
    : !(place.startsWith('<xdg') && system === 'windows') && (nativeDefault !== undefined || !getDefaultLocation(key));
  // A game that has its own Wine prefix reads nothing from the native directories.
  const isNative = fitsSystem && !ownSites.some(({ user }) => user) && (family !== 'mac' || system === 'mac');
  const isOwnLocation = (site: Site) =>
    ownSites.includes(site) && !(isUnixKey && (place !== '<home>' || family === 'mac'));
  const selected =
    candidates.find(({ root }) => directories.stat(root)) ??
    engineDirectories.map((root) => ({ site: systemSite, root }))[0] ??
    candidates.find(({ site }) => isOwnLocation(site) || (site === systemSite && isNative));
  if (!selected || isOtherAccount(selected.root, names, sites, directories)) return undefined;
  const ambiguityDetector = new AmbiguityDetector(sites, catalog.home, directories);
  if ((include ?? ['*']).some((glob) => ambiguityDetector.ofPath({ ...selected, key, include: [glob] })))
    return undefined;
  return { root: selected.root, isEngineDirectory: engineDirectories.includes(selected.root) };
}
