// Slots that are pruned independently would leave no moment at which all of their versions still exist. So the
// snapshots are judged as one slot's versions are, and a version inherits the verdict of each snapshot that names it.
import type { Retention } from '../../model.ts';
import type { Context } from '../read/slot.ts';
import { judgeChain, type Verdict } from './retention.ts';
import { readSnapshotLog, readSnapshotMarks } from './snapshot-log.ts';

/** Returns undefined for a version of a pinned snapshot. */
export type InheritVerdict = (versionId: string, ownVerdict: Verdict) => Verdict | undefined;

export async function judgeSnapshots(context: Context, retention: Retention): Promise<InheritVerdict> {
  const log = await readSnapshotLog(context);
  const marks = await readSnapshotMarks(context);
  const verdicts = judgeChain(
    log.snapshots.map(({ id, time, summary: { reason, clock } }) => ({
      versionId: id,
      time,
      reason,
      clock,
      changed: reason === 'details' ? [] : [id],
      size: 0,
    })),
    retention,
  );
  return (versionId, ownVerdict) => {
    const indexes = log.listIndexes(versionId);
    if (indexes.some((index) => marks.get(log.snapshots[index]?.id ?? '')?.pinned)) return undefined;
    const all = [ownVerdict, ...indexes.map((index) => verdicts[index] as Verdict)];
    return {
      milestones: [...new Set(all.flatMap(({ milestones }) => milestones))],
      stays: all.some(({ stays }) => stays),
      undoes: all.some(({ undoes }) => undoes),
      isRecent: ownVerdict.isRecent,
    };
  };
}
