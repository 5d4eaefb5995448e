// A tag gives its value's size, so a value is read in the first way that takes exactly that many bytes. One that fits
// none stays as bytes, and costs its neighbours nothing.
import { LRUCache } from 'lru-cache';
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, createLeaf } from '../../../shared/values/leaf.ts';
import type { Leaf, Node } from '../../../shared/values/node.ts';
import {
  listBlanks,
  sliceRange,
  createOpaqueCodec,
  getWholeRange,
  createReader,
  textAs,
  type Codec,
  type ByteRange,
} from '../binary/codec.ts';
import { createContainerCodec, createListCodec, createPairEntry, type Entry, type Head } from '../binary/containers.ts';
import { firstThatFits, type Reader } from '../binary/reader.ts';
import { cannotHold } from '../branch.ts';
import { createByteArrayCodec } from './byte-array.ts';
import { classicTags, type Tag, type Tagging, type Type } from './tags.ts';
import { bool, createEnumCodec, guid, nativeStructs, PLAIN_PROPERTIES, uint8, writeString } from './values.ts';

const NONE = writeString('None');
/** Before 5.4, a struct in a map or a set has no name. These are the widths of those that write themselves. */
const UNNAMED = [guid, ...[12, 24, 8, 4, 32].map((width) => createOpaqueCodec('struct', width))];

const NEW_PROPERTIES = ['Int', 'Int64', 'Float', 'Double', 'Bool', 'Str', 'Name'].map((kind) => {
  const type = `${kind}Property`;
  const codec = PLAIN_PROPERTIES.get(type)?.[0] as Codec;
  return { type, codec, blank: listBlanks(codec)[0] as Leaf };
});

function newProperty(value: Node) {
  if (value.kind !== 'leaf') throw cannotHold(value);
  const input = value.type.input === 'number' && /^-?\d+$/.test(value.text) ? 'integer' : value.type.input;
  const found =
    NEW_PROPERTIES.find(({ blank }) => blank.type === value.type) ??
    NEW_PROPERTIES.find(({ blank }) => blank.type.input === input);
  if (!found) throw cannotHold(value);
  return found;
}

const spelt = ({ name, inner }: Type): string => `${name}(${inner.map(spelt).join()})`;
const keyOf = ({ name, index }: Tag) => (index ? `${name}[${index}]` : name);

/** Tagged properties, as one range of the engine's versions writes them. */
export class Properties implements Entry {
  readonly #natives: Map<string, Codec[]>;
  readonly #known = new LRUCache<string, Codec[]>({ max: 2000 });

  constructor(
    readonly tagging: Tagging,
    doubles: boolean,
  ) {
    this.#natives = nativeStructs(doubles);
  }

  struct(typeName: string): Codec {
    return createContainerCodec({ kind: 'object', typeName, entry: this, terminator: NONE });
  }

  skip(reader: Reader): void {
    this.tagging.skip(reader);
  }

  key(place: ByteRange): string {
    return keyOf(this.tagging.read(createReader(place)));
  }

  blanks(changing: boolean): Node[] {
    return changing ? [] : NEW_PROPERTIES.map(({ blank }) => blank);
  }

  read(place: ByteRange): Node {
    const { tag, value } = this.#open(place);
    if (tag.type.name !== 'BoolProperty') return this.#codecAt(tag.type, value).read(value);
    return createLeaf(bool.type, String(((place.bytes[tag.boolAt] as number) & tag.truth) !== 0));
  }

  write(value: Node, old: ByteRange | undefined, key: string): Buffer {
    const model = getWholeRange(old ? sliceRange(old) : this.#blank(value));
    const { tag, value: place } = this.#open(model);
    const suffix = keyOf(tag).slice(tag.name.length);
    const name = key.slice(0, key.length - suffix.length);
    if (key !== keyOf(tag) && (!key.endsWith(suffix) || /^(none)?$|\[\d+\]$/i.test(name))) {
      throw invalidValue(msg('A property cannot be named "{key}" here.', { key }));
    }
    const head = Buffer.from(model.bytes.subarray(0, place.start));
    let body = sliceRange(place);
    if (tag.type.name === 'BoolProperty') {
      const set = textAs(bool.type, value) === 'true' ? tag.truth & -tag.truth : 0;
      head[tag.boolAt] = ((head[tag.boolAt] as number) & ~tag.truth) | set;
    } else body = this.#codecAt(tag.type, place).write(value, place);
    head.writeInt32LE(body.length, tag.sizeAt);
    return Buffer.concat(name === tag.name ? [head, body] : [writeString(name), head.subarray(tag.nameEnd), body]);
  }

  #blank(value: Node): Buffer {
    const { type, codec } = newProperty(value);
    const body = type === 'BoolProperty' ? Buffer.alloc(0) : (codec.blank as Buffer);
    return Buffer.concat([this.tagging.write('New', type, body.length), body]);
  }

