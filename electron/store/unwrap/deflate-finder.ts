// Finds deflate streams by their containers' headers, at any offset. That covers gzip, zlib and zip, and every format
// that frames such streams, such as Unreal's chunks, Minecraft's regions and RetroArch's RZIP. Framing stays literal.
import { inflateRawSync } from 'node:zlib';
import { hasCode } from '../../../shared/errors.ts';
import type { Allowance, EncodedRange } from './codec.ts';
import { deflateCodec, generateDeflate, serializeSettings, type DeflateSettings } from './codecs/deflate.ts';

const MIN_STREAM_BYTES = 24;

/** A failed inflation does not report its work, so the output limit rises in steps, and the step is charged. */
const FIRST_OUTPUT_LIMIT = 16 * 1024;
const OUTPUT_LIMIT_FACTOR = 16;

/** Allocating a compressor costs about as much as deflating this many bytes. */
const DEFLATE_SETUP_BYTES = 4096;

/** After this many failed searches in a row, the file's compressor is taken to be one that pako does not match. */
const MAX_FAILED_SEARCHES = 4;

/** A raw stream may be followed by a block cipher's padding. */
const MAX_RAW_TRAILER_BYTES = 32;

/** A sync flush, then an empty final block: the stream was flushed before it was closed. */
const FLUSHED_ENDING = Buffer.from('0000ffff0300', 'hex');

type Compressor = Pick<DeflateSettings, 'level' | 'memoryLevel' | 'usesChromiumHash'>;

/** The most common first. */
const COMPRESSORS: readonly Compressor[] = [8, 9].flatMap((memoryLevel) =>
  [6, 9, 1, 3, 5, 2, 4, 7, 8].flatMap((level) =>
    [false, true].map((usesChromiumHash) => ({ level, memoryLevel, usesChromiumHash })),
  ),
);

// Each parser returns the offset of the raw deflate stream after the header at `offset`.

/** RFC 1950, with the 32 KB window only: the smaller ones are rare, and would match far more unrelated bytes. */
function parseZlibHeader(layer: Buffer, offset: number): number | undefined {
  const header = layer.readUInt16BE(offset);
  const hasDictionary = (header & 0x20) !== 0;
  if (header % 31 !== 0 || hasDictionary) return undefined;
  // Screenshots share no pixels between saves.
  if (layer.toString('latin1', offset - 4, offset) === 'IDAT') return undefined;
  return offset + 2;
}

const GZIP_FLAGS = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };
const MAX_GZIP_STRING_BYTES = 1024;

/** RFC 1952. */
function parseGzipHeader(layer: Buffer, offset: number): number | undefined {
  if (layer.readUInt16BE(offset + 1) !== 0x8b08) return undefined;
  const flags = layer.readUInt8(offset + 3);
  let start = offset + 10;
  if (flags & GZIP_FLAGS.extra) start += 2 + layer.readUInt16LE(start);
  for (const flag of [GZIP_FLAGS.name, GZIP_FLAGS.comment]) {
    if (flags & flag) start += layer.subarray(start, start + MAX_GZIP_STRING_BYTES).indexOf(0) + 1;
  }
  return flags & GZIP_FLAGS.headerChecksum ? start + 2 : start;
}

/** A zip member's local header, with method 8. */
function parseZipHeader(layer: Buffer, offset: number): number | undefined {
  if (layer.readUInt32BE(offset) !== 0x504b0304 || layer.readUInt16LE(offset + 8) !== 8) return undefined;
  return offset + 30 + layer.readUInt16LE(offset + 26) + layer.readUInt16LE(offset + 28);
}

/** The longest fixed header. No stream worth unwrapping starts closer to the end of a layer. */
const HEADER_MARGIN = 30;

function findHeader(layer: Buffer, from: number): { offset: number; streamStart: number } | undefined {
  for (let offset = from; offset < layer.length - HEADER_MARGIN; offset++) {
    const byte = layer[offset];
    let streamStart: number | undefined;
    if (byte === 0x78) streamStart = parseZlibHeader(layer, offset);
    else if (byte === 0x1f) streamStart = parseGzipHeader(layer, offset);
    else if (byte === 0x50) streamStart = parseZipHeader(layer, offset);
    if (streamStart) return { offset, streamStart };
  }
  return undefined;
}

