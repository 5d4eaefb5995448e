// A file's path names its source, so the computers that share a game must name its sources alike. Each computer has a
// rank, in the order of joining, and adopts the names of those before it.
import { areSourcesEqual, type Source } from '../../../shared/sources.ts';
import { alignSources, toUnboundSource } from '../../discovery/binding/align-sources.ts';
import type { CatalogEntry } from '../../games/catalog/catalog.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { listCurrentPaths } from '../../games/catalog/known-paths.ts';
import type { PathMapping } from '../../games/catalog/path-mapping.ts';
import { hasSameIdentity, listIdentities, mergeIdentities } from '../../games/catalog/source-identity.ts';
import type { Peer } from './peers.ts';

/** Whether each name that both sides use means the same source, and no source has two names. */
export function areSourcesCompatible(local: readonly Source[], { sources: described }: Pick<Peer, 'sources'>): boolean {
  return described.every((source) => {
    const namesake = local.find(({ name }) => name === source.name);
    if (namesake) return hasSameIdentity(namesake, source);
    return !local.some((own) => hasSameIdentity(own, source) && !described.some(({ name }) => name === own.name));
  });
}

/** Whether both sides have the same sources, all bound here, so that no file has to be listed. */
function isAligned(local: readonly Source[], { sources: described }: Peer): boolean {
  const isSame = (source: Source) =>
    !isAwaitingBinding(source) &&
    described.some(
      (other) =>
        other.name === source.name &&
        hasSameIdentity(other, source) &&
        mergeIdentities(source, other).length === listIdentities(source).length,
    );
  return local.length === described.length && local.every(isSame);
}

export interface Renaming {
  sources: Source[];
  mapPath: PathMapping;
}

/** Aligns the entry's sources with each of `leaders` in turn, unless that contradicts an earlier one. */
export async function planAlignment(entry: CatalogEntry, leaders: Peer[]): Promise<Renaming | undefined> {
  let sources = entry.sources ?? [];
  let mapPath: PathMapping = (path) => path;
  const agreed: Peer[] = [];
  for (const leader of leaders) {
    const isPairedWith = (source: Source) => (peer: Peer) =>
      peer.sources.some((other) => other.name === source.name && hasSameIdentity(other, source));
    const local = sources;
    if (isAligned(local, leader)) {
      agreed.push(leader);
      continue;
    }
    const alignment = alignSources({
      local,
      localPaths: await listCurrentPaths(local),
      described: leader.sources,
      isPaired: (source) => agreed.some(isPairedWith(source)),
      // A manifest knows better than an engine which of a directory's files are saves.
      shouldDrop: (_, isRedundant) => isRedundant && !entry.key && leader.label.key !== undefined,
    });
    if (!agreed.every((peer) => areSourcesCompatible(alignment.sources, peer))) continue;
    agreed.push(leader);
    if (areSourcesEqual(alignment.sources, sources)) continue;
    const mapEarlier = mapPath;
    mapPath = (path) => alignment.mapPath(mapEarlier(path));
    sources = alignment.sources;
  }
  return areSourcesEqual(sources, entry.sources) ? undefined : { sources, mapPath };
}

/** The other computers' sources of saves that the game lacks here, except those named in `excludedNames`. */
export function listNewSources(local: readonly Source[], peers: Peer[], excludedNames: string[]): Source[] {
  const sources = [...local];
  for (const peer of peers) {
    if (!areSourcesCompatible(sources, peer)) continue;
    for (const source of peer.sources) {
      const isKnown = sources.some((own) => own.name === source.name || hasSameIdentity(own, source));
      const hasSaves = !source.role && source.hasSlots && !excludedNames.includes(source.name);
      if (hasSaves && !isKnown) sources.push(toUnboundSource(source));
    }
  }
  return sources.slice(local.length);
}
