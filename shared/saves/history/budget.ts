import type { Retention } from '../../model.ts';
import type { Backend } from '../backend.ts';
import { diskUse, MIN_BUDGET } from '../read/disk-use.ts';
import type { Context, Slot } from '../read/slot.ts';
import { STANDING } from '../types.ts';
import { measureArchivableBytes } from './archivable.ts';
import { addToBudgetRecord } from './budget-record.ts';
import { getBytesToReclaim, getDefaultMinFreeBytes } from './free-space.ts';
import {
  listPruneCandidates,
  MIN_PACK_FILL,
  removeCandidates,
  type PruneCandidate,
  type VersionClass,
} from './prune-candidates.ts';
import { canRewritePacks, selectSoleOwners } from './rewrite-space.ts';
import { pruneRotatedSaves, type SaveSeries } from './rotation.ts';
import { readSnapshotLog, type SnapshotLog } from './snapshot-log.ts';
import { retentionInForce } from './compaction.ts';

/** Ordinary versions are pruned to this share of the limit, so that pruning is not due again at the next save. */
const TARGET_SHARE = 0.9;

/** One round removes between these shares of a class, and then the history is measured again. */
const [MIN_ROUND_SHARE, MAX_ROUND_SHARE] = [1 / 16, 1 / 2];

/** Measuring slows a save, so below the floor it waits until this share of the floor more has been used. */
const REMEASURE_SHARE = 1 / 16;

/** What each cause may remove, in order. Pins and current versions always stay. */
export const PRUNABLE_CLASSES = {
  budget: ['ordinary'],
  fullDisk: ['ordinary', 'session-end', 'newest'],
  // The only alternative is that the game's own next save fails.
  noRoomToSave: ['ordinary', 'session-end', 'newest', 'recent'],
  userRequest: ['ordinary', 'session-end', 'milestone', 'newest', 'recent'],
} as const satisfies Record<string, readonly VersionClass[]>;

export interface BudgetOptions {
  /** The user has agreed that what stays for good may go. It overrides `keepAll`. */
  milestones?: boolean;
  /** Replaces the classes that a budget may remove. */
  versionClasses?: readonly VersionClass[];
  /** Applies if it is below the game's own budget. */
  maxBytes?: number;
  rotatedSeries?: readonly SaveSeries[];
  /** Of saves that have no version. They count as time played, so a full disk does not stop the game's clock. */
  unstoredSaveTimes?: readonly number[];
  /** The versions that are about to be restored. */
  retainedVersionIds?: ReadonlySet<string>;
  /**
   * Runs when the history is over the limit, before any version is removed. Returns whether the archived bytes of
   * pruned versions can be freed. Without it, the bytes that await compaction do not count as history.
   */
  compactHistory?(): Promise<boolean>;
}

export interface BudgetResult {
  historyBytes: number;
  /** The game's own budget. */
  budgetBytes: number;
  /** Versions were removed that retention would have kept. */
  hasPruned?: boolean;
}

/** `share` of `items`, at even steps, and at least one. */
function selectEvenly<Item>(items: readonly Item[], share: number): Item[] {
  const count = Math.ceil(items.length * share);
  return Array.from({ length: count }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / count)] as Item);
}

/** Adds `share` of the snapshots that name a candidate to `droppedIndexes`, and selects what no other snapshot names. */
function selectCandidates(
  candidates: readonly PruneCandidate[],
  share: number,
  log: SnapshotLog,
  droppedIndexes: Set<number>,
): PruneCandidate[] {
  const indexes = new Map(candidates.map((one) => [one, log.listIndexes(one.manifest.versionId)]));
  const retainedIndexes = [...new Set([...indexes.values()].flat())].filter((index) => !droppedIndexes.has(index));
  for (const index of selectEvenly(
    retainedIndexes.sort((a, b) => a - b),
    share,
  ))
    droppedIndexes.add(index);
  const unnamed = candidates.filter((one) => indexes.get(one)?.length === 0);
  const released = [...indexes].filter(([, own]) => own.length > 0 && own.every((index) => droppedIndexes.has(index)));
  return [...selectEvenly(unnamed, share), ...released.map(([candidate]) => candidate)];
}

