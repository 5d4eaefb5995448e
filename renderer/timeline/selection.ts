// A new snapshot shifts the index of every row, so the selection identifies its row by key.
import type { TimelineRow } from '../../shared/timeline.ts';

export interface Selection {
  /** The last known index, whose page stays loaded. */
  index: number;
  /** Absent until the row at `index` has loaded. */
  key?: string;
}

interface LoadedRange {
  start: number;
  rows?: readonly TimelineRow[];
}

export const NO_SELECTION: Selection = { index: -1 };

function getRowKey(row: TimelineRow): string {
  if (row.kind === 'snapshot') return row.entry.id;
  return `${row.kind} ${row.kind === 'day' ? row.time : row.startTime}`;
}

export function createSelection(index: number, row: TimelineRow | undefined): Selection {
  return { index, key: row && getRowKey(row) };
}

/** Returns `selection` itself if it is up to date, and undefined if no range contains its key. */
export function resolveSelection(selection: Selection, ranges: readonly LoadedRange[]): Selection | undefined {
  const { index, key } = selection;
  const row = ranges.map(({ start, rows }) => rows?.[index - start]).find(Boolean);
  if (key === undefined) return row ? createSelection(index, row) : selection;
  if (row && getRowKey(row) === key) return selection;
  for (const { start, rows = [] } of ranges) {
    const offset = rows.findIndex((other) => getRowKey(other) === key);
    if (offset >= 0) return { index: start + offset, key };
  }
  return undefined;
}
