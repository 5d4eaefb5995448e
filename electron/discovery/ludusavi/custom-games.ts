// A custom game's paths as sources.
import { isAbsolute, join, parse } from 'node:path';
import type { NewSource } from '../../../shared/sources.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { isGlob, keyOfName, toManifestPath } from '../manifest-path.ts';
import { matchesBelow, findMatches, type Match } from '../match.ts';
import type { Site } from '../site.ts';
import { renderPath, type CustomGame } from './config.ts';
import { getKeyedPath } from './path-keys.ts';

/** Each is an absolute path of any system, or a manifest's path. */
export function listCustomPatterns({ name, files, installDir }: CustomGame, home: string): string[] {
  return files
    .filter((path) => path.trim())
    .map((path) => renderPath(path.trim(), home))
    .map((path) => (path.startsWith('<') && toManifestPath(path, { game: installDir[0] ?? name })) || path);
}

/** Splits an absolute `pattern` at its last existing ancestor, since those above it need not be listable. */
function splitPattern(pattern: string, directories: DirectoryCache): { root: string; names: string[] } {
  let { root } = parse(pattern);
  const names = pattern.slice(root.length).split('/');
  for (const name of names.slice(0, -1)) {
    if (isGlob(name) || !directories.stat(join(root, name))?.isDirectory()) break;
    root = join(root, name);
    names.shift();
  }
  return { root, names };
}

/** The sources that `pattern` makes on this computer. A file that the game has yet to create counts too. */
export function findCustomSources(
  game: CustomGame,
  pattern: string,
  { sites, directories, home }: { sites: Site[]; directories: DirectoryCache; home: string },
): NewSource[] {
  const toSource = ({ root, key, include }: Pick<Match, 'root' | 'include'> & { key?: string }) => ({
    root: directories.real(root),
    key,
    include,
  });
  if (isAbsolute(pattern)) {
    const { root, names } = splitPattern(pattern, directories);
    return matchesBelow(root, '', names, directories).map((match) => {
      const { key } = getKeyedPath(`${renderPath(directories.real(match.root), home)}/`, home);
      return toSource({ ...match, key: key?.slice(0, -1) });
    });
  }
  if (toManifestPath(pattern, { game: '' }) === undefined && !pattern.startsWith('<winSavedGames>')) return [];
  const ownerKeys = [game.name, ...game.installDir].map(keyOfName);
  return sites
    .filter(({ owner, user }) => !owner || user || owner.some((key) => ownerKeys.includes(key)))
    .flatMap((site) =>
      findMatches({ ...site, cloudAppId: undefined }, { title: game.name, saves: [pattern] }, directories),
    )
    .filter(({ absent }) => !absent)
    .map(toSource);
}

/** One source for each root. */
export function mergeByRoot(sources: readonly NewSource[]): NewSource[] {
  const merged = new Map<string, NewSource>();
  for (const source of sources) {
    const { include } = merged.get(source.root) ?? source;
    merged.set(source.root, {
      ...source,
      include: include && source.include && [...new Set([...include, ...source.include])],
    });
  }
  return [...merged.values()];
}
