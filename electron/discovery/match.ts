// Which of a manifest's games may have saves in a site, and the sources that their paths make there.
import { sep } from 'node:path';
import picomatch from 'picomatch';
import type { NewSource } from '../../shared/sources.ts';
import type { DirectoryCache } from './directory-cache.ts';
import type { ManifestGame, ManifestIndex } from './manifest-index.ts';
import { ACCOUNT, isGlob, keyInShared, SHARED, splitPath, type Placeholder } from './manifest-path.ts';
import type { Site } from './site.ts';

/** `key` is the root as a manifest's path, which means the same on another computer. */
export interface Match extends NewSource {
  key: string;
  site: Site;
  /** The game's file is not there yet. */
  absent?: boolean;
}

/** Steam's and Epic's ids for a user, unlike the name of a profile that a player made. */
export const ACCOUNT_ID = /\d{5,}|[\da-f]{16,}/i;

/** Of the first key that a manifest knows. */
export function findOwners({ owner = [] }: Site, manifests: ManifestIndex[]): ManifestGame[] {
  for (const key of owner) {
    const games = manifests.flatMap((manifest) => manifest.find(key));
    if (games.length > 0) return games;
  }
  return [];
}

/** The games whose paths begin like something in the site's shared folders. */
export function findCandidateGames(site: Site, manifests: ManifestIndex[], folders: DirectoryCache): Set<ManifestGame> {
  const games = new Set<ManifestGame>();
  for (const [place, inner] of Object.entries(SHARED)) {
    for (const top of site.spots(place as Placeholder).flatMap((spot) => folders.findAll(...spot))) {
      for (const shared of ['', ...inner]) {
        const names = folders.findAll(top, shared).flatMap((folder) => folders.names(folder));
        for (const name of names.length > 0 ? [...names, '*'] : []) {
          const key = keyInShared(place, shared, name);
          for (const manifest of manifests) for (const game of manifest.find(key)) games.add(game);
        }
      }
    }
  }
  return games;
}

/** A manifest's globs know only `*`, `?` and `[]`. */
export function toGlob(names: string[]): string {
  return names
    .join('/')
    .replaceAll(ACCOUNT, '*')
    .replace(/[(){}!+@|^$"]/g, '\\$&')
    .replaceAll('[\\!', '[^');
}

export function matchesBelow(
  root: string,
  key: string,
  names: string[],
  folders: DirectoryCache,
): Omit<Match, 'site'>[] {
  const [name, ...rest] = names;
  const isFolder = (path: string) => folders.stat(path)?.isDirectory();
  if (name === undefined) return isFolder(root) ? [{ root, key }] : [];
  if (!isGlob(name)) {
    const all = folders.findAll(root, name);
    const inner = all.filter(isFolder);
    const below = inner.flatMap((folder) => matchesBelow(folder, `${key}/${name}`, rest, folders));
    if (rest.length > 0 || inner.length > 0) return below;
    return [{ root, key, include: [toGlob([name])], absent: all.length === 0 }];
  }
  const inside = (child: string) => matchesBelow(root + sep + child, `${key}/${child}`, rest, folders);
  // Brackets are often part of a name, as in `Event[0]`.
  const literal = name.includes('[') ? folders.child(root, name) : undefined;
  if (literal && isFolder(literal)) return inside(literal.slice(root.length + 1));
  const whole = { root, key, include: [toGlob(names)] };
  if (!name.includes(ACCOUNT)) return [whole];
  // An account's folder holds slots, and is no slot itself.
  const fits = name === ACCOUNT ? () => true : picomatch(toGlob([name]), { nocase: true, dot: true });
  const children = folders.names(root).filter((child) => fits(child));
  const isAccount = (child: string) => key.startsWith('<root>') || ACCOUNT_ID.test(child);
  const accounts = children.filter((child) => isAccount(child) && isFolder(root + sep + child));
  return [...accounts.flatMap(inside), ...(accounts.length < children.length ? [whole] : [])];
}

/** One match for each of the game's paths whose folder is in the site. */
export function findMatches(site: Site, game: ManifestGame, folders: DirectoryCache): Match[] {
  // Steam Cloud's folder is where many games save, and the manifest leaves it unsaid.
  const cloud = site.cloudAppId ? [`<root>/userdata/${ACCOUNT}/${site.cloudAppId}/remote`] : [];
  function matchesOf(path: string, role?: 'settings'): Match[] {
    const { place, names } = splitPath(path);
    const tops = site.spots(place).flatMap((spot) => folders.findAll(...spot));
    return tops.flatMap((top) => matchesBelow(top, place, names, folders)).map((match) => ({ ...match, site, role }));
  }
  return [
    ...[...game.saves, ...cloud].flatMap((path) => matchesOf(path)),
    ...(game.settings ?? []).flatMap((path) => matchesOf(path, 'settings')),
  ];
}
