// Starbound's versioned binary JSON. Counts and integers are big-endian base-128, and containers have no byte lengths.
import type { Node } from '../../../../shared/values/node.ts';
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
  type StructureReader,
} from './nodes.ts';

const MAGIC = 'SBVJ01';
const MAX_QUANTITY_LENGTH = 10;

function readQuantity(reader: Reader): bigint {
  let value = 0n;
  for (let length = 0; length < MAX_QUANTITY_LENGTH; length++) {
    const byte = reader.byte();
    value = (value << 7n) | BigInt(byte & 0x7f);
    if (byte < 0x80) return value;
  }
  return reader.wrongSize();
}

/** The lowest bit is the sign. */
function encodeInteger(value: bigint): Buffer {
  let rest = value < 0n ? ~(value << 1n) : value << 1n;
  const digits = [Number(rest & 0x7fn)];
  while ((rest >>= 7n) > 0n) digits.unshift(Number(rest & 0x7fn) | 0x80);
  return Buffer.from(digits);
}

function readInteger(reader: Reader): Node {
  const start = reader.at;
  const quantity = readQuantity(reader);
  return createVariableInteger(quantity & 1n ? ~(quantity >> 1n) : quantity >> 1n, start, reader.at, encodeInteger);
}

const readCount = (reader: Reader) => Number(readQuantity(reader));
const readText = (reader: Reader) => reader.text(readCount(reader));

/** By type code, from 1 on. */
const VALUE_READERS: readonly ((reader: Reader) => Node)[] = [
  () => OMITTED,
  (reader) => readNumber(reader, 'float64be'),
  (reader) => skipValue(reader, 1),
  readInteger,
  (reader) => createString(readText(reader)),
  (reader) => createList(readItems(readCount(reader), () => readValue(reader))),
  (reader) => createObject(readItems(readCount(reader), () => [readText(reader), readValue(reader)])),
];

function readValue(reader: Reader): Node {
  const code = reader.byte();
  return VALUE_READERS[code - 1]?.(reader) ?? reader.unknownType(code);
}

export const readVersionedJson: StructureReader = (bytes) => {
  if (bytes.toString('latin1', 0, MAGIC.length) !== MAGIC) return undefined;
  const reader = new Reader(bytes, MAGIC.length, bytes.length);
  readText(reader);
  const hasVersion = reader.byte() !== 0;
  if (hasVersion) reader.skip(4);
  const root = readValue(reader);
  return reader.at === bytes.length ? root : undefined;
};
