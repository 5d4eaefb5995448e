// One state of a JSON text, as a piece table, so that an edit of a large file copies none of it.
import type { Syntax } from './scan.ts';

/** A range of the text that starts at `offset`. */
export interface Segment {
  readonly bytes: Buffer;
  readonly offset: number;
}

/** Beyond this, the segments are joined, so that a lookup stays cheap. */
const MAX_SEGMENT_COUNT = 256;
const COMPARE_STEP_BYTES = 1 << 16;

/** The greatest length up to `maxLength` for whose parts `isEqual` holds, in steps that native code compares. */
export function findEqualLength(maxLength: number, isEqual: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = COMPARE_STEP_BYTES; step > 0; step >>= 2) {
    while (length + step <= maxLength && isEqual(length, length + step)) length += step;
  }
  return length;
}

/** Immutable. Edits replace whole tokens, so no token crosses a segment boundary. */
export class Source {
  readonly length: number;
  #segments: Segment[] = [];

  /** With `lines`, the text has one document on each line, and is read as an array without brackets. */
  constructor(
    parts: readonly Buffer[],
    readonly syntax: Syntax,
    readonly lines: boolean,
  ) {
    this.length = 0;
    for (const bytes of parts.length > MAX_SEGMENT_COUNT ? [Buffer.concat(parts)] : parts) {
      this.#segments.push({ bytes, offset: this.length });
      this.length += bytes.length;
    }
  }

  /** The whole text. After an edit, the first call copies it. */
  get bytes(): Buffer {
    const whole = this.getRange(0, this.length);
    this.#segments = [whole];
    return whole.bytes;
  }

  getSegmentAt(offset: number): Segment {
    let index = this.#segments.length - 1;
    while (index > 0 && (this.#segments[index] as Segment).offset > offset) index--;
    return this.#segments[index] as Segment;
  }

  getByte(offset: number): number | undefined {
    const segment = this.getSegmentAt(offset);
    return segment.bytes[offset - segment.offset];
  }

  /** A segment that contains the range. It is a copy if the range crosses a boundary. */
  getRange(start: number, end: number): Segment {
    const segment = this.getSegmentAt(start);
    if (end <= segment.offset + segment.bytes.length) return segment;
    return { bytes: Buffer.concat(this.#listParts(start, end)), offset: start };
  }

  slice(start: number, end: number): Buffer {
    const { bytes, offset } = this.getRange(start, end);
    return bytes.subarray(start - offset, end - offset);
  }

  splice(start: number, end: number, bytes: Buffer): Source {
    const parts = [...this.#listParts(0, start), bytes, ...this.#listParts(end, this.length)];
    return new Source(parts, this.syntax, this.lines);
  }

  isRangeEqual(start: number, other: Source, otherStart: number, length: number): boolean {
    const left = this.slice(start, start + length);
    const right = other.slice(otherStart, otherStart + length);
    return (left.buffer === right.buffer && left.byteOffset === right.byteOffset) || left.equals(right);
  }

  equals(other: Source): boolean {
    const isEqual = (from: number, to: number) => this.isRangeEqual(from, other, from, to - from);
    return this.length === other.length && findEqualLength(this.length, isEqual) === this.length;
  }

  #listParts(start: number, end: number): Buffer[] {
    return this.#segments
      .map(({ bytes, offset }) => bytes.subarray(Math.max(0, start - offset), Math.max(0, end - offset)))
      .filter((part) => part.length > 0);
  }
}
