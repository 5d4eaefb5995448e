import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { tableOperations } from '../../../shared/ipc/tables.ts';
import { buildTable } from '../../tables/build.ts';
import type { Context } from '../context.ts';
import {
  addLink,
  addTable,
  correctTable,
  getPersistedSettings,
  removeLink,
  removeTable,
  restoreTable,
  setSource,
} from '../../games/tables/config.ts';
import { listTables } from '../../games/tables/list.ts';
import { dropIndexes, indexNames } from '../../games/tables/name-index.ts';
import { setOutput } from '../../games/tables/outputs.ts';
import { pickedPath } from '../../games/tables/paths.ts';

export const tableHandlers: Handlers<typeof tableOperations, Context> = {
  async listTables({ game }, context) {
    const tables = await listTables(context.catalog, game, await context.game(game));
    await context.tableWatch?.follow(
      game,
      tables.flatMap(({ source }) => source ?? []),
    );
    return tables;
  },

  addTable: async ({ game, file }, context) => addTable(context.catalog, game, await context.game(game), file),
  setTableSource: async ({ game, table, file }, context) =>
    setSource(context.catalog, game, await context.game(game), table, file),
  setTableOutput: async ({ game, table, file }, context) =>
    setOutput(context.catalog, game, await context.game(game), table, file),
  correctTable: async ({ game, table, settings }, context) => correctTable(await context.game(game), table, settings),

  async removeTable({ game, table }, context) {
    await dropIndexes(context.catalog, game, table);
    return removeTable(await context.game(game), table);
  },

  restoreTable: async ({ game, entry, position, links }, context) =>
    restoreTable(await context.game(game), entry, position, links),
  addLink: async ({ game, link }, context) => addLink(await context.game(game), link),
  removeLink: async ({ game, link }, context) => removeLink(await context.game(game), link),

  openTable: (reading, { tables, job }) => tables.describe(reading, job),
  closeTable: ({ table }, { tables }) => tables.close(table),

  async tableRows({ start, count, firstColumn, columns, search, order, ...reading }, { tables }) {
    const view = await tables.view(reading);
    const indexes = view.indexes(search, order);
    const rows = Array.from(indexes.subarray(start, start + count), (index) => view.row(index, firstColumn, columns));
    return { total: indexes.length, start, firstColumn, rows };
  },

  async badCells({ start, count, ...reading }, { tables }) {
    return { start, cells: (await tables.view(reading)).table.badCells(start, count) };
  },

  async buildTable({ game, table, settings }, { catalog, job }) {
    const source = await pickedPath(catalog, game, table, 'source');
    const out = await pickedPath(catalog, game, table, 'output');
    // The user chose it in a dialog that asks before replacing, and it stays this table's when the source is renamed.
    return buildTable(source, out, getPersistedSettings(settings), { ...job, replace: true });
  },

  async indexNames({ column, ...reading }, { catalog, job }) {
    await indexNames(catalog, reading, column, job);
    return null;
  },
};
