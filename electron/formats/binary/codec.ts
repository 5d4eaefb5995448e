// A format whose values stand each in one run of bytes is put together from codecs. These are the ones for leaves.
import { msg } from '../../../shared/messages/text.ts';
import {
  BOOLEAN,
  BYTES,
  bytesLeaf,
  float32Text,
  float32Type,
  integerType,
  invalidValue,
  createLeaf,
  NUMBER,
  numberText,
  parseLeaf,
} from '../../../shared/values/leaf.ts';
import type { Leaf, LeafType, Node } from '../../../shared/values/node.ts';
import { cannotHold } from '../branch.ts';
import type { Splice } from '../splice.ts';
import { toStorableText } from '../text.ts';
import { Reader } from './reader.ts';

/** A little-endian 32-bit field that counts the bytes of something, and those that count it in turn. */
export interface SizeField {
  at: number;
  outer?: SizeField;
}

export interface ByteRange {
  bytes: Buffer;
  start: number;
  end: number;
  /** The innermost size that includes this place. */
  size?: SizeField;
}

export interface Codec {
  /** Absent where the length varies. */
  readonly width?: number;
  /** Moves past one value, or throws `damaged`. */
  skip(reader: Reader): void;
  /** The place has passed `skip`. */
  read(place: ByteRange): Node;
  /** `old` is the value that this one replaces, whose types a value from another format takes on. */
  write(value: Node, old?: ByteRange): Buffer;
  /** The bytes of a fresh value, where one can be made up. */
  readonly blank?: Buffer;
}

export interface Scalar extends Codec {
  readonly type: LeafType;
  readonly width: number;
  readonly blank: Buffer;
  read(place: ByteRange): Leaf;
}

export const getWholeRange = (bytes: Buffer): ByteRange => ({ bytes, start: 0, end: bytes.length });
export const sliceRange = ({ bytes, start, end }: ByteRange): Buffer => bytes.subarray(start, end);
export const createReader = ({ bytes, start, end }: ByteRange): Reader => new Reader(bytes, start, end);
export const from = ({ bytes, end, size }: ByteRange, start: number): ByteRange => ({ bytes, start, end, size });
export const listBlanks = (codec: Codec): Node[] => (codec.blank ? [codec.read(getWholeRange(codec.blank))] : []);

export function createFilledBuffer(width: number, write: (bytes: Buffer) => unknown): Buffer {
  const bytes = Buffer.alloc(width);
  write(bytes);
  return bytes;
}

export const int32Bytes = (value: number): Buffer => createFilledBuffer(4, (bytes) => bytes.writeInt32LE(value | 0));

/** A change inside `place`, with those to the sizes around it. */
export function createResizeSplices({ bytes, size }: ByteRange, change: Splice & { bytes: Buffer }): Splice[] {
  const growth = change.bytes.length - (change.end - change.start);
  const splices: Splice[] = [change];
  for (let field = size; field && growth; field = field.outer) {
    splices.push({ start: field.at, end: field.at + 4, bytes: int32Bytes(bytes.readInt32LE(field.at) + growth) });
  }
  return splices;
}

/** The text of `value` as a `type`, or `invalid-value` with what that type takes. */
export function textAs(type: LeafType, value: Node): string {
  if (value.kind !== 'leaf' || value.type.input === 'none') throw cannotHold(value);
  return parseLeaf(type, value.text).text;
}

export const utf8 = (text: string): Buffer => Buffer.from(toStorableText(text));

export function createScalarCodec(
  type: LeafType,
  width: number,
  read: (bytes: Buffer, at: number) => string,
  write: (bytes: Buffer, text: string) => unknown,
): Scalar {
  return {
    type,
    width,
    blank: Buffer.alloc(width),
    skip: (reader) => void reader.skip(width),
    read: ({ bytes, start }) => createLeaf(type, read(bytes, start)),
    write: (value) => createFilledBuffer(width, (bytes) => write(bytes, textAs(type, value))),
  };
}

export type Order = 'LE' | 'BE';

