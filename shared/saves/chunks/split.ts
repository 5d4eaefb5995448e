// Cuts bytes where their content says, by a gear hash, so that an insertion moves no cut but its own.
// The boundaries are a stored format: the reader of a bundle recomputes the chunks that the bundle omits.
import type { ByteStream } from '../types.ts';

const SMALLEST = 4096;

/** Pieces are about 8 KiB, and four times that past each of these places, which keeps a huge file's list short. */
export const LARGER_FROM = [2 ** 28, 2 ** 32] as const;
export const MAX_CHUNK_BYTES = 8 * SMALLEST * 4 ** LARGER_FROM.length;

let seed = 1;
const GEAR = Int32Array.from({ length: 256 }, () => {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  return (seed ^= seed << 5);
});

function smallestAt(position: number): number {
  return LARGER_FROM.reduce((size, from) => (position >= from ? size * 4 : size), SMALLEST);
}

function findCut(bytes: Uint8Array, start: number, end: number, smallest: number): number {
  const mask = -1 << (Math.clz32(smallest) + 1);
  let hash = 0;
  for (let at = start + smallest; at < end; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if ((hash & mask) === 0) return at + 1;
  }
  return end;
}

const STEP = 256 * 1024;
/** Several streams may be split at once. */
const spareBuffers: Uint8Array[] = [];
const MAX_SPARE_BUFFERS = 8;

/** Gives pieces some at a time, in memory that the next batch overwrites. No bytes give one empty piece. */
export async function* splitIntoChunks(stream: ByteStream): AsyncGenerator<Uint8Array[]> {
  const buffer = spareBuffers.pop() ?? new Uint8Array(MAX_CHUNK_BYTES + STEP);
  let [filled, start, position] = [0, 0, 0];

  function cut(last: boolean): Uint8Array[] {
    const pieces: Uint8Array[] = [];
    for (;;) {
      const smallest = smallestAt(position);
      if (last ? start === filled : filled - start < 8 * smallest) return pieces;
      const end = findCut(buffer, start, Math.min(filled, start + 8 * smallest), smallest);
      pieces.push(buffer.subarray(start, end));
      position += end - start;
      start = end;
    }
  }

  for await (const part of stream) {
    for (let at = 0; at < part.length; at += STEP) {
      const step = part.subarray(at, at + STEP);
      buffer.copyWithin(0, start, filled).set(step, filled - start);
      [filled, start] = [filled - start + step.length, 0];
      yield cut(false);
    }
  }
  yield filled ? cut(true) : [new Uint8Array()];
  if (spareBuffers.length < MAX_SPARE_BUFFERS) spareBuffers.push(buffer);
}

/** Compressed and encrypted bytes, which most large saves are, have every value about equally often. */
export function looksRandom(bytes: Uint8Array): boolean {
  const samples = 1024;
  if (bytes.length < samples) return false;
  const counts = new Uint16Array(256);
  let pairs = 0;
  for (let index = 0; index < samples; index++) {
    // In runs, so that no period in the data falls between the samples.
    const at = Math.floor((bytes.length / 16) * (index >> 6)) + (index & 63);
    pairs += (counts[bytes[at] as number] as number)++;
  }
  return pairs < (1.25 * samples * samples) / 2 / 256;
}
