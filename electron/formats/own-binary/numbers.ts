// A game's own binary format has no names, so a value is known by its place and the type that it is read as.
import { bytesLeaf } from '../../../shared/values/leaf.ts';
import type { Leaf } from '../../../shared/values/node.ts';
import { createFloatCodec, createIntegerCodec, type Order, type Scalar } from '../binary/codec.ts';
import { CARTRIDGE_NUMBER_TYPES } from './cartridge-numbers.ts';

export interface NumberType {
  name: string;
  codec: Scalar;
  order: Order;
}

function inOrder(order: Order): NumberType[] {
  const suffix = order === 'BE' ? 'be' : '';
  const integers = (width: number) =>
    [true, false].map((signed) =>
      createIntegerCodec(`${signed ? '' : 'u'}int${width * 8}${suffix}`, width, signed, order),
    );
  const floats = ([4, 8] as const).map((width) => createFloatCodec(`float${width * 8}${suffix}`, width, order));
  return [...integers(4), ...floats, ...integers(8), ...integers(2).reverse()].map((codec) => ({
    name: codec.type.name,
    codec,
    order,
  }));
}

/** The likelier first. */
export const NUMBER_TYPES: readonly NumberType[] = [
  ...inOrder('LE'),
  ...inOrder('BE'),
  ...[false, true].map((signed) => {
    const codec = createIntegerCodec(signed ? 'int8' : 'uint8', 1, signed);
    return { name: codec.type.name, codec, order: 'LE' as const };
  }),
];

export const typeNamed = (name: string): NumberType | undefined =>
  [...NUMBER_TYPES, ...CARTRIDGE_NUMBER_TYPES].find((type) => type.name === name);

/** A number, or without a type a range of bytes. */
export interface ValueSpan {
  start: number;
  length: number;
  type?: NumberType;
}

export const createNumberSpan = (start: number, type: NumberType): ValueSpan => ({
  start,
  length: type.codec.width,
  type,
});

/** `0x1A4:int32`, or `0x1A4:bytes12`. */
export function formatSpanKey({ start, length, type }: ValueSpan): string {
  return `0x${start.toString(16).toUpperCase()}:${type?.name ?? `bytes${length}`}`;
}

export function parseSpanKey(key: string): ValueSpan | undefined {
  const [, start, length, name = ''] = /^(0x[\da-f]{1,8}):(?:bytes(\d{1,9})|(\w+))$/.exec(key.toLowerCase()) ?? [];
  const type = typeNamed(name);
  return type
    ? createNumberSpan(Number(start), type)
    : length
      ? { start: Number(start), length: Number(length) }
      : undefined;
}

/** Undefined for a spot that is not wholly inside the bytes. */
export function readLeaf(bytes: Buffer, { start, length, type }: ValueSpan): Leaf | undefined {
  const end = start + length;
  if (start < 0 || end > bytes.length) return undefined;
  return type ? type.codec.read({ bytes, start, end }) : bytesLeaf(bytes.subarray(start, end));
}
