// Finds the payload of a file in a game's own format: a compressed stream or a text that fills all but a header,
// or all of it under XOR.
import { deflateSync, inflateSync } from 'node:zlib';
import { int32Bytes } from '../../formats/binary/codec.ts';
import { decompressStream, inflateStart } from '../../wrappers/deflate.ts';
import { gunzip } from '../../wrappers/gzip.ts';
import { findLengthFields, sevenBits } from '../../wrappers/header.ts';
import { decodeLz4Block, encodeLz4Block, unwrapLz4Frame } from '../../wrappers/lz4.ts';
import { readMargin, WIDE, withTail, type Field } from '../../wrappers/margin.ts';
import { fromUtf16 } from '../../wrappers/utf-16.ts';
import type { Unwrapped } from '../../wrappers/wrapper.ts';
import { decodeZstdFrame, encodeZstdFrame, measureZstdFrame, readContentSize } from '../../wrappers/zstd-frame.ts';
import { unwrapBinaryXor } from './binary-xor.ts';

/** A header may contain a screenshot. */
const MAX_HEADER_BYTES = 512 * 1024;
const MAX_TRAILER_BYTES = 64;
const MAX_LENGTH_OFFSET = 64;
const MAX_ATTEMPTS = 8;
const MARK =
  // oxlint-disable-next-line no-control-regex
  /(?<!IDAT)x[\x01^\x9c\xda]|\x1f\x8b\x08|\xc1\x83\x2a\x9e|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|\[?\{\s*"|<\?xml/g;
// oxlint-disable-next-line no-control-regex
const PICTURE = /\x89PNG|\xff\xd8\xff/;

interface Attempt {
  start: number;
  end?: number;
  unwrap(stored: Buffer, limit: number): Unwrapped | undefined;
}

function unwrapZlib(rest: Buffer, limit: number): Unwrapped | undefined {
  if (!inflateStart(inflateSync, rest)) return undefined;
  const { content, tail } = decompressStream(inflateSync, rest, limit);
  return tail.length > MAX_TRAILER_BYTES ? undefined : withTail(rest, tail, content, deflateSync);
}

function unwrapGzip(rest: Buffer, limit: number): Unwrapped | undefined {
  const payload = gunzip(rest, limit);
  // Without content, only the trailer and gzip's own header remain. A long trailer may have offsets.
  return payload.wrap(Buffer.alloc(0)).length > 4 * MAX_TRAILER_BYTES ? undefined : payload;
}

const unwrapAsIs = (rest: Buffer): Unwrapped => ({ content: rest, wrap: (edited) => edited });

/** A text ends with the file, or at the length before it. Only a picture may follow, which no offset can point into. */
function findTextEnd(bytes: Buffer, start: number): number | undefined {
  const zeroOffset = bytes.indexOf(0, start);
  const maxEnd = zeroOffset < 0 ? bytes.length : zeroOffset;
  const header = bytes.subarray(0, start);
  for (let end = maxEnd; end > Math.max(start, maxEnd - MAX_TRAILER_BYTES); end--) {
    const prefixes = [sevenBits, ...WIDE].map((encode) => encode(end - start) as Buffer);
    if (!prefixes.some((prefix) => header.subarray(-prefix.length).equals(prefix))) continue;
    const isLast = bytes.length - end <= MAX_TRAILER_BYTES || PICTURE.test(bytes.toString('latin1', end, end + 24));
    return isLast ? end : undefined;
  }
  return maxEnd >= bytes.length - 1 ? bytes.length : undefined;
}

/** Unreal's `FString` in UTF-16: the negated count of its code units, which include a terminator. */
function unwrapWideString(stored: Buffer): Unwrapped | undefined {
  const text = fromUtf16(stored.subarray(4, -2));
  return (
    text && {
      content: text.content,
      wrap(edited) {
        const units = Buffer.concat([text.wrap(edited), stored.subarray(-2)]);
        return Buffer.concat([int32Bytes(-units.length / 2), units]);
      },
    }
  );
}

function unwrapLz4(rest: Buffer, limit: number): Unwrapped | undefined {
  const content = decodeLz4Block(rest, limit);
  return content && { content, wrap: encodeLz4Block };
}

function unwrapZstd(frame: Buffer, limit: number): Unwrapped | undefined {
  const size = readContentSize(frame) ?? Infinity;
  return size <= limit && measureZstdFrame(frame) === frame.length
    ? { content: decodeZstdFrame(frame, size), wrap: encodeZstdFrame }
    : undefined;
}

/** By the first byte of a mark. Unreal's chunks have a wrapper. */
const STREAM_READERS: Record<number, Attempt['unwrap']> = {
  0x78: unwrapZlib,
  0x1f: unwrapGzip,
  0xc1: unwrapAsIs,
  0x28: unwrapZstd,
  0x04: unwrapLz4Frame,
};

/**
 * An LZ4 block has no mark, so it is tried only after a 32-bit length that reaches the end of the file. It comes first,
 * since its literals contain the marks of the content.
 */
function* listAttempts(bytes: Buffer): Generator<Attempt> {
  for (let start = 4; start < Math.min(bytes.length - 16, MAX_HEADER_BYTES); start++) {
    const isLength = (offset: number) => offset >= 0 && bytes.readUInt32LE(offset) === bytes.length - start;
    if (isLength(start - 4) || isLength(start - 8)) yield { start, unwrap: unwrapLz4 };
    if (-2 * bytes.readInt32LE(start - 4) === bytes.length - start)
      yield { start: start - 4, unwrap: unwrapWideString };
  }
  let textEnd = -1;
  for (const { index: start } of bytes.toString('latin1', 0, MAX_HEADER_BYTES).matchAll(MARK)) {
    const unwrap = STREAM_READERS[bytes[start] as number];
    if (unwrap) yield { start, unwrap };
    // A later mark of the same text is no start of one.
    if (unwrap || start < textEnd) continue;
    textEnd = bytes.indexOf(0, start) >>> 0;
    const end = findTextEnd(bytes, start);
    if (end) yield { start, end, unwrap: unwrapAsIs };
  }
  yield { start: 0, unwrap: unwrapBinaryXor };
}

/** Besides the lengths that any header may have: those of the whole file, and of the rest after an early field. */
function listLengthFields(header: Buffer, stored: Buffer, trailerLength: number): Field[] {
  const fileLength = header.length + stored.length + trailerLength;
  const fields = findLengthFields(header, stored);
  for (let start = 0; start + 4 <= Math.min(header.length, MAX_LENGTH_OFFSET); start++) {
    const length = header.readUInt32LE(start);
    if (![fileLength, fileLength - start, fileLength - start - 4].includes(length)) continue;
    fields.push({ start, end: start + 4, spell: ([edited]) => int32Bytes(length + edited.length - stored.length) });
  }
  return fields;
}

/** `wrap` updates the lengths and checksums in the header, and throws if it has a digest that cannot be rebuilt. */
export function findPayload(bytes: Buffer, limit: number): Unwrapped | undefined {
  let attemptCount = 0;
  for (const { start, end = bytes.length, unwrap } of listAttempts(bytes)) {
    const [header, rest, trailer] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)];
    let payload: Unwrapped | undefined;
    try {
      payload = start > 0 || unwrap !== unwrapAsIs ? unwrap(rest, limit) : undefined;
    } catch {
      if (++attemptCount >= MAX_ATTEMPTS) return undefined;
    }
    if (!payload || (payload.content.length < header.length && !PICTURE.test(header.toString('latin1')))) continue;
    const { content, wrap } = payload;
    return {
      content,
      wrap(edited) {
        const [forms, stored] = [[rest, content] as const, wrap(edited)];
        const margins = [
          readMargin(header, forms, listLengthFields(header, rest, trailer.length)),
          readMargin(trailer.subarray(0, MAX_TRAILER_BYTES), forms),
        ];
        const [before, after] = margins.map((margin) => margin.for([stored, edited])) as [Buffer, Buffer];
        return Buffer.concat([before, stored, after, trailer.subarray(MAX_TRAILER_BYTES)]);
      },
    };
  }
  return undefined;
}
