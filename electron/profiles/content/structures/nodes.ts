// What the readers of standard serialization formats build their trees from. Only numbers can be edited.
import { createLeaf, integerType, NULL, STRING } from '../../../../shared/values/leaf.ts';
import type { Branch, Leaf, Node } from '../../../../shared/values/node.ts';
import type { Reader } from '../../../formats/binary/reader.ts';
import { createBranch } from '../../../formats/branch.ts';
import {
  createNumberSpan,
  readLeaf,
  typeNamed,
  type NumberType,
  type ValueSpan,
} from '../../../formats/own-binary/numbers.ts';

export interface BinaryLeaf extends Leaf {
  span: ValueSpan;
  /** For a number of variable width: the bytes that replace `span`. */
  encode?(value: bigint): Buffer;
}

/** Throws, with any error, for bytes that are not wholly in its format. */
export type StructureReader = (bytes: Buffer) => Node | undefined;

export type Member = [key: string, value: Node];

/** Stands for a value that is skipped. */
export const OMITTED = createLeaf(NULL, 'null');

export const createString = (text: string) => createLeaf(STRING, text);

export function createObject(members: Member[]): Branch {
  const getMember = (index: number) => members[index] as Member;
  const [key, at] = [(index: number) => getMember(index)[0], (index: number) => getMember(index)[1]];
  return createBranch({ kind: 'object', typeName: 'object', size: members.length, key, at });
}

export const createList = (items: Node[]) =>
  createBranch({ kind: 'list', typeName: 'array', size: items.length, at: (index) => items[index] as Node });

/** `count` is untrusted, so nothing is allocated for it in advance. */
export function readItems<Item>(count: number, readItem: (index: number) => Item): Item[] {
  const items: Item[] = [];
  while (items.length < count) items.push(readItem(items.length));
  return items;
}

export function readNumberAt(bytes: Buffer, start: number, typeName: string): BinaryLeaf | undefined {
  const span = createNumberSpan(start, typeNamed(typeName) as NumberType);
  const leaf = readLeaf(bytes, span);
  return leaf && { ...leaf, span };
}

export function readNumber(reader: Reader, typeName: string): BinaryLeaf {
  const start = reader.skip((typeNamed(typeName) as NumberType).codec.width);
  return readNumberAt(reader.bytes, start, typeName) as BinaryLeaf;
}

/** The file does not state the game's type, so a value that fits an int32 keeps that range. */
export function createVariableInteger(
  value: bigint,
  start: number,
  end: number,
  encode: BinaryLeaf['encode'],
): BinaryLeaf {
  const type = BigInt.asIntN(32, value) === value ? integerType('int32', 32, true) : integerType('int64', 64, true);
  return { ...createLeaf(type, String(value)), span: { start, length: end - start }, encode };
}

/** A big-endian unsigned integer of at most 4 bytes. */
export const readUnsigned = (reader: Reader, width: number) => reader.bytes.readUIntBE(reader.skip(width), width);

export function skipValue(reader: Reader, length: number): Node {
  reader.skip(length);
  return OMITTED;
}
