// Zstandard frames (RFC 8878) that declare their content size, as one-shot compression produces them.
import { decompress } from 'fzstd';
import { badCompression } from './deflate.ts';

const MAGIC = 0xfd2fb528;
const SINGLE_SEGMENT_FLAG = 0x20;
const FOUR_BYTE_SIZE_FLAG = 0x80;
const DICTIONARY_FLAGS = 0x03;
const CHECKSUM_FLAG = 0x04;
const RLE_BLOCK = 1;
const SIZE_OFFSET = 5;
const MAX_BLOCK_BYTES = 128 * 1024;

export function readContentSize(frame: Buffer): number | undefined {
  const descriptor = frame[4] ?? 0;
  if (descriptor & DICTIONARY_FLAGS || (descriptor >> 6 === 0 && !(descriptor & SINGLE_SEGMENT_FLAG))) return undefined;
  // A frame of several segments has a window descriptor before the size.
  const offset = SIZE_OFFSET + Number(!(descriptor & SINGLE_SEGMENT_FLAG));
  const width = Math.min(4, 1 << (descriptor >> 6));
  return frame.readUIntLE(offset, width) + (width === 2 ? 256 : 0);
}

/** The length of the frame at the start of `bytes`, which declares its content size. */
export function measureZstdFrame(bytes: Buffer): number {
  const descriptor = bytes[4] ?? 0;
  let offset = SIZE_OFFSET + Number(!(descriptor & SINGLE_SEGMENT_FLAG)) + (1 << (descriptor >> 6));
  for (let isLast = false; !isLast;) {
    const header = bytes.readUIntLE(offset, 3);
    isLast = (header & 1) === 1;
    offset += 3 + (((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3);
  }
  return offset + (descriptor & CHECKSUM_FLAG ? 4 : 0);
}

/** Allocates `size` bytes, whatever the frame declares. */
export function decodeZstdFrame(frame: Buffer, size: number): Buffer {
  try {
    if (readContentSize(frame) === size) return Buffer.from(decompress(frame, new Uint8Array(size)));
  } catch (cause) {
    throw badCompression('Zstandard', cause);
  }
  throw badCompression('Zstandard');
}

/** Writes raw blocks, which every decoder reads. The game compresses the file again when it next saves. */
export function encodeZstdFrame(content: Uint8Array): Buffer {
  const header = Buffer.alloc(SIZE_OFFSET + 4);
  header.writeUInt32LE(MAGIC);
  header[4] = SINGLE_SEGMENT_FLAG | FOUR_BYTE_SIZE_FLAG;
  header.writeUInt32LE(content.length, SIZE_OFFSET);
  const parts: Uint8Array[] = [header];
  for (let offset = 0; offset === 0 || offset < content.length; offset += MAX_BLOCK_BYTES) {
    const block = content.subarray(offset, offset + MAX_BLOCK_BYTES);
    const isLast = offset + MAX_BLOCK_BYTES >= content.length;
    const blockHeader = Buffer.alloc(3);
    blockHeader.writeUIntLE((block.length << 3) | Number(isLast), 0, 3);
    parts.push(blockHeader, block);
  }
  return Buffer.concat(parts);
}
