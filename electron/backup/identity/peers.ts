// What the other writers in a game's backup directory say about its sources.
import { joinSourcePath, type SourceDescription } from '../../../shared/sources.ts';
import { groupBySource } from '../../games/catalog/known-paths.ts';
import { deduplicateIdentities } from '../../games/catalog/source-identity.ts';
import { getPrefix, isOwnWriter } from '../computer.ts';
import type { GameDirectory } from '../game-directory.ts';
import type { GameLabel } from '../game-label.ts';
import type { ActiveSettings } from '../settings.ts';

export interface Peer {
  writer: string;
  label: GameLabel;
  sources: (SourceDescription & { hasSlots: boolean })[];
  /** Its slots' ids and its sample paths, with their sources' prefixes. */
  paths: string[];
}

/** A label from release 1f154a5 has no rank. Its writer cannot adopt other names, so it comes first. */
const getRank = ({ label }: Pick<Peer, 'label'>) => label.rank ?? -1;

function listSlotIds({ chains }: GameDirectory, writer: string): string[] {
  const ids = chains.flatMap((chain) =>
    chain.writer === writer && !chain.last.trashed ? (chain.last.slot ?? []) : [],
  );
  return ids.filter((id) => !id.startsWith('/'));
}

function toPeer(directory: GameDirectory, writer: string, label: GameLabel): Peer {
  const labelled = deduplicateIdentities(label.sources?.length ? label.sources : [{ name: '' }]);
  const slotIds = listSlotIds(directory, writer);
  const unbound = labelled.map((source) => ({ ...source, root: '' }));
  const idsBySource = groupBySource(unbound, slotIds);
  const sources = labelled.map((source) => ({
    ...source,
    hasSlots: Boolean(idsBySource.get(source.name)?.length),
    samplePaths: [...new Set([...(source.samplePaths ?? []), ...(idsBySource.get(source.name) ?? [])])],
  }));
  const paths = sources.flatMap((source) => source.samplePaths.map((path) => joinSourcePath(source, path)));
  return { writer, label, sources, paths };
}

/** The writers whose history store was replaced when the game's paths were renamed. Their files are obsolete. */
export function listReplacedWriters({ games }: GameDirectory): string[] {
  return [...games].flatMap(([writer, { label }]) =>
    (label.formerWriters ?? []).filter((former) => former !== writer && getPrefix(former) === getPrefix(writer)),
  );
}

/** All current writers that have a label, including this computer's, by rank. */
export function listPeers(directory: GameDirectory, ownFormerWriters: string[] = []): Peer[] {
  const replaced = [...listReplacedWriters(directory), ...ownFormerWriters];
  const peers = [...directory.games]
    .filter(([writer]) => !replaced.includes(writer))
    .map(([writer, { label }]) => toPeer(directory, writer, label));
  return peers.sort((a, b) => getRank(a) - getRank(b) || a.writer.localeCompare(b.writer));
}

/** A computer that joins ranks after all others. One that upgrades after another has adopted its names stays first. */
export function getOwnRank(settings: ActiveSettings, directory: GameDirectory): number {
  const labels = [...directory.games].map(([writer, { label }]) => ({
    isOwn: isOwnWriter(settings, writer),
    ...label,
  }));
  const storedRank = labels.find(({ isOwn, rank }) => isOwn && rank !== undefined)?.rank;
  const otherRanks = labels.filter(({ isOwn }) => !isOwn).map(({ rank }) => rank);
  const wasAdopted = labels.some(({ isOwn }) => isOwn) && otherRanks.some((rank) => rank !== undefined);
  return storedRank ?? (wasAdopted ? 0 : Math.max(-1, ...otherRanks.map((rank) => rank ?? 0)) + 1);
}

export function hasHigherRank(peer: Peer, settings: ActiveSettings, ownRank: number): boolean {
  return (getRank(peer) - ownRank || getPrefix(peer.writer).localeCompare(getPrefix(settings.computer.id))) < 0;
}
