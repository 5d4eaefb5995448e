// LZ4's block format: sequences of a token, literals, and a match that copies earlier output. A frame is a
// header and blocks, each after its length.
import { createFixedEncoder, cannotResize } from './margin.ts';
import type { Unwrapped } from './wrapper.ts';

const MIN_MATCH = 4;
/** A length of this in a token is continued in the following bytes. */
const LONG_LENGTH = 15;

const FRAME_FLAGS = { blockChecksum: 0x10, contentSize: 0x08, contentChecksum: 0x04, dictionary: 0x01 };
/** The magic number, independent blocks of 64 KB without checksums, and the checksum of those settings. */
const PLAIN_FRAME_HEADER = Buffer.from('04224d18604082', 'hex');
const FRAME_BLOCK_BYTES = 65_536;
const UNCOMPRESSED_FLAG = 2 ** 31;

/** Returns the end of the output. Without `output` it only measures. `size` bytes precede it. NaN for bytes that are no block. */
function runSequences(block: Buffer, output?: Buffer, size = 0): number {
  let offset = 0;
  function readLength(length: number): number {
    for (let byte = length === LONG_LENGTH ? 255 : 0; byte === 255; length += byte) byte = block[offset++] ?? NaN;
    return length;
  }
  for (;;) {
    const token = block[offset++] ?? 0;
    const literalCount = readLength(token >> 4);
    if (output) block.copy(output, size, offset, offset + literalCount);
    offset += literalCount;
    size += literalCount;
    if (!(offset + 2 <= block.length)) return offset === block.length ? size : NaN;
    const distance = block.readUInt16LE(offset);
    offset += 2;
    const end = size + readLength(token & LONG_LENGTH) + MIN_MATCH;
    if (distance === 0 || distance > size) return NaN;
    if (output) for (; size < end; size++) output[size] = output[size - distance] as number;
    size = end;
  }
}

/** Undefined unless all of `block` is one block of at most `limit` decoded bytes. */
export function decodeLz4Block(block: Buffer, limit: number): Buffer | undefined {
  const size = runSequences(block);
  if (!(size <= limit)) return undefined;
  const output = Buffer.alloc(size);
  runSequences(block, output);
  return output;
}

/** Writes only literals, which every decoder reads. The game compresses the file again when it next saves. */
export function encodeLz4Block(content: Uint8Array): Buffer {
  const excess = content.length - LONG_LENGTH;
  if (excess < 0) return Buffer.concat([Buffer.of(content.length << 4), content]);
  const lengthBytes = [Buffer.alloc(Math.floor(excess / 255), 255), Buffer.of(excess % 255)];
  return Buffer.concat([Buffer.of(LONG_LENGTH << 4), ...lengthBytes, content]);
}

/** Undefined unless all of `frame` is one frame of at most `limit` decoded bytes. It is written uncompressed. */
export function unwrapLz4Frame(frame: Buffer, limit: number): Unwrapped | undefined {
  const hasFlag = (flag: number) => ((frame[4] ?? 0) & flag) !== 0;
  const header = frame.subarray(0, PLAIN_FRAME_HEADER.length + (hasFlag(FRAME_FLAGS.contentSize) ? 8 : 0));
  const blocks: { bytes: Buffer; isCompressed: boolean }[] = [];
  let offset = header.length;
  for (let word = frame.readUInt32LE(offset); word !== 0; word = frame.readUInt32LE(offset)) {
    const end = offset + 4 + (word % UNCOMPRESSED_FLAG);
    blocks.push({ bytes: frame.subarray(offset + 4, end), isCompressed: word < UNCOMPRESSED_FLAG });
    offset = end + (hasFlag(FRAME_FLAGS.blockChecksum) ? 4 : 0);
  }
  function runBlocks(output?: Buffer): number {
    return blocks.reduce((size, { bytes, isCompressed }) => {
      if (!isCompressed) output?.set(bytes, size);
      return isCompressed ? runSequences(bytes, output, size) : size + bytes.length;
    }, 0);
  }
  const size = runBlocks();
  const end = offset + (hasFlag(FRAME_FLAGS.contentChecksum) ? 8 : 4);
  if (end !== frame.length || hasFlag(FRAME_FLAGS.dictionary) || !(size <= limit)) return undefined;
  const content = Buffer.alloc(size);
  runBlocks(content);

  function wrap(edited: Uint8Array): Buffer {
    // A game may rely on the size in the header, whose checksum is not rebuilt.
    const keepsHeader = hasFlag(FRAME_FLAGS.contentSize);
    const hasChecksums = hasFlag(FRAME_FLAGS.blockChecksum | FRAME_FLAGS.contentChecksum);
    if (keepsHeader && (edited.length !== size || hasChecksums)) throw cannotResize();
    const parts: Uint8Array[] = [keepsHeader ? header : PLAIN_FRAME_HEADER];
    for (let start = 0; start < edited.length; start += FRAME_BLOCK_BYTES) {
      const block = edited.subarray(start, start + FRAME_BLOCK_BYTES);
      parts.push(createFixedEncoder(4, 'LE')(UNCOMPRESSED_FLAG + block.length) as Buffer, block);
    }
    return Buffer.concat([...parts, Buffer.alloc(4)]);
  }
  return { content, wrap };
}
