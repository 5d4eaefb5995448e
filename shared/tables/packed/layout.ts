/** "SKTB" as a little-endian number. docs/tables.md describes the whole file. */
export const MAGIC = 0x42544b53;
export const MAGIC_TEXT = 'SKTB';
export const FORMAT_VERSION = 1;

/** The file starts with these, each an unsigned 32-bit number. The schema follows them. */
export const HEADER_FIELDS = [
  'magic',
  'version',
  'fileSize',
  'rowCount',
  'stringCount',
  'indexBits',
  'rowsAt',
  'arraysAt',
  'indexAt',
  'stringOffsetsAt',
  'stringsAt',
] as const;
export const HEADER_SIZE = HEADER_FIELDS.length * 4;
export type Header = Record<(typeof HEADER_FIELDS)[number], number>;

export type ScalarType = 'int' | 'int64' | 'float' | 'bool' | 'string';
export type Scalar = number | bigint | boolean | string | null;
export type Key = number | bigint | string;
export type Value = Scalar | Scalar[] | PlainRow[];
export type PlainRow = { [field: string]: Value };

/** A property of a row. `item` holds the fields of each record, or the one nameless field of an array's item. */
export type Field = { name: string; type: ScalarType } | { name: string; type: 'array' | 'records'; item: Field[] };

export interface PackedField {
  name: string;
  type: Field['type'];
  offset: number;
  size: number;
  /** The bit, counted from the start of the struct, that is set for null. Absent if the field is never null. */
  nullBit?: number;
  item?: Struct;
}

export interface Struct {
  size: number;
  fields: PackedField[];
}

export interface Schema {
  key: string | null;
  row: Struct;
}

/** The place in an index of 2^bits entries where the search for a key starts. */
export function firstEntry(hash: number, bits: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
}

export function hashInt64(key: bigint): number {
  return Number(BigInt.asIntN(32, key)) ^ Math.imul(Number(BigInt.asIntN(32, key >> 32n)), 0x01000193);
}

/** FNV-1a over UTF-16 units, which JavaScript and C# both have without encoding the key. */
export function hashString(key: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash;
}

/** It follows the strings, where readers that predate it ignore it. */
export const CHECKSUM_SIZE = 8;

/** Fletcher's two sums of the first `size` bytes, over 32-bit words modulo 2^32. They are cheap enough for every open. */
export function computeChecksum(view: DataView, size: number): [sum: number, sumOfSums: number] {
  let sum = 0;
  let sumOfSums = 0;
  let offset = 0;
  for (; offset + 4 <= size; offset += 4) {
    sum = (sum + view.getInt32(offset, true)) | 0;
    sumOfSums = (sumOfSums + sum) | 0;
  }
  for (; offset < size; offset++) {
    sum = (sum + view.getUint8(offset)) | 0;
    sumOfSums = (sumOfSums + sum) | 0;
  }
  return [sum, sumOfSums];
}
