// A delta is a varint with the length of its instructions, the instructions, and the literal bytes. An instruction is
// three varints: a literal length, a copy length, and the change of (base offset - target offset), in zigzag form.

/** Bytes that a hash covers, which is also the shortest match at an unpredicted offset. */
const HASH_WINDOW = 16;
const MIN_PREDICTED_MATCH = 5;
const MAX_INDEXED_OFFSETS = 1 << 20;
const MAX_CHAIN_STEPS = 24;
/** A predicted match of this length is accepted without a hash lookup. */
const SUFFICIENT_MATCH = 64;
const RECENT_SHIFT_COUNT = 4;

const createView = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

class ByteWriter {
  #buffer = Buffer.allocUnsafe(4096);
  #length = 0;

  #reserve(byteCount: number): void {
    if (this.#length + byteCount <= this.#buffer.length) return;
    const larger = Buffer.allocUnsafe(Math.max(2 * this.#buffer.length, this.#length + byteCount));
    larger.set(this.bytes);
    this.#buffer = larger;
  }

  writeVarint(value: number): void {
    this.#reserve(5);
    for (; value >= 128; value >>>= 7) this.#buffer[this.#length++] = value | 128;
    this.#buffer[this.#length++] = value;
  }

  writeBytes(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }
}

/** Finds the longest run of `base` that equals `target` at a given offset. */
class MatchFinder {
  /** The result of `findMatch`, as base offset minus target offset. */
  shift = 0;
  /** Most recent first. Saves mostly change in place, so these predict the next match. */
  readonly recentShifts = [0];
  readonly #base: DataView;
  readonly #target: DataView;
  readonly #stride: number;
  readonly #hashShift: number;
  /** Hash chains of the offsets that are multiples of the stride. Each cell holds a sample index plus one. */
  readonly #heads: Int32Array;
  readonly #links: Int32Array;

  constructor(base: Uint8Array, target: Uint8Array) {
    this.#base = createView(base);
    this.#target = createView(target);
    this.#stride = Math.max(4, 2 ** Math.ceil(Math.log2(base.length / MAX_INDEXED_OFFSETS)));
    const sampleCount = Math.max(0, Math.floor((base.length - HASH_WINDOW) / this.#stride) + 1);
    this.#hashShift = Math.clz32(sampleCount | 1);
    this.#heads = new Int32Array(2 ** (32 - this.#hashShift));
    this.#links = new Int32Array(sampleCount);
    for (let sample = 0; sample < sampleCount; sample++) {
      const hash = this.#hashWindow(this.#base, sample * this.#stride);
      this.#links[sample] = this.#heads[hash] as number;
      this.#heads[hash] = sample + 1;
    }
  }

  #hashWindow(view: DataView, offset: number): number {
    let hash = 0;
    for (let word = 0; word < HASH_WINDOW; word += 4) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(offset + word, true), 0x9e3779b1);
    }
    return hash >>> this.#hashShift;
  }

  #measureMatch(baseOffset: number, offset: number): number {
    if (baseOffset < 0) return 0;
    const base = this.#base;
    const target = this.#target;
    const limit = Math.min(base.byteLength - baseOffset, target.byteLength - offset);
    let length = 0;
    while (length + 4 <= limit && base.getInt32(baseOffset + length, true) === target.getInt32(offset + length, true))
      length += 4;
    while (length < limit && base.getUint8(baseOffset + length) === target.getUint8(offset + length)) length++;
    return length;
  }

