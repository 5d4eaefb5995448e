import { withLocation } from '../../errors.ts';
import { openTable, type Table, type TableBytes, type UnknownRow } from './table.ts';

/** The tables of a set, from the type of each one's rows. */
export type TableSet<Rows> = { readonly [Name in keyof Rows]: Table<Rows[Name]> };

type Source = TableBytes | PromiseLike<TableBytes>;

/** Waits for every table, opens them all, then runs `afterLoad` once. If any fails, the error names it. */
export async function openTables<Rows = Record<string, UnknownRow>>(
  sources: { [Name in keyof Rows]: Source },
  afterLoad?: (tables: TableSet<NoInfer<Rows>>) => unknown,
): Promise<TableSet<Rows>> {
  const opening = Object.entries<Source>(sources).map(async ([name, source]) => {
    try {
      return [name, openTable(await source)];
    } catch (error) {
      throw withLocation(name, error);
    }
  });
  const tables = Object.freeze(Object.fromEntries(await Promise.all(opening))) as TableSet<Rows>;
  await afterLoad?.(tables);
  return tables;
}
