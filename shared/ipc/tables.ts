import { z } from 'zod';
import type { Problem } from '../errors.ts';
import type { Text } from '../messages/text.ts';
import type { Column } from '../tables/source/columns.ts';
import type { EncodingPreview } from '../tables/source/encoding.ts';
import { COLUMN_TYPES, ROW_SETTINGS, SEPARATORS } from '../tables/source/settings.ts';
import type { BadCell, LeftOutRow, Question, TableSettings } from '../tables/source/settings.ts';
import { game, grant, name, language } from './fields.ts';
import { returns } from './operation.ts';

const table = z.uuid();
const row = z.int().min(1);
const position = z.int().nonnegative();
const column = z.string();

const settings = z.strictObject({
  sheet: name.optional(),
  encoding: name.optional(),
  separator: z.enum(SEPARATORS).optional(),
  headerRow: row.optional(),
  typeRow: row.nullable().optional(),
  firstDataRow: row.optional(),
  decimal: z.enum(['.', ',']).optional(),
  types: z.record(column, z.enum(COLUMN_TYPES)).optional(),
  key: column.nullable().optional(),
  anchors: z.partialRecord(z.enum(ROW_SETTINGS), z.string()).optional(),
}) satisfies z.ZodType<TableSettings>;

/** `name` is the file's name without its folder, and `settings` are the user's corrections alone. */
export const tableSchema = z.strictObject({ id: table, name, settings });
export type TableEntry = z.infer<typeof tableSchema>;

/** The ids are the values that `pattern` reaches, or the keys inside them. `column` holds the names. */
export const linkSchema = z.strictObject({
  pattern: z.string().startsWith('/').max(4096),
  by: z.enum(['value', 'key']),
  table,
  column,
});
export type Link = z.infer<typeof linkSchema>;

export interface ListedTable extends TableEntry {
  /** Absent until the user has picked the file on this computer. */
  source?: string;
  /** Where the last build went. */
  output?: string;
  /** Changes whenever the file does. */
  stamp: string;
  /** Reading it would hold other work up, so it gets a thread of its own. */
  large: boolean;
  /** A link gives names once `indexNames` has run for the file and the settings as they are now. */
  links: (Link & { indexed: boolean })[];
}

export interface ColumnView extends Pick<Column, 'name' | 'type' | 'typeFrom'> {
  /** About how many Latin letters wide its cells are. */
  width: number;
}

export interface TableContent {
  size: number;
  columns: ColumnView[];
  questions: Question[];
  badCells: number;
  notes: Text[];
  /** The first of `leftOutCount`. */
  leftOut: LeftOutRow[];
  leftOutCount: number;
}

/** What could be read of a file: its `content`, or the `problem` and what helps to correct it. */
export interface OpenedTable {
  sheets: string[];
  /** As given or detected. */
  settings: TableSettings;
  /** What anchors a corrected row number to its row. */
  rowStarts: string[];
  content?: TableContent;
  problem?: Problem;
  encodings?: EncodingPreview[];
  /** The top left cells of a sheet that was refused. */
  corner?: string[][];
}

export interface TableRow {
  /** The row's number in the spreadsheet. */
  number: number;
  cells: { text: string; cause?: BadCell['cause'] }[];
}

const order = z.strictObject({
  column,
  descending: z.boolean(),
  language,
});
export type RowOrder = z.infer<typeof order>;

/** One way to read a table's file. It holds all that a thread needs, so that none has to open the game. */
const reading = { game, table, settings, stamp: name, large: z.boolean() };
export type Reading = z.infer<z.ZodObject<typeof reading>>;

const range = { start: position, count: position.max(500) };

export const tableOperations = {
  /** From then on, a change to one of the files is a change to the game. */
  listTables: returns<ListedTable[]>()({ game }),
  addTable: returns<string>()({ game, file: grant('open') }),
  setTableSource: returns()({ game, table, file: grant('open') }),
  /** Refuses a file that another table of the game builds to. */
  setTableOutput: returns()({ game, table, file: grant('save') }),
  correctTable: returns()({ game, table, settings }),
  /** Gives what `restoreTable` takes. */
  removeTable: returns<{ entry: TableEntry; position: number; links: Link[] }>()({ game, table }),
  restoreTable: returns()({ game, entry: tableSchema, position, links: z.array(linkSchema) }),
  /** Takes the place of another link of the same field. */
  addLink: returns()({ game, link: linkSchema }),
  removeLink: returns()({ game, link: linkSchema }),

  openTable: returns<OpenedTable>()(reading),
  closeTable: returns()({ game, table }, { thread: 'closes-table' }),
  tableRows: returns<{ total: number; start: number; firstColumn: number; rows: TableRow[] }>()({
    ...reading,
    ...range,
    firstColumn: position,
    columns: position.max(200),
    search: name,
    order: order.optional(),
  }),
  badCells: returns<{ start: number; cells: BadCell[] }>()({ ...reading, ...range }),
  buildTable: returns<{ file: string; typesFile: string; rows: number }>()(reading, { thread: 'own-writing' }),
  indexNames: returns<null>()({ ...reading, column }, { thread: 'own-reading' }),
};
