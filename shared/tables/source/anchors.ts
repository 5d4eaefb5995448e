// A row number goes stale when a designer adds or deletes a row above it, and would then take data for the header.
import type { Grid } from './grid.ts';
import { ROW_SETTINGS, type RowAnchors, type TableSettings } from './settings.ts';

const ANCHORED_ROWS = 200;
const LONGEST_ANCHOR = 200;

/** The first filled cell of each of the top rows. */
export function rowStarts(grid: Grid): string[] {
  return Array.from({ length: Math.min(grid.height, ANCHORED_ROWS) }, (_, row) =>
    (grid.row(row).find(Boolean) ?? '').slice(0, LONGEST_ANCHOR),
  );
}

/** The same settings, with an anchor for each row that they name. */
export function anchorSettings(settings: TableSettings, starts: readonly string[]): TableSettings {
  const anchors: RowAnchors = {};
  for (const setting of ROW_SETTINGS) {
    const row = settings[setting];
    if (!row || row > ANCHORED_ROWS) continue;
    const start = setting === 'firstDataRow' ? starts.slice(0, row - 1).findLast(Boolean) : starts[row - 1];
    if (start) anchors[setting] = start;
  }
  return { ...settings, anchors };
}

/** Moves each anchored setting to where its row is now. One whose row is gone is detected again. */
export function followAnchors(settings: TableSettings, starts: readonly string[]): TableSettings {
  const followed = { ...settings };
  for (const setting of ROW_SETTINGS) {
    const [row, anchor] = [settings[setting], settings.anchors?.[setting]];
    if (!row || anchor === undefined) continue;
    const offset = setting === 'firstDataRow' ? 2 : 1;
    const places = starts.flatMap((start, index) => (start === anchor ? index + offset : []));
    followed[setting] = places.sort((a, b) => Math.abs(a - row) - Math.abs(b - row))[0];
  }
  return followed;
}
