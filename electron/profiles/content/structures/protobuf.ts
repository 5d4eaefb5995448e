// Protocol Buffers without a schema. Fields have only numbers, so the names are the keys of maps and of similar records.
import type { Node } from '../../../../shared/values/node.ts';
import { Reader } from '../../../formats/binary/reader.ts';
import {
  createObject,
  createString,
  createVariableInteger,
  OMITTED,
  readNumber,
  type Member,
  type StructureReader,
} from './nodes.ts';

const WIRE_TYPE = { varint: 0, fixed64: 1, lengthDelimited: 2, fixed32: 5 };
const MAX_VARINT_LENGTH = 10;
const MAX_DEPTH = 16;
const NAME = /^[A-Za-z_][ -~]{1,119}$/;

/** The bytes of a message, and the message that contains it. */
interface Message {
  /** Of its length prefix. The root has none. */
  prefixStart: number;
  start: number;
  end: number;
  depth: number;
  parent?: Message;
}

function readVarint(reader: Reader): bigint {
  let value = 0n;
  for (let index = 0; index < MAX_VARINT_LENGTH; index++) {
    const byte = reader.byte();
    value |= BigInt(byte & 0x7f) << BigInt(7 * index);
    if (byte < 0x80) return BigInt.asIntN(64, value);
  }
  return reader.wrongSize();
}

function encodeVarint(value: bigint): Buffer {
  const digits: number[] = [];
  let rest = BigInt.asUintN(64, value);
  for (; rest >= 0x80n; rest >>= 7n) digits.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.of(...digits, Number(rest));
}

class ProtobufParser {
  nameCount = 0;

  constructor(private readonly bytes: Buffer) {}

  /** The root's bytes with those from `start` to `end` of `message` replaced, and every enclosing length updated. */
  #splice(message: Message, start: number, end: number, replacement: Buffer): Buffer {
    const { bytes } = this;
    const edited = Buffer.concat([bytes.subarray(message.start, start), replacement, bytes.subarray(end, message.end)]);
    if (!message.parent) return edited;
    const field = Buffer.concat([encodeVarint(BigInt(edited.length)), edited]);
    return this.#splice(message.parent, message.prefixStart, message.end, field);
  }

  /** A string, a message, or bytes of any other kind. An entry such as `{ 1: 'gold', 2: 5 }` gives its own key. */
  #readDelimited(reader: Reader, parent: Message, key: string): Member {
    const prefixStart = reader.at;
    const length = readVarint(reader);
    const start = length < 0n ? reader.wrongSize() : reader.skip(Number(length));
    const text = length <= 120n ? this.bytes.toString('latin1', start, reader.at) : '';
    if (NAME.test(text)) return [key, createString(text)];
    let members: Member[];
    try {
      members = this.readMembers({ prefixStart, start, end: reader.at, depth: parent.depth + 1, parent });
    } catch {
      return [key, OMITTED];
    }
    const [name, value] = members.map(([, node]) => node);
    if (members.length !== 2 || name?.kind !== 'leaf' || name.type.input !== 'text' || !value)
      return [key, createObject(members)];
    this.nameCount++;
    // A value of any type is a message with one field.
    const inner = value.kind !== 'leaf' && value.size === 1 && /^\d+$/.test(value.keyAt(0)) ? value.at(0) : value;
    return [name.text, inner];
  }

  #readNumber(reader: Reader, message: Message, wireType: number): Node {
    if (wireType === WIRE_TYPE.fixed32) return readNumber(reader, 'float32');
    if (wireType === WIRE_TYPE.fixed64) return readNumber(reader, 'float64');
    if (wireType !== WIRE_TYPE.varint) return reader.unknownType(wireType);
    const [start, value, end] = [reader.at, readVarint(reader), reader.at];
    const encode = (edited: bigint) => this.#splice(message, start, end, encodeVarint(edited));
    return createVariableInteger(value, 0, this.bytes.length, encode);
  }

  readMembers(message: Message): Member[] {
    const reader = new Reader(this.bytes, message.start, message.end);
    const members: Member[] = [];
    while (reader.at < message.end) {
      const tag = Number(readVarint(reader));
      if (tag < 8 || tag >= 2 ** 31 || message.depth > MAX_DEPTH) reader.unknownType(tag);
      const [key, wireType] = [String(tag >> 3), tag & 7];
      if (wireType === WIRE_TYPE.lengthDelimited) members.push(this.#readDelimited(reader, message, key));
      else members.push([key, this.#readNumber(reader, message, wireType)]);
    }
    return members;
  }
}

export const readProtobuf: StructureReader = (bytes) => {
  const parser = new ProtobufParser(bytes);
  const members = parser.readMembers({ prefixStart: 0, start: 0, end: bytes.length, depth: 0 });
  return parser.nameCount > 0 ? createObject(members) : undefined;
};
