// Other computers' snapshots that are later than the files on disk. The log cannot contain them, since its last
// snapshot is always the state on disk. The file is a cache, which a sync of the game rewrites.
import { rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { encodeNotes, SnapshotLog, type NewSnapshot } from '../../../../shared/saves/history/snapshot-log.ts';
import { getFingerprint, statIfPresent } from '../../../filesystem/fingerprint.ts';
import { readStateFile, writeStateFile } from '../../../filesystem/state-file.ts';
import { advanceClock } from './merge.ts';
import { createPortableTimeline, joinPortableTimelines, timelineSchema } from './portable.ts';

/** Named after the history, whose slot ids it uses. */
const getPath = (historyRoot: string) => `${historyRoot}.pending.json`;

/** Oldest first. */
export function readPendingSnapshots(historyRoot: string): NewSnapshot[] {
  const timeline = readStateFile(getPath(historyRoot), timelineSchema);
  const { log } = joinPortableTimelines(timeline ? [timeline] : []);
  return log.snapshots.map((snapshot, index) => ({ ...snapshot, slots: log.getSlots(index) }));
}

export async function writePendingSnapshots(historyRoot: string, snapshots: readonly NewSnapshot[]): Promise<void> {
  const ordered = [...new Map(snapshots.map((snapshot) => [snapshot.id, snapshot])).values()]
    .sort((a, b) => a.time - b.time)
    .map((snapshot, sequence) => ({ ...snapshot, summary: { ...snapshot.summary, sequence } }));
  const listIds = (list: NewSnapshot[]) => list.map(({ id }) => id);
  if (isDeepStrictEqual(listIds(readPendingSnapshots(historyRoot)), listIds(ordered))) return;
  if (ordered.length === 0) await rm(getPath(historyRoot), { force: true });
  else await writeStateFile(getPath(historyRoot), createPortableTimeline(encodeNotes(ordered)), { fsync: false });
}

/** Changes whenever the pending snapshots do. */
export function getPendingFingerprint(historyRoot: string): string | undefined {
  const stats = statIfPresent(getPath(historyRoot));
  return stats && getFingerprint(stats);
}

/** `log`, followed by the pending snapshots that are still later than its last one. It is only for listing. */
export function appendPendingSnapshots(log: SnapshotLog, historyRoot: string): SnapshotLog {
  let previous = log.snapshots.at(-1);
  const lastTime = previous?.time ?? -Infinity;
  const pending = readPendingSnapshots(historyRoot).filter(({ time }) => time > lastTime);
  if (pending.length === 0) return log;
  const appended = pending.map((snapshot) => {
    const [sequence, clock] = [(previous?.summary.sequence ?? 0) + 1, advanceClock(previous, snapshot)];
    return (previous = { ...snapshot, summary: { ...snapshot.summary, sequence, clock } });
  });
  const notes = Array.from(encodeNotes(appended), (note, index) => [`pending-${index}`, note] as const);
  return new SnapshotLog(new Map([...log.notes, ...notes]));
}
