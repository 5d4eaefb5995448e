// A snapshot's pin is repeated on its versions. Each slot's history then shows it, and the backup retains them.
import type { Mark } from '../../../store/index.ts';
import { isListed } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';

/** A version's own name stays, and so does a pin that it has under that name or for another snapshot. */
export async function markSnapshot({ history: { store }, heads }: DirectoryTransaction, id: string, mark: Mark) {
  const [log, marks] = [await store.readSnapshotLog(), await store.readSnapshotMarks()];
  const previousLabel = marks.get(id)?.label ?? '';
  await store.markSnapshots(new Map([[id, mark]]));
  const isPinnedByOther = (versionId: string) =>
    log.listIndexes(versionId).some((index) => {
      const otherId = log.snapshots[index]?.id ?? id;
      return otherId !== id && marks.get(otherId)?.pinned;
    });
  for (const [slot, versionId] of log.getSlots(log.snapshots.findIndex((snapshot) => snapshot.id === id))) {
    const key = isListed(slot) ? heads.get(slot)?.stored.id : undefined;
    const version = key && (await store.history(key)).find((one) => one.versionId === versionId);
    if (!version) continue;
    const isOwnPin = version.pinned && marks.get(id)?.pinned && version.label === previousLabel;
    if (mark.pinned && !version.pinned)
      await store.pin(key, versionId, { ...mark, label: version.label || mark.label });
    else if (isOwnPin && !isPinnedByOther(versionId)) await store.pin(key, versionId, mark);
  }
}
