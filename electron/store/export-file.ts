import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import {
  openExport,
  startsLikeExport,
  type ExportedSlot,
  type ImportOptions,
} from '../../shared/saves/exports/read.ts';
import type { ByteSource, ByteStream } from '../../shared/saves/types.ts';
import { syncDirectories, discardPath, retryTransient, readRangeOrThrow, uniqueName } from '../filesystem/disk.ts';
import { nodePlatform } from './platform.ts';

export type { ExportedSlot };

const WRITE_AT_ONCE = 1 << 20;

/** Replaces the file whole and durably, or not at all. The parts must not be overwritten later. `tag` starts the temporary file's name. */
export async function writeStream(file: string, stream: ByteStream, tag = ''): Promise<void> {
  await placeStream(file, stream, tag);
  await syncDirectories(dirname(resolve(file)));
}

/** As `writeStream`, for many files in one folder: a power cut may take the file back until that folder is synced. */
async function placeStream(file: string, stream: ByteStream, tag = ''): Promise<void> {
  const temporary = join(dirname(resolve(file)), `.${tag}${uniqueName()}.tmp`);
  try {
    const handle = await fs.promises
      .open(temporary, 'wx')
      .catch((error: unknown) => Promise.reject(withLocation(file, error)));
    try {
      let [parts, length] = [[] as Uint8Array[], 0];
      for await (const part of stream) {
        if (length + part.length > WRITE_AT_ONCE && length) {
          await handle.writeFile(parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts));
          [parts, length] = [[], 0];
        }
        parts.push(part);
        length += part.length;
      }
      await handle.writeFile(Buffer.concat(parts));
      await handle.sync();
    } finally {
      await handle.close();
    }
    await retryTransient(() => fs.promises.rename(temporary, file));
  } catch (error) {
    await discardPath(temporary);
    throw error;
  }
}

/** It holds no handle. */
export function fileSource(file: string): ByteSource {
  const { size } = fs.statSync(file);
  return {
    name: file,
    size,
    read: async (start, length) => readRangeOrThrow(file, start, Math.max(0, Math.min(length, size - start))),
  };
}

export async function isExport(file: string): Promise<boolean> {
  return startsLikeExport(fileSource(file));
}

/** Checks the whole file, and each object with `check`, before it returns any slot. */
export async function readExport(file: string, options?: ImportOptions): Promise<ExportedSlot[]> {
  return openExport(fileSource(file), nodePlatform, options);
}

/** A file that the user named, so an error names it too. */
export function importedFile(file: string): ByteSource {
  try {
    if (!fs.statSync(file).isFile()) throw new SlotkeeperError('no-file', msg('This is not a file.'));
    return fileSource(file);
  } catch (error) {
    throw withLocation(file, error);
  }
}
