// Flash's and AIR's local shared objects (`.sol`), whose values are in AMF0 or AMF3.
import { createLeaf, integerType } from '../../../../shared/values/leaf.ts';
import type { Node } from '../../../../shared/values/node.ts';
import { Reader } from '../../../formats/binary/reader.ts';
import {
  createList,
  createObject,
  createString,
  OMITTED,
  readItems,
  readNumber,
  readUnsigned,
  skipValue,
  type BinaryLeaf,
  type Member,
  type StructureReader,
} from './nodes.ts';

const NAME_OFFSET = 16;
const INT29 = integerType('int29', 29, true);
/** By AMF3 marker, from 0x0d on. */
const VECTOR_TYPES = ['int32be', 'uint32be', 'float64be'];

/** Reads members until one has an empty name. */
function readNamedMembers(readName: () => string, readValue: () => Node): Member[] {
  const members: Member[] = [];
  for (let name = readName(); name !== ''; name = readName()) members.push([name, readValue()]);
  return members;
}

const readAmf0String = (reader: Reader) => reader.text(readUnsigned(reader, 2));

function readAmf0(reader: Reader): Node {
  const marker = reader.byte();
  if (marker === 0x00) return readNumber(reader, 'float64be');
  if (marker === 0x02) return createString(readAmf0String(reader));
  if (marker === 0x0a) return createList(readItems(readUnsigned(reader, 4), () => readAmf0(reader)));
  if (marker === 0x0c || marker === 0x0f) return skipValue(reader, readUnsigned(reader, 4));
  // A boolean, null, undefined, a reference and a date.
  const width = { 0x01: 1, 0x05: 0, 0x06: 0, 0x07: 2, 0x0b: 10 }[marker];
  if (width !== undefined) return skipValue(reader, width);
  if (marker === 0x08) reader.skip(4);
  else if (marker === 0x10) readAmf0String(reader);
  else if (marker !== 0x03) throw new RangeError(`Unsupported AMF0 marker ${marker}`);
  const members = readNamedMembers(
    () => readAmf0String(reader),
    () => readAmf0(reader),
  );
  reader.skip(1);
  return createObject(members);
}

/** Seven bits in each byte, except that a fourth has eight. */
function encodeInt29(value: bigint): Buffer {
  const bits = Number(BigInt.asUintN(29, value));
  const shifts = bits < 2 ** 21 ? [14, 7].filter((shift) => bits >> shift) : [22, 15, 8];
  return Buffer.of(...shifts.map((shift) => 0x80 | (bits >> shift)), bits & (shifts.length === 3 ? 0xff : 0x7f));
}

class Amf3Stream {
  readonly #strings: string[] = [];
  readonly #traits: { names: string[]; isDynamic: boolean }[] = [];

  constructor(private readonly reader: Reader) {}

  #readU29(): number {
    let value = 0;
    for (let index = 0; index < 3; index++) {
      const byte = this.reader.byte();
      value = (value << 7) | (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return (value << 8) | this.reader.byte();
  }

  readString = (): string => {
    const header = this.#readU29();
    if (!(header & 1)) return this.#strings[header >> 1] ?? '';
    const text = this.reader.text(header >> 1);
    if (text) this.#strings.push(text);
    return text;
  };

  #readInteger(): BinaryLeaf {
    const start = this.reader.at;
    const leaf = createLeaf(INT29, String((this.#readU29() << 3) >> 3));
    return { ...leaf, span: { start, length: this.reader.at - start }, encode: encodeInt29 };
  }

  /** The bits of `header`, from the lowest: inline traits, externalizable, dynamic, and the number of names. */
  #readObject(header: number): Node {
    if ((header & 3) === 3) throw new RangeError('An externalizable object has a format of its own');
    if (header & 1) {
      const [, ...names] = readItems(1 + (header >> 3), this.readString);
      this.#traits.push({ names, isDynamic: (header & 4) !== 0 });
    }
    const traits = this.#traits.at(header & 1 ? -1 : header >> 1);
    const members = traits?.names.map((name): Member => [name, this.readValue()]) ?? [];
    return createObject([...members, ...(traits?.isDynamic ? readNamedMembers(this.readString, this.readValue) : [])]);
  }

  readValue = (): Node => {
    const { reader } = this;
    const marker = reader.byte();
    if (marker < 0x04) return OMITTED;
    if (marker === 0x04) return this.#readInteger();
    if (marker === 0x05) return readNumber(reader, 'float64be');
    if (marker === 0x06) return createString(this.readString());
    const header = this.#readU29();
    const count = header >> 1;
    // A reference. The object appears where it was written.
    if (!(header & 1)) return OMITTED;
    if (marker === 0x0a) return this.#readObject(count);
    if (marker === 0x09) {
      const members = readNamedMembers(this.readString, this.readValue);
      const items = createList(readItems(count, this.readValue));
      return members.length > 0 ? createObject([...members, ['items', items]]) : items;
    }
    if (marker < 0x0d) return skipValue(reader, marker === 0x08 ? 8 : count);
    // A vector or a dictionary has a flag, and a vector of objects the name of their type.
    reader.skip(1);
    const typeName = VECTOR_TYPES[marker - 0x0d];
    if (marker === 0x10) this.readString();
    const itemCount = marker === 0x11 ? 2 * count : count;
    return createList(readItems(itemCount, () => (typeName ? readNumber(reader, typeName) : this.readValue())));
  };
}

export const readSharedObject: StructureReader = (bytes) => {
  if (bytes.toString('latin1', 6, 10) !== 'TCSO' || bytes.readUInt32BE(2) !== bytes.length - 6) return undefined;
  const reader = new Reader(bytes, NAME_OFFSET, bytes.length);
  readAmf0String(reader);
  const amf3 = readUnsigned(reader, 4) === 3 ? new Amf3Stream(reader) : undefined;
  const members: Member[] = [];
  while (reader.at < bytes.length) {
    members.push(amf3 ? [amf3.readString(), amf3.readValue()] : [readAmf0String(reader), readAmf0(reader)]);
    reader.skip(1);
  }
  return createObject(members);
};

/** The header states the length of the rest. */
export const updateSharedObjectLength = (bytes: Buffer) => void bytes.writeUInt32BE(bytes.length - 6, 2);
