import { hasCode } from '../../../../shared/errors.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { SlotState } from '../../../engines/layout.ts';
import { getSlotSize } from '../grouping/survey.ts';
import { createSpaceRequest } from '../snapshot/shared-limits.ts';
import type { DirectoryTransaction } from '../transaction.ts';

/** The directories and notes that a write needs beside the files' own bytes. */
const METADATA_BYTES = 64 * 1024;

export interface RestoreDemand {
  /** What is written to the game's directory. */
  states: SlotState[];
  /** The slots that need a version first, unless they have one. */
  replacedIds: SlotId[];
  /** The versions that pruning must retain. */
  versionIds: Iterable<string>;
}

/**
 * A restore may use the space below the floor. If even that is too little, histories are pruned to make room for the
 * restored files and for a snapshot of the files that they replace, and `restore` runs once more.
 */
export function restoreWithPruning<Result>(
  transaction: DirectoryTransaction,
  restore: () => Promise<Result>,
  getDemand: () => Promise<RestoreDemand | undefined>,
): Promise<Result> {
  const { history } = transaction;
  return history.ignoreSpaceFloor(async () => {
    try {
      return await restore();
    } catch (error) {
      const demand = hasCode(error, 'ENOSPC') && (await getDemand());
      if (!demand || !history.sharedLimits) throw error;
      const replacedSlots = demand.replacedIds.flatMap((id) => transaction.survey.slots.get(id) ?? []);
      const unrecordedSlots = replacedSlots.filter((live) => !transaction.matchesHead(live));
      const snapshotBytes = unrecordedSlots.reduce((sum, live) => sum + getSlotSize(live), 0);
      const byteCount = createSpaceRequest(demand.states).byteCount + snapshotBytes + METADATA_BYTES;
      await history.sharedLimits.reclaimSpace(byteCount, new Set(demand.versionIds));
      return restore();
    }
  });
}

/** `restoreWithPruning` for one version of one slot. */
export function restoreBelowFloor(
  transaction: DirectoryTransaction,
  { id, version }: { id: SlotId; version: number },
  restoreVersion: () => Promise<number>,
): Promise<number> {
  return restoreWithPruning(transaction, restoreVersion, async () => {
    const head = transaction.heads.get(id);
    if (!head) return undefined;
    const { info, state } = await transaction.history.load(head, version);
    return { states: [state], replacedIds: [id], versionIds: [info.versionId] };
  });
}
