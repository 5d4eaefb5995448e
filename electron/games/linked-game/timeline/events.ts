// What has happened to a game's slots since its last snapshot.
import type { Computer, SlotId, SlotDetails } from '../../../../shared/model.ts';
import type { SlotChanges } from '../../../../shared/saves/history/snapshot-log.ts';
import type { SnapshotSummary } from '../../../../shared/timeline.ts';
import type { Mark, StoredSlot } from '../../../store/index.ts';
import { getLossId } from '../../health/record.ts';
import { toHead, unlessLost, type SlotHead } from '../snapshot/history.ts';
import { estimateDeletionTime } from '../snapshot/summaries.ts';
import { toRecord, type SlotRecord } from '../snapshot/record.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { UNREAD_FACTS_KEY } from './summaries.ts';

/** A slot got a version, or was removed. */
export interface SlotEvent {
  slot: SlotId;
  time: number;
  versionId: string;
  isRemoval?: boolean;
  /** It belongs to the state that the current transaction observed as a whole. */
  isObserved?: boolean;
  computer?: Computer;
  mark?: Mark;
  summary: SnapshotSummary;
}

const getName = (stored: Pick<SlotDetails, 'name'>, record: SlotRecord) => stored.name || record.name;

function summarizeVersion(
  { survey }: DirectoryTransaction,
  { id, stored }: SlotHead,
  record: SlotRecord,
  reason: SnapshotSummary['reason'],
): SnapshotSummary {
  const live = survey.slots.get(id);
  // The picture of a slot that is gone is found when its summary is updated.
  const hasPicture = live?.layout.thumbnail?.(survey.folder, live) !== undefined;
  const isLoss = reason === 'save' && !record.torn && (record.damage ?? record.shrunkFrom) !== undefined;
  return {
    reason,
    slot: id,
    name: getName(stored, record),
    facts: record.facts,
    factsKey: live ? undefined : UNREAD_FACTS_KEY,
    hasPicture: hasPicture || undefined,
    isLoss: isLoss || undefined,
    isRegrouping: record.isRegrouping,
  };
}

/** The versions of the main line after `previousId`, oldest first. */
async function listVersionEvents(
  transaction: DirectoryTransaction,
  head: SlotHead,
  { previousId, trashed }: { previousId?: string; trashed?: boolean } = {},
): Promise<SlotEvent[]> {
  const versions = await transaction.history.store.history(head.stored.id, { meta: true, trashed });
  const previousIndex = versions.findIndex(({ versionId }) => versionId === previousId);
  let minTime = -Infinity;
  const laterVersions = versions.slice(0, previousId && previousIndex >= 0 ? previousIndex : undefined).reverse();
  return laterVersions.flatMap(({ versionId, aside, meta, time, reason, computer, pinned, label }) => {
    const record = toRecord(meta);
    if (!versionId || !record || aside) return [];
    minTime = Math.max(minTime, Math.min(time, Date.now()));
    const summary = summarizeVersion(transaction, head, record, reason);
    return { slot: head.id, time: minTime, versionId, computer, summary, mark: pinned ? { pinned, label } : undefined };
  });
}

/** Reads the slot's whole history only if more than one version is new. */
async function listSlotEvents(
  transaction: DirectoryTransaction,
  head: SlotHead,
  previousId: string | undefined,
  isObserved: boolean,
) {
  const info = await unlessLost(transaction.history.store.describe(head.stored.id));
  const isOnlyVersion = isObserved && info?.parents.join() === (previousId ?? '');
  if (info && isOnlyVersion) {
    const { time, versionId, computer, reason } = info;
    const summary = summarizeVersion(transaction, head, head.record, reason);
    return [{ slot: head.id, time, versionId, computer, summary, isObserved }];
  }
  const events = await listVersionEvents(transaction, head, { previousId });
  return events.map((event) => ({ ...event, isObserved: isObserved && event.versionId === head.stored.versionId }));
}

function createRemoval(slot: SlotId, versionId: string, time: number, summary: SnapshotSummary): SlotEvent {
  return { slot, versionId, time: Math.min(time, Date.now()), isRemoval: true, summary: { ...summary, slot } };
}

/** `stored` is in the trash since `deletedTime`. */
function createTrashRemoval(stored: StoredSlot, versionId: string, deletedTime: number, slot: SlotId): SlotEvent {
  const record = toRecord(stored.meta);
  return createRemoval(slot, versionId, deletedTime, { reason: 'edit', name: record && getName(stored, record) });
}

function createAbsenceRemoval(transaction: DirectoryTransaction, head: SlotHead, versionId: string): SlotEvent {
  const { id, stored, record } = head;
  const reason = transaction.absence(id)?.reason;
  const isDeleted = reason === 'deleted' || reason === 'missing';
  // A deletion that is part of a rotation is dismissed when it is observed.
  const isDismissed = transaction.history.readHealth().dismissed.includes(getLossId(stored.id, stored.version));
  const time = reason === 'deleted' ? estimateDeletionTime(transaction, head) : Date.now();
  return createRemoval(id, versionId, time, {
    reason: 'save',
    name: getName(stored, record),
    isLoss: (isDeleted && !isDismissed) || undefined,
    isRegrouping: !isDeleted || undefined,
  });
}

/** The events that lead from `previousSlots` to the current state, which differs by `changes`. In no order across slots. */
export async function listEvents(
  transaction: DirectoryTransaction,
  previousSlots: ReadonlyMap<SlotId, string>,
  changes: SlotChanges,
  observedIds: ReadonlySet<SlotId>,
): Promise<SlotEvent[]> {
  const { heads, history } = transaction;
  const events: SlotEvent[][] = [];
  let trash: Awaited<ReturnType<typeof history.store.listTrash>> | undefined;
  for (const [slot, versionId] of changes) {
    const [head, previousId] = [heads.get(slot), previousSlots.get(slot)];
    if (head && versionId) {
      events.push(await listSlotEvents(transaction, head, previousId, observedIds.has(slot)));
    } else if (head) {
      events.push([{ ...createAbsenceRemoval(transaction, head, previousId as string), isObserved: true }]);
    } else {
      trash ??= await history.store.listTrash();
      const trashed = trash.find((entry) => toHead(entry.slot)?.id === slot);
      const removal = trashed
        ? createTrashRemoval(trashed.slot, previousId as string, trashed.deleted, slot)
        : createRemoval(slot, previousId as string, Date.now(), { reason: 'edit', name: slot });
      events.push([{ ...removal, isObserved: observedIds.has(slot) }]);
    }
  }
  return events.flat();
}

/** For a history that has no snapshot yet: all versions of the slots that are no longer there, and their removals. */
export async function listFormerSlotEvents(
  transaction: DirectoryTransaction,
  currentSlots: ReadonlyMap<SlotId, string>,
) {
  const events: SlotEvent[][] = [];
  for (const head of transaction.heads.values()) {
    if (currentSlots.has(head.id) || head.id !== head.record.id) continue;
    events.push(await listVersionEvents(transaction, head), [
      createAbsenceRemoval(transaction, head, head.stored.versionId ?? ''),
    ]);
  }
  for (const { slot: stored, deleted } of await transaction.history.store.listTrash()) {
    const head = toHead(stored);
    if (!head) continue;
    events.push(await listVersionEvents(transaction, head, { trashed: true }), [
      createTrashRemoval(stored, stored.versionId ?? '', deleted, head.id),
    ]);
  }
  return events.flat();
}
