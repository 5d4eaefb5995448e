import type { SlotkeeperError } from '../../errors.ts';
import { msg, type Text } from '../../messages/text.ts';
import { anchorSettings, followAnchors, rowStarts } from './anchors.ts';
import { commentTest } from './data-rows.ts';
import type { Grid } from './grid.ts';
import {
  bestNames,
  firstWideRow,
  hasValues,
  isNames,
  isTypeRow,
  markTypeRows,
  mayBeEnumTypes,
  nameCorner,
  classifyRow,
  type TopRow,
} from './header-rows.ts';
import { quoteText, createCellError } from './cell-location.ts';
import type { Question, TableSettings } from './settings.ts';
import type { SheetLayout } from './sheet-layout.ts';

const SAMPLED_ROWS = 60;

export function findLayout(grid: Grid, corrections: TableSettings): SheetLayout {
  const settings = corrections.anchors ? followAnchors(corrections, rowStarts(grid)) : corrections;
  const rows = topRows(grid, 0);
  if (rows.length === 0) {
    throw createCellError('empty-table', grid.origin, msg('There are no cells to read.'));
  }
  for (const row of [settings.headerRow, settings.typeRow, settings.firstDataRow]) {
    if (typeof row === 'number' && !(Number.isInteger(row) && row >= 1)) throw noSuchRow(grid, row);
  }
  const given = settings.headerRow === undefined ? undefined : topRows(grid, settings.headerRow - 1);
  if (given && given[0]?.index !== settings.headerRow! - 1) throw noSuchRow(grid, settings.headerRow!);

  const marked = rows.findIndex((row) => row.cells[0]!.startsWith('##') && row.filled.length > 1);
  const isLuban =
    marked >= 0 && !rows.slice(0, marked).some((row) => row.filled.length > 1 && (hasValues(row) || isNames(row)));
  const found = isLuban ? lubanLayout(grid, rows, marked, given?.[0]) : plainLayout(grid, rows, given);
  const typeRow = settings.typeRow === undefined ? found.typeRow : settings.typeRow && settings.typeRow - 1;
  const least = Math.max(found.header, typeRow ?? 0) + 1;
  if (settings.firstDataRow === undefined) {
    const questions = found.questions.filter(({ row }) => row !== settings.typeRow);
    return { ...found, typeRow, firstData: Math.max(found.firstData, least), questions };
  }
  const firstData = Math.max(settings.firstDataRow - 1, least);
  const skipped = (given ?? rows).find((row) => row.index >= least && row.index < firstData && hasValues(row));
  const isInDoubt = skipped && !isLuban && settings.anchors?.firstDataRow === undefined;
  return { ...found, typeRow, firstData, questions: isInDoubt ? [dataOrLeftOut(grid, skipped, firstData)] : [] };
}

function topRows(grid: Grid, from: number): TopRow[] {
  const rows: TopRow[] = [];
  const isComment = commentTest(grid);
  for (let index = from; index < grid.height && rows.length < SAMPLED_ROWS; index++) {
    if (grid.extent(index) === 0 || isComment(index)) continue;
    const cells = grid.row(index);
    rows.push({ index, cells, filled: cells.filter(Boolean), isTypes: false });
  }
  return markTypeRows(nameCorner(rows));
}

function plainLayout(grid: Grid, top: TopRow[], given: TopRow[] | undefined): SheetLayout {
  const rows = given ?? top;
  const first = given?.[0] ?? firstWideRow(rows);
  const head = [first];
  const questions: Question[] = [];
  for (const row of rows.slice(rows.indexOf(first) + 1)) {
    const names = bestNames(head.filter((each) => !isTypeRow(each)));
    if (names && !given) refuseLevels(grid, names, row);
    const role = names ? classifyRow(row, names, rows) : hasValues(row) ? 'data' : 'header';
    if (role === 'doubtful') questions.push(labelsOrData(grid, row));
    const mayBeTypes = role === 'data' && !hasValues(row) && !head.some(isTypeRow) && mayBeEnumTypes(row);
    if (mayBeTypes && rows.filter(mayBeEnumTypes).length === 1) questions.push(askTypesOrData(grid, row));
    if (role !== 'header') break;
    head.push(row);
  }
  const header = given?.[0] ?? bestNames(head.filter((row) => !isTypeRow(row))) ?? first;
  const above = top.filter((row) => row.index < first.index);
  if (!given) {
    if (hasValues(header)) throw unsupported(grid, header.index, undefined, NO_HEADER);
    for (const row of [...above, ...head]) if (row.index <= header.index) refuseMerges(grid, row);
  }
  const typeRow =
    head.find((row) => row !== header && isTypeRow(row)) ??
    above.slice(-2).find((row) => row.filled.length > 1 && isTypeRow(row)) ??
    head.find((row) => row !== header && row.filled.every((cell) => /^(number|text|long|double)$/i.test(cell)));
  const firstData = head.at(-1)!.index + 1;
  return {
    header: header.index,
    names: header.cells,
    typeRow: typeRow?.index ?? null,
    firstData,
    isLuban: false,
    questions,
  };
}

