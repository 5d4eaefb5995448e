// The tag before each property, after the engine's FPropertyTag. Since 5.4 it holds the complete type and flags.
import { msg } from '../../../shared/messages/text.ts';
import { int32Bytes } from '../binary/codec.ts';
import { readInt32, type Reader } from '../binary/reader.ts';
import { readString, skipString, writeString } from './values.ts';

export interface Type {
  name: string;
  /** A struct's or an enum's name, or the types of a collection's keys and values. */
  inner: Type[];
}

export interface Tag {
  name: string;
  type: Type;
  /** The position in a fixed array, each item of which is a property of its own. */
  index: number;
  nameEnd: number;
  sizeAt: number;
  size: number;
  /** A boolean has no value after its tag: it is `truth` in the byte at `boolAt`. */
  boolAt: number;
  truth: number;
}

export interface Tagging {
  /** Leaves the reader at the value. */
  read(reader: Reader): Tag;
  /** Moves past the tag and its value, and decodes no name. */
  skip(reader: Reader): void;
  /** The tag of a new property of a type without parameters. */
  write(name: string, type: string, size: number): Buffer;
}

const PROPERTY = Buffer.from('Property\0');

/** After a classic tag's index come so many names, and then so many bytes. */
const EXTRAS = Object.entries({
  Struct: { names: 1, width: 16 },
  Bool: { names: 0, width: 1 },
  Array: { names: 1, width: 0 },
  Byte: { names: 1, width: 0 },
  Enum: { names: 1, width: 0 },
  Set: { names: 1, width: 0 },
  Optional: { names: 1, width: 0 },
  Map: { names: 2, width: 0 },
}).map(([kind, extra]) => ({ ...extra, type: writeString(`${kind}Property`) }));
const NO_EXTRAS = { names: 0, width: 0 };

function skipTypeName(reader: Reader): void {
  const isLong = skipString(reader) > PROPERTY.length;
  if (isLong) reader.at -= PROPERTY.length;
  if (!isLong || !reader.passes(PROPERTY)) reader.fail(msg('a property has no type'));
}

function passType(reader: Reader): typeof NO_EXTRAS {
  for (const extra of EXTRAS) if (reader.passes(extra.type)) return extra;
  skipTypeName(reader);
  return NO_EXTRAS;
}

export const classicTags: Tagging = {
  read(reader) {
    const name = readString(reader);
    const nameEnd = reader.at;
    const { names, width } = passType(reader);
    const type: Type = { name: reader.bytes.toString('latin1', nameEnd + 4, reader.at - 1), inner: [] };
    const sizeAt = reader.at;
    const [size, index] = [reader.int32(), reader.int32()];
    for (let left = names; left > 0; left--) type.inner.push({ name: readString(reader), inner: [] });
    const boolAt = reader.skip(width);
    if (reader.byte()) reader.skip(16);
    return { name, type, index, nameEnd, sizeAt, size, boolAt, truth: 0xff };
  },
  skip(reader) {
    skipString(reader);
    const { names, width } = passType(reader);
    const size = readInt32(reader.bytes, reader.skip(8));
    for (let left = names; left > 0; left--) skipString(reader);
    reader.skip(width);
    if (reader.byte()) reader.skip(16);
    reader.skip(size);
  },
  write: (name, type, size) =>
    Buffer.concat([
      writeString(name),
      writeString(type),
      int32Bytes(size),
      Buffer.alloc(type === 'BoolProperty' ? 6 : 5),
    ]),
};

const FLAG = { index: 1, guid: 2, extensions: 4, truth: 0x10 };
const OVERRIDABLE = 2;
const MOST_TYPE_NAMES = 64;

function readType(reader: Reader): Type {
  const type: Type = { name: readString(reader), inner: [] };
  for (let left = reader.int32(); left > 0; left--) type.inner.push(readType(reader));
  return type;
}

/** Moves past a tag's flags and what they announce, and returns its index. */
function passFlags(reader: Reader): number {
  const flags = reader.byte();
  const index = flags & FLAG.index ? reader.int32() : 0;
  if (flags & FLAG.guid) reader.skip(16);
  // An operation, and a 32-bit boolean.
  if (flags & FLAG.extensions && reader.byte() & OVERRIDABLE) reader.skip(5);
  return index;
}

export const completeTags: Tagging = {
  read(reader) {
    const name = readString(reader);
    const nameEnd = reader.at;
    skipTypeName(reader);
    reader.at = nameEnd;
    const type = readType(reader);
    const sizeAt = reader.at;
    const size = reader.int32();
    const boolAt = reader.at;
    const index = passFlags(reader);
    return { name, type, index, nameEnd, sizeAt, size, boolAt, truth: FLAG.truth };
  },
  skip(reader) {
    skipString(reader);
    skipTypeName(reader);
    for (let left = reader.int32(), names = 0; left > 0; left += Math.max(0, reader.int32()) - 1) {
      if (++names > MOST_TYPE_NAMES) reader.wrongSize();
      skipString(reader);
    }
    const size = reader.int32();
    passFlags(reader);
    reader.skip(size);
  },
  write: (name, type, size) =>
    Buffer.concat([writeString(name), writeString(type), int32Bytes(0), int32Bytes(size), Buffer.alloc(1)]),
};

const COMPLETE_TYPE_NAMES = 1012;

/** Moves past the file's header. */
export function readHeader(reader: Reader): { className: string; doubles: boolean; tagging: Tagging } {
  reader.skip(4);
  const saveVersion = reader.int32();
  reader.skip(4);
  // Games that count their own save versions write a number of their own here, so the next field is told by its range.
  const next = reader.bytes.readUInt32LE(reader.skip(4));
  const ue5 = next >= 1000 && next < 2000 ? next : 0;
  if (!ue5) reader.at -= 4;
  const major = reader.bytes.readUInt16LE(reader.skip(10));
  skipString(reader);
  if (saveVersion >= 2) {
    reader.skip(4);
    reader.skip(reader.int32() * 20);
  }
  const className = readString(reader).replace(/^.*\./, '');
  const complete = ue5 >= COMPLETE_TYPE_NAMES;
  if (complete && reader.byte() & OVERRIDABLE) reader.skip(1);
  return { className, doubles: major >= 5, tagging: complete ? completeTags : classicTags };
}
