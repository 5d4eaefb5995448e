import { msg, type Text } from '../../messages/text.ts';
import type { Field, Key, PlainRow, ScalarType, Value } from '../packed/layout.ts';
import { anchorSettings, rowStarts } from './anchors.ts';
import { Fault, parseItems, parseScalar } from './cells.ts';
import { findColumn, findColumns, type ChooseType, type Column, type Sheet } from './columns.ts';
import { dataRows } from './data-rows.ts';
import { detectDecimal } from './decimal-mark.ts';
import { fieldReaders, type FieldReader } from './fields.ts';
import type { Grid } from './grid.ts';
import { chooseKey } from './key.ts';
import { findLayout } from './layout.ts';
import { quoteText, createCellError } from './cell-location.ts';
import type { BadCell, LeftOutRow, Question, TableSettings } from './settings.ts';

/**
 * A sheet read as a table, whatever is wrong with its cells. Values are parsed from the grid when they are asked for,
 * so a row costs no object. `index` counts the table's rows from 0.
 */
export class SourceTable {
  readonly size: number;
  readonly columns: Column[];
  readonly fields: Field[];
  readonly key: string | null;
  readonly leftOut: LeftOutRow[];
  /** What was decided without asking, and may surprise: why there is no key, which corrections were set aside. */
  readonly notes: Text[] = [];
  /** Everything as it was given or detected. Passing it back gives the same table. */
  readonly settings: TableSettings;
  readonly questions: Question[];
  private readonly sheet: Sheet;
  private readonly readers: FieldReader[];
  private readonly keyColumn: Column | undefined;
  /** For each row whose key an earlier row has, the index of that one. */
  private readonly repeats = new Map<number, number>();
  /** Row by row, as `index * columns.length + position`. */
  private readonly faults: number[] = [];

  constructor(grid: Grid, settings: TableSettings = {}, choose?: ChooseType) {
    const layout = findLayout(grid, settings);
    const { rows, leftOut } = dataRows(grid, layout);
    const { decimal, question } = settings.decimal ? { decimal: settings.decimal } : detectDecimal(grid, rows);
    this.sheet = { grid, layout, rows, decimal };
    const { columns, questions } = findColumns(this.sheet, settings, choose);
    const used = columns.filter(({ isNamed, type }) => isNamed && type !== 'skip');
    if (used.length === 0) {
      throw createCellError('empty-table', grid.origin, msg('There are no columns to read.'));
    }
    this.size = rows.length;
    this.columns = columns;
    this.leftOut = leftOut;
    this.questions = [...layout.questions, ...(question ? [question] : questions)];
    this.readers = fieldReaders(grid, layout.header, used, {
      value: (index, column) => this.value(index, column),
      isEmpty: (index, column) => this.text(index, column) === '',
    });
    this.fields = this.readers.map((reader) => reader.field);
    const {
      column,
      note,
      question: keyQuestion,
    } = chooseKey(this.sheet, used, settings, (index, each) => this.value(index, each));
    this.keyColumn = column;
    this.key = column?.name ?? null;
    if (note) this.notes.push(note);
    if (keyQuestion) this.questions.push(keyQuestion);
    if (grid.note) this.notes.push(grid.note);
    const corrected = new Set([...Object.keys(settings.types ?? {}), settings.key ?? []].flat());
    for (const name of corrected) if (!findColumn(grid, layout.header, columns, name)) this.notes.push(setAside(name));
    const settled = columns.filter((column) => column.typeFrom !== 'question');
    const found: TableSettings = {
      ...grid.origin,
      headerRow: layout.header + 1,
      typeRow: layout.typeRow === null ? null : layout.typeRow + 1,
      ...(layout.questions.length === 0 && { firstDataRow: layout.firstData + 1 }),
      ...(decimal && { decimal }),
      types: Object.fromEntries(settled.map(({ name, type }) => [name, type])),
      ...(!keyQuestion && { key: this.key }),
    };
    this.settings = anchorSettings(found, rowStarts(grid));
    this.findFaults();
  }

  /** The row's number in the spreadsheet. */
  sheetRow(index: number): number {
    return this.sheet.rows[index]! + 1;
  }

  /** A cell as it was written. */
  text(index: number, { column }: Column): string {
    return this.sheet.grid.cell(this.sheet.rows[index]!, column - 1);
  }

  /** A cell's typed value. A bad cell gives null. */
  value(index: number, column: Column): Value {
    const value = this.parse(index, column);
    return value instanceof Fault ? null : value;
  }

  row(index: number): PlainRow {
    const row: PlainRow = {};
    for (const { field, read } of this.readers) row[field.name] = read(index);
    return row;
  }

  keyAt(index: number): Key {
    return this.value(index, this.keyColumn!) as Key;
  }

  get badCellCount(): number {
    return this.faults.length;
  }

  /** A part of the list of bad cells and keys, row by row. By default, all of it. */
  badCells(from = 0, count = Infinity): BadCell[] {
    const { columns } = this;
    return this.faults
      .slice(from, from + count)
      .map((cell) => this.badCell(Math.floor(cell / columns.length), columns[cell % columns.length]!)!);
  }

  badCell(index: number, column: Column): BadCell | undefined {
    const { name } = column;
    const place = {
      sheet: this.sheet.grid.origin.sheet,
      row: this.sheetRow(index),
      column: column.column,
      index,
      name,
    };
    const value = this.parse(index, column);
    if (value instanceof Fault) return { ...place, code: 'bad-cell', cause: value.cause() };
    if (column !== this.keyColumn) return undefined;
    if (value === null || value === '') {
      return { ...place, code: 'empty-key', cause: msg('The key is empty.') };
    }
    const first = this.repeats.get(index);
    if (first === undefined) return undefined;
    const key = quoteText(this.text(index, column));
    const row = this.sheetRow(first);
    const cause = msg('Duplicate key {key}: row {row} has it too. If it may repeat, choose another key or none.', {
      key,
      row,
    });
    return { ...place, code: 'duplicate-key', cause };
  }

  private parse(index: number, column: Column): Value | Fault {
    const { type, itemSeparator, decimal, isNamed } = column;
    if (type === 'skip') return null;
    const exact = this.sheet.grid.exact(this.sheet.rows[index]!, column.column - 1);
    const text = type === 'string' && isNamed ? exact : exact.trim();
    if (!isNamed) return text === '' ? null : new Fault('unnamed', text);
    if (itemSeparator === undefined) return parseScalar(text, type as ScalarType, decimal);
    return parseItems(text, itemSeparator, type.slice(0, -2) as ScalarType, decimal);
  }

  private findFaults(): void {
    const { columns, keyColumn } = this;
    const firstWithKey = new Map<Value, number>();
    for (let index = 0; index < this.size; index++) {
      for (let position = 0; position < columns.length; position++) {
        const column = columns[position]!;
        const value = this.parse(index, column);
        if (!(value instanceof Fault)) {
          if (column !== keyColumn) continue;
          const first = firstWithKey.get(value);
          if (first !== undefined) this.repeats.set(index, first);
          else if (value !== null && value !== '') {
            firstWithKey.set(value, index);
            continue;
          }
        }
        this.faults.push(index * columns.length + position);
      }
    }
  }
}

function setAside(name: string): Text {
  return msg('There is no column {name} now. Its correction is kept, and applies if it comes back.', {
    name: quoteText(name),
  });
}
