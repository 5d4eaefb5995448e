import { msg, type Text } from '../../messages/text.ts';
import type { Field, PlainRow, Scalar, ScalarType, Value } from '../packed/layout.ts';
import { splitName, type Column } from './columns.ts';
import type { Grid } from './grid.ts';
import { columnLetter, quoteText, createCellError } from './cell-location.ts';

/** What a row's object is made from. */
export interface RowCells {
  value(index: number, column: Column): Value;
  isEmpty(index: number, column: Column): boolean;
}

/** A property of the rows, and the way to gather it from one column or many. */
export interface FieldReader {
  field: Field;
  read(index: number): Value;
}

/** The first would set an object's prototype, and the second would take over its conversion to JSON. */
const RESERVED = ['__proto__', 'toJSON'];

export function fieldReaders(grid: Grid, header: number, columns: Column[], cells: RowCells): FieldReader[] {
  const refuse = ({ column }: Column, text: Text) =>
    createCellError('bad-header', { sheet: grid.origin.sheet, row: header + 1, column }, text);

  const groups = new Map<string, Column[]>();
  for (const column of columns) {
    const { field, position, member } = splitName(column.name);
    if (RESERVED.includes(field) || RESERVED.includes(member ?? '')) {
      throw refuse(
        column,
        msg('The name {name} is reserved in JavaScript. Rename or skip the column.', { name: quoteText(column.name) }),
      );
    }
    if (member !== undefined && /\[\d+\]/.test(member)) {
      throw createCellError(
        'unsupported-layout',
        { sheet: grid.origin.sheet, row: header + 1, column: column.column },
        msg(
          'This layout is not supported: numbered columns inside records, as in {name}. Write the inner array in one cell.',
          { name: quoteText(column.name) },
        ),
      );
    }
    const group = groups.get(field) ?? [];
    const rival = group.find(({ name }) => {
      const other = splitName(name);
      if (position === undefined || other.position === undefined) return true;
      return (
        (member === undefined) !== (other.member === undefined) ||
        (position === other.position && member === other.member)
      );
    });
    if (rival) {
      const letter = columnLetter(rival.column);
      throw refuse(
        column,
        msg(
          'The name {name} is a duplicate: column {letter} is {otherName}. Rename one, or number both, as in {field}[0] and {field}[1].',
          { name: quoteText(column.name), letter, otherName: quoteText(rival.name), field },
        ),
      );
    }
    groups.set(field, [...group, column]);
  }
  return [...groups].map(([name, group]) =>
    splitName(group[0]!.name).position === undefined
      ? { field: columnField(name, group[0]!), read: (index) => cells.value(index, group[0]!) }
      : numberedReader(name, group, cells),
  );
}

function columnField(name: string, { type }: Column): Field {
  const scalar = type.replace('[]', '') as ScalarType;
  return type === scalar ? { name, type: scalar } : { name, type: 'array', item: [{ name: '', type: scalar }] };
}

/** Items keep the order of their numbers, which may start at 0 or 1. Empty ones at the end are dropped. */
function numberedReader(name: string, group: Column[], cells: RowCells): FieldReader {
  const parts = group.map((column) => ({ column, ...splitName(column.name) }));
  const positions = [...new Set(parts.map((part) => part.position!))].sort((a, b) => a - b);
  const items = positions.map((position) => parts.filter((part) => part.position === position));
  const members = [...new Map(parts.map(({ member = '', column }) => [member, columnField(member, column)])).values()];
  const filledItems = (index: number) =>
    items.slice(0, items.findLastIndex((item) => item.some(({ column }) => !cells.isEmpty(index, column))) + 1);

  if (parts[0]!.member === undefined) {
    const read = (index: number) => filledItems(index).map((item) => cells.value(index, item[0]!.column) as Scalar);
    return { field: { name, type: 'array', item: members }, read };
  }
  const read = (index: number) =>
    filledItems(index).map((item) => {
      const record: PlainRow = {};
      for (const { name: member, type } of members) {
        const part = item.find((each) => each.member === member);
        record[member] = part ? cells.value(index, part.column) : type === 'array' ? [] : type === 'string' ? '' : null;
      }
      return record;
    });
  return { field: { name, type: 'records', item: members }, read };
}
