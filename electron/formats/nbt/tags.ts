import { createLeaf, STRING } from '../../../shared/values/leaf.ts';
import { isSequence, getTypeName, type Leaf, type Node } from '../../../shared/values/node.ts';
import {
  listBlanks,
  createBlobCodec,
  createFloatCodec,
  from,
  createIntegerCodec,
  createReader,
  createResizeSplices,
  createTextCodec,
} from '../binary/codec.ts';
import type { Codec, Order, ByteRange } from '../binary/codec.ts';
import { createContainerCodec, createListCodec, type Entry } from '../binary/containers.ts';
import type { Reader } from '../binary/reader.ts';
import { createBranch, cannotHold } from '../branch.ts';
import { readString, stringLength, writeString } from './strings.ts';

const TAG = { end: 0, byte: 1, int: 3, long: 4, double: 6, bytes: 7, string: 8, list: 9, compound: 10 };
const TEXT = { ...STRING };

/** The tag for a value of another format. */
function usualTag(value: Node): number {
  if (value.kind !== 'leaf') return isSequence(value) ? TAG.list : TAG.compound;
  const { type, text } = value;
  if (type.input === 'none') throw cannotHold(value);
  if (type.input === 'boolean') return TAG.byte;
  if (type.input !== 'number' && type.input !== 'integer') return value.bytes ? TAG.bytes : TAG.string;
  return !/^-?\d+$/.test(text) ? TAG.double : Math.abs(Number(text)) < 2 ** 31 ? TAG.int : TAG.long;
}

/** The entry of a compound, and of the file itself: a tag's id, its name and its payload. */
export function namedTag(order: Order): Entry {
  const [byte, int, long] = [
    createIntegerCodec('byte', 1, true),
    createIntegerCodec('int', 4, true, order),
    createIntegerCodec('long', 8, true, order),
  ];
  const skipString = (reader: Reader) => void reader.skip(stringLength(reader, order));
  const payloadOf = (reader: Reader, tag: number) => payloads[tag] ?? reader.unknownType(tag);
  const tagAt = ({ bytes, start }: ByteRange) => bytes[start] as number;

  let made: Node[] | undefined;
  const blanks = () => (made ??= payloads.flatMap((codec) => (codec ? listBlanks(codec) : [])));

  /** The tag of one of this format's own values. */
  function ownTag(value: Node): number | undefined {
    const same = (blank: Node) =>
      value.kind === 'leaf' ? (blank as Leaf).type === value.type : getTypeName(blank) === value.typeName;
    return blanks().findIndex(same) + 1 || undefined;
  }

  function payloadPlace(place: ByteRange): ByteRange {
    const reader = createReader(from(place, place.start + 1));
    skipString(reader);
    return from(place, reader.at);
  }

  const named: Entry = {
    skip(reader) {
      const codec = payloadOf(reader, reader.byte());
      skipString(reader);
      codec.skip(reader);
    },
    key: (place) => readString(createReader(from(place, place.start + 1)), order),
    read: (place) => (payloads[tagAt(place)] as Codec).read(payloadPlace(place)),
    write(value, old, key) {
      const tag = ownTag(value) ?? (old ? tagAt(old) : usualTag(value));
      const payload = (payloads[tag] as Codec).write(value, old && tag === tagAt(old) ? payloadPlace(old) : undefined);
      return Buffer.concat([Buffer.of(tag), writeString(key, order), payload]);
    },
    blanks,
  };

  const lists: Codec[] = [];
  const listOf = (tag: number) =>
    (lists[tag] ??= createContainerCodec({
      kind: 'list',
      typeName: 'list',
      entry: payloads[tag] as Codec,
      order,
      head: (reader) => ({ countAt: reader.skip(5) + 1 }),
      empty: Buffer.of(tag, 0, 0, 0, 0),
    }));
  const tagFor = (value: Node) => ownTag(value) ?? usualTag(value);

  // An empty list has no type until it gets an item.
  const anyList: Codec = {
    blank: Buffer.alloc(5),
    skip(reader) {
      const tag = reader.byte();
      if (tag === TAG.end) return void (reader.int32() === 0 || reader.wrongSize());
      payloadOf(reader, tag);
      reader.at--;
      listOf(tag).skip(reader);
    },
    read(place) {
      if (tagAt(place) !== TAG.end) return listOf(tagAt(place)).read(place);
      const insert = (_: number, __: string, item: Node) => {
        const one = createBranch({ kind: 'list', typeName: 'list', size: 1, at: () => item });
        return createResizeSplices(place, { start: place.start, end: place.end, bytes: anyList.write(one) });
      };
      return createBranch({ kind: 'list', typeName: 'list', size: 0, at: () => createLeaf(TEXT, ''), blanks, insert });
    },
    write(value, old) {
      if (value.kind === 'leaf' || !isSequence(value)) throw cannotHold(value);
      if (value.size === 0) return Buffer.alloc(5);
      const tag = ownTag(value.at(0)) ?? ((old && tagAt(old)) || tagFor(value.at(0)));
      return listOf(tag).write(value, old && tag === tagAt(old) ? old : undefined);
    },
  };

  // NBT keeps a boolean as a byte.
  const asByte = (value: Node) =>
    value.kind === 'leaf' && value.type.input === 'boolean'
      ? createLeaf(byte.type, value.text === 'true' ? '1' : '0')
      : value;

  const payloads: (Codec | undefined)[] = [
    undefined,
    { ...byte, write: (value) => byte.write(asByte(value)) },
    createIntegerCodec('short', 2, true, order),
    int,
    long,
    createFloatCodec('float', 4, order),
    createFloatCodec('double', 8, order),
    createBlobCodec('byte[]', order),
    createTextCodec(
      TEXT,
      (reader) => readString(reader, order),
      (text) => writeString(text, order),
      skipString,
    ),
    anyList,
    createContainerCodec({ kind: 'object', typeName: 'compound', entry: named, terminator: Buffer.of(TAG.end) }),
    createListCodec('int[]', int, order),
    createListCodec('long[]', long, order),
  ];
  return named;
}
