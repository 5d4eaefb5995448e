// Java's Object Serialization Stream Protocol. A class's field names are in its descriptor, apart from their values.
import type { Node } from '../../../../shared/values/node.ts';
import { Reader } from '../../../formats/binary/reader.ts';
import {
  createList,
  createObject,
  createString,
  OMITTED,
  readItems,
  readNumber,
  readUnsigned,
  skipValue,
  type BinaryLeaf,
  type Member,
  type StructureReader,
} from './nodes.ts';

const MAGIC = 0xaced0005;
const FIRST_HANDLE = 0x7e0000;
const TAG = {
  null: 0x70,
  reference: 0x71,
  classDescriptor: 0x72,
  object: 0x73,
  string: 0x74,
  array: 0x75,
  class: 0x76,
  block: 0x77,
  endOfBlock: 0x78,
  longBlock: 0x7a,
  enum: 0x7e,
};
/** The class has `writeObject`, or is `Externalizable` in block mode. */
const HAS_ANNOTATION_FLAGS = 0x01 | 0x08;
const NUMBER_TYPES: Record<string, string> = {
  B: 'int8',
  S: 'int16be',
  I: 'int32be',
  J: 'int64be',
  F: 'float32be',
  D: 'float64be',
};
const SKIPPED_WIDTHS: Record<string, number> = { Z: 1, C: 2 };

interface ClassDescriptor {
  name: string;
  flags: number;
  fields: { typeCode: string; name: string }[];
  parent?: ClassDescriptor;
}

class ObjectStream {
  /** Only strings, boxed numbers and descriptors are looked up. Another object appears once, where it was written. */
  readonly #handles: (Node | ClassDescriptor)[] = [];

  constructor(private readonly reader: Reader) {}

  #readName = () => this.reader.text(readUnsigned(this.reader, 2));
  #readReference = () => this.#handles[readUnsigned(this.reader, 4) - FIRST_HANDLE];

  #readDescriptor(): ClassDescriptor | undefined {
    const tag = this.reader.byte();
    if (tag === TAG.null) return undefined;
    if (tag === TAG.reference) return this.#readReference() as ClassDescriptor;
    if (tag !== TAG.classDescriptor) throw new RangeError(`Expected a class descriptor, got the tag ${tag}`);
    const name = this.#readName();
    this.reader.skip(8);
    const descriptor: ClassDescriptor = { name, flags: this.reader.byte(), fields: [] };
    this.#handles.push(descriptor);
    descriptor.fields = readItems(readUnsigned(this.reader, 2), () => {
      const field = { typeCode: this.reader.text(1), name: this.#readName() };
      if ('[L'.includes(field.typeCode)) this.readContent();
      return field;
    });
    this.#readAnnotation();
    descriptor.parent = this.#readDescriptor();
    return descriptor;
  }

  #readAnnotation(): Node[] {
    const items: Node[] = [];
    while (this.reader.bytes[this.reader.at] !== TAG.endOfBlock) items.push(this.readContent());
    this.reader.skip(1);
    return items;
  }

  #readValue(typeCode: string): Node {
    const [typeName, width] = [NUMBER_TYPES[typeCode], SKIPPED_WIDTHS[typeCode]];
    if (typeName) return readNumber(this.reader, typeName);
    return width ? skipValue(this.reader, width) : this.readContent();
  }

  /** A collection writes its items as an annotation, after a block with its size. A map alternates keys and values. */
  #readMembers(descriptor: ClassDescriptor | undefined): Member[] {
    if (!descriptor) return [];
    const { name, flags, fields, parent } = descriptor;
    const members = this.#readMembers(parent);
    for (const field of fields) members.push([field.name, this.#readValue(field.typeCode)]);
    if (!(flags & HAS_ANNOTATION_FLAGS)) return members;
    const items = this.#readAnnotation();
    if (!/^java\.util\.(?:HashMap|TreeMap|Hashtable)$/.test(name)) return [...members, ['items', createList(items)]];
    const entries = items.slice(1 + ((items.length - 1) % 2));
    return readItems(entries.length / 2, (index): Member => {
      const key = entries[2 * index] as Node;
      return [key.kind === 'leaf' ? key.text : String(index), entries[2 * index + 1] as Node];
    });
  }

  #addString(): Node {
    const string = createString(this.#readName());
    this.#handles.push(string);
    return string;
  }

  readContent(): Node {
    const { reader } = this;
    const tag = reader.byte();
    if (tag === TAG.null) return OMITTED;
    if (tag === TAG.string) return this.#addString();
    if (tag === TAG.block || tag === TAG.longBlock)
      return skipValue(reader, readUnsigned(reader, tag === TAG.block ? 1 : 4));
    if (tag === TAG.reference) {
      const target = this.#readReference();
      if (!target || !('kind' in target)) return OMITTED;
      // Java shares the boxes of equal small numbers, so an edit of one would change unrelated values.
      if (target.kind !== 'leaf') delete (target.at(0) as Partial<BinaryLeaf>).span;
      return target;
    }
    const descriptor = this.#readDescriptor();
    const handle = this.#handles.push(OMITTED) - 1;
    if (tag === TAG.class) return OMITTED;
    if (tag === TAG.enum) return (this.#handles[handle] = this.readContent());
    if (tag === TAG.object) {
      const object = createObject(this.#readMembers(descriptor));
      if (descriptor?.parent?.name === 'java.lang.Number' && object.size === 1) this.#handles[handle] = object;
      return object;
    }
    if (tag !== TAG.array) throw new RangeError(`Unsupported tag ${tag}`);
    return createList(readItems(readUnsigned(reader, 4), () => this.#readValue(descriptor?.name[1] ?? '')));
  }
}

export const readJavaStream: StructureReader = (bytes) => {
  if (bytes.readUInt32BE() !== MAGIC) return undefined;
  const reader = new Reader(bytes, 4, bytes.length);
  const stream = new ObjectStream(reader);
  const items: Node[] = [];
  while (reader.at < bytes.length) items.push(stream.readContent());
  return createList(items);
};
