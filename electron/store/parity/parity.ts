// XOR parity of one file. Block i belongs to group i % groupCount, so a run of groupCount bad blocks is recoverable.
import { hash } from 'node:crypto';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { MAX_BYTES } from '../../../shared/limits.ts';
import { appendChecksum, stripChecksum } from './checksum.ts';

/** `89`, `SLKPAR` and the format version. */
const SIGNATURE = Buffer.from('89534c4b50415203', 'hex');
const BLOCK_BYTES = 1024;
/** Any 4 KiB range, aligned or not, touches at most this many blocks. */
const MIN_GROUP_COUNT = 5;
const BLOCKS_PER_GROUP = 10;
const HEADER_BYTES = 40;

export interface Parity {
  fileSize: number;
  /** SHA-256 of the file. */
  digest: Buffer;
  /** A CRC-32 for each block. */
  checksums: Buffer;
  groups: Buffer;
}

const countBlocks = (byteCount: number) => Math.ceil(byteCount / BLOCK_BYTES);
const getBlock = (bytes: Uint8Array, index: number) => bytes.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);

function xorInto(target: Uint8Array, source: Uint8Array): void {
  const length = Math.min(target.length, source.length);
  for (let index = 0; index < length; index++) (target[index] as number) ^= source[index] as number;
}

/** Returns the content of the parity file that protects `bytes`. */
export function encodeParity(bytes: Uint8Array): Buffer {
  const blockCount = countBlocks(bytes.length);
  const groupCount = Math.min(blockCount, Math.max(MIN_GROUP_COUNT, Math.ceil(blockCount / BLOCKS_PER_GROUP)));
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(bytes.length, 0);
  header.writeUInt32LE(groupCount, 4);
  header.set(hash('sha256', bytes, 'buffer'), 8);
  const checksums = Buffer.alloc(4 * blockCount);
  const groups = Buffer.alloc(groupCount * BLOCK_BYTES);
  for (let index = 0; index < blockCount; index++) {
    const block = getBlock(bytes, index);
    checksums.writeUInt32LE(crc32(block), 4 * index);
    xorInto(getBlock(groups, index % groupCount), block);
  }
  return appendChecksum(SIGNATURE, deflateRawSync(Buffer.concat([header, checksums, groups])));
}

/** Returns undefined if the parity file is itself damaged. */
export function decodeParity(parityFile: Uint8Array): Parity | undefined {
  const compressed = stripChecksum(SIGNATURE, parityFile);
  if (!compressed) return undefined;
  const content = inflateRawSync(compressed, { maxOutputLength: MAX_BYTES });
  const fileSize = content.readUInt32LE(0);
  const groupsStart = HEADER_BYTES + 4 * countBlocks(fileSize);
  if (content.length !== groupsStart + content.readUInt32LE(4) * BLOCK_BYTES) return undefined;
  return {
    fileSize,
    digest: content.subarray(8, HEADER_BYTES),
    checksums: content.subarray(HEADER_BYTES, groupsStart),
    groups: content.subarray(groupsStart),
  };
}

export function matchesParity(bytes: Uint8Array, { digest }: Parity): boolean {
  return digest.equals(hash('sha256', bytes, 'buffer'));
}

/** Returns the bytes that `parity` was computed from, or undefined if two blocks of one group are damaged. */
export function recoverBytes(damaged: Uint8Array, parity: Parity): Buffer | undefined {
  const bytes = Buffer.alloc(parity.fileSize);
  bytes.set(damaged.subarray(0, bytes.length));
  const remainders = Buffer.from(parity.groups);
  const groupCount = countBlocks(remainders.length);
  const badIndexes: number[] = [];
  for (let index = 0; index < countBlocks(bytes.length); index++) {
    const block = getBlock(bytes, index);
    if (crc32(block) !== parity.checksums.readUInt32LE(4 * index)) badIndexes.push(index);
    else xorInto(getBlock(remainders, index % groupCount), block);
  }
  for (const index of badIndexes) {
    const block = getBlock(bytes, index);
    block.set(getBlock(remainders, index % groupCount).subarray(0, block.length));
  }
  return matchesParity(bytes, parity) ? bytes : undefined;
}
