import type { Text } from '../../messages/text.ts';
import type { ScalarType } from '../packed/layout.ts';

export const COLUMN_TYPES = [
  'int',
  'int64',
  'float',
  'bool',
  'string',
  'int[]',
  'int64[]',
  'float[]',
  'bool[]',
  'string[]',
  'skip',
] as const;

/** `skip` leaves a column out. */
export type ColumnType = ScalarType | `${ScalarType}[]` | 'skip';

export const SEPARATORS = ['\t', ';', ','] as const;
export type Separator = (typeof SEPARATORS)[number];

/** How to read a table, as plain data. What is left out is detected. Rows count from 1, as in a spreadsheet. */
export interface TableSettings {
  sheet?: string;
  encoding?: string;
  separator?: Separator;
  /** The row of field names. */
  headerRow?: number;
  /** The row of types, or null for none. */
  typeRow?: number | null;
  firstDataRow?: number;
  /** The decimal mark, which settles whether `1,234` is more than a thousand. */
  decimal?: '.' | ',';
  /** By the column's name, or by its letter if it has none. */
  types?: Record<string, ColumnType>;
  /** The key's column, or null for none. */
  key?: string | null;
  /** Lets the three row numbers follow their rows when the file changes. */
  anchors?: RowAnchors;
  /** Sets aside a type or key whose column the file lacks, which is otherwise an error. */
  ignoreMissing?: boolean;
}

export const ROW_SETTINGS = ['headerRow', 'typeRow', 'firstDataRow'] as const;

export const SETTING_NAMES = [
  ...ROW_SETTINGS,
  'sheet',
  'encoding',
  'separator',
  'decimal',
  'types',
  'key',
  'anchors',
  'ignoreMissing',
] as const;

/** The first filled cell of the header row, of the type row, and of the last filled row above the data. */
export type RowAnchors = Partial<Record<(typeof ROW_SETTINGS)[number], string>>;

/** A filled row that is neither the names, the types nor data. */
export interface LeftOutRow {
  row: number;
  reason: Text;
  /** Its first cells. */
  text: string;
}

/** A place as the spreadsheet shows it: row 1 is the top, and column 1 is A. */
export interface CellLocation {
  sheet?: string;
  row: number;
  column: number;
}

export interface BadCell extends CellLocation {
  code: 'bad-cell' | 'duplicate-key' | 'empty-key';
  /** The index among the table's rows. */
  index: number;
  name: string;
  cause: Text;
}

/** Something that the file leaves open. Each answer is a correction to merge into the settings. */
export interface Question extends CellLocation {
  text: Text;
  answers: { label: Text; settings: TableSettings }[];
}

export function mergeSettings(settings: TableSettings, correction: TableSettings): TableSettings {
  const kept = Object.entries(settings.anchors ?? {}).filter(([setting]) => !(setting in correction));
  const anchors = { ...Object.fromEntries(kept), ...correction.anchors };
  return { ...settings, ...correction, types: { ...settings.types, ...correction.types }, anchors };
}
