import pLimit from 'p-limit';
import { toProblem } from '../../../shared/errors.ts';
import type { OpenedTable, Reading } from '../../../shared/ipc/tables.ts';
import { rowStarts } from '../../../shared/tables/source/anchors.ts';
import type { Grid } from '../../../shared/tables/source/grid.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import type { Job } from '../../games/game.ts';
import { findBuiltSheet } from '../../tables/build.ts';
import { TableFile } from '../../tables/table-file.ts';
import { getPersistedSettings } from '../../games/tables/config.ts';
import { loadPaths, pickedPath } from '../../games/tables/paths.ts';
import { TableView } from './table-view.ts';

const CORNER = { rows: 12, columns: 8, characters: 80 };

function cornerOf(grid: Grid): string[][] {
  return Array.from({ length: Math.min(grid.height, CORNER.rows) }, (_, row) =>
    Array.from({ length: Math.min(grid.width, CORNER.columns) }, (__, column) =>
      grid.cell(row, column).slice(0, CORNER.characters),
    ),
  );
}

/** The one table that a thread holds for the window. */
export class OpenTables {
  readonly #inTurn = pLimit(1);
  #held?: { table: string; stamp: string; file: TableFile; settings?: string; view?: TableView };

  constructor(private readonly catalog: Catalog) {}

  async #hold({ game, table, stamp }: Reading) {
    if (this.#held?.table === table && this.#held.stamp === stamp) return this.#held;
    this.#held = undefined;
    const file = await TableFile.open(await pickedPath(this.catalog, game, table, 'source'));
    return (this.#held = { table, stamp, file });
  }

  async #view(reading: Reading, job?: Job): Promise<TableView> {
    await this.#hold(reading);
    const held = this.#held!;
    const settings = JSON.stringify(reading.settings);
    if (held.settings !== settings) {
      held.view = new TableView(await held.file.read(getPersistedSettings(reading.settings), job?.onProgress));
      held.settings = settings;
    }
    return held.view!;
  }

  view(reading: Reading): Promise<TableView> {
    return this.#inTurn(() => this.#view(reading));
  }

  /** A table without a sheet setting, as earlier releases made them, means the sheet that it was last built from. */
  async #withBuiltSheet(reading: Reading, sheets: string[]): Promise<Reading> {
    if (reading.settings.sheet !== undefined || sheets.length < 2) return reading;
    const output = (await loadPaths(this.catalog, reading.game))[reading.table]?.output;
    const sheet = output && (await findBuiltSheet(output, sheets));
    return sheet ? { ...reading, settings: { ...reading.settings, sheet } } : reading;
  }

  /** Throws only if the file cannot be opened at all, which no setting would mend. */
  describe(requested: Reading, job?: Job): Promise<OpenedTable> {
    return this.#inTurn(async () => {
      const { file } = await this.#hold(requested);
      const { sheets } = file;
      const reading = await this.#withBuiltSheet(requested, sheets);
      try {
        const { table, content } = await this.#view(reading, job);
        return { sheets, settings: table.settings, content, rowStarts: rowStarts(await file.grid(reading.settings)) };
      } catch (error) {
        const grid = await file.grid(reading.settings).catch(() => undefined);
        const settings = { ...reading.settings, ...grid?.origin };
        const help = grid ? { corner: cornerOf(grid) } : { encodings: file.previewEncodings() };
        return { sheets, settings, rowStarts: grid ? rowStarts(grid) : [], problem: toProblem(error), ...help };
      }
    });
  }

  close(table: string): Promise<void> {
    return this.#inTurn(() => {
      if (this.#held?.table === table) this.#held = undefined;
    });
  }
}
