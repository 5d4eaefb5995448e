/**
 * A reversible encoding. `id` and the output of `encode` are part of the stored format: neither may ever change.
 * Detection is not, and may improve freely.
 */
export interface Codec {
  /** The codec's tag in a recipe. */
  readonly id: number;
  /** Throws if `parameters` are invalid. */
  encode(decoded: Buffer, parameters: Buffer): Buffer;
}

/** The range `start` to `end` of a layer, which equals `codec.encode(decoded, parameters)`. */
export interface EncodedRange {
  codec: Codec;
  parameters: Buffer;
  start: number;
  end: number;
  decoded: Buffer;
}

/** The limits that remain for one file. They count bytes, never time, so that the result is deterministic. */
export interface Allowance {
  /** How much the content may still grow. */
  growthBytes: number;
  /** How much may still be inflated or deflated, failed attempts included. */
  workBytes: number;
}

/** Returns `range` if encoding it gives exactly the bytes that it covers in `layer`. */
export function verifyRange(layer: Buffer, range: EncodedRange): EncodedRange | undefined {
  const encoded = range.codec.encode(range.decoded, range.parameters);
  return encoded.equals(layer.subarray(range.start, range.end)) ? range : undefined;
}

export const NO_PARAMETERS = Buffer.alloc(0);

/** The same memory, with Buffer's methods. */
export function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
