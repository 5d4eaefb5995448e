// Prepares a linked game for an exchange: adopts the other computers' source names, spellings and new sources.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { areSourcesEqual, foldCase, joinSourcePath } from '../../../shared/sources.ts';
import type { KeyBinder } from '../../discovery/binding/bind-by-key.ts';
import { createSharedDirectoryTest } from '../../discovery/binding/shared-directory.ts';
import { thisComputer, type Computer } from '../../discovery/computer.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { readKnownPaths } from '../../games/catalog/known-paths.ts';
import { selectName } from '../../games/catalog/merge-entry.ts';
import { createPathMapping } from '../../games/catalog/path-mapping.ts';
import { renameSources } from '../../games/catalog/rename-sources.ts';
import { snapshotAndCheck } from '../../games/health/overview.ts';
import { listSources } from '../../games/linked-game/scan/listing.ts';
import { listPathPrefixes } from '../../games/linked-game/scan/source-paths.ts';
import { toRecord } from '../../games/linked-game/snapshot/record.ts';
import { getSlotIdentity, type Chain } from '../chain.ts';
import { getWriterId, isOwnWriter } from '../computer.ts';
import type { GameDirectory } from '../game-directory.ts';
import { Replica } from '../replica.ts';
import type { ActiveSettings } from '../settings.ts';
import type { GameState, State } from '../state.ts';
import { includeCompanions } from './companions.ts';
import { getOwnRank, listPeers, listReplacedWriters, hasHigherRank, type Peer } from './peers.ts';
import { areSourcesCompatible, listNewSources, planAlignment, type Renaming } from './source-agreement.ts';
import { PathCaseIndex, withSpellings } from './path-case-index.ts';

export interface MatchContext {
  catalog: Catalog;
  settings: ActiveSettings;
  state: State;
  binder: KeyBinder;
  /** Whether to search for the directories of the game's unbound sources. */
  shouldBind(entry: CatalogEntry): boolean;
  options: { only?: string; asked?: boolean; computer?: Computer; passwordOf?(game: string): string | undefined };
}

export interface Agreement {
  /** This computer's, for its label. */
  rank: number;
  /** This computer's writers from before the game's paths were renamed. */
  formerWriters: string[];
  /** The writers whose paths mean the same as this computer's. */
  compatibleWriters: string[];
  /** How many writers' labels have not arrived. */
  unlabelledCount: number;
  /** False for an obsolete chain, or one whose writer's label has not arrived. Throws if its paths mean other files. */
  isReceivable(chain: Chain): boolean;
}

function listFormerWriters({ computer }: ActiveSettings, { formerHistories = [] }: CatalogEntry): string[] {
  return formerHistories.map(({ identity }) => getWriterId(computer, identity));
}

function createDisagreementError({ label }: Peer): SlotkeeperError {
  return new SlotkeeperError(
    'other-sources',
    msg(
      "{computer} still names this game's files in another way, so its saves are not taken yet. Sync on {computer}, with the same version of Slotkeeper. Each computer's saves are still backed up.",
      { computer: label.computer },
    ),
  );
}

async function captureGame({ catalog, options }: MatchContext, entry: CatalogEntry): Promise<CatalogEntry> {
  await snapshotAndCheck(catalog, entry, { password: options.passwordOf?.(entry.id) });
  return entry;
}

async function applyRenaming(context: MatchContext, entry: CatalogEntry, renaming: Renaming): Promise<CatalogEntry> {
  const { catalog, settings, options } = context;
  const password = options.passwordOf?.(entry.id);
  await captureGame(context, entry);
  const replica = await Replica.open(catalog, entry, settings, password);
  await replica.close();
  const renamed = await renameSources(catalog, entry, {
    ...renaming,
    password,
    isDisposable: ({ id, uid = id, meta }) =>
      replica.arriving.has(id) || replica.arriving.has(getSlotIdentity({ uid, slot: toRecord(meta)?.id })),
  });
  return captureGame(context, renamed);
}

/** A game that only an engine found here gets the title under which a manifest found it on another computer. */
async function adoptTitle({ catalog }: MatchContext, entry: CatalogEntry, peers: Peer[]): Promise<CatalogEntry> {
  const { key, steam } = peers.find(({ label }) => label.key)?.label ?? {};
  if (!key || entry.key || !entry.sources?.some((source) => source.key)) return entry;
  if ((await catalog.list()).some((other) => other.key === key)) return entry;
  return catalog.update(entry.id, { key, steam, name: selectName(entry, { name: key, key }) });
}

/** Adds the sources that other computers have added, and binds those that have no directory here. */
async function completeSources(context: MatchContext, listed: CatalogEntry, peers: Peer[]): Promise<CatalogEntry> {
  const state = context.state.games[listed.id] as GameState;
  const added = listNewSources(listed.sources ?? [], peers, state.offeredSources ?? []);
  let entry = listed;
  if (added.length > 0) {
    entry = await context.catalog.update(entry.id, ({ sources = [] }) => ({ sources: [...sources, ...added] }));
    state.offeredSources = [...(state.offeredSources ?? []), ...added.map(({ name }) => name)];
  }
  const bound = context.shouldBind(entry) ? await context.binder.bindSources(entry) : entry;
  return bound === entry ? entry : captureGame(context, bound);
}