export async function fitBudget(
  context: Context,
  retention: Retention,
  options: BudgetOptions = {},
): Promise<BudgetResult> {
  const { milestones = false, maxBytes = Infinity, rotatedSeries = [], retainedVersionIds, compactHistory } = options;
  const versionClasses = options.versionClasses ?? PRUNABLE_CLASSES[milestones ? 'userRequest' : 'budget'];
  const rotatedSaves = await pruneRotatedSaves(context, rotatedSeries, retention);
  const rotatedIds = new Set(rotatedSaves.map(({ slot }) => slot.id));
  async function measureHistory(): Promise<BudgetResult> {
    const { history, budget } = await diskUse(context, retention, rotatedIds);
    const isOverLimit = history > Math.min(maxBytes, budget) * TARGET_SHARE;
    const deferredBytes = isOverLimit && !compactHistory ? await measureArchivableBytes(context) : 0;
    return { historyBytes: Math.max(0, history - deferredBytes), budgetBytes: budget };
  }

  let result = await measureHistory();
  const limitBytes = Math.min(maxBytes, result.budgetBytes);
  if (result.historyBytes <= limitBytes) return result;
  const canRewrite = ((await compactHistory?.()) ?? true) && (await canRewritePacks(context));
  const fill = canRewrite ? MIN_PACK_FILL : 0;
  // Packing may make pruning needless, but it copies the blobs before it frees them.
  const packsBlobs = (context.backend.getDiskSpace?.()?.freeBytes ?? Infinity) > 2 * result.historyBytes;
  const listOptions = { packsBlobs, fill, unstoredSaveTimes: options.unstoredSaveTimes ?? [] };
  const allCandidates = await listPruneCandidates(context, retention, rotatedSaves, listOptions);
  result = await measureHistory();
  if (result.historyBytes <= limitBytes || (retention.keepAll && !milestones)) return result;

  const candidates = canRewrite ? allCandidates : await selectSoleOwners(allCandidates);
  const log = await readSnapshotLog(context);
  const droppedIndexes = new Set<number>();
  let hasPruned = false;
  for (const versionClass of versionClasses) {
    // Only the user's request lets the game's own budget remove more than ordinary versions.
    const classLimitBytes = milestones ? limitBytes : maxBytes;
    const targetBytes = versionClass === 'ordinary' ? limitBytes * TARGET_SHARE : classLimitBytes;
    const remaining = new Set(
      candidates.filter((one) => one.versionClass === versionClass && !retainedVersionIds?.has(one.manifest.versionId)),
    );
    while (result.historyBytes > targetBytes && remaining.size > 0) {
      const share = Math.min(MAX_ROUND_SHARE, Math.max(MIN_ROUND_SHARE, 1 - targetBytes / result.historyBytes));
      const selected = selectCandidates([...remaining], share, log, droppedIndexes);
      if (selected.length === 0) continue;
      await removeCandidates(context, retention, selected, fill);
      for (const candidate of selected) remaining.delete(candidate);
      hasPruned = true;
      result = await measureHistory();
    }
  }
  if (hasPruned) await addToBudgetRecord(context.backend, { prunedTime: Date.now() });
  return { ...result, hasPruned };
}

/** By backend: the free bytes after the last measurement below the floor. */
const measuredFreeBytes = new WeakMap<Backend, number>();

/**
 * Leaves the default floor free, and room for a save of `saveBytes`. For a game's own store: a linked game's history
 * shares its disk with the others, and the app prunes them together.
 */
export async function ensureFreeSpace(context: Context, saveBytes: number): Promise<void> {
  const { backend } = context;
  const diskSpace = backend.getDiskSpace?.();
  if (!diskSpace) return;
  const minFreeBytes = getDefaultMinFreeBytes(diskSpace);
  const freeBytes = diskSpace.freeBytes - saveBytes;
  if (freeBytes >= minFreeBytes) return void measuredFreeBytes.delete(backend);
  if (diskSpace.freeBytes > (measuredFreeBytes.get(backend) ?? Infinity) - minFreeBytes * REMEASURE_SHARE) return;
  const retention = await retentionInForce(context);
  const { history } = await diskUse(context, retention);
  const maxBytes = history - getBytesToReclaim({ freeBytes, minFreeBytes, historyBytes: history });
  if (maxBytes < history) {
    const { historyBytes } = await fitBudget(context, retention, {
      maxBytes,
      versionClasses: PRUNABLE_CLASSES.fullDisk,
    });
    // The next measurement comes only after `REMEASURE_SHARE` of the floor, and the save after it has to fit too.
    const requiredBytes = 2 * saveBytes + minFreeBytes * REMEASURE_SHARE;
    const deficit = requiredBytes - (backend.getDiskSpace?.()?.freeBytes ?? Infinity);
    const options = {
      maxBytes: Math.max(maxBytes, historyBytes - deficit),
      versionClasses: PRUNABLE_CLASSES.noRoomToSave,
    };
    if (deficit > 0) await fitBudget(context, retention, options);
  }
  measuredFreeBytes.set(backend, backend.getDiskSpace?.()?.freeBytes ?? Infinity);
}

/** Measuring a whole store is slow, and needless while this slot is within an even share. Returns the bytes to spare. */
export async function enforceBudget(slot: Slot, retention: Retention): Promise<number> {
  const minBudgetBytes = retention.budget ?? MIN_BUDGET;
  const files = [...(await slot.files.list('packs')), ...(await slot.files.list('blobs'))];
  const slotCount = (await slot.context.backend.ids('saveData')).length + Number(STANDING.includes(slot.id));
  const archiveBytes = (await slot.objects.openArchive())?.size ?? 0;
  const spareBytes = files.reduce((bytes, { size }) => bytes - size, (minBudgetBytes - archiveBytes) / slotCount);
  if (spareBytes > 0) return spareBytes;
  const { budgetBytes, historyBytes } = await fitBudget(slot.context, retention);
  return Math.max(budgetBytes - historyBytes, minBudgetBytes / 20);
}
