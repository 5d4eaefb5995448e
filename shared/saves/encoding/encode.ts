// Encodes prepared items with cbor-x.
import { Tag } from 'cbor-x/decode';
import { addExtension, Encoder } from 'cbor-x/encode';
import { MAX_BYTES, tooLarge } from '../../limits.ts';
import { concatBytes } from '../bytes.ts';
import { createReentrantSaveError } from './refusals.ts';
import { HEADER, NodeBuffer } from './tags.ts';

/** cbor-x's flag to write the next value over this one. Otherwise every few saves allocate a new output buffer. */
const RESET_BUFFER_MODE = 1024;

/** cbor-x retains its output buffer, so one that grew for more bytes than this is replaced. */
const MAX_RETAINED_BYTES = 16 * 1024 * 1024;

class NegativeZero {}

/** Stands for -0, which cbor-x writes as the integer 0 unless it is told to use a float. */
export const NEGATIVE_ZERO = new NegativeZero();

addExtension({
  Class: NegativeZero,
  encode(this: { alwaysUseFloat: boolean }, _value: unknown, encode: (value: number) => void) {
    this.alwaysUseFloat = true;
    encode(-0);
    this.alwaysUseFloat = false;
  },
} as never);

// The same as cbor-x's own extension, which it tries only after several others. The last one added is tried first.
addExtension({
  Class: Tag,
  getTag: ({ tag }: Tag) => tag,
  encode: ({ value }: Tag, encode: (content: unknown) => void) => encode(value),
} as never);

const encoder = new Encoder({ useRecords: true, tagUint8Array: true, alwaysUseFloat: false }) as Encoder & {
  encode(value: unknown, mode: number): Uint8Array;
  useBuffer(buffer: Uint8Array): void;
};

let isEncoding = false;

/** Returns bytes in a buffer of their own. */
export function encodeCbor(items: readonly unknown[], hasShared: boolean): Uint8Array {
  // cbor-x has one write position per process, and a getter that it runs could call this function.
  if (isEncoding) throw createReentrantSaveError();
  isEncoding = true;
  const parts: Uint8Array[] = hasShared ? [] : [HEADER];
  let byteCount = HEADER.length;
  try {
    for (const [index, item] of items.entries()) {
      const bytes = encoder.encode(item, RESET_BUFFER_MODE);
      byteCount += bytes.length;
      if (byteCount > MAX_BYTES) throw tooLarge();
      parts.push(index === items.length - 1 ? bytes : new Uint8Array(bytes));
    }
    return concatBytes(parts);
  } finally {
    isEncoding = false;
    if (byteCount > MAX_RETAINED_BYTES) {
      const buffer = new ArrayBuffer(8192);
      encoder.useBuffer(NodeBuffer?.from(buffer) ?? new Uint8Array(buffer));
    }
  }
}
