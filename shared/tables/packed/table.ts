import { PackedFile } from './file.ts';
import { KeyIndex } from './key-index.ts';
import type { Key } from './layout.ts';
import { groupIndex, uniqueIndex, type Index, type IndexKey } from './more-indexes.ts';
import { viewClass, type ViewClass } from './views.ts';

export type UnknownRow = Readonly<Record<string, unknown>>;
export type TableBytes = Uint8Array | ArrayBuffer;

/** Rows are views of the bytes, made on each request: compare their keys, not the views. */
export class Table<Row = UnknownRow, K extends Key = Key> implements Iterable<Row> {
  readonly size: number;
  /** The name of the key's column, or null for a table that was built without one. */
  readonly key: string | null;
  readonly columns: readonly string[];
  readonly #keys: KeyIndex;
  readonly #View: ViewClass;
  readonly #rowsAt: number;
  readonly #rowSize: number;

  constructor(file: PackedFile) {
    this.size = file.header.rowCount;
    this.key = file.schema.key;
    this.columns = file.schema.row.fields.map((field) => field.name);
    this.#keys = new KeyIndex(file);
    this.#View = viewClass(file, file.schema.row);
    this.#rowsAt = file.header.rowsAt;
    this.#rowSize = file.schema.row.size;
  }

  has(key: K): boolean {
    return this.#keys.find(key) !== 0;
  }

  get(key: K): Row | undefined {
    const at = this.#keys.find(key);
    return at === 0 ? undefined : (new this.#View(at) as Row);
  }

  hasAt(index: number): boolean {
    return Number.isInteger(index) && index >= 0 && index < this.size;
  }

  /** Rows count from 0 in the order of the spreadsheet. A negative index is a missing row, as after `indexOf`. */
  at(index: number): Row | undefined {
    return this.hasAt(index) ? (new this.#View(this.#rowsAt + index * this.#rowSize) as Row) : undefined;
  }

  *[Symbol.iterator](): Iterator<Row> {
    for (let index = 0; index < this.size; index++) yield this.at(index)!;
  }

  /** An index with one row for each key. A repeated key throws, and rows whose key is null are left out. */
  indexBy<const By extends IndexKey>(keyOf: (row: Row) => By): Index<By, Row | undefined> {
    return uniqueIndex(this, keyOf);
  }

  /** An index with any number of rows for each key. */
  groupBy<const By extends IndexKey>(keyOf: (row: Row) => By): Index<By, readonly Row[]> {
    return groupIndex(this, keyOf);
  }
}

/** Opens a packed table in place. The bytes are not copied, and must not change afterwards. */
export function openTable<Row = UnknownRow, K extends Key = Key>(bytes: TableBytes): Table<Row, K> {
  if (typeof bytes?.byteLength !== 'number') throw new TypeError('openTable takes a Uint8Array or an ArrayBuffer.');
  const whole = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  return new Table(new PackedFile(whole));
}
