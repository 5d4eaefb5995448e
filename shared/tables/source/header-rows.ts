import { isValue } from './infer.ts';
import { isPlaceholder } from './odd-cells.ts';
import { isEnumName, isSurelyType, parseTypeName } from './type-names.ts';

/** A row near the top of a sheet that is not empty. */
export interface TopRow {
  index: number;
  cells: string[];
  filled: string[];
  isTypes: boolean;
}

/** A title, a note, labels and names may stand above the types. */
const MAX_HEADER_ROWS = 4;

const isIdentifier = (cell: string) => /^[A-Za-z_$][\w$]*(\[\d+\])?(\.[\w$]+)?$/.test(cell);
const isForeign = (cell: string) => /(?!\p{Script=Latin})\p{L}/u.test(cell);
const share = (row: TopRow, test: (cell: string) => boolean) => row.filled.filter(test).length / row.filled.length;
export const isNames = (row: TopRow) => row.filled.every(isIdentifier);

export const isKeyName = (cell: string): boolean => /^(id|key)$/i.test(cell);
/** Seldom a thing in a game, unlike `key`, but it may be a field, a language or a state. */
const isIdName = (cell: string) => /^id$/i.test(cell);
export const hasValues = (row: TopRow): boolean => row.filled.some(isValue);

export const isTypeRow = (row: TopRow): boolean => row.isTypes;

/** `string,ItemKind,Rarity`: at least one cell is surely a type, and each other is spelt as an enum's name is. */
export function mayBeEnumTypes({ filled }: TopRow): boolean {
  return (
    filled.length > 1 && filled.some(isSurelyType) && filled.every((cell) => parseTypeName(cell) || isEnumName(cell))
  );
}

/** An enum is mostly named after its field, as `ItemKind` under `kind`. */
function isEnumTypesUnder(names: TopRow, row: TopRow): boolean {
  if (!mayBeEnumTypes(row) || row.filled.every((cell) => parseTypeName(cell))) return false;
  return row.cells.every((cell, column) => !cell || parseTypeName(cell) || resembles(cell, names.cells[column]!));
}

/** A type row may hold a few types that we do not know. Several such rows are data, with a column of type names. */
export function markTypeRows(rows: TopRow[]): TopRow[] {
  const types = (row: TopRow) => share(row, (cell) => parseTypeName(cell) !== undefined);
  const likely = rows.filter(
    (row) => types(row) >= 0.5 && row.filled.some(isSurelyType) && !hasValues(row) && !row.filled.some(isKeyName),
  );
  const isOnlyOne = (row: TopRow) => likely.length === 1 && (types(row) > 0.5 || wordsOverValues(row, rows).length > 0);
  const [listed, listedToo] = likely.filter((row) => row !== rows[0] && types(row) < 1);
  const isWhole = (row: TopRow) => types(row) === 1 && !(listed && listedToo && listed.index < row.index);
  const isTypes = (row: TopRow) => likely.includes(row) && (isWhole(row) || isOnlyOne(row));
  const hasTypeRow = rows.some(isTypes);
  const isUnderNames = (row: TopRow, index: number) =>
    index <= MAX_HEADER_ROWS && rows.slice(0, index).some((names) => !hasValues(names) && isEnumTypesUnder(names, row));
  const enumTypes = hasTypeRow ? undefined : rows.find(isUnderNames);
  return rows.map((row) => ({ ...row, isTypes: isTypes(row) || row === enumTypes }));
}

/** Godot's translations and a data frame's export leave the corner above their keys empty. */
export function nameCorner(rows: TopRow[]): TopRow[] {
  const at = rows.findIndex((row) => row.filled.length > 1 || row.cells[1]);
  const [row, next] = [rows[at], rows[at + 1]];
  if (!row || !next?.cells[0] || row.cells[0] || hasValues(row) || row.filled.some(isKeyName)) return rows;
  const width = next.cells.findLastIndex(Boolean) + 1;
  if (width < 2 || !row.cells.slice(1, width).every(Boolean)) return rows;
  return rows.with(at, { ...row, cells: row.cells.with(0, 'key'), filled: ['key', ...row.filled] });
}

/** Of the rows above the data, the one that looks most like field names. The first wins a tie. */
export function bestNames(rows: TopRow[]): TopRow | undefined {
  const widest = Math.max(...rows.map((row) => row.filled.length));
  const score = (row: TopRow) =>
    (4 * row.filled.filter(isIdentifier).length) / widest +
    Number(row.filled.some(isKeyName)) +
    share(row, (cell) => /^[a-z]/.test(cell)) / 2;
  return rows.toSorted((a, b) => score(b) - score(a))[0];
}

/** The columns whose cells below `row` are numbers or booleans. */
function valueColumns(row: TopRow, rows: TopRow[]): number[] {
  const below = rows.filter((other) => other.index > row.index && hasValues(other));
  return [...row.cells.keys()].filter((column) => {
    const cells = below.map((other) => other.cells[column]!).filter(Boolean);
    return cells.length > 0 && cells.filter(isValue).length >= cells.length * 0.8;
  });
}

