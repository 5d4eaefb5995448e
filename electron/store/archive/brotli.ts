import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { looksRandom } from '../../../shared/saves/chunks/split.ts';

/** Quality 10 gains about 6% over 9, and is ten times slower. */
const MAX_BYTES_AT_QUALITY_10 = 128 * 1024;
const MAX_BYTES_AT_QUALITY_9 = 1024 * 1024;

function selectQuality(bytes: Uint8Array): number {
  if (bytes.length > MAX_BYTES_AT_QUALITY_9 || looksRandom(bytes)) return 5;
  return bytes.length > MAX_BYTES_AT_QUALITY_10 ? 9 : 10;
}

export function compressBytes(bytes: Uint8Array, quality = selectQuality(bytes)): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  return brotliCompressSync(bytes, { params });
}

/** Throws past `maxBytes`. With the right `expectedBytes`, the output is allocated once and not copied. */
export function decompressBytes(bytes: Uint8Array, maxBytes: number, expectedBytes = 0): Buffer {
  const chunkSize = Math.max(constants.Z_DEFAULT_CHUNK, expectedBytes + 1);
  return brotliDecompressSync(bytes, { maxOutputLength: Math.max(1, maxBytes), chunkSize });
}
