// Godot's Variant, after the engine's core/io/marshalls.cpp: a 32-bit header with the type's id and flags, then the value.
import { NUMBER } from '../../../shared/values/leaf.ts';
import { isSequence, getTypeName, type Leaf, type Node } from '../../../shared/values/node.ts';
import {
  listBlanks,
  from,
  int32Bytes,
  createOpaqueCodec,
  createReader,
  textAs,
  type Codec,
  type ByteRange,
} from '../binary/codec.ts';
import { createContainerCodec, createPairEntry, type Entry } from '../binary/containers.ts';
import type { Reader } from '../binary/reader.ts';
import { createRecordCodec } from '../binary/records.ts';
import { cannotHold } from '../branch.ts';
import { int64, skipString, string, listTypes, type Forms, type Version } from './types.ts';

/** The flag for 64-bit numbers, and for an object that is only its id. */
const WIDE = 1 << 16;
const ID = { nil: 0, bool: 1, int: 2, float: 3, string: 4 };

export class Variant implements Codec {
  readonly #forms: readonly Forms[];
  readonly #ids: { dictionary?: number; array?: number; bytes?: number };
  readonly #typed = new Map<number, Codec>();
  #blanks?: Node[];

  constructor(readonly version: Version) {
    const collections: Forms[] = [[this.#dictionary(0, this, this)], [this.#array(0, this)]];
    this.#forms = listTypes(version, [this.#object(), createOpaqueCodec('Object', 8)], collections);
    this.#ids =
      version === 3
        ? { dictionary: 18, array: 19, bytes: 20 }
        : version
          ? { dictionary: 27, array: 28, bytes: 29 }
          : {};
  }

  skip(reader: Reader): void {
    this.#codecAt(reader).skip(reader);
  }

  read(place: ByteRange): Node {
    const reader = createReader(place);
    return this.#codecAt(reader).read(from(place, place.start + 4));
  }

  blanks(): Node[] {
    return (this.#blanks ??= this.#forms
      .flatMap(([codec]) => listBlanks(codec))
      .filter((node) => !/^(RID|Callable|Signal)$/.test(getTypeName(node))));
  }

  write(value: Node, old?: ByteRange): Buffer {
    return this.#writeAs(this.#ownId(value) ?? this.#idFor(value, old), value, old);
  }

  #writeAs(id: number, value: Node, old?: ByteRange): Buffer {
    const [codec, wide] = this.#forms[id] as Forms;
    if (id === ID.int || id === ID.float) {
      const text = textAs(id === ID.int ? int64.type : NUMBER, value);
      const narrow = (id === ID.int ? Number(text) | 0 : Math.fround(Number(text))) === Number(text);
      return Buffer.concat([int32Bytes(narrow ? id : id | WIDE), (narrow ? codec : (wide as Codec)).write(value)]);
    }
    if (!old || id !== old.bytes[old.start]) return Buffer.concat([int32Bytes(id), codec.write(value)]);
    const header = old.bytes.subarray(old.start, old.start + 4);
    return Buffer.concat([header, this.#codecAt(createReader(old)).write(value, from(old, old.start + 4))]);
  }

  #ownId(value: Node): number | undefined {
    const same = (blank?: Node) =>
      value.kind === 'leaf'
        ? (blank as Leaf | undefined)?.type === value.type
        : blank && getTypeName(blank) === value.typeName;
    const id = this.#forms.findIndex(([codec]) => same(listBlanks(codec)[0]));
    return id < 0 ? undefined : id;
  }

  /** A value from another format keeps the type that is there, if it is of that kind. */
  #idFor(value: Node, old?: ByteRange): number {
    const kindOf = (node: Node) =>
      node.kind === 'leaf' ? node.type.input.replace('integer', 'number') : isSequence(node) ? 'list' : node.kind;
    const [kind, before] = [kindOf(value), old && this.read(old)];
    const alike = before && (kindOf(before) === kind || (before.kind === 'map' && kind === 'object'));
    if (old && alike) return old.bytes[old.start] as number;
    const { dictionary, array, bytes } = this.#ids;
    const number = value.kind === 'leaf' && /^-?\d+$/.test(value.text) ? ID.int : ID.float;
    const id = {
      none: ID.nil,
      boolean: ID.bool,
      number,
      text: ID.string,
      bytes,
      list: array,
      map: dictionary,
      object: dictionary,
    }[kind];
    if (id === undefined) throw cannotHold(value);
    return id;
  }

  #codecAt(reader: Reader): Codec {
    const header = reader.int32();
    const id = header & 0xffff;
    const forms = this.#forms[id] ?? reader.unknownType(id);
    if (header === id) return forms[0];
    if (this.version === 4 && (id === this.#ids.array || id === this.#ids.dictionary))
      return this.#typedAt(reader, header);
    return (header === (id | WIDE) && forms[1]) || reader.unknownType(header);
  }

  /** A typed array or dictionary names its types before its count. Two bits of the header say how, for each. */
  #typedAt(reader: Reader, header: number): Codec {
    const { at } = reader;
    const [first, second] = skipTypes(reader, header >> 16);
    reader.at = at;
    const items = (id?: number) =>
      id === undefined ? this : this.#only(this.#forms[id] ? id : reader.unknownType(id));
    const signature = ((header >>> 0) * 256 + (first ?? 0)) * 256 + (second ?? 0);
    let codec = this.#typed.get(signature);
    codec ??=
      (header & 0xffff) === this.#ids.array
        ? this.#array(header >> 16, items(first))
        : this.#dictionary(header >> 16, items(first), items(second));
    this.#typed.set(signature, codec);
    return codec;
  }

  #only(id: number): Codec & Entry {
    const [codec] = this.#forms[id] as Forms;
    return {
      blank: codec.blank && Buffer.concat([int32Bytes(id), codec.blank]),
      skip: (reader) => this.skip(reader),
      read: (place) => this.read(place),
      write: (value: Node, old?: ByteRange) => this.#writeAs(id, value, old),
    };
  }

