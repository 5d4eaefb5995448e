export { SlotkeeperError } from '../errors.ts';
export type { Key, PlainRow } from './packed/layout.ts';
export type { Index, IndexKey } from './packed/more-indexes.ts';
export { openTables, type TableSet } from './packed/table-set.ts';
export { openTable, type Table, type TableBytes, type UnknownRow } from './packed/table.ts';
export { toPlain, type Plain } from './packed/views.ts';
export { TableError } from './source/check.ts';
export { loadCsv, packCsv, type LoadOptions } from './source/load.ts';
export type { BadCell, ColumnType, Question, TableSettings } from './source/settings.ts';
