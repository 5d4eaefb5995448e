// Saves that no manifest path leads to, in a location that belongs to one game: its Wine prefix or its Steam Cloud directory.
import { basename, join } from 'node:path';
import type { NewSource } from '../../shared/sources.ts';
import { isSettingsPath } from '../engines/generic/settings.ts';
import { findOutermost } from '../engines/paths.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { findLeftovers } from '../games/linked-game/grouping/leftovers.ts';
import { listSources } from '../games/linked-game/scan/listing.ts';
import { isWithin, type DirectoryCache } from './directory-cache.ts';
import { describeUnreadable, measureSource, toFound, type Found, type Measured } from './found.ts';
import { SHARED } from './manifest-path.ts';
import { findMatches } from './match.ts';
import type { Owner, Owners } from './owners.ts';
import type { Site } from './site.ts';

const SAVE_PLACES = [
  '<winAppData>',
  '<winLocalAppData>',
  '<winLocalAppDataLow>',
  '<winDocuments>',
  '<winSavedGames>',
] as const;
/** What Wine, drivers, runtimes, launchers and anti-cheat programs create in a prefix. */
const NON_GAME_DIRECTORY =
  /^(Microsoft|Temp|wine.*|Downloads|Music|Pictures|Videos|Templates|openvr|dxvk|vkd3d.*|mesa.*|D3DSCache|NVIDIA.*|AMD|Intel|Adobe|CEF|Unity|UnrealEngine|Crash.*|Sentry|Backtrace|GameAnalytics|EasyAntiCheat.*|BattlEye|Steam|Valve Corporation|Epic ?Games.*|GOG\.com|Origin|EA(Desktop| Desktop|LaunchHelper|Connect_microsoft)|Link2EA|Ubisoft Game Launcher|Battle\.net|Package Cache|Programs|cache)$/i;
/** Beside saves that the manifest does name, only such a path is reason to offer more. */
const SAVE_LIKE_PATH = /sav|slot|profile|progress/i;
const BOUNDS = { names: 2000, bytes: Infinity };

interface Candidate {
  root: string;
  key: string;
}

function listSubdirectories(parent: Candidate, folders: DirectoryCache): Candidate[] {
  return folders
    .names(parent.root)
    .map((name) => ({ root: join(parent.root, name), key: `${parent.key}/${name}` }))
    .filter(({ root }) => folders.stat(root)?.isDirectory());
}

/** Passes from a publisher's directory to its only game. A numbered directory is more likely a slot. */
function descendToGame(candidate: Candidate, folders: DirectoryCache): Candidate {
  const [child] = folders.names(candidate.root).length === 1 ? listSubdirectories(candidate, folders) : [];
  return child && !/^\D{0,6}\d+$/.test(basename(child.root)) ? child : candidate;
}

function listPrefixCandidates(site: Site, user: string, folders: DirectoryCache): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const place of SAVE_PLACES) {
    const sharedKeys = SHARED[place].map((path) => `${place}/${path}/`.toLowerCase());
    const isShared = ({ key }: Candidate) => sharedKeys.some((shared) => shared.startsWith(`${key}/`.toLowerCase()));
    const tops = site.spots(place).flatMap((spot) => folders.findAll(...spot));
    const queue = tops.flatMap((root) => listSubdirectories({ root, key: place }, folders));
    for (const candidate of queue) {
      if (isShared(candidate)) queue.push(...listSubdirectories(candidate, folders));
      else if (!NON_GAME_DIRECTORY.test(basename(candidate.root))) {
        const { root, key } = descendToGame(candidate, folders);
        candidates.set(folders.real(root), { root: folders.real(root), key });
      }
    }
  }
  // Wine links Documents to the user's own, which holds more than this game's files.
  return [...candidates.values()].filter(({ root }) => isWithin(root, folders.real(user)));
}

function listCandidates(site: Site, folders: DirectoryCache): Candidate[] {
  if (site.user) return listPrefixCandidates(site, site.user, folders);
  const matches = findMatches(site, { title: '', saves: [] }, folders).filter(({ include }) => !include);
  return matches.map(({ root, key }) => ({ root: folders.real(root), key }));
}

