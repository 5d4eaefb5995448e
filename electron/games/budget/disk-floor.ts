// History never takes the last of a disk. docs/history.md gives the rules.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { formatByteSize } from '../../../shared/byte-size.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { PRUNABLE_CLASSES, type BudgetOptions } from '../../../shared/saves/history/budget.ts';
import { getBytesToReclaim, getDefaultMinFreeBytes } from '../../../shared/saves/history/free-space.ts';
import { getDiskSpace } from '../../filesystem/disk-space.ts';
import { getOpenIssues, readHealthRecord, replaceIssues, updateHealthRecord } from '../health/record.ts';
import type { SharedLimits, SpaceRequest } from '../linked-game/snapshot/shared-limits.ts';
import { getGameDirectory, listHistories, measureHistory, pruneHistory, type HistoryLocator } from './histories.ts';
import { readStorageLimits } from './limits.ts';

/** Only the largest histories are opened, since a capture waits for this. */
const MAX_PRUNED_HISTORIES = 8;

/** With less than this share of the floor free, even a small history does not grow. */
const HARD_FLOOR_SHARE = 1 / 10;

/** A version displaces at most this multiple of its size, so a disk that is full for a short time costs little history. */
const MAX_PRUNE_FACTOR = 2;

/** A restore that needs more of the histories fails instead, since its user can free other space and try again. */
const MAX_RESTORE_PRUNE_SHARE = 1 / 2;

/** Pruning stops near the floor, so a warning lasts until this multiple of the floor is free. */
const RECOVERED_FLOOR_FACTOR = 2;

/** The stored times of refused saves cover more than ten minutes of play. */
const REFUSALS = { minGapMs: 60_000, maxCount: 64 };

type Severity = 'low' | 'pruned' | 'refused';

/** Replaces the game's issues about the disk, except that one about pruned versions stays until it is dismissed. */
function updateDiskIssues(locator: HistoryLocator, gameId: string, report?: { subject: Severity; text: Text }) {
  return updateHealthRecord(getGameDirectory(locator, gameId), (record) => {
    const retained = (report ? record.issues : getOpenIssues(record)).filter(
      ({ kind, subject }) => kind === 'disk-space' && subject === 'pruned' && report?.subject !== 'pruned',
    );
    return replaceIssues(record, ['disk-space'], report ? [...retained, { kind: 'disk-space', ...report }] : retained);
  });
}

export async function resolveDiskIssues(locator: HistoryLocator, gameIds: readonly string[]): Promise<void> {
  const status = getDiskStatus(locator.home);
  if (status && status.freeBytes < RECOVERED_FLOOR_FACTOR * status.minFreeBytes) return;
  for (const gameId of gameIds) await updateDiskIssues(locator, gameId);
}

/** Undefined if the disk reports no size. */
export function getDiskStatus(home: string): { freeBytes: number; minFreeBytes: number } | undefined {
  const diskSpace = getDiskSpace(home);
  if (!diskSpace) return undefined;
  const { minFreeBytes = getDefaultMinFreeBytes(diskSpace) } = readStorageLimits(home);
  return { freeBytes: diskSpace.freeBytes, minFreeBytes };
}

async function measureLargestHistories(locator: HistoryLocator) {
  const histories = [];
  for (const location of listHistories(locator).slice(0, MAX_PRUNED_HISTORIES)) {
    const usage = await measureHistory(location);
    if (usage) histories.push({ location, historyBytes: usage.history });
  }
  return histories;
}

type MeasuredHistory = Awaited<ReturnType<typeof measureLargestHistories>>[number];

const sumHistoryBytes = (histories: readonly MeasuredHistory[]) =>
  histories.reduce((sum, { historyBytes }) => sum + historyBytes, 0);

/** Every history is compacted before any loses a version, and loses one class before any loses the next. */
async function shrinkHistories(
  histories: MeasuredHistory[],
  byteCount: number,
  getOptions: (gameId: string) => BudgetOptions,
) {
  const outcome = { freedBytes: 0, hasPruned: false };
  for (const versionClasses of [[], ...PRUNABLE_CLASSES.fullDisk.map((versionClass) => [versionClass])]) {
    for (const history of histories) {
      if (outcome.freedBytes >= byteCount) return outcome;
      const maxBytes = Math.max(0, history.historyBytes - (byteCount - outcome.freedBytes));
      const options = { ...getOptions(history.location.gameId), maxBytes, versionClasses };
      const result = await pruneHistory(history.location, options);
      if (!result) continue;
      outcome.freedBytes += history.historyBytes - result.historyBytes;
      outcome.hasPruned ||= result.hasPruned === true;
      history.historyBytes = result.historyBytes;
    }
  }
  return outcome;
}

