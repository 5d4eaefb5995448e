import type { SlotkeeperError } from '../../errors.ts';
import { msg, verbatim, type Text } from '../../messages/text.ts';
import type { Decimal } from './cells.ts';
import { columnDecimal } from './decimal-mark.ts';
import type { Grid } from './grid.ts';
import { inferTypes, itemSeparator, type SomeCell } from './infer.ts';
import type { SheetLayout } from './sheet-layout.ts';
import { columnLetter, quoteText, createCellError } from './cell-location.ts';
import { COLUMN_TYPES, type ColumnType, type Question, type TableSettings } from './settings.ts';
import { findTypeAmbiguity } from './type-ambiguity.ts';
import { isEnumName, parseTypeName } from './type-names.ts';

export interface Column {
  /** The column's letter, if the header gives it no name. */
  name: string;
  isNamed: boolean;
  /** The place in the sheet, where 1 is A. */
  column: number;
  type: ColumnType;
  /** `question` is a column that is shown as text until the user has answered. */
  typeFrom: 'settings' | 'type-row' | 'cells' | 'question';
  itemSeparator?: string;
  decimal?: Decimal;
}

/** A say in the type of a column that has no declared one. `fitting` are the types that its cells allow. */
export type ChooseType = (name: string, fitting: ColumnType[]) => ColumnType | undefined;

export interface Sheet {
  grid: Grid;
  layout: SheetLayout;
  /** The grid's rows that hold data. */
  rows: Uint32Array;
  decimal: Decimal;
}

