// Which listed game each search result belongs to.
import { hasSameSelection, type NewSource } from '../../shared/sources.ts';
import { isAwaitingBinding, type CatalogEntry } from '../games/catalog/entry.ts';
import { getRelativePath } from '../games/linked-game/scan/source-paths.ts';
import { prefixPatterns } from './binding/align-sources.ts';
import { isSameSteamDirectory } from './binding/steam-library.ts';
import type { AmbiguityDetector } from './ambiguity.ts';
import { isWithin } from './directory-cache.ts';
import type { Found } from './found.ts';
import { compareGames, findKeyOffset } from './keys.ts';
import { keyOfName } from './manifest-path.ts';

type SourceTest = (listed: NewSource, found: NewSource) => boolean;

/** Whether `listed` includes every file that `found` can. */
function coversSource(listed: NewSource, { root, include }: NewSource): boolean {
  if (!listed.root || !isWithin(root, listed.root)) return false;
  if (!listed.include) return true;
  const prefix = getRelativePath(listed.root, root) ?? '';
  const hasPatterns = (patterns?: string[]) => patterns?.every((pattern) => listed.include?.includes(pattern)) ?? false;
  return hasPatterns(prefixPatterns(undefined, prefix)) || hasPatterns(prefixPatterns(include, prefix));
}

function hasSource(entry: CatalogEntry, found: NewSource, test: SourceTest): boolean {
  return entry.sources?.some((listed) => hasSameSelection(listed, found) && test(listed, found)) ?? false;
}

/** Whether the game came from another computer, and these saves are where it belongs on this one. */
function isAwaitedBy(entry: CatalogEntry, { title: key, name, sources }: Found): boolean {
  if (entry.key && key) return false;
  const isInInstall = (listed: NewSource, found: NewSource) =>
    listed.key?.startsWith('<base>') === true && findKeyOffset(found, listed) !== undefined;
  const hasSameName = keyOfName(entry.name) === keyOfName(name);
  if (hasSameName && sources.some((source) => hasSource(entry, source, isInInstall))) return true;
  const relation = compareGames(entry, { key, sources });
  return relation === 'same' || relation === 'nested';
}

/** Reduces `found.sources` to those that `entry` does not cover. */
export function markCovered(found: Found, entry: CatalogEntry): void {
  // A manifest knows better than an engine which of a directory's files are saves.
  const isManifestDecisive = entry.key !== undefined && !found.title;
  const covers: SourceTest = (listed, source) =>
    coversSource(listed, source) || (isManifestDecisive && isWithin(listed.root, source.root));
  found.sources = found.sources.filter((source) => !hasSource(entry, source, covers));
  // Steam can leave a copy in the library that a game has moved from.
  const isLeftover = (source: NewSource) =>
    entry.formerDirectories?.includes(source.root) && hasSource(entry, source, isSameSteamDirectory);
  if (entry.removed) found.doubt ??= 'removed';
  else found.protected = found.sources.every(isLeftover);
}

/** Sets `game` on each result that belongs to a listed game, and leaves it only the sources which that game lacks. */
export function markListed(results: Found[], entries: CatalogEntry[], ambiguityDetector: AmbiguityDetector): void {
  const entriesByTitle = new Map(entries.map((entry) => [entry.key, entry]));
  const candidates = entries.filter(({ isMerged }) => !isMerged);
  const untitled = candidates.filter(({ key }) => key === undefined);
  const unbound = candidates.filter(({ sources, removed }) => sources?.some(isAwaitingBinding) && !removed);
  const overlaps: SourceTest = (listed, found) =>
    coversSource(listed, found) ||
    (isWithin(listed.root, found.root) && !ambiguityDetector.isShared({ key: '', ...found }));
  for (const found of results) {
    const { title, doubt, sources } = found;
    const findOverlapping = (test: SourceTest) =>
      (title ? untitled : candidates).find((entry) => !doubt && sources.some((one) => hasSource(entry, one, test)));
    const listed =
      (title ? entriesByTitle.get(title) : undefined) ??
      findOverlapping(overlaps) ??
      findOverlapping(isSameSteamDirectory) ??
      candidates.find((entry) => sources.every((source) => hasSource(entry, source, coversSource)));
    const isUnclaimed = !doubt && (!listed || listed.removed);
    const entry = (isUnclaimed && unbound.find((other) => isAwaitedBy(other, found))) || listed;
    if (!entry) continue;
    found.game = entry.id;
    markCovered(found, entry);
  }
}