async function adoptCompanions(context: MatchContext, entry: CatalogEntry, peers: Peer[]): Promise<CatalogEntry> {
  const companions = peers.flatMap(({ label }) => label.companions ?? []);
  if (companions.length === 0 || !entry.sources?.some(({ include }) => include)) return entry;
  const isShared = await createSharedDirectoryTest(context.catalog.home, context.options.computer ?? thisComputer());
  const sources = includeCompanions(entry.sources, companions, isShared);
  if (areSourcesEqual(sources, entry.sources)) return entry;
  return applyRenaming(context, entry, { sources, mapPath: createPathMapping(entry.sources, sources) });
}

/** Spells the files that `peers` have too as the first computer that has them does. */
async function adoptSpellings(context: MatchContext, entry: CatalogEntry, peers: Peer[], leaders: Peer[]) {
  const { id, sources: oldSources, corrections } = entry;
  if (!oldSources || peers.length === 0) return { entry, spellings: new PathCaseIndex([]) };
  const diskPaths = [...(await listSources(oldSources, { corrections })).files.keys()];
  const knownPaths = await readKnownPaths(context.catalog.getHistoryDirectory(id), oldSources);
  const historyPaths = [...knownPaths].flatMap(([name, paths]) => paths.map((path) => joinSourcePath({ name }, path)));
  const listPaths = (isLeader: boolean) =>
    peers.filter((peer) => leaders.includes(peer) === isLeader).map(({ paths }) => paths);
  const spellings = new PathCaseIndex([...listPaths(true), diskPaths, ...listPaths(false)]);
  const sharedSteps = new Set(peers.flatMap(({ paths }) => paths.flatMap(listPathPrefixes)).map(foldCase));
  const steps = [...diskPaths, ...historyPaths]
    .flatMap(listPathPrefixes)
    .filter((step) => sharedSteps.has(foldCase(step)));
  const sources = withSpellings(oldSources, steps, spellings.createSpeller(diskPaths));
  if (areSourcesEqual(sources, oldSources)) return { entry, spellings };
  const renaming = { sources, mapPath: createPathMapping(oldSources, sources) };
  return { entry: await applyRenaming(context, entry, renaming), spellings };
}

/** Returns the entry as it is afterwards. Its history may then be another store. */
export async function reachAgreement(context: MatchContext, listed: CatalogEntry, directory: GameDirectory) {
  const { settings } = context;
  const rank = getOwnRank(settings, directory);
  const allPeers = listPeers(directory, listFormerWriters(settings, listed));
  const [ownPeers, others] = [true, false].map((isOwn) =>
    allPeers.filter(({ writer }) => isOwnWriter(settings, writer) === isOwn),
  ) as [Peer[], Peer[]];
  let entry = listed;
  const isCompatible = (peer: Peer) => !entry.sources || areSourcesCompatible(entry.sources, peer);
  // This computer's own label can stem from a history that was lost, and whose versions are to be received.
  const leaders = [
    ...others.filter((peer) => hasHigherRank(peer, settings, rank)),
    ...ownPeers.filter((peer) => !isCompatible(peer)),
  ];
  if (entry.sources && allPeers.length > 0) {
    const alignment = await planAlignment(entry, leaders);
    if (alignment) entry = await applyRenaming(context, entry, alignment);
    entry = await completeSources(context, await adoptTitle(context, entry, others), allPeers);
  }
  entry = await adoptCompanions(context, entry, others.filter(isCompatible));
  const respelled = await adoptSpellings(context, entry, others.filter(isCompatible), leaders);
  const { spellings } = respelled;
  entry = respelled.entry;

  const formerWriters = listFormerWriters(settings, entry);
  const replacedWriters = [...formerWriters, ...listReplacedWriters(directory)];
  const compatibleWriters = allPeers.filter(isCompatible).map(({ writer }) => writer);
  const spellers = new Map(others.map(({ writer, paths }) => [writer, spellings.createSpeller(paths)]));
  function isReceivable({ writer, last: { slot, trashed } }: Chain): boolean {
    if (!entry.sources) return true;
    const peer = allPeers.find((candidate) => candidate.writer === writer);
    if (!peer || replacedWriters.includes(writer)) return false;
    const isMisspelled = slot !== undefined && !trashed && (spellers.get(writer)?.(slot) ?? slot) !== slot;
    if (!compatibleWriters.includes(writer) || isMisspelled) throw createDisagreementError(peer);
    return true;
  }
  const isUnlabelled = (writer: string) =>
    entry.sources &&
    !directory.games.has(writer) &&
    !isOwnWriter(settings, writer) &&
    !replacedWriters.includes(writer);
  const unlabelledCount = new Set(directory.chains.map(({ writer }) => writer).filter(isUnlabelled)).size;
  const agreement: Agreement = { rank, formerWriters, compatibleWriters, unlabelledCount, isReceivable };
  return { entry, agreement };
}

/** Call once the current writer has sent the whole history. */
export async function removeFormerWriters(directory: GameDirectory, { formerWriters }: Agreement): Promise<void> {
  for (const writer of formerWriters) {
    const subjects = new Set(directory.listFiles(writer).map(({ subject }) => subject));
    for (const subject of subjects) await directory.removeFilesBefore(writer, subject, Infinity);
  }
}
