// docs/file-formats.md lists these tags. Ours are in CBOR's first-come range. cbor-x has one
// extension registry per process, so no standard tag is overridden: a game may use cbor-x itself.

/**
 * Starts data that cbor-x decodes without an `upgradeCbor` scan. It is a `partList` around the value alone, which every
 * release reads and no earlier one wrote.
 */
export const HEADER = Uint8Array.of(0xd9, 0xd3, 0x4e, 0x81);

export const DATE_TAG = 1;
export const BIGINT_TAGS = [2, 3];
/** An object that is referred to later. Such objects are numbered in the order of these tags. */
export const SHARED_TAG = 28;
export const REFERENCE_TAG = 29;
export const SET_TAG = 258;

/** A record that also assigns an id to its key list. That id is the tag of later records. */
export const RECORD_DEFINITION_TAG = 0xdfff;
export const FIRST_RECORD_TAG = 0xe000;
export const RECORD_TAG_COUNT = 256;

export const TAG = {
  /** An object as `[[key, value]…]`. */
  entries: 54_092,
  /** These four are from format 1. */
  paddedText: 54_093,
  partList: 54_094,
  part: 54_095,
  partReference: 54_096,
  /** `[class name, record]`. */
  instance: 54_097,
  /** An empty container whose content follows the whole value. */
  deferred: 54_098,
  /** A string as its JSON literal. */
  escapedText: 54_099,
  /** `[items, hole indexes]`. */
  sparseArray: 54_100,
  nullPrototype: 54_101,
  /** The rest are never stored: `upgradeCbor` writes them. This one is a string as WTF-8 bytes. */
  wtf8Text: 54_200,
  /** These take one byte, like the tags that they replace in place. */
  reference: 176,
  /** The tag states the container type, because a cycle refers to the container before its content is read. */
  sharedObject: 177,
  sharedArray: 178,
  sharedMap: 179,
  sharedSet: 180,
} as const;

/** Little-endian, as RFC 8746 numbers them. */
export const TYPED_ARRAY_TAGS = new Map<new (buffer: ArrayBuffer) => ArrayBufferView, number>([
  [Uint8Array, 64],
  [Uint8ClampedArray, 68],
  [Uint16Array, 69],
  [Uint32Array, 70],
  [BigUint64Array, 71],
  [Int8Array, 72],
  [Int16Array, 77],
  [Int32Array, 78],
  [BigInt64Array, 79],
  [Float32Array, 85],
  [Float64Array, 86],
]);

interface BufferClass {
  prototype: object;
  from(buffer: ArrayBufferLike, offset?: number, length?: number): Uint8Array;
}

/** Stored as bytes without a tag. A browser has no such class, and loads a Uint8Array. */
export const { Buffer: NodeBuffer } = globalThis as { Buffer?: BufferClass };
