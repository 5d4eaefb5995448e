// Reads files from a disk that may have bad sectors.
import { hasCode } from '../../../shared/errors.ts';
import { readRange, statPath } from '../../filesystem/disk.ts';
import { decodeParity, recoverBytes, type Parity } from './parity.ts';

const SECTOR_BYTES = 4096;

/** Like `readRange`, but a range with an unreadable sector is empty, and so fails its checksum. */
export function readRangeOrEmpty(path: string, start: number, length: number): Buffer | undefined {
  try {
    return readRange(path, start, length);
  } catch (error) {
    if (hasCode(error, 'EIO')) return Buffer.alloc(0);
    throw error;
  }
}

/** Unreadable sectors are filled with zeros. Returns undefined if the file is absent. */
export function readSectors(path: string): Buffer | undefined {
  const size = statPath(path)?.size;
  const whole = size === undefined ? undefined : readRangeOrEmpty(path, 0, size);
  if (!size || whole?.length !== 0) return whole;
  const bytes = Buffer.alloc(size);
  for (let start = 0; start < size; start += SECTOR_BYTES) {
    readRangeOrEmpty(path, start, SECTOR_BYTES)?.copy(bytes, start);
  }
  return bytes;
}

/** Returns undefined if the parity file is absent or damaged. */
function readParity(parityPath: string): Parity | undefined {
  const bytes = readSectors(parityPath);
  return bytes && decodeParity(bytes);
}

/** Returns the intact content of the file at `path`, if its parity allows that. Changes nothing on disk. */
export function recoverFile(path: string, parityPath: string): Buffer | undefined {
  const parity = readParity(parityPath);
  const damaged = parity && readSectors(path);
  return damaged && recoverBytes(damaged, parity);
}
