// Detects compressed or encrypted regions of a binary file. A string in one is there by chance, or is an LZ literal that
// match tokens follow, so a write after it corrupts the stream.
import { deflateRawSync } from 'node:zlib';

const WINDOW_BYTES = 256;
/** A window of uniformly random bytes has 162 distinct values, with a standard deviation of 5. */
const MIN_RANDOM_DISTINCT_COUNT = 140;
const BLOCK_BYTES = 8192;
/** A shorter sample does not deflate well even if it is uncompressed. */
const MIN_SAMPLE_BYTES = 2048;
/** Blocks of serialized records deflate to at most 0.6 of their length, and those of LZ4 and Snappy to 0.7 or more. */
const MIN_COMPRESSED_RATIO = 0.68;

/** Shifts the range of `length` bytes at `start` so that it lies within `bytes`. */
function sliceWithin(bytes: Buffer, start: number, length: number): Buffer {
  const clampedStart = Math.max(0, Math.min(start, bytes.length - length));
  return bytes.subarray(clampedStart, clampedStart + length);
}

function isRandomWindow(window: Buffer): boolean {
  const isSeen = new Uint8Array(256);
  let distinctCount = 0;
  for (const byte of window) {
    distinctCount += 1 - (isSeen[byte] as number);
    isSeen[byte] = 1;
  }
  return distinctCount >= MIN_RANDOM_DISTINCT_COUNT;
}

/** Random windows are excluded from the sample, so that a screenshot does not disqualify the header before it. */
function isLzBlock(block: Buffer): boolean {
  const windows = Array.from({ length: Math.ceil(block.length / WINDOW_BYTES) }, (_, index) =>
    block.subarray(index * WINDOW_BYTES, (index + 1) * WINDOW_BYTES),
  );
  const sample = Buffer.concat(windows.filter((window) => !isRandomWindow(window)));
  if (sample.length < MIN_SAMPLE_BYTES) return false;
  return deflateRawSync(sample, { level: 1 }).length >= MIN_COMPRESSED_RATIO * sample.length;
}

/** Returns a predicate of whether an offset of `bytes` is in a compressed or encrypted region. */
export function createCompressionDetector(bytes: Buffer): (offset: number) => boolean {
  const isLzByBlock: boolean[] = [];
  const isLzAt = (index: number) =>
    (isLzByBlock[index] ??= isLzBlock(sliceWithin(bytes, index * BLOCK_BYTES, BLOCK_BYTES)));
  return (offset) => {
    const index = Math.floor(offset / BLOCK_BYTES);
    const sliceAround = (length: number) => sliceWithin(bytes, offset - length / 2, length);
    if (isLzAt(index) || isRandomWindow(sliceAround(WINDOW_BYTES))) return true;
    // A stream may start or end inside a block that is otherwise uncompressed.
    return (isLzAt(Math.max(0, index - 1)) || isLzAt(index + 1)) && isLzBlock(sliceAround(MIN_SAMPLE_BYTES));
  };
}
