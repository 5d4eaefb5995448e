// CBOR, by RFC 8949. It has no byte lengths around containers, so an integer may change its width.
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
  skipValue,
  type Member,
  type StructureReader,
} from './nodes.ts';

const MAJOR_TYPE = { unsigned: 0, negative: 1, bytes: 2, text: 3, array: 4, map: 5, tag: 6 };
/** From this additional information on, the argument follows in 1, 2, 4 or 8 bytes. */
const FIRST_WIDTH_CODE = 24;
const ARGUMENT_TYPES = ['uint8', 'uint16be', 'uint32be', 'uint64be'];
const INDEFINITE_LENGTH = 31;
const BREAK = 0xff;

function encodeInteger(value: bigint): Buffer {
  const [typeBits, argument] = value < 0n ? [MAJOR_TYPE.negative << 5, -1n - value] : [0, value];
  if (argument < FIRST_WIDTH_CODE) return Buffer.of(typeBits + Number(argument));
  const widthIndex = [8, 16, 32, 64].findIndex((bits) => BigInt.asUintN(bits, argument) === argument);
  const digits = createFilledBuffer(8, (bytes) => bytes.writeBigUInt64BE(argument)).subarray(-(2 ** widthIndex));
  return Buffer.concat([Buffer.of(typeBits + FIRST_WIDTH_CODE + widthIndex), digits]);
}

function readArgument(reader: Reader, code: number): bigint {
  if (code < FIRST_WIDTH_CODE) return BigInt(code);
  const typeName = ARGUMENT_TYPES[code - FIRST_WIDTH_CODE];
  return typeName ? BigInt(readNumber(reader, typeName).text) : reader.unknownType(code);
}

function readContainer<Item>(reader: Reader, code: number, readItem: (index: number) => Item): Item[] {
  if (code !== INDEFINITE_LENGTH) return readItems(Number(readArgument(reader, code)), readItem);
  const items: Item[] = [];
  while (reader.bytes[reader.at] !== BREAK) items.push(readItem(items.length));
  reader.skip(1);
  return items;
}

function readMember(reader: Reader, index: number): Member {
  const key = readValue(reader);
  return [key.kind === 'leaf' ? key.text : String(index), readValue(reader)];
}

function readValue(reader: Reader): Node {
  const start = reader.at;
  const marker = reader.byte();
  const [majorType, code] = [marker >> 5, marker & 0x1f];
  if (marker === 0xfa || marker === 0xfb) return readNumber(reader, marker === 0xfa ? 'float32be' : 'float64be');
  if (majorType === MAJOR_TYPE.array) return createList(readContainer(reader, code, () => readValue(reader)));
  if (majorType === MAJOR_TYPE.map)
    return createObject(readContainer(reader, code, (index) => readMember(reader, index)));
  const argument = readArgument(reader, code);
  switch (majorType) {
    case MAJOR_TYPE.unsigned:
      return createVariableInteger(argument, start, reader.at, encodeInteger);
    case MAJOR_TYPE.negative:
      return createVariableInteger(-1n - argument, start, reader.at, encodeInteger);
    case MAJOR_TYPE.bytes:
      return skipValue(reader, Number(argument));
    case MAJOR_TYPE.text:
      return createString(reader.text(Number(argument)));
    case MAJOR_TYPE.tag:
      return readValue(reader);
    default:
      return OMITTED;
  }
}

export const readCbor: StructureReader = (bytes) => {
  if (![MAJOR_TYPE.array, MAJOR_TYPE.map, MAJOR_TYPE.tag].includes((bytes[0] ?? 0) >> 5)) return undefined;
  const reader = new Reader(bytes, 0, bytes.length);
  const root = readValue(reader);
  return reader.at === bytes.length ? root : undefined;
};
