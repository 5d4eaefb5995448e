// File operations on the backup directory, where any call may block for many seconds. They are synchronous, and so block
// only this thread. Only fsync uses libuv's thread pool, which the whole process shares.
import fs from 'node:fs';
import { dirname, sep } from 'node:path';
import pLimit from 'p-limit';
import { withLocation } from '../../shared/errors.ts';
import type { ByteSource, ByteStream } from '../../shared/saves/types.ts';
import {
  tryOperation,
  retryTransient,
  syncDirectory as syncDirectoryUnlimited,
  uniqueName,
} from '../filesystem/disk.ts';

/** Leaves two of the pool's four threads to the rest of the process. */
const limitPoolUse = pLimit(2);

const WRITE_BUFFER_BYTES = 1024 * 1024;
const MAX_PREFETCH_BYTES = 16 * 1024 * 1024;

export const syncDirectory = (directory: string): Promise<void> => limitPoolUse(syncDirectoryUnlimited, directory);

export const removeFile = (file: string): Promise<void> => retryTransient(() => fs.rmSync(file, { force: true }));

function writeAll(descriptor: number, parts: Uint8Array[]): number {
  const bytes = Buffer.concat(parts);
  for (let offset = 0; offset < bytes.length;) offset += fs.writeSync(descriptor, bytes, offset);
  return bytes.length;
}

/**
 * Writes `file` atomically and returns its size. Its name is durable only after `syncDirectory`.
 * `owner` starts the temporary file's name. The stream must not overwrite the parts that it has yielded.
 */
export async function writeBackupFile(file: string, owner: string, header: Uint8Array, stream: ByteStream) {
  const temporaryFile = `${dirname(file)}${sep}.${owner}${uniqueName()}.tmp`;
  let descriptor: number;
  try {
    descriptor = fs.openSync(temporaryFile, 'wx');
  } catch (error) {
    throw withLocation(file, error);
  }
  let size = 0;
  try {
    try {
      const parts = [header];
      let bufferedBytes = 0;
      for await (const part of stream) {
        parts.push(part);
        bufferedBytes += part.length;
        if (bufferedBytes < WRITE_BUFFER_BYTES) continue;
        size += writeAll(descriptor, parts.splice(0));
        bufferedBytes = 0;
      }
      size += writeAll(descriptor, parts);
      await limitPoolUse(
        () =>
          new Promise<void>((resolve, reject) => fs.fsync(descriptor, (error) => (error ? reject(error) : resolve()))),
      );
    } finally {
      fs.closeSync(descriptor);
    }
    await retryTransient(() => fs.renameSync(temporaryFile, file));
    return size;
  } catch (error) {
    tryOperation(() => fs.unlinkSync(temporaryFile));
    throw error;
  }
}

/**
 * Reads `sources` before a game's lock is taken, so that a slow backup directory cannot delay the game's snapshots.
 * Up to `MAX_PREFETCH_BYTES` stay in memory. The rest is read once, which makes a cloud client download it.
 */
export async function prefetchSources(sources: ByteSource[], signal?: AbortSignal): Promise<ByteSource[]> {
  const prefetched: ByteSource[] = [];
  let availableBytes = MAX_PREFETCH_BYTES;
  for (const source of sources) {
    signal?.throwIfAborted();
    if (source.size <= availableBytes) {
      availableBytes -= source.size;
      const bytes = await source.read(0, source.size);
      prefetched.push({ ...source, read: async (start, length) => bytes.subarray(start, start + length) });
      continue;
    }
    for (let offset = 0; offset < source.size; offset += WRITE_BUFFER_BYTES) {
      signal?.throwIfAborted();
      await source.read(offset, WRITE_BUFFER_BYTES);
    }
    prefetched.push(source);
  }
  return prefetched;
}

/** A source whose bytes come from `readBlock` in blocks of `blockBytes`. It caches the last block. */
export function createBlockSource(
  name: string,
  size: number,
  blockBytes: number,
  readBlock: (index: number) => Promise<Uint8Array>,
): ByteSource {
  let cached: { index: number; bytes: Uint8Array } | undefined;
  async function read(start: number, length: number): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    const end = Math.min(size, start + length);
    for (let index = Math.floor(start / blockBytes); index * blockBytes < end; index++) {
      if (cached?.index !== index) cached = { index, bytes: await readBlock(index) };
      const offset = index * blockBytes;
      parts.push(cached.bytes.subarray(Math.max(0, start - offset), end - offset));
    }
    return Buffer.concat(parts);
  }
  return { name, size, read };
}