/** The paths below `root` that may be saves, and that none of `knownSources` covers. */
async function listUncoveredPaths(root: string, knownSources: NewSource[], folders: DirectoryCache): Promise<string[]> {
  if (knownSources.some((source) => isWithin(root, source.root) && (source.root !== root || !source.include)))
    return [];
  const nested = knownSources.filter((source) => isWithin(source.root, root));
  const sources = [{ name: '', root }, ...nested.map((source, index) => ({ ...source, name: `known${index}` }))];
  const listing = await listSources(sources, { bounds: BOUNDS });
  if (nested.length === 0) folders.reportUnreadable(describeUnreadable(root, listing));
  const files = [...listing.files.values()].filter(({ source }) => source === '');
  const leftovers = new Set(findLeftovers(listing, files).map(({ path }) => path));
  return files.map(({ path }) => path).filter((path) => !findOutermost(leftovers, path) && !isSettingsPath(path));
}

async function measureUnlistedSaves(
  site: Site,
  owner: Owner,
  found: Found[],
  folders: DirectoryCache,
): Promise<Measured[]> {
  const candidates = listCandidates(site, folders);
  if (candidates.length === 0) return [];
  const knownSources = found.flatMap(({ sources }) => sources);
  const ownFinds = found.filter(({ name, doubt }) => name === owner.name && !doubt);
  const hasSaves = ownFinds.some(({ sources }) => sources.some(({ role }) => !role));
  const parts: Measured[] = [];
  for (const candidate of candidates) {
    const paths = await listUncoveredPaths(candidate.root, knownSources, folders);
    const isSaveLike = (path: string) => SAVE_LIKE_PATH.test(`${basename(candidate.root)}/${path}`);
    const isBesideKnownSaves = hasSaves && knownSources.some(({ root }) => isWithin(root, candidate.root));
    if (!(isBesideKnownSaves ? paths.some(isSaveLike) : paths.length > 0)) continue;
    // Before a game's first save, the directory above the manifest's path holds only its other files.
    const isAboveManifestPath = owner.savePaths.some((path) =>
      path.toLowerCase().startsWith(`${candidate.key}/`.toLowerCase()),
    );
    const isCertain = owner.isGame && ownFinds.length === 0 && !isAboveManifestPath;
    const measured = await measureSource(candidate);
    parts.push({ ...measured, via: site.via, doubt: measured.doubt ?? (isCertain ? undefined : 'unlisted') });
  }
  return parts;
}

/** A game's only saves are a find like any other. Beside known ones, or without a known game, the user decides. */
export async function findUnlistedSaves(
  sites: Site[],
  owners: Owners,
  found: Found[],
  entries: CatalogEntry[],
  folders: DirectoryCache,
): Promise<Found[]> {
  const games = new Map<string, { owner: Owner; parts: Measured[] }>();
  for (const site of sites) {
    if (!site.owner) continue;
    const owner = site.cloudAppId ? owners.getOwner(site) : owners.getPrefixOwner(site);
    if (!owner) continue;
    const game = games.get(owner.name) ?? { owner, parts: [] };
    // What the user has linked as a game of its own is not offered to `owner` again.
    const isLinkedElsewhere = (directory: string) =>
      entries.some(
        ({ key, name, removed, sources }) =>
          !removed && (key ?? name) !== owner.name && sources?.some(({ root }) => root && isWithin(root, directory)),
      );
    const isNew = ({ source, doubt }: Measured) =>
      !game.parts.some((part) => part.source.root === source.root) && !(doubt && isLinkedElsewhere(source.root));
    game.parts.push(...(await measureUnlistedSaves(site, owner, found, folders)).filter(isNew));
    games.set(owner.name, game);
  }
  return [...games.values()].flatMap(({ owner: { name, title, steam }, parts }) => {
    const groups = [parts.filter(({ doubt }) => !doubt), ...parts.filter(({ doubt }) => doubt).map((part) => [part])];
    return groups.filter((group) => group.length > 0).map((group) => ({ ...toFound(name, group), title, steam }));
  });
}
