// The timeline as a list shows it: newest first, in play sessions, under the day on which each session began.
import { formatLocation } from '../../../../shared/location-name.ts';
import type { Snapshot, SnapshotLog } from '../../../../shared/saves/history/snapshot-log.ts';
import type { TimelineFilter, TimelineRow } from '../../../../shared/timeline.ts';
import type { Mark } from '../../../store/index.ts';

type Marks = ReadonlyMap<string, Mark>;

/** A number is the index of a snapshot. */
export type RowOutline = (Exclude<TimelineRow, { kind: 'snapshot' }> | number)[];

const getDayStart = (time: number) => new Date(time).setHours(0, 0, 0, 0);

function listSearchTexts({ facts, name = '' }: Snapshot['summary'], mark: Mark | undefined): string[] {
  const { location = '', pinnedFields = [] } = facts ?? {};
  return [mark?.label ?? '', location, formatLocation(location), name, ...pinnedFields.map(({ value }) => value)];
}

export function createOutline(log: SnapshotLog, marks: Marks, { slot, query }: TimelineFilter): RowOutline {
  const term = query?.trim().toLowerCase();
  const sessions: { key: number; indexes: number[] }[] = [];
  for (let index = log.snapshots.length - 1; index >= 0; index--) {
    const { id, summary } = log.snapshots[index] as Snapshot;
    if (slot !== undefined && !log.getChanges(index).has(slot)) continue;
    if (term && !listSearchTexts(summary, marks.get(id)).some((text) => text.toLowerCase().includes(term))) continue;
    if (sessions.at(-1)?.key !== summary.clock.sitting) sessions.push({ key: summary.clock.sitting, indexes: [] });
    sessions.at(-1)?.indexes.push(index);
  }

  const outline: RowOutline = [];
  let previousDay: number | undefined;
  for (const { indexes } of sessions) {
    const [endTime, startTime] = [indexes[0], indexes.at(-1)].map((index = 0) => log.snapshots[index]?.time) as [
      number,
      number,
    ];
    const day = getDayStart(startTime);
    if (day !== previousDay) outline.push({ kind: 'day', time: day });
    previousDay = day;
    outline.push({ kind: 'session', startTime, endTime, snapshotCount: indexes.length });
    for (const index of indexes) outline.push(index);
  }
  return outline;
}

/** `currentIndex` is that of the state on disk. */
export function createRows(
  log: SnapshotLog,
  marks: Marks,
  outline: RowOutline,
  hasOtherComputer: boolean,
  currentIndex: number,
): TimelineRow[] {
  return outline.map((row) => {
    if (typeof row !== 'number') return row;
    const { id, time, computer, summary } = log.snapshots[row] as Snapshot;
    const { sequence: _sequence, clock: _clock, sources: _sources, factsKey: _factsKey, ...shownSummary } = summary;
    const versionIds = [...log.getChanges(row).values()];
    const entry = {
      ...shownSummary,
      id,
      time,
      computerName: hasOtherComputer ? computer?.name : undefined,
      pinned: marks.get(id)?.pinned ?? false,
      label: marks.get(id)?.label ?? '',
      isLatest: row === currentIndex,
      isPending: row > currentIndex || undefined,
      changedCount: versionIds.length,
      removedCount: versionIds.filter((versionId) => versionId === null).length,
    };
    return { kind: 'snapshot', entry };
  });
}

/** The row of the newest day that began at or before `time`, or else of the oldest day. */
export function findDayRow(outline: RowOutline, time: number): number {
  const isDay = (row: RowOutline[number]) => typeof row === 'object' && row.kind === 'day';
  const index = outline.findIndex((row) => typeof row === 'object' && row.kind === 'day' && row.time <= time);
  return index >= 0 ? index : Math.max(0, outline.findLastIndex(isDay));
}
