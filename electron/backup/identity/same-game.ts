// Whether a listed game and one in the backup are the same game.
import { sep } from 'node:path';
import { foldCase, type Source, type SourceDescription } from '../../../shared/sources.ts';
import { findNameOffset, listPathNames } from '../../discovery/binding/locate-source.ts';
import { compareGames } from '../../discovery/keys.ts';
import { letters } from '../../engines/save-locations.ts';
import type { CatalogEntry } from '../../games/catalog/catalog.ts';
import { matchRoots } from '../../games/catalog/file-match.ts';
import { listCurrentPaths } from '../../games/catalog/known-paths.ts';
import type { Peer } from './peers.ts';
import { readKeyDigests } from './structure.ts';

/** `unknown` where nothing contradicts it, as when one of them has no files. */
export type GameComparison = 'same' | 'other' | 'unknown';

/** A common extension is evidence only in directories of the same name. */
function haveSimilarFiles(local: Source, localPaths: string[], described: SourceDescription): boolean {
  const localNames = listPathNames(local).map((name) => letters(name));
  const describedNames = listPathNames(described).map((name) => letters(name));
  const haveCommonName = describedNames.length === 0 || describedNames.some((name) => localNames.includes(name));
  // The slots of a game that was sampled by an earlier release may be directories.
  const directories = localPaths.flatMap((path) => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : []));
  const matches = matchRoots(described.samplePaths, [...localPaths, ...new Set(directories)], local.root.split(sep));
  return matches.some(({ distinctiveCount }) => distinctiveCount > 0 || haveCommonName);
}

/** Whether one side was linked by the game's directory before its first save, and the other by the saves within it. */
function isParentWithoutSaves(local: Source, localPaths: string[], described: SourceDescription): boolean {
  const localNames = listPathNames(local);
  const offset = findNameOffset(localNames, listPathNames(described));
  if (!Array.isArray(offset) || offset.length === 0) return false;
  const isAbove = offset[0] === '..';
  const prefix = foldCase(`${(isAbove ? localNames.slice(-offset.length) : offset).join('/')}/`);
  return !(isAbove ? described.samplePaths : localPaths).some((path) => foldCase(path).startsWith(prefix));
}

/** For games that have the same name, but whose titles and keys do not decide it. */
async function compareFiles({ sources = [] }: CatalogEntry, peers: Peer[]): Promise<GameComparison> {
  const paths = await listCurrentPaths(sources);
  const local = sources.filter(({ name, role }) => !role && paths.get(name)?.length);
  const described = peers
    .flatMap((peer) => peer.sources)
    .filter(({ role, samplePaths }) => !role && samplePaths.length);
  if (local.length === 0 || described.length === 0) return 'unknown';
  const isSimilar = (source: Source) =>
    described.some((other) => haveSimilarFiles(source, paths.get(source.name) ?? [], other));
  const isUnplayed = (source: Source) =>
    described.some((other) => isParentWithoutSaves(source, paths.get(source.name) ?? [], other));
  if (!local.some(isSimilar)) return local.some(isUnplayed) ? 'unknown' : 'other';
  const theirDigests = peers.flatMap(({ label }) => label.keyDigests ?? []);
  const ownDigests = theirDigests.length > 0 ? ((await readKeyDigests(sources, paths)) ?? []) : [];
  return ownDigests.length === 0 || ownDigests.some((digest) => theirDigests.includes(digest)) ? 'same' : 'other';
}

export function getMatchingName({ kind, key, name }: Pick<CatalogEntry, 'kind' | 'key' | 'name'>): string {
  return `${kind}\0${foldCase(key ?? name)}`;
}

/** With `isNamesake`, the files decide where titles and keys do not. */
export async function compareWithBackup(
  entry: CatalogEntry,
  peers: Peer[],
  isNamesake: boolean,
): Promise<GameComparison> {
  const relations = peers.map(({ label }) => compareGames(entry, label));
  if (relations.includes('same') || relations.includes('nested')) return 'same';
  if (relations.includes('other')) return 'other';
  return isNamesake && entry.sources ? compareFiles(entry, peers) : 'unknown';
}
