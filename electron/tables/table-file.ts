import { readFile, stat } from 'node:fs/promises';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Progress } from '../../shared/model.ts';
import { csvGrid } from '../../shared/tables/source/csv.ts';
import { previewEncodings, type EncodingPreview } from '../../shared/tables/source/encoding.ts';
import type { Grid } from '../../shared/tables/source/grid.ts';
import type { TableSettings } from '../../shared/tables/source/settings.ts';
import { SourceTable } from '../../shared/tables/source/source-table.ts';
import type { WorkbookParts } from './workbook-parts.ts';
import { openWorkbook, xlsxGrid } from './xlsx.ts';

/** A CSV, TSV or XLSX file as it was when opened. Its sheets, encodings and cells can be shown even if `read` refuses it. */
export class TableFile {
  private workbook: WorkbookParts | undefined;
  private last: { settings: string; grid: Grid } | undefined;

  private constructor(
    readonly path: string,
    readonly bytes: Uint8Array,
  ) {}

  static open(path: string): Promise<TableFile> {
    return withPathInErrors(path, async () => {
      if ((await stat(path)).size > MAX_BYTES) throw tooLarge();
      const file = new TableFile(path, await readFile(path));
      if (file.startsWith('d0cf11e0')) {
        throw new SlotkeeperError(
          'not-a-workbook',
          msg('This is an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV.'),
        );
      }
      if (file.startsWith('504b0304')) file.workbook = openWorkbook(file.bytes);
      return file;
    });
  }

  /** None for CSV and TSV. */
  get sheets(): string[] {
    return this.workbook?.sheets.map((sheet) => sheet.name) ?? [];
  }

  previewEncodings(): EncodingPreview[] {
    return this.workbook ? [] : previewEncodings(this.bytes);
  }

  /** The cells as text. They are kept, so that correcting a type or the header row does not parse the file again. */
  grid({ sheet, encoding, separator }: TableSettings = {}, onShare?: (read: number) => void): Promise<Grid> {
    return withPathInErrors(this.path, async () => {
      const settings = JSON.stringify([sheet, encoding, separator]);
      if (this.last?.settings === settings) return this.last.grid;
      const grid = this.workbook
        ? await xlsxGrid(this.workbook, sheet)
        : csvGrid(this.bytes, { encoding, separator }, onShare);
      this.last = { settings, grid };
      return grid;
    });
  }

  async read(settings: TableSettings = {}, onProgress?: (progress: Progress) => void): Promise<SourceTable> {
    // Checking the cells takes about half as long again.
    const grid = await this.grid(settings, (done) => onProgress?.({ done, total: 1.5 }));
    return withPathInErrors(this.path, () => new SourceTable(grid, settings));
  }

  private startsWith(hex: string): boolean {
    return Buffer.from(hex, 'hex').equals(this.bytes.subarray(0, hex.length / 2));
  }
}

/** Leads any error with the file's path. */
export async function withPathInErrors<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw withLocation(path, error);
  }
}