interface InflatedStream {
  start: number;
  end: number;
  decoded: Buffer;
}

/** Searches one file. It remembers the last compressor that matched, since a file's streams share one. */
export class DeflateFinder {
  readonly #allowance: Allowance;
  #lastCompressor = COMPRESSORS[0] as Compressor;
  #failedSearchCount = 0;

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  /** Raw deflate has no header, so it is only recognized where it fills `layer`. */
  detectRawStream(layer: Buffer): EncodedRange | undefined {
    const stream = this.#inflate(layer, 0);
    return stream && layer.length - stream.end <= MAX_RAW_TRAILER_BYTES ? this.#matchStream(layer, stream) : undefined;
  }

  *findStreams(layer: Buffer): Generator<EncodedRange> {
    let found = findHeader(layer, 0);
    while (found && this.#allowance.workBytes > 0) {
      const stream = this.#inflate(layer, found.streamStart);
      const range = stream && this.#matchStream(layer, stream);
      if (range) yield range;
      // A stored block shows its content, which may hold streams of its own.
      const isOpaque = stream && (range || stream.decoded.length > stream.end - stream.start);
      found = findHeader(layer, isOpaque ? stream.end : found.offset + 1);
    }
  }

  #inflate(layer: Buffer, start: number): InflatedStream | undefined {
    const input = layer.subarray(start);
    const maxOutputBytes = this.#allowance.growthBytes + input.length;
    let limit = Math.min(FIRST_OUTPUT_LIMIT, maxOutputBytes);
    while (input.length >= MIN_STREAM_BYTES && this.#allowance.workBytes > 0) {
      try {
        // Empty blocks consume input and give no output, so the input is limited too.
        const result: unknown = inflateRawSync(input.subarray(0, 2 * limit), { maxOutputLength: limit, info: true });
        const { buffer, engine } = result as { buffer: Buffer; engine: { bytesWritten: number } };
        this.#allowance.workBytes -= Math.max(buffer.length, engine.bytesWritten, FIRST_OUTPUT_LIMIT);
        return { start, end: start + engine.bytesWritten, decoded: buffer };
      } catch (error) {
        this.#allowance.workBytes -= limit;
        if (!hasCode(error, 'ERR_BUFFER_TOO_LARGE') || limit === maxOutputBytes) return undefined;
        limit = Math.min(limit * OUTPUT_LIMIT_FACTOR, maxOutputBytes);
      }
    }
    return undefined;
  }

  #matchStream(layer: Buffer, stream: InflatedStream): EncodedRange | undefined {
    const expected = layer.subarray(stream.start, stream.end);
    const growthBytes = stream.decoded.length - expected.length;
    if (expected.length < MIN_STREAM_BYTES || growthBytes <= 0 || growthBytes > this.#allowance.growthBytes) {
      return undefined;
    }
    const isFlushed = expected.subarray(-FLUSHED_ENDING.length).equals(FLUSHED_ENDING);
    const alternatives = this.#failedSearchCount < MAX_FAILED_SEARCHES ? COMPRESSORS : [];
    for (const compressor of new Set([this.#lastCompressor, ...alternatives])) {
      const settings = { ...compressor, isFlushed };
      if (!this.#reproduces(stream.decoded, settings, expected)) continue;
      this.#lastCompressor = compressor;
      this.#failedSearchCount = 0;
      return { ...stream, codec: deflateCodec, parameters: serializeSettings(settings) };
    }
    this.#failedSearchCount++;
    return undefined;
  }

  /** Stops at the first output that differs. */
  #reproduces(decoded: Buffer, settings: DeflateSettings, expected: Buffer): boolean {
    if (this.#allowance.workBytes <= 0) return false;
    this.#allowance.workBytes -= DEFLATE_SETUP_BYTES;
    let offset = 0;
    for (const { output, inputBytes } of generateDeflate(decoded, settings)) {
      this.#allowance.workBytes -= inputBytes;
      if (!expected.subarray(offset, offset + output.length).equals(output)) return false;
      offset += output.length;
    }
    return offset === expected.length;
  }
}
