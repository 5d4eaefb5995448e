// The games that no manifest leads to, found by what the engines know.
import { basename } from 'node:path';
import type { NewSource } from '../../shared/sources.ts';
import { engines } from '../engines/index.ts';
import { discoverGames } from '../games/linked-game/grouping/discover.ts';
import { locateSources } from '../games/linked-game/grouping/preview.ts';
import type { Computer } from './computer.ts';
import { isWithin, type DirectoryCache } from './directory-cache.ts';
import { measureSource, toFound, type Found, type Measured } from './found.ts';
import { createKeyResolver } from './keys.ts';
import type { Owner, Owners } from './owners.ts';
import type { Site } from './site.ts';

/** The other folders in which an installed game keeps the same saves. `sites` are those that it may use. */
export async function findMirrors(
  parts: Measured[],
  own: Computer,
  sites: Site[],
  folders: DirectoryCache,
): Promise<Measured[]> {
  const files = parts.flatMap((part) => [...part.files.keys()]);
  if (!engines.some(({ isMirrored }) => isMirrored && files.some(isMirrored))) return [];
  const computer = { ...own, prefixes: [...new Set(sites.flatMap(({ user }) => user ?? []))] };
  const isKnown = (folder: string) => files.some((file) => isWithin(file, folder));
  const mirrors = new Set<string>();
  for (const install of new Set(sites.flatMap((site) => site.install ?? []))) {
    const roots = (await locateSources(install, computer).catch(() => [])).map(({ root }) => folders.real(root));
    if (roots.some(isKnown)) for (const root of roots) if (!isKnown(root)) mirrors.add(root);
  }
  const keyOf = createKeyResolver(sites, folders);
  const measured = await Promise.all(Array.from(mirrors, (root) => measureSource({ root, key: keyOf(root) })));
  return measured.filter(({ doubt }) => !doubt);
}

/** Searches the installed games among `sites`, and the engines' usual places. */
export async function findByEngines(
  own: Computer,
  sites: Site[],
  owners: Owners,
  known: Found[],
  folders: DirectoryCache,
): Promise<Found[]> {
  const viaByUser = new Map(sites.flatMap(({ user, via }) => (user ? [[user, via] as const] : [])));
  const computer = { ...own, prefixes: [...viaByUser.keys()], onReadError: folders.reportError.bind(folders) };
  const certain = known.filter(({ doubt }) => !doubt);
  const roots = certain.flatMap((game) => game.folders);
  const usedNames = new Set(certain.map(({ name }) => name));
  const isKnown = (directory: string) => roots.some((root) => isWithin(root, directory) || isWithin(directory, root));
  const found: Found[] = [];
  let getKey: ReturnType<typeof createKeyResolver> | undefined;

  /** The game is named after `owner`, unless that has its saves already and these are another game's. */
  async function addGame(
    engineName: string,
    owner: Owner | undefined,
    located: NewSource[],
    via: (string | undefined)[],
  ) {
    const sources = located.map((source) => ({ ...source, root: folders.real(source.root) }));
    if (sources.some(({ root }) => isKnown(root))) return;
    const { name = engineName, title, steam } = owner && !usedNames.has(owner.name) ? owner : ({} as Partial<Owner>);
    const keyed = sources.map((source) => ({
      ...source,
      key: (getKey ??= createKeyResolver(sites, folders))(source.root),
    }));
    const parts = await Promise.all(keyed.map((source) => measureSource(source)));
    for (const { unreadable } of parts) folders.reportUnreadable(unreadable);
    const game = toFound(name, parts);
    if (game.files === 0) return;
    roots.push(...game.folders);
    usedNames.add(name);
    found.push({ ...game, title, steam, via: via.flatMap((label) => label ?? []) });
  }

  for (const site of sites) {
    const { install, via } = site;
    if (!install || !folders.stat(install)?.isDirectory()) continue;
    // A directory that no engine knows is returned as it is.
    const sources = await locateSources(install, computer).catch(() => []);
    if (!sources[0] || isWithin(install, sources[0].root)) continue;
    await addGame(basename(install), owners.getOwner(site), sources, [via]);
  }
  const games = await discoverGames(computer, isKnown);
  for (const { name, engine, folder } of games) {
    const [user, via] = [...viaByUser].find(([directory]) => isWithin(folder, directory)) ?? [];
    const isOnlyGame = user !== undefined && games.filter((other) => isWithin(other.folder, user)).length === 1;
    const owner = isOnlyGame ? owners.getPrefixOwner({ user }) : undefined;
    await addGame(name, owner?.isGame ? owner : undefined, [{ root: folder }], [via, engine]);
  }
  return found;
}