export function createIntegerCodec(name: string, width: number, signed: boolean, order: Order = 'LE'): Scalar {
  const sign = signed ? 'Int' : 'UInt';
  const [narrow, wide] = [`read${sign}${order}`, `readBig${sign}64${order}`] as const;
  return createScalarCodec(
    integerType(name, width * 8, signed),
    width,
    (bytes, at) => String(width === 8 ? bytes[wide](at) : bytes[narrow](at, width)),
    (bytes, text) =>
      width === 8
        ? bytes[`writeBig${sign}64${order}`](BigInt(text))
        : bytes[`write${sign}${order}`](Number(text), 0, width),
  );
}

export function createFloatCodec(name: string, width: 4 | 8, order: Order = 'LE'): Scalar {
  const [type, print] = width === 4 ? [float32Type(name), float32Text] : [{ ...NUMBER, name }, numberText];
  const kind = `${width === 4 ? 'Float' : 'Double'}${order}` as const;
  const reading = `read${kind}` as const;
  return createScalarCodec(
    type,
    width,
    (bytes, at) => print(bytes[reading](at)),
    (bytes, text) => bytes[`write${kind}`](Number(text)),
  );
}

export function createBooleanCodec(width: number): Scalar {
  return createScalarCodec(
    { ...BOOLEAN, name: 'bool' },
    width,
    (bytes, at) => String(bytes.readUIntLE(at, width) !== 0),
    (bytes, text) => bytes.writeUInt8(Number(text === 'true')),
  );
}

/** A leaf whose length varies. */
export function createTextCodec(
  type: LeafType,
  read: (reader: Reader) => string,
  write: (text: string) => Buffer,
  skip: Codec['skip'] = read,
): Codec {
  return {
    blank: write(''),
    skip,
    read: (place) => createLeaf(type, read(createReader(place))),
    write: (value) => write(textAs(type, value)),
  };
}

export function getValueBytes(value: Node): Buffer {
  if (value.kind !== 'leaf') throw cannotHold(value);
  return Buffer.from(value.bytes ?? (parseLeaf(BYTES, value.text).bytes as Uint8Array));
}

/** Bytes that may change, but not in number. */
export function sameLength(value: Node, length: number): Buffer {
  const bytes = getValueBytes(value);
  if (bytes.length === length) return bytes;
  throw invalidValue(
    msg(
      'This takes exactly {length} bytes. Another length could break a size or a reference that Slotkeeper cannot see.',
      { length },
    ),
  );
}

/** A part that is not understood: `width` bytes, or all that are left. */
export function createOpaqueCodec(name: string, width?: number): Codec {
  const type = { ...BYTES, name };
  return {
    width,
    blank: width === undefined ? undefined : Buffer.alloc(width),
    skip: (reader) => void reader.skip(width ?? reader.limit - reader.at),
    read: (place) => bytesLeaf(sliceRange(place), type),
    write(value, old) {
      if (!old && width === undefined) throw cannotHold(value);
      return sameLength(value, old ? old.end - old.start : (width as number));
    },
  };
}

/** Bytes after their 32-bit length, padded to a multiple of `align`. */
export function createBlobCodec(name: string, order: Order = 'LE', align = 1): Codec {
  const type = { ...BYTES, name };
  const reading = `readInt32${order}` as const;
  const padding = (length: number) => -length & (align - 1);
  return {
    blank: Buffer.alloc(4),
    skip(reader) {
      const length = reader.bytes[reading](reader.skip(4));
      reader.skip(length);
      reader.skip(padding(length));
    },
    read: ({ bytes, start }) => bytesLeaf(bytes.subarray(start + 4, start + 4 + bytes[reading](start)), type),
    write(value) {
      const content = getValueBytes(value);
      const length = createFilledBuffer(4, (bytes) => bytes[`writeInt32${order}`](content.length));
      return Buffer.concat([length, content, Buffer.alloc(padding(content.length))]);
    },
  };
}

/** One of several codecs, told by the bytes that come next. A value keeps the one that it has. */
export function createUnionCodec(choose: (reader: Reader) => Codec, blank?: Buffer): Codec {
  return {
    blank,
    skip(reader) {
      const { at } = reader;
      const codec = choose(reader);
      reader.at = at;
      reader.enter();
      codec.skip(reader);
      reader.leave();
    },
    read: (place) => choose(createReader(place)).read(place),
    write(value, old = blank && getWholeRange(blank)) {
      if (!old) throw cannotHold(value);
      return choose(createReader(old)).write(value, old);
    },
  };
}
