// The paths that the user excluded in Ludusavi, as the globs of a source.
import { isAbsolute, sep } from 'node:path';
import type { NewSource } from '../../../shared/sources.ts';
import { resolveRealPath } from '../../games/catalog/directories.ts';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import type { Found } from '../found.ts';
import { isGlob } from '../manifest-path.ts';
import { toGlob } from '../match.ts';
import type { PathExclusions } from '../settings.ts';
import { getPathSuffix, renderPath } from './config.ts';

/** A source's root has its links resolved. */
function renderRealPath(path: string, home: string): string {
  const rendered = renderPath(path, home);
  return isAbsolute(rendered) ? renderPath(resolveRealPath(rendered), home) : rendered;
}

/** The globs within `root` that the user excluded, for all games or for the game `name`. */
function listExclusions(
  { ignoredPaths, toggledPaths }: PathExclusions,
  name: string,
  root: string,
  home: string,
): string[] {
  const toggles = Object.entries(toggledPaths[name] ?? {}).map(([path, isOn]) => ({
    path: renderRealPath(path, home),
    isOn,
  }));
  // A source cannot include again part of what it excludes, so such a directory stays whole.
  const isOverridden = (outer: string) => toggles.some(({ path, isOn }) => isOn && getPathSuffix(path, outer));
  const toggledOff = toggles
    .filter(({ path, isOn }) => !isOn && !isOverridden(path))
    .map(({ path }) => ({ path, toPattern: escapeGlob }));
  const filtered = ignoredPaths
    .filter((path) => path.trim())
    .map((path) => ({ path: renderRealPath(path, home), toPattern: (inner: string) => toGlob([inner]) }));
  return [...toggledOff, ...filtered].flatMap(({ path, toPattern }) => {
    if (getPathSuffix(root, path) !== undefined) return '**';
    const suffix = getPathSuffix(path, root);
    if (suffix) return toPattern(suffix.slice(1));
    const [start = '', rest] = path.split(/(?:^|\/)(?=\*\*\/)(.*)/);
    return rest && !isGlob(start) && (!start || getPathSuffix(root, start) !== undefined) ? toPattern(rest) : [];
  });
}

export function withExclusions<Item extends NewSource>(
  source: Item,
  exclusions: PathExclusions,
  name: string,
  home: string,
): Item {
  const added =
    source.root && !source.container ? listExclusions(exclusions, name, source.root.replaceAll(sep, '/'), home) : [];
  return added.length > 0 ? { ...source, exclude: [...new Set([...(source.exclude ?? []), ...added])] } : source;
}

/** For the sources that a search adds. A game that would be left without any file is not selected instead. */
export function applyExclusions(found: Found, exclusions: PathExclusions, home: string): void {
  const sources = found.sources.map((source) => withExclusions(source, exclusions, found.name, renderPath(home, '')));
  if (sources.length > 0 && sources.every(({ exclude }) => exclude?.includes('**'))) found.doubt ??= 'excluded';
  else found.sources = sources;
}