/** `reward[0].id` is in the field `reward`, at 0, as `id`. */
export function splitName(name: string): { field: string; position?: number; member?: string } {
  const [, field, position, member] = /^([^[]+?)\s*\[(\d{1,4})\](?:\.(.+))?$/s.exec(name) ?? [];
  return field === undefined ? { field: name } : { field, position: Number(position), member };
}

export function findColumns(sheet: Sheet, settings: TableSettings, choose?: ChooseType) {
  const { grid, layout, rows } = sheet;
  const cellsOf =
    (columns: Column[]): SomeCell =>
    (visit) =>
      columns.some(({ column }) =>
        rows.some((row) => {
          const text = grid.cell(row, column - 1);
          return text !== '' && visit(text);
        }),
      );

  const columns = layout.names.flatMap((name, at): Column[] => {
    if (layout.isLuban && (at === 0 || name.startsWith('#'))) return [];
    const named = { name: name || columnLetter(at + 1), isNamed: name !== '', column: at + 1 };
    const column: Column = { ...named, type: 'string', typeFrom: 'cells' };
    return name || cellsOf([column])(() => true) ? [column] : [];
  });
  const corrections = correctedTypes(sheet, columns, settings);
  for (const [column, type] of corrections) Object.assign(column, { type, typeFrom: 'settings' });

  const questions: Question[] = [];
  for (const siblings of siblingColumns(columns.filter(({ isNamed, type }) => isNamed && type !== 'skip'))) {
    const { name, column } = siblings[0]!;
    const someCell = cellsOf(siblings);
    const declared = siblings.map((each) => grid.cell(layout.typeRow ?? -1, each.column - 1)).find(Boolean);
    const settle = (type: ColumnType, typeFrom: Column['typeFrom']) => {
      const separator = type.endsWith('[]') ? (itemSeparator(someCell) ?? '|') : undefined;
      const decimal = sheet.decimal ?? (type === 'float' ? columnDecimal(someCell) : undefined);
      for (const each of siblings) Object.assign(each, { type, typeFrom, itemSeparator: separator, decimal });
    };
    const ask = (row: number, text: Text, types: ColumnType[], at = column) => {
      // Where `1,234` could also be an int, a float is one with a decimal comma.
      const comma = types.includes('int') && { decimal: ',' as const };
      const answers = [...new Set<ColumnType>([...types, 'string'])].map((type) => ({
        label: verbatim(type),
        settings: { types: { [name]: type }, ...(type === 'float' && comma) },
      }));
      questions.push({ sheet: grid.origin.sheet, row: row + 1, column: at, text, answers });
      settle('string', 'question');
    };

    const corrected = siblings.find((each) => corrections.has(each))?.type;
    const parsed = declared === undefined ? undefined : parseTypeName(declared);
    // Over `cost[0]` and `cost[1]`, `int[]` is the type of the whole field.
    const isItem = splitName(name).position !== undefined && splitName(name).member === undefined;
    const fit = (type: ColumnType) => (isItem ? (type.replace('[]', '') as ColumnType) : type);
    if (corrected) settle(fit(corrected), 'settings');
    else if (parsed) settle(fit(parsed), 'type-row');
    else {
      const inferred = inferTypes(someCell, sheet.decimal);
      const fitting = isItem ? [...new Set(inferred.map((type) => (type.endsWith('[]') ? 'string' : type)))] : inferred;
      const chosen = choose?.(name, fitting);
      const doubt = chosen || declared ? undefined : findTypeAmbiguity(name, fitting, someCell, sheet.decimal, isItem);
      if (chosen) settle(chosen, 'cells');
      else if (declared && isEnumColumn(declared, fitting, someCell)) settle(fitting[0]!, 'cells');
      else if (declared) ask(layout.typeRow!, unknownType(name, declared), fitting);
      else if (doubt) {
        const holder = (row: number) => siblings.find((one) => grid.cell(row, one.column - 1) === doubt.cell);
        const row = rows.find((each) => holder(each) !== undefined)!;
        ask(row, doubt.text, doubt.types, holder(row)!.column);
      } else settle(fitting[0]!, 'cells');
    }
  }
  return { columns, questions };
}

/** An enum's cells are its members' names, which are read as text. */
function isEnumColumn(declared: string, [type]: ColumnType[], someCell: SomeCell): boolean {
  return isEnumName(declared) && type === 'string' && !someCell((text) => !/^[\p{L}_][\p{L}\d_]*$/u.test(text));
}

/** `reward[0].id` and `reward[1].id` are one field of one type. */
function siblingColumns(columns: Column[]): Column[][] {
  const groups = new Map<string, Column[]>();
  for (const column of columns) {
    const { field, position, member } = splitName(column.name);
    const key = JSON.stringify([field, position === undefined, member]);
    if (!groups.get(key)?.push(column)) groups.set(key, [column]);
  }
  return [...groups.values()];
}

function correctedTypes({ grid, layout }: Sheet, columns: Column[], settings: TableSettings): Map<Column, ColumnType> {
  return new Map(
    Object.entries(settings.types ?? {}).flatMap(([name, type]): [Column, ColumnType][] => {
      const column = findColumn(grid, layout.header, columns, name);
      if (!column && !settings.ignoreMissing) throw noSuchColumn(grid, columns, name);
      if (COLUMN_TYPES.includes(type)) return column ? [[column, type]] : [];
      throw createCellError(
        'bad-setting',
        grid.origin,
        msg('There is no type {type}. Choose from: {columnTypes}.', {
          type: quoteText(String(type)),
          columnTypes: COLUMN_TYPES,
        }),
      );
    }),
  );
}

/** By its name in any letter case, or by its letter if the header's cell is empty. */
export function findColumn(grid: Grid, header: number, columns: Column[], name: string): Column | undefined {
  return (
    columns.find((each) => each.name === name) ??
    columns.find((each) => each.name.toLowerCase() === name.toLowerCase()) ??
    columns.find(({ column }) => columnLetter(column) === name && !grid.cell(header, column - 1))
  );
}

export function noSuchColumn(grid: Grid, columns: Column[], name: string): SlotkeeperError {
  const names = columns.map((column) => column.name);
  return createCellError(
    'bad-setting',
    grid.origin,
    msg('There is no column {name}. The columns are: {names}.', { name: quoteText(name), names }),
  );
}

function unknownType(name: string, declared: string): Text {
  return msg('The type {declared} is not known. Which type is {name}?', {
    declared: quoteText(declared),
    name: quoteText(name),
  });
}
