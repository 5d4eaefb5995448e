// What Godot's `open_compressed` writes: "GCPF", the mode, the size of a block and of the content, each block's packed
// size, the blocks, and "GCPF" again.
import { deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import { tooLarge } from '../../shared/limits.ts';
import { badCompression, createTruncatedError, decompressStream, unsupportedCompression } from './deflate.ts';
import type { Wrapper } from './wrapper.ts';
import { decodeZstdFrame, encodeZstdFrame } from './zstd-frame.ts';

const HEADER = 16;
const BROTLI_MODE = 4;
/** Godot pads a shorter block for FastLZ. */
const SHORTEST = 16;
const LONGEST_RUN = 32;

/** FastLZ's level 1, which it takes for blocks as small as Godot's. */
function fromFastLz(packed: Buffer, size: number): Buffer {
  const block = Buffer.alloc(Math.max(size, SHORTEST));
  let filled = 0;
  for (let at = 0; at < packed.length;) {
    const next = () => packed[at++] ?? NaN;
    const code = next();
    const isRun = code < LONGEST_RUN;
    const length = isRun ? code + 1 : (code >> 5) + 2 + (code >> 5 === 7 ? next() : 0);
    const [source, from] = isRun ? [packed, (at += length) - length] : [block, filled - (code & 31) * 256 - next() - 1];
    if (!(from >= 0 && at <= packed.length && filled + length <= block.length)) throw badCompression('FastLZ');
    for (let index = 0; index < length; index++) block[filled++] = source[from + index] as number;
  }
  return block.subarray(0, Math.min(filled, size));
}

/** Only runs of plain bytes, which FastLZ reads as well. The game packs the file again when it next saves. */
function toFastLz(block: Uint8Array): Buffer {
  const padded = Buffer.concat([block], Math.max(block.length, SHORTEST));
  const runs: Buffer[] = [];
  for (let at = 0; at < padded.length; at += LONGEST_RUN) {
    const run = padded.subarray(at, at + LONGEST_RUN);
    runs.push(Buffer.of(run.length - 1), run);
  }
  return Buffer.concat(runs);
}

interface Mode {
  unpack(packed: Buffer, size: number): Buffer;
  pack(block: Uint8Array): Buffer;
}

/** By the numbers of Godot's `CompressionMode`. */
const MODES: Record<number, Mode> = {
  0: { unpack: fromFastLz, pack: toFastLz },
  1: { unpack: (packed, size) => decompressStream(inflateSync, packed, size).content, pack: deflateSync },
  2: { unpack: decodeZstdFrame, pack: encodeZstdFrame },
  3: { unpack: (packed, size) => decompressStream(gunzipSync, packed, size).content, pack: gzipSync },
};

export const godotCompressed: Wrapper = {
  id: 'godot-compressed',
  label: 'GCPF',
  probe: ({ head }) => (/^GCPF[^]\0\0\0/.test(head) ? 'sure' : undefined),
  unwrap({ bytes, limit }) {
    if (bytes.length < HEADER) throw createTruncatedError();
    const [mode, blockSize, size] = [MODES[bytes.readUInt32LE(4)], bytes.readUInt32LE(8), bytes.readUInt32LE(12)];
    if (!mode) throw unsupportedCompression(bytes[4] === BROTLI_MODE ? 'Brotli' : `Godot #${bytes[4]}`);
    // The last block may be empty.
    const countFor = (length: number) => Math.floor(length / blockSize) + 1;
    let at = HEADER + 4 * countFor(size);
    if (!(at <= bytes.length)) throw createTruncatedError();
    if (size > limit) throw tooLarge();
    const blocks = Array.from({ length: countFor(size) }, (_, index) => {
      const packed = bytes.subarray(at, (at += bytes.readUInt32LE(HEADER + 4 * index)));
      if (at > bytes.length) throw createTruncatedError();
      const expected = Math.min(blockSize, size - index * blockSize);
      const block = expected > 0 ? mode.unpack(packed, expected) : Buffer.alloc(0);
      if (block.length !== expected) throw badCompression('GCPF');
      return block;
    });
    return {
      content: Buffer.concat(blocks),
      wrap(edited) {
        const packed = Array.from({ length: countFor(edited.length) }, (_, index) =>
          mode.pack(edited.subarray(index * blockSize, (index + 1) * blockSize)),
        );
        const header = Buffer.concat([bytes.subarray(0, HEADER)], HEADER + 4 * packed.length);
        header.writeUInt32LE(edited.length, 12);
        packed.forEach(({ length }, index) => header.writeUInt32LE(length, HEADER + 4 * index));
        return Buffer.concat([header, ...packed, bytes.subarray(at)]);
      },
    };
  },
};
