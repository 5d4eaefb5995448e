import { readSheet } from 'read-excel-file/universal';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { Grid } from '../../shared/tables/source/grid.ts';
import { quoteText } from '../../shared/tables/source/cell-location.ts';
import { WorkbookParts } from './workbook-parts.ts';

const SAMPLED_ROWS = 60;

/** A cover sheet has a title and a few remarks. A table has several rows that fill two columns. */
function isTableLike(grid: Grid): boolean {
  const rowCount = Math.min(grid.height, SAMPLED_ROWS);
  const wideRows = Array.from({ length: rowCount }, (_, row) => grid.row(row).filter(Boolean)).filter(
    (cells) => cells.length > 1,
  );
  return wideRows.length > 1 && !wideRows.every(([label]) => /[:：]$/.test(label as string));
}

/** The first visible sheet that looks like a table, or else the first with cells. */
async function readDefaultGrid(parts: WorkbookParts): Promise<Grid> {
  const visible = parts.sheets.filter(({ isHidden }) => !isHidden);
  let chosen: Grid | undefined;
  for (const sheet of visible) {
    const grid = await readGrid(parts, sheet);
    const isTable = isTableLike(grid);
    if (isTable || !chosen?.width) chosen = grid;
    if (isTable) break;
  }
  if (!chosen?.width) return new Grid({});
  const name = chosen.origin.sheet as string;
  const others = visible.filter((sheet) => sheet.name !== name).map((sheet) => quoteText(sheet.name));
  if (others.length > 0) {
    chosen.note = msg('No sheet was named, so {name} was read. The other sheets are: {others}.', {
      name: quoteText(name),
      others,
    });
  }
  return chosen;
}

/** One sheet of a workbook: the named one, or the default. */
export async function xlsxGrid(parts: WorkbookParts, name: string | undefined): Promise<Grid> {
  if (name === undefined) return readDefaultGrid(parts);
  const named = (matches: (sheet: string) => boolean) => parts.sheets.find((sheet) => matches(sheet.name));
  const sheet = named((each) => each === name) ?? named((each) => each.toLowerCase() === name.toLowerCase());
  if (sheet) return readGrid(parts, sheet);
  const names = parts.sheets.map((each) => quoteText(each.name));
  throw new SlotkeeperError(
    'sheet-missing',
    msg('There is no sheet {name}. The sheets are: {names}.', { name: quoteText(name), names }),
  );
}

export function openWorkbook(bytes: Uint8Array): WorkbookParts {
  try {
    return new WorkbookParts(bytes);
  } catch (error) {
    throw notWorkbook(error);
  }
}

async function readGrid(parts: WorkbookParts, sheet: WorkbookParts['sheets'][number]): Promise<Grid> {
  try {
    const { workbook, merges } = parts.prepare(sheet);
    const data = await readSheet(workbook.buffer as ArrayBuffer, sheet.name, { parseNumber: numberText, trim: false });
    const rows = data.map((row) => row.map(cellText));
    // A cell merged down over several rows shows its value in each of them.
    for (const { top, left, bottom } of merges) {
      const isTitle = rows[top]?.filter(Boolean).length === 1;
      if (isTitle) continue;
      for (const row of rows.slice(top + 1, bottom + 1)) row[left] = rows[top]![left] ?? '';
    }
    const grid = new Grid({ sheet: sheet.name }, merges);
    for (const row of rows) grid.add(row);
    return grid;
  } catch (error) {
    throw notWorkbook(error);
  }
}

/** Excel stores 17 digits and shows 15: the 0.3 that a designer sees may be stored as 0.30000000000000004. */
function numberText(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));
}

function cellText(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? '');
  const iso = new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString();
  // A time with no date is stored as a part of day 0.
  return iso.slice(0, 19).replace(/^1899-12-3[01]T|T00:00:00$/, '');
}

function notWorkbook(error: unknown): SlotkeeperError {
  if (error instanceof SlotkeeperError) return error;
  const detail = error instanceof Error ? error.message : String(error);
  return new SlotkeeperError(
    'not-a-workbook',
    msg('The file is damaged or is not an XLSX workbook ({detail}). Save it again as .xlsx or CSV.', { detail }),
    { cause: error },
  );
}
