// A table as a list of rows, whose edits are statements.
import { msg } from '../../../shared/messages/text.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import {
  BYTES,
  bytesLeaf,
  integerType,
  invalidValue,
  createLeaf,
  NULL,
  NUMBER,
  numberText,
  STRING,
} from '../../../shared/values/leaf.ts';
import type { Branch, Leaf, LeafType, Node } from '../../../shared/values/node.ts';
import { getValueBytes, textAs, utf8 } from '../binary/codec.ts';
import { isWhole } from '../binary/graph.ts';
import { createBranch, cannotHold, listChildren, MemberBranch, type Splice } from '../branch.ts';
import { placeholder, quoted, type Statement } from './execute.ts';
import type { Records, Value } from './records.ts';
import type { Column, Table } from './schema.ts';

const INTEGER = integerType('INTEGER', 64, true);
/** SQLite would store NaN as NULL. */
const REAL: LeafType = { ...NUMBER, name: 'REAL', finite: true };
const TEXT = { ...STRING, name: 'TEXT' };
const BLOB = { ...BYTES, name: 'BLOB' };

const EMPTY: Record<Column['affinity'], Value> = {
  INTEGER: 0n,
  NUMERIC: 0n,
  REAL: 0,
  TEXT: '',
  BLOB: new Uint8Array(),
};

function leafOf(value: Value, { affinity }: Column, integer = INTEGER): Leaf {
  if (value === null) return createLeaf(NULL, 'null');
  if (typeof value === 'string') return createLeaf(TEXT, value);
  if (typeof value === 'object') return bytesLeaf(value, BLOB);
  // A whole REAL is stored as an integer.
  return typeof value === 'number' || affinity === 'REAL'
    ? createLeaf(REAL, numberText(Number(value)))
    : createLeaf(integer, String(value));
}

function valueOf(node: Node): Value {
  if (node.kind !== 'leaf') throw cannotHold(node);
  const { type, text } = node;
  if (type.input === 'none') return null;
  if (type.input === 'bytes') return getValueBytes(node);
  if (type.input === 'boolean') return BigInt(text === 'true');
  if (type.input === 'number' || type.input === 'integer') {
    return type !== REAL && isWhole(text, undefined) ? BigInt(textAs(INTEGER, node)) : Number(textAs(REAL, node));
  }
  if (!text.includes('\0')) return utf8(text).toString();
  throw invalidValue(msg('SQLite ends a text at a zero character.'));
}

/** Those that the column would not convert. */
function blanksFor(column: Column): Leaf[] {
  const all: Value[] = column.affinity === 'TEXT' ? [''] : column.affinity === 'REAL' ? [0, ''] : [0n, 0, ''];
  return [...all, EMPTY.BLOB, ...(column.required ? [] : [null])].map((value) => leafOf(value, column));
}

export type Run = (
  table: Table,
  change: { verb: 'INSERT' | 'UPDATE' | 'DELETE'; columns: Column[] } & Statement,
) => Splice[];

const ROW_ID = Symbol('row id');
type Row = Node & { [ROW_ID]?: bigint };

function rowOf(
  columns: readonly Column[],
  at: (column: Column) => Leaf,
  set?: (column: Column, value: Node) => Splice[],
): Branch {
  const column = (index: number) => columns[index] as Column;
  return createBranch({
    kind: 'object',
    typeName: 'row',
    size: columns.length,
    key: (index) => column(index).name,
    at: (index) => at(column(index)),
    blanks: (index) => (index === undefined || column(index).position === undefined ? [] : blanksFor(column(index))),
    set: set && ((index, value) => set(column(index), value)),
  });
}

export class TableBranch extends MemberBranch {
  constructor(
    readonly table: Table,
    readonly records: Records,
    private readonly run: Run,
  ) {
    const blank = (column: Column) =>
      leafOf(column.position === undefined ? null : (column.fallback ?? EMPTY[column.affinity]), column);
    super({
      kind: 'list',
      typeName: 'table',
      size: records.size,
      at: (index) => this.#row(index),
      blanks: (index) => (index === undefined ? [rowOf(table.columns, blank)] : []),
      set: (index, row) => this.#update(index, this.#cellsOf(row)),
      insert: (_, __, row) => this.#insert(row),
      remove: (index) => {
        const { sql, values } = this.#where(index);
        return run(table, { verb: 'DELETE', columns: [], sql: `DELETE FROM ${quoted(table.name)} ${sql}`, values });
      },
    });
  }