  #array(kinds: number, entry: Entry): Codec {
    return createContainerCodec({ kind: 'list', typeName: 'Array', entry, head: typedHead(kinds) });
  }

  #dictionary(kinds: number, keys: Codec, values: Entry): Codec {
    return createContainerCodec({
      kind: 'map',
      typeName: 'Dictionary',
      entry: createPairEntry(keys, values),
      head: typedHead(kinds),
    });
  }

  /** A whole object is its class's name and its properties. It is shown, never built. */
  #object(): Codec {
    const properties = createContainerCodec({
      kind: 'map',
      typeName: 'properties',
      entry: createPairEntry(string, this),
    });
    const [whole, none] = [
      createRecordCodec('Object', [
        ['class', string],
        ['properties', properties],
      ]),
      createOpaqueCodec('Object', 4),
    ];
    const choose = (place: ByteRange) => (place.bytes.readInt32LE(place.start) ? whole : none);
    return {
      skip(reader) {
        if (reader.int32() === 0) return;
        reader.at -= 4;
        whole.skip(reader);
      },
      read: (place) => choose(place).read(place),
      write: (value, old) =>
        (value.kind === 'leaf' ? none : whole).write(
          value,
          old && choose(old) === whole && value.kind !== 'leaf' ? old : undefined,
        ),
    };
  }
}

const OBJECT_IN_4 = 24;

function skipTypes(reader: Reader, kinds: number): (number | undefined)[] {
  return [kinds & 3, (kinds >> 2) & 3].map((kind) => {
    if (kind < 2) return kind ? reader.int32() : undefined;
    skipString(reader);
    return OBJECT_IN_4;
  });
}

const typedHead = (kinds: number) => (reader: Reader) => {
  if (kinds) skipTypes(reader, kinds);
  return { countAt: reader.skip(4) };
};
