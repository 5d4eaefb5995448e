// Comparing the directories that entries and users name.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { hasSameSelection, type NewSource } from '../../../shared/sources.ts';
import { resolveRealPath as resolveExistingPath } from '../../filesystem/real-path.ts';
import { SourcePaths, listPathPrefixes, getRelativePath } from '../linked-game/scan/source-paths.ts';
import { statIfPresent } from '../../filesystem/fingerprint.ts';

/** Resolves the links in the part of the path that exists. */
export function resolveRealPath(directory: string): string {
  const path = resolve(directory);
  if (existsSync(path)) return resolveExistingPath(path);
  return dirname(path) === path ? path : join(resolveRealPath(dirname(path)), basename(path));
}

export function withRealRoot<Item extends NewSource>(source: Item): Item {
  return { ...source, root: source.root && resolveRealPath(source.root) };
}

export function isSameDirectory(a: string, b: string): boolean {
  // `relative` is slow, and a new game is compared with every listed one.
  const hasSameName = basename(a).toLowerCase() === basename(b).toLowerCase() || a.endsWith('.') || b.endsWith('.');
  return a !== '' && b !== '' && hasSameName && relative(a, b) === '';
}

/** Games may share a root, from which each includes its own files. */
export function isSameBinding(a: NewSource, b: NewSource): boolean {
  return isSameDirectory(a.root, b.root) && String(a.include) === String(b.include) && hasSameSelection(a, b);
}

/** Whether `outer` can include a file that lies under `directory`, which may be its own root. */
export function reachesDirectory(outer: NewSource, directory: string): boolean {
  const inner = outer.root && directory ? getRelativePath(outer.root, directory) : undefined;
  if (!inner) return inner === '';
  const paths = new SourcePaths([{ ...outer, name: '' }]);
  const patterns = paths.patternsOf(paths.split('').source);
  const isExcluded = listPathPrefixes(inner).some((step) => patterns.excludes(step));
  return !isExcluded && (patterns.takes(inner) || patterns.reaches(inner));
}

/** Whether a file can belong to both sources. Two sets of patterns are assumed to be disjoint. */
export function doSourcesOverlap(a: NewSource, b: NewSource): boolean {
  if ((a.include && b.include) || a.container || b.container) return isSameBinding(a, b);
  return reachesDirectory(a, b.root) || reachesDirectory(b, a.root);
}

export function assertDirectory(path: string): void {
  if (statIfPresent(path)?.isDirectory()) return;
  throw new SlotkeeperError('no-folder', msg('{chosen} is not a folder.', { chosen: path }));
}
