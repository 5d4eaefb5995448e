// Locates a source's root by comparing the paths that it is known to contain with the files in a directory tree.
import { posix } from 'node:path';
import { getPathShape } from '../../../shared/corrections.ts';
import { foldCase } from '../../../shared/sources.ts';

/** A path relative to a directory: either only `..` segments, or only names. Empty for the directory itself. */
export type Offset = string[];

/** Each count includes the one before it. */
export interface RootMatch {
  offset: Offset;
  /** Files that have a known path. */
  exactCount: number;
  /** Files whose path differs from a known one only in its numbers or in the name of its slot's directory. */
  shapeCount: number;
  /** Files in a known directory with a known extension that few games use. */
  distinctiveCount: number;
  /** Files in a known directory with any known extension. */
  extensionCount: number;
}

const COMMON_EXTENSION = /^(\.(json|xml|txt|ini|cfg|dat|data|bin|db|sav|save|png|jpe?g|zip|bak|vdf|\d+))?$/;

export function getExtension(path: string): string {
  return foldCase(posix.extname(path));
}

function getShapeKey(path: string): string {
  return getPathShape(path.replace(/[^/]+(?=\/[^/]+$)/, '*'));
}

function getExtensionKey(path: string): string {
  return `${getPathShape(posix.dirname(path))}/${posix.extname(path)}`;
}

/**
 * Returns each root under which some of `filePaths` resemble `knownPaths`. `filePaths` are relative to a directory
 * whose own path ends in `directoryNames`, so a root can also lie above that directory.
 */
export function matchRoots(knownPaths: string[], filePaths: Iterable<string>, directoryNames: string[]): RootMatch[] {
  const exactKeys = new Set(knownPaths.map(foldCase));
  const shapeKeys = new Set(Array.from(exactKeys, getShapeKey));
  const extensionKeys = new Set(Array.from(exactKeys, getExtensionKey));
  const depths = new Set(knownPaths.map((path) => path.split('/').length));
  const maxLevelsUp = Math.min(directoryNames.length, Math.max(0, ...depths) - 1);
  // A root above the directory is valid only if the known paths lead down through that directory.
  const upwardPrefixes = new Map<number, string>();
  for (let levelCount = 1; levelCount <= maxLevelsUp; levelCount++) {
    const prefix = foldCase(`${directoryNames.slice(-levelCount).join('/')}/`);
    if ([...exactKeys].some((path) => path.startsWith(prefix))) upwardPrefixes.set(levelCount, prefix);
  }

  const matches = new Map<string, RootMatch>();
  for (const filePath of filePaths) {
    const names = filePath.split('/');
    for (const depth of depths) {
      const levelsUp = depth - names.length;
      const prefix = levelsUp > 0 ? upwardPrefixes.get(levelsUp) : '';
      if (prefix === undefined) continue;
      const path = prefix + foldCase(names.slice(-depth).join('/'));
      const hasShape = shapeKeys.has(getShapeKey(path));
      if (!hasShape && !extensionKeys.has(getExtensionKey(path))) continue;
      const offset = levelsUp > 0 ? Array<string>(levelsUp).fill('..') : names.slice(0, -depth);
      const match = matches.get(offset.join('/')) ?? createEmptyMatch(offset);
      match.exactCount += Number(exactKeys.has(path));
      match.shapeCount += Number(hasShape);
      match.distinctiveCount += Number(hasShape || !COMMON_EXTENSION.test(posix.extname(path)));
      match.extensionCount++;
      matches.set(offset.join('/'), match);
    }
  }
  return [...matches.values()];
}

export function createEmptyMatch(offset: Offset): RootMatch {
  return { offset, exactCount: 0, shapeCount: 0, distinctiveCount: 0, extensionCount: 0 };
}

/** Compares the scores element by element. Of equal candidates, the first wins. */
export function selectBest<Item>(candidates: Item[], getScore: (candidate: Item) => (number | boolean)[]) {
  const scored = candidates.map((candidate) => ({ candidate, score: getScore(candidate).map(Number) }));
  scored.sort((a, b) => b.score.map((value, index) => value - (a.score[index] ?? 0)).find(Boolean) ?? 0);
  return scored[0]?.candidate;
}

/** At most `maxCount` representative paths: one for each directory and extension, then one for each shape. */
export function samplePaths(paths: string[], maxCount: number): string[] {
  const sorted = paths.toSorted().sort((a, b) => a.split('/').length - b.split('/').length);
  function selectDistinct(getKey: (path: string) => string): string[] {
    const pathsByKey = new Map<string, string>();
    for (const path of sorted) {
      const key = getKey(foldCase(path));
      if (!pathsByKey.has(key)) pathsByKey.set(key, path);
    }
    return [...pathsByKey.values()];
  }
  const selected = [...selectDistinct(getExtensionKey).slice(0, maxCount / 2), ...selectDistinct(getShapeKey)];
  return [...new Set(selected)].slice(0, maxCount);
}
