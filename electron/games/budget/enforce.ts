// Applies the limit for all games, and reports what pruning cannot solve.
import { formatByteSize } from '../../../shared/byte-size.ts';
import type { IssueReport } from '../../../shared/health.ts';
import { msg } from '../../../shared/messages/text.ts';
import { PRUNABLE_CLASSES } from '../../../shared/saves/history/budget.ts';
import { BUDGET_IN_SAVES } from '../../../shared/saves/read/disk-use.ts';
import type { StorageStatus } from '../../../shared/storage-limits.ts';
import { ensureDirectories } from '../../filesystem/disk.ts';
import { getOpenIssues, readHealthRecord, reportIssues } from '../health/record.ts';
import type { SharedLimits } from '../linked-game/snapshot/shared-limits.ts';
import { DiskFloor, getDiskStatus, resolveDiskIssues } from './disk-floor.ts';
import { listGameIds, listHistories, measureHistory, pruneHistory } from './histories.ts';
import type { HistoryLocation, HistoryLocator } from './histories.ts';
import { MIN_DEFAULT_MAX_BYTES, readStorageLimits } from './limits.ts';

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** The largest size per history at which all of `sizes` together fit in `maxBytes`. */
export function computeFairShare(sizes: readonly number[], maxBytes: number): number {
  let remainingBytes = maxBytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = remainingBytes / (sizes.length - index);
    if (size > share) return share;
    remainingBytes -= size;
  }
  return Infinity;
}

async function measureHistories(locations: readonly HistoryLocation[]) {
  const histories = [];
  for (const location of locations) {
    const usage = await measureHistory(location);
    if (usage) histories.push({ location, historyBytes: usage.history, currentBytes: usage.current });
  }
  const defaultMaxBytes = BUDGET_IN_SAVES * sum(histories.map(({ currentBytes }) => currentBytes));
  return { histories, defaultMaxBytes: Math.max(MIN_DEFAULT_MAX_BYTES, defaultMaxBytes) };
}

const sumDirectoryBytes = (locations: readonly HistoryLocation[]) =>
  sum(locations.map(({ directoryBytes }) => directoryBytes));

/** A history that cannot shrink to its share does not take the others' shares: that is the user's decision. */
async function pruneToSharedLimit(locator: HistoryLocator): Promise<IssueReport[]> {
  const configuredMaxBytes = readStorageLimits(locator.home).maxBytes;
  const locations = listHistories(locator);
  if (sumDirectoryBytes(locations) <= (configuredMaxBytes ?? MIN_DEFAULT_MAX_BYTES)) return [];
  const { histories, defaultMaxBytes } = await measureHistories(locations);
  const maxBytes = configuredMaxBytes ?? defaultMaxBytes;
  const listSizes = () => histories.map(({ historyBytes }) => historyBytes);
  // The first pass only compacts, which may raise the share.
  for (const versionClasses of [[], PRUNABLE_CLASSES.budget]) {
    const shareBytes = computeFairShare(listSizes(), maxBytes);
    for (const history of histories.filter(({ historyBytes }) => historyBytes > shareBytes)) {
      const options = { maxBytes: shareBytes, versionClasses };
      const result = await pruneHistory(history.location, options);
      history.historyBytes = result?.historyBytes ?? history.historyBytes;
    }
  }
  if (sum(listSizes()) <= maxBytes) return [];
  const text = msg(
    'The histories of all games together are over their limit of {limit}, and what remains is recent or stays for good. Raise the limit, or thin a game under Storage.',
    { limit: formatByteSize(maxBytes) },
  );
  return [{ kind: 'budget', text }];
}

/** Applies the limit for all games, and ends the warnings of `gameIds` about a disk that has room again. */
export async function enforceSharedLimits(locator: HistoryLocator, gameIds = listGameIds(locator)): Promise<void> {
  await reportIssues(locator.home, ['budget'], await pruneToSharedLimit(locator));
  await resolveDiskIssues(locator, gameIds);
}

/** Measuring all histories after the job of each game would take quadratic time in a large library. */
const LARGE_LIBRARY = { minGameCount: 100, intervalMs: 60_000 };

/** By home directory, in the clock of `performance.now()`. */
const nextEnforcementTimes = new Map<string, number>();

export function createSharedLimits(locator: HistoryLocator, gameId: string): SharedLimits {
  async function enforceLimits(): Promise<void> {
    const { home } = locator;
    if (performance.now() < (nextEnforcementTimes.get(home) ?? 0)) return resolveDiskIssues(locator, [gameId]);
    await enforceSharedLimits(locator, [gameId]);
    if (listGameIds(locator).length >= LARGE_LIBRARY.minGameCount)
      nextEnforcementTimes.set(home, performance.now() + LARGE_LIBRARY.intervalMs);
  }
  return Object.assign(new DiskFloor(locator, gameId), { enforceLimits });
}

export async function getStorageStatus(locator: HistoryLocator): Promise<StorageStatus> {
  await ensureDirectories(locator.home);
  const configured = readStorageLimits(locator.home);
  const locations = listHistories(locator);
  const usedBytes = sumDirectoryBytes(locations);
  const mayExceedMinimum = BUDGET_IN_SAVES * usedBytes > MIN_DEFAULT_MAX_BYTES;
  const maxBytes = configured.maxBytes ?? (await measureHistories(mayExceedMinimum ? locations : [])).defaultMaxBytes;
  const { freeBytes, minFreeBytes = configured.minFreeBytes ?? 0 } = getDiskStatus(locator.home) ?? {};
  const warning = getOpenIssues(readHealthRecord(locator.home)).find(({ kind }) => kind === 'budget')?.text;
  return { configured, effective: { maxBytes, minFreeBytes }, usedBytes, freeBytes, warning };
}
