import { msg } from '../../../shared/messages/text.ts';
import {
  BOOLEAN,
  float32Text,
  float32Type,
  integerType,
  invalidValue,
  createLeaf,
  NUMBER,
  numberText,
  parseLeaf,
  STRING,
} from '../../../shared/values/leaf.ts';
import type { Leaf, LeafType } from '../../../shared/values/node.ts';
import { createFilledBuffer, utf8 } from '../binary/codec.ts';
import type { Primitive, Value, Values } from './records.ts';
import { dateData, dateText, spanText, spanTicks } from './times.ts';

/** The codes that other files name. `text` is a string's content, and a primitive only in a remoting message. */
export const CODE = { byte: 2, char: 3, decimal: 5, double: 6, int: 8, null: 17, text: 18 } as const;

interface Codec {
  /** The name in the System namespace. */
  system: string;
  type: LeafType;
  /** Absent where the length varies. */
  width?: number;
  read(value: Primitive): string;
  /** `text` has passed `parseLeaf`. */
  write(text: string, old: Primitive): Buffer;
}

function integerBytes(value: bigint, width = 8): Buffer {
  return createFilledBuffer(8, (bytes) => bytes.writeBigUInt64LE(BigInt.asUintN(64, value))).subarray(0, width);
}

function integer(system: string, name: string, width: number, signed: boolean): Codec {
  return {
    system,
    type: integerType(name, width * 8, signed),
    width,
    read({ source, start }) {
      if (width === 8) return String(signed ? source.readBigInt64LE(start) : source.readBigUInt64LE(start));
      return String(signed ? source.readIntLE(start, width) : source.readUIntLE(start, width));
    },
    write: (text) => integerBytes(BigInt(text), width),
  };
}

/** The length comes first, seven bits to a byte. */
export function withLength(text: string): Buffer {
  const bytes = utf8(text);
  const prefix: number[] = [];
  let rest = bytes.length;
  for (; rest > 127; rest >>>= 7) prefix.push((rest & 127) | 128);
  return Buffer.concat([Buffer.from([...prefix, rest]), bytes]);
}

function afterLength({ source, start, end }: Primitive): string {
  while ((source[start] as number) > 127) start++;
  return source.toString('utf8', start + 1, end);
}

const MOST_DECIMAL = String(2n ** 96n - 1n);

function decimalBytes(text: string): Buffer {
  const [, whole, fraction = ''] = /^-?(\d+)(?:\.(\d{1,28}))?$/.exec(text) ?? [];
  if (whole && BigInt(whole + fraction) <= BigInt(MOST_DECIMAL)) return withLength(text);
  throw invalidValue(
    msg('"{text}" does not fit decimal, which takes up to 28 digits and no exponent.', { text: text.slice(0, 40) }),
  );
}

export const codecs: Readonly<Record<number, Codec>> = {
  1: {
    system: 'Boolean',
    type: { ...BOOLEAN, name: 'bool' },
    width: 1,
    read: ({ source, start }) => String(source[start] !== 0),
    write: (text) => Buffer.of(Number(text === 'true')),
  },
  2: integer('Byte', 'byte', 1, false),
  3: {
    system: 'Char',
    type: { name: 'char', input: 'text', length: 1 },
    read: ({ source, start, end }) => source.toString('utf8', start, end),
    write: utf8,
  },
  5: {
    system: 'Decimal',
    type: { name: 'decimal', input: 'number', finite: true, min: `-${MOST_DECIMAL}`, max: MOST_DECIMAL },
    read: afterLength,
    write: decimalBytes,
  },
  6: {
    system: 'Double',
    type: { ...NUMBER, name: 'double' },
    width: 8,
    read: ({ source, start }) => numberText(source.readDoubleLE(start)),
    write: (text) => createFilledBuffer(8, (bytes) => bytes.writeDoubleLE(Number(text))),
  },
  7: integer('Int16', 'short', 2, true),
  8: integer('Int32', 'int', 4, true),
  9: integer('Int64', 'long', 8, true),
  10: integer('SByte', 'sbyte', 1, true),
  11: {
    system: 'Single',
    type: float32Type('float'),
    width: 4,
    read: ({ source, start }) => float32Text(source.readFloatLE(start)),
    write: (text) => createFilledBuffer(4, (bytes) => bytes.writeFloatLE(Number(text))),
  },
  12: {
    system: 'TimeSpan',
    type: { name: 'TimeSpan', input: 'text' },
    width: 8,
    read: ({ source, start }) => spanText(source.readBigInt64LE(start)),
    write: (text) => integerBytes(spanTicks(text)),
  },
  13: {
    system: 'DateTime',
    type: { name: 'DateTime', input: 'date' },
    width: 8,
    read: ({ source, start }) => dateText(source.readBigUInt64LE(start)),
    write: (text, { source, start }) => integerBytes(dateData(text, source.readBigUInt64LE(start))),
  },
  14: integer('UInt16', 'ushort', 2, false),
  15: integer('UInt32', 'uint', 4, false),
  16: integer('UInt64', 'ulong', 8, false),
  18: { system: 'String', type: STRING, read: afterLength, write: withLength },
};

export function getCodec(type: number): Codec {
  return codecs[type] as Codec;
}

function primitiveOf(type: number, source: Buffer): Primitive {
  return { type, source, start: 0, end: source.length };
}

export function blankPrimitive(type: number): Primitive {
  const { width } = getCodec(type);
  if (width) return primitiveOf(type, Buffer.alloc(width));
  return primitiveOf(type, type === CODE.char ? Buffer.from(' ') : withLength(type === CODE.decimal ? '0' : ''));
}

export function primitiveLeaf(value: Primitive): Leaf {
  const codec = getCodec(value.type);
  return createLeaf(codec.type, codec.read(value));
}

/** Another value of the same type, or `invalid-value` with what that type takes. */
export function parsePrimitive(old: Primitive, text: string): Primitive {
  const { type, read, write } = getCodec(old.type);
  return text === read(old) ? old : primitiveOf(old.type, write(parseLeaf(type, text).text, old));
}

/** An array of fixed-width primitives, left as its bytes. */
export class Packed implements Values {
  readonly width: number;
  readonly length: number;

  constructor(
    readonly type: number,
    readonly bytes: Buffer,
  ) {
    this.width = getCodec(type).width as number;
    this.length = bytes.length / this.width;
  }

  at(index: number): Primitive {
    return { type: this.type, source: this.bytes, start: index * this.width, end: (index + 1) * this.width };
  }

  toSpliced(index: number, removed: number, ...added: Value[]): Packed {
    const middle = (added as Primitive[]).map(({ source, start, end }) => source.subarray(start, end));
    const before = this.bytes.subarray(0, index * this.width);
    return new Packed(
      this.type,
      Buffer.concat([before, ...middle, this.bytes.subarray((index + removed) * this.width)]),
    );
  }
}
