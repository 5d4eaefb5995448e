// Translates the paths in a game's history when its sources are renamed, merged or rooted at another level.
import { resolve } from 'node:path';
import type { Corrections } from '../../../shared/corrections.ts';
import { joinSourcePath, type Source } from '../../../shared/sources.ts';
import { SourcePaths, getRelativePath } from '../linked-game/scan/source-paths.ts';
import { selectBest } from './file-match.ts';
import { hasSameIdentity } from './source-identity.ts';

/** Keeps a trailing `/`. Returns `name:` or an empty string for a directory that has become a source's root. */
export type PathMapping = (path: string) => string;

/**
 * Maps each path to the path of the same location under `newSources`. To merge two sources, give them the same root in
 * `oldSources`. The paths of an unbound source go to the new source with its identity.
 */
export function createPathMapping(oldSources: readonly Source[], newSources: readonly Source[]): PathMapping {
  const [oldPaths, newPaths] = [new SourcePaths(oldSources), new SourcePaths(newSources)];

  function findOwner(oldSource: Source, oldInner: string) {
    if (!oldSource.root) {
      const source = newPaths.sources.find((candidate) => hasSameIdentity(candidate, oldSource));
      return source && { source, inner: oldInner };
    }
    const location = resolve(oldSource.root, oldInner);
    const candidates = newPaths.sources.flatMap((source) => {
      const inner = source.root ? getRelativePath(source.root, location) : undefined;
      return inner === undefined ? [] : { source, inner };
    });
    return selectBest(candidates, ({ source, inner }) => [
      inner !== '' && newPaths.covers(joinSourcePath(source, inner)),
      source.role === oldSource.role,
      hasSameIdentity(source, oldSource),
      source.root.length,
    ]);
  }

  return (path) => {
    const suffix = path.endsWith('/') ? '/' : '';
    const { source, inner } = oldPaths.split(suffix ? path.slice(0, -1) : path);
    const owner = findOwner(source, inner);
    if (!owner) return path;
    return joinSourcePath(owner.source, owner.inner && newPaths.applySpellings(owner.source, owner.inner) + suffix);
  };
}

export function isSourceRoot(path: string): boolean {
  return /^([^/:]*:)?$/.test(path);
}

export function mapPaths(paths: readonly string[], mapPath: PathMapping): string[] {
  return [...new Set(paths.map(mapPath))].filter((path) => !isSourceRoot(path));
}

export function mapCorrections(corrections: Corrections, mapPath: PathMapping): Corrections {
  const { joined, split, leftOut, takenIn } = corrections;
  return {
    joined: joined.map(({ slot, paths }) => ({
      slot: slot.startsWith('/') ? slot : mapPath(slot),
      paths: mapPaths(paths, mapPath),
    })),
    split: mapPaths(split, mapPath),
    leftOut: mapPaths(leftOut, mapPath),
    takenIn: mapPaths(takenIn, mapPath),
  };
}
