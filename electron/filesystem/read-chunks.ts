import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { toNativePath } from './file-names.ts';

/** Small, since the buffers of finished files wait for the garbage collector. */
export const READ_CHUNK_BYTES = 128 * 1024;

const getChunkSize = (fileSize: number) =>
  fileSize >= 64 * READ_CHUNK_BYTES ? 8 * READ_CHUNK_BYTES : READ_CHUNK_BYTES;

/** On Windows a game cannot rename over an open file, so it is never open while a chunk is hashed or compressed. */
function readChunk(path: string, chunk: Buffer, position: number): number {
  const descriptor = openSync(toNativePath(path), 'r');
  try {
    return readSync(descriptor, chunk, 0, chunk.length, position);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * A file's bytes. Each chunk is overwritten by the next, unless they lie in sequence in `into`. The caller must detect
 * a file that is changed or replaced meanwhile.
 */
export async function* readChunks(path: string, into?: Buffer): AsyncGenerator<Uint8Array> {
  const size = into?.length ?? statSync(toNativePath(path)).size;
  const chunkSize = getChunkSize(size);
  const buffer = into ?? Buffer.allocUnsafeSlow(Math.min(size, chunkSize));
  for (let position = 0; position < size;) {
    if (position > 0) await yieldToEventLoop();
    const start = into ? position : 0;
    const length = readChunk(path, buffer.subarray(start, start + Math.min(chunkSize, size - position)), position);
    if (length === 0) return;
    position += length;
    yield buffer.subarray(start, start + length);
  }
}
