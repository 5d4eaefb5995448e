// A source's key is its folder as a manifest's path, by which another computer finds it.
import { join, relative, sep } from 'node:path';
import type { NewSource } from '../../shared/sources.ts';
import { engines } from '../engines/index.ts';
import { letters, toPattern } from '../engines/save-locations.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { isWithin, type DirectoryCache } from './directory-cache.ts';
import { IN_HOME, toManifestPath, type Placeholder } from './manifest-path.ts';
import type { Site } from './site.ts';

type Keyed = Pick<NewSource, 'key' | 'include' | 'role'>;
type KeyedGame = Pick<CatalogEntry, 'key'> & { sources?: Keyed[] };

/** Gives a folder's key, from the nearest place. */
export function createKeyResolver(sites: Site[], folders: DirectoryCache): (root: string) => string | undefined {
  const tops = (['<base>', '<home>', ...Object.keys(IN_HOME)] as Placeholder[])
    .flatMap((place) => {
      const spots = sites.flatMap((site) => site.spots(place));
      return spots.flatMap((spot) => folders.findAll(...spot)).map((top) => ({ place, top: folders.real(top) }));
    })
    // On macOS it stands in for XDG's places, but engines and manifests name it from the home folder.
    .filter(({ top }) => !top.endsWith(join('Library', 'Application Support')))
    .sort((a, b) => b.top.length - a.top.length);
  return (root) => {
    const nearest = tops.find(({ top }) => isWithin(root, top));
    return nearest && `${nearest.place}/${relative(nearest.top, root).replaceAll(sep, '/')}`;
  };
}

const literalLength = ({ place }: { place: { path: string } }) => place.path.replaceAll(/<\w+>/g, '').length;

/** The one that spells out most comes first. */
const USUAL = engines
  .flatMap((engine) => (engine.places ?? []).map((place) => ({ engine, place })))
  .sort((a, b) => literalLength(b) - literalLength(a))
  .map((usual) => {
    const path = toManifestPath(usual.place.path.replace('<game>', '<title>'), { game: '' }) ?? '';
    return { ...usual, pattern: new RegExp(`^${toPattern(path.replace('<title>', '<game>'))}(?<rest>/.*)?$`, 'i') };
  });

/** The engine's usual place that a key lies in, on `os` or any system, and the names below that. */
export function getDefaultLocation(key: string, os?: string) {
  for (const { engine, place, pattern } of USUAL) {
    const groups = pattern.exec(key)?.groups;
    if (!groups || (os && os !== place.os)) continue;
    const { company, name = place.name, rest = '' } = groups;
    const id = [engine.name, letters(company), letters(name)].join(':');
    return { engine, path: place.path, company, name, id, below: rest.split('/').filter(Boolean) };
  }
  return undefined;
}

/** As it is written and, in an engine's usual place, as it reads on every system. */
function spellingsOf(key: string): string[][] {
  const usual = getDefaultLocation(key);
  return [key.split('/').filter(Boolean), ...(usual ? [[usual.id, ...usual.below]] : [])];
}

/** The names that lead from one source's folder down to the other's. */
function namesDown({ key: outer, include }: Keyed, { key: inner }: Keyed): string[] | undefined {
  // Another computer's key must not lead out of a folder.
  if (!outer || !inner || /\/\.\.(\/|$)|\\/.test(outer === inner ? '' : `${outer}/${inner}`)) return undefined;
  const [above, below] = [spellingsOf(outer), spellingsOf(inner)];
  for (const [kind, start] of above.entries()) {
    const names = below[kind] ?? [];
    if (!start.every((name, at) => name.toLowerCase() === names[at]?.toLowerCase())) continue;
    const rest = names.slice(start.length);
    const leadsThere = (glob: string) => glob.split('/')[0]?.toLowerCase() === rest[0]?.toLowerCase();
    // A few files of a folder that many games share do not take in those games.
    if (rest.length === 0 || !include || above.length > 1 || include.some(leadsThere)) return rest;
  }
  return undefined;
}

/** The path from one source's root to the other's: empty for the same, undefined unless one contains the other. */
export function findKeyOffset(from: Keyed, to: Keyed): string[] | undefined {
  return namesDown(from, to) ?? namesDown(to, from)?.map(() => '..');
}

/**
 * What their titles and keys say of two computers' games, or undefined if they do not decide it. `nested` is one game
 * whose sources are rooted at different levels.
 */
export function compareGames(a: KeyedGame, b: KeyedGame): 'same' | 'nested' | 'other' | undefined {
  if (a.key && b.key) return a.key.toLowerCase() === b.key.toLowerCase() ? 'same' : 'other';
  // Every installed game has a `<base>` of its own.
  const listKeyed = ({ sources = [] }: KeyedGame) =>
    sources.filter(({ key, role }) => key && !role && !key.startsWith('<base>'));
  const [sourcesOfA, sourcesOfB] = [listKeyed(a), listKeyed(b)];
  const offsets = sourcesOfA.flatMap((source) => sourcesOfB.map((other) => findKeyOffset(source, other)));
  if (offsets.some((offset) => offset?.length === 0)) return 'same';
  if (offsets.some(Boolean)) return 'nested';
  const isEngineDirectory = ({ key = '' }: Keyed) => getDefaultLocation(key) !== undefined;
  const areBothFromEngines =
    !a.key && !b.key && sourcesOfA.some(isEngineDirectory) && sourcesOfB.some(isEngineDirectory);
  return areBothFromEngines ? 'other' : undefined;
}
