// A game's snapshots on their way into and out of its history.
import type { SlotId } from '../../../../shared/model.ts';
import { encodeNotes, type NewSnapshot } from '../../../../shared/saves/history/snapshot-log.ts';
import { foldCase } from '../../../../shared/sources.ts';
import type { ExportedSlot, Store } from '../../../store/index.ts';
import { isListed } from '../grouping/survey.ts';
import { Capture } from '../snapshot/capture.ts';
import { unlessLost } from '../snapshot/history.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { planMerge } from './merge.ts';
import { createPortableTimeline, joinPortableTimelines } from './portable.ts';
import type { IncomingTimeline, PortableTimeline } from './portable.ts';
import { VersionFinder } from './versions.ts';

/** The slots that the game or the user deleted, by their ids in the store. */
async function listDeletedSlots(transaction: DirectoryTransaction) {
  const absences = transaction.absences().filter(({ reason, head }) => reason === 'deleted' && isListed(head.id));
  const trash = await transaction.history.store.listTrash();
  return [
    ...absences.map(({ head }) => ({ id: head.stored.id, trashed: false })),
    ...trash.map(({ entry }) => ({ id: entry, trashed: true })),
  ];
}

/**
 * The snapshots of the slots `keys`, and the deleted slots that they refer to. A snapshot omits any other slot, such as an
 * erased one, and then counts as estimated.
 */
export async function exportTimeline(transaction: DirectoryTransaction, keys: readonly SlotId[]) {
  const { store } = transaction.history;
  const versionIds = new Set<string | undefined>();
  for (const key of keys) for (const { versionId } of await store.history(key)) versionIds.add(versionId);
  const log = await store.readSnapshotLog();
  const deletedSlots: { id: SlotId; trashed: boolean }[] = [];
  for (const { id, trashed } of await listDeletedSlots(transaction)) {
    const versions = (await unlessLost(store.history(id, { trashed }))) ?? [];
    if (!versions.some(({ versionId = '' }) => log.listIndexes(versionId).length > 0)) continue;
    deletedSlots.push({ id, trashed });
    for (const { versionId } of versions) versionIds.add(versionId);
  }
  function* listSnapshots(): Generator<NewSnapshot> {
    for (const [index, snapshot] of log.snapshots.entries()) {
      const allSlots = log.getSlots(index);
      const slots = new Map([...allSlots].filter(([, versionId]) => versionIds.has(versionId)));
      if (![...log.getChanges(index)].some(([slot, versionId]) => versionId && slots.has(slot))) continue;
      const isEstimated = snapshot.summary.isEstimated || slots.size < allSlots.size || undefined;
      yield { ...snapshot, summary: { ...snapshot.summary, isEstimated }, slots };
    }
  }
  return {
    timeline: createPortableTimeline(encodeNotes(listSnapshots()), await store.readSnapshotMarks()),
    deletedSlots,
  };
}

/** Removes the estimates from `firstIndex` on, except the last snapshot. */
async function removeEstimates(store: Store, firstIndex: number): Promise<void> {
  const log = await store.readSnapshotLog();
  const estimates = new Set(log.snapshots.slice(firstIndex, -1).filter(({ summary }) => summary.isEstimated));
  if (estimates.size === 0) return;
  const startIndex = log.findNoteStart(firstIndex);
  function* listRemaining(): Generator<NewSnapshot> {
    for (const [index, snapshot] of log.snapshots.entries())
      if (index >= startIndex && !estimates.has(snapshot)) yield { ...snapshot, slots: log.getSlots(index) };
  }
  const removedIds = Array.from(estimates, ({ id }) => id);
  await store.rewriteSnapshots({ log, startIndex, snapshots: listRemaining(), removedIds });
}

/** Skips a slot whose current version is here already, as after an earlier import of the same export. */
async function importIntoTrash({ history, heads }: DirectoryTransaction, deletedSlots: readonly ExportedSlot[]) {
  if (deletedSlots.length === 0) return;
  const knownVersions = await new VersionFinder(history, heads).listVersionNumbers();
  for (const slot of deletedSlots.filter(({ info }) => !knownVersions.has(info.versionId)))
    await history.store.deleteSlot((await history.store.importSlot(slot)).id, { byGame: true });
}

/**
 * Adds an export's snapshots. `slotIds` gives each imported slot's id here, by its id in the export. Each snapshot also
 * gets the game's own slots as they are now, so that restoring it does not remove them. `deletedSlots` go to the trash.
 * Where another slot has the id of one here, the snapshots omit it and count as estimated.
 */
export async function importTimeline(
  transaction: DirectoryTransaction,
  timeline: PortableTimeline,
  slotIds: ReadonlyMap<SlotId, SlotId>,
  deletedSlots: readonly ExportedSlot[],
): Promise<void> {
  const { store } = transaction.history;
  const formerCount = (await store.readSnapshotLog()).snapshots.length;
  await new Capture({}).run(transaction);
  // The export's own snapshots replace those that were just estimated from its versions.
  await removeEstimates(store, formerCount);
  await importIntoTrash(transaction, deletedSlots);
  const log = await store.readSnapshotLog();
  const importedIds = new Set(slotIds.values());
  const ownSlots = [...log.getSlots(log.snapshots.length - 1)].filter(([id]) => isListed(id) && !importedIds.has(id));
  const translate = (slot: SlotId) => (isListed(slot) ? slotIds.get(slot) : undefined) ?? slot;
  const takenIds = new Set([...ownSlots.map(([id]) => id), ...importedIds].map(foldCase));
  const isOmitted = (slot: SlotId) => !slotIds.has(slot) && takenIds.has(foldCase(slot));
  const notes = timeline.notes.map((note) => {
    const omittedIds = new Set<SlotId>();
    const snapshots = note.snapshots.map(({ slots, summary, ...snapshot }, offset) => {
      const changes = new Map<SlotId, string | null>(offset === 0 ? ownSlots : []);
      for (const [slot, versionId] of Object.entries(slots)) {
        if (!isOmitted(slot)) changes.set(translate(slot), versionId);
        else if (versionId) omittedIds.add(slot);
        else omittedIds.delete(slot);
      }
      const isEstimated = summary.isEstimated || omittedIds.size > 0 || undefined;
      return {
        ...snapshot,
        slots: Object.fromEntries(changes),
        summary: { ...summary, isEstimated, slot: summary.slot && translate(summary.slot) },
      };
    });
    return { ...note, snapshots };
  });
  await mergeTimelines(transaction, [joinPortableTimelines([{ ...timeline, notes }])]);
}

export async function mergeTimelines({ history, heads }: DirectoryTransaction, timelines: readonly IncomingTimeline[]) {
  const versionIds = new Set((await new VersionFinder(history, heads).listVersionNumbers()).keys());
  for (const timeline of timelines) await (await planMerge(history.store, timeline, versionIds)).write(history.store);
}