export class DiskFloor implements Omit<SharedLimits, 'enforceLimits'> {
  readonly #locator: HistoryLocator;
  readonly #gameId: string;

  constructor(locator: HistoryLocator, gameId: string) {
    this.#locator = locator;
    this.#gameId = gameId;
  }

  get #gameDirectory(): string {
    return getGameDirectory(this.#locator, this.#gameId);
  }

  hasAmpleSpace({ byteCount, largestFileBytes }: Omit<SpaceRequest, 'saveTime'>): boolean {
    const status = getDiskStatus(this.#locator.home);
    return !status || status.freeBytes - byteCount >= status.minFreeBytes + largestFileBytes;
  }

  async reserveSpace({ byteCount, largestFileBytes, saveTime }: SpaceRequest): Promise<void> {
    const status = getDiskStatus(this.#locator.home);
    if (!status) return;
    const { minFreeBytes } = status;
    // The game may write a new copy of a file before it deletes the old one.
    const freeBytes = status.freeBytes - byteCount - largestFileBytes;
    if (freeBytes >= minFreeBytes) return;

    const histories = await measureLargestHistories(this.#locator);
    const historyBytes = sumHistoryBytes(histories);
    const floorDeficit = getBytesToReclaim({ freeBytes, minFreeBytes, historyBytes });
    const unstoredSaveTimes = [...readHealthRecord(this.#gameDirectory).refusedSaveTimes, saveTime];
    const { freedBytes, hasPruned } = await shrinkHistories(
      histories,
      Math.min(floorDeficit, MAX_PRUNE_FACTOR * byteCount),
      (gameId) => (gameId === this.#gameId ? { unstoredSaveTimes } : {}),
    );
    if (hasPruned) await this.#reportPruning();

    const remainingBytes = getDiskStatus(this.#locator.home)?.freeBytes ?? Infinity;
    const isBelowHardFloor = remainingBytes - byteCount - largestFileBytes < minFreeBytes * HARD_FLOOR_SHARE;
    const wouldGrowPastFloor = historyBytes > minFreeBytes && freedBytes < Math.min(floorDeficit, byteCount);
    const values = { free: formatByteSize(remainingBytes), home: this.#locator.home };
    if ((isBelowHardFloor && freedBytes < byteCount) || wouldGrowPastFloor) {
      const text = msg(
        'This save was not added to the history, because only {free} is free on the disk of {home}. The save itself is unchanged. Free some space.',
        values,
      );
      await this.#reportIssue('refused', text);
      await this.#storeRefusal(saveTime).catch(() => {});
      throw new SlotkeeperError('ENOSPC', text);
    }
    if (hasPruned || remainingBytes - byteCount - largestFileBytes >= minFreeBytes) return;
    await this.#reportIssue(
      'low',
      msg(
        'The disk of {home} is nearly full. Saves are still added to the history, but that stops unless you free some space.',
        { home: this.#locator.home },
      ),
    );
  }

  async reclaimSpace(byteCount: number, retainedVersionIds: ReadonlySet<string>): Promise<void> {
    const deficit = byteCount - (getDiskStatus(this.#locator.home)?.freeBytes ?? Infinity);
    if (deficit <= 0) return;
    const histories = await measureLargestHistories(this.#locator);
    if (deficit > MAX_RESTORE_PRUNE_SHARE * sumHistoryBytes(histories)) return;
    if ((await shrinkHistories(histories, deficit, () => ({ retainedVersionIds }))).hasPruned)
      await this.#reportPruning();
  }

  #storeRefusal(saveTime: number): Promise<void> {
    return updateHealthRecord(this.#gameDirectory, ({ refusedSaveTimes }) =>
      refusedSaveTimes.some((time) => Math.abs(saveTime - time) < REFUSALS.minGapMs)
        ? {}
        : { refusedSaveTimes: [...refusedSaveTimes, saveTime].slice(-REFUSALS.maxCount) },
    );
  }

  #reportPruning(): Promise<void> {
    return this.#reportIssue(
      'pruned',
      msg(
        'The disk of {home} is nearly full, so older versions were removed from the largest histories, possibly including ends of sittings. Free some space to keep more.',
        { home: this.#locator.home },
      ),
    );
  }

  /** `subject` differs by severity, so that a dismissed warning does not hide a refusal. */
  async #reportIssue(subject: Severity, text: Text): Promise<void> {
    // A disk without room for the record must not hide the error that says so.
    await updateDiskIssues(this.#locator, this.#gameId, { subject, text }).catch(() => {});
  }
}