  /** Returns the match's length, or 0, and sets `shift`. */
  findMatch(offset: number): number {
    let bestLength = 0;
    for (let index = 0; index < this.recentShifts.length; index++) {
      const shift = this.recentShifts[index] as number;
      const length = this.#measureMatch(offset + shift, offset);
      if (length < (index ? HASH_WINDOW : MIN_PREDICTED_MATCH) || length <= bestLength) continue;
      bestLength = length;
      this.shift = shift;
    }
    if (bestLength >= SUFFICIENT_MATCH) return bestLength;
    // A change of shift costs bytes, and so does the change back.
    let lengthToExceed = bestLength + 2 * HASH_WINDOW - 1;
    // Only one in `stride` offsets of the base is indexed, so a match may first be visible that much later.
    const lastProbe = Math.min(offset + this.#stride - 1, this.#target.byteLength - HASH_WINDOW);
    for (let probe = offset; probe <= lastProbe; probe++) {
      let cell = this.#heads[this.#hashWindow(this.#target, probe)] as number;
      for (let step = 0; cell && step < MAX_CHAIN_STEPS; step++, cell = this.#links[cell - 1] as number) {
        const shift = (cell - 1) * this.#stride - probe;
        const length = this.#measureMatch(offset + shift, offset);
        if (length <= lengthToExceed) continue;
        bestLength = lengthToExceed = length;
        this.shift = shift;
      }
    }
    return bestLength;
  }

  acceptShift(): void {
    const index = this.recentShifts.indexOf(this.shift);
    if (index === 0) return;
    this.recentShifts.splice(index < 0 ? RECENT_SHIFT_COUNT - 1 : index, 1);
    this.recentShifts.unshift(this.shift);
  }
}

/** Both inputs are shorter than 1 GiB. The result is not compressed. */
export function createDelta(base: Uint8Array, target: Uint8Array): Uint8Array {
  const finder = new MatchFinder(base, target);
  const instructions = new ByteWriter();
  const literals = new ByteWriter();
  let literalStart = 0;

  function writeInstruction(copyStart: number, copyLength: number, shiftChange: number): void {
    instructions.writeVarint(copyStart - literalStart);
    instructions.writeVarint(copyLength);
    instructions.writeVarint((shiftChange << 1) ^ (shiftChange >> 31));
    literals.writeBytes(target.subarray(literalStart, copyStart));
    literalStart = copyStart + copyLength;
  }

  for (let offset = 0; offset < target.length;) {
    const length = finder.findMatch(offset);
    if (!length) {
      // Unrelated data is crossed in growing steps. Extending a match backwards recovers what they skipped.
      offset += 1 + Math.min(256, (offset - literalStart) >> 5);
      continue;
    }
    const { shift } = finder;
    let start = offset;
    while (start > literalStart && base[start - 1 + shift] === target[start - 1]) start--;
    offset += length;
    writeInstruction(start, offset - start, shift - (finder.recentShifts[0] as number));
    finder.acceptShift();
  }
  if (literalStart < target.length) writeInstruction(target.length, 0, 0);
  const header = new ByteWriter();
  header.writeVarint(instructions.bytes.length);
  return Buffer.concat([header.bytes, instructions.bytes, literals.bytes]);
}

/** Fills `target`. Throws if `delta` reads outside `base` or itself, or does not fill `target` exactly. */
export function applyDelta(base: Uint8Array, delta: Uint8Array, target: Uint8Array): void {
  let cursor = 0;
  let offset = 0;

  function readVarint(): number {
    let value = 0;
    for (let bitCount = 0; bitCount < 35 && cursor < delta.length; bitCount += 7) {
      const byte = delta[cursor++] as number;
      value |= (byte & 127) << bitCount;
      if (byte < 128) return value >>> 0;
    }
    throw new RangeError(`Invalid varint before delta offset ${cursor}.`);
  }

  function appendRange(source: Uint8Array, start: number, length: number): void {
    if (length && (start < 0 || start + length > source.length || offset + length > target.length))
      throw new RangeError(`The instruction before delta offset ${cursor} is out of range.`);
    if (length > 24) target.set(source.subarray(start, start + length), offset);
    else for (let index = 0; index < length; index++) target[offset + index] = source[start + index] as number;
    offset += length;
  }

  const instructionsEnd = readVarint() + cursor;
  let literalOffset = instructionsEnd;
  let shift = 0;
  while (cursor < instructionsEnd) {
    const literalLength = readVarint();
    const copyLength = readVarint();
    const zigzag = readVarint();
    shift += (zigzag >>> 1) ^ -(zigzag & 1);
    appendRange(delta, literalOffset, literalLength);
    literalOffset += literalLength;
    appendRange(base, offset + shift, copyLength);
  }
  if (offset !== target.length) throw new RangeError(`The delta yields ${offset} bytes, expected ${target.length}.`);
}
