// The recipe's serialization, which docs/unwrapping.md specifies.

export const RECIPE_VERSION = 1;
export const END_TAG = 0;
export const LITERAL_TAG = 1;

/** The maximum number of codecs around any byte. */
export const MAX_DEPTH = 8;

/** The maximum size of a file, and of each layer in it. */
export const MAX_LAYER_BYTES = 128 * 1024 * 1024;

/** Appends `value` as unsigned LEB128. */
export function appendVarint(output: number[], value: number): void {
  let remaining = value;
  for (; remaining >= 0x80; remaining >>>= 7) output.push((remaining & 0x7f) | 0x80);
  output.push(remaining);
}

/** Reads a buffer from start to end, and throws past its end. */
export class SequentialReader {
  readonly #name: string;
  readonly #bytes: Buffer;
  #offset = 0;

  constructor(name: string, bytes: Buffer) {
    this.#name = name;
    this.#bytes = bytes;
  }

  readBytes(length: number): Buffer {
    if (length > this.#bytes.length - this.#offset) {
      throw new RangeError(`The ${this.#name} is truncated: expected ${length} bytes at offset ${this.#offset}`);
    }
    this.#offset += length;
    return this.#bytes.subarray(this.#offset - length, this.#offset);
  }

  readVarint(): number {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.readBytes(1).readUInt8();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new RangeError(`The ${this.#name} has an integer longer than 4 bytes before offset ${this.#offset}`);
  }

  assertEnd(): void {
    if (this.#offset === this.#bytes.length) return;
    throw new RangeError(`The ${this.#name} has ${this.#bytes.length - this.#offset} unused bytes at its end`);
  }
}