  #open(place: ByteRange): { tag: Tag; value: ByteRange } {
    const reader = createReader(place);
    const tag = this.tagging.read(reader);
    const size = { at: tag.sizeAt, outer: place.size };
    return { tag, value: { bytes: place.bytes, start: reader.at, end: place.end, size } };
  }

  #codecAt(type: Type, place: ByteRange): Codec {
    const length = place.end - place.start;
    // A classic array of structs names them in a second tag, after its count.
    const tagged =
      this.tagging === classicTags && type.name === 'ArrayProperty' && type.inner[0]?.name === 'StructProperty';
    const rest = () => createOpaqueCodec(type.name === 'StructProperty' ? (type.inner[0]?.name ?? '') : type.name);
    return firstThatFits([true, false], (understood) => {
      if (!understood) return rest();
      const reader = createReader(place);
      if (tagged) reader.skip(4);
      const ways = this.#ways(tagged ? { name: 'tagged array', inner: [classicTags.read(reader).type] } : type);
      const possible = ways.filter(({ width }) => (width ?? length) === length);
      if (possible.length === 0) return rest();
      return firstThatFits(possible, (codec) => {
        reader.at = place.start;
        codec.skip(reader);
        return reader.at === place.end ? codec : reader.wrongSize();
      });
    });
  }

  #ways(type: Type): Codec[] {
    const plain = PLAIN_PROPERTIES.get(type.name);
    if (plain) return plain;
    const signature = spelt(type);
    const ways = this.#known.get(signature) ?? this.#compose(type);
    this.#known.set(signature, ways);
    return ways;
  }

  #compose(type: Type): Codec[] {
    const {
      name,
      inner: [first, second],
    } = type;
    if (name === 'ByteProperty' || name === 'EnumProperty') {
      const named = createEnumCodec(first?.name ?? 'enum');
      return name === 'EnumProperty' ? [named] : [uint8, named];
    }
    if (name === 'StructProperty') {
      if (first) return [...(this.#natives.get(first.name) ?? []), this.struct(first.name)];
      // An empty collection does not show which of these the game expects, so only a copy can be added.
      const tagged = this.struct('struct');
      const write: Codec['write'] = (value, old) => {
        if (!old) throw cannotHold(value);
        return tagged.write(value, old);
      };
      return [{ ...tagged, write, blank: undefined }, ...UNNAMED];
    }
    // The engine allows no collection directly in another.
    const waysOf = (item?: Type) => (!item || /^(Array|Set|Map)Property$/.test(item.name) ? [] : this.#ways(item));
    const items = waysOf(first);
    if (name === 'tagged array')
      return items.map((entry) =>
        createContainerCodec({ kind: 'list', typeName: 'Array', entry, head: taggedHead, empty: null }),
      );
    if (name === 'ArrayProperty')
      return items.map((entry) =>
        entry === uint8 ? createByteArrayCodec(this.struct('struct')) : createListCodec('Array', entry),
      );
    const [empty, guessAt] = [Buffer.alloc(8), spelt(type)];
    if (name === 'SetProperty')
      return items.map((item) =>
        createContainerCodec({
          kind: 'set',
          typeName: 'Set',
          entry: { ...item, guessAt },
          head: afterRemoved(item),
          empty,
        }),
      );
    if (name !== 'MapProperty') return [];
    return items.flatMap((key) =>
      waysOf(second).map((value) =>
        createContainerCodec({
          kind: 'map',
          typeName: 'Map',
          entry: { ...createPairEntry(key, value), guessAt },
          head: afterRemoved(key),
          empty,
        }),
      ),
    );
  }
}

function taggedHead(reader: Reader): Head {
  const countAt = reader.skip(4);
  const { sizeAt, size } = classicTags.read(reader);
  if (size !== reader.limit - reader.at) reader.wrongSize();
  return { countAt, sizeAt };
}

/** A set or a map first lists the keys that it lacks of its class's default. */
function afterRemoved(key: Codec): (reader: Reader) => Head {
  return (reader) => {
    for (let left = reader.int32(); left > 0; left--) key.skip(reader);
    return { countAt: reader.skip(4) };
  };
}
