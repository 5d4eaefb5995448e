import { float32Text, float32Type, integerType, NUMBER, numberText } from './leaf.ts';
import type { LeafType } from './node.ts';

function element<Make>(make: Make, type: LeafType, print: (item: number) => string = String) {
  return { make, type, print };
}

/** The typed arrays that are shown as lists. A Uint8Array is shown as bytes. */
export const typedArrays = {
  Int8Array: element(Int8Array, integerType('int8', 8, true)),
  Uint8ClampedArray: element(Uint8ClampedArray, integerType('uint8', 8, false)),
  Int16Array: element(Int16Array, integerType('int16', 16, true)),
  Uint16Array: element(Uint16Array, integerType('uint16', 16, false)),
  Int32Array: element(Int32Array, integerType('int32', 32, true)),
  Uint32Array: element(Uint32Array, integerType('uint32', 32, false)),
  BigInt64Array: element(BigInt64Array, integerType('int64', 64, true)),
  BigUint64Array: element(BigUint64Array, integerType('uint64', 64, false)),
  Float32Array: element(Float32Array, float32Type('float32'), float32Text),
  Float64Array: element(Float64Array, { ...NUMBER, name: 'float64' }, numberText),
};

export type TypedArrayName = keyof typeof typedArrays;
export type TypedArray = InstanceType<(typeof typedArrays)[TypedArrayName]['make']>;

export function isTypedArrayName(name: string): name is TypedArrayName {
  return Object.hasOwn(typedArrays, name);
}

/** Elements are numbers, bigints or their decimal text. */
export function fromElements(name: TypedArrayName, items: readonly unknown[]): TypedArray {
  if (name === 'BigInt64Array' || name === 'BigUint64Array') {
    return new typedArrays[name].make(items.map((item) => BigInt(item as string)));
  }
  return new typedArrays[name].make(items.map(Number));
}
