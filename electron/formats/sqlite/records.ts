// The rows of a table's B-tree.
import { hasCode } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { IntList } from '../binary/int-list.ts';
import { Reader } from '../binary/reader.ts';
import { damagedPage, type Pages } from './pages.ts';

/** A bigint is an INTEGER, and a number a REAL. */
export type Value = null | bigint | number | string | Uint8Array;

const PAGE = { indexInterior: 2, tableInterior: 5, indexLeaf: 10, tableLeaf: 13 };
/** SQLite's own limit. */
const DEEPEST = 20;
const WIDTHS = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0];

/** Exact up to 2^53, which is ample for lengths. */
function varint(reader: Reader): number {
  let value = 0;
  for (let count = 0; count < 8; count++) {
    const byte = reader.byte();
    value = value * 128 + (byte & 127);
    if (byte < 128) return value;
  }
  return value * 256 + reader.byte();
}

function rowId(reader: Reader): bigint {
  const start = reader.at;
  const value = varint(reader);
  if (value <= Number.MAX_SAFE_INTEGER) return BigInt(value);
  const bytes = [...reader.bytes.subarray(start, reader.at)];
  const exact = bytes.reduce(
    (sum, byte, index) => (index < 8 ? sum * 128n + BigInt(byte & 127) : sum * 256n + BigInt(byte)),
    0n,
  );
  return BigInt.asIntN(64, exact);
}

const widthOf = (reader: Reader, type: number) =>
  type >= 12 ? Math.floor((type - 12) / 2) : (WIDTHS[type] ?? reader.unknownType(type));

export class Records {
  readonly #pageOf = new IntList();
  readonly #offsets = new IntList();

  /** Checks every record. `used` has the pages that were met, each of which belongs to one place only. */
  constructor(
    readonly pages: Pages,
    root: number,
    readonly hasRowIds: boolean,
    used: Set<number>,
  ) {
    const claim = (number: number) => {
      if (used.has(number)) throw damagedPage(number, msg('two places use it'));
      used.add(number);
    };
    const visit = (number: number, depth: number): void => {
      claim(number);
      const page = pages.get(number);
      const head = number === 1 ? 100 : 0;
      const isLeaf = page[head] === (hasRowIds ? PAGE.tableLeaf : PAGE.indexLeaf);
      if (depth > DEEPEST || (!isLeaf && page[head] !== (hasRowIds ? PAGE.tableInterior : PAGE.indexInterior))) {
        throw damagedPage(number, msg('it is no part of a table'));
      }
      const [count, pointers] = [page.readUInt16BE(head + 3), head + (isLeaf ? 8 : 12)];
      const reader = new Reader(page, 0, pages.usable);
      for (let cell = 0; cell < count; cell++) {
        let child = 0;
        try {
          reader.at = pointers + cell * 2;
          reader.at = page.readUInt16BE(reader.skip(2));
          if (!isLeaf) child = page.readUInt32BE(reader.skip(4));
          if (isLeaf || !hasRowIds) this.#check(new Reader(page, reader.at, pages.usable), claim);
        } catch (error) {
          throw hasCode(error, 'damaged') ? damagedPage(number, msg('a row does not add up')) : error;
        }
        if (!isLeaf) visit(child, depth + 1);
        if (!isLeaf && hasRowIds) continue;
        this.#pageOf.push(number);
        this.#offsets.push(reader.at);
      }
      if (!isLeaf) visit(page.readUInt32BE(head + 8), depth + 1);
    };
    visit(root, 0);
  }

  get size(): number {
    return this.#offsets.length;
  }

  #check(cell: Reader, claim: (page: number) => void): void {
    const length = varint(cell);
    if (this.hasRowIds) varint(cell);
    const record = this.#payload(cell, length, claim);
    const start = record.at;
    let total = varint(record);
    const typesEnd = start + total;
    while (record.at < typesEnd) total += widthOf(record, varint(record));
    if (record.at !== typesEnd || total > length) record.wrongSize();
  }

  /** What does not fit into its page goes on in a chain of others. */
  #payload(cell: Reader, length: number, claim?: (page: number) => void): Reader {
    const { usable } = this.pages;
    const most = this.hasRowIds ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
    if (length <= most) {
      cell.at = cell.skip(length);
      cell.limit = cell.at + length;
      return cell;
    }
    const least = Math.floor(((usable - 12) * 32) / 255) - 23;
    const even = least + ((length - least) % (usable - 4));
    const parts = [cell.take(even <= most ? even : least)];
    let next = cell.take(4).readUInt32BE();
    for (let left = length - (parts[0] as Buffer).length; left > 0; left -= usable - 4) {
      claim?.(next);
      const page = this.pages.get(next);
      parts.push(page.subarray(4, usable));
      next = page.readUInt32BE();
    }
    return new Reader(Buffer.concat(parts, length));
  }

  #open(index: number): { id: bigint; cell: Reader; length: number } {
    const cell = new Reader(this.pages.get(this.#pageOf.get(index)), this.#offsets.get(index));
    const length = varint(cell);
    return { id: this.hasRowIds ? rowId(cell) : 0n, cell, length };
  }

  idAt(index: number): bigint {
    return this.#open(index).id;
  }

  /** Whether two rows are certainly equal. */
  same(index: number, other: Records, otherIndex: number): boolean {
    const [mine, theirs] = [this.#open(index), other.#open(otherIndex)];
    if (mine.id !== theirs.id || mine.length !== theirs.length) return false;
    return this.#payload(mine.cell, mine.length)
      .take(mine.length)
      .equals(other.#payload(theirs.cell, theirs.length).take(theirs.length));
  }

  valuesAt(index: number): Value[] {
    const { cell, length } = this.#open(index);
    const record = this.#payload(cell, length);
    const typesEnd = record.at + varint(record);
    const types: number[] = [];
    while (record.at < typesEnd) types.push(varint(record));
    return types.map((type) => this.#value(type, record.take(widthOf(record, type))));
  }

  #value(type: number, bytes: Buffer): Value {
    if (type === 0) return null;
    if (type < 6) return BigInt(bytes.readIntBE(0, bytes.length));
    if (type === 6) return bytes.readBigInt64BE();
    if (type === 7) return bytes.readDoubleBE();
    if (type < 12) return BigInt(type - 8);
    if (type % 2 === 0) return bytes;
    const { encoding } = this.pages;
    return encoding < 2
      ? bytes.toString()
      : new TextDecoder(encoding === 2 ? 'utf-16le' : 'utf-16be', { ignoreBOM: true }).decode(bytes);
  }
}
