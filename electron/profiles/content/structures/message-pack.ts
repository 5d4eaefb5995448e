// MessagePack, by its specification. It has no byte lengths around containers, so an integer may change its width.
import type { Node } from '../../../../shared/values/node.ts';
import { createFilledBuffer } from '../../../formats/binary/codec.ts';
import { Reader } from '../../../formats/binary/reader.ts';
import {
  createList,
  createObject,
  createString,
  createVariableInteger,
  OMITTED,
  readItems,
  readNumber,
  readUnsigned,
  skipValue,
  type Member,
  type StructureReader,
} from './nodes.ts';

/** By marker, from 0xcc on. */
const INTEGER_TYPES = ['uint8', 'uint16be', 'uint32be', 'uint64be', 'int8', 'int16be', 'int32be', 'int64be'];

/** The shortest encoding of a positive number, which every reader accepts for any integer type that holds it. */
function encodeInteger(value: bigint): Buffer {
  if (value >= -32n && value < 128n) return Buffer.of(Number(BigInt.asUintN(8, value)));
  const fits = (width: number) => BigInt[value < 0n ? 'asIntN' : 'asUintN'](8 * width, value) === value;
  const widthIndex = [1, 2, 4, 8].findIndex(fits);
  const digits = createFilledBuffer(8, (bytes) => bytes.writeBigInt64BE(value)).subarray(-(2 ** widthIndex));
  return Buffer.concat([Buffer.of((value < 0n ? 0xd0 : 0xcc) + widthIndex), digits]);
}

const readArray = (reader: Reader, count: number) => createList(readItems(count, () => readValue(reader)));

function readMap(reader: Reader, count: number): Node {
  const readMember = (index: number): Member => {
    const key = readValue(reader);
    return [key.kind === 'leaf' ? key.text : String(index), readValue(reader)];
  };
  return createObject(readItems(count, readMember));
}

function readValue(reader: Reader): Node {
  const start = reader.at;
  const marker = reader.byte();
  /** Consecutive markers from `first` on have lengths of 1, 2 and 4 bytes. */
  const readLength = (first: number) => readUnsigned(reader, 2 ** (marker - first));
  if (marker < 0x80 || marker >= 0xe0)
    return createVariableInteger(BigInt(reader.bytes.readInt8(start)), start, reader.at, encodeInteger);
  if (marker < 0x90) return readMap(reader, marker - 0x80);
  if (marker < 0xa0) return readArray(reader, marker - 0x90);
  if (marker < 0xc0) return createString(reader.text(marker - 0xa0));
  if (marker === 0xc1) throw new RangeError('MessagePack never uses the marker 0xc1');
  if (marker < 0xc4) return OMITTED;
  if (marker < 0xc7) return skipValue(reader, readLength(0xc4));
  if (marker < 0xca) return skipValue(reader, readLength(0xc7) + 1);
  if (marker < 0xcc) return readNumber(reader, marker === 0xca ? 'float32be' : 'float64be');
  if (marker < 0xd4) {
    const { text } = readNumber(reader, INTEGER_TYPES[marker - 0xcc] as string);
    return createVariableInteger(BigInt(text), start, reader.at, encodeInteger);
  }
  if (marker < 0xd9) return skipValue(reader, 2 ** (marker - 0xd4) + 1);
  if (marker < 0xdc) return createString(reader.text(readLength(0xd9)));
  return marker < 0xde ? readArray(reader, readLength(0xdb)) : readMap(reader, readLength(0xdd));
}

export const readMessagePack: StructureReader = (bytes) => {
  const marker = bytes[0] ?? 0;
  if (!((marker > 0x80 && marker < 0xa0) || (marker >= 0xdc && marker < 0xe0))) return undefined;
  const reader = new Reader(bytes, 0, bytes.length);
  const root = readValue(reader);
  return reader.at === bytes.length ? root : undefined;
};
