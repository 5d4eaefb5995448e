// A bundle of deltas has no redundancy, so one bad sector could cost all of its versions. A parity file beside it holds,
// for each segment of the bundle file, a length and that segment's parity.
import { encodeUint32 } from '../../shared/saves/bytes.ts';
import type { ByteSource } from '../../shared/saves/types.ts';
import { statPath } from '../filesystem/disk.ts';
import { fileSource } from '../store/index.ts';
import { decodeParity, encodeParity, matchesParity, recoverBytes } from '../store/parity/parity.ts';
import { createBlockSource, writeBackupFile } from './file-io.ts';

const SEGMENT_BYTES = 8 * 1024 * 1024;
const LENGTH_BYTES = 4;

export const PARITY_SUFFIX = '.parity';

async function* encodeSegments(source: ByteSource): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < source.size; offset += SEGMENT_BYTES) {
    const parity = encodeParity(await source.read(offset, SEGMENT_BYTES));
    yield* [encodeUint32(parity.length), parity];
  }
}

/** Returns the parity file's size. The bundle `file` must be intact. */
export function writeParityFile(file: string, writer: string): Promise<number> {
  return writeBackupFile(file + PARITY_SUFFIX, writer, new Uint8Array(), encodeSegments(fileSource(file)));
}

/** Returns undefined if the parity file is damaged at or before this segment. */
async function readSegmentParity(parityFile: ByteSource, index: number) {
  let offset = 0;
  for (let current = 0; offset + LENGTH_BYTES < parityFile.size; current++) {
    const length = Buffer.from(await parityFile.read(offset, LENGTH_BYTES)).readUint32LE();
    if (current === index)
      return decodeParity(await parityFile.read(offset + LENGTH_BYTES, Math.min(length, SEGMENT_BYTES)));
    offset += LENGTH_BYTES + length;
  }
  return undefined;
}

/** Whether `file` has a parity file that is intact and complete. */
export async function hasIntactParity(file: string): Promise<boolean> {
  if (!statPath(file + PARITY_SUFFIX)?.isFile()) return false;
  const parityFile = fileSource(file + PARITY_SUFFIX);
  for (let index = 0; index * SEGMENT_BYTES < fileSource(file).size; index++) {
    if (!(await readSegmentParity(parityFile, index))) return false;
  }
  return true;
}

/** Reads `file`, and corrects each segment that its parity file can correct. Without one, it reads the file as it is. */
export function openCorrectedFile(file: string): ByteSource {
  const source = fileSource(file);
  if (!statPath(file + PARITY_SUFFIX)?.isFile()) return source;
  const parityFile = fileSource(file + PARITY_SUFFIX);
  return createBlockSource(file, source.size, SEGMENT_BYTES, async (index) => {
    const bytes = await source.read(index * SEGMENT_BYTES, SEGMENT_BYTES);
    const parity = await readSegmentParity(parityFile, index);
    if (parity?.fileSize !== bytes.length || matchesParity(bytes, parity)) return bytes;
    return recoverBytes(bytes, parity) ?? bytes;
  });
}
