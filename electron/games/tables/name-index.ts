// A linked table's ids and names, packed in the home folder. The thread of any slot opens that at once, however long
// the spreadsheet took to read.
import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Reading } from '../../../shared/ipc/tables.ts';
import { msg } from '../../../shared/messages/text.ts';
import { packRows } from '../../../shared/tables/packed/pack.ts';
import { openTable, type Table } from '../../../shared/tables/packed/table.ts';
import { quoteText } from '../../../shared/tables/source/cell-location.ts';
import type { SourceTable } from '../../../shared/tables/source/source-table.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Job } from '../game.ts';
import { withPathInErrors, TableFile } from '../../tables/table-file.ts';
import { getPersistedSettings } from './config.ts';
import { pickedPath } from './paths.ts';

export type NameIndex = Table<{ id: string; name: string }, string>;
type Source = Omit<Reading, 'large'>;

const digest = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
const folderOf = (catalog: Catalog, game: string, table: string) => join(catalog.getFilePath(game, 'names'), table);

/** Another state of the spreadsheet, or another way to read it, has another file. */
export function indexFile(catalog: Catalog, { game, table, settings, stamp }: Source, column: string): string {
  return join(folderOf(catalog, game, table), digest(column), `${digest([stamp, settings])}.table`);
}

export function dropIndexes(catalog: Catalog, game: string, table: string): Promise<void> {
  return rm(folderOf(catalog, game, table), { recursive: true, force: true, maxRetries: 5 });
}

/** Bad cells elsewhere do not matter here. Of two rows with one key, the first gives the name. */
function packNames(table: SourceTable, columnName: string): Uint8Array {
  const column = table.columns.find(({ name }) => name === columnName);
  if (!column) {
    const name = quoteText(columnName);
    throw new SlotkeeperError('bad-link', msg('There is no column {name} any more. Link the field again.', { name }));
  }
  if (table.key === null) {
    throw new SlotkeeperError('no-key', msg('The table has no key. Choose the column of ids as its key.'));
  }
  const firstRows = new Map<string, number>();
  for (let index = 0; index < table.size; index++) {
    const id = String(table.keyAt(index) ?? '');
    if (id !== '' && !firstRows.has(id)) firstRows.set(id, index);
  }
  const [ids, rows] = [[...firstRows.keys()], [...firstRows.values()]];
  return packRows({
    fields: ['id', 'name'].map((name) => ({ name, type: 'string' })),
    key: 'id',
    size: ids.length,
    keyAt: (index) => ids[index]!,
    row: (index) => ({ id: ids[index]!, name: table.text(rows[index]!, column).slice(0, 200) }),
  }).bytes;
}

export async function indexNames(catalog: Catalog, source: Source, column: string, job: Job = {}): Promise<void> {
  const path = await pickedPath(catalog, source.game, source.table, 'source');
  const table = await (await TableFile.open(path)).read(getPersistedSettings(source.settings), job.onProgress);
  const bytes = await withPathInErrors(path, () => packNames(table, column));
  const file = indexFile(catalog, source, column);
  await rm(dirname(file), { recursive: true, force: true, maxRetries: 5 });
  await writeFile(file, bytes);
}

/** A damaged index is deleted, so that it is made again. */
export async function readIndex(file: string): Promise<NameIndex | undefined> {
  try {
    return openTable(await readFile(file));
  } catch {
    await rm(file, { force: true });
    return undefined;
  }
}
