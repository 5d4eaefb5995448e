// Opens one game and its directory, runs the exchange, and records the result in the game's state.
import { statSync } from 'node:fs';
import { sep } from 'node:path';
import type { OtherComputer } from '../../shared/backup.ts';
import { openFirstFrame } from '../../shared/saves/exports/sections.ts';
import { listDirectory } from '../filesystem/disk.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { getHealthDirectory } from '../games/health/overview.ts';
import { reportIssues } from '../games/health/record.ts';
import { computeDigest } from '../store/index.ts';
import { getPrefix, isOwnWriter } from './computer.ts';
import { Exchange, type ExchangeContext, type ExchangeResult } from './exchange.ts';
import { GameDirectory } from './game-directory.ts';
import { reachAgreement, removeFormerWriters, type MatchContext } from './identity/agree.ts';
import { receiveCorrections } from './receive-corrections.ts';
import { describeMissingLabel } from './missing-versions.ts';
import { getCompactedTime, getStoreRoot, Replica } from './replica.ts';
import { removeRetiredFiles } from './retire.ts';
import type { ActiveSettings } from './settings.ts';
import type { GameState } from './state.ts';

/** A later write may leave a modification time this recent unchanged. */
const TIME_RESOLUTION_MS = 2000;

export type GameSyncOptions = Pick<
  ExchangeContext,
  'acceptedKinds' | 'allowsDeltas' | 'verifies' | 'prune' | 'resendsPruned' | 'retiredPrefix' | 'signal'
>;

/** Changes with the game's history, its entry and its directory. Undefined if the history changed too recently to tell. */
export function getFingerprint(
  { catalog, settings }: MatchContext,
  entry: CatalogEntry,
  state: GameState,
  allowsDeltas: boolean,
) {
  const { folder, lock, budget } = settings;
  // Every write to a store touches its `saveData`.
  const stats = statSync(`${getStoreRoot(catalog, entry)}${sep}saveData`, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) < TIME_RESOLUTION_MS) return undefined;
  const directory = folder + sep + state.directory;
  const describeFile = (name: string) => {
    const { size, mtimeMs } = statSync(directory + sep + name, { throwIfNoEntry: false }) ?? {};
    return `${name} ${size} ${mtimeMs}`;
  };
  // A sync tool may complete a file in place.
  const files =
    state.waiting > 0 || state.problem ? listDirectory(directory).map(describeFile) : listDirectory(directory);
  const compactedTime = allowsDeltas && getCompactedTime(getStoreRoot(catalog, entry));
  return computeDigest(
    JSON.stringify([stats.ino, stats.mtimeMs, compactedTime, folder, lock, budget, entry, files, settings.plainFiles]),
  ).slice(0, 16);
}

/** Records how many bytes each computer has in the directory. */
export function recordUsage(settings: ActiveSettings, directory: GameDirectory, state: GameState): void {
  const computers = new Map<string, OtherComputer>();
  state.ownBytes = 0;
  for (const { writer, size, number } of directory.files) {
    if (isOwnWriter(settings, writer)) {
      state.ownBytes += size;
      continue;
    }
    const id = getPrefix(writer);
    const formerName = state.computers.find((computer) => computer.id === id)?.name ?? '';
    const { name = formerName, bytes = 0, lastActive = 0 } = computers.get(id) ?? {};
    const labelName = directory.games.get(writer)?.label.computer;
    computers.set(id, { id, name: labelName ?? name, bytes: bytes + size, lastActive: Math.max(lastActive, number) });
  }
  state.computers = [...computers.values()];
}

/** An empty store that is encrypted on another computer gets that password before anything of it arrives. */
async function adoptPassword({ store, slots, password }: Replica, { chains }: GameDirectory): Promise<void> {
  const first = chains.find(({ last, versions }) => last.sealed && versions.size > 0)?.bundles[0];
  if (!first || store.encrypted || slots.some(({ head }) => head)) return;
  // This throws unless the password is right.
  await openFirstFrame(first.body, store.platform, password);
  await store.setPassword(password);
}

export async function syncGame(
  context: MatchContext,
  listed: CatalogEntry,
  options: GameSyncOptions,
): Promise<ExchangeResult> {
  const { catalog, settings } = context;
  const state = context.state.games[listed.id] as GameState;
  let directory = await GameDirectory.open(settings, state.directory);
  const { entry: aligned, agreement } = await reachAgreement(context, listed, directory);
  const { entry, rules } = await receiveCorrections(context, aligned, directory, agreement.compatibleWriters);
  const replica = await Replica.open(catalog, entry, settings, context.options.passwordOf?.(entry.id));
  try {
    if (!entry.sources) await adoptPassword(replica, directory);
    const exchange = new Exchange({ ...options, replica, directory, settings, rules, agreement });
    const result = await exchange.run();
    if (result.received + result.applied + result.repaired > 0) await replica.updateOverview();
    const isRepaired = options.verifies && result.repaired > 0 && !result.problem;
    if (isRepaired) await reportIssues(getHealthDirectory(catalog, entry.id), ['history'], []);
    const { retiredPrefix: prefix, signal } = options;
    if (prefix !== undefined && !result.problem && !result.isPostponed) {
      directory = await GameDirectory.open(settings, state.directory);
      const isErased = exchange.isErased.bind(exchange);
      await removeRetiredFiles(replica, directory, { prefix, changes: result.changes, isErased, signal });
    }
    if (!result.problem && !result.isPostponed) await removeFormerWriters(directory, agreement);
    recordUsage(settings, directory, state);
    state.changes = result.changes;
    state.problem = result.problem ?? result.missing;
    state.waiting = directory.listFaultyFiles().filter(({ fault }) => fault === 'corrupt').length;
    state.waiting ||= agreement.unlabelledCount;
    if (agreement.unlabelledCount > 0) state.problem ??= describeMissingLabel(directory);
    state.isPruned = directory.hasPrunedChain(replica.writer) || undefined;
    state.external = [...directory.games].some(([writer, { label }]) => writer !== replica.writer && label.external);
    return result;
  } finally {
    await replica.close();
  }
}
