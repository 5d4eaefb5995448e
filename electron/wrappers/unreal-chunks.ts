// Unreal's `FArchive::SerializeCompressed`, repeated. Each archive has the package tag, a version tag, the block size,
// in version 2 a compressor byte, and pairs of 64-bit compressed and uncompressed sizes: the totals, then each block's.
import { deflateSync, inflateSync } from 'node:zlib';
import { tooLarge } from '../../shared/limits.ts';
import { badCompression, createTruncatedError, decompressStream, unsupportedCompression } from './deflate.ts';
import { withTail } from './margin.ts';
import type { Wrapper } from './wrapper.ts';

const PACKAGE_TAG = 0x9e2a83c1;
const VERSION_2_TAG = 0x22222222;
const BLOCK_SIZE_OFFSET = 8;
const COMPRESSOR_OFFSET = 16;
const SIZE_PAIR_BYTES = 16;
const MAX_TRAILER_BYTES = 64;
const ZLIB = 3;
const COMPRESSOR_NAMES: Record<number, string> = { 2: 'Oodle', 4: 'gzip', 5: 'LZ4' };

interface Archive {
  /** The bytes before the totals. */
  header: Buffer;
  blockSize: number;
  blocks: Buffer[];
  size: number;
  end: number;
}

function readSize(bytes: Buffer, offset: number): number {
  if (offset + 8 > bytes.length) throw createTruncatedError();
  return Number(bytes.readBigUInt64LE(offset));
}

function readArchive(bytes: Buffer, start: number, limit: number): Archive {
  const blockSize = readSize(bytes, start + BLOCK_SIZE_OFFSET);
  if (bytes.readUInt32LE(start) !== PACKAGE_TAG || blockSize === 0) throw badCompression('Unreal');
  const isVersion2 = bytes.readUInt32LE(start + 4) === VERSION_2_TAG;
  const totalsOffset = start + COMPRESSOR_OFFSET + Number(isVersion2);
  const size = readSize(bytes, totalsOffset + 8);
  const compressor = isVersion2 ? (bytes[start + COMPRESSOR_OFFSET] as number) : ZLIB;
  if (compressor !== ZLIB) throw unsupportedCompression(COMPRESSOR_NAMES[compressor] ?? `Unreal #${compressor}`);
  if (size > limit) throw tooLarge(limit);
  const blockCount = Math.ceil(size / blockSize);
  const blocks: Buffer[] = [];
  let end = totalsOffset + SIZE_PAIR_BYTES * (blockCount + 1);
  for (let index = 0; index < blockCount; index++) {
    const compressed = bytes.subarray(end, (end += readSize(bytes, totalsOffset + SIZE_PAIR_BYTES * (index + 1))));
    if (end > bytes.length) throw createTruncatedError();
    // Version 1 does not name its compressor. An Oodle stream's first byte is 0x8C, or 0xCC if it is stored.
    if (((compressed[0] ?? 0) & 0xbf) === 0x8c) throw unsupportedCompression('Oodle');
    const expectedSize = Math.min(blockSize, size - index * blockSize);
    const { content } = decompressStream(inflateSync, compressed, expectedSize);
    if (content.length !== expectedSize) throw badCompression('Unreal');
    blocks.push(content);
  }
  return { header: bytes.subarray(start, totalsOffset), blockSize, blocks, size, end };
}

/** A truncated archive starts as the package tag does, and an interrupted write may leave zeros. */
const isTrailer = (rest: Buffer) =>
  rest.length <= MAX_TRAILER_BYTES && rest[0] !== (PACKAGE_TAG & 0xff) && rest.some(Boolean);

function splitBytes(bytes: Uint8Array, partSize: number): Uint8Array[] {
  const length = Math.ceil(bytes.length / partSize);
  return Array.from({ length }, (_, index) => bytes.subarray(index * partSize, (index + 1) * partSize));
}

function encodeSizePair(compressedSize: number, size: number): Buffer {
  const pair = Buffer.alloc(SIZE_PAIR_BYTES);
  pair.writeBigUInt64LE(BigInt(compressedSize));
  pair.writeBigUInt64LE(BigInt(size), 8);
  return pair;
}

function encodeArchive(content: Uint8Array, header: Buffer, blockSize: number): Buffer {
  const blocks = splitBytes(content, blockSize).map((block) => ({ size: block.length, bytes: deflateSync(block) }));
  const data = Buffer.concat(blocks.map(({ bytes }) => bytes));
  const sizePairs = blocks.map(({ bytes, size }) => encodeSizePair(bytes.length, size));
  return Buffer.concat([header, encodeSizePair(data.length, content.length), ...sizePairs, data]);
}

export const unrealChunks: Wrapper = {
  id: 'unreal-chunks',
  label: 'Unreal zlib',
  probe: ({ head }) => (/^\xc1\x83\x2a\x9e(?:\0{4}|"{4})/.test(head) ? 'sure' : undefined),
  unwrap({ bytes, limit }) {
    const archives: Archive[] = [];
    let offset = 0;
    for (let remainingBytes = limit; offset < bytes.length && !isTrailer(bytes.subarray(offset));) {
      const archive = readArchive(bytes, offset, remainingBytes);
      archives.push(archive);
      offset = archive.end;
      remainingBytes -= archive.size;
    }
    const { header, blockSize, size } = archives[0] as Archive;
    // `FArchiveSaveCompressedProxy` writes one archive for each block. A direct call writes one for all blocks.
    const isSingleArchive = archives.length === 1 && size > blockSize;
    const archiveSize = Math.max(size, blockSize);
    const content = Buffer.concat(archives.flatMap(({ blocks }) => blocks));
    return withTail(bytes, bytes.subarray(offset), content, (edited) => {
      const parts = isSingleArchive ? [edited] : splitBytes(edited, archiveSize);
      return Buffer.concat(parts.map((part) => encodeArchive(part, header, blockSize)));
    });
  },
};
