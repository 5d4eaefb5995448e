import { msg, type Text } from '../../messages/text.ts';
import { isFormulaError, SMALL_INT } from './cells.ts';
import type { Grid } from './grid.ts';
import type { SheetLayout } from './sheet-layout.ts';
import type { LeftOutRow } from './settings.ts';

const TOTAL = /^((grand )?totals?|sum|合计|总计|итого|всего|summe|gesamt)[:：]?$/i;

const REASONS = {
  title: msg('above the header'),
  labels: msg('labels, above the first data row'),
  comment: msg('a comment'),
  header: msg('the header again'),
  footer: msg('a total or a remark at the end'),
} satisfies Record<string, Text>;

type Reason = keyof typeof REASONS;

/** Tells a lone cell that starts with `#` or `//`. Where whole rows start so too, as with colours, it is a value. */
export function commentTest(grid: Grid): (row: number) => boolean {
  const full = Array.from({ length: Math.min(grid.height, 200) }, (_, row) => row).filter(
    (row) => grid.extent(row) > 1,
  );
  const marksValues = full.filter((row) => /^#[^#\s]/.test(grid.cell(row, 0))).length * 2 >= full.length;
  const mark = marksValues ? /^(#+ |\/\/)/ : /^(#|\/\/)/;
  return (row) =>
    full.length > 0 && grid.extent(row) === 1 && mark.test(grid.cell(row, 0)) && !isFormulaError(grid.cell(row, 0));
}

/** Sorts the filled rows into data and those that are left out, each with its reason. */
export function dataRows(grid: Grid, layout: SheetLayout): { rows: Uint32Array; leftOut: LeftOutRow[] } {
  const { header, typeRow, firstData, isLuban } = layout;
  const names = grid.row(header);
  const hasColumns = grid.extent(header) > 1;
  const isComment = commentTest(grid);
  const isNote = (column: number) => column === 0 || names[column]!.startsWith('#');

  function reasonFor(row: number): Reason | undefined {
    if (hasColumns && !isLuban && isComment(row)) return 'comment';
    if (row < firstData) return row < header ? 'title' : 'labels';
    const first = grid.cell(row, 0);
    if (isLuban) {
      const isEmpty = names.every((_, column) => isNote(column) || !grid.cell(row, column));
      return first.startsWith('##') || isEmpty ? 'comment' : undefined;
    }
    const isHeader = first === names[0] && names.every((name, column) => name === grid.cell(row, column));
    return hasColumns && isHeader ? 'header' : undefined;
  }

  const found = new Uint32Array(grid.height);
  const reasons: [number, Reason][] = [];
  let count = 0;
  for (let row = 0; row < grid.height; row++) {
    if (grid.extent(row) === 0 || row === header || row === typeRow) continue;
    const reason = reasonFor(row);
    if (reason) reasons.push([row, reason]);
    else found[count++] = row;
  }
  const rows = hasColumns && !isLuban ? withoutFooter(grid, found.subarray(0, count)) : found.subarray(0, count);
  for (const row of found.subarray(rows.length, count)) reasons.push([row, 'footer']);
  const leftOut = reasons
    .sort(([a], [b]) => a - b)
    .map(([row, reason]) => ({
      row: row + 1,
      reason: REASONS[reason],
      text: grid.row(row).filter(Boolean).join(', ').slice(0, 100),
    }));
  return { rows, leftOut };
}

/** Under numbered rows, a total or a lone remark is no row. Under named ones, only a total that adds up is told from one. */
function withoutFooter(grid: Grid, rows: Uint32Array): Uint32Array {
  const isFooter = (row: number) => {
    const first = grid.cell(row, 0);
    return TOTAL.test(first) || (grid.extent(row) === 1 && /\p{L}\p{P}? |^[^\p{L}\p{N}]+$/u.test(first));
  };
  const body = rows.subarray(0, rows.findLastIndex((row) => !isFooter(row)) + 1);
  if (body.length === rows.length || body.length === 0) return rows;
  if (body.every((row) => SMALL_INT.test(grid.cell(row, 0)))) return body;
  return rows.length === body.length + 1 && addsUp(grid, body, rows.at(-1)!) ? body : rows;
}

function addsUp(grid: Grid, body: Uint32Array, total: number): boolean {
  const numberAt = (row: number, column: number) => Number(grid.cell(row, column).replace(',', '.'));
  const columns = grid.row(total).flatMap((cell, column) => (column > 0 && cell ? column : []));
  const isSum = (column: number) => {
    const [given, sum] = [numberAt(total, column), body.reduce((all, row) => all + numberAt(row, column), 0)];
    return Math.abs(given - sum) < Math.abs(sum) * 1e-9;
  };
  return body.length > 2 && columns.length > 0 && columns.every(isSum);
}
