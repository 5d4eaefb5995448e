import { MAX_BYTES, tooLarge } from '../../limits.ts';
import {
  firstEntry,
  CHECKSUM_SIZE,
  computeChecksum,
  FORMAT_VERSION,
  hashInt64,
  hashString,
  HEADER_FIELDS,
  HEADER_SIZE,
  MAGIC,
  type Field,
  type Header,
  type Key,
  type PlainRow,
  type Schema,
  type Struct,
} from './layout.ts';
import { asStruct, StructSurvey } from './struct.ts';

/** Rows that fit their fields, with a key that is never empty or repeated. Each row is asked for twice. */
export interface RowSource {
  fields: Field[];
  key: string | null;
  size: number;
  row(index: number): PlainRow;
  keyAt(index: number): Key;
}

/** Bytes that grow at their end. */
class Section {
  size = 0;
  view = new DataView(new ArrayBuffer(1024));

  /** Adds zeros, and gives their place. */
  add(count: number): number {
    const at = this.size;
    const size = at + count;
    if (size > MAX_BYTES) throw tooLarge();
    if (size > this.view.byteLength) {
      const larger = new Uint8Array(Math.max(size, this.view.byteLength * 2));
      larger.set(this.bytes());
      this.view = new DataView(larger.buffer);
    }
    this.size = size;
    return at;
  }

  bytes(): Uint8Array {
    return new Uint8Array(this.view.buffer, 0, this.size);
  }
}

export function packRows(source: RowSource): { bytes: Uint8Array; schema: Schema } {
  const strings = new Map<string, number>();
  if (source.fields.some(({ name, type }) => name === source.key && type === 'string')) {
    for (let index = 0; index < source.size; index++) strings.set(source.keyAt(index) as string, index);
  }
  const survey = new StructSurvey(source.fields, strings);
  for (let index = 0; index < source.size; index++) survey.see(source.row(index));
  const schema: Schema = { key: source.key, row: survey.pack() };

  const rows = new Section();
  const arrays = new Section();
  rows.add(source.size * schema.row.size);
  // Every empty array shares the count of 0 at the start.
  arrays.add(4);

  function write(section: Section, start: number, struct: Struct, row: PlainRow): void {
    for (const field of struct.fields) {
      const value = row[field.name]!;
      const at = start + field.offset;
      if (value === null) {
        const byte = start + (field.nullBit! >> 3);
        section.view.setUint8(byte, section.view.getUint8(byte) | (1 << (field.nullBit! & 7)));
      } else if (Array.isArray(value)) {
        if (value.length === 0) continue;
        const item = field.item!;
        const array = arrays.add(4 + value.length * item.size);
        section.view.setUint32(at, array, true);
        arrays.view.setUint32(array, value.length, true);
        value.forEach((each, index) => write(arrays, array + 4 + index * item.size, item, asStruct(field, each)));
      } else if (typeof value === 'bigint') section.view.setBigInt64(at, value, true);
      else if (field.type === 'float') section.view.setFloat64(at, value as number, true);
      else writeInt(section.view, at, field.size, typeof value === 'string' ? strings.get(value)! : Number(value));
    }
  }

  // At most two thirds full, so that a search ends soon at an empty entry.
  const indexBits = source.key === null ? 0 : Math.max(1, Math.ceil(Math.log2(source.size * 1.5 + 1)));
  const index = new Section();
  if (indexBits > 0) index.add(4 << indexBits);
  for (let position = 0; position < source.size; position++) {
    const row = source.row(position);
    write(rows, position * schema.row.size, schema.row, row);
    if (source.key !== null) addToIndex(index.view, indexBits, row[source.key] as Key, position);
  }

  const counts = { rowCount: source.size, stringCount: strings.size, indexBits };
  const sections = [rows.bytes(), arrays.bytes(), index.bytes(), ...packStrings([...strings.keys()])];
  return { bytes: assemble(schema, counts, sections), schema };
}

function writeInt(view: DataView, at: number, size: number, value: number): void {
  if (size === 1) view.setInt8(at, value);
  else if (size === 2) view.setInt16(at, value, true);
  else view.setInt32(at, value, true);
}

function addToIndex(index: DataView, bits: number, key: Key, position: number): void {
  const hash = typeof key === 'string' ? hashString(key) : typeof key === 'bigint' ? hashInt64(key) : key;
  let entry = firstEntry(hash, bits);
  while (index.getUint32(entry * 4, true) !== 0) entry = (entry + 1) & ((1 << bits) - 1);
  index.setInt32(entry * 4, (hash << bits) | (position + 1), true);
}

function packStrings(strings: string[]): [offsets: Uint8Array, text: Uint8Array] {
  const encoder = new TextEncoder();
  const offsets = new DataView(new ArrayBuffer(4 * (strings.length + 1)));
  const text = new Section();
  strings.forEach((string, id) => {
    const bytes = encoder.encode(string);
    const at = text.add(bytes.length);
    text.bytes().set(bytes, at);
    offsets.setUint32(4 * (id + 1), text.size, true);
  });
  return [new Uint8Array(offsets.buffer), text.bytes()];
}

type Counts = Pick<Header, 'rowCount' | 'stringCount' | 'indexBits'>;

function assemble(schema: Schema, counts: Counts, sections: Uint8Array[]): Uint8Array {
  const parts = [new TextEncoder().encode(JSON.stringify(schema)), ...sections];
  const starts = [HEADER_SIZE];
  for (const part of parts) starts.push(starts.at(-1)! + part.length);
  const [, rowsAt = 0, arraysAt = 0, indexAt = 0, stringOffsetsAt = 0, stringsAt = 0, checksumAt = 0] = starts;
  const fileSize = checksumAt + CHECKSUM_SIZE;
  if (fileSize > MAX_BYTES) throw tooLarge();
  const places = { rowsAt, arraysAt, indexAt, stringOffsetsAt, stringsAt };
  const header: Header = { magic: MAGIC, version: FORMAT_VERSION, fileSize, ...counts, ...places };

  const bytes = new Uint8Array(fileSize);
  const view = new DataView(bytes.buffer);
  HEADER_FIELDS.forEach((name, position) => view.setUint32(position * 4, header[name], true));
  parts.forEach((part, position) => bytes.set(part, starts[position]));
  computeChecksum(view, checksumAt).forEach((sum, index) => view.setInt32(checksumAt + 4 * index, sum, true));
  return bytes;
}