  override equalEnds(other: Branch): { head: number; tail: number } {
    let [head, tail] = [0, 0];
    if (!(other instanceof TableBranch) || other.table.sql !== this.table.sql) return { head, tail };
    const most = Math.min(this.size, other.size);
    while (head < most && this.records.same(head, other.records, head)) head++;
    while (head + tail < most && this.records.same(this.size - 1 - tail, other.records, other.size - 1 - tail)) tail++;
    return { head, tail };
  }

  /** Rows are in the order of their ids, so an id stays between its neighbours'. */
  #idType(index: number): LeafType {
    const min = index > 0 ? String(this.records.idAt(index - 1) + 1n) : INTEGER.min;
    const max = index + 1 < this.size ? String(this.records.idAt(index + 1) - 1n) : INTEGER.max;
    return { ...INTEGER, min, max };
  }

  #row(index: number): Row {
    const values = this.records.valuesAt(index);
    const id = this.records.idAt(index);
    const cell = (column: Column) => {
      const { position, fallback } = column;
      if (position === undefined) return leafOf(id, column, this.#idType(index));
      return leafOf(position < values.length ? (values[position] as Value) : fallback, column);
    };
    const row = rowOf(this.table.columns, cell, (column, value) => this.#update(index, [[column, value]]));
    return Object.assign(row, { [ROW_ID]: id });
  }

  #cellsOf(row: Node): [Column, Node][] {
    if (row.kind !== 'object') throw cannotHold(row);
    const cells = listChildren(row).map(([name, cell]): [Column, Node] => {
      const column = this.table.columns.find((other) => other.name === name);
      if (column) return [column, cell];
      throw invalidValue(msg('The table has no column "{name}".', { name }));
    });
    return cells.filter(([{ generated }]) => !generated);
  }

  /** A column may have taken one of the names of the row's id. */
  get #idName(): string {
    const { columns } = this.table;
    const own = columns.find(({ position }) => position === undefined)?.name;
    const free = ['rowid', '_rowid_', 'oid'].find(
      (name) => !columns.some((column) => column.name.toLowerCase() === name),
    );
    if (own ?? free) return quoted((own ?? free) as string);
    throw invalidValue(msg('The rows of this table cannot be told apart.'));
  }

  #where(index: number): Statement {
    const { hasRowIds, primaryKey } = this.table;
    if (hasRowIds) return { sql: `WHERE ${this.#idName} = ?`, values: [this.records.idAt(index)] };
    const sql = `WHERE ${primaryKey.map(({ name }) => `${quoted(name)} = ?`).join(' AND ')}`;
    return { sql, values: this.records.valuesAt(index).slice(0, primaryKey.length) };
  }

  #update(index: number, cells: [Column, Node][]): Splice[] {
    const { table } = this;
    const row = this.#row(index) as Branch;
    const changed = cells.filter(([column, cell]) => !areEqual(row.at(table.columns.indexOf(column)), cell));
    if (changed.length === 0) return [];
    const columns = changed.map(([column]) => column);
    if (!table.hasRowIds && columns.some((column) => table.primaryKey.includes(column))) {
      throw invalidValue(
        msg('This column orders the table, so it cannot change. Add a row with the new key, and remove this one.'),
      );
    }
    const values = changed.map(([{ position }, cell]) =>
      position === undefined ? BigInt(textAs(this.#idType(index), cell)) : valueOf(cell),
    );
    const assignments = columns.map(({ name }, at) => `${quoted(name)} = ${placeholder(values[at] as Value)}`);
    const where = this.#where(index);
    // A column's own ON CONFLICT REPLACE would remove another row.
    const sql = `UPDATE OR ABORT ${quoted(table.name)} SET ${assignments} ${where.sql}`;
    return this.run(table, { verb: 'UPDATE', columns, sql, values: [...values, ...where.values] });
  }

  /** A row keeps its id where that is free, as when it is put back. Otherwise it gets the next, and comes last. */
  #insert(row: Row): Splice[] {
    const { table } = this;
    const given = this.#cellsOf(row);
    const cells = given
      .filter(([{ position }]) => position !== undefined)
      .map(([{ name }, cell]) => [quoted(name), valueOf(cell)] as const);
    if (table.hasRowIds) {
      const typed = given.find(([{ position }]) => position === undefined)?.[1];
      const id = typed ? valueOf(typed) : row[ROW_ID];
      const taken =
        typeof id !== 'bigint' || Array.from({ length: this.size }).some((_, at) => this.records.idAt(at) === id);
      cells.push([this.#idName, taken ? null : id]);
    }
    const values = cells.map(([, value]) => value);
    const sql = `INSERT OR ABORT INTO ${quoted(table.name)} (${cells.map(([name]) => name)}) VALUES (${values.map(placeholder)})`;
    return this.run(table, { verb: 'INSERT', columns: [], sql, values });
  }
}