function wordsOverValues(row: TopRow, rows: TopRow[]): number[] {
  return valueColumns(row, rows).filter((column) => /\p{L}/u.test(row.cells[column]!));
}

/** The first row that is neither a title nor a note. */
export function firstWideRow(rows: TopRow[]): TopRow {
  const widths = rows.map((row) => row.filled.length).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length * 0.75)]!;
  const first = rows.find((row) => row.filled.length * 2 > usual || (row.filled.length > 1 && isNames(row)))!;
  const covers = (row: TopRow) => first.cells.every((cell, column) => !cell || row.cells[column]);
  const next = rows.slice(rows.indexOf(first) + 1).slice(0, 8);
  const wider = next.find((row) => row.filled.length > first.filled.length);
  if (!wider || !covers(wider) || hasValues(wider) || isTypeRow(wider) || isTypeRow(first)) return first;
  // Under names and their first values, a wider row is data with a note beside it.
  if (isNames(first) && first.filled.length > 1 && hasValues(next[0]!)) return first;
  const isTitle = !isNames(first) || first.filled.length === 1;
  return (isTitle && wider.filled.some(isIdName)) || wordsOverValues(wider, rows).length > 0 ? wider : first;
}

function resembles(a: string, b: string): boolean {
  const [x = '', y = ''] = [a, b].map((cell) => cell.toLowerCase().replace(/[^\p{L}\d]/gu, ''));
  return Math.min(x.length, y.length) > 1 && (x.includes(y) || y.includes(x));
}

/**
 * Whether the row under `header` is more of the header. Taking data for labels would lose a row, so that takes signs
 * in the row's first cell and over all of the numbers, and anything less is asked.
 */
export function classifyRow(row: TopRow, header: TopRow, rows: TopRow[]): 'header' | 'data' | 'doubtful' {
  if (hasValues(row)) return 'data';
  const following = rows.slice(rows.indexOf(row), rows.indexOf(row) + 3);
  const typeRow = following.findIndex(isTypeRow);
  if (typeRow === 0 || (typeRow > 0 && !following.slice(0, typeRow).some(hasValues))) return 'header';

  const words = wordsOverValues(row, rows);
  if (words.length > 0 && row.filled.every((cell) => parseTypeName(cell))) return 'header';
  if (new Set(row.filled).size < row.filled.length * 0.75) return 'data';
  const first = row.cells.findIndex(Boolean);
  const isOverAllValues =
    words.length > 0 &&
    words.length === valueColumns(row, rows).length &&
    !words.some((column) => /[\d#]/.test(row.cells[column]!));
  if (isSurelyHeader(row, header, rows, words)) return 'header';
  if (isOverAllValues || (words.length > 0 && first > 0 && header.cells[0])) return 'doubtful';
  // `key` under labels may be a field's name, or the key to a door.
  const isStyledApart = !isNames(header) || /^[a-z]/.test(row.filled[0]!) !== /^[a-z]/.test(header.filled[0]!);
  const mayBeNames = isNames(row) && isKeyName(row.filled[0]!) && !isKeyName(header.filled[0]!);
  return mayBeNames && (isStyledApart || isIdName(row.filled[0]!)) ? 'doubtful' : 'data';
}

/** `words` are the columns in which the row has words over numbers. */
function isSurelyHeader(row: TopRow, header: TopRow, rows: TopRow[], words: number[]): boolean {
  const first = row.cells.findIndex(Boolean);
  const start = row.cells[first]!;
  if (row.filled.some((cell) => isPlaceholder(cell) || /^no\s/i.test(cell))) return false;

  const isAlike = (column: number) =>
    resembles(row.cells[column]!, header.cells[column]!) && !/\d/.test(row.cells[column]!);
  const isOverNumberedRows = words.includes(first) && !/\d/.test(start);
  if (isOverNumberedRows && words.some(isAlike)) return true;
  const alike = [...row.cells.keys()].filter(isAlike);
  const below = rows.filter((other) => other.index > row.index);
  if (isNames(row) && isIdName(start) && !isIdName(header.filled[0]!)) {
    const isOverForeign = (_: string, column: number) =>
      isForeign(header.cells[column]!) && below.some((other) => isForeign(other.cells[column]!));
    if (
      isOverNumberedRows ||
      alike.some((column) => column !== first) ||
      words.length > 1 ||
      row.cells.some(isOverForeign)
    )
      return true;
  }
  if (words.length > 0 && isAlike(first) && alike.length * 2 > row.filled.length) return true;

  const isTranslation = (names: TopRow, labels: TopRow) =>
    share(names, isIdentifier) >= 0.8 && share(labels, isForeign) >= 0.5;
  // Names over numbers, under labels in another script.
  if (isTranslation(row, header)) return isOverNumberedRows || words.length > 1;
  if (!isTranslation(header, row)) return false;
  const keys = below.map((other) => other.cells[first]!);
  const isOverNames = keys.length > 0 && keys.every(isIdentifier) && isForeign(start);
  return (
    isOverNumberedRows || (isOverNames && row.filled.length > 1 && (words.length > 0 || row.filled.every(isForeign)))
  );
}