function lubanLayout(grid: Grid, rows: TopRow[], start: number, given: TopRow | undefined): SheetLayout {
  const marker = (row: TopRow) => row.cells[0]!.toLowerCase();
  const vertical = rows.find((row) => /^##.*(column|vertical|row[=:]false)/.test(marker(row)));
  if (vertical) throw unsupported(grid, vertical.index, 0, VERTICAL);
  const end = rows.findIndex((row, at) => at > start && !marker(row).startsWith('##'));
  const head = rows.slice(start, end < 0 ? undefined : end).filter((row) => row.filled.length > 1);
  const unmarked = markTypeRows(head.map((row) => ({ ...row, filled: row.filled.slice(1) })));
  const typeRow = head.find((row) => marker(row).startsWith('##type')) ?? unmarked.slice(1).find(isTypeRow);
  const levels = head.filter((row) => /^##(var|\+)/.test(marker(row)));
  const best = bestNames(unmarked.filter((row) => row.index !== typeRow?.index && !marker(row).startsWith('##group')));
  const isFirstNames = marker(head[0]!) === '##' && levels.length > 0 && levels[0]!.cells[1] === '';
  const header = given ?? (isFirstNames ? head[0] : levels[0]) ?? best ?? head[0]!;

  const lower = levels.find((row) => row.index > header.index);
  if (lower) throw unsupported(grid, lower.index, undefined, MERGED_LEVELS);
  const multiRow = header.cells.findIndex((name) => name.startsWith('*'));
  if (multiRow >= 0) throw unsupported(grid, header.index, multiRow, MULTI_ROW);
  refuseMerges(grid, header);
  // Saved as CSV, a merged name leaves gaps over columns that the labels still describe.
  const gap = header.cells.findIndex(
    (name, column) => !name && column > 1 && head.some((row) => row.index > header.index && row.cells[column]),
  );
  if (gap >= 0 && !given) throw unsupported(grid, header.index, gap - 1, MERGED_LEVELS);
  const firstData = head.at(-1)!.index + 1;
  return {
    header: header.index,
    names: header.cells,
    typeRow: typeRow?.index ?? null,
    firstData,
    isLuban: true,
    questions: [],
  };
}

/** A title is one merged cell. Beside other cells, a merged one heads a group of columns. */
function refuseMerges(grid: Grid, row: TopRow): void {
  const merge = grid.merges.find(({ top, left, right }) => top === row.index && right > left && row.cells[left]);
  if (merge && row.filled.length > 1) throw unsupported(grid, row.index, merge.left, MERGED_LEVELS);
}

/** Without merges to go by, as in CSV: gaps in the upper row with names under them, and the other way round. */
function refuseLevels(grid: Grid, upper: TopRow, lower: TopRow): void {
  if (hasValues(lower) || hasValues(upper) || isTypeRow(lower)) return;
  const gap = upper.cells.findIndex((cell, column) => !cell && lower.cells[column] && upper.cells[column - 1]);
  const hasTallCell = upper.cells.some((cell, column) => cell && !lower.cells[column]);
  if (gap > 0 && hasTallCell) throw unsupported(grid, upper.index, gap - 1, MERGED_LEVELS);
}

function rowQuestion(grid: Grid, { index }: TopRow, text: Text, answers: Question['answers']): Question {
  const starts = rowStarts(grid);
  const place = { sheet: grid.origin.sheet, row: index + 1, column: 1 };
  return {
    ...place,
    text,
    answers: answers.map((one) => ({ ...one, settings: anchorSettings(one.settings, starts) })),
  };
}

function labelsOrData(grid: Grid, doubtful: TopRow): Question {
  const row = doubtful.index + 1;
  const start = quoteText(doubtful.filled.join(', '));
  const text = msg('{start} is unlike the rows below it. Is it data, labels or the field names?', { start });
  return rowQuestion(grid, doubtful, text, [
    { label: msg('Data'), settings: { firstDataRow: row } },
    { label: msg('Labels'), settings: { firstDataRow: row + 1 } },
    { label: msg('Field names'), settings: { headerRow: row } },
  ]);
}

function askTypesOrData(grid: Grid, doubtful: TopRow): Question {
  const row = doubtful.index + 1;
  const start = quoteText(doubtful.filled.join(', '));
  const text = msg('{start} could be the types of the columns. Is it data or types?', { start });
  return rowQuestion(grid, doubtful, text, [
    { label: msg('Data'), settings: { firstDataRow: row } },
    { label: msg('Types'), settings: { typeRow: row } },
  ]);
}

function dataOrLeftOut(grid: Grid, skipped: TopRow, firstData: number): Question {
  const start = quoteText(skipped.filled.join(', '));
  const text = msg('{start} looks like data, but the first data row is set to {firstData}. Is it data?', {
    start,
    firstData: firstData + 1,
  });
  return rowQuestion(grid, skipped, text, [
    { label: msg('Data'), settings: { firstDataRow: skipped.index + 1 } },
    { label: msg('Leave out', { context: 'row' }), settings: { firstDataRow: firstData + 1 } },
  ]);
}

const MERGED_LEVELS = msg(
  'This layout is not supported: headers merged over several columns or levels. Give each column a name of its own in one row, such as reward[0].id.',
);
const MULTI_ROW = msg(
  'This layout is not supported: a record that spans several rows. Put each record in one row, with columns such as reward[0].id.',
);
const VERTICAL = msg(
  'This layout is not supported: a vertical table, with a record in each column. Put each record in a row.',
);
const NO_HEADER = msg(
  'This layout is not supported: no header row, or a record in each column: this row holds values. If they are names, set it as the header row.',
);

function unsupported(grid: Grid, row: number, column: number | undefined, layout: Text): SlotkeeperError {
  return createCellError(
    'unsupported-layout',
    { sheet: grid.origin.sheet, row: row + 1, column: column === undefined ? undefined : column + 1 },
    layout,
  );
}

function noSuchRow(grid: Grid, row: number): SlotkeeperError {
  return createCellError(
    'bad-setting',
    grid.origin,
    msg('Row {row} is empty or does not exist. Rows count from 1.', { row }),
  );
}
