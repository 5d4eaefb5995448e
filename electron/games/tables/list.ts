import { existsSync } from 'node:fs';
import type { ListedTable } from '../../../shared/ipc/tables.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Game } from '../game.ts';
import { loadTables } from './config.ts';
import { indexFile } from './name-index.ts';
import { sharingOutputs } from './outputs.ts';
import { fileState, loadPaths } from './paths.ts';

/** Bytes of text that take about a tenth of a second to read. A workbook is zipped, and slower to parse. */
const LARGE_TEXT = 1_000_000;
const LARGE_WORKBOOK = 60_000;

/** The game's tables, with what this computer knows of their files. */
export async function listTables(catalog: Catalog, gameId: string, game: Game): Promise<ListedTable[]> {
  const { tables, links } = await loadTables(game);
  const paths = tables.length ? await loadPaths(catalog, gameId) : {};
  const sharing = sharingOutputs(tables.map(({ id }) => ({ id, output: paths[id]?.output })));
  return Promise.all(
    tables.map(async (entry) => {
      const { id: table, settings } = entry;
      const { source, output } = paths[table] ?? {};
      const { stamp, size } = await fileState(source);
      const isIndexed = (column: string) =>
        existsSync(indexFile(catalog, { game: gameId, table, settings, stamp }, column));
      return {
        ...entry,
        source,
        output: sharing.has(table) ? undefined : output,
        stamp,
        large: size > (/\.(csv|tsv|txt)$/i.test(source ?? '') ? LARGE_TEXT : LARGE_WORKBOOK),
        links: links
          .filter((link) => link.table === table)
          .map((link) => ({ ...link, indexed: isIndexed(link.column) })),
      };
    }),
  );
}
