// Raw deflate as zlib writes it. Node.js's own zlib differs between releases and processors, so it never encodes here.
// package.json pins pako to one version, and the fixtures fail if another version gives other bytes.
import {
  Z_DEFAULT_STRATEGY,
  Z_FINISH,
  Z_OK,
  Z_STREAM_END,
  Z_SYNC_FLUSH,
  zlibDeflate,
  zlibDeflateInit2,
  ZStream,
} from 'pako';
import type { Codec } from '../codec.ts';

export interface DeflateSettings {
  /** 1 to 9. */
  level: number;
  /** zlib's `memLevel`, 1 to 9. */
  memoryLevel: number;
  /** Chromium's fork of zlib, which Node.js and Electron use, hashes four bytes instead of three. */
  usesChromiumHash: boolean;
  /** Whether a sync flush precedes the final block. */
  isFlushed: boolean;
}

const DEFLATE_METHOD = 8;
const RAW_WINDOW_BITS = -15;
const OUTPUT_BYTES = 16 * 1024;
const FLAGS = { chromiumHash: 1, flushed: 2 };

export function serializeSettings({ level, memoryLevel, usesChromiumHash, isFlushed }: DeflateSettings): Buffer {
  return Buffer.of(level, memoryLevel, (usesChromiumHash ? FLAGS.chromiumHash : 0) | (isFlushed ? FLAGS.flushed : 0));
}

function parseSettings(parameters: Buffer): DeflateSettings {
  const [level = 0, memoryLevel = 0, flags = 0] = parameters;
  if (parameters.length !== 3 || level < 1 || level > 9 || memoryLevel < 1 || memoryLevel > 9 || flags > 3) {
    throw new RangeError(`Invalid deflate parameters ${parameters.toString('hex', 0, 8)}`);
  }
  return {
    level,
    memoryLevel,
    usesChromiumHash: (flags & FLAGS.chromiumHash) !== 0,
    isFlushed: (flags & FLAGS.flushed) !== 0,
  };
}

/** Yields the stream in parts, each with the number of input bytes consumed for it. */
export function* generateDeflate(
  decoded: Buffer,
  { level, memoryLevel, usesChromiumHash, isFlushed }: DeflateSettings,
): Generator<{ output: Uint8Array; inputBytes: number }> {
  // A reused stream would keep its window, which the hash may read past the end of the input.
  const stream = new ZStream();
  zlibDeflateInit2(stream, level, DEFLATE_METHOD, RAW_WINDOW_BITS, memoryLevel, Z_DEFAULT_STRATEGY, !usesChromiumHash);
  stream.input = decoded;
  stream.next_in = 0;
  stream.avail_in = decoded.length;
  let isFlushPending = isFlushed;
  for (;;) {
    const output = new Uint8Array(OUTPUT_BYTES);
    const inputOffset = stream.next_in;
    stream.output = output;
    stream.next_out = 0;
    stream.avail_out = output.length;
    const status = zlibDeflate(stream, isFlushPending ? Z_SYNC_FLUSH : Z_FINISH);
    if (status !== Z_OK && status !== Z_STREAM_END) throw new Error(`deflate failed with status ${status}`);
    yield { output: output.subarray(0, stream.next_out), inputBytes: stream.next_in - inputOffset };
    if (status === Z_STREAM_END) return;
    if (stream.avail_out > 0) isFlushPending = false;
  }
}

export const deflateCodec: Codec = {
  id: 2,
  encode: (decoded, parameters) =>
    Buffer.concat(Array.from(generateDeflate(decoded, parseSettings(parameters)), ({ output }) => output)),
};
